//! The local polynomial estimate in the density lab.

use std::rc::Rc;

use super::{ErrorGrid, Fitter, Intervals, Problem, Smoother, Tradeoff, rule_choice};
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::kernel;
use crate::estimators::density::poly::{Estimate, HIGHEST_DEGREE, Weighting, Window};
use crate::estimators::density::poly_band::MaximumSimulator;
use crate::estimators::density::poly_bandwidth::{Design, Search, integrated_errors};
use crate::figure::{Dash, Mark, Pen, Shape};
use crate::labs::script::{r_number, r_vector};
use crate::labs::setting::{Quantity, Setting, Unit};
use crate::labs::{Context, Estimator, Method, Report, Work};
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
    design: Design,
    support: (f64, f64),
    bulk: (f64, f64),
    bandwidth: Bandwidth,
}

fn fit<'a>(cx: &'a Context, problem: &Problem) -> Outcome<Box<dyn Smoother + 'a>> {
    let (settings, order) = (&cx.settings, problem.order);
    let degree = settings.given("poly.degree").map_or(order + 2, |degree| degree as usize);
    if degree <= order {
        return Err(note!("bad-setting.degree", order, order + 1)
            .beside("poly.degree")
            .offer(msg!("fix.reset"), &[("poly.degree", "auto")]));
    }
    let weighting = settings.pick("poly.shape", &[Weighting::Triangular, Weighting::Epanechnikov, Weighting::Uniform]);
    let design = Design { weighting: weighting.unwrap_or(Weighting::Triangular), degree, order };
    let bandwidth = match settings.text("poly.bw") {
        "imse" => Bandwidth::Integrated(search(cx, design).integrated()),
        "mse" => Bandwidth::ByPoint(Box::new(search(cx, design).by_point())),
        _ => Bandwidth::Given(settings.number("poly.bw")),
    };
    let support = if matches!(bandwidth, Bandwidth::Given(_)) {
        problem.support
    } else {
        reached_support(cx.data.sample(), problem.support)
    };
    Ok(Box::new(PolyFit { cx, design, support, bulk: cx.data.sample().bulk(), bandwidth }))
}

/// The support, cut back to the data at a bound that they stop well short of. Between the two, a fit would only
/// extrapolate, and dive or soar.
fn reached_support(sample: &Sample, (lower, upper): (f64, f64)) -> (f64, f64) {
    let share = (10.0 / sample.size()).min(0.25);
    let end = |bound: f64, edge: f64, inner: f64| {
        if (edge - bound).abs() <= (inner - edge).abs() + sample.rounding_step { bound } else { edge }
    };
    (end(lower, sample.min(), sample.quantile(share)), end(upper, sample.max(), sample.quantile(1.0 - share)))
}

fn search(cx: &Context, design: Design) -> Rc<Search> {
    cx.data.memo.get(&format!("{design:?}"), || {
        let plugin = rule_choice(&cx.data, Rule::Plugin, design.order).bandwidth(kernel::Shape::Gaussian);
        Search::new(cx.data.tree(), design, cx.data.sample().bulk(), plugin)
    })
}

