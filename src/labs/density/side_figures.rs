//! The density lab's smaller figures. The slow ones do not depend on the bandwidth, so a drag only moves their markers.

use std::marker::PhantomData;

use super::error::{ErrorGrid, Tradeoff};
use super::summary::{Fit, Summary};
use crate::estimators::density::bandwidth::Criterion;
use crate::estimators::density::sizer::{Slope, slopes};
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Scale, Shape, Style, Tile};
use crate::fitting::ties::{MASSES, Masses};
use crate::fitting::{CacheKey, Context, Dataset, Gallery};
use crate::plots::answers::distributions;
use crate::plots::density::over_variable;
use crate::report::{SeriesId, Variant};
use crate::setting::Setting;
use crate::stats::interval::Interval;
use crate::stats::numeric::{extent, logspace, midpoints};
use crate::text::Message;
use crate::{cache_key, msg};

pub fn add<'s>(gallery: &mut Gallery<'s>, cx: &'s Context, summary: &'s Summary, view: Scale) {
    gallery.add("cdf", move |blank| {
        let laws: Vec<_> = summary.fits.iter().filter_map(|fit| Some((fit, summary.distribution(fit)?))).collect();
        distributions(
            over_variable(blank, &cx.data, view),
            cx,
            laws.iter().map(|(fit, law)| (&fit.series, fit.pen, law)),
        )
    });
    for fit in summary.fits.iter().filter(|fit| fit.series.variant == Variant::Only) {
        let Summary { target, error_grid, .. } = summary;
        let Fit { series, pen, .. } = fit;
        let (order, grid, bandwidth) = (target.order, error_grid.as_ref(), fit.bandwidth());
        fit.smoother.add_side_figures(&mut SideFigures {
            gallery,
            cx,
            view,
            order,
            grid,
            series,
            pen: *pen,
            bandwidth,
        });
    }
    let key = Slopes { view, masses: cx.get(&MASSES) };
    gallery.add_from("sizer", key, SlopeMap::new(cx, &summary.target.data, view), move |blank, map| {
        let mut figure = map.draw(over_variable(blank, &cx.data, view));
        for fit in &summary.fits {
            if let Some(sd) = fit.smoother.kernel_sd() {
                figure.add(
                    Mark::horizontal(sd, Style::backdrop(Pen::STRONG.dash(fit.pen.dash))).named(fit.series.name()),
                );
            }
        }
        figure
    });
}

/// The figures against its bandwidth that one estimator can add. Each takes the setting that dragging on it moves, and
/// a `variant` that tells apart the estimator's settings under which it differs.
pub struct SideFigures<'s, 'g> {
    gallery: &'g mut Gallery<'s>,
    cx: &'s Context,
    view: Scale,
    order: usize,
    grid: Option<&'s ErrorGrid>,
    series: &'s SeriesId,
    pen: Pen,
    bandwidth: f64,
}

/// A curve `A` against an estimator's bandwidth.
struct AgainstBandwidth<V, A> {
    subject: Subject<V>,
    answer: PhantomData<A>,
}

#[derive(PartialEq)]
struct Subject<V> {
    estimator: String,
    variant: V,
    order: usize,
    masses: Masses,
    grid: Option<ErrorGrid>,
}

impl<V: PartialEq, A> PartialEq for AgainstBandwidth<V, A> {
    fn eq(&self, other: &Self) -> bool {
        self.subject == other.subject
    }
}

impl<V: PartialEq + 'static, A: 'static> CacheKey for AgainstBandwidth<V, A> {
    type Value = A;
}

impl<'s> SideFigures<'s, '_> {
    /// A curve against the variable.
    pub fn along_variable(&mut self, id: &str, draw: impl FnOnce(Figure, Scale) -> Figure + 's) {
        let Self { cx, view, .. } = *self;
        self.gallery.add(id, move |blank| draw(over_variable(blank, &cx.data, view), view));
    }

    /// This is drawn only where the truth is known.
    pub fn tradeoff(
        &mut self,
        setting: &Setting,
        variant: impl PartialEq + 'static,
        compute: impl FnOnce(&ErrorGrid) -> Tradeoff + 's,
    ) {
        if let Some(grid) = self.grid {
            self.add("tradeoff", setting, variant, || compute(grid), draw_tradeoff);
        }
    }

    pub fn criterion(
        &mut self,
        setting: &Setting,
        variant: impl PartialEq + 'static,
        compute: impl FnOnce() -> Criterion + 's,
    ) {
        self.add("criterion", setting, variant, compute, draw_criterion);
    }

    fn add<A: 'static>(
        &mut self,
        kind: &str,
        setting: &Setting,
        variant: impl PartialEq + 'static,
        compute: impl FnOnce() -> A + 's,
        draw: fn(Figure, &A) -> Figure,
    ) {
        let Self { series, pen, bandwidth, .. } = *self;
        let handle = setting.key;
        let subject = Subject {
            estimator: series.estimator.clone(),
            variant,
            order: self.order,
            masses: self.cx.get(&MASSES),
            grid: self.grid.cloned(),
        };
        let key = AgainstBandwidth { subject, answer: PhantomData };
        self.gallery.add_from(&format!("{kind}:{series}"), key, async { compute() }, move |blank, answer| {
            let mut figure = draw(blank.of(series.name()).dragging(handle), &answer);
            let marker = Mark::vertical(bandwidth, Style::estimate(pen.dash(Dash::Solid).width(1.5)));
            figure.add(marker.named(msg!("series.current-h")));
            figure
        });
    }
}

