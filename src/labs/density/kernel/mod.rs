//! The kernel estimate in the density lab.

mod band;
mod scale;
mod script;

use std::cell::OnceCell;
use std::rc::Rc;

use band::{BAND, LEVEL};
pub use scale::{KernelScale, Mapping};

use super::bands::BandKind;
use super::error::{ErrorGrid, Tradeoff};
use super::keys::{DERIVATIVE_FIGURE, LOWER, UPPER};
use super::panel::GRID;
use super::side_figures::SideFigures;
use super::smoother::{Band, Fitted, Smoother};
use super::target::Target;
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::kernel::{Kernel, Shape};
use crate::estimators::density::poly::Estimate;
use crate::estimators::density::tree::Tree;
use crate::figure::{self, Figure, Mark, Pen, Style};
use crate::fitting::plugin::BANDWIDTH;
use crate::fitting::{Context, Dataset, Work};
use crate::report::{Report, Variant, Working};
use crate::setting::{Estimator, Key, Scope, Tuned, Words};
use crate::stats::interval::Interval;
use crate::stats::numeric::{logspace, thin};
use crate::text::{Outcome, rounded};
use crate::{msg, note, words};

words!(impl Rule { Plugin = "plugin", Normal = "normal", Silverman = "silverman", Ucv = "ucv", Bcv = "bcv", Scv = "scv" });
words!(impl Shape {
    Gaussian = "gaussian",
    Uniform = "uniform",
    Epanechnikov = "epanechnikov",
    Biweight = "biweight",
    Triweight = "triweight",
    Triangular = "triangular",
    Cosine = "cosine",
});

pub static KERNEL_BANDWIDTH: Key<Tuned<Rule>> = Key::tuned("kernel.bw", BANDWIDTH);
pub static SHAPE: Key<Shape> = Key::choice("kernel.shape").folded();
static REFLECT: Key<Option<bool>> = Key::automatic_choice("kernel.reflect").folded();
pub static SCALE: Key<KernelScale> = Key::choice("kernel.scale").folded().following(Scope::Values);
static COMPARE: Key<bool> = Key::flag("kernel.compare", false).folded();

pub static ESTIMATOR: Estimator = Estimator {
    id: "kernel",
    pen: Pen::series(0),
    settings: &[
        &KERNEL_BANDWIDTH.setting,
        &COMPARE.setting,
        &BAND.setting,
        &LEVEL.setting,
        &SHAPE.setting,
        &SCALE.setting,
        &REFLECT.setting,
    ],
};

#[derive(Clone)]
struct KernelFit<'a> {
    cx: &'a Context,
    /// The target is on the scale that is smoothed, as is the kernel.
    target: Target,
    mapping: Mapping,
    kernel: Kernel,
    rule: Option<Rule>,
    /// Whether it is only shown beside the chosen bandwidth.
    is_rival: bool,
    coarse: OnceCell<Rc<Tree>>,
}

/// The two textbook formulas take the whole sample, so that they can be checked by hand or against R.
fn data_for<'d>(rule: Rule, cx: &'d Context, target: &'d Target) -> &'d Dataset {
    let is_textbook = matches!(rule, Rule::Normal | Rule::Silverman) && cx.get(&SCALE) == KernelScale::Linear;
    if is_textbook { &cx.data } else { &target.data }
}

fn on_scale(target: Target, mapping: Mapping) -> Outcome<Target> {
    let Interval { low, high } = target.data.sample().range();
    match mapping.scale {
        KernelScale::Linear => Ok(target),
        KernelScale::Log => target.mapped(mapping).ok_or_else(|| note!("bad-setting.log", low).resetting(&SCALE)),
        KernelScale::Probit => {
            Some(&target).filter(|own| own.bounds.is_finite()).and_then(|own| own.mapped(mapping)).ok_or_else(|| {
                let error = note!("bad-setting.probit", low, high).resetting(&SCALE);
                let Some(whole) = [1.0, 100.0].into_iter().find(|&whole| 0.0 < low && high < whole) else {
                    return error;
                };
                error
                    .offer(msg!("fix.bounds", 0.0, whole), [LOWER.to(Tuned::Given(0.0)), UPPER.to(Tuned::Given(whole))])
            })
        }
    }
}

pub async fn fit(cx: &Context, target: Target) -> Outcome<Fitted<'_>> {
    let mapping = Mapping { scale: cx.get(&SCALE), bounds: target.bounds };
    let target = on_scale(target, mapping)?;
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
    let kernel = Kernel { shape, h, bounds, reflect };
    Ok(Box::new(KernelFit {
        cx,
        target,
        mapping,
        kernel,
        rule: tuning.rule(),
        is_rival: false,
        coarse: OnceCell::new(),
    }))
}

