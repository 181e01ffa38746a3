//! Monte Carlo studies: a scene rerun on fresh samples, over a grid of settings. One mechanism serves every lab.

mod figures;
mod plan;
mod results;
mod tally;

pub use plan::{Plan, factor_name, factors, vary};
use serde::{Deserialize, Serialize};
pub use tally::Tally;

use super::Settings;
use super::setting::{Group, Kind, Quantity, Setting};
use crate::stats::normal;
use crate::text::{Message, Note};
use crate::{msg, note};

const fn of_study(setting: Setting) -> Setting {
    setting.under(Group::Study).when(is_on)
}

pub const SETTINGS: &[Setting] = &[
    Setting::flag("study", false).under(Group::Unlisted).when(is_on),
    of_study(Setting::number("study.reps", "200", Quantity::count(10.0, 20_000.0).within(2.0, 100_000.0))),
    of_study(Setting::new("study.measure", "", Kind::Measure)),
    of_study(Setting::new("study.sweep", "", Kind::Factor)),
    of_study(Setting::new("study.values", "", Kind::Text)).when(|settings| sweeps(settings, "study.sweep")),
    of_study(Setting::automatic("study.size", Quantity::count(5.0, 1000.0).within(2.0, 2e6)))
        .when(|settings| is_on(settings) && !settings.is_generated()),
    of_study(Setting::new("study.by", "", Kind::Factor)).folded(),
    of_study(Setting::new("study.levels", "", Kind::Text)).folded().when(|settings| sweeps(settings, "study.by")),
    of_study(Setting::flag("study.pool", false)).folded().when(|settings| sweeps(settings, "study.sweep")),
    of_study(Setting::new("study.rates", "", Kind::Numbers(Quantity::real(-2.0, 2.0).within(-10.0, 10.0), 4)))
        .or(&[""])
        .folded()
        .when(|settings| sweeps(settings, "study.sweep")),
    of_study(Setting::new("study.columns", "", Kind::Text)).under(Group::Unlisted),
];

/// For the labs that have priors.
pub const TRUTH: Setting = of_study(Setting::choice("study.truth", &["fixed", "prior"]))
    .when(|settings| is_on(settings) && settings.is_generated());

pub fn is_on(settings: &Settings) -> bool {
    settings.is_on("study")
}

fn sweeps(settings: &Settings, key: &str) -> bool {
    is_on(settings) && !settings.text(key).is_empty()
}

pub(super) fn draws_truth(settings: &Settings) -> bool {
    is_on(settings) && settings.text("study.truth") == "prior"
}

pub(super) fn needs_stated_priors() -> Note {
    note!("bad-setting.truth").beside("study.truth").offer(msg!("fix.reset"), &[("study.truth", "fixed")])
}

/// What the study tabulates. It charts the first.
pub(super) fn measures(settings: &Settings) -> Vec<&str> {
    let charted = settings.text("study.measure");
    let columns = settings.text("study.columns");
    let listed =
        if columns.is_empty() { settings.lab.measures[0].to_vec() } else { columns.split(',').take(30).collect() };
    Some(charted)
        .filter(|charted| !charted.is_empty())
        .into_iter()
        .chain(listed.into_iter().filter(|&other| other != charted))
        .collect()
}

/// A measure's name: a word, a parameter, or a word of a parameter, as in `ise`, `mu` and `b1.mse`.
pub fn measure_name(measure: &str) -> Message {
    let part = |part: &str| match part.strip_prefix('b').and_then(|index| index.parse::<usize>().ok()) {
        Some(index) => msg!("measure.coefficient", index),
        None => msg!(format!("measure.{part}")),
    };
    measure
        .split_once('.')
        .map_or_else(|| part(measure), |(parameter, word)| msg!("measure.of", part(parameter), part(word)))
}

/// One number from one replication.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Reading {
    estimator: String,
    measure: String,
    value: f64,
    /// For an estimate of a parameter, its true value, which is NaN if unknown.
    target: Option<f64>,
}

/// What one replication found. An estimator's id may end in `@` and a variant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub(super) readings: Vec<Reading>,
    /// Equally spaced, and the same in every replication.
    pub(super) x: Vec<f64>,
    pub(super) curves: Vec<(String, Vec<f64>)>,
    pub(super) truth: Option<Vec<f64>>,
    /// Of the curves' axes.
    pub(super) labels: Option<(Message, Message)>,
    /// What its intervals promise to cover.
    pub(super) level: f64,
}

impl Trial {
    pub(super) fn at_level(level: f64) -> Self {
        Self { level, ..Self::default() }
    }

    fn read(&mut self, estimator: &str, measure: &str, value: f64, target: Option<f64>) {
        if value.is_finite() {
            self.readings.push(Reading { estimator: estimator.to_owned(), measure: measure.to_owned(), value, target });
        }
    }

    /// A number to average.
    pub(super) fn score(&mut self, estimator: &str, measure: &str, value: f64) {
        self.read(estimator, measure, value, None);
    }

    /// An estimate of a parameter, which also gets a bias, a variance and a mean squared error.
    pub(super) fn estimate(&mut self, estimator: &str, parameter: &str, value: f64, truth: Option<f64>) {
        self.read(estimator, parameter, value, Some(truth.unwrap_or(f64::NAN)));
    }

    /// Whether the interval around an estimate with this error and SD holds the truth.
    pub(super) fn coverage(&mut self, estimator: &str, measure: &str, error: f64, sd: f64) {
        if (error + sd).is_finite() {
            self.score(estimator, measure, f64::from(error.abs() <= normal::critical(self.level) * sd));
        }
    }
}
