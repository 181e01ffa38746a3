//! The density lab's estimators. Each has a file of its own.

use super::smoother::Smoother;
use super::target::Target;
use super::{binned, kernel, poly};
use crate::fitting::{Context, Work};

type Fitter = for<'a> fn(&'a Context, Target) -> Work<'a, Box<dyn Smoother + 'a>>;

crate::methods! { Fitter;
    kernel::ESTIMATOR => |cx, target| Box::pin(kernel::fit(cx, target)),
    poly::ESTIMATOR => |cx, target| Box::pin(poly::fit(cx, target)),
    binned::ESTIMATOR => |cx, target| Box::pin(binned::fit(cx, target)),
}
