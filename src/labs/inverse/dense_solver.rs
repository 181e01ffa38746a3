//! The solver for any matrix that is small enough to decompose.

use std::rc::Rc;

use nalgebra::DVector;

use super::equations::Equations;
use super::keys::{EDGES, NOISE_SD, SPARSITY, thinning};
use super::matrices::Decomposed;
use super::methods::{MOST_STEPS, Regulariser, Solution, iterated};
use super::solver::{Solver, standard_noise};
use crate::estimators::inverse::convolution::Edges;
use crate::estimators::inverse::dense::Dense;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::pilot::Pilot;
use crate::fitting::{Context, Work};
use crate::report::Report;
use crate::script::{Script, r_number};
use crate::setting::Statistic;
use crate::stats::law::Law;
use crate::stats::sample::mean;
use crate::{msg, note};

/// Data that are b as they stand, with white noise.
pub struct Observations {
    pub values: Vec<f64>,
    /// This is `None` if it is to be estimated.
    pub noise_sd: Option<f64>,
    /// The level around which the unknown is expected.
    pub baseline: f64,
    /// What a running integral had reached before the first row. It is taken off the values.
    pub earlier_total: f64,
}

impl Observations {
    pub fn new(cx: &Context) -> Self {
        let rows_per_cell = thinning(&cx.settings);
        let sd_of_row = if let Some(Law::Normal { sd, .. }) = cx.data.law() { Some(*sd) } else { cx.get(&NOISE_SD) };
        Self {
            values: cx.data.values().chunks(rows_per_cell).map(mean).collect(),
            noise_sd: sd_of_row.map(|sd| sd / (rows_per_cell as f64).sqrt()),
            baseline: 0.0,
            earlier_total: 0.0,
        }
    }
}

pub struct DenseSolver {
    system: Rc<Dense>,
    pilot: Vec<f64>,
    earlier_total: f64,
}

impl DenseSolver {
    pub fn new(decomposed: &Decomposed, data: Vec<f64>, noise: Noise, pilot: Vec<f64>) -> Self {
        let system = Rc::new(Dense::new(Rc::clone(&decomposed.decomposition), data, noise));
        Self { system, pilot, earlier_total: 0.0 }
    }

    /// In a study of given data, each replication adds fresh noise to the pilot's fit.
    pub fn of_observations(cx: &Context, decomposed: &Decomposed, observations: Observations) -> Self {
        let Observations { values, noise_sd, baseline, earlier_total } = observations;
        let matrix = &decomposed.decomposition.matrix;
        let pilot_of =
            |data: &[f64], sd| Pilot::around(vec![baseline; matrix.ncols()], matrix, &decomposed.priors, data, sd);
        let mut data: Vec<f64> = values.iter().map(|value| value - earlier_total).collect();
        let mut pilot = pilot_of(&data, noise_sd);
        let sd = pilot.noise_sd;
        if cx.resampled_from.is_some() {
            let fitted = matrix * DVector::from_vec(pilot.solution);
            data =
                fitted.iter().zip(standard_noise(cx, data.len())).map(|(fitted, noise)| fitted + sd * noise).collect();
            pilot = pilot_of(&data, Some(sd));
        }
        Self { earlier_total, ..Self::new(decomposed, data, Noise::White { sd }, pilot.solution) }
    }

    fn is_exact(&self) -> bool {
        matches!(self.system.noise, Noise::White { sd: 0.0 })
    }
}

impl Solver for DenseSolver {
    fn expansion(&self) -> Rc<dyn Expansion> {
        self.system.clone()
    }

    fn noise(&self) -> Noise {
        self.system.noise.clone()
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.system.parts.matrix[(row, column)]
    }

    fn rounding_error(&self) -> Option<f64> {
        let triplets = &self.system.parts.triplets;
        (triplets.rank() < self.system.singular_values().len()).then(|| triplets.rounding_error())
    }

    fn pilot(&self) -> Vec<f64> {
        self.pilot.clone()
    }

    fn plain(&self) -> Solution {
        Solution::naive(self.system.solve(Filter::Damping(0.0)))
    }

    fn bregman<'a>(&'a self, equations: &'a Equations) -> Work<'a, Solution> {
        Box::pin(async move {
            let threshold = self.system.bregman_threshold(equations.cx.get(&SPARSITY));
            let solution = iterated(equations, self.system.bregman(threshold).take(MOST_STEPS)).await;
            let steps = solution.course.len();
            let r_code = format!(
                "steps <- {steps}\nthreshold <- {}\n{}",
                r_number(threshold),
                include_str!("../../../assets/scripts/bregman.R")
            );
            let regulariser = Some(Regulariser { statistic: Statistic::Steps, value: steps as f64 });
            Ok(Solution { regulariser, r_code, ..solution })
        })
    }

    fn describe(&self, cx: &Context, report: &mut Report) {
        if self.is_exact() && cx.settings.has_effect(&NOISE_SD) && cx.get(&NOISE_SD).is_none() {
            report.notice(note!("unknown-noise"));
        }
        if self.earlier_total != 0.0 {
            let notice = note!("earlier-total", self.earlier_total);
            report.notice(notice.offer(msg!("fix.from-zero"), [EDGES.to(Some(Edges::Zero))]));
        }
    }

    fn write_r(&self, script: &mut Script) {
        if self.earlier_total != 0.0 {
            script.line(format!("b <- b - {}", r_number(self.earlier_total)));
        }
        script.line("baseline <- FALSE");
    }
}
