//! Conjugate gradients, which the number of steps regularises.

use std::rc::Rc;

use super::equations::Equations;
use super::keys::{CGLS_STEPS, MOST_CGLS_STEPS, Stop};
use super::methods::{Regulariser, Solution};
use crate::estimators::inverse::cgls::{Cgls, Goal};
use crate::report::Report;
use crate::setting::{Statistic, Tuned, Units, Words};
use crate::stats::numeric::argmin;
use crate::text::Outcome;
use crate::{cache_key, note};

cache_key!(struct Followed {} -> Course);

/// Each list has an entry for every step, until well past the one that comes nearest to the pilot.
struct Course {
    from_pilot: Vec<f64>,
    squared_residuals: Vec<f64>,
    /// The l₂ errors. This is empty where the truth is unknown.
    errors: Vec<f64>,
}

impl Course {
    async fn of(equations: &Equations<'_>) -> Rc<Self> {
        let follow = async {
            let (expansion, grid) = (equations.expansion(), &equations.grid);
            let pilot = Goal::new(expansion, &equations.solver.pilot());
            let truth = grid.true_solution().map(|truth| Goal::new(expansion, &truth));
            let mut iteration = Cgls::new(expansion);
            let mut course = Self { from_pilot: Vec::new(), squared_residuals: Vec::new(), errors: Vec::new() };
            let mut nearest = 0;
            for step in 0..MOST_CGLS_STEPS {
                if (!iteration.advance() && step > 0) || step > 3 * nearest + 20 {
                    break;
                }
                course.from_pilot.push(pilot.squared_distance(&iteration));
                course.squared_residuals.push(iteration.squared_residual());
                course.errors.extend(truth.iter().map(|truth| grid.l2(truth.squared_distance(&iteration))));
                nearest = if course.from_pilot[step] < course.from_pilot[nearest] { step } else { nearest };
                equations.cx.pace.yield_if_due().await;
            }
            course
        };
        equations.memo.get_async(Followed {}, follow).await
    }

    fn steps_by(&self, rule: Stop, equations: &Equations) -> Option<usize> {
        let residuals = &self.squared_residuals;
        let is_within = |&residual: &f64| residual <= equations.cut.expected_noise;
        let place = match rule {
            Stop::Automatic => argmin(&self.from_pilot).unwrap_or(0),
            Stop::Morozov => residuals.iter().position(is_within).unwrap_or(residuals.len() - 1),
            Stop::Best => argmin(&self.errors)?,
        };
        Some(place + 1)
    }
}

pub async fn fit(equations: &Equations<'_>) -> Outcome<Solution> {
    let course = Course::of(equations).await;
    let steps = match equations.cx.get(&CGLS_STEPS) {
        Tuned::Given(steps) => steps as usize,
        Tuned::By(rule) => {
            course.steps_by(rule, equations).ok_or_else(|| note!("bad-setting.needs-truth").resetting(&CGLS_STEPS))?
        }
    };
    let mut iteration = Cgls::new(equations.expansion());
    let mut taken = 0;
    while taken < steps && iteration.advance() {
        taken += 1;
        equations.cx.pace.yield_if_due().await;
    }
    let residuals = || course.squared_residuals.iter().map(|squares| squares.sqrt()).collect();
    Ok(Solution {
        values: equations.expansion().combine(&iteration.coefficients),
        regulariser: Some(Regulariser { statistic: Statistic::Steps, value: steps as f64 }),
        course: if course.errors.is_empty() { residuals() } else { course.errors.clone() },
        r_code: format!("steps <- {taken}\n{}", include_str!("../../../assets/scripts/cgls.R")),
        ..Solution::default()
    })
}

pub async fn describe_control(equations: &Equations<'_>, steps: f64, report: &mut Report) {
    let course = Course::of(equations).await;
    let hint = report.hint(&CGLS_STEPS).measured_in(Units::spanning(1.0, course.from_pilot.len().max(2) as f64));
    hint.resolved_to(steps);
    for &rule in Stop::ALL {
        match course.steps_by(rule, equations) {
            Some(steps) => _ = hint.tick(rule.word(), steps as f64),
            None => hint.bar(rule),
        }
    }
}
