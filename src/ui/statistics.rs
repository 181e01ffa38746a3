//! The size, centre and spread of a table's variable, in which a misreading shows.

use estimator_lab::report::Statistics;
use estimator_lab::text::Arg;
use leptos::prelude::*;

use super::results::Results;
use super::words::{catalogue, t};

const NAMES: [&str; 8] =
    ["ui.n", "ui.mean", "ui.sd", "ui.median", "ui.least", "ui.lower-quartile", "ui.upper-quartile", "ui.greatest"];

/// In the order of [`NAMES`], with enough digits to tell the values apart.
fn shown(Statistics { n, mean, sd, five_numbers }: Statistics) -> [Arg; 8] {
    let interquartile = five_numbers[3] - five_numbers[1];
    let [least, lower, median, upper, greatest] = five_numbers.map(|value| Arg::Measured(value, interquartile));
    [n.into(), Arg::Measured(mean, sd), sd.into(), median, least, lower, upper, greatest]
}

pub fn statistics(results: Results) -> AnyView {
    let statistics = Memo::new(move |_| results.with(|report| report.preview.as_ref()?.statistics));
    let entry = move |(place, name): (usize, &'static str)| {
        let value = move || statistics.get().map(|statistics| catalogue().show(&shown(statistics)[place]));
        view! { <div><dt>{t(name)}</dt><dd>{value}</dd></div> }
    };
    view! {
        <dl class="statistics" hidden=move || statistics.get().is_none() class:stale=move || results.is_stale()>
            {NAMES.into_iter().enumerate().map(entry).collect_view()}
        </dl>
    }
    .into_any()
}
