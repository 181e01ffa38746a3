//! The figure of one variable that three labs draw their densities on: histogram, rug and truth.

use std::rc::Rc;

use super::histogram::Histogram;
use super::mixture::add_components;
use crate::figure::{Figure, Mark, Pen, Scale, Shape, Style};
use crate::fitting::{Context, Dataset};
use crate::msg;
use crate::report::Report;
use crate::setting::{Key, Quantity, Scope};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{extent, thin};
use crate::stats::order::sorted;
use crate::stats::ties::has_few_levels;

pub static BINS: Key<Option<usize>> = Key::automatic_count("bins", Quantity::count(2.0, 150.0).within(1.0, 1000.0))
    .folded()
    .offered_as_factor(false)
    .following(Scope::Values);

/// Where nearly all of a law lies, without following heavy tails far out.
pub fn law_range(law: &Law) -> Interval {
    law.central(0.025).padded(0.35).within(law.support())
}

/// The range to draw. For generated data it follows the law, so that it holds still from sample to sample.
pub fn natural_view(data: &Dataset) -> Interval {
    let Some(law) = data.unedited_law() else {
        return data.including_masses(data.sample().bulk()).padded(0.12);
    };
    let range = law_range(law);
    let padded = range.padded(0.1);
    let low = if range.low == law.support().low { padded.low } else { range.low };
    let high = if range.high == law.support().high { padded.high } else { range.high };
    Interval::new(low, high)
}

/// The [`natural_view`] of the positive values, or `None` if there are none to speak of.
pub fn logarithmic_view(data: &Dataset) -> Option<Scale> {
    let positive = match data.unedited_law().filter(|law| law.support().low >= 0.0) {
        Some(law) => Interval::new(law.quantile(0.003), law.quantile(0.997)),
        None => data.sample().extent_within(Interval::new(f64::MIN_POSITIVE, f64::INFINITY))?,
    };
    let tight = Scale::new(positive, true)?;
    Scale::new(Interval::new(tight.value(-0.08), tight.value(1.08)), true)
}

/// A figure with the variable along the x axis that all such figures share.
pub fn over_variable(blank: Figure, data: &Dataset, view: Scale) -> Figure {
    let mut figure =
        blank.labelled(data.label(), msg!("axis.derivative.0")).over(view.range()).logarithmic(view.is_log(), false);
    "x".clone_into(&mut figure.x.name);
    figure.x.notation = data.frame.variable.notation;
    figure
}

/// The data beneath the curves.
pub struct Backdrop {
    /// The data without their point masses.
    continuous: Rc<Dataset>,
    view: Scale,
    histogram: Histogram,
}

impl Backdrop {
    /// This also tells the report how many bins there are.
    pub fn new(cx: &Context, continuous: &Rc<Dataset>, view: Scale, bounds: Interval, report: &mut Report) -> Self {
        let histogram = Histogram::new(continuous.sample(), continuous.total(), view, bounds, cx.get(&BINS));
        report.hint(&BINS).resolved_to(histogram.bins);
        Self { continuous: Rc::clone(continuous), view, histogram }
    }

    /// Drops the bars, for a figure that is to show estimates alone.
    pub fn without_bars(mut self) -> Self {
        self.histogram.bars.clear();
        self
    }

    pub fn draw(self, cx: &Context, blank: Figure) -> Figure {
        let data = &self.continuous;
        let mut figure = over_variable(blank, &cx.data, self.view);
        let (opacity, name) = if has_few_levels(data.sample()) {
            (0.45, msg!("series.levels.histogram"))
        } else {
            (0.2, msg!("series.histogram"))
        };
        if !self.histogram.bars.is_empty() {
            figure.add(
                Mark::new(Shape::Tiles(self.histogram.bars), Style::backdrop(Pen::MUTED.opacity(opacity))).named(name),
            );
        }
        add_components(&mut figure, cx);
        let values = cx.data.values();
        let is_editable = cx.data.is_editable();
        let ticks = if is_editable { values.to_vec() } else { thin(&cx.data.sample().sorted, 250) };
        figure.editable = is_editable.then_some(figure.marks.len());
        figure.add(Mark::new(
            Shape::Rug(ticks),
            Style::data(Pen::STRONG.faint(if values.len() > 50 { 0.4 } else { 0.9 })),
        ));
        for mass in &data.masses {
            let stem = Shape::Stem { x: mass.value, share: data.mass_share(mass) };
            figure.add(Mark::new(stem, Style::data(Pen::STRONG.width(2.5))).named(data.mass_name(mass)));
        }
        figure
    }
}

/// Adds the true curve beneath the rest and fits the axes, without letting a pole of the truth flatten the rest.
pub fn fit_with_truth(figure: &mut Figure, law: Option<&Law>, order: usize) {
    let Some(law) = law else { return figure.fit() };
    let view = figure.x.range;
    let mut x = Scale::or_unit(view, figure.x.log).points(400);
    // A narrow hump can fall between even points.
    if let Law::Mixture(parts) = law {
        x.extend(parts.iter().flat_map(|part| Interval::around(part.mean, 4.0 * part.sd).points(41)));
    }
    x.retain(|&x| view.contains(x));
    let x = sorted(&x);
    let heights = figure.marks.iter().flat_map(Mark::data).flat_map(|datum| [datum.y.abs(), datum.high.abs()]);
    let most = extent(heights).map_or(f64::MAX, |heights| 2.0 * heights.high);
    figure.add(Mark::function(&x, |x| law.derivative(order, x).clamp(-most, most), Style::TRUTH));
    figure.fit();
    figure.marks.pop();
    let first_line = figure.marks.iter().position(|mark| matches!(mark.shape, Shape::Line { .. }));
    let truth = Mark::function(&x, |x| law.derivative(order, x), Style::TRUTH).named(msg!("series.truth"));
    let place = first_line.unwrap_or(figure.marks.len());
    figure.marks.insert(place, truth);
    figure.editable = figure.editable.map(|rug| rug + usize::from(rug >= place));
}
