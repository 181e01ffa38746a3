//! The local polynomial estimate in the density lab.

use std::rc::Rc;

use super::{Band, ErrorGrid, Fitter, Problem, Smoother, Tradeoff, rule_choice};
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::kernel;
use crate::estimators::density::poly::{Estimate, HIGHEST_DEGREE, Weighting, Window};
use crate::estimators::density::poly_band::MaximumSimulator;
use crate::estimators::density::poly_bandwidth::{Design, Search};
use crate::estimators::density::poly_reach::{Reach, Stretch};
use crate::figure::{Dash, Mark, Pen, Shape};
use crate::labs::script::r_vector;
use crate::labs::setting::{Quantity, Setting, Unit};
use crate::labs::{Context, Dataset, Estimator, Method, Report, Work};
use crate::stats::law::Law;
use crate::stats::normal;
use crate::stats::numeric::{linspace, logspace, thin};
use crate::stats::random::Purpose;
use crate::stats::sample::{Sample, quantile, sorted};
use crate::text::Outcome;
use crate::{msg, note};

pub static METHOD: Method<Fitter> = Method {
    estimator: Estimator {
        id: "poly",
        pen: Pen::series(1),
        settings: &[
            Setting::number("poly.bw", "imse", Quantity::positive(0.05, 10.0).in_units(Unit::Scale))
                .or(&["imse", "mse"]),
            Setting::choice("poly.band", &["none", "pointwise", "uniform"]),
            Setting::number("poly.level", "0.95", Quantity::real(0.5, 0.99).within(0.5, 0.999))
                .when(|settings| settings.text("poly.band") != "none"),
            Setting::automatic("poly.degree", Quantity::count(1.0, HIGHEST_DEGREE as f64)).folded(),
            Setting::choice("poly.shape", &["triangular", "epanechnikov", "uniform"]).folded(),
        ],
    },
    fit,
};

enum Bandwidth {
    Given(f64),
    Integrated(f64),
    ByPoint(Box<dyn Fn(f64) -> f64>),
}

struct PolyFit<'a> {
    cx: &'a Context,
    data: Rc<Dataset>,
    design: Design,
    support: (f64, f64),
    bulk: (f64, f64),
    bandwidth: Bandwidth,
    /// Under a rule, the stretches that the curve is drawn on.
    reach: Option<Reach>,
    points: Vec<f64>,
    r_values: String,
}

impl Bandwidth {
    fn at(&self, x: f64) -> f64 {
        match self {
            Self::Given(h) | Self::Integrated(h) => *h,
            Self::ByPoint(at) => at(x),
        }
    }
}

fn fit<'a>(cx: &'a Context, problem: &Problem) -> Outcome<Box<dyn Smoother + 'a>> {
    let settings = &cx.settings;
    let order = problem.order;
    let degree = settings.given("poly.degree").map_or(order + 2, |degree| degree as usize);
    if degree <= order {
        return Err(note!("bad-setting.degree", order, order + 1)
            .beside("poly.degree")
            .offer(msg!("fix.reset"), &[("poly.degree", "auto")]));
    }
    let weighting = settings.pick("poly.shape", &[Weighting::Triangular, Weighting::Epanechnikov, Weighting::Uniform]);
    let design = Design { weighting: weighting.unwrap_or(Weighting::Triangular), degree, order };
    let points = super::script::points(cx, &problem.data);
    let problem = &if settings.given("poly.bw").is_none() { problem.spread() } else { problem.clone() };
    let data = Rc::clone(&problem.data);
    let bandwidth = match settings.text("poly.bw") {
        "imse" => Bandwidth::Integrated(search(&data, design).integrated()),
        "mse" => Bandwidth::ByPoint(Box::new(search(&data, design).by_point())),
        _ => Bandwidth::Given(settings.number("poly.bw")),
    };
    let reach = (!matches!(bandwidth, Bandwidth::Given(_))).then(|| {
        let mut reach = Reach::new(data.tree(), design, search(&data, design).integrated());
        reach.extend_to(data.tree(), reached_support(data.sample(), problem.support));
        reach.trim(data.tree(), |x| bandwidth.at(x));
        reach
    });
    Ok(Box::new(PolyFit {
        cx,
        design,
        support: problem.support,
        bulk: data.sample().bulk(),
        data,
        bandwidth,
        reach,
        points,
        r_values: problem.r_values(),
    }))
}

