//! The picture of one variable that three labs draw their densities on: histogram, rug and truth.

use super::setting::{Group, Kind, Quantity, Setting};
use super::{Context, Dataset, Report, ties};
use crate::data::edit::MOST_POINTS;
use crate::figure::{Figure, Mark, Pen, Scale, Shape, Size, Tile};
use crate::stats::law::Law;
use crate::stats::numeric::{extent, linspace, thin};
use crate::stats::sample::{Rounding, Sample, sorted};
use crate::stats::ties::{PointMass, has_few_levels};
use crate::text::{Arg, Message, rounded, write_number};
use crate::{msg, note};

pub const BINS: Setting =
    Setting::automatic("bins", Quantity::count(2.0, 150.0).within(1.0, 1000.0)).folded().tied_to_data();

/// Where nearly all of a law lies, without following heavy tails far out.
pub fn law_range(law: &Law) -> (f64, f64) {
    let (low, high) = law.central(0.025);
    let (lower, upper) = law.support();
    let margin = 0.35 * (high - low);
    ((low - margin).max(lower), (high + margin).min(upper))
}

/// The range to draw. For generated data it follows the law, so that it holds still from sample to sample.
pub fn natural_view(data: &Dataset) -> (f64, f64) {
    match data.law() {
        Some(law) if !data.is_edited => {
            let (low, high) = law_range(law);
            let (lower, upper) = law.support();
            let margin = 0.1 * (high - low);
            (if low == lower { low - margin } else { low }, if high == upper { high + margin } else { high })
        }
        _ => {
            let (low, high) = with_masses(data, data.sample().bulk());
            (low - 0.12 * (high - low), high + 0.12 * (high - low))
        }
    }
}

/// The range widened to hold the data's point masses.
pub fn with_masses(data: &Dataset, range: (f64, f64)) -> (f64, f64) {
    extent(data.masses.iter().map(|mass| mass.value).chain([range.0, range.1])).unwrap_or(range)
}

pub fn mass_names(data: &Dataset) -> Vec<Message> {
    let name = |mass: &PointMass| {
        let percent = rounded(100.0 * mass.ranks.len() as f64 / data.total(), 2);
        msg!("series.mass", percent, Arg::Measured(mass.value, 100.0 * data.sd))
    };
    data.masses.iter().map(name).collect()
}

pub fn mention_unseen(cx: &Context, view: (f64, f64), report: &mut Report) {
    let sample = cx.data.sample();
    let data = &cx.data;
    let unseen = sample.count_outside(view);
    if unseen > 0 && (data.truth.is_none() || data.is_edited) {
        let margin = 0.03 * (sample.max() - sample.min());
        let all = format!("{},{}", write_number(sample.min() - margin), write_number(sample.max() + margin));
        report.notice(note!("out-of-view", unseen).offer(msg!("fix.show-all"), &[("view.x", &all)]));
    }
}

pub fn empty_density_figure(cx: &Context, view: (f64, f64)) -> Figure {
    let mut figure = Figure::new("density", cx.data.label(), msg!("axis.derivative.0")).sized(Size::Main).over(view);
    figure.x.name = "x".to_owned();
    figure
}

pub const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// The main figure, holding the data so far.
pub fn density_figure(cx: &Context, view: (f64, f64), bounds: (f64, f64), report: &mut Report) -> Figure {
    let mut figure = empty_density_figure(cx, view);
    let data = ties::continuous(cx, &cx.data);
    let (bins, bars) = histogram(data.sample(), data.total(), view, bounds, cx.settings.given("bins"));
    report.hint("bins", (0.0, 1.0), bins);
    figure.add(
        Mark::new(Shape::Tiles(bars), Pen::DATA.opacity(if has_few_levels(data.sample()) { 0.45 } else { 0.2 }))
            .named(msg!("series.histogram")),
    );
    let values = cx.data.values();
    figure.editable = (values.len() <= MOST_POINTS).then_some(figure.marks.len());
    figure.add(Mark::new(
        Shape::Rug(if values.len() <= MOST_POINTS { values.to_vec() } else { thin(&cx.data.sample().sorted, 250) }),
        Pen::STRONG.faint(if values.len() > 50 { 0.4 } else { 0.9 }),
    ));
    for (mass, name) in data.masses.iter().zip(mass_names(&data)) {
        let stem = Shape::Stem { x: mass.value, share: mass.ranks.len() as f64 / data.total() };
        figure.add(Mark::new(stem, Pen::STRONG.width(2.5)).named(name));
    }
    figure
}

