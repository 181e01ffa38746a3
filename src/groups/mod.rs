//! Rows that are split into groups. A lab fits each as if it were all the data, and here their results are joined.
//! Without a split, each function hands the work straight to the lab.

mod difference;
mod export;
mod merge;
mod overlay;
mod ratios;
mod run;

use std::rc::Rc;

pub use export::{data_as_csv, export};
pub use overlay::is_panel;
pub use run::{report, warn};

use crate::data::keys::IN_DETAIL;
use crate::fitting::{Context, Dataset, Pace};
use crate::report::Level;

/// The groups that have data enough.
fn usable(data: &Dataset) -> impl Iterator<Item = (&Level, &Rc<Dataset>)> {
    data.groups.iter().filter_map(|group| Some((&group.level, group.data.as_ref().ok()?)))
}

/// The group that the figures of a single group, the pointer and the sliders' marks are about.
fn in_detail(cx: &Context) -> Option<(&Level, &Rc<Dataset>)> {
    let wanted = cx.get(&IN_DETAIL);
    usable(&cx.data).find(|(level, _)| level.name == wanted).or(usable(&cx.data).next())
}

fn on_data(cx: &Context, data: &Rc<Dataset>, pace: Rc<Pace>) -> Context {
    Context {
        settings: Rc::clone(&cx.settings),
        data: Rc::clone(data),
        resampled_from: None,
        split_from: (!cx.data.groups.is_empty()).then(|| Rc::clone(&cx.data)),
        streams: cx.streams,
        pace,
        shared: Rc::clone(&cx.shared),
    }
}

/// The group in detail, or all the data where they are not split.
pub fn detailed(cx: &Context) -> Context {
    on_data(cx, in_detail(cx).map_or(&cx.data, |(_, data)| data), Rc::clone(&cx.pace))
}