impl<'a> Smoother<'a> for KernelFit<'a> {
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        let error = |x: f64| if self.band_kind() == BandKind::None { f64::NAN } else { self.standard_error(order, x) };
        self.curve(order, points).into_iter().zip(points).map(|(value, &x)| Estimate { value, se: error(x) }).collect()
    }

    fn curve(&self, order: usize, points: &[f64]) -> Vec<f64> {
        let smoothed = |order: usize, points: &[f64]| self.kernel.curve(self.target.data.tree(), order, points);
        if self.mapping.is_linear() {
            return smoothed(order, points);
        }
        points.iter().map(|&x| self.mapping.mapped_back(order, x, |order, t| smoothed(order, &[t])[0])).collect()
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let Kernel { shape, h, bounds, .. } = self.kernel;
        let spacing = h / if shape == Shape::Gaussian { 4.0 } else { 12.0 };
        let grids = self.target.grids_near_data(1.001 * h * shape.reach().min(5.5), bounds, spacing);
        grids.into_iter().map(|grid| grid.into_iter().map(|t| self.mapping.backward(t)).collect()).collect()
    }

    fn rivals(&self) -> Vec<(Variant, Fitted<'a>)> {
        let rival = |(&rule, series): (&Rule, usize)| {
            let h =
                data_for(rule, self.cx, &self.target).rule_choice(rule, self.target.order).bandwidth(self.kernel.shape);
            let fit = Self { kernel: Kernel { h, ..self.kernel }, rule: Some(rule), is_rival: true, ..self.clone() };
            (
                Variant::Rule { word: rule.word().to_owned(), pen: Pen::series(series).width(1.6) },
                Box::new(fit) as Fitted,
            )
        };
        let is_wanted = |(rule, _): &(&Rule, usize)| self.cx.get(&COMPARE) && Some(**rule) != self.rule;
        Rule::ALL.iter().zip(7..).filter(is_wanted).map(rival).collect()
    }

    fn band(&self, order: usize) -> Work<'_, Option<Band<'_>>> {
        Box::pin(async move { Ok(self.confidence_band(order).await) })
    }

    fn has_slow_band(&self) -> bool {
        self.band_kind() == BandKind::Uniform
    }

    fn bandwidth(&self) -> Option<f64> {
        Some(self.kernel.h)
    }

    fn kernel_sd(&self) -> Option<f64> {
        (self.mapping.is_linear()).then(|| self.kernel.h * self.kernel.shape.variance().sqrt())
    }

    /// A mirror image cancels an odd derivative at the bound.
    fn forced_stretches(&self) -> Vec<Interval> {
        let Kernel { shape, h, bounds, reflect } = self.kernel;
        let width = 2.0 * h * shape.variance().sqrt();
        let stretches =
            [Interval::new(bounds.low, bounds.low + width), Interval::new(bounds.high - width, bounds.high)];
        let in_x =
            |stretch: Interval| Interval::new(self.mapping.backward(stretch.low), self.mapping.backward(stretch.high));
        stretches.into_iter().filter(|stretch| reflect && stretch.is_finite()).map(in_x).collect()
    }

    fn annotate(&self, report: &mut Report) {
        self.describe_slider(report);
        if let Some(rule) = self.rule {
            let choice = data_for(rule, self.cx, &self.target).rule_choice(rule, self.target.order);
            self.target.mention_ties(&choice, self.kernel.shape, report);
        }
        if self.band_kind() != BandKind::None {
            report.notice(note!("smoothed-target"));
        }
        report.workings.extend(self.working());
    }

    /// Cross-validation is slow, so its tick on the slider comes last.
    fn add_slow_hints<'s>(&'s self, report: &'s mut Report) -> Work<'s, ()> {
        Box::pin(async {
            let Target { data, order, .. } = &self.target;
            if data.known_rule_choice(Rule::Ucv, *order).is_none() {
                self.cx.pace.publish(report).await;
            }
            data.rule_choice(Rule::Ucv, *order);
            self.describe_slider(report);
            Ok(())
        })
    }

    fn add_side_figures<'s>(&'s self, figures: &mut SideFigures<'s, '_>) {
        let shape = self.kernel.shape;
        // Silverman's rule minimises nothing, and nor does a typed number.
        let rule = self.rule.filter(|&rule| rule != Rule::Silverman).unwrap_or(Rule::Plugin);
        if self.mapping.is_linear() {
            figures.tradeoff(&KERNEL_BANDWIDTH, shape, |grid| self.asymptotic_tradeoff(grid));
        } else {
            figures.along_variable("transformed", |figure, _| self.before_mapping_back(figure));
        }
        figures.criterion(&KERNEL_BANDWIDTH, (shape, rule, self.mapping), move || {
            data_for(rule, self.cx, &self.target).rule_choice(rule, self.target.order).criterion(shape)
        });
    }

    /// The kernels of the observations near x. In a large sample each is too flat to see, so a few stand for all.
    fn contributions_at(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        if self.is_rival {
            return Vec::new();
        }
        let data = &self.target.data;
        let reach = self.kernel.h * self.kernel.shape.reach().min(3.0);
        let sample = data.sample();
        let near = sample.places(Interval::around(self.mapping.forward(x), reach));
        let size = near.len().div_ceil(14).max(1);
        let in_x = |points: &[f64]| points.iter().map(|&t| self.mapping.backward(t)).collect::<Vec<_>>();
        let mut marks = Vec::new();
        for group in near.clone().step_by(size).map(|start| start..near.end.min(start + size)) {
            let centre = sample.sorted[group.start + group.len() / 2];
            let share = sample.weights.within(&group) / data.total();
            let height = |t: f64| share * self.term(order, centre, t);
            let points = in_x(&Interval::around(centre, 1.01 * reach).points(61));
            marks.push(Mark::function(&points, height, Style::estimate(pen.faint(0.7))));
            marks.push(Mark::points(&[x], &[height(x)], Style::estimate(pen.width(2.2))));
        }
        marks.push(Mark::new(
            figure::Shape::Rug(in_x(&thin(&sample.sorted[near], 200))),
            Style::estimate(pen.faint(1.0)),
        ));
        marks
    }

    fn r_code(&self, _: &[f64]) -> Option<String> {
        let shape = self.kernel.shape;
        let comparison = match self.rule {
            _ if shape != Shape::Gaussian || self.cx.data.frame.weight.is_some() || !self.mapping.is_linear() => "",
            Some(Rule::Bcv) if self.target.order == 0 => "  # compare bw.bcv(x)",
            Some(Rule::Scv) if self.target.order == 0 => "  # compare ks::hscv(x)",
            Some(Rule::Plugin) if self.target.order == 0 => "  # compare ks::hpi(x)",
            Some(Rule::Plugin) => {
                "\n# ks::hpi(x, deriv.order = r) differs: it starts from the SD, and this h from min(SD, IQR / 1.349)."
            }
            Some(Rule::Silverman) => "  # compare bw.nrd0(x)",
            _ => "",
        };
        Some(script::mapped_back(self.mapping.scale, &script::code(self.kernel, comparison)))
    }
}

