//! Random-walk Metropolis, with one normal step for all the coordinates.

use super::target::{Start, Target};
use crate::stats::chain::{Chain, Proposal, Tuning, Verdict, step_growth};
use crate::stats::random::{self, FastRng};

/// A chain with far to go would tune its step up without end, and be stuck with it on arrival. The step may grow only so
/// many times.
const MOST_GROWTH: f64 = 3.0;
/// The share of proposals that mixes best, in one, two, three and more dimensions (Gelman, Roberts and Gilks 1996).
const BEST_ACCEPTANCE: [f64; 4] = [0.44, 0.35, 0.32, 0.25];

#[derive(Clone, Copy)]
pub struct StepSize {
    /// The SD of a step in the first parameter, in the data's units.
    pub sd: f64,
    /// The step is tuned for this many iterations.
    pub tuning: usize,
}

pub struct Walk<'t, 'a> {
    target: &'t dyn Target<'a>,
    rng: FastRng,
    point: Vec<f64>,
    log_density: f64,
    proposal: Vec<f64>,
    verdict: Verdict,
    /// The step's SD in the target's coordinates.
    step: f64,
    longest_step: f64,
    tuning: usize,
    iteration: usize,
}

impl<'t, 'a> Walk<'t, 'a> {
    pub fn new(target: &'t dyn Target<'a>, start: &Start, size: StepSize, mut rng: FastRng) -> Self {
        let point = target.first_point(start, &mut rng);
        let step = size.sd / target.unit();
        Self {
            target,
            rng,
            log_density: target.log_density(&point),
            proposal: point.clone(),
            point,
            verdict: Verdict::Drawn,
            step,
            longest_step: MOST_GROWTH * step,
            tuning: size.tuning,
            iteration: 0,
        }
    }
}

impl Chain for Walk<'_, '_> {
    fn advance(&mut self) {
        for (proposed, coordinate) in self.proposal.iter_mut().zip(&self.point) {
            *proposed = coordinate + self.step * random::normal(&mut self.rng);
        }
        if self.point.len() == 1 {
            // A seed's draws are fixed for good, and they take two normal numbers a step.
            random::normal(&mut self.rng);
        }
        let log_density = self.target.log_density(&self.proposal);
        let log_ratio = log_density - self.log_density;
        let log_uniform = -random::exponential(&mut self.rng);
        let is_accepted = log_ratio > log_uniform;
        self.verdict = Verdict::Metropolis {
            before: self.log_density,
            proposed: log_density,
            uniform: log_uniform.exp(),
            is_accepted,
        };
        if is_accepted {
            self.point.clone_from(&self.proposal);
            self.log_density = log_density;
        }
        self.iteration += 1;
        if self.iteration <= self.tuning {
            let chance = if log_ratio < 0.0 { log_ratio.exp() } else { 1.0 };
            let best = BEST_ACCEPTANCE[self.point.len().min(BEST_ACCEPTANCE.len()) - 1];
            self.step = (self.step * step_growth(chance, best, self.iteration)).min(self.longest_step);
        }
    }

    fn read(&self, into: &mut [f64]) {
        let (parameters, rest) = into.split_at_mut(self.point.len());
        self.target.write_parameters(&self.point, parameters);
        let accepted = f64::from(matches!(self.verdict, Verdict::Metropolis { is_accepted: true, .. }));
        Tuning { accepted, step: self.step * self.target.unit(), diverged: 0.0 }.write(rest);
    }

    fn proposal(&self) -> Option<Proposal> {
        Some(Proposal { path: vec![self.target.parameters_at(&self.proposal)], verdict: self.verdict })
    }
}
