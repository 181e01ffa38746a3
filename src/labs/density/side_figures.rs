//! The density lab's smaller figures. None depends on the bandwidth, so a drag only moves their markers.

use super::{ErrorGrid, Fit, rule_choice};
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::kernel;
use crate::estimators::density::sizer::{Slope, slopes};
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape, Tile};
use crate::labs::{Context, Dataset, Report};
use crate::msg;
use crate::stats::numeric::{extent, logspace, midpoints};
use crate::text::Outcome;

pub async fn add(cx: &Context, fit: &Fit<'_>, view: (f64, f64), report: &mut Report) -> Outcome<()> {
    let order = fit.problem.order;
    let masses = cx.settings.text("masses");
    for (estimator, smoother) in &fit.smoothers {
        let key = format!("{} {order} {masses} {}", estimator.id, smoother.variant());
        let against_h = |kind: &str, y_label, log_y| {
            let figure = Figure::new(&format!("{kind}:{}", estimator.id), msg!("axis.bandwidth"), y_label);
            figure.of(estimator.name()).logarithmic(true, log_y).dragging(&format!("{}.bw", estimator.id))
        };
        let marker = Mark::vertical(smoother.bandwidth(), estimator.pen.dash(Dash::Solid).width(1.5))
            .named(msg!("series.current-h"));

        if let Some(law) = cx.data.law() {
            let grid = ErrorGrid::new(cx, law)?;
            let key = format!("tradeoff {key} {} {} {}", grid.points[0], grid.points.len(), grid.width);
            let parts = cx.remember(&key, report, async { smoother.tradeoff(law, &grid) }).await;
            let total: Vec<f64> =
                parts.squared_bias.iter().zip(&parts.variance).map(|(bias, variance)| bias + variance).collect();
            let mut figure = against_h("tradeoff", msg!("axis.integrated-error"), true);
            figure.add(
                Mark::line(&parts.bandwidths, &parts.squared_bias, Pen::series(3).width(2.0))
                    .named(msg!("series.squared-bias")),
            );
            figure.add(
                Mark::line(&parts.bandwidths, &parts.variance, Pen::series(4).width(2.0))
                    .named(msg!("series.variance")),
            );
            figure.add(Mark::line(&parts.bandwidths, &total, Pen::STRONG).named(msg!("series.sum")));
            if let Some((least, most)) = extent(total.iter().copied()).filter(|extent| extent.0 > 0.0) {
                figure.y.range = (least / 20.0, (2.0 * most).min(100.0 * least));
            }
            figure.fit();
            figure.add(marker.clone());
            report.figures.push(figure);
        }
        if let Some((bandwidths, scores)) =
            &*cx.remember(&format!("criterion {key}"), report, async { smoother.criterion() }).await
        {
            let is_positive = !scores.iter().any(|&score| score <= 0.0);
            let mut figure = against_h("criterion", msg!("axis.criterion"), is_positive);
            figure.add(Mark::line(bandwidths, scores, Pen::STRONG).named(msg!("axis.criterion")));
            if let Some((least, _)) = extent(scores.iter().copied()).filter(|_| !is_positive) {
                // Cross-validation soars at small bandwidths, which would hide its minimum.
                let depth = (scores[scores.len() - 1] - least).max(0.1 * least.abs());
                figure.y.range = (least - 0.15 * depth, least + 1.6 * depth);
            }
            figure.fit();
            figure.add(marker);
            report.figures.push(figure);
        }
    }
    let mut map =
        (*cx.remember(&format!("sizer {view:?} {masses}"), report, sizer(cx, &fit.problem.data, view)).await).clone();
    if let Some((estimator, smoother)) = fit.smoothers.iter().find(|(estimator, _)| estimator.id == "kernel") {
        let sd = smoother.bandwidth() * super::kernel::shape(cx).variance().sqrt();
        map.add(Mark::horizontal(sd, Pen::STRONG).named(estimator.name()));
    }
    report.figures.push(map);
    Ok(())
}

async fn sizer(cx: &Context, data: &Dataset, view: (f64, f64)) -> Figure {
    const ROWS: usize = 26;
    const COLUMNS: usize = 120;
    let usual = rule_choice(data, Rule::Plugin, 1).bandwidth(kernel::Shape::Gaussian);
    let least = (usual / 5.0).max(0.65 * data.sample().rounding.step);
    let edges = logspace(least, (5.0 * usual).max((view.1 - view.0) / 5.0), ROWS + 1);
    let points = midpoints(view.0, view.1, COLUMNS);
    let width = (view.1 - view.0) / COLUMNS as f64;
    let mut tiles: Vec<(Slope, Tile)> = Vec::new();
    for row in edges.windows(2) {
        let mut from = view.0;
        for run in slopes(data.tree(), (row[0] * row[1]).sqrt(), &points).chunk_by(|a, b| a == b) {
            let to = from + run.len() as f64 * width;
            tiles.push((run[0], Tile { x: (from, to), y: (row[0], row[1]) }));
            from = to;
        }
        cx.pace.breathe().await;
    }
    let mut figure = Figure::new("sizer", cx.data.label(), msg!("axis.kernel-sd")).logarithmic(false, true).over(view);
    figure.x.name = "x".to_owned();
    figure.y.range = (edges[0], edges[ROWS]);
    for (slope, pen, label) in [
        (Slope::Rising, Pen::series(0).opacity(0.7), "series.rising"),
        (Slope::Falling, Pen::series(1).opacity(0.7), "series.falling"),
        (Slope::Unclear, Pen::new(Ink::Muted).opacity(0.22), "series.unclear"),
    ] {
        let own = tiles.iter().filter(|tile| tile.0 == slope).map(|tile| tile.1).collect();
        figure.add(Mark::new(Shape::Tiles(own), pen).named(msg!(label)));
    }
    figure
}
