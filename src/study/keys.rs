//! The settings of a study.

use crate::data::MOST_ROWS;
use crate::data::keys::{is_generated, is_given_sample};
use crate::setting::{Control, Group, Key, Quantity, Setting, Settings};
use crate::text::Note;
use crate::{note, words};

words! {
    pub enum TruthFrom {
        Fixed = "fixed",
        Prior = "prior",
    }
}

const fn of_study<T>(key: Key<T>) -> Key<T> {
    key.under(Group::Study).when(is_on).never_varying()
}

pub static STUDY: Key<bool> = of_study(Key::flag("study", false)).under(Group::Unlisted);
pub static REPLICATIONS: Key<usize> =
    of_study(Key::count("study.reps", "200", Quantity::count(10.0, 20_000.0).within(2.0, 100_000.0)));
pub static MEASURE: Key<String> = of_study(Key::text("study.measure")).shown_as(Control::Measure);
pub static COLUMNS: Key<String> = of_study(Key::text("study.columns")).under(Group::Unlisted);
pub static SWEEP: Key<String> =
    of_study(Key::text("study.sweep")).shown_as(Control::Factor { values: &VALUES.setting, suggestions: 7 });
pub static VALUES: Key<String> = of_study(Key::text("study.values")).when(is_swept);
pub static BY: Key<String> =
    of_study(Key::text("study.by")).folded().shown_as(Control::Factor { values: &LEVELS.setting, suggestions: 3 });
pub static LEVELS: Key<String> =
    of_study(Key::text("study.levels")).folded().when(|settings| is_on(settings) && !settings.get(&BY).is_empty());
pub static POOL: Key<bool> = of_study(Key::flag("study.pool", false)).folded().when(is_swept);
pub static RATES: Key<Vec<f64>> =
    of_study(Key::optional_list("study.rates", "", Quantity::real(-2.0, 2.0).within(-10.0, 10.0), 4))
        .folded()
        .when(is_swept);
pub static RESAMPLE_SIZE: Key<Option<usize>> =
    Key::automatic_count("study.size", Quantity::count(5.0, 1000.0).within(2.0, MOST_ROWS as f64))
        .under(Group::Study)
        .when(|settings| is_on(settings) && is_given_sample(settings));
/// Only the labs that have priors have this.
pub static TRUTH: Key<TruthFrom> =
    of_study(Key::choice("study.truth")).when(|settings| is_on(settings) && is_generated(settings));

/// The study settings that every lab has.
pub const COMMON: &[&Setting] = &[
    &STUDY.setting,
    &REPLICATIONS.setting,
    &MEASURE.setting,
    &SWEEP.setting,
    &VALUES.setting,
    &RESAMPLE_SIZE.setting,
    &BY.setting,
    &LEVELS.setting,
    &POOL.setting,
    &RATES.setting,
    &COLUMNS.setting,
];

fn is_on(settings: &Settings) -> bool {
    settings.get(&STUDY)
}

fn is_swept(settings: &Settings) -> bool {
    is_on(settings) && !settings.get(&SWEEP).is_empty()
}

pub fn draws_truth(settings: &Settings) -> bool {
    is_on(settings) && settings.get(&TRUTH) == TruthFrom::Prior
}

pub fn needs_stated_priors() -> Note {
    note!("bad-setting.truth").resetting(&TRUTH)
}
