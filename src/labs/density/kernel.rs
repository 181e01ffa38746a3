//! The kernel estimate in the density lab.

use std::rc::Rc;

use super::{BANDWIDTH, ErrorGrid, Fitter, Problem, Smoother, Tradeoff, rule_choice, rule_key};
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::{Kernel, Shape};
use crate::estimators::density::poly::Estimate;
use crate::figure::{self, Mark, Pen};
use crate::labs::script::r_number;
use crate::labs::setting::Setting;
use crate::labs::{Context, Dataset, Estimator, Method, Report};
use crate::stats::law::Law;
use crate::stats::numeric::{area, linspace, logspace, thin};
use crate::text::Outcome;
use crate::{msg, note};

const RULES: [Rule; 4] = [Rule::Plugin, Rule::Normal, Rule::Silverman, Rule::Ucv];
const RULE_NAMES: &[&str] = &["plugin", "normal", "silverman", "ucv"];
const SHAPES: [Shape; 5] = [Shape::Gaussian, Shape::Uniform, Shape::Epanechnikov, Shape::Biweight, Shape::Triweight];

pub static METHOD: Method<Fitter> = Method {
    estimator: Estimator {
        id: "kernel",
        pen: Pen::series(0),
        settings: &[
            Setting::number("kernel.bw", "plugin", BANDWIDTH).or(RULE_NAMES),
            Setting::choice("kernel.shape", &["gaussian", "uniform", "epanechnikov", "biweight", "triweight"]).folded(),
            Setting::choice("kernel.reflect", &["auto", "true", "false"]).folded(),
        ],
    },
    fit,
};

struct KernelFit<'a> {
    cx: &'a Context,
    data: Rc<Dataset>,
    kernel: Kernel,
    order: usize,
    rule: Option<Rule>,
}

pub fn shape(cx: &Context) -> Shape {
    cx.settings.pick("kernel.shape", &SHAPES).unwrap_or(Shape::Gaussian)
}

/// The two textbook formulas take the whole sample, so that they can be checked by hand or against R.
fn choice(cx: &Context, continuous: &Dataset, rule: Rule, order: usize) -> Rc<Choice> {
    rule_choice(if matches!(rule, Rule::Normal | Rule::Silverman) { &cx.data } else { continuous }, rule, order)
}

fn fit<'a>(cx: &'a Context, problem: &Problem) -> Outcome<Box<dyn Smoother + 'a>> {
    let settings = &cx.settings;
    let Problem { order, bounds, .. } = problem.clone();
    let data = Rc::clone(&problem.data);
    let shape = shape(cx);
    if order > shape.highest_derivative() {
        return Err(note!("bad-setting.rough-kernel", msg!(format!("word.{}", settings.text("kernel.shape"))), order)
            .beside("kernel.shape")
            .offer(msg!("fix.gaussian"), &[("kernel.shape", "gaussian")]));
    }
    let rule = settings.pick("kernel.bw", &RULES);
    let h = rule.map_or(settings.number("kernel.bw"), |rule| choice(cx, &data, rule, order).bandwidth(shape));
    let reflect = settings.text("kernel.reflect") != "false";
    let widest = 50.0 * (bounds.1 - bounds.0);
    if reflect && h > widest {
        return Err(note!("bad-setting.reflect", widest)
            .beside("kernel.bw")
            .offer(msg!("fix.reset"), &[("kernel.bw", "plugin")]));
    }
    Ok(Box::new(KernelFit { cx, data, kernel: Kernel { shape, h, bounds, reflect }, order, rule }))
}

