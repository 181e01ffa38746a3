//! The histogram as one of the density lab's estimators.

use super::bands::BandKind;
use super::error::{ErrorGrid, Tradeoff};
use super::side_figures::SideFigures;
use super::smoother::{Band, Fitted, Smoother};
use super::target::Target;
use crate::estimators::density::histogram::{self, Histogram, WidthRule};
use crate::estimators::density::poly::Estimate;
use crate::figure::{Dash, Mark, Pen, Shape, Style};
use crate::fitting::laws::CONFIDENCE;
use crate::fitting::{Context, Work};
use crate::report::Report;
use crate::script::r_number;
use crate::setting::{Estimator, Key, Quantity, Tuned, Unit, Units, Words};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::numeric::logspace;
use crate::text::Outcome;
use crate::{cache_key, note, words};

const MOST_BINS: usize = 3000;

words!(impl WidthRule { FreedmanDiaconis = "fd", Scott = "scott", CrossValidation = "cv" });

static WIDTH: Key<Tuned<WidthRule>> =
    Key::tuned("histogram.width", Quantity::positive(0.03, 4.0).in_units(Unit::Scale));
static ORIGIN: Key<Option<f64>> = Key::automatic("histogram.origin", Quantity::real(0.0, 1.0).in_units(Unit::Location));
static BAND: Key<BandKind> = Key::choice("histogram.band").folded();
static LEVEL: Key<f64> =
    Key::number("histogram.level", "0.95", CONFIDENCE).folded().when(|settings| settings.get(&BAND) != BandKind::None);

pub static ESTIMATOR: Estimator = Estimator {
    id: "histogram",
    pen: Pen::series(4).dash(Dash::Solid).width(1.3),
    settings: &[&WIDTH.setting, &ORIGIN.setting, &BAND.setting, &LEVEL.setting],
};

cache_key!(struct WidthBy { rule: WidthRule } -> f64);

struct HistogramFit {
    target: Target,
    histogram: Histogram,
    usual_origin: f64,
    band: BandKind,
    level: f64,
}

fn width_by(target: &Target, rule: WidthRule) -> f64 {
    *target.data.memo.get(WidthBy { rule }, || histogram::width(target.data.sample(), rule))
}

pub async fn fit(cx: &Context, target: Target) -> Outcome<Fitted<'_>> {
    let width = match cx.get(&WIDTH) {
        Tuned::By(rule) => width_by(&target, rule),
        Tuned::Given(width) => width,
    };
    let sample = target.data.sample();
    let anchor = target.bounds.ends().into_iter().find(|bound| bound.is_finite());
    let anchored = Histogram {
        origin: anchor.unwrap_or_else(|| histogram::usual_origin(sample)),
        width,
        bounds: Interval::UNBOUNDED,
    };
    // The same bins, counted from an edge among the data, where a slider can show it.
    let usual_origin = anchored.bin_around(sample.bulk().low).low;
    let histogram = Histogram { origin: cx.get(&ORIGIN).unwrap_or(usual_origin), width, bounds: target.bounds };
    Ok(Box::new(HistogramFit { target, histogram, usual_origin, band: cx.get(&BAND), level: cx.get(&LEVEL) }))
}

impl HistogramFit {
    /// The bias is h²·∫f′²/12, and the variance 1/(nh) less ∫f²/n.
    fn asymptotic_tradeoff(&self, grid: &ErrorGrid) -> Tradeoff {
        let usual = width_by(&self.target, WidthRule::FreedmanDiaconis);
        let bandwidths = logspace(usual / 5.0, usual * 4.0, 50);
        let integral = |order: usize, power: i32| {
            grid.integrate(grid.points.iter().map(|&x| grid.law.derivative(order, x).powi(power)))
        };
        let [roughness, mass, square] = [integral(1, 2), integral(0, 1), integral(0, 2)];
        Tradeoff {
            squared_bias: bandwidths.iter().map(|h| h * h * roughness / 12.0).collect(),
            variance: bandwidths.iter().map(|h| (mass / h - square).max(0.0) / self.target.data.total()).collect(),
            bandwidths,
        }
    }
}

