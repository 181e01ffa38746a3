//! The kernel estimate in the density lab.

use std::rc::Rc;

use super::error::{ErrorGrid, Tradeoff};
use super::keys::{DERIVATIVE_FIGURE, LOWER};
use super::side_figures::SideFigures;
use super::smoother::Smoother;
use super::target::Target;
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::{Kernel, Shape};
use crate::estimators::density::poly::Estimate;
use crate::figure::{self, Mark, Pen};
use crate::fitting::plugin::BANDWIDTH;
use crate::fitting::{Context, Dataset, Work};
use crate::report::Report;
use crate::script::r_number;
use crate::setting::{Estimator, Key, Tuned, Words};
use crate::stats::interval::Interval;
use crate::stats::numeric::{area, linspace, logspace, thin};
use crate::text::Outcome;
use crate::{msg, note, words};

words!(impl Rule { Plugin = "plugin", Normal = "normal", Silverman = "silverman", Ucv = "ucv" });
words!(impl Shape {
    Gaussian = "gaussian",
    Uniform = "uniform",
    Epanechnikov = "epanechnikov",
    Biweight = "biweight",
    Triweight = "triweight",
});

pub static KERNEL_BANDWIDTH: Key<Tuned<Rule>> = Key::tuned("kernel.bw", BANDWIDTH).watched_on(DERIVATIVE_FIGURE);
pub static SHAPE: Key<Shape> = Key::choice("kernel.shape").folded();
static REFLECT: Key<Option<bool>> = Key::automatic_choice("kernel.reflect").folded();

pub static ESTIMATOR: Estimator = Estimator {
    id: "kernel",
    pen: Pen::series(0),
    settings: &[&KERNEL_BANDWIDTH.setting, &SHAPE.setting, &REFLECT.setting],
};

struct KernelFit<'a> {
    cx: &'a Context,
    target: Target,
    kernel: Kernel,
    rule: Option<Rule>,
}

/// The two textbook formulas take the whole sample, so that they can be checked by hand or against R.
fn data_for<'d>(rule: Rule, cx: &'d Context, target: &'d Target) -> &'d Dataset {
    if matches!(rule, Rule::Normal | Rule::Silverman) { &cx.data } else { &target.data }
}

pub async fn fit(cx: &Context, target: Target) -> Outcome<Box<dyn Smoother + '_>> {
    let Target { order, bounds, .. } = target;
    let shape = cx.get(&SHAPE);
    if order > shape.highest_derivative() {
        let error = note!("bad-setting.rough-kernel", msg!(format!("word.{}", shape.word())), order);
        return Err(error.beside(&SHAPE).offer(msg!("fix.gaussian"), [SHAPE.to(Shape::Gaussian)]));
    }
    let tuning = cx.get(&KERNEL_BANDWIDTH);
    let h = match tuning {
        Tuned::By(rule) => data_for(rule, cx, &target).rule_choice(rule, order).bandwidth(shape),
        Tuned::Given(h) => h,
    };
    let reflect = cx.get(&REFLECT).unwrap_or(true);
    let widest = 50.0 * bounds.width();
    if reflect && h > widest {
        return Err(note!("bad-setting.reflect", widest).resetting(&KERNEL_BANDWIDTH));
    }
    Ok(Box::new(KernelFit { cx, target, kernel: Kernel { shape, h, bounds, reflect }, rule: tuning.rule() }))
}