impl Smoother for KernelFit<'_> {
    fn bandwidth(&self) -> f64 {
        self.kernel.h
    }

    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        self.kernel
            .curve(self.data.tree(), order, points)
            .into_iter()
            .map(|value| Estimate { value, ..Estimate::GAP })
            .collect()
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let Kernel { shape, h, bounds, .. } = self.kernel;
        let spacing = h / if shape == Shape::Gaussian { 4.0 } else { 12.0 };
        super::stretches_near_data(&self.data, 1.001 * h * shape.reach().min(5.5), bounds, spacing)
    }

    /// A mirror image cancels an odd derivative at the bound.
    fn forced_stretches(&self) -> Vec<(f64, f64)> {
        let Kernel { shape, h, bounds: (lower, upper), reflect } = self.kernel;
        let width = 2.0 * h * shape.variance().sqrt();
        let stretches = [(lower, lower + width), (upper - width, upper)];
        stretches.into_iter().filter(|stretch| reflect && stretch.0.is_finite()).collect()
    }

    fn annotate(&self, report: &mut Report) {
        let data = &self.data;
        let Kernel { shape, h, bounds, .. } = self.kernel;
        let sample = data.sample();
        // Cross-validation is slow, so its mark waits until the side figures have needed it.
        let known = |rule: Rule| match rule {
            Rule::Ucv => data.memo.peek::<Choice>(&rule_key(rule, self.order)),
            _ => Some(choice(self.cx, data, rule, self.order)),
        };
        let marks = RULES
            .iter()
            .zip(RULE_NAMES)
            .filter_map(|(&rule, &name)| Some((name.to_owned(), known(rule)?.bandwidth(shape))));
        report.hint("kernel.bw", (0.0, sample.robust_scale()), h).marks = marks.collect();

        if let Some(rule) = self.rule {
            super::mention_ties(data, &choice(self.cx, data, rule, self.order), shape, report);
        }
        if sample.min() >= 0.0 && bounds.0 < 0.0 && sample.min() < shape.reach() * h {
            let below = linspace((-shape.reach() * h).max(bounds.0), 0.0, 100);
            let share = area(&below, &self.curve(0, &below));
            if share > 0.01 {
                report.notice(
                    note!("below-zero", (100.0 * share).round()).offer(msg!("fix.lower-zero"), &[("lower", "0")]),
                );
            }
        }
    }

    fn variant(&self) -> String {
        format!("{:?} {:?}", self.kernel.shape, self.criterion_rule())
    }

    fn criterion(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        rule_choice(&self.data, Rule::Ucv, self.order);
        Some(choice(self.cx, &self.data, self.criterion_rule(), self.order).criterion(self.kernel.shape))
    }

    /// The asymptotic forms: bias h²μ₂f⁽ʳ⁺²⁾/2, and variance f·R(K⁽ʳ⁾)/(n·h²ʳ⁺¹).
    fn tradeoff(&self, law: &Law, grid: &ErrorGrid) -> Tradeoff {
        let shape = self.kernel.shape;
        let order = self.order;
        let usual = rule_choice(&self.data, Rule::Plugin, order).bandwidth(shape);
        let bandwidths = logspace(usual / 5.0, usual * 5.0, 50);
        let bias = grid
            .integrate(grid.points.iter().map(|&x| (shape.variance() * law.derivative(order + 2, x) / 2.0).powi(2)));
        let variance = grid.integrate(grid.points.iter().map(|&x| law.pdf(x))) * shape.roughness(order)
            / self.data.sample().size();
        Tradeoff {
            squared_bias: bandwidths.iter().map(|h| bias * h.powi(4)).collect(),
            variance: bandwidths.iter().map(|h| variance / h.powi(2 * order as i32 + 1)).collect(),
            bandwidths,
        }
    }

    /// The kernels of the observations near x. In a large sample each is too flat to see, so a few stand for all.
    fn anatomy(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let sample = self.data.sample();
        let reach = self.kernel.h * self.kernel.shape.reach().min(3.0);
        let near = &sample.sorted[sample.count_below(x - reach)..sample.count_up_to(x + reach)];
        let size = near.len().div_ceil(14).max(1);
        let groups = near.chunks(size).map(|group| (group[group.len() / 2], group.len() as f64 / self.data.total()));
        let bump = |(centre, share): (f64, f64)| {
            let height = |t: f64| share * self.kernel.contribution(order, centre, t);
            let curve =
                Mark::function(&linspace(centre - 1.01 * reach, centre + 1.01 * reach, 61), height, pen.faint(0.7));
            [curve, Mark::points(&[x], &[height(x)], pen.width(2.2))]
        };
        let rug = Mark::new(figure::Shape::Rug(thin(near, 200)), pen.faint(1.0));
        groups.flat_map(bump).chain([rug]).collect()
    }

    fn r_code(&self) -> String {
        let Kernel { shape, h, bounds, reflect } = self.kernel;
        let mirrors = match (reflect && bounds.0.is_finite(), reflect && bounds.1.is_finite()) {
            (false, false) => "x".to_owned(),
            (true, false) => "c(x, 2 * lower - x)".to_owned(),
            (false, true) => "c(x, 2 * upper - x)".to_owned(),
            (true, true) => {
                let turns = (shape.reach() * h / (bounds.1 - bounds.0) / 2.0) as usize + 1;
                format!("c(outer(c(x, 2 * lower - x), 2 * (upper - lower) * (-{turns}:{turns}), \"+\"))")
            }
        };
        let rule = match self.rule {
            Some(Rule::Plugin) if shape == Shape::Gaussian && self.order == 0 => "  # compare ks::hpi(x)",
            Some(Rule::Plugin) if shape == Shape::Gaussian => {
                "\n# ks::hpi(x, deriv.order = r) differs: it starts from the SD, and this h from min(SD, IQR / 1.349)."
            }
            Some(Rule::Silverman) if shape == Shape::Gaussian => "  # compare bw.nrd0(x)",
            _ => "",
        };
        let sum = match shape {
            Shape::Gaussian => "estimate <- function(r) ks::kdde(mirrored, h = h, deriv.order = r, eval.points = at, binned = FALSE)$estimate *\n  length(mirrored) / n".to_owned(),
            _ => {
                let power = SHAPES.iter().position(|&other| other == shape).unwrap_or(1) - 1;
                format!(
                    "estimate <- function(r) {{\n  k <- quote({} * (1 - u^2)^{power})\n  for (i in seq_len(r)) k <- D(k, \"u\")\n  \
                     sapply(at, function(t) {{ u <- (t - mirrored) / h; sum(eval(k) * (abs(u) <= 1)) }}) / (n * h^(r + 1))\n}}",
                    shape.derivative(0, 0.0)
                )
            }
        };
        format!("h <- {}{rule}\nmirrored <- {mirrors}\n{sum}", r_number(h))
    }
}

impl KernelFit<'_> {
    /// Silverman's rule minimises nothing, and nor does a typed number.
    fn criterion_rule(&self) -> Rule {
        self.rule.filter(|&rule| rule != Rule::Silverman).unwrap_or(Rule::Plugin)
    }
}
