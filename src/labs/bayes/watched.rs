//! The posterior of μ and any σ, as the ground that a sampler is watched on.

use super::keys::STARTS;
use super::marginal::{POSTERIOR, Update};
use super::models::ModelParameter;
use super::posterior::Posterior;
use super::sampling::SamplerRun;
use super::watch::{CONTOURS, Ground, contour_style};
use crate::figure::{DragMap, Field, Figure, Knob, Mark, Pen, Point, Shape, Style, Tile};
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::sample::means_of;
use crate::text::{Message, digits_to_resolve, rounded};

/// Each way, of the grid that the contours are traced on.
const CELLS: usize = 60;
/// The log density outside the priors. It is finite, so that a contour is drawn along their edge.
const OUTSIDE: f64 = -1e9;

impl Ground for Posterior<'_> {
    fn is_joint(&self) -> bool {
        self.estimate.len() > 1
    }

    /// The contours of the first two parameters, such as μ and log σ, or else the density of the only one.
    fn draw(&self, blank: Figure) -> Figure {
        match self.inference.parameters() {
            [first, second, ..] => contours(blank, self, [first, second]),
            _ => density(blank, self),
        }
    }

    fn place(&self, values: &[f64]) -> Point {
        match self.inference.parameters().get(1) {
            Some(second) => Point::new(values[0], second.link.forward(values[1])),
            None => Point::new(values[0], self.marginal(0).map_or(0.0, |marginal| marginal.pdf(values[0]))),
        }
    }

    fn traced(&self) -> (usize, Message) {
        (0, self.inference.parameters()[0].name())
    }

    fn log_summit(&self) -> f64 {
        self.target.log_density(&self.target.point_of(&means_of(&self.estimate)))
    }

    fn knobs(&self, run: &SamplerRun, view: Interval) -> Vec<Knob> {
        let starts: Vec<Point> = run.starts.iter().map(|start| self.place(start)).collect();
        start_knobs(run, &starts, self.inference.parameters(), view)
    }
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
    let at_means = posterior.log_summit();
    Some(Field::sampled(extent, CELLS, CELLS, |at| {
        (log_density(&[&[at.x, second.link.backward(at.y)], &means[2..]].concat()) - at_means).max(OUTSIDE)
    }))
}

fn contours(blank: Figure, posterior: &Posterior, [first, second]: [&ModelParameter; 2]) -> Figure {
    let mut figure = blank.labelled(first.name(), msg!(format!("axis.linked-{}", second.id)));
    let Some(field) = joint_field(posterior, second) else { return figure };
    for (share, dash) in CONTOURS {
        let shape = Shape::Contour { field: field.clone(), level: field.value_range().high + f64::ln(share) };
        figure.add(Mark::new(shape, contour_style(dash)).named_quietly(msg!("series.contour", 100.0 * share)));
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