impl Smoother for KernelFit<'_> {
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        let curve = self.kernel.curve(self.target.data.tree(), order, points);
        curve.into_iter().map(|value| Estimate { value, ..Estimate::GAP }).collect()
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let Kernel { shape, h, bounds, .. } = self.kernel;
        let spacing = h / if shape == Shape::Gaussian { 4.0 } else { 12.0 };
        self.target.grids_near_data(1.001 * h * shape.reach().min(5.5), bounds, spacing)
    }

    fn bandwidth(&self) -> Option<f64> {
        Some(self.kernel.h)
    }

    fn kernel_sd(&self) -> Option<f64> {
        Some(self.kernel.h * self.kernel.shape.variance().sqrt())
    }

    /// A mirror image cancels an odd derivative at the bound.
    fn forced_stretches(&self) -> Vec<Interval> {
        let Kernel { shape, h, bounds, reflect } = self.kernel;
        let width = 2.0 * h * shape.variance().sqrt();
        let stretches =
            [Interval::new(bounds.low, bounds.low + width), Interval::new(bounds.high - width, bounds.high)];
        stretches.into_iter().filter(|stretch| reflect && stretch.is_finite()).collect()
    }

    fn annotate(&self, report: &mut Report) {
        self.describe_slider(self.target.data.known_rule_choice(Rule::Ucv, self.target.order), report);
        if let Some(rule) = self.rule {
            let choice = data_for(rule, self.cx, &self.target).rule_choice(rule, self.target.order);
            self.target.mention_ties(&choice, self.kernel.shape, report);
        }
        let share = self.share_below_zero();
        if share > 0.01 {
            report.notice(
                note!("below-zero", (100.0 * share).round())
                    .offer(msg!("fix.lower-zero"), [LOWER.to(Tuned::Given(0.0))]),
            );
        }
    }

    /// Cross-validation is slow, so its tick on the slider comes last.
    fn annotate_at_leisure<'s>(&'s self, report: &'s mut Report) -> Work<'s, ()> {
        Box::pin(async {
            let Target { data, order, .. } = &self.target;
            if data.known_rule_choice(Rule::Ucv, *order).is_none() {
                self.cx.pace.publish(report).await;
            }
            self.describe_slider(Some(data.rule_choice(Rule::Ucv, *order)), report);
            Ok(())
        })
    }

    fn add_side_figures<'s>(&'s self, figures: &mut SideFigures<'s, '_>) {
        let shape = self.kernel.shape;
        // Silverman's rule minimises nothing, and nor does a typed number.
        let rule = self.rule.filter(|&rule| rule != Rule::Silverman).unwrap_or(Rule::Plugin);
        figures.tradeoff(&KERNEL_BANDWIDTH, shape, |grid| self.asymptotic_tradeoff(grid));
        figures.criterion(&KERNEL_BANDWIDTH, (shape, rule), move || {
            data_for(rule, self.cx, &self.target).rule_choice(rule, self.target.order).criterion(shape)
        });
    }

    /// The kernels of the observations near x. In a large sample each is too flat to see, so a few stand for all.
    fn anatomy(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let data = &self.target.data;
        let reach = self.kernel.h * self.kernel.shape.reach().min(3.0);
        let sample = data.sample();
        let near = sample.places(Interval::around(x, reach));
        let size = near.len().div_ceil(14).max(1);
        let mut marks = Vec::new();
        for group in near.clone().step_by(size).map(|start| start..near.end.min(start + size)) {
            let centre = sample.sorted[group.start + group.len() / 2];
            let share = sample.weights.within(&group) / data.total();
            let height = |t: f64| share * self.kernel.contribution(order, centre, t);
            marks.push(Mark::function(&Interval::around(centre, 1.01 * reach).points(61), height, pen.faint(0.7)));
            marks.push(Mark::points(&[x], &[height(x)], pen.width(2.2)));
        }
        marks.push(Mark::new(figure::Shape::Rug(thin(&sample.sorted[near], 200)), pen.faint(1.0)));
        marks
    }

    fn r_code(&self, _: &[f64]) -> Option<String> {
        let Kernel { shape, h, .. } = self.kernel;
        let comparison = match self.rule.filter(|_| shape == Shape::Gaussian && self.cx.data.frame.weight.is_none()) {
            Some(Rule::Plugin) if self.target.order == 0 => "  # compare ks::hpi(x)",
            Some(Rule::Plugin) => {
                "\n# ks::hpi(x, deriv.order = r) differs: it starts from the SD, and this h from min(SD, IQR / 1.349)."
            }
            Some(Rule::Silverman) => "  # compare bw.nrd0(x)",
            _ => "",
        };
        Some(format!(
            "h <- {}{comparison}\nmirrored <- {}\neach <- rep_len(weight, length(mirrored))\n{}",
            r_number(h),
            r_mirrors(self.kernel),
            r_sum(shape)
        ))
    }
}

