//! The inverse-problem lab: a density as the solution of Kw = F, with and without regularisation.

mod figures;
mod methods;

use std::rc::Rc;

use super::script::{Script, r_number, r_vector};
use super::setting::{Group, Kind, Quantity, Setting, Unit};
use super::study::Trial;
use super::{Context, Estimator, Export, Lab, Method, families, pictures, source};
use crate::estimators::inverse::{Svd, System, cell_shares, project};
use crate::stats::numeric::midpoints;
use crate::stats::random::{self, Purpose};
use crate::text::Outcome;
use crate::{msg, note};

pub static LAB: Lab = Lab {
    id: "inverse",
    opening: "lab=inverse&show=tsvd,plain&lower=-5&upper=5&noise=0.001&seed=3",
    settings: &[SETTINGS],
    presets: &[],
    estimators: || Method::estimators(&methods::ALL),
    measures: [&["l2", "l1", "linf", "k"], &["bias2", "variance", "lambda"]],
    is_regression: false,
    exports: &[Export::R],
    truth: families::chosen_law,
    report: |cx, report| Box::pin(async { figures::report(cx, report) }),
    trial: |cx| Box::pin(async { trial(cx) }),
    probe: figures::probe,
    export: |cx, _| Box::pin(async { r_script(cx) }),
};

const END: Quantity = Quantity::real(-0.6, 0.6).in_units(Unit::Location);

const SETTINGS: &[Setting] = &[
    source::data_setting("generated"),
    families::law_setting("bimodal(2,0.5,0.5)"),
    source::size_setting("100"),
    source::column_setting("x", Kind::Column),
    Setting::new("show", "tsvd", Kind::Estimators).under(Group::Unlisted),
    Setting::number("noise", "0", Quantity::positive(1e-6, 0.1).within(0.0, 10.0)).tied_to_data(),
    Setting::flag("project", true),
    Setting::number("cells", "100", Quantity::count(10.0, 2000.0)).folded(),
    Setting::automatic("lower", END).folded(),
    Setting::automatic("upper", END).folded(),
    pictures::BINS,
];

/// The cells, and the data in them.
struct Cells {
    interval: (f64, f64),
    width: f64,
    centres: Vec<f64>,
    svd: Rc<Svd>,
    /// The share of the data inside the interval.
    inside: f64,
    /// The true density at the centres.
    truth: Option<Vec<f64>>,
}

struct Problem<'a> {
    cx: &'a Context,
    cells: &'a Cells,
    system: System<'a>,
    /// The default rule's criterion for k = 1, 2, …
    risks: Vec<f64>,
    /// The l₂ error of the unprojected TSVD solution for k = 1…M, where the truth is known.
    errors_by_k: Option<Vec<f64>>,
}

/// One estimator's answer.
struct Solution {
    /// Before any projection, as the share of the data in each cell.
    shares: Vec<f64>,
    /// The value that the estimator's first setting came to, under its short name.
    tuning: Option<(&'static str, f64)>,
}

/// The data's range padded by 10% a side, without far outliers, which would leave the rest a single cell.
fn default_interval(cx: &Context) -> (f64, f64) {
    let data = cx.population();
    if let Some(law) = data.law().filter(|_| cx.streams.replication > 0) {
        // A study compares its curves cell by cell, so every sample must get the same cells.
        return pictures::law_range(law);
    }
    let (low, high) = data.sample().bulk();
    (data.natural_lower.unwrap_or(low - 0.1 * (high - low)), high + 0.1 * (high - low))
}

impl Cells {
    fn new(cx: &Context) -> Outcome<Self> {
        let (sample, usual, count) = (cx.data.sample(), default_interval(cx), cx.settings.count("cells"));
        let (lower, upper) =
            (cx.settings.given("lower").unwrap_or(usual.0), cx.settings.given("upper").unwrap_or(usual.1));
        let refusal = |error: crate::text::Note| {
            error.beside("lower").offer(msg!("fix.reset"), &[("lower", "auto"), ("upper", "auto")])
        };
        let inside = sample.sorted.len().saturating_sub(sample.count_outside((lower, upper)));
        if lower >= upper {
            return Err(refusal(note!("bad-setting.bounds", lower, upper)));
        } else if inside < 2 {
            return Err(refusal(note!("too-few-values.interval", lower, upper)));
        }
        let centres = midpoints(lower, upper, count);
        Ok(Self {
            interval: (lower, upper),
            width: (upper - lower) / count as f64,
            truth: cx.data.law().map(|law| centres.iter().map(|&x| law.pdf(x)).collect()),
            centres,
            svd: cx.data.memo.get(&format!("svd {count}"), || Svd::new(count)),
            inside: inside as f64 / sample.size(),
        })
    }

