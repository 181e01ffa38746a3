//! The quantile lab's smaller figures.

use nalgebra::DVector;

use super::keys::{INTERVALS, Intervals, LEVEL, SIGMA_PRIOR, ScaleChoice};
use super::methods::CLASSICAL;
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Scale, Shape, Style};
use crate::msg;
use crate::plots::chains::density_line;
use crate::plots::histogram::Histogram;
use crate::report::{Curve, GroupPosterior};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::law::{self, Law};
use crate::stats::normal;
use crate::stats::numeric::{extent, thin};
use crate::stats::order::sorted;
use crate::stats::sample::{MeanAndSd, Sample};

/// The prior of the coefficient in focus, its posterior in each of the `runs` of a sampler, and what the data alone say.
/// The draws are stretched about their mean to the SD that the intervals have.
pub fn prior(
    blank: Figure,
    regressor: &Regressor,
    prior: Option<MeanAndSd>,
    runs: &[&FitAtTau],
    classical: f64,
) -> Figure {
    let slope = regressor.covariates().slope_in_focus();
    let kind = regressor.cx.get(&INTERVALS);
    let sd_of = |run: &FitAtTau| run.spread(kind).sd(&run.unit_row(slope));
    let name = regressor.covariates().name(Parameter::Coefficient(slope));
    let mut figure = blank.labelled(name.clone(), msg!("axis.derivative.0")).of(name).roaming();
    let (mean, sd) = (runs[0].coefficients[slope], sd_of(runs[0]));
    // A prior that is far wider shows as the flat line that it is to the data.
    let narrow_prior =
        prior.filter(|prior| prior.sd < 12.0 * sd).map(|prior| Interval::around(prior.mean, 2.5 * prior.sd));
    let ranges = [Some(Interval::around(mean, 4.0 * sd)), Some(Interval::around(classical, sd)), narrow_prior];
    let view = extent(ranges.into_iter().flatten().flat_map(Interval::ends)).unwrap_or_default();
    if let Some(MeanAndSd { mean, sd }) = prior {
        let grid = sorted(&[view.points(80), Interval::around(mean, 4.0 * sd).points(60)].concat());
        let pen = Pen::new(Ink::Muted).dash(Dash::Short);
        figure.add(
            Mark::function(&grid, |x| Law::Normal { mean, sd }.pdf(x), Style::prior(pen)).named(msg!("series.prior")),
        );
    }
    for run in runs {
        let Some(trace) = run.trace(Parameter::Coefficient(slope)) else { continue };
        let raw = trace.draws.mean_and_sd();
        let stretch = sd_of(run) / raw.sd;
        let draws: Vec<f64> = trace.draws.pooled().iter().map(|draw| raw.mean + stretch * (draw - raw.mean)).collect();
        let posterior = msg!(if kind == Intervals::Raw { "series.raw-posterior" } else { "series.adjusted-posterior" });
        let name = if runs.len() == 1 { posterior } else { trace.series.name() };
        figure.marks.extend(density_line(&draws, trace.pen).map(|mark| mark.named(name)));
    }
    figure.add(Mark::vertical(classical, Style::estimate(CLASSICAL.pen.width(1.6))).named(CLASSICAL.name()));
    figure.add(Mark::horizontal(0.0, Style::guide(Pen::MUTED.faint(0.0))));
    figure.over(view).fitted()
}

/// The posterior of a group's coefficient in focus is the normal law that has the run's own interval. The sampler's raw
/// draws would be too sure of themselves wherever the working likelihood is wrong.
pub fn posterior(regressor: &Regressor, run: &FitAtTau) -> Option<GroupPosterior> {
    let Regressor { cx, .. } = regressor;
    let focus = regressor.covariates().slope_in_focus();
    let interval = run.coefficient_interval(run.spread(cx.get(&INTERVALS)), focus);
    let sd = interval.width() / (2.0 * normal::critical(cx.get(&LEVEL)));
    let law = Law::Normal { mean: run.coefficients[focus], sd };
    let x = (cx.split_from.is_some() && sd > 0.0)
        .then(|| Interval::around(run.coefficients[focus], 6.0 * sd).points(301))?;
    let y = x.iter().map(|&x| law.pdf(x)).collect();
    let parameter = Parameter::Coefficient(focus);
    Some(GroupPosterior {
        parameter,
        name: msg!("series.at-tau", regressor.covariates().name(parameter), run.tau),
        baseline: regressor.terms.typical.clone(),
        range: Interval::UNBOUNDED,
        next: Vec::new(),
        stands_alone: regressor.covariates().focus().is_none() || regressor.covariates().has_one_slope_in_focus(),
        level: cx.get(&LEVEL),
        density: Curve { x, y },
    })
}

/// The working likelihood beside the residuals that it stands for.
pub fn errors(blank: Figure, regressor: &Regressor, runs: &[FitAtTau], tau: f64, classical: &DVector<f64>) -> Figure {
    let all = regressor.residuals(classical);
    let rows = thin(&(0..all.len()).collect::<Vec<_>>(), 5000);
    let residuals = Sample::weighted(&thin(&all, 5000), &regressor.cx.data.weights.select(&rows));
    let estimated = runs.iter().filter(|run| run.tau == tau).find_map(|run| run.sigma);
    let scale = match regressor.cx.get(&SIGMA_PRIOR) {
        Some(ScaleChoice::Fixed { sigma }) => sigma,
        _ => estimated.map_or_else(|| regressor.design.mean_loss(tau, classical), |sigma| sigma.mean),
    };
    let law = Law::Ald { location: 0.0, scale, tau };
    let view = residuals.bulk().padded(0.15);
    let mut figure = blank.labelled(msg!("axis.error"), msg!("axis.derivative.0")).of(tau).over(view);
    if !regressor.design.is_perfect {
        let histogram =
            Histogram::new(&residuals, residuals.size(), Scale::or_unit(view, false), Interval::UNBOUNDED, None);
        let grid = sorted(&[view.points(150), vec![0.0]].concat());
        figure.add(
            Mark::new(Shape::Tiles(histogram.bars), Style::backdrop(Pen::MUTED.opacity(0.2)))
                .named(msg!("series.residuals")),
        );
        figure.add(Mark::function(&grid, |u| law.pdf(u), Style::backdrop(Pen::STRONG)).named(msg!("family.ald")));
    }
    figure.roaming().fitted()
}

pub fn check_loss(blank: Figure, taus: &[f64]) -> Figure {
    let mut figure = blank.labelled(msg!("axis.error"), msg!("axis.loss")).over(Interval::new(-1.0, 1.0));
    figure.y.range = Interval::UNIT;
    for tau in thin(taus, 5) {
        let pen = Pen::new(Ink::Ramp(tau as f32));
        figure.add(
            Mark::function(&[-1.0, 0.0, 1.0], |u| law::check_loss(u, tau), Style::estimate(pen))
                .named(msg!("series.tau", tau)),
        );
    }
    figure
}
