//! Running a sampler on any posterior, and what its chains leave.

use std::cell::RefCell;
use std::rc::Rc;

use super::keys::{LEAP, LEAPS, STEP};
use crate::estimators::bayes::hamiltonian::{Hamiltonian, Leapfrog};
use crate::estimators::bayes::target::{Start, Target};
use crate::estimators::bayes::walk::{StepSize, Walk};
use crate::fitting::Context;
use crate::fitting::chains::{ChainPlan, Draws, Trace};
use crate::report::{Report, SeriesId};
use crate::setting::{Estimator, Parameter, Statistic, Units};
use crate::stats::chain::{Chain, Proposal, Tuning};
use crate::stats::interval::Interval;
use crate::stats::random::Purpose;
use crate::stats::sample::mean;
use crate::text::{Message, rounded};
use crate::{msg, note};

/// So many of the first iterations can be watched.
pub const WATCHED: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Sampler {
    Gibbs,
    Walk,
    Hamiltonian,
}

/// A posterior as the samplers need it.
pub struct Sampling<'t, 'a> {
    pub cx: &'t Context,
    pub target: &'t dyn Target<'a>,
    pub parameters: Vec<(Parameter, Message)>,
    /// Where the chain with this index starts.
    pub start: Box<dyn Fn(Sampler, usize) -> Start + 't>,
    /// For each coordinate, a range that holds about two thirds of the posterior.
    pub bulk: Box<dyn Fn() -> Vec<Interval> + 't>,
    /// A random walk's step before tuning.
    pub first_step: f64,
    /// About how many numbers an iteration goes over.
    pub cost: usize,
}

pub struct SamplerRun {
    pub sampler: Sampler,
    /// There is one trace for each parameter.
    pub traces: Vec<Trace>,
    /// Each chain's parameters before its first iteration.
    pub starts: Vec<Vec<f64>>,
    /// What the first chain tried in the iterations that can be watched. Gibbs sampling tries nothing.
    pub proposals: Vec<Proposal>,
    /// The means after the warm-up.
    pub tuning: Option<Tuning<f64>>,
}

/// Keeps a chain's first proposals.
struct Recorded<'c> {
    chain: Box<dyn Chain + 'c>,
    proposals: &'c RefCell<Vec<Proposal>>,
}

impl Chain for Recorded<'_> {
    fn advance(&mut self) {
        self.chain.advance();
        let mut proposals = self.proposals.borrow_mut();
        if proposals.len() < WATCHED {
            proposals.extend(self.chain.proposal());
        }
    }

    fn read(&self, into: &mut [f64]) {
        self.chain.read(into);
    }
}

impl Sampler {
    /// How many numbers a chain keeps of each iteration.
    pub fn readings(self, parameters: usize) -> usize {
        parameters + if self == Self::Gibbs { 0 } else { Tuning::<f64>::READINGS }
    }
}

impl Sampling<'_, '_> {
    fn chain(&self, sampler: Sampler, index: usize, warmup: usize) -> Box<dyn Chain + '_> {
        let Self { cx, target, .. } = *self;
        let start = (self.start)(sampler, index);
        let rng = cx.streams.fast(Purpose::Chain, index);
        match sampler {
            Sampler::Gibbs => target.gibbs(&start, rng),
            Sampler::Walk => {
                let step = cx
                    .get(&STEP)
                    .map_or(StepSize { sd: self.first_step, tuning: warmup }, |sd| StepSize { sd, tuning: 0 });
                Box::new(Walk::new(target, &start, step, rng))
            }
            Sampler::Hamiltonian => {
                let plan = Leapfrog { step: cx.get(&LEAP), steps: cx.get(&LEAPS), warmup };
                Box::new(Hamiltonian::new(target, &start, &(self.bulk)(), plan, rng))
            }
        }
    }

    pub async fn run(&self, sampler: Sampler, estimator: &Estimator, plan: ChainPlan) -> SamplerRun {
        let width = sampler.readings(self.parameters.len());
        let start_of = |index: usize| {
            let mut readings = vec![0.0; width];
            self.chain(sampler, index, plan.warmup).read(&mut readings);
            readings[..self.parameters.len()].to_vec()
        };
        let proposals = RefCell::default();
        let begin = |index: usize| -> Box<dyn Chain> {
            let chain = self.chain(sampler, index, plan.warmup);
            if index == 0 { Box::new(Recorded { chain, proposals: &proposals }) } else { chain }
        };
        let mut readings = plan.run(self.cx, width, self.cost, begin).await;
        let tuning = (sampler != Sampler::Gibbs).then(|| {
            let Tuning { accepted, step, diverged } = Tuning::split_from(&mut readings);
            Tuning {
                accepted: mean(&accepted.pooled()),
                step: mean(&step.pooled()),
                diverged: mean(&diverged.pooled()),
            }
        });
        let trace = |(draws, (parameter, name)): (Draws, &(Parameter, Message))| Trace {
            series: SeriesId::of(estimator),
            pen: estimator.pen,
            parameter: *parameter,
            parameter_name: name.clone(),
            draws: Rc::new(draws),
        };
        let traces = readings.into_iter().zip(&self.parameters).map(trace).collect();
        SamplerRun {
            sampler,
            traces,
            starts: (0..plan.chains).map(start_of).collect(),
            proposals: proposals.take(),
            tuning,
        }
    }
}

impl SamplerRun {
    pub fn series(&self) -> &SeriesId {
        &self.traces[0].series
    }

    /// How many of the kept iterations diverged.
    pub fn divergences(&self) -> usize {
        let kept: usize = self.traces[0].draws.kept().iter().map(|chain| chain.len()).sum();
        self.tuning.as_ref().map_or(0, |tuning| (tuning.diverged * kept as f64).round() as usize)
    }

    /// Records the tuning, and tells the sliders what it came to. A walk's slider goes by the posterior's `sd`.
    pub fn describe(&self, sd: f64, report: &mut Report) {
        let Some(Tuning { accepted, step, .. }) = self.tuning else { return };
        report.record(self.series(), Statistic::Accepted, accepted);
        report.record_detail(self.series(), "step", step);
        if self.sampler == Sampler::Walk {
            report.hint(&STEP).measured_in(Units::of_scale(sd)).resolved_to(step);
            return;
        }
        report.hint(&LEAP).resolved_to(step);
        report.record_detail(self.series(), "divergences", self.divergences() as f64);
        if self.divergences() > 0 {
            let shorter = LEAP.to(Some(rounded(step / 2.0, 2).max(1e-4)));
            report.notice(note!("divergences", self.divergences()).offer(msg!("fix.halve-step"), [shorter]));
        }
    }
}
