//! What the labs of densities do about tied data, and what they say of them.

use std::rc::Rc;

use super::{Context, Dataset};
use crate::data::Transform;
use crate::data::keys::{TRANSFORM, is_generated};
use crate::report::Report;
use crate::setting::{Key, Scope};
use crate::stats::interval::Interval;
use crate::stats::ties::{self, PointMass};
use crate::text::{Arg, Message, Note, rounded};
use crate::{cache_key, msg, note, words};

words! {
    pub enum Masses {
        Apart = "apart",
        Smoothed = "smoothed",
    }
}

pub static MASSES: Key<Masses> =
    Key::choice("masses").folded().when(|settings| !is_generated(settings)).following(Scope::Values);

cache_key!(struct Spread { bounds: Interval } -> Option<Rc<Dataset>>);

impl Dataset {
    /// Returns `None` if there are no point masses. A law with a density has none, however its draws crowd.
    fn without_masses(&self) -> Option<Rc<Self>> {
        let set_apart = || {
            let masses = Some(ties::point_masses(self.sample())).filter(|masses| !masses.is_empty())?;
            let rest = self.with_sample(ties::without(self.sample(), &masses)?.minding_heaps()).ok()?;
            Some(Rc::new(Self { masses, ..rest }))
        };
        self.without_masses.get_or_init(|| if self.truth.is_some() { None } else { set_apart() }).clone()
    }

    /// A point mass at the least or the greatest value is a floor or a ceiling. Infinite where there is none.
    pub fn mass_bounds(&self) -> Interval {
        let floor = self.masses.first().filter(|mass| mass.places.start == 0);
        let rows = self.frame.rows() + self.masses.iter().map(|mass| mass.places.len()).sum::<usize>();
        let ceiling = self.masses.last().filter(|mass| mass.places.end == rows);
        // On coarsely rounded data, a mass takes its own step with it.
        let sample = self.sample();
        let step = sample.rounding.step;
        let inset = if !sample.rounding.is_heaped && step > 0.03 * sample.robust_scale() { step / 2.0 } else { 0.0 };
        Interval::new(
            floor.map_or(f64::NEG_INFINITY, |mass| (mass.value + inset).min(sample.min())),
            ceiling.map_or(f64::INFINITY, |mass| (mass.value - inset).max(sample.max())),
        )
    }

    /// `range` widened to hold the point masses.
    pub fn including_masses(&self, range: Interval) -> Interval {
        self.masses.iter().fold(range, |range, mass| range.including(mass.value))
    }

    pub fn mass_share(&self, mass: &PointMass) -> f64 {
        mass.weight / self.total()
    }

    pub fn mass_name(&self, mass: &PointMass) -> Message {
        msg!("series.mass", rounded(100.0 * self.mass_share(mass), 2), Arg::Measured(mass.value, 100.0 * self.sd))
    }

    /// With each tie spread over its step, if the rounding is coarse. The rules' floors stay as they are.
    pub fn spread(&self, bounds: Interval) -> Option<Rc<Self>> {
        let spread = || {
            let data = self.with_sample(ties::spread(self.sample(), bounds)).ok()?;
            Some(Rc::new(Self { masses: self.masses.clone(), ..data }))
        };
        if ties::is_coarse(self.sample()) { (*self.memo.get(Spread { bounds }, spread)).clone() } else { None }
    }
}

/// The part of `data` that a density is fitted to.
pub fn continuous(cx: &Context, data: &Rc<Dataset>) -> Rc<Dataset> {
    let rest = if cx.get(&MASSES) == Masses::Apart { data.without_masses() } else { None };
    rest.unwrap_or_else(|| Rc::clone(data))
}

/// Names point masses, heaps and few levels.
pub fn warn(cx: &Context, report: &mut Report) {
    let data = continuous(cx, &cx.data);
    let rest = cx.data.without_masses();
    if let Some(masses) = rest.and_then(|rest| Message::list(rest.masses.iter().map(|mass| rest.mass_name(mass)))) {
        report.notice(match cx.get(&MASSES) {
            Masses::Apart => note!("ties.masses", masses, rounded(data.share(), 2))
                .offer(msg!("fix.smooth-masses"), [MASSES.to(Masses::Smoothed)]),
            Masses::Smoothed => {
                note!("ties.masses-smoothed", masses).offer(msg!("fix.masses-apart"), [MASSES.to(Masses::Apart)])
            }
        });
    }
    let sample = data.sample();
    if sample.rounding.is_heaped {
        report.notice(note!("ties.heaps", sample.rounding.step));
    } else if ties::has_few_levels(sample) {
        report.notice(note!("ties.levels", sample.rounding.step));
    }
}

/// A notice for data where the picture would be a needle on a long tail.
pub fn long_tail(cx: &Context) -> Option<Note> {
    let data = continuous(cx, &cx.data);
    let sample = data.sample();
    let bulk = sample.bulk();
    let is_within = |p: f64, share: f64| sample.quantile(p) - bulk.low < share * bulk.width();
    let is_needle = is_within(0.75, 0.1) && is_within(0.9, 0.4);
    let suits_logs = cx.data.sample().min() > 0.0 && bulk.high > 20.0 * bulk.low && data.transform == Transform::None;
    (is_needle && suits_logs).then(|| note!("long-tail").offer(msg!("fix.log-scale"), [TRANSFORM.to(Transform::Log)]))
}
