//! The posterior of the difference between two groups. They are fitted apart, so their posteriors are independent.

use super::merge::Fitted;
use crate::data::keys::AGAINST;
use crate::figure::{Figure, Mark, Pen, Style};
use crate::fitting::Context;
use crate::report::{Completeness, Curve, Report, SeriesId, Table, TableCell, TableColumn, step_for};
use crate::stats::interval::Interval;
use crate::stats::numeric::{bisect, midpoints};
use crate::stats::sample::mean;
use crate::stats::tabulated::Tabulated;
use crate::text::{Arg, Message};
use crate::{msg, note};

const FIGURE: &str = "difference";
const QUANTILES: usize = 400;
/// Only so many quantiles are compared while a slider moves.
const PROVISIONAL_QUANTILES: usize = 80;

fn negated(Curve { x, y }: &Curve) -> Option<Tabulated> {
    Tabulated::new(x.iter().rev().map(|x| -x).collect(), &y.iter().rev().copied().collect::<Vec<_>>())
}

pub(super) fn quantiles(law: &Tabulated, count: usize) -> Vec<f64> {
    midpoints(0.0, 1.0, count).into_iter().map(|share| law.quantile(share)).collect()
}

/// The law of a sum: the wider term, averaged over the quantiles of the narrower.
struct Sum {
    wider: Tabulated,
    shifts: Vec<f64>,
}

impl Sum {
    fn new(a: Tabulated, b: Tabulated, count: usize) -> Self {
        let (wider, narrower) = if a.range().width() > b.range().width() { (a, b) } else { (b, a) };
        Self { wider, shifts: quantiles(&narrower, count) }
    }

    fn average(&self, of: fn(&Tabulated, f64) -> f64, x: f64) -> f64 {
        self.shifts.iter().map(|shift| of(&self.wider, x - shift)).sum::<f64>() / self.shifts.len() as f64
    }

    fn central(&self, level: f64) -> Interval {
        let Interval { low, high } = self.wider.range();
        let quantile = |share: f64| {
            bisect(low + self.shifts[0], high + self.shifts[self.shifts.len() - 1], 30, |x| {
                self.average(Tabulated::cdf, x) < share
            })
        };
        Interval::central(level, quantile)
    }
}

/// Adds the difference between the `detailed` group and the one that the scene names, or else the first other.
pub fn add(cx: &Context, fitted: &[Fitted], detailed: Fitted, whole: &mut Report) -> Option<()> {
    let mut others = fitted.iter().filter(|group| group.level != detailed.level);
    let against = others.clone().find(|group| group.level.name == cx.get(&AGAINST)).or(others.next())?;
    let (own, other) = detailed.report.posterior.as_ref().zip(against.report.posterior.as_ref())?;
    if own.name != other.name || own.baseline != other.baseline {
        whole.notice(note!("no-difference", detailed.level.name.as_str(), against.level.name.as_str()));
        return None;
    }
    let count = if whole.completeness == Completeness::Provisional { PROVISIONAL_QUANTILES } else { QUANTILES };
    let sum = Sum::new(Tabulated::new(own.density.x.clone(), &own.density.y)?, negated(&other.density)?, count);
    let centre = mean(&quantiles(&sum.wider, count)) + mean(&sum.shifts);
    let interval = sum.central(own.level);
    let above = (1.0 - sum.average(Tabulated::cdf, 0.0)).clamp(0.0, 1.0);

    for (part, value) in [("", centre), (".low", interval.low), (".high", interval.high), (".above", above)] {
        whole.record_detail(&SeriesId::named("difference"), &format!("{}{part}", own.parameter), value);
    }

    let name = msg!("series.difference", detailed.level.name.as_str(), against.level.name.as_str());
    let said = |value: f64| Arg::Rounded(value, step_for(interval));
    if own.stands_alone {
        whole.find(msg!(
            "answer.difference",
            name.clone(),
            own.name.clone(),
            Message::stressed(said(centre)),
            said(interval.low),
            said(interval.high),
            100.0 * own.level
        ));
    }
    let mut table = Table::new("difference");
    table.title.args.push(own.name.clone().into());
    table
        .add_row(Style::estimate(Pen::STRONG), "groups", name.clone())
        .set(TableColumn::named("mean"), TableCell::measured(centre, interval.width()))
        .set(TableColumn::interval(own.level), TableCell::interval(interval, interval.width()))
        .set(TableColumn::named("above"), TableCell::number((1e3 * above).round() / 1e3));
    whole.insert_table(0, table);
    super::ratios::add([own, other], [detailed.level, against.level], count / 2, whole);

    let is_drawn = !whole.figures.is_empty() && (whole.is_final() || cx.pace.detail.has_in_view(FIGURE));

    let blank = Figure::blank(FIGURE).labelled(name, msg!("axis.derivative.0")).of(own.name.clone());
    is_drawn.then(|| whole.figures.insert(1, figure(blank, &sum, interval, own.level)))
}

fn figure(mut figure: Figure, sum: &Sum, interval: Interval, level: f64) -> Figure {
    let density = |x: &[f64]| x.iter().map(|&x| sum.average(Tabulated::pdf, x)).collect::<Vec<_>>();
    let (inside, around) = (interval.points(40), interval.padded(0.6).points(90));
    figure.add(
        Mark::area(&inside, &density(&inside), Style::estimate(Pen::STRONG))
            .named(msg!("series.central", 100.0 * level)),
    );
    figure.add(Mark::line(&around, &density(&around), Style::estimate(Pen::STRONG)).named(msg!("series.posterior")));
    figure.add(Mark::vertical(0.0, Style::GUIDE));
    figure.roaming().fitted()
}
