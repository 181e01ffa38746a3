//! The system Kw = F that every estimator solves, and where the rules would cut it.

use std::rc::Rc;

use super::cells::Cells;
use super::keys::{ALPHA, BASELINE, CUT, CutRule, NOISE, STEPS, THRESHOLD};
use super::tuning::{self, Tuning};
use crate::estimators::inverse::cells::{is_high_at_upper_end, shares};
use crate::estimators::inverse::system::{Observed, System};
use crate::fitting::Context;
use crate::setting::Tuned;
use crate::stats::interval::Interval;
use crate::stats::numeric::argmin;
use crate::stats::random::{self, Purpose, Streams};
use crate::text::Outcome;
use crate::{note, question};

question! {
    struct DefaultTuning {
        interval: Interval,
        cells: usize,
        noise: f64,
        streams: Streams,
        has_baseline: bool,
        is_guarded: bool,
    } -> Tuning
}

pub struct Equations<'a> {
    pub cx: &'a Context,
    pub cells: &'a Cells,
    pub system: System<'a>,
    pub has_baseline: bool,
    pub tuning: Rc<Tuning>,
    /// The l₂ error of the unprojected TSVD solution for k = 1…M, where the truth is known.
    pub errors_by_k: Option<Vec<f64>>,
}

impl<'a> Equations<'a> {
    pub fn new(cx: &'a Context, cells: &'a Cells) -> Self {
        let sample = cells.data.sample();
        let rng = &mut cx.streams.stream(Purpose::Noise);
        let standard_noise: Vec<f64> = (0..cells.count()).map(|_| random::normal(rng)).collect();
        let shares = shares(sample, cells.interval, cells.count());
        let has_baseline = cx.get(&BASELINE).unwrap_or_else(|| is_high_at_upper_end(&shares, sample.size()));
        let noise = cx.get(&NOISE);
        let system =
            System::new(&cells.svd, Observed { shares, n: sample.size(), noise, standard_noise }, has_baseline);
        let errors_by_k = cells.truth.as_ref().map(|truth| {
            let shares: Vec<f64> = truth.iter().map(|density| density * cells.width).collect();
            system.squared_errors(&shares).iter().map(|error| (error / cells.width).sqrt()).collect()
        });
        let is_guarded = tuning::is_guarded(cx, cells);
        let question = DefaultTuning {
            interval: cells.interval,
            cells: cells.count(),
            noise,
            streams: cx.streams,
            has_baseline,
            is_guarded,
        };
        let tuning = cells.data.memo.get(question, || Tuning::new(cells, &system, is_guarded));
        Self { cx, cells, system, has_baseline, tuning, errors_by_k }
    }

    /// `None` for the best k where the truth is unknown, and for an L-curve without a corner.
    pub fn k_by(&self, rule: CutRule) -> Option<usize> {
        match rule {
            CutRule::Automatic => Some(self.tuning.k),
            CutRule::CrossValidation => Some(self.system.cross_validated_k()),
            CutRule::Discrepancy => Some(self.system.discrepancy_k()),
            CutRule::Corner => self.system.corner_k(),
            CutRule::Best => Some(argmin(self.errors_by_k.as_ref()?)? + 1),
        }
    }

    /// A k past the number of cells keeps every singular value, so that dragging the cells down is no error.
    pub fn chosen_k(&self) -> Outcome<usize> {
        match self.cx.get(&CUT) {
            Tuned::Given(k) => Ok((k as usize).min(self.cells.count())),
            Tuned::By(rule) => self.k_by(rule).ok_or_else(|| match rule {
                CutRule::Best => note!("bad-setting.needs-truth").resetting(&CUT),
                _ => note!("bad-setting.no-corner").resetting(&CUT),
            }),
        }
    }

    pub fn bregman_steps(&self) -> impl Iterator<Item = Vec<f64>> + use<> {
        self.system.bregman(self.cx.get(&ALPHA), self.cx.get(&THRESHOLD)).take(self.cx.get(&STEPS))
    }
}