/// The support, cut back to the data at a bound that they stop well short of. Between the two, a fit would only
/// extrapolate, and dive or soar.
fn reached_support(sample: &Sample, (lower, upper): (f64, f64)) -> (f64, f64) {
    let share = (10.0 / sample.size()).min(0.25);
    let end = |bound: f64, edge: f64, inner: f64| {
        if (edge - bound).abs() <= 0.4 * (inner - edge).abs() + sample.rounding.step { bound } else { edge }
    };
    (end(lower, sample.min(), sample.quantile(share)), end(upper, sample.max(), sample.quantile(1.0 - share)))
}

fn search(data: &Dataset, design: Design) -> Rc<Search> {
    data.memo.get(&format!("{design:?}"), || {
        let plugin = rule_choice(data, Rule::Plugin, design.order).bandwidth(kernel::Shape::Gaussian);
        Search::new(data.sample(), data.tree(), design, plugin)
    })
}

impl PolyFit<'_> {
    fn bandwidth_at(&self, x: f64) -> Option<f64> {
        let h = self.bandwidth.at(x);
        let Some(reach) = &self.reach else { return (self.support.0..=self.support.1).contains(&x).then_some(h) };
        // On the way to a far outlier, a widened window would only extrapolate the bulk's edge.
        let widened = reach.window(self.data.tree(), x, h)?;
        let sample = self.data.sample();
        let towards_outlier =
            (x < self.bulk.0 && sample.min() < self.bulk.0) || (x > self.bulk.1 && sample.max() > self.bulk.1);
        (widened == h || !towards_outlier).then_some(widened)
    }

    /// Simulated over the data's own range, so that neither the view nor the points asked for can change it.
    async fn uniform_critical(&self, order: usize, level: f64) -> f64 {
        let points = thin(&self.integration_grids().concat(), 120);
        let windows: Vec<(f64, f64)> = points.into_iter().filter_map(|x| Some((x, self.bandwidth_at(x)?))).collect();
        let mut simulator =
            MaximumSimulator::new(self.data.tree(), self.design.weighting, self.design.degree + 1, order, &windows);
        let rng = &mut self.cx.streams.fast(Purpose::Band, order);
        for _ in 0..2000 {
            simulator.simulate(rng);
            self.cx.pace.breathe().await;
        }
        simulator.critical_value(level)
    }

    fn of_degree(&self, degree: usize, order: usize, points: &[f64]) -> Vec<Estimate> {
        let tree = self.data.tree();
        let design = Design { degree, order, ..self.design };
        points.iter().map(|&x| self.bandwidth_at(x).map_or(Estimate::GAP, |h| design.estimate(tree, x, h))).collect()
    }
}

