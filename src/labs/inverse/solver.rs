//! What the estimators need of a system Kx = b, however its singular vectors were found.

use std::rc::Rc;

use super::equations::Equations;
use super::methods::Solution;
use super::tuner::{Tuner, TunerInputs};
use crate::estimators::inverse::expansion::Expansion;
use crate::estimators::inverse::noise::Noise;
use crate::fitting::{Context, Work};
use crate::report::Report;
use crate::script::Script;
use crate::stats::random::{self, Purpose};

pub trait Solver {
    /// b in K's own singular vectors.
    fn expansion(&self) -> Rc<dyn Expansion>;

    fn noise(&self) -> Noise;

    /// GCV passes over the filters that leave less than this share of the degrees of freedom to the residual.
    fn least_free_share(&self) -> f64;

    /// An entry of K.
    fn entry(&self, row: usize, column: usize) -> f64;

    /// The size below which singular values are lost in rounding, where some are.
    fn rounding_error(&self) -> Option<f64>;

    /// A first estimate of x, which default tunings come nearest to.
    fn pilot(&self) -> Vec<f64>;

    /// The tuner of the truncated SVD.
    fn cut(&self, inputs: TunerInputs) -> Tuner;

    /// The tuner of Tikhonov's method with a penalty on values.
    fn damping(&self, inputs: TunerInputs) -> Tuner;

    /// The solution without regularisation.
    fn plain(&self) -> Solution;

    fn bregman<'a>(&'a self, equations: &'a Equations) -> Work<'a, Solution>;

    fn warn(&self, cx: &Context, report: &mut Report);

    /// Does to `b` what was done to the data, and sets `baseline`.
    fn write_r(&self, script: &mut Script);
}

pub fn standard_noise(cx: &Context, count: usize) -> Vec<f64> {
    let rng = &mut cx.streams.stream(Purpose::Noise);
    (0..count).map(|_| random::normal(rng)).collect()
}
