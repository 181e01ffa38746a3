//! The binned local polynomial estimate in the density lab.

use super::{BANDWIDTH, ErrorGrid, Fitter, Problem, Smoother, Tradeoff, rule_choice};
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::binned::{Binned, REACH};
use crate::estimators::density::kernel::Shape;
use crate::estimators::density::poly::Estimate;
use crate::figure::{Dash, Mark, Pen};
use crate::labs::script::r_number;
use crate::labs::setting::{Quantity, Setting};
use crate::labs::{Context, Dataset, Estimator, Method, Report};
use crate::stats::law::Law;
use crate::stats::numeric::{linspace, logspace};
use crate::text::Outcome;
use crate::{msg, note};

pub static METHOD: Method<Fitter> = Method {
    estimator: Estimator {
        id: "binned",
        pen: Pen::series(2),
        settings: &[
            Setting::number("binned.bw", "plugin", BANDWIDTH).or(&["plugin"]),
            Setting::automatic("binned.degree", Quantity::count(0.0, 5.0)).folded(),
        ],
    },
    fit,
};

struct BinnedFit<'a> {
    cx: &'a Context,
    problem: Problem,
    degree: usize,
    h: f64,
    binned: Binned,
}

fn plugin(data: &Dataset, order: usize) -> f64 {
    rule_choice(data, Rule::Plugin, order).bandwidth(Shape::Gaussian)
}

fn fit<'a>(cx: &'a Context, problem: &Problem) -> Outcome<Box<dyn Smoother + 'a>> {
    let order = problem.order;
    let problem = &if cx.settings.given("binned.bw").is_none() { problem.spread() } else { problem.clone() };
    let degree = cx.settings.given("binned.degree").map_or(order + 1, |degree| degree as usize);
    if degree < order {
        return Err(note!("bad-setting.degree", order, order)
            .beside("binned.degree")
            .offer(msg!("fix.reset"), &[("binned.degree", "auto")]));
    }
    let h = cx.settings.given("binned.bw").unwrap_or_else(|| plugin(&problem.data, order));
    Ok(Box::new(BinnedFit {
        cx,
        problem: problem.clone(),
        degree,
        h,
        binned: Binned::new(problem.data.sample(), problem.data.total(), problem.support, h, degree),
    }))
}

impl Smoother for BinnedFit<'_> {
    fn bandwidth(&self) -> f64 {
        self.h
    }

    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        points.iter().map(|&x| self.binned.estimate(self.problem.data.sample(), order, x)).collect()
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        super::stretches_near_data(&self.problem.data, REACH * self.h, self.problem.support, self.h / 4.0)
    }

    fn annotate(&self, report: &mut Report) {
        let hint = report.hint("binned.bw", (0.0, self.problem.data.sample().robust_scale()), self.h);
        hint.marks.push(("plugin".to_owned(), plugin(&self.problem.data, self.problem.order)));
        report.hint("binned.degree", (0.0, 1.0), self.degree);
        let choice = rule_choice(&self.problem.data, Rule::Plugin, self.problem.order);
        if self.cx.settings.given("binned.bw").is_none() {
            super::mention_ties(&self.problem.data, &choice, Shape::Gaussian, report);
        }
    }

    fn variant(&self) -> String {
        self.degree.to_string()
    }

    fn tradeoff(&self, law: &Law, grid: &ErrorGrid) -> Tradeoff {
        let usual = plugin(&self.problem.data, self.problem.order);
        grid.tradeoff(self.cx, law, logspace(usual / 3.0, usual * 4.0, 20), |ideal, h, points| {
            let binned = Binned::new(
                ideal.sample(),
                ideal.total(),
                (ideal.sample().min(), ideal.sample().max()),
                h,
                self.degree,
            );
            points.iter().map(|&x| binned.estimate(ideal.sample(), self.problem.order, x)).collect()
        })
    }

    fn anatomy(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let (lower, upper) = self.problem.support;
        let points = linspace((x - 2.0 * self.h).max(lower), (x + 2.0 * self.h).min(upper), 40);
        let local = self.binned.local_fit(self.problem.data.sample(), order, x, &points);
        local.map(|local| Mark::line(&points, &local, pen.dash(Dash::Solid).width(1.5))).into_iter().collect()
    }

    fn r_code(&self) -> String {
        let [h, from, to] = [self.h, self.problem.support.0, self.problem.support.1].map(r_number);
        format!(
            "{}\nh <- {h}\np <- {}\nsupport <- c({from}, {to})\n{}",
            self.problem.r_values(),
            self.degree,
            include_str!("../../../assets/scripts/binned.R").trim_end()
        )
    }
}
