//! The density lab's settings, besides those of its estimators.

use crate::data::keys::{SIZE, SOURCE, VARIABLE, is_generated};
use crate::fitting::answers::{BETWEEN, SHARE};
use crate::fitting::laws::LAW;
use crate::fitting::ties::MASSES;
use crate::plots::density::BINS;
use crate::setting::{Control, Group, Key, Quantity, SHOW, Scope, Setting, Tuned, Unit};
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

const ANY: Quantity = Quantity::real(0.0, 1.0);

static SHOWN: Key<String> = SHOW.defaulting("kernel");
pub static DERIVATIVE: Key<Derivative> = Key::choice("deriv")
    .shown_as(Control::Segments)
    .under(Group::Question)
    .offered_as_factor(true)
    .choosing_the_target();
pub static LOWER: Key<Tuned<BoundRule>> =
    Key::tuned("lower", Quantity::real(-0.5, 0.0).in_units(Unit::Location)).folded();
pub static UPPER: Key<Tuned<BoundRule>> =
    Key::tuned("upper", Quantity::real(0.0, 0.5).in_units(Unit::Location)).folded();
/// The user's limits for the x axis, which the curves are drawn over.
pub static VIEW: Key<Vec<f64>> =
    Key::optional_list("view.x", "", ANY, 2).under(Group::Unlisted).following(Scope::Focus);
pub static LOG_AXIS: Key<bool> =
    Key::flag("log-axis", false).under(Group::Question).folded().following(Scope::Values).never_varying();
pub static AT: Key<Vec<f64>> = Key::optional_list("at", "", ANY, 5000).under(Group::Unlisted);
pub static ERROR_RANGE: Key<Vec<f64>> = Key::optional_list("error.range", "auto", ANY, 2)
    .under(Group::Question)
    .folded()
    .when(is_generated)
    .following(Scope::Values);
pub static ERROR_POINTS: Key<usize> = Key::count("error.points", "200", Quantity::count(10.0, 2000.0))
    .under(Group::Question)
    .folded()
    .when(is_generated)
    .offered_as_factor(false);

pub const ALL: &[&Setting] = &[
    &SOURCE.setting,
    &LAW.setting,
    &SIZE.setting,
    &VARIABLE.setting,
    &SHOWN.setting,
    &DERIVATIVE.setting,
    &BETWEEN.setting,
    &SHARE.setting,
    &LOG_AXIS.setting,
    &LOWER.setting,
    &UPPER.setting,
    &MASSES.setting,
    &BINS.setting,
    &VIEW.setting,
    &AT.setting,
    &ERROR_RANGE.setting,
    &ERROR_POINTS.setting,
];
