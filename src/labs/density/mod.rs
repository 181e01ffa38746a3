//! The density lab: a density and its derivatives by kernel, local polynomial and binned estimates.

mod binned;
mod error;
mod figures;
mod kernel;
mod poly;
mod script;
mod side_figures;

use std::rc::Rc;

use error::{ErrorGrid, Tradeoff};

use super::script::r_number;
use super::setting::{Group, Kind, Quantity, Setting, Unit};
use super::study::Trial;
use super::{
    Context, Dataset, Estimator, Export, Lab, Method, Overlay, Report, Work, families, pictures, source, ties,
};
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::Shape;
use crate::estimators::density::poly::Estimate;
use crate::figure::{Mark, Pen};
use crate::stats::law::Law;
use crate::stats::numeric::{linspace, midpoints};
use crate::stats::sample::mean;
use crate::text::Outcome;
use crate::{msg, note};

type Fitter = for<'a> fn(&'a Context, &Problem) -> Outcome<Box<dyn Smoother + 'a>>;

static METHODS: [&Method<Fitter>; 3] = [&kernel::METHOD, &poly::METHOD, &binned::METHOD];

pub static LAB: Lab = Lab {
    id: "density",
    opening: "lab=density&show=kernel,poly&deriv=1&law=bimodal(3,0.6,0.4)",
    settings: &[SETTINGS],
    estimators: || Method::estimators(&METHODS),
    presets: &[],
    measures: [&["ise", "bias2", "variance", "bw"], &["coverage"]],
    is_regression: false,
    exports: &[Export::R],
    truth: families::chosen_law,
    warn: ties::warn,
    report: |cx, report| Box::pin(figures::report(cx, report)),
    trial: |cx| Box::pin(trial(cx)),
    probe,
    export: |cx, _| Box::pin(async { script::r(cx) }),
};

pub(super) const BANDWIDTH: Quantity = Quantity::positive(0.01, 5.0).in_units(Unit::Scale);
const BOUND_WORDS: &[&str] = &["auto", "none"];

const SETTINGS: &[Setting] = &[
    source::data_setting("generated"),
    families::law_setting("bimodal(2,0.5,0.5)"),
    source::size_setting("200"),
    source::column_setting("x", Kind::Column),
    Setting::new("show", "kernel", Kind::Estimators).under(Group::Unlisted),
    Setting::choice("deriv", &["0", "1", "2", "3"]),
    Setting::automatic("lower", Quantity::real(-0.5, 0.0).in_units(Unit::Location)).or(BOUND_WORDS).folded(),
    Setting::automatic("upper", Quantity::real(0.0, 0.5).in_units(Unit::Location)).or(BOUND_WORDS).folded(),
    ties::MASSES,
    pictures::BINS,
    pictures::VIEW,
    Setting::new("at", "", Kind::Numbers(Quantity::real(0.0, 1.0), 5000)).or(&[""]).under(Group::Unlisted),
    Setting::new("error.range", "auto", Kind::Numbers(Quantity::real(0.0, 1.0), 2))
        .or(&["auto"])
        .folded()
        .when(super::Settings::is_generated)
        .tied_to_data(),
    Setting::number("error.points", "200", Quantity::count(10.0, 2000.0)).folded().when(super::Settings::is_generated),
];

/// What all the estimators are asked.
#[derive(Clone)]
struct Problem {
    /// Without their point masses.
    data: Rc<Dataset>,
    order: usize,
    /// The declared support, infinite where it has no end.
    bounds: (f64, f64),
    /// The declared support, closed by the data's range where it has no end.
    support: (f64, f64),
    spread_from: Option<Rc<Dataset>>,
}

impl Problem {
    fn new(data: Rc<Dataset>, order: usize, bounds: (f64, f64)) -> Self {
        let or_data = |bound: f64, extreme: f64| if bound.is_finite() { bound } else { extreme };
        let support = (or_data(bounds.0, data.sample().min()), or_data(bounds.1, data.sample().max()));
        Self { data, order, bounds, support, spread_from: None }
    }

    /// For a rule of the local polynomials, which would take a coarse step for a spike at the data's edge.
    fn spread(&self) -> Self {
        match self.data.spread(self.bounds) {
            Some(spread) => {
                Self { spread_from: Some(Rc::clone(&self.data)), ..Self::new(spread, self.order, self.bounds) }
            }
            None => self.clone(),
        }
    }

