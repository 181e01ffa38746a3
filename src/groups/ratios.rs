//! Two groups compared otherwise than by their difference: by a ratio, by an odds ratio, and by their next values.

use super::difference::quantiles;
use crate::figure::{Pen, Style};
use crate::msg;
use crate::report::{GroupPosterior, Level, Report, SeriesId, Table, TableCell, TableColumn};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::order::sorted;
use crate::stats::sample::quantile;
use crate::stats::tabulated::Tabulated;

/// The median and the central interval of the ratio of two independent values, from every pair of their quantiles.
fn ratio(above: &[f64], below: &[f64], level: f64) -> (f64, Interval) {
    let ratios =
        sorted(&above.iter().flat_map(|above| below.iter().map(move |below| above / below)).collect::<Vec<_>>());
    (quantile(&ratios, 0.5), Interval::central(level, |p| quantile(&ratios, p)))
}

/// Ties, which counts have, are no excess.
fn chance_of_excess(own: &[f64], other: &[f64]) -> f64 {
    let other = sorted(other);
    let exceeded: usize = own.iter().map(|value| other.partition_point(|other| other < value)).sum();
    exceeded as f64 / (own.len() * other.len()) as f64
}

/// Each posterior is taken at `count` quantiles.
pub fn add([own, other]: [&GroupPosterior; 2], levels: [&Level; 2], count: usize, whole: &mut Report) -> Option<()> {
    let typical =
        |group: &GroupPosterior| Some(quantiles(&Tabulated::new(group.density.x.clone(), &group.density.y)?, count));
    let values = [typical(own)?, typical(other)?];
    let odds = values.each_ref().map(|chances| chances.iter().map(|chance| chance / (1.0 - chance)).collect());
    let is_positive = own.parameter == Parameter::Mu && values.iter().all(|own| own[0] > 0.0);
    let name = |id: &str| msg!(format!("comparison.{id}"), levels[0].name.as_str(), levels[1].name.as_str());
    let mut table = Table::new("comparisons");
    for (id, [above, below], applies) in
        [("ratio", values, is_positive), ("odds_ratio", odds, own.range == Interval::UNIT)]
    {
        if applies {
            let (median, interval) = ratio(&above, &below, own.level);
            whole.record(&SeriesId::named(id), own.parameter, median);
            whole.record_interval(&SeriesId::named(id), own.parameter, interval);
            table
                .add_row(Style::estimate(Pen::STRONG), "comparison", name(id))
                .set(TableColumn::named("estimate"), TableCell::measured(median, 10.0 * interval.width()))
                .set(TableColumn::interval(own.level), TableCell::interval(interval, 10.0 * interval.width()));
        }
    }
    if !own.next.is_empty() && !other.next.is_empty() {
        let chance = chance_of_excess(&own.next, &other.next);
        whole.record_detail(&SeriesId::named("difference"), "next_above", chance);
        table
            .add_row(Style::estimate(Pen::STRONG), "comparison", name("next"))
            .set(TableColumn::named("estimate"), TableCell::number((100.0 * chance).round() / 100.0));
    }
    (!table.rows.is_empty()).then(|| whole.insert_table(1, table))
}