impl KernelFit<'_> {
    fn describe_slider(&self, cross_validated: Option<Rc<Choice>>, report: &mut Report) {
        let Target { data, order, .. } = &self.target;
        let hint = report.hint(&KERNEL_BANDWIDTH).measured_in(data.bandwidth_units()).resolved_to(self.kernel.h);
        for &rule in Rule::ALL {
            let data = data_for(rule, self.cx, &self.target);
            let choice = if rule == Rule::Ucv { cross_validated.clone() } else { Some(data.rule_choice(rule, *order)) };
            if let Some(choice) = choice {
                hint.tick(rule.word(), choice.bandwidth(self.kernel.shape));
            }
        }
    }

    /// Of the estimate, for data that are never negative.
    fn share_below_zero(&self) -> f64 {
        let Kernel { shape, h, bounds, .. } = self.kernel;
        let reach = shape.reach() * h;
        if bounds.low >= 0.0 || !(0.0..reach).contains(&self.target.data.sample().min()) {
            return 0.0;
        }
        let below = linspace((-reach).max(bounds.low), 0.0, 100);
        area(&below, &self.curve(0, &below))
    }

    /// The bias is h²μ₂f⁽ʳ⁺²⁾/2, and the variance f·R(K⁽ʳ⁾)/(n·h²ʳ⁺¹).
    fn asymptotic_tradeoff(&self, grid: &ErrorGrid) -> Tradeoff {
        let shape = self.kernel.shape;
        let order = self.target.order;
        let data = &self.target.data;
        let usual = data.rule_choice(Rule::Plugin, order).bandwidth(shape);
        let bandwidths = logspace(usual / 5.0, usual * 5.0, 50);
        let bias = grid.integrate(
            grid.points.iter().map(|&x| (shape.variance() * grid.law.derivative(order + 2, x) / 2.0).powi(2)),
        );
        let variance = grid.integrate(grid.points.iter().map(|&x| grid.law.pdf(x))) * shape.roughness(order)
            / data.sample().size();
        Tradeoff {
            squared_bias: bandwidths.iter().map(|h| bias * h.powi(4)).collect(),
            variance: bandwidths.iter().map(|h| variance / h.powi(2 * order as i32 + 1)).collect(),
            bandwidths,
        }
    }
}

fn r_mirrors(Kernel { shape, h, bounds, reflect }: Kernel) -> String {
    match (reflect && bounds.low.is_finite(), reflect && bounds.high.is_finite()) {
        (false, false) => "x".to_owned(),
        (true, false) => "c(x, 2 * lower - x)".to_owned(),
        (false, true) => "c(x, 2 * upper - x)".to_owned(),
        (true, true) => {
            let turns = (shape.reach() * h / bounds.width() / 2.0) as usize + 1;
            format!("c(outer(c(x, 2 * lower - x), 2 * (upper - lower) * (-{turns}:{turns}), \"+\"))")
        }
    }
}

fn r_sum(shape: Shape) -> String {
    let power = match shape {
        Shape::Gaussian => {
            return "estimate <- function(r) ks::kdde(mirrored, h = h, deriv.order = r, eval.points = at, binned = FALSE,\n  w = each / mean(each))\
                    $estimate * sum(each) / n"
                .to_owned();
        }
        Shape::Uniform => 0,
        Shape::Epanechnikov => 1,
        Shape::Biweight => 2,
        Shape::Triweight => 3,
    };
    format!(
        "estimate <- function(r) {{\n  k <- quote({} * (1 - u^2)^{power})\n  for (i in seq_len(r)) k <- D(k, \"u\")\n  \
         sapply(at, function(t) {{ u <- (t - mirrored) / h; sum(each * eval(k) * (abs(u) <= 1)) }}) / (n * h^(r + 1))\n}}",
        shape.derivative(0, 0.0)
    )
}