impl Smoother for PolyFit<'_> {
    /// By point, the median over the bulk of the data.
    fn bandwidth(&self) -> f64 {
        match &self.bandwidth {
            Bandwidth::Given(h) | Bandwidth::Integrated(h) => *h,
            Bandwidth::ByPoint(at) => {
                quantile(&sorted(&linspace(self.bulk.0, self.bulk.1, 51).into_iter().map(at).collect::<Vec<_>>()), 0.5)
            }
        }
    }

    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        self.of_degree(self.design.degree, order, points)
    }

    fn band(&self, order: usize) -> Option<Work<'_, Band>> {
        let level = self.cx.settings.number("poly.level");
        let is_uniform = self.cx.settings.text("poly.band") == "uniform";
        let work = async move {
            let critical = if is_uniform { self.uniform_critical(order, level).await } else { normal::critical(level) };
            Ok(Band { level, critical, is_uniform })
        };
        (self.cx.settings.text("poly.band") != "none").then(|| Box::pin(work) as Work<Band>)
    }

    /// One degree higher at the same bandwidth, which takes out the leading bias.
    fn interval_centres(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        self.of_degree(self.design.degree + 1, order, points)
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let h = self.bandwidth();
        let Some(reach) = &self.reach else { return super::stretches_near_data(&self.data, h, self.support, h / 10.0) };
        let length = reach.points(self.bulk, 1).1;
        let spacing = (h / 10.0).clamp(length / 1000.0, length / 150.0);
        let grid = |stretch: &Stretch| {
            let from = self.bulk.0.clamp(stretch.from, stretch.to);
            let to = self.bulk.1.clamp(stretch.from, stretch.to);
            let within = linspace(from, to, ((to - from) / spacing) as usize + 8);
            let mut grid = [linspace(stretch.from, from, 20), within, linspace(to, stretch.to, 20)].concat();
            grid.dedup();
            grid
        };
        reach.stretches.iter().map(grid).collect()
    }

    fn annotate(&self, report: &mut Report) {
        let known = self.data.memo.peek::<Search>(&format!("{:?}", self.design));
        let marks = known.map(|search| ("imse".to_owned(), search.integrated()));
        report.hint("poly.bw", (0.0, self.data.sample().robust_scale()), self.bandwidth()).marks.extend(marks);

        if let Some(reach) = &self.reach {
            let sample = self.data.sample();
            let within = |from: f64, to: f64| sample.sorted.len() - sample.count_outside((from, to));
            let covered: usize = reach.stretches.iter().map(|stretch| within(stretch.from, stretch.to)).sum();
            let left = within(self.bulk.0, self.bulk.1).saturating_sub(covered);
            if left as f64 > 0.06 * sample.size() {
                report.notice(note!("sparse", left));
            }
        }
        report.hint("poly.degree", (0.0, 1.0), self.design.degree);
    }

    fn variant(&self) -> String {
        format!("{:?}", self.design)
    }

    fn criterion(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        let search = search(&self.data, self.design);
        let bandwidths = logspace(search.integrated() / 3.0, search.integrated() * 2.0, 19);
        let errors = bandwidths.iter().map(|&h| search.error_at(self.data.tree(), h)).collect();
        Some((bandwidths, errors))
    }

    fn tradeoff(&self, law: &Law, grid: &ErrorGrid) -> Tradeoff {
        let usual = search(&self.data, self.design).integrated();
        grid.tradeoff(self.cx, law, logspace(usual / 3.0, usual * 3.0, 20), |ideal, h, points| {
            let tree = ideal.tree();
            let reach = Reach::new(ideal.tree(), self.design, usual);
            let at = |&x: &f64| reach.window(tree, x, h).map_or(Estimate::GAP, |h| self.design.estimate(tree, x, h));
            points.iter().map(at).collect()
        })
    }

    fn anatomy(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let Design { weighting, degree, .. } = self.design;
        let marks = || {
            let h = self.bandwidth_at(x)?;
            let points = linspace((x - h).max(self.support.0), (x + h).min(self.support.1), 60);
            let local =
                Window::new(self.data.tree(), weighting, x, h, degree)?.fit(degree)?.implied_density(order, &points);
            Some(vec![
                Mark::new(Shape::Span(x - h, x + h), pen.faint(0.07)),
                Mark::line(&points, &local, pen.dash(Dash::Solid).width(1.5)),
            ])
        };
        marks().unwrap_or_default()
    }

    fn r_code(&self) -> String {
        let windows = self.points.iter().copied().map(|x| self.bandwidth_at(x).unwrap_or(f64::NAN));
        let h = r_vector(&windows.collect::<Vec<_>>());
        let degree = self.design.degree;
        let shape = self.cx.settings.text("poly.shape");
        format!(
            "{}\nh <- {h}\np <- {degree}\nshape <- \"{shape}\"\n{}",
            self.r_values,
            include_str!("../../../assets/scripts/poly.R").trim_end()
        )
    }
}
