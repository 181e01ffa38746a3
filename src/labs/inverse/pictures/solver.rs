//! The solver of a blurred picture, whose singular vectors are cosine waves.

use std::rc::Rc;

use super::Observation;
use crate::cache_key;
use crate::estimators::inverse::cosine_transform::PRECISION;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::total_variation::Smoother;
use crate::fitting::{Context, Memo, Work};
use crate::labs::inverse::equations::Equations;
use crate::labs::inverse::methods::Solution;
use crate::labs::inverse::solver::Solver;
use crate::report::{Report, SeriesId};
use crate::script::Script;
use crate::stats::sample::MeanAndSd;

cache_key!(struct Described {} -> MeanAndSd);

pub struct PictureSolver(pub Rc<Observation>);

impl Solver for PictureSolver {
    fn expansion(&self) -> Rc<dyn Expansion> {
        self.0.blurred.clone()
    }

    fn penalised(&self, order: usize) -> Option<Rc<dyn Expansion>> {
        Some(Rc::new(self.0.blurred.penalising(order)))
    }

    fn memo(&self) -> Rc<Memo> {
        Rc::clone(&self.0.memo)
    }

    fn noise(&self) -> Noise {
        Noise::White { sd: self.0.pilot.noise_sd }
    }

    fn entry(&self, _: usize, _: usize) -> f64 {
        unreachable!("a picture's matrix is neither drawn nor factored")
    }

    fn rounding_error(&self) -> Option<f64> {
        (self.0.blurred.rank() < self.0.grid.count()).then_some(PRECISION)
    }

    fn pilot(&self) -> Vec<f64> {
        self.0.pilot.solution.clone()
    }

    fn plain(&self) -> Solution {
        Solution::naive(self.0.blurred.solve(Filter::Damping(0.0)))
    }

    fn smoother(&self, _: &Equations, weight: f64, unit: f64) -> Smoother {
        self.0.blurred.smoother(weight, unit)
    }

    fn bregman<'a>(&'a self, _: &'a Equations) -> Work<'a, Solution> {
        unreachable!("it is not offered for pictures")
    }

    /// The data are all the pixels, and not one column of them.
    fn describe(&self, _: &Context, report: &mut Report) {
        let MeanAndSd { mean, sd } = *self.0.memo.get(Described {}, || MeanAndSd::of(self.0.blurred.data()));
        for (name, value) in [("n", self.0.grid.count() as f64), ("mean", mean), ("sd", sd)] {
            report.record_detail(&SeriesId::named("data"), name, value);
        }
    }

    fn write_r(&self, _: &mut Script) {}
}
