//! Ticks on an axis of dates or of times, at the steps of a calendar and a clock.

use chrono::{Datelike, NaiveDate};

use super::Axis;
use super::scale::{AxisTick, Scale};
use crate::stats::interval::Interval;
use crate::text::{Notation, SECONDS_A_DAY};

const STEPS_IN_SECONDS: [f64; 20] = [
    1., 2., 5., 10., 15., 30., 60., 120., 300., 600., 900., 1800., 3600., 7200., 10800., 21600., 43200., 86400.,
    172800., 604800.,
];
const STEPS_IN_MONTHS: [i32; 13] = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 12_000];

fn by_clock(notation: Notation, range: Interval, most: f64) -> Option<Vec<AxisTick>> {
    let unit = if notation == Notation::Date { SECONDS_A_DAY } else { 1.0 };
    let step = STEPS_IN_SECONDS.iter().map(|step| step / unit).find(|step| range.width() / step <= most)?;
    let values = (0..=most as usize).map(|place| ((range.low / step).ceil() + place as f64) * step);
    Some(
        values
            .filter(|&value| value <= range.high)
            .map(|value| AxisTick { value, label: notation.show(value) })
            .collect(),
    )
}

fn by_month(range: Interval, most: f64) -> Option<Vec<AxisTick>> {
    let step = STEPS_IN_MONTHS.into_iter().find(|&step| range.width() / (30.4 * f64::from(step)) <= most)?;
    let first = NaiveDate::from_epoch_days(range.low as i32)?;
    let earlier = (12 * first.year() + first.month0() as i32).div_euclid(step);
    let tick = |place: i32| {
        let (year, month) = ((place * step).div_euclid(12), (place * step).rem_euclid(12) + 1);
        let value = f64::from(NaiveDate::from_ymd_opt(year, month as u32, 1)?.to_epoch_days());
        let label = if step < 12 { format!("{year}-{month:02}") } else { year.to_string() };
        range.contains(value).then_some(AxisTick { value, label })
    };
    Some((earlier..=earlier + most as i32 + 2).filter_map(tick).collect())
}

impl Axis {
    /// Gives about `most` ticks. Where neither a calendar nor a clock has two, they are plain numbers.
    pub(super) fn ticks(&self, scale: Scale, most: usize) -> Vec<AxisTick> {
        let of_notation = || {
            let attempt = |most: usize| {
                let by_month =
                    || if self.notation == Notation::Date { by_month(scale.range(), most as f64) } else { None };
                by_clock(self.notation, scale.range(), most as f64).or_else(by_month).filter(|ticks| ticks.len() > 1)
            };
            (most.max(2)..most + 8).find_map(attempt)
        };
        let own = if self.notation == Notation::Plain { None } else { of_notation() };
        own.unwrap_or_else(|| scale.ticks(most))
    }
}
