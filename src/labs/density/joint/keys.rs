//! The settings of two variables.

use crate::data::keys::{column, generating, is_generated};
use crate::figure::{Dash, Pen};
use crate::setting::{Control, Estimator, Group, Key, Preset, Quantity, Scope, Settings};
use crate::words;

pub const NORMAL_RULE: &str = "normal";

words! {
    pub enum PairShape {
        None = "none",
        Tilted = "tilted",
        Clusters = "clusters",
        Banana = "banana",
        Cross = "cross",
    }
}

pub static WITH: Key<String> = column("with", Control::OtherColumn).replacing(Scope::Values);
pub static SHAPE: Key<PairShape> =
    generating(Key::choice("pairs")).folded_unless(has_two_variables).replacing(Scope::Values);
pub static AT_Y: Key<Vec<f64>> = Key::optional_list("at.y", "", Quantity::real(0.0, 1.0), 5000)
    .under(Group::Question)
    .folded()
    .when(has_two_variables)
    .following(Scope::Values)
    .offered_as_factor(false);
pub static SIZE: Key<f64> = Key::number("joint.size", "1", Quantity::positive(0.25, 4.0).within(0.01, 100.0));
/// The kernel's two SDs and its correlation, where no rule gives them.
pub static BANDWIDTH: Key<Vec<f64>> = Key::optional_list("joint.bw", "plugin", Quantity::real(0.0, 1.0), 3)
    .or_words(&[NORMAL_RULE])
    .following(Scope::Values)
    .offered_as_factor(false);
pub static ARROWS: Key<bool> = Key::flag("joint.arrows", false).never_varying();
pub static COLOURED: Key<bool> = Key::flag("joint.colour", false).never_varying();

pub static ESTIMATOR: Estimator = Estimator {
    id: "joint",
    pen: Pen::series(0).dash(Dash::Solid),
    settings: &[&SIZE.setting, &BANDWIDTH.setting, &ARROWS.setting, &COLOURED.setting],
};

pub static PRESETS: &[Preset] = &[
    Preset { name: "joint-plugin", beside: &BANDWIDTH.setting, changes: || vec![BANDWIDTH.reset(), SIZE.reset()] },
    Preset {
        name: "joint-normal",
        beside: &BANDWIDTH.setting,
        changes: || vec![BANDWIDTH.written_as(NORMAL_RULE), SIZE.reset()],
    },
];

pub fn has_two_variables(settings: &Settings) -> bool {
    if is_generated(settings) { settings.get(&SHAPE) != PairShape::None } else { !settings.get(&WITH).is_empty() }
}

pub fn has_one_variable(settings: &Settings) -> bool {
    !has_two_variables(settings)
}