impl KernelFit<'_> {
    /// The estimate on the scale that is smoothed. `over_x` is the blank figure on the data's own scale.
    fn before_mapping_back(&self, over_x: Figure) -> Figure {
        let sample = self.target.data.sample();
        let view = sample.bulk().widened(self.kernel.h * self.kernel.shape.reach().min(3.0));
        let label = msg!(format!("axis.{}", self.mapping.scale.word()), over_x.x.label);
        let mut figure = Figure::blank(&over_x.id).labelled(label, over_x.y.label).over(view);
        let t = view.points(GRID);
        let curve = self.kernel.curve(self.target.data.tree(), 0, &t);
        figure.add(Mark::new(figure::Shape::Rug(thin(&sample.sorted, 200)), Style::data(Pen::MUTED.width(1.0))));
        figure.add(Mark::area(&t, &curve, Style::estimate(ESTIMATOR.pen)));
        figure.add(Mark::line(&t, &curve, Style::estimate(ESTIMATOR.pen)).named(ESTIMATOR.name()));
        figure.fitted()
    }

    /// The formula of the derivative with its numbers, where no weights, bounds or logarithms complicate it.
    fn working(&self) -> Option<Working> {
        let Target { data, order, bounds, .. } = &self.target;
        let is_plain = self.mapping.is_linear()
            && data.frame.weight.is_none()
            && !(self.kernel.reflect && *bounds != Interval::UNBOUNDED);
        let numbers = vec![(data.total() as u64).into(), rounded(self.kernel.h, 3).into()];
        (is_plain && !self.is_rival && *order > 0)
            .then(|| Working::new(&format!("kernel-{order}"), DERIVATIVE_FIGURE, ESTIMATOR.pen, numbers))
    }

    /// A slow rule has a tick only once it has been worked out.
    fn describe_slider(&self, report: &mut Report) {
        if self.is_rival {
            return;
        }
        let Target { data, order, .. } = &self.target;
        let hint = report.hint(&KERNEL_BANDWIDTH).measured_in(data.bandwidth_units()).resolved_to(self.kernel.h);
        for &rule in Rule::ALL {
            let data = data_for(rule, self.cx, &self.target);
            let choice = if rule.is_slow() {
                data.known_rule_choice(rule, *order)
            } else {
                Some(data.rule_choice(rule, *order))
            };
            if let Some(choice) = choice {
                hint.tick(rule.word(), choice.bandwidth(self.kernel.shape));
            }
        }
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
