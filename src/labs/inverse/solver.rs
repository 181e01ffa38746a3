//! What the estimators need of a system Kx = b, however its singular vectors were found.

use std::rc::Rc;

use nalgebra::DMatrix;

use super::equations::Equations;
use super::methods::Solution;
use super::tuner::{Tuner, TunerInputs};
use crate::estimators::inverse::expansion::Expansion;
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::total_variation::{Smoother, dense_smoother};
use crate::fitting::{Context, Memo, Work};
use crate::report::Report;
use crate::script::Script;
use crate::stats::random::{self, Purpose};

pub trait Solver {
    /// b in K's own singular vectors.
    fn expansion(&self) -> Rc<dyn Expansion>;

    /// The same under a penalty on differences of this order, if that needs no decomposition.
    fn penalised(&self, _order: usize) -> Option<Rc<dyn Expansion>> {
        None
    }

    /// A store for what K and b decide. It lasts beyond one scene only where the solver does.
    fn memo(&self) -> Rc<Memo> {
        Rc::new(Memo::new(8))
    }

    fn noise(&self) -> Noise;

    /// GCV passes over the filters that leave less than this share of the degrees of freedom to the residual.
    fn least_free_share(&self) -> f64 {
        // An exact b has no noise that could mislead it.
        if let Noise::White { sd: 0.0 } = self.noise() { 0.0 } else { 0.1 }
    }

    /// An entry of K.
    fn entry(&self, row: usize, column: usize) -> f64;

    /// The size below which singular values are lost in rounding, where some are.
    fn rounding_error(&self) -> Option<f64>;

    /// A first estimate of x, which default tunings come nearest to.
    fn pilot(&self) -> Vec<f64>;

    /// The tuner of the truncated SVD.
    fn cut(&self, inputs: TunerInputs) -> Tuner {
        Tuner::nearest(inputs, self.expansion(), self.expansion().cuts(), &self.pilot())
    }

    /// The tuner of Tikhonov's method with a penalty on values.
    fn damping(&self, inputs: TunerInputs) -> Tuner {
        Tuner::nearest(inputs, self.expansion(), self.expansion().dampings(), &self.pilot())
    }

    /// The solution without regularisation.
    fn plain(&self) -> Solution;

    /// The half of a step of total variation that knows K.
    fn smoother(&self, equations: &Equations, weight: f64, unit: f64) -> Smoother {
        let (data, grid) = (equations.expansion().data(), &equations.grid);
        let matrix = DMatrix::from_fn(data.len(), grid.count(), |row, column| self.entry(row, column));
        dense_smoother(&matrix, data, grid.row_length(), weight, unit)
    }

    fn bregman<'a>(&'a self, equations: &'a Equations) -> Work<'a, Solution>;

    /// Adds what there is to say of the data.
    fn describe(&self, cx: &Context, report: &mut Report);

    /// Does to `b` what was done to the data, and sets `baseline` where K is written out.
    fn write_r(&self, script: &mut Script);
}

pub fn standard_noise(cx: &Context, count: usize) -> Vec<f64> {
    let rng = &mut cx.streams.stream(Purpose::Noise);
    (0..count).map(|_| random::normal(rng)).collect()
}
