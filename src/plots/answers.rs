//! The range and the quantile that are asked about, on a density; and the distribution function.

use crate::figure::{Dash, Figure, Mark, Pen, Scale, Shape, Style};
use crate::fitting::answers::{Answer, Answers, BETWEEN, question};
use crate::fitting::{Context, Distribution};
use crate::msg;
use crate::report::SeriesId;
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::numeric::interpolate;
use crate::stats::order::sorted;
use crate::text::{Arg, rounded};

/// Marks the `answers` of the estimate whose density is (x, y).
pub fn add(figure: &mut Figure, cx: &Context, answers: &Answers, x: &[f64], y: &[f64]) {
    for &Answer { parameter, value, .. } in &answers.given {
        let (mark, shown) = match cx.get(&BETWEEN) {
            Some(range) if parameter == Parameter::Probability => {
                (shading(range, x, y, answers.pen), rounded(value, 3).into())
            }
            _ => (
                Mark::vertical(value, Style::estimate(answers.pen.dash(Dash::Short).width(1.6))),
                Arg::Measured(value, cx.data.sd),
            ),
        };
        // The groups' numbers would crowd the legend, and are in the table.
        let label = msg!("series.answer", question(cx, parameter), shown);
        figure.add(Mark { is_minor: cx.split_from.is_some(), ..mark.named(label) });
    }
}

pub fn shading(range: Interval, x: &[f64], y: &[f64], pen: Pen) -> Mark {
    let seen = range.within(Interval::new(x[0], x[x.len() - 1]));
    let mut inside = sorted(&[x, &seen.ends()].concat());
    inside.retain(|&x| seen.contains(x));
    let area =
        Mark::area(&inside, &inside.iter().map(|&at| interpolate(x, y, at)).collect::<Vec<_>>(), Style::estimate(pen));
    area.with_opacity(0.35)
}

/// The estimates' distribution functions over the data's own. `figure` has the variable along its x axis.
pub fn distributions<'d>(
    mut figure: Figure,
    cx: &Context,
    estimates: impl Iterator<Item = (&'d SeriesId, Pen, &'d Distribution)>,
) -> Figure {
    const MOST_STEPS: usize = 250;
    let sample = cx.data.sample();
    let even = Scale::or_unit(figure.x.range, figure.x.log).points(MOST_STEPS);
    let few: Vec<f64> = sample.ties().map(|tied| tied.value).take(MOST_STEPS + 1).collect();
    let jumps = if few.len() <= MOST_STEPS { few } else { even.clone() };
    let mut x: Vec<f64> = jumps.iter().flat_map(|&at| [at.next_down(), at]).chain(figure.x.range.ends()).collect();
    x = sorted(&x);
    figure.y.label = msg!("axis.distribution");
    figure.y.range = Interval::new(0.0, 1.03);
    let own = Mark::function(&x, |x| sample.count_up_to(x) / sample.size(), Style::data(Pen::MUTED.width(1.4)));
    figure.add(own.named(msg!("series.data")));
    if let Some(law) = cx.data.law() {
        figure.add(Mark::function(&even, |x| law.cdf(x), Style::TRUTH).named(msg!("series.truth")));
    }
    for (series, pen, law) in estimates {
        figure.add(
            Mark::function(&even, |x| law.cdf(x), Style::estimate(pen.width(pen.width.min(2.0)))).named(series.name()),
        );
    }
    if let Some(range) = cx.get(&BETWEEN) {
        figure.add(Mark::new(Shape::Span(range.within(figure.x.range)), Style::guide(Pen::MUTED.opacity(0.12))));
    }
    figure.dragging(BETWEEN.key)
}
