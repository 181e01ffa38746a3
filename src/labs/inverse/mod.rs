//! The inverse-problem lab: a density as the solution of Kw = F, with and without regularisation.

mod figures;
mod methods;
mod tuning;

use std::rc::Rc;

use super::script::{Script, r_number, r_vector};
use super::setting::{Group, Kind, Quantity, Setting, Unit};
use super::study::Trial;
use super::{Context, Dataset, Estimator, Export, Lab, Method, families, pictures, source, ties};
use crate::estimators::density::kernel::Kernel;
use crate::estimators::inverse::cells;
use crate::estimators::inverse::svd::Svd;
use crate::estimators::inverse::system::{Observed, System};
use crate::stats::numeric::midpoints;
use crate::stats::random::{self, Purpose};
use crate::text::Outcome;
use crate::{msg, note};

pub static LAB: Lab = Lab {
    id: "inverse",
    opening: "lab=inverse&show=tsvd,plain&law=bimodal(3,0.6,0.4)&n=400&noise=0.0001",
    settings: &[SETTINGS],
    presets: &[],
    estimators: || Method::estimators(&methods::ALL),
    measures: [&["l2", "l1", "linf", "k"], &["bias2", "variance", "lambda"]],
    is_regression: false,
    exports: &[Export::R],
    truth: families::chosen_law,
    warn: ties::warn,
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
    Setting::choice("baseline", &["auto", "true", "false"]).folded(),
    ties::MASSES,
    pictures::BINS,
];

/// The cells, and the data in them.
struct Cells {
    /// Without their point masses.
    data: Rc<Dataset>,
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
    has_baseline: bool,
    tuning: Rc<tuning::Tuning>,
    /// The l₂ error of the unprojected TSVD solution for k = 1…M, where the truth is known.
    errors_by_k: Option<Vec<f64>>,
}

/// One estimator's answer.
struct Solution {
    /// Before any projection, as the share of the data in each cell.
    shares: Vec<f64>,
    /// The value that the estimator's first setting came to, under its short name.
    tuning: Option<(&'static str, f64)>,
    /// Leaves the shares in `w`.
    r_code: String,
}

fn default_interval(cx: &Context) -> (f64, f64) {
    let data = ties::continuous(cx, cx.population());
    if let Some(law) = data.law().filter(|_| !data.is_edited) {
        // The cells then hold still from sample to sample, as a study needs.
        return pictures::law_range(law);
    }
    let (low, high) = cells::default_interval(data.sample());
    let (floor, ceiling) = data.mass_bounds();
    (low.max(floor).max(data.natural_lower.unwrap_or(low)), high.min(ceiling))
}

impl Cells {
    fn new(cx: &Context) -> Outcome<Self> {
        let data = ties::continuous(cx, &cx.data);
        let sample = data.sample();
        let usual = default_interval(cx);
        let count = cx.settings.count("cells");
        let lower = cx.settings.given("lower").unwrap_or(usual.0);
        let upper = cx.settings.given("upper").unwrap_or(usual.1);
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
            data: Rc::clone(&data),
        })
    }

    /// Projected, it is the density of the data inside the interval.
    fn density(&self, shares: &[f64], is_projected: bool) -> Vec<f64> {
        let scaled = |shares: &[f64], divisor: f64| shares.iter().map(|share| share / divisor).collect::<Vec<_>>();
        let unit = self.width / self.data.share();
        if is_projected { scaled(&cells::project(&scaled(shares, self.inside)), unit) } else { scaled(shares, unit) }
    }

    /// The shares of a Gaussian kernel estimate, reflected at the interval's ends.
    fn smoothed(&self, h: f64) -> Vec<f64> {
        let reflect = h < self.interval.1 - self.interval.0;
        let kernel = Kernel { bounds: self.interval, reflect, ..Kernel::gaussian(h) };
        let density = kernel.curve(self.data.tree(), 0, &self.centres);
        density.iter().map(|height| height * self.width / self.data.share()).collect()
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
        let sample = cells.data.sample();
        let count = cells.centres.len();
        let rng = &mut cx.streams.stream(Purpose::Noise);
        let standard_noise: Vec<f64> = (0..count).map(|_| random::normal(rng)).collect();
        let shares = cells::shares(sample, cells.interval, count);
        let has_baseline = cx
            .settings
            .pick("baseline", &[cells::is_high_at_upper_end(&shares, sample.size()), true, false])
            .unwrap_or_default();
        let observed = Observed { shares, n: sample.size(), noise: cx.settings.number("noise"), standard_noise };
        let system = System::new(&cells.svd, observed, has_baseline);
        let errors_by_k = cells.truth.as_ref().map(|truth| {
            let shares: Vec<f64> = truth.iter().map(|density| density * cells.width).collect();
            system.squared_errors(&shares).iter().map(|error| (error / cells.width).sqrt()).collect()
        });
        let key = format!(
            "tuning {:?} {count} {} {has_baseline} {:?} {}",
            cells.interval,
            system.data.noise,
            cx.streams,
            tuning::is_guarded(cx, cells)
        );
        let tuning = cells.data.memo.get(&key, || tuning::Tuning::new(cx, cells, &system));
        Self { cx, cells, errors_by_k, has_baseline, tuning, system }
    }

    fn solutions(&self) -> Outcome<Vec<(&'static Estimator, Solution)>> {
        let solve = |method: &'static Method<methods::Solver>| Ok((&method.estimator, (method.fit)(self)?));
        Method::shown(&methods::ALL, &self.cx.settings).into_iter().map(solve).collect()
    }

    fn density(&self, shares: &[f64]) -> Vec<f64> {
        self.cells.density(shares, self.cx.settings.is_on("project"))
    }
}

const NORMS: [&str; 3] = ["l1", "l2", "linf"];

fn trial(cx: &Context) -> Outcome<Trial> {
    let cells = Cells::new(cx)?;
    let problem = Problem::new(cx, &cells);
    let mut trial = Trial::default();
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
    let problem = Problem::new(cx, &cells);
    let mut script = Script::new(cx);
    script.set_masses_apart(&cx.data, &cells.data);
    script.line(format!("step <- {}", r_number(cells::spreading(cells.data.sample(), cells.width))));
    script.line(format!("baseline <- {}", problem.has_baseline.to_string().to_uppercase()));
    script.line(format!(
        "lower <- {}\nupper <- {}\nM <- {}",
        r_number(cells.interval.0),
        r_number(cells.interval.1),
        cells.centres.len()
    ));
    let noise =
        if cx.settings.number("noise") > 0.0 { r_vector(&problem.system.data.added_noise()) } else { "0".to_owned() };
    script.line(format!("noise <- {noise}\nproject <- {}", cx.settings.text("project").to_uppercase()));
    script.line(include_str!("../../../assets/scripts/inverse.R"));
    for (estimator, solution) in problem.solutions()? {
        script.section(estimator.id, &solution.r_code);
        script.line(format!("results[[\"{}\"]] <- as_density(w)", estimator.id));
    }
    script.plot("centres", "results", "density");
    Ok(script.finished())
}
