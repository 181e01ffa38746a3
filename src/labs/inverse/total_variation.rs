//! Total variation, whose penalty on the gradient's length keeps edges sharp.

use std::rc::Rc;

use super::equations::Equations;
use super::keys::TV_LAMBDA;
use super::matrices::check_cells;
use super::methods::{Regulariser, Solution};
use crate::cache_key;

use crate::estimators::inverse::total_variation::{Penalty, SplitBregman, least_lambda, mean_gradient};
use crate::report::Report;
use crate::script::r_number;
use crate::setting::{Statistic, Units};
use crate::stats::vector::dot;
use crate::text::Outcome;

/// Under a Laplace prior for the gradient, λ would be σ² over its mean length. A signal's default is this multiple.
const OF_SIGNAL: f64 = 2.0;
/// A picture's is this multiple, times the root of the share of its singular values that are worth keeping. That held
/// from slight blurs to heavy ones, where no one multiple did.
const OF_PICTURE: f64 = 0.7;
/// This share of the steps is taken before the first picture, so that it can follow a slider.
const FIRST_LOOK: f64 = 1.0 / 6.0;

cache_key!(struct Guessed {} -> Guess);
cache_key!(struct Finished { lambda: f64 } -> Vec<f64>);

/// Where the iteration starts, and its default λ.
struct Guess {
    pilot: Vec<f64>,
    typical_gradient: f64,
    lambda: f64,
}

/// A fit that has steps yet to take.
pub struct Unfinished {
    iteration: SplitBregman,
    lambda: f64,
}

fn guess(equations: &Equations) -> Rc<Guess> {
    equations.memo.get(Guessed {}, || {
        let (expansion, pilot) = (equations.expansion(), equations.solver.pilot());
        let size = |values: &[f64]| (dot(values, values) / values.len() as f64).sqrt().max(1e-100);
        let typical_gradient = mean_gradient(&pilot, equations.grid.row_length()).max(1e-12 * size(&pilot));
        let kept = equations.cut.default.tuning();
        let sd = equations.noise.sd_along(expansion, kept as usize - 1);
        let multiple =
            if equations.grid.columns.is_some() { OF_PICTURE * (kept / pilot.len() as f64).sqrt() } else { OF_SIGNAL };
        let least = least_lambda(expansion.singular_values()[0], typical_gradient);
        let lambda = (multiple * sd * sd / typical_gradient).max(least);
        Guess { pilot, typical_gradient, lambda }
    })
}

pub fn begin(equations: &Equations) -> Outcome<Solution> {
    if equations.matrix.is_some() {
        check_cells(equations.grid.count())?;
    }
    let guess = guess(equations);
    let lambda = equations.cx.get(&TV_LAMBDA).unwrap_or(guess.lambda);
    let penalty = Penalty {
        lambda,
        start: &guess.pilot,
        typical_gradient: guess.typical_gradient,
        columns: equations.grid.row_length(),
        greatest_singular_value: equations.expansion().singular_values()[0],
    };
    let r_code = format!(
        "lambda <- {}\nrho <- {}\nacross <- {}\n{}",
        r_number(lambda),
        r_number(penalty.weight()),
        penalty.columns,
        include_str!("../../../assets/scripts/total_variation.R")
    );
    let regulariser = Some(Regulariser { statistic: Statistic::Lambda, value: lambda });
    let solution = Solution { regulariser, r_code, ..Solution::default() };
    if let Some(values) = equations.memo.peek(&Finished { lambda }) {
        return Ok(Solution { values: values.to_vec(), ..solution });
    }
    let iteration = SplitBregman::new(&penalty, |weight, unit| equations.solver.smoother(equations, weight, unit));
    Ok(Solution { values: guess.pilot.clone(), unfinished: Some(Unfinished { iteration, lambda }), ..solution })
}

impl Unfinished {
    /// Takes steps until the work is due to pause, and gives the solution so far with whatever is left to do.
    pub fn advance(mut self, Equations { cx, memo, .. }: &Equations) -> (Vec<f64>, Option<Self>) {
        let pause_at = if self.iteration.progress() == 0.0 { FIRST_LOOK } else { 1.0 };
        self.iteration.advance();
        while self.iteration.progress() < pause_at && !cx.pace.is_due() {
            self.iteration.advance();
        }
        let values = self.iteration.solution();
        if self.iteration.progress() < 1.0 {
            return (values, Some(self));
        }
        (memo.keep(Finished { lambda: self.lambda }, values).to_vec(), None)
    }

    pub fn progress(&self) -> f64 {
        self.iteration.progress()
    }
}

pub fn describe_control(equations: &Equations, report: &mut Report) {
    let usual = guess(equations).lambda;
    report.hint(&TV_LAMBDA).measured_in(Units::of_scale(usual)).resolved_to(usual).tick("auto", usual);
}
