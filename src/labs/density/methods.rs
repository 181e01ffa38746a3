//! The density lab's estimators. Each has a file of its own.

use super::smoother::Fitted;
use super::target::Target;
use super::{binned, histogram, joint, kernel, poly, spline};
use crate::fitting::{Context, Work};

type Fitter = for<'a> fn(&'a Context, Target) -> Work<'a, Fitted<'a>>;

crate::methods! { Fitter;
    spline::ESTIMATOR => |cx, target| Box::pin(spline::fit(cx, target)),
    kernel::ESTIMATOR => |cx, target| Box::pin(kernel::fit(cx, target)),
    poly::ESTIMATOR => |cx, target| Box::pin(poly::fit(cx, target)),
    binned::ESTIMATOR => |cx, target| Box::pin(binned::fit(cx, target)),
    histogram::ESTIMATOR => |cx, target| Box::pin(histogram::fit(cx, target));
    // It smooths two variables, so it is no method for one.
    joint::keys::ESTIMATOR
}