    /// R code that leaves the values in `values`.
    fn r_values(&self) -> String {
        let Some(tied) = &self.spread_from else { return "values <- x".to_owned() };
        format!(
            "step <- {}\n{}",
            r_number(tied.sample().rounding.step),
            include_str!("../../../assets/scripts/spread.R").trim_end()
        )
    }
}

/// Intervals around a curve: their level, and how many standard errors make the half-width.
#[derive(Clone, Copy)]
struct Band {
    level: f64,
    critical: f64,
    /// Whether they hold at all the points at once.
    is_uniform: bool,
}

/// An estimator once its bandwidth is settled.
trait Smoother {
    fn bandwidth(&self) -> f64;

    /// The derivative of this order of the one curve that the estimator draws. The error is NaN if it has none.
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate>;

    fn curve(&self, order: usize, points: &[f64]) -> Vec<f64> {
        self.estimates(order, points).iter().map(|estimate| estimate.value).collect()
    }

    /// `None` unless intervals were asked for.
    fn band(&self, _order: usize) -> Option<Work<'_, Band>> {
        None
    }

    /// The centres of the intervals, and their standard errors.
    fn interval_centres(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        self.estimates(order, points)
    }

    /// Where the derivative is decided by the method, whatever the data.
    fn forced_stretches(&self) -> Vec<(f64, f64)> {
        Vec::new()
    }

    /// Grids over the stretches where the density is not negligible, fine enough to draw and integrate it on.
    fn integration_grids(&self) -> Vec<Vec<f64>>;

    /// Adds hints for the controls, and notices.
    fn annotate(&self, report: &mut Report);

    /// Tells apart the settings under which `criterion` and `tradeoff` differ. The bandwidth is not among them.
    fn variant(&self) -> String;

    /// Bandwidths, and what the rule makes of each.
    fn criterion(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        None
    }

    fn tradeoff(&self, law: &Law, grid: &ErrorGrid) -> Tradeoff;

    /// What makes the estimate at x.
    fn anatomy(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark>;

    /// R code that defines `estimate(r)`, the derivative r at the points `at`.
    fn r_code(&self) -> String;
}

struct Fit<'a> {
    problem: Problem,
    smoothers: Vec<(&'static Estimator, Box<dyn Smoother + 'a>)>,
}

fn fit(cx: &Context) -> Outcome<Fit<'_>> {
    let problem = problem(cx)?;
    let fit_one = |method: &'static Method<Fitter>| Ok((&method.estimator, (method.fit)(cx, &problem)?));
    let smoothers = Method::shown(&METHODS, &cx.settings).into_iter().map(fit_one).collect::<Outcome<_>>()?;
    Ok(Fit { problem, smoothers })
}

fn declared_bounds(cx: &Context) -> (f64, f64) {
    let natural = cx.data.natural_lower.filter(|_| cx.settings.text("lower") == "auto");
    let lower = cx.settings.given("lower").or(natural).unwrap_or(f64::NEG_INFINITY);
    (lower, cx.settings.given("upper").unwrap_or(f64::INFINITY))
}

/// The declared bounds or, where one is left to the lab, a floor or a ceiling in the data.
fn bounds(cx: &Context, data: &Dataset) -> (f64, f64) {
    let (lower, upper) = declared_bounds(cx);
    let (floor, ceiling) = data.mass_bounds();
    let is_automatic = |key: &str| cx.settings.text(key) == "auto";
    (if is_automatic("lower") { lower.max(floor) } else { lower }, if is_automatic("upper") { ceiling } else { upper })
}

fn problem(cx: &Context) -> Outcome<Problem> {
    let sample = cx.data.sample();
    let (lower, upper) = declared_bounds(cx);
    if lower >= upper {
        return Err(note!("bad-setting.bounds", lower, upper).beside("lower"));
    }
    let outside = |key: &str, bound: f64, value: f64| {
        let error = note!("outside-bounds", sample.count_outside((lower, upper)), value, bound);
        Err(error.beside(key).offer(msg!("fix.no-bound"), &[(key, "none")]))
    };
    if sample.min() < lower {
        return outside("lower", lower, sample.min());
    } else if sample.max() > upper {
        return outside("upper", upper, sample.max());
    }
    let data = ties::continuous(cx, &cx.data);
    let bounds = bounds(cx, &data);
    Ok(Problem::new(data, cx.settings.count("deriv"), bounds))
}

