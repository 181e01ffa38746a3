//! The posterior as a sampler sees it, with the first chain's walk and every chain's start.

use super::keys::STARTS;
use super::marginal::{POSTERIOR, Update};
use super::models::ModelParameter;
use super::posterior::Posterior;
use super::sampling::SamplerRun;
use crate::figure::{Dash, DragMap, Field, Figure, Ink, Knob, Mark, Pen, Point, Shape, Style, Tile};
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::numeric::thin;
use crate::stats::sample::means_of;
use crate::text::{digits_to_resolve, rounded};

const WALKED_ITERATIONS: usize = 100;
const SHOWN_DRAWS: usize = 400;
/// Each way, of the grid that the contours are traced on.
const CELLS: usize = 60;
/// The log density outside the priors. It is finite, so that a contour is drawn along their edge.
const OUTSIDE: f64 = -1e9;
const NOWHERE: Point = Point::new(f64::NAN, f64::NAN);

/// Draws the walk over the contours of the first two parameters, such as μ and log σ, or else along the density of the
/// only one.
pub fn draw(blank: Figure, posterior: &Posterior, run: Option<&SamplerRun>) -> Figure {
    let parameters = posterior.inference.parameters();
    let mut figure = match parameters {
        [first, second, ..] => contours(blank, posterior, [first, second]),
        _ => density(blank, posterior),
    };
    let Some(run) = run else { return figure.fitted() };
    let place = |values: &[f64]| match parameters.get(1) {
        Some(second) => Point::new(values[0], second.link.forward(values[1])),
        None => Point::new(values[0], posterior.marginal(0).map_or(0.0, |marginal| marginal.pdf(values[0]))),
    };
    let starts: Vec<Point> = run.starts.iter().map(|start| place(start)).collect();
    let (x, y): (Vec<f64>, Vec<f64>) = starts.iter().map(|start| (start.x, start.y)).unzip();
    figure.add(Mark::points(&x, &y, Style::guide(Pen::MUTED.opacity(0.0))));
    figure.fit();
    figure.knobs = start_knobs(run, &starts, parameters, figure.x.range);
    if let [first, second, ..] = &run.traces[..] {
        let [x, mut y] = [first, second].map(|trace| thin(&trace.draws.pooled(), SHOWN_DRAWS));
        y.iter_mut().for_each(|value| *value = parameters[1].link.forward(*value));
        let draws = Mark::points(&x, &y, Style::estimate(first.pen.width(1.5).opacity(0.3)));
        figure.marks.insert(0, draws.named(msg!("series.draws")));
    }
    if let Some(proposals) = &run.proposals {
        figure.title = msg!("figure.contours.walk", (100.0 * proposals.accepted).round());
    }
    figure.add(walk(run, place));
    figure.captioned(msg!(if run.proposals.is_some() { "caption.contours.walk" } else { "caption.contours.gibbs" }))
}

/// The log density, with any further parameters at their posterior means.
fn joint_field(posterior: &Posterior, second: &ModelParameter) -> Option<Field> {
    let [across, up] = [posterior.marginal(0)?, posterior.marginal(1)?];
    let x = across.credible(0.99998).within(across.credible(0.8).padded(2.5));
    let [low, high] = up.credible(0.99998).ends().map(|end| second.link.forward(end));
    // The outermost cells lie just beyond, so that the contours close at the edge of a uniform prior.
    let with_border = |range: Interval| range.padded(1.5 / (CELLS - 3) as f64);
    let extent = Tile { x: with_border(x), y: with_border(Interval::new(low, high)) };
    let means = means_of(&posterior.estimate);
    let log_density = |values: &[f64]| posterior.target.log_density(&posterior.target.point_of(values));
    // The field has single precision, so what is common to all its values is taken off first.
    let at_means = log_density(&means);
    Some(Field::sampled(extent, CELLS, CELLS, |at| {
        (log_density(&[&[at.x, second.link.backward(at.y)], &means[2..]].concat()) - at_means).max(OUTSIDE)
    }))
}

fn contours(blank: Figure, posterior: &Posterior, [first, second]: [&ModelParameter; 2]) -> Figure {
    let mut figure = blank.labelled(first.name(), msg!(format!("axis.linked-{}", second.id)));
    let Some(field) = joint_field(posterior, second) else { return figure };
    for (share, dash) in [(0.1, Dash::Solid), (0.01, Dash::Short), (0.001, Dash::Dotted)] {
        let shape = Shape::Contour { field: field.clone(), level: field.value_range().high + f64::ln(share) };
        let line = Mark::new(shape, Style::estimate(POSTERIOR.dash(dash).width(1.8)));
        figure.add(line.named(msg!("series.contour", 100.0 * share)));
    }
    figure
}

fn density(blank: Figure, posterior: &Posterior) -> Figure {
    let mut figure = blank.labelled(posterior.inference.parameters()[0].name(), msg!("axis.derivative.0"));
    figure.title = msg!("series.posterior");
    if let Some((update, marginal)) = Update::new(posterior, 0).zip(posterior.marginal(0)) {
        let grid = update.bulk().padded(0.2).points(150);
        figure.add(
            Mark::function(&grid, |x| marginal.pdf(x), Style::estimate(POSTERIOR)).named(msg!("series.posterior")),
        );
    }
    figure
}

fn start_knobs(run: &SamplerRun, points: &[Point], parameters: &[ModelParameter], view: Interval) -> Vec<Knob> {
    let written = |(place, &value): (usize, &f64)| {
        let (value, step) =
            if place == 0 { (value, view.width() / 100.0) } else { (parameters[place].link.forward(value), 0.01) };
        rounded(value, digits_to_resolve(value, step))
    };
    let setting = STARTS.to(run.starts.iter().flat_map(|start| start.iter().enumerate().map(written)).collect());
    let knob = |(chain, start): (usize, &Point)| {
        let first = parameters.len() * chain;
        Knob {
            reach: Interval::UNBOUNDED,
            x: start.x,
            y: start.y,
            pen: Pen::series(chain),
            setting: setting.clone(),
            across: vec![DragMap::distance_from(0.0, first)],
            up: if parameters.len() > 1 { vec![DragMap::distance_from(0.0, first + 1)] } else { Vec::new() },
        }
    };
    points.iter().enumerate().map(knob).collect()
}

/// The first chain. Gibbs on several parameters has a corner between its steps in the first two.
fn walk(run: &SamplerRun, place: impl Fn(&[f64]) -> Point) -> Mark {
    let has_corners = run.proposals.is_none() && run.traces.len() > 1;
    let mut path = vec![place(&run.starts[0])];
    let mut rejected = vec![NOWHERE];
    for step in 0..run.traces[0].draws.chains[0].len().min(WALKED_ITERATIONS) {
        let next = place(&run.traces.iter().map(|trace| trace.draws.chains[0][step]).collect::<Vec<_>>());
        if has_corners {
            path.push(Point::new(next.x, path[path.len() - 1].y));
        }
        path.push(next);
        rejected.push(match &run.proposals {
            Some(tried) if tried.outcomes.chains[0][step] == 0.0 => {
                place(&tried.values.iter().map(|values| values.chains[0][step]).collect::<Vec<_>>())
            }
            _ => NOWHERE,
        });
    }
    let (x, y) = path.iter().map(|point| (point.x, point.y)).unzip();
    let shape = Shape::Walk { x, y, rejected: if has_corners { Vec::new() } else { rejected } };
    Mark::new(shape, Style::estimate(Pen::new(Ink::Alert).width(2.0)))
}
