//! The inverse lab's settings.

use crate::data::keys::{SIZE, SOURCE, VARIABLE};
use crate::fitting::answers::{BETWEEN, SHARE};
use crate::fitting::laws::LAW;
use crate::fitting::plugin::{BANDWIDTH, OnlyPlugin};
use crate::fitting::ties::MASSES;
use crate::plots::density::BINS;
use crate::setting::{Key, Quantity, SHOW, Scope, Setting, Tuned, Unit};
use crate::words;

words! {
    pub enum CutRule {
        Automatic = "auto",
        CrossValidation = "gcv",
        Discrepancy = "discrepancy",
        Corner = "lcurve",
        Best = "best",
    }
}

const END: Quantity = Quantity::real(-0.6, 0.6).in_units(Unit::Location);

static OWN_SIZE: Key<usize> = SIZE.defaulting("100");
static SHOWN: Key<String> = SHOW.defaulting("tsvd");
pub static NOISE: Key<f64> =
    Key::number("noise", "0", Quantity::positive(1e-6, 0.1).within(0.0, 10.0)).following(Scope::Values);
pub static PROJECT: Key<bool> = Key::flag("project", true);
pub static CELLS: Key<usize> = Key::count("cells", "100", Quantity::count(10.0, 2000.0)).folded();
pub static LOWER: Key<Option<f64>> = Key::automatic("lower", END).folded();
pub static UPPER: Key<Option<f64>> = Key::automatic("upper", END).folded();
pub static BASELINE: Key<Option<bool>> = Key::automatic_choice("baseline").folded();

pub static CUT: Key<Tuned<CutRule>> =
    Key::tuned("tsvd.k", Quantity::count(1.0, 2000.0).sliding(0.0, 1.0).in_units(Unit::Scale));
pub static LAMBDA: Key<Option<f64>> =
    Key::automatic("tikhonov.lambda", Quantity::positive(0.001, 0.5).within(0.0, 1e6).in_units(Unit::Scale));
pub static STEPS: Key<usize> = Key::count("bregman.steps", "50", Quantity::count(1.0, 500.0));
/// From 2 on, the iteration diverges.
pub static ALPHA: Key<f64> = Key::number("bregman.alpha", "0.8", Quantity::real(0.05, 1.9).within(0.001, 1.99));
pub static THRESHOLD: Key<f64> = Key::number("bregman.mu", "0.005", Quantity::positive(1e-4, 1.0).within(0.0, 100.0));
pub static KERNEL_BANDWIDTH: Key<Tuned<OnlyPlugin>> = Key::tuned("kernel.bw", BANDWIDTH);

/// Besides those of the estimators.
pub const ALL: &[&Setting] = &[
    &SOURCE.setting,
    &LAW.setting,
    &OWN_SIZE.setting,
    &VARIABLE.setting,
    &SHOWN.setting,
    &NOISE.setting,
    &BETWEEN.setting,
    &SHARE.setting,
    &PROJECT.setting,
    &CELLS.setting,
    &LOWER.setting,
    &UPPER.setting,
    &BASELINE.setting,
    &MASSES.setting,
    &BINS.setting,
];