fn rule_key(rule: Rule, order: usize) -> String {
    format!("rule {rule:?} {order}")
}

pub(super) fn rule_choice(data: &Dataset, rule: Rule, order: usize) -> Rc<Choice> {
    data.memo.get(&rule_key(rule, order), || Choice::new(data.sample(), rule, order))
}

fn mention_ties(data: &Dataset, choice: &Choice, shape: Shape, report: &mut Report) {
    if report.notices.iter().any(|notice| notice.code() == "ties") {
        return;
    }
    if choice.is_floored(shape) {
        report.notice(note!("ties", data.sample().rounding.step));
    } else if data.sample().iqr() == 0.0 {
        report.notice(note!("ties.quartiles"));
    }
}

/// Grids over the stretches within `reach` of the data, so that a far outlier costs no resolution.
/// Empty where that would take too many points: the area is then left undefined rather than got wrong.
fn stretches_near_data(data: &Dataset, reach: f64, bounds: (f64, f64), widest_spacing: f64) -> Vec<Vec<f64>> {
    let mut stretches: Vec<(f64, f64)> = Vec::new();
    let mut rest: &[f64] = &data.sample().sorted;
    while let Some(&first) = rest.first() {
        let run = rest.partition_point(|value| value - first <= reach);
        let from = (first - reach).max(bounds.0);
        let to = (rest[run - 1] + reach).min(bounds.1);
        match stretches.last_mut() {
            Some(last) if from <= last.1 => last.1 = to,
            _ => stretches.push((from, to)),
        }
        if stretches.len() > 2000 {
            return Vec::new();
        }
        rest = &rest[run..];
    }
    let length: f64 = stretches.iter().map(|(from, to)| to - from).sum();
    let spacing = widest_spacing.min(length / 250.0);
    if !(0.0..=20_000.0).contains(&(length / spacing)) {
        return Vec::new();
    }
    stretches.into_iter().map(|(from, to)| linspace(from, to, ((to - from) / spacing) as usize + 2)).collect()
}

async fn trial(cx: &Context) -> Outcome<Trial> {
    let fit = fit(cx)?;
    let mut trial = Trial::default();
    let order = fit.problem.order;
    let grid = match cx.data.law() {
        Some(law) => ErrorGrid::new(cx, law)?,
        None => {
            let (from, to) = pictures::natural_view(&ties::continuous(cx, cx.population()));
            ErrorGrid { points: midpoints(from, to, 100), width: f64::NAN }
        }
    };
    for (estimator, smoother) in &fit.smoothers {
        let curve = grid.curve(smoother.as_ref(), order);
        if let Some(law) = cx.data.law() {
            trial.score(estimator.id, "ise", grid.squared_error(&curve, law, order));
        }
        if let Some((law, band)) = cx.data.law().zip(smoother.band(order)) {
            let band = band.await?;
            let centres = smoother.interval_centres(order, &grid.points);
            let defined = centres.iter().zip(&grid.points).filter(|(at, _)| at.value.is_finite());
            let covers =
                defined.map(|(at, &x)| f64::from((at.value - law.derivative(order, x)).abs() <= band.critical * at.se));
            let share = mean(&covers.collect::<Vec<_>>());
            trial.score(estimator.id, "coverage", if band.is_uniform { share.floor() } else { share });
            trial.level = band.level;
        }
        trial.score(estimator.id, "bw", smoother.bandwidth());
        trial.curves.push((estimator.id.to_owned(), curve));
    }
    trial.truth = cx.data.law().map(|law| grid.points.iter().map(|&x| law.derivative(order, x)).collect());
    trial.x = grid.points;
    trial.labels = Some((cx.data.label(), msg!(format!("axis.derivative.{order}"))));
    Ok(trial)
}

fn probe(cx: &Context, figure: &str, x: f64) -> Outcome<Vec<Overlay>> {
    let fit = fit(cx)?;
    let order = if figure == "density" { 0 } else { fit.problem.order };
    let marks = fit.smoothers.iter().flat_map(|(estimator, smoother)| smoother.anatomy(order, x, estimator.pen));
    Ok(vec![(figure.to_owned(), marks.collect())])
}
