//! The density lab's settings, besides those of its estimators.

use super::joint::keys::{AT_Y, SHAPE, WITH, has_one_variable};
use crate::data::keys::{SIZE, SOURCE, VARIABLE, is_generated};
use crate::fitting::answers::{BETWEEN, SHARE};
use crate::fitting::laws::{LAW, NamedLaw};
use crate::fitting::ties::{MASSES, Masses};
use crate::plots::density::BINS;
use crate::setting::{Control, Group, Key, Quantity, SHOW, Scope, Setting, Settings, Tuned, Unit};
use crate::stats::interval::Interval;
use crate::words;

pub const DERIVATIVE_FIGURE: &str = "derivative";

words! {
    pub enum Derivative {
        Density = "0",
        First = "1",
        Second = "2",
        Third = "3",
    }
}

words! {
    pub enum BoundRule {
        Automatic = "auto",
        None = "none",
    }
}

impl Derivative {
    pub fn order(self) -> usize {
        self as usize
    }
}

fn has_one_law(settings: &Settings) -> bool {
    is_generated(settings) && has_one_variable(settings)
}

const ANY: Quantity = Quantity::real(0.0, 1.0);

static SHOWN: Key<String> = SHOW.defaulting("kernel");
static OWN_LAW: Key<NamedLaw> = LAW.copied().when(has_one_law);
static OWN_BETWEEN: Key<Option<Interval>> = BETWEEN.copied().when(has_one_variable);
static OWN_SHARE: Key<Option<f64>> = SHARE.copied().when(has_one_variable);
static OWN_MASSES: Key<Masses> = MASSES.copied().when(|settings| !is_generated(settings) && has_one_variable(settings));
static OWN_BINS: Key<Option<usize>> = BINS.copied().when(has_one_variable);
pub static DERIVATIVE: Key<Derivative> = Key::choice("deriv")
    .shown_as(Control::Segments)
    .under(Group::Question)
    .when(has_one_variable)
    .offered_as_factor(true)
    .choosing_the_target();
pub static LOWER: Key<Tuned<BoundRule>> =
    Key::tuned("lower", Quantity::real(-0.5, 0.0).in_units(Unit::Location)).folded().when(has_one_variable);
pub static UPPER: Key<Tuned<BoundRule>> =
    Key::tuned("upper", Quantity::real(0.0, 0.5).in_units(Unit::Location)).folded().when(has_one_variable);
/// The user's limits for the x axis, which the curves are drawn over.
pub static VIEW: Key<Vec<f64>> =
    Key::optional_list("view.x", "", ANY, 2).under(Group::Unlisted).following(Scope::Focus);
pub static LOG_AXIS: Key<bool> = Key::flag("log-axis", false)
    .under(Group::Question)
    .folded()
    .when(has_one_variable)
    .following(Scope::Values)
    .never_varying();
pub static AT: Key<Vec<f64>> = Key::optional_list("at", "", ANY, 5000)
    .under(Group::Question)
    .folded()
    .following(Scope::Values)
    .offered_as_factor(false);
pub static ERROR_RANGE: Key<Vec<f64>> = Key::optional_list("error.range", "auto", ANY, 2)
    .under(Group::Question)
    .folded()
    .when(has_one_law)
    .following(Scope::Values);
pub static ERROR_POINTS: Key<usize> = Key::count("error.points", "200", Quantity::count(10.0, 2000.0))
    .under(Group::Question)
    .folded()
    .when(has_one_law)
    .offered_as_factor(false);

pub const ALL: &[&Setting] = &[
    &SOURCE.setting,
    &OWN_LAW.setting,
    &SHAPE.setting,
    &SIZE.setting,
    &VARIABLE.setting,
    &WITH.setting,
    &SHOWN.setting,
    &DERIVATIVE.setting,
    &OWN_BETWEEN.setting,
    &OWN_SHARE.setting,
    &LOG_AXIS.setting,
    &LOWER.setting,
    &UPPER.setting,
    &OWN_MASSES.setting,
    &OWN_BINS.setting,
    &VIEW.setting,
    &AT.setting,
    &AT_Y.setting,
    &ERROR_RANGE.setting,
    &ERROR_POINTS.setting,
];
