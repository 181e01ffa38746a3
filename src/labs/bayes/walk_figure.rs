//! The posterior as a sampler sees it, with the first chain's walk and every chain's start.

use std::f64::consts::PI;

use super::keys::STARTS;
use super::marginal::{POSTERIOR, Update};
use super::sampling::Run;
use super::summary::Belief;
use crate::estimators::bayes::exact::Exact;
use crate::estimators::bayes::target::Integrated;
use crate::figure::{Dash, Figure, Ink, Knob, Lever, Mark, Pen, Point, Shape, Style};
use crate::msg;
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::numeric::{bisect, extent, linspace, thin};
use crate::text::{digits_to_resolve, rounded};

const WALKED_ITERATIONS: usize = 100;
const NOWHERE: Point = Point::new(f64::NAN, f64::NAN);

/// With a scale, over the contours of μ and log σ. Without one, along the density of μ.
pub fn draw(blank: Figure, belief: &Belief, run: Option<&Run>) -> Figure {
    let mut figure = match &belief.integrated {
        Integrated::Scaled(exact) => contours(blank, exact),
        Integrated::Rate(_) => density(blank, belief),
    };
    let Some(run) = run else { return figure.fitted() };
    let height = |mu: f64| belief.marginal(Parameter::Mu).map_or(0.0, |posterior| posterior.pdf(mu));
    let has_scale = belief.inference.model.has_scale();
    let place = |[mu, sigma]: [f64; 2]| Point::new(mu, if has_scale { sigma.ln() } else { height(mu) });
    let starts: Vec<Point> = run.starts.iter().copied().map(place).collect();
    let (x, y): (Vec<f64>, Vec<f64>) = starts.iter().map(|start| (start.x, start.y)).unzip();
    figure.add(Mark::points(&x, &y, Style::guide(Pen::MUTED.opacity(0.0))));
    figure.fit();
    figure.knobs = start_knobs(&starts, has_scale, figure.x.range);
    if let [mu, sigma] = &run.traces[..] {
        let log_sigma: Vec<f64> = thin(&sigma.draws.pooled(), 400).iter().map(|sigma| sigma.ln()).collect();
        let draws =
            Mark::points(&thin(&mu.draws.pooled(), 400), &log_sigma, Style::estimate(mu.pen.width(1.5).opacity(0.3)));
        figure.marks.insert(0, draws.named(msg!("series.draws")));
    }
    if let Some(proposals) = &run.proposals {
        figure.title = msg!("figure.contours.walk", (100.0 * proposals.accepted).round());
    }
    figure.add(walk(run, place));
    figure
}

fn contours(blank: Figure, exact: &Exact) -> Figure {
    let mut figure = blank.labelled(msg!("parameter.mu"), msg!("axis.log-sigma"));
    for (share, dash) in [(0.1, Dash::Solid), (0.01, Dash::Short), (0.001, Dash::Dotted)] {
        if let Some(line) = contour(exact, share, POSTERIOR.dash(dash).width(1.8)) {
            figure.add(line.named(msg!("series.contour", 100.0 * share)));
        }
    }
    figure
}

fn density(blank: Figure, belief: &Belief) -> Figure {
    let mut figure = blank.labelled(msg!("parameter.mu"), msg!("axis.derivative.0"));
    figure.title = msg!("series.posterior");
    if let Some((update, posterior)) = Update::new(belief, Parameter::Mu).zip(belief.marginal(Parameter::Mu)) {
        let grid = update.bulk().padded(0.2).points(150);
        figure.add(
            Mark::function(&grid, |mu| posterior.pdf(mu), Style::estimate(POSTERIOR)).named(msg!("series.posterior")),
        );
    }
    figure
}