/// The number of bins asked for or chosen (Freedman and Diaconis's), and the bars, as shares of `total` values.
pub fn histogram(
    sample: &Sample,
    total: f64,
    view: (f64, f64),
    bounds: (f64, f64),
    bins: Option<f64>,
) -> (f64, Vec<Tile>) {
    let seen = &sample.sorted
        [sample.count_below(view.0.max(bounds.0))..sample.count_up_to(view.1.min(bounds.1).max(view.0.max(bounds.0)))];
    let Some((&low, &high)) = seen.first().zip(seen.last()).filter(|(low, high)| low < high) else {
        return (1.0, Vec::new());
    };
    let Rounding { step, origin, .. } = sample.rounding;
    let is_levels = has_few_levels(sample);
    let usual_width = if is_levels { step } else { 2.7 * sample.robust_scale() / sample.size().cbrt() };
    let least = sample.size().sqrt().clamp(4.0, 20.0);
    let bins = bins.unwrap_or_else(|| ((high - low) / usual_width).clamp(least, 80.0).round());
    // On rounded data, bins that hold unequal numbers of the possible values would show a false ripple.
    let (start, width, count) = if step > (high - low) / 2000.0 {
        let start = origin + (((low - origin) / step + 0.4999).floor() - 0.4999) * step;
        let width = ((high - low) / bins / step).round().max(1.0) * step;
        (start, width, ((high - start) / width).ceil())
    } else {
        (low, (high - low) / bins, bins)
    };
    let edges = linspace(start, start + count * width, count as usize + 1);
    let below = |i: usize| if i + 1 == edges.len() { seen.len() } else { seen.partition_point(|&x| x < edges[i]) };
    let bar = |i: usize| {
        let from = edges[i].max(bounds.0);
        let to = edges[i + 1].min(bounds.1);
        let height = (below(i + 1) - below(i)) as f64 / (total * (to - from));
        let gap = (to - from) * if is_levels { 0.08 } else { 0.02 };
        Tile { x: (from + gap, to - gap), y: (0.0, height) }
    };
    (bins, (0..edges.len() - 1).map(bar).collect())
}

/// Adds the true curve beneath the rest and fits the axes, without letting a pole of the truth flatten the rest.
pub fn fit_with_truth(figure: &mut Figure, law: Option<&Law>, order: usize) {
    let Some(law) = law else { return figure.fit() };
    let (from, to) = figure.x.range;
    let mut x = linspace(from, to, 400);
    // A narrow hump can fall between even points.
    if let Law::Mixture(parts) = law {
        x.extend(parts.iter().flat_map(|&[_, mean, sd]| linspace(mean - 4.0 * sd, mean + 4.0 * sd, 41)));
    }
    x.retain(|x| (from..=to).contains(x));
    let x = sorted(&x);
    let heights = figure.marks.iter().flat_map(Mark::rows).flat_map(|row| [row[1].abs(), row[3].abs()]);
    let most = 2.0 * extent(heights).map_or(f64::MAX / 2.0, |extent| extent.1);
    figure.add(Mark::function(&x, |x| law.derivative(order, x).clamp(-most, most), Pen::TRUTH));
    figure.fit();
    figure.marks.pop();
    let beneath =
        figure.marks.iter().position(|mark| matches!(mark.shape, Shape::Line { .. })).unwrap_or(figure.marks.len());
    figure
        .marks
        .insert(beneath, Mark::function(&x, |x| law.derivative(order, x), Pen::TRUTH).named(msg!("series.truth")));
}

/// The user's limits for the x axis, which a lab draws its curves over.
pub fn chosen_view(cx: &Context) -> Option<(f64, f64)> {
    let &[low, high] = cx.settings.numbers("view.x")? else { return None };
    Scale::new((low, high), false).map(Scale::range)
}

pub const VIEW: Setting =
    Setting::new("view.x", "", Kind::Numbers(Quantity::real(0.0, 1.0), 2)).or(&[""]).under(Group::Unlisted);
