//! Traces, densities and autocorrelations of draws.

use crate::estimators::density::condensed::condensed;
use crate::estimators::density::kernel::Kernel;
use crate::figure::{Figure, Ink, Mark, Pen, Shape, Style};
use crate::fitting::Gallery;
use crate::fitting::chains::{Draws, Trace};
use crate::msg;
use crate::report::Curve;
use crate::stats::diagnostics::autocorrelation;
use crate::stats::interval::Interval;
use crate::stats::numeric::{cumulative, extent, extremes, linspace, thin};
use crate::stats::sample::sd;
use crate::text::Message;

pub fn add_trace<'a>(gallery: &mut Gallery<'a>, trace: &'a Trace) {
    // Without the τ, so that the figure keeps its place while τ is dragged.
    let id = format!("trace:{}:{}", trace.series.estimator, trace.parameter);
    gallery.add(&id, move |figure| iterations(figure, trace).roaming().fitted());
}

/// The traces must be of one parameter. With one sampler the figures compare its chains, and with several, the
/// samplers.
pub fn add_comparisons<'a>(gallery: &mut Gallery<'a>, traces: &[&'a Trace]) {
    let Some(&first) = traces.first() else { return };
    let name = &first.parameter_name;
    let groups = compared(traces);
    gallery
        .add(&format!("draws:{}", first.parameter), move |figure| densities(figure, name, &groups).roaming().fitted());
    let groups = compared(traces);
    gallery
        .add(&format!("acf:{}", first.parameter), move |figure| correlations(figure, name, &groups).roaming().fitted());
}

struct Compared<'a> {
    label: Message,
    pen: Pen,
    chains: Vec<&'a [f64]>,
}

fn compared<'a>(traces: &[&'a Trace]) -> Vec<Compared<'a>> {
    let of_chain =
        |(index, chain)| Compared { label: chain_name(index), pen: Pen::series(index).width(1.6), chains: vec![chain] };
    let of_sampler = |trace: &'a Trace| Compared {
        label: trace.series.name(),
        pen: trace.pen.width(2.0),
        chains: trace.draws.kept(),
    };
    match traces {
        [only] => only.draws.kept().into_iter().enumerate().map(of_chain).collect(),
        _ => traces.iter().copied().map(of_sampler).collect(),
    }
}

fn chain_name(index: usize) -> Message {
    msg!("series.chain", index + 1)
}

fn densities(blank: Figure, name: &Message, groups: &[Compared]) -> Figure {
    let mut figure = blank.labelled(name.clone(), msg!("axis.derivative.0")).of(name.clone());
    for group in groups {
        figure
            .marks
            .extend(density_line(&group.chains.concat(), group.pen).map(|mark| mark.named(group.label.clone())));
    }
    figure
}

/// Returns `None` if the draws are all the same.
pub fn density_of(draws: &[f64]) -> Option<Curve> {
    let h = Some(1.06 * sd(draws) * (draws.len() as f64).powf(-0.2)).filter(|&h| h > 0.0)?;
    let grid = extent(draws.iter().copied())?.points(100);
    let y = Kernel::gaussian(h).curve(&condensed(draws, h, extent(grid.iter().copied())?)?, 0, &grid);
    Some(Curve { x: grid, y })
}

pub fn density_line(draws: &[f64], pen: Pen) -> Option<Mark> {
    density_of(draws).map(|Curve { x, y }| Mark::line(&x, &y, Style::estimate(pen)))
}

fn correlations(blank: Figure, name: &Message, groups: &[Compared]) -> Figure {
    let mut figure = blank.labelled(msg!("axis.lag"), msg!("axis.autocorrelation")).counted().of(name.clone());
    figure.y.range = Interval::new(-0.25, 1.05);
    figure.add(Mark::horizontal(0.0, Style::guide(Pen::MUTED.faint(0.8))));
    for group in groups {
        if let Some(values) = autocorrelation(group.chains[0], 30) {
            let lags = linspace(0.0, (values.len() - 1) as f64, values.len());
            figure.add(Mark::line(&lags, &values, Style::estimate(group.pen)).named(group.label.clone()));
        }
    }
    figure
}

fn iterations(blank: Figure, trace: &Trace) -> Figure {
    const MEAN_POINTS: usize = 60;
    const BUCKETS: usize = 300;
    let Draws { chains, warmup } = &*trace.draws;
    let length = chains[0].len();

    let mut figure = blank
        .labelled(msg!("axis.iteration"), trace.parameter_name.clone())
        .counted()
        .of(trace.parameter_name.clone())
        .of(trace.series.name())
        .over(Interval::new(0.0, length as f64));
    let warming = Shape::Span(Interval::new(0.0, *warmup as f64));
    figure.add(Mark::new(warming, Style::guide(Pen::new(Ink::Muted).opacity(0.16))).named(msg!("series.warmup")));
    for (index, chain) in chains.iter().enumerate() {
        // Every so-manyth draw would make a slow chain look like a quick one.
        let shown = extremes(chain, BUCKETS);
        let x: Vec<f64> = shown.iter().map(|&i| (i + 1) as f64).collect();
        let y: Vec<f64> = shown.iter().map(|&i| chain[i]).collect();
        let draws = Mark::line(&x, &y, Style::estimate(Pen::series(index).faint(0.55)));
        figure.add(draws.named_quietly(chain_name(index)));
    }
    let x = thin(&linspace(1.0, length as f64, length)[*warmup..], MEAN_POINTS);
    // Dashes would be lost in the draws, so it is the running means that tell the chains apart without colour.
    for (index, chain) in chains.iter().enumerate() {
        let sums = thin(&cumulative(&chain[*warmup..]), MEAN_POINTS);
        let y: Vec<f64> = sums.iter().zip(&x).map(|(sum, at)| sum / (at - *warmup as f64)).collect();
        figure.add(
            Mark::line(&x, &y, Style::estimate(Pen::series(index).width(2.2)))
                .named(msg!("series.mean-of", chain_name(index))),
        );
    }
    figure
}
