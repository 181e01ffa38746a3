//! What the labs of densities do about tied data, and what they say of them.

use std::rc::Rc;

use super::setting::Setting;
use super::{Context, Dataset, Report, pictures};
use crate::stats::ties::has_few_levels;
use crate::text::{Message, rounded};
use crate::{msg, note};

pub const MASSES: Setting =
    Setting::choice("masses", &["apart", "smoothed"]).folded().when(|settings| !settings.is_generated()).tied_to_data();

/// The part of `data` that a density is fitted to.
pub fn continuous(cx: &Context, data: &Rc<Dataset>) -> Rc<Dataset> {
    let rest = if cx.settings.text("masses") == "apart" { data.without_masses() } else { None };
    rest.unwrap_or_else(|| Rc::clone(data))
}

/// Names point masses, heaps, few levels and a long tail.
pub fn warn(cx: &Context, report: &mut Report) {
    let data = continuous(cx, &cx.data);
    if let Some(masses) = cx.data.without_masses().and_then(|rest| Message::list(pictures::mass_names(&rest))) {
        report.notice(match cx.settings.text("masses") {
            "apart" => note!("ties.masses", masses, rounded(data.share(), 2))
                .offer(msg!("fix.smooth-masses"), &[("masses", "smoothed")]),
            _ => note!("ties.masses-smoothed", masses).offer(msg!("fix.masses-apart"), &[("masses", "apart")]),
        });
    }
    let sample = data.sample();
    if sample.rounding.is_heaped {
        report.notice(note!("ties.heaps", sample.rounding.step));
    } else if has_few_levels(sample) {
        report.notice(note!("ties.levels", sample.rounding.step));
    }
    let (low, high) = sample.bulk();
    let is_needle = sample.quantile(0.75) - low < 0.1 * (high - low) && sample.quantile(0.9) - low < 0.4 * (high - low);
    if is_needle && cx.data.sample().min() > 0.0 && high > 20.0 * low && data.transform == "none" {
        report.notice(note!("long-tail").offer(msg!("fix.log-scale"), &[("transform", "log")]));
    }
}