fn against_bandwidth(blank: Figure, y_label: Message, is_logarithmic: bool) -> Figure {
    blank.labelled(msg!("axis.bandwidth"), y_label).logarithmic(true, is_logarithmic)
}

fn draw_tradeoff(blank: Figure, Tradeoff { bandwidths, squared_bias, variance }: &Tradeoff) -> Figure {
    let total: Vec<f64> = squared_bias.iter().zip(variance).map(|(bias, variance)| bias + variance).collect();
    let mut figure = against_bandwidth(blank, msg!("axis.integrated-error"), true);
    figure.add(
        Mark::line(bandwidths, squared_bias, Style::estimate(Pen::series(3).width(2.0)))
            .named(msg!("series.squared-bias")),
    );
    figure.add(
        Mark::line(bandwidths, variance, Style::estimate(Pen::series(4).width(2.0))).named(msg!("series.variance")),
    );
    figure.add(Mark::line(bandwidths, &total, Style::backdrop(Pen::STRONG)).named(msg!("series.sum")));
    if let Some(Interval { low, high }) = extent(total).filter(|range| range.low > 0.0) {
        figure.y.range = Interval::new(low / 20.0, (2.0 * high).min(100.0 * low));
    }
    figure.fitted()
}

fn draw_criterion(blank: Figure, Criterion { bandwidths, scores }: &Criterion) -> Figure {
    let is_positive = !scores.iter().any(|&score| score <= 0.0);
    let mut figure = against_bandwidth(blank, msg!("axis.criterion"), is_positive);
    figure.add(Mark::line(bandwidths, scores, Style::backdrop(Pen::STRONG)).named(msg!("axis.criterion")));
    if !is_positive && let Some(Interval { low, .. }) = extent(scores.iter().copied()) {
        // Cross-validation soars at small bandwidths, which would hide its minimum.
        let depth = (scores[scores.len() - 1] - low).max(0.1 * low.abs());
        figure.y.range = Interval::new(low - 0.15 * depth, low + 1.6 * depth);
    }
    figure.fitted()
}

cache_key!(struct Slopes { view: Scale, masses: Masses } -> SlopeMap);

/// SiZer: where a kernel estimate rises or falls beyond doubt, at each bandwidth.
pub struct SlopeMap {
    bandwidths: Interval,
    tiles: Vec<(Slope, Tile)>,
}

impl SlopeMap {
    async fn new(cx: &Context, data: &Dataset, view: Scale) -> Self {
        const ROWS: usize = 26;
        const COLUMNS: usize = 120;
        let usual = data.plugin_bandwidth(1);
        let least = (usual / 5.0).max(0.65 * data.sample().rounding.step);
        let edges = logspace(least, (5.0 * usual).max(view.range().width() / 5.0), ROWS + 1);
        let points = midpoints(0.0, 1.0, COLUMNS).into_iter().map(|share| view.value(share)).collect::<Vec<_>>();
        let mut tiles = Vec::new();
        for row in edges.windows(2) {
            let mut from = 0.0;
            for run in slopes(data.tree(), (row[0] * row[1]).sqrt(), &points).chunk_by(|a, b| a == b) {
                let to = from + run.len() as f64 / COLUMNS as f64;
                tiles.push((
                    run[0],
                    Tile { x: Interval::new(view.value(from), view.value(to)), y: Interval::new(row[0], row[1]) },
                ));
                from = to;
            }
            cx.pace.yield_if_due().await;
        }
        Self { bandwidths: Interval::new(edges[0], edges[ROWS]), tiles }
    }

    fn draw(&self, mut figure: Figure) -> Figure {
        figure.y.label = msg!("axis.kernel-sd");
        figure.y.range = self.bandwidths;
        for (slope, pen, label) in [
            (Slope::Rising, Pen::series(0).opacity(0.7), msg!("series.rising")),
            (Slope::Falling, Pen::series(1).opacity(0.7), msg!("series.falling")),
            (Slope::Unclear, Pen::new(Ink::Muted).opacity(0.22), msg!("series.unclear")),
        ] {
            let own = self.tiles.iter().filter(|(own, _)| *own == slope).map(|(_, tile)| *tile);
            figure.add(Mark::new(Shape::Tiles(own.collect()), Style::backdrop(pen)).named(label));
        }
        figure.y.log = true;
        figure
    }
}