/// The values of t = log(σ / σ̂) at which the log posterior passes `level` for some μ.
fn heights_above(exact: &Exact, level: f64) -> Option<Interval> {
    let is_above = |t: f64| exact.posterior.profile(t) >= level;
    let scan = exact.window.points(150);
    let step = scan[1] - scan[0];
    let rough = extent(scan.into_iter().filter(|&t| is_above(t)))?;
    let refined = |t: f64, step: f64| bisect(t, t + step, 12, is_above) - step / 4096.0;
    Some(Interval::new(refined(rough.low, -step), refined(rough.high, step)))
}

/// Where the posterior is this share of its peak.
fn contour(exact: &Exact, share: f64, pen: Pen) -> Option<Mark> {
    let units = exact.posterior.data.units;
    let level = exact.log_peak + share.ln();
    let heights = heights_above(exact, level)?;
    // Rows crowd towards the top and bottom, where the contour turns.
    let rows: Vec<f64> =
        linspace(0.0, PI, 41).iter().map(|angle| heights.low + heights.width() * (1.0 - angle.cos()) / 2.0).collect();
    let spans: Vec<Interval> =
        rows.iter().map(|&t| exact.posterior.locations_above(level, t).unwrap_or(Interval::UNDEFINED)).collect();
    // Up the left side, down the right, and back to the start.
    let z = spans.iter().map(|span| span.low).chain(spans.iter().rev().map(|span| span.high)).chain([spans[0].low]);
    let t = rows.iter().chain(rows.iter().rev()).chain([&rows[0]]);
    let x: Vec<f64> = z.map(|z| units.mu + units.sigma * z).collect();
    let y: Vec<f64> = t.map(|t| t + units.sigma.ln()).collect();
    Some(Mark::line(&x, &y, Style::estimate(pen)))
}

fn start_knobs(starts: &[Point], has_scale: bool, view: Interval) -> Vec<Knob> {
    let written = |start: &Point| {
        let mu = rounded(start.x, digits_to_resolve(start.x, view.width() / 100.0));
        std::iter::once(mu).chain(has_scale.then(|| rounded(start.y, digits_to_resolve(start.y, 0.01))))
    };
    let setting = STARTS.to(starts.iter().flat_map(written).collect());
    let knob = |(chain, start): (usize, &Point)| {
        let first = if has_scale { 2 * chain } else { chain };
        let up = has_scale.then(|| Lever::distance_from(0.0, first + 1)).into_iter().collect();
        Knob {
            reach: Interval::UNBOUNDED,
            x: start.x,
            y: start.y,
            pen: Pen::series(chain),
            setting: setting.clone(),
            across: vec![Lever::distance_from(0.0, first)],
            up,
        }
    };
    starts.iter().enumerate().map(knob).collect()
}

/// The first chain. Gibbs on two parameters has a corner for each half of an iteration.
fn walk(run: &Run, place: impl Fn([f64; 2]) -> Point) -> Mark {
    let drawn =
        |parameter: usize, step: usize| run.traces.get(parameter).map_or(f64::NAN, |trace| trace.draws.chains[0][step]);
    let has_corners = run.proposals.is_none() && run.traces.len() == 2;
    let mut path = vec![place(run.starts[0])];
    let mut rejected = vec![NOWHERE];
    for step in 0..run.traces[0].draws.chains[0].len().min(WALKED_ITERATIONS) {
        let next = place([drawn(0, step), drawn(1, step)]);
        if has_corners {
            path.push(Point::new(next.x, path[path.len() - 1].y));
        }
        path.push(next);
        let tried = run.proposals.as_ref().map(|tried| place([tried.mu.chains[0][step], tried.sigma.chains[0][step]]));
        rejected.push(tried.filter(|tried| tried.x != next.x).unwrap_or(NOWHERE));
    }
    let (x, y) = path.iter().map(|point| (point.x, point.y)).unzip();
    Mark::new(
        Shape::Walk { x, y, rejected: if has_corners { Vec::new() } else { rejected } },
        Style::estimate(Pen::new(Ink::Alert).width(2.0)),
    )
}
