//! The log-spline in the density lab.

use super::side_figures::SideFigures;
use super::smoother::{Band, Fitted, Smoother};
use super::target::Target;
use crate::estimators::density::poly::Estimate;
use crate::estimators::density::spline::{
    Chosen, Cluster, Domain, Map, SMOOTHING_AN_ORDER, Scored, Spline, candidates,
};
use crate::figure::{Dash, Figure, Mark, Pen, Scale, Shape, Style};
use crate::fitting::laws::CONFIDENCE;
use crate::fitting::{Context, Work};
use crate::script::{r_number, r_vector};
use crate::setting::{Estimator, Key, Quantity, Scope};
use crate::stats::interval::Interval;
use crate::stats::{normal, ties};
use crate::text::Outcome;
use crate::{cache_key, msg, words};

/// Errors come from a fit with this share of the smoothness, which allows for most of the bias.
const UNDERSMOOTHING: f64 = 0.1;

words! {
    enum SplineBand {
        None = "none",
        Pointwise = "pointwise",
    }
}

static SMOOTH: Key<f64> =
    Key::number("spline.smooth", "1", Quantity::positive(1e-4, 1e4).within(1e-6, 1e9)).following(Scope::Values);
static BAND: Key<SplineBand> = Key::choice("spline.band");
static LEVEL: Key<f64> =
    Key::number("spline.level", "0.95", CONFIDENCE).when(|settings| settings.get(&BAND) != SplineBand::None);

pub static ESTIMATOR: Estimator = Estimator {
    id: "spline",
    pen: Pen::series(5).dash(Dash::Solid).width(3.6),
    settings: &[&SMOOTH.setting, &BAND.setting, &LEVEL.setting],
};

cache_key!(struct Candidates { bounds: Interval } -> Vec<Scored>);

struct SplineFit {
    target: Target,
    spline: Spline,
    /// A rougher fit is kept where intervals are wanted.
    rougher: Option<Spline>,
    level: f64,
}

async fn score(cx: &Context, Target { data, bounds, .. }: &Target) -> Vec<Scored> {
    let mut scored = Vec::new();
    for candidate in candidates(&ties::refilled(data.sample(), &data.masses), *bounds) {
        scored.extend(candidate.scored());
        cx.pace.yield_if_due().await;
    }
    scored
}

pub async fn fit(cx: &Context, target: Target) -> Outcome<Fitted<'_>> {
    let scored = target.data.memo.get_async(Candidates { bounds: target.bounds }, score(cx, &target)).await;
    let chosen = Chosen::new(&scored, target.order, target.data.share());
    let factor = cx.get(&SMOOTH);
    let rougher = (cx.get(&BAND) != SplineBand::None).then(|| chosen.spline(UNDERSMOOTHING * factor));
    let spline = chosen.spline(factor * SMOOTHING_AN_ORDER.powi(target.order as i32));
    Ok(Box::new(SplineFit { spline, rougher, level: cx.get(&LEVEL), target }))
}

impl SplineFit {
    fn value(&self, order: usize, x: f64) -> f64 {
        if self.target.bounds.contains(x) { self.spline.derivative(order, x) } else { f64::NAN }
    }

    fn estimate(&self, order: usize, x: f64) -> Estimate {
        let error = |rougher: &Spline| rougher.estimate(order, x).se.max(self.spline.estimate(order, x).se);
        Estimate { value: self.value(order, x), se: self.rougher.as_ref().map_or(f64::NAN, error) }
    }

    fn smoothness(&self, mut figure: Figure, view: Scale) -> Figure {
        let mut x = view.points(150);
        x.retain(|&x| self.target.data.sample().range().contains(x));
        figure.y.label = msg!("axis.local-bandwidth");
        figure.y.log = true;
        figure.add(
            Mark::function(&x, |x| self.spline.bandwidth(x), Style::estimate(ESTIMATOR.pen)).named(ESTIMATOR.name()),
        );
        figure.fitted()
    }
}

/// The interval is made on the log scale, so that it stays positive. Far out in a tail that would soar, so there it
/// goes on as a line.
fn around_density(value: f64, reach: f64) -> Interval {
    let ratio = if value > 0.0 { reach / value } else { 0.0 };
    Interval::new(value * (-ratio).exp(), value * ratio.min(1.0).exp() * ratio.max(1.0))
}

impl Smoother<'_> for SplineFit {
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        points.iter().map(|&x| self.estimate(order, x)).collect()
    }

    fn curve(&self, order: usize, points: &[f64]) -> Vec<f64> {
        points.iter().map(|&x| self.value(order, x)).collect()
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        vec![self.spline.grid().into_iter().filter(|&x| self.target.bounds.contains(x)).collect()]
    }

    fn areas_below(&self, points: &[f64]) -> Option<Vec<f64>> {
        Some(points.iter().map(|&x| self.spline.area_below(x)).collect())
    }

    fn band(&self, order: usize) -> Work<'_, Option<Band<'_>>> {
        let critical = normal::critical(self.level);
        let at = move |x: f64| {
            let Estimate { value, se } = self.estimate(order, x);
            if order == 0 { around_density(value, critical * se) } else { Interval::around(value, critical * se) }
        };
        Box::pin(async move {
            Ok(self.rougher.is_some().then(|| Band { level: self.level, is_uniform: false, at: Box::new(at) }))
        })
    }

    fn add_side_figures<'s>(&'s self, figures: &mut SideFigures<'s, '_>) {
        figures.along_variable("smoothness", |figure, view| self.smoothness(figure, view));
    }

    fn contributions_at(&self, _: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let window = Some(Interval::around(x, self.spline.bandwidth(x))).filter(|window| window.is_finite());
        window.map(|window| Mark::new(Shape::Span(window), Style::guide(pen.faint(0.07)))).into_iter().collect()
    }

    fn r_code(&self, _: &[f64]) -> Option<String> {
        let parts: Vec<String> = self.spline.parts.iter().map(r_cluster).collect();
        Some(format!("parts <- list({})\n{}", parts.join(",\n"), include_str!("../../../assets/scripts/spline.R")))
    }
}

fn r_cluster(Cluster { share, curve, .. }: &Cluster) -> String {
    let Domain { map, span, support } = curve.domain;
    let map = match map {
        Map::Linear { centre, scale } => format!("(t - {}) / {}", r_number(centre), r_number(scale)),
        Map::Asinh { centre, scale } => {
            format!("log((t - {0}) / {1} + sqrt(1 + ((t - {0}) / {1})^2))", r_number(centre), r_number(scale))
        }
        Map::Log { pole, side } => format!("{side} * log({side} * (t - {}))", r_number(pole)),
    };
    format!(
        "list(share = {}, map = quote({map}),\n  span = {}, support = {}, beta = {})",
        r_number(share / curve.log_area.exp()),
        r_vector(&span.ends()),
        r_vector(&support.ends()),
        r_vector(&curve.fit.coefficients)
    )
}
