//! What all the estimators are asked: which derivative, of which data, on which support.

use std::rc::Rc;

use super::kernel::Mapping;
use super::keys::{BoundRule, DERIVATIVE, LOWER, UPPER};
use crate::estimators::density::bandwidth::Choice;
use crate::estimators::density::kernel::Shape;
use crate::fitting::{Context, Dataset, ties};
use crate::report::Report;
use crate::script::r_number;
use crate::setting::{Key, Tuned};
use crate::stats::interval::Interval;
use crate::stats::sample::{Rounding, Sample};
use crate::text::{Code, Outcome};
use crate::{cache_key, msg, note};

cache_key!(struct Mapped { mapping: Mapping } -> Option<Rc<Dataset>>);

#[derive(Clone)]
pub struct Target {
    /// The data without their point masses.
    pub data: Rc<Dataset>,
    pub order: usize,
    /// The declared support, infinite where it has no end.
    pub bounds: Interval,
    /// The declared support, closed by the data's range where it has no end.
    pub support: Interval,
    /// The step that tied values have been spread over, if they have.
    pub spread_step: Option<f64>,
}

pub fn declared_bounds(cx: &Context) -> Interval {
    let lower = cx.get(&LOWER);
    let natural = if lower == Tuned::By(BoundRule::Automatic) { cx.data.natural_lower } else { None };
    Interval::new(
        lower.given().or(natural).unwrap_or(f64::NEG_INFINITY),
        cx.get(&UPPER).given().unwrap_or(f64::INFINITY),
    )
}

/// The declared bounds or, where one is left to the lab, a floor or a ceiling in the data.
pub fn bounds(cx: &Context, data: &Dataset) -> Interval {
    let mut bounds = declared_bounds(cx);
    if cx.get(&LOWER) == Tuned::By(BoundRule::Automatic) {
        bounds.low = bounds.low.max(data.mass_bounds().low);
    }
    if cx.get(&UPPER) == Tuned::By(BoundRule::Automatic) {
        bounds.high = data.mass_bounds().high;
    }
    bounds
}

impl Target {
    pub fn new(cx: &Context) -> Outcome<Self> {
        let sample = cx.data.sample();
        let declared = declared_bounds(cx);
        let outside = |key: &Key<Tuned<BoundRule>>, bound: f64, value: f64| {
            let error = note!("outside-bounds", sample.observations_outside(declared), value, bound);
            error.beside(key).offer(msg!("fix.no-bound"), [key.to(Tuned::By(BoundRule::None))])
        };
        if declared.low >= declared.high {
            return Err(note!("bad-setting.bounds", declared.low, declared.high).beside(&LOWER));
        } else if sample.min() < declared.low {
            return Err(outside(&LOWER, declared.low, sample.min()));
        } else if sample.max() > declared.high {
            return Err(outside(&UPPER, declared.high, sample.max()));
        }
        let data = ties::continuous(cx, &cx.data);
        let bounds = bounds(cx, &data);
        Ok(Self::of(data, cx.get(&DERIVATIVE).order(), bounds))
    }

    fn of(data: Rc<Dataset>, order: usize, bounds: Interval) -> Self {
        let or_data = |bound: f64, extreme: f64| if bound.is_finite() { bound } else { extreme };
        let support =
            Interval::new(or_data(bounds.low, data.sample().min()), or_data(bounds.high, data.sample().max()));
        Self { data, order, bounds, support, spread_step: None }
    }

    /// For a rule of the local polynomials, which would take a coarse step for a spike at the data's edge.
    pub fn spread(self) -> Self {
        match self.data.spread(self.bounds) {
            Some(spread) => Self {
                spread_step: Some(self.data.sample().rounding.step),
                ..Self::of(spread, self.order, self.bounds)
            },
            None => self,
        }
    }

    /// The target for the values on another scale, or `None` unless all have a place there.
    pub fn mapped(&self, mapping: Mapping) -> Option<Self> {
        let compute = || {
            let sample = self.data.sample();
            let values: Vec<f64> = sample.sorted.iter().map(|&x| mapping.forward(x)).collect();
            let values = Some(values).filter(|values| values.iter().all(|value| value.is_finite()))?;
            let mapped = Sample::of_sorted(values, sample.weights.clone());
            // A step must not show where the scale stretches it most.
            let stretch = |share: f64| mapping.mapped_back(0, sample.quantile(share), |_, _| 1.0);
            let rounding =
                Rounding { step: sample.rounding.step * stretch(0.25).max(stretch(0.75)), ..mapped.rounding };
            let mut data = self.data.with_sample(Sample { rounding, ..mapped }).ok()?;
            data.masses.clone_from(&self.data.masses);
            Some(Rc::new(data))
        };
        let data = (*self.data.memo.get(Mapped { mapping }, compute)).clone()?;
        Some(Self::of(
            data,
            self.order,
            Interval::new(mapping.forward(self.bounds.low), mapping.forward(self.bounds.high)),
        ))
    }

    /// R code that leaves the values in `values`, and their weights in `each`.
    pub fn r_values(&self) -> String {
        let Some(step) = self.spread_step else { return "values <- x\neach <- weight".to_owned() };
        format!("step <- {}\n{}", r_number(step), include_str!("../../../assets/scripts/spread.R").trim_end())
    }

    /// Says so if ties had a hand in a rule's choice, unless they have been mentioned.
    pub fn mention_ties(&self, choice: &Choice, shape: Shape, report: &mut Report) {
        if report.notices.iter().any(|notice| notice.is(Code::Ties)) {
            return;
        }
        if choice.is_floored(shape) {
            report.notice(note!("ties", self.data.sample().rounding.step));
        } else if self.data.sample().iqr() == 0.0 {
            report.notice(note!("ties.quartiles"));
        }
    }

    /// Grids over the stretches within `reach` of the data, so that a far outlier costs no resolution.
    /// Empty where that would take too many points: the area is then left undefined rather than got wrong.
    pub fn grids_near_data(&self, reach: f64, limits: Interval, widest_spacing: f64) -> Vec<Vec<f64>> {
        let mut stretches: Vec<Interval> = Vec::new();
        let mut rest: &[f64] = &self.data.sample().sorted;
        while let Some(&first) = rest.first() {
            let run = rest.partition_point(|value| value - first <= reach);
            let stretch = Interval::new(first, rest[run - 1]).widened(reach).within(limits);
            match stretches.last_mut() {
                Some(last) if stretch.low <= last.high => last.high = stretch.high,
                _ => stretches.push(stretch),
            }
            if stretches.len() > 2000 {
                return Vec::new();
            }
            rest = &rest[run..];
        }
        let length: f64 = stretches.iter().map(|stretch| stretch.width()).sum();
        let spacing = widest_spacing.min(length / 250.0);
        if !(0.0..=20_000.0).contains(&(length / spacing)) {
            return Vec::new();
        }
        stretches.into_iter().map(|stretch| stretch.points((stretch.width() / spacing).round() as usize + 2)).collect()
    }
}