impl Smoother<'_> for HistogramFit {
    /// Steps have no derivative.
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        let Target { data, bounds, .. } = &self.target;
        let of_bin = |&x: &f64| {
            let width = self.histogram.bin_around(x).width();
            let share = self.histogram.count(data.sample(), x) / data.total();
            Estimate { value: share / width, se: (share * (1.0 - share) / data.total()).sqrt() / width }
        };
        points.iter().map(|x| if order == 0 && bounds.contains(*x) { of_bin(x) } else { Estimate::GAP }).collect()
    }

    /// A point on each side of every edge.
    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let inset = 1e-5 * self.histogram.width;
        let mut grid: Vec<f64> = Vec::new();
        for (bins, value) in self.histogram.occupied(self.target.data.sample()).enumerate() {
            if bins == MOST_BINS {
                return Vec::new();
            }
            let sides = self.histogram.bin_around(value).ends().map(|edge| Interval::around(edge, inset).ends());
            let is_new = |side: &[f64; 2]| grid.last().is_none_or(|&last| side[0] > last);
            grid.extend(sides.into_iter().filter(is_new).flatten().collect::<Vec<_>>());
        }
        vec![grid.into_iter().map(|x| self.target.bounds.clamp(x)).collect()]
    }

    /// Wilson's interval for each bin's share. A uniform band divides the risk among the bins, by Šidák's rule.
    fn band(&self, order: usize) -> Work<'_, Option<Band<'_>>> {
        let Self { target: Target { data, bounds, .. }, histogram, band, level, .. } = self;
        let is_uniform = *band == BandKind::Uniform;
        let bins = if is_uniform { (data.sample().bulk().width() / histogram.width).ceil() + 1.0 } else { 1.0 };
        let critical = normal::critical(level.powf(bins.recip()));
        let at = move |x: f64| {
            let shares = normal::wilson(histogram.count(data.sample(), x) / data.total(), data.total(), critical);
            let width = if bounds.contains(x) { histogram.bin_around(x).width() } else { f64::NAN };
            Interval::new(shares.low / width, shares.high / width)
        };
        let is_wanted = order == 0 && *band != BandKind::None;
        Box::pin(async move { Ok(is_wanted.then(|| Band { level: *level, is_uniform, at: Box::new(at) })) })
    }

    fn is_histogram(&self) -> bool {
        true
    }

    fn bandwidth(&self) -> Option<f64> {
        Some(self.histogram.width)
    }

    fn annotate(&self, report: &mut Report) {
        let Histogram { origin, width, .. } = self.histogram;
        let hint = report.hint(&WIDTH).measured_in(self.target.data.bandwidth_units()).resolved_to(width);
        for &rule in WidthRule::ALL {
            hint.tick(rule.word(), width_by(&self.target, rule));
        }
        report.hint(&ORIGIN).measured_in(Units::new(self.usual_origin, width)).resolved_to(origin);
        if self.target.order > 0 {
            report.notice(note!("no-derivative"));
        }
    }

    fn add_side_figures<'s>(&'s self, figures: &mut SideFigures<'s, '_>) {
        if self.target.order == 0 {
            figures.tradeoff(&WIDTH, (), |grid| self.asymptotic_tradeoff(grid));
        }
        figures.criterion(&WIDTH, (), || histogram::cross_validation(self.target.data.sample()));
    }

    fn contributions_at(&self, _: usize, x: f64, pen: Pen) -> Vec<Mark> {
        vec![Mark::new(Shape::Span(self.histogram.bin_around(x)), Style::guide(pen.faint(0.12)))]
    }

    fn r_code(&self, _: &[f64]) -> Option<String> {
        let [origin, width] = [self.histogram.origin, self.histogram.width].map(r_number);
        Some(format!(
            "h <- {width}\norigin <- {origin}\n{}",
            include_str!("../../../assets/scripts/histogram.R").trim_end()
        ))
    }
}