    /// The l₁, l₂ and l∞ distances from the truth.
    fn errors(&self, density: &[f64]) -> [f64; 3] {
        let Some(truth) = &self.truth else { return [f64::NAN; 3] };
        let gaps = || density.iter().zip(truth).map(|(estimate, truth)| (estimate - truth).abs());
        [
            self.width * gaps().sum::<f64>(),
            (self.width * gaps().map(|gap| gap * gap).sum::<f64>()).sqrt(),
            gaps().fold(0.0, f64::max),
        ]
    }
}

impl<'a> Problem<'a> {
    fn new(cx: &'a Context, cells: &'a Cells) -> Self {
        let (sample, count) = (cx.data.sample(), cells.centres.len());
        let rng = &mut cx.streams.stream(Purpose::Noise);
        let standard_noise: Vec<f64> = (0..count).map(|_| random::normal(rng)).collect();
        let shares = cell_shares(sample, cells.interval, count);
        let system = System::new(&cells.svd, shares, sample.size(), cx.settings.number("noise"), &standard_noise);
        // A vector with more half-waves than the interval has rounding steps can only show the rounding.
        let finest = (cells.interval.1 - cells.interval.0) / sample.rounding_step;
        let errors_by_k = cells.truth.as_ref().map(|truth| {
            let shares: Vec<f64> = truth.iter().map(|density| density * cells.width).collect();
            system.squared_errors(&shares).iter().map(|error| (error / cells.width).sqrt()).collect()
        });
        Self { cx, cells, errors_by_k, risks: system.risks(finest as usize), system }
    }

    fn solutions(&self) -> Outcome<Vec<(&'static Estimator, Solution)>> {
        let solve = |method: &'static Method<methods::Solver>| Ok((&method.estimator, (method.fit)(self)?));
        Method::shown(&methods::ALL, &self.cx.settings).into_iter().map(solve).collect()
    }

    /// Projected, it is the density of the data inside the interval.
    fn density(&self, shares: &[f64]) -> Vec<f64> {
        let scaled = |shares: &[f64], divisor: f64| shares.iter().map(|share| share / divisor).collect::<Vec<_>>();
        match self.cx.settings.is_on("project") {
            true => scaled(&project(&scaled(shares, self.cells.inside)), self.cells.width),
            false => scaled(shares, self.cells.width),
        }
    }
}

const NORMS: [&str; 3] = ["l1", "l2", "linf"];

fn trial(cx: &Context) -> Outcome<Trial> {
    let cells = Cells::new(cx)?;
    let (problem, mut trial) = (Problem::new(cx, &cells), Trial::default());
    let mut solutions: Vec<(String, Solution)> =
        problem.solutions()?.into_iter().map(|(estimator, solution)| (estimator.id.to_owned(), solution)).collect();
    if let Some(k) =
        methods::rule_k(&problem, "best").filter(|_| cx.settings.shows("tsvd") && cx.settings.text("tsvd.k") == "auto")
    {
        solutions.push(("tsvd@best".to_owned(), methods::truncated(&problem, k)));
    }
    for (id, solution) in solutions {
        let density = problem.density(&solution.shares);
        NORMS
            .into_iter()
            .zip(cells.errors(&density))
            .chain(solution.tuning)
            .for_each(|(name, value)| trial.score(&id, name, value));
        trial.curves.push((id, density));
    }
    Ok(Trial {
        x: cells.centres.clone(),
        truth: cells.truth.clone(),
        labels: Some((cx.data.label(), msg!("axis.derivative.0"))),
        ..trial
    })
}

fn r_script(cx: &Context) -> Outcome<String> {
    let cells = Cells::new(cx)?;
    let (problem, mut script) = (Problem::new(cx, &cells), Script::new(cx));
    script.line(format!(
        "lower <- {}\nupper <- {}\nM <- {}",
        r_number(cells.interval.0),
        r_number(cells.interval.1),
        cells.centres.len()
    ));
    let noise =
        if cx.settings.number("noise") > 0.0 { r_vector(&problem.system.added_noise()) } else { "0".to_owned() };
    script.line(format!("noise <- {noise}\nproject <- {}", cx.settings.text("project").to_uppercase()));
    script.line(include_str!("../../../assets/scripts/inverse.R"));
    for (estimator, solution) in problem.solutions()? {
        script
            .section(estimator.id, &methods::r_code(cx, estimator.id, solution.tuning.map_or(0.0, |tuning| tuning.1)));
        script.line(format!("results[[\"{}\"]] <- as_density(w)", estimator.id));
    }
    Ok(script.plotting_curves("centres"))
}