impl PolyFit<'_> {
    fn bandwidth_at(&self, x: f64) -> Option<f64> {
        let h = match &self.bandwidth {
            _ if x < self.support.0 || x > self.support.1 => return None,
            Bandwidth::Given(h) => return Some(*h),
            Bandwidth::Integrated(h) => *h,
            Bandwidth::ByPoint(at) => at(x),
        };
        // On the way to a far outlier, a widened window would only extrapolate the bulk's edge.
        let (widened, sample) = (self.design.widen(self.cx.data.tree(), x, h), self.cx.data.sample());
        let towards_outlier =
            (x < self.bulk.0 && sample.min() < self.bulk.0) || (x > self.bulk.1 && sample.max() > self.bulk.1);
        (widened == h || !towards_outlier).then_some(widened)
    }

    fn of_degree(&self, degree: usize, order: usize, points: &[f64]) -> Vec<Estimate> {
        let (tree, design) = (self.cx.data.tree(), Design { degree, order, ..self.design });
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

    /// One degree higher at the same bandwidth, which takes out the leading bias.
    fn intervals(&self, order: usize, points: &[f64]) -> Option<Intervals> {
        let critical = normal::critical(self.cx.settings.number("poly.level"));
        let wanted = self.cx.settings.text("poly.band") != "none";
        wanted.then(|| Intervals { estimates: self.of_degree(self.design.degree + 1, order, points), critical })
    }

    fn uniform_critical<'a>(&'a self, order: usize, points: &'a [f64]) -> Option<Work<'a, f64>> {
        let simulate = async move {
            let windows: Vec<(f64, f64)> =
                thin(points, 120).into_iter().filter_map(|x| Some((x, self.bandwidth_at(x)?))).collect();
            let mut simulator = MaximumSimulator::new(
                self.cx.data.tree(),
                self.design.weighting,
                self.design.degree + 1,
                order,
                &windows,
            );
            let rng = &mut self.cx.streams.fast(Purpose::Band, order);
            for _ in 0..2000 {
                simulator.simulate(rng);
                self.cx.pace.breathe().await;
            }
            Ok(simulator.critical_value(self.cx.settings.number("poly.level")))
        };
        (self.cx.settings.text("poly.band") == "uniform").then(|| Box::pin(simulate) as Work<f64>)
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let count = (8.0 * (self.bulk.1 - self.bulk.0) / self.bandwidth()).clamp(120.0, 1000.0) as usize;
        let tails = [linspace(self.support.0, self.bulk.0, 20), linspace(self.bulk.1, self.support.1, 20)];
        let mut grid = sorted(&[&tails[0][..], &linspace(self.bulk.0, self.bulk.1, count), &tails[1]].concat());
        grid.dedup();
        vec![grid]
    }

    fn annotate(&self, report: &mut Report) {
        let known = self.cx.data.memo.peek::<Search>(&format!("{:?}", self.design));
        let marks = known.map(|search| ("imse".to_owned(), search.integrated()));
        report.hint("poly.bw", (0.0, self.cx.data.sample().robust_scale()), self.bandwidth()).marks.extend(marks);

        report.hint("poly.degree", (0.0, 1.0), self.design.degree);
    }

    fn variant(&self) -> String {
        format!("{:?}", self.design)
    }

    fn criterion(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        let chosen = search(self.cx, self.design).integrated();
        let bandwidths = logspace(chosen / 3.0, chosen * 2.0, 19);
        let errors = integrated_errors(self.cx.data.tree(), self.design, self.bulk, &bandwidths);
        Some((bandwidths, errors))
    }

    fn tradeoff(&self, law: &Law, grid: &ErrorGrid) -> Tradeoff {
        let usual = search(self.cx, self.design).integrated();
        grid.tradeoff(self.cx, law, logspace(usual / 3.0, usual * 3.0, 20), |ideal, h, points| {
            let (tree, inside) = (ideal.tree(), ideal.sample().min()..=ideal.sample().max());
            let at = |x: &f64| {
                if inside.contains(x) {
                    self.design.estimate(tree, *x, self.design.widen(tree, *x, h))
                } else {
                    Estimate::GAP
                }
            };
            points.iter().map(at).collect()
        })
    }

    fn anatomy(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let Design { weighting, degree, .. } = self.design;
        let marks = || {
            let h = self.bandwidth_at(x)?;
            let points = linspace((x - h).max(self.support.0), (x + h).min(self.support.1), 60);
            let local =
                Window::new(self.cx.data.tree(), weighting, x, h, degree)?.fit(degree)?.implied_density(order, &points);
            Some(vec![
                Mark::new(Shape::Span(x - h, x + h), pen.faint(0.07)),
                Mark::line(&points, &local, pen.dash(Dash::Solid).width(1.5)),
            ])
        };
        marks().unwrap_or_default()
    }

    fn r_code(&self) -> String {
        let h = match self.bandwidth {
            Bandwidth::Given(h) => r_number(h),
            _ => r_vector(
                &super::script::points(self.cx)
                    .iter()
                    .map(|&x| self.bandwidth_at(x).unwrap_or(self.bandwidth()))
                    .collect::<Vec<_>>(),
            ),
        };
        let (degree, shape) = (self.design.degree, self.cx.settings.text("poly.shape"));
        format!(
            "h <- rep_len({h}, length(at))\np <- {degree}\nshape <- \"{shape}\"\n{}",
            include_str!("../../../assets/scripts/poly.R").trim_end()
        )
    }
}
