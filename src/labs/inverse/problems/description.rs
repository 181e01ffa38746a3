//! What the page knows of a problem before anything is computed.

use crate::labs::inverse::keys::Order;
use crate::setting::{DataKind, Quantity, Setting, Settings};

pub struct Description {
    /// Links name the problem by this, with the values of its `parameters` in brackets.
    pub id: &'static str,
    pub parameters: &'static [Quantity],
    pub data_kind: DataKind,
    /// The settings that no other problem has.
    pub settings: &'static [&'static Setting],
    /// Whether it matters how the unknown goes on beyond its window.
    pub has_edges: fn(&Settings) -> bool,
    /// The differences that Tikhonov's method penalises by default.
    pub default_order: fn(&Settings) -> Order,
    pub shows_band_by_default: bool,
    /// Whether the data are the unknown itself, only smeared, so that the two belong on one figure.
    pub has_data_like_unknown: bool,
    /// Singular values that fall as a power lie straight on log–log axes.
    pub has_power_spectrum: bool,
}

impl Description {
    pub const fn new(id: &'static str, data_kind: DataKind) -> Self {
        Self {
            id,
            parameters: &[],
            data_kind,
            settings: &[],
            has_edges: |_| false,
            default_order: |_| Order::Values,
            shows_band_by_default: true,
            has_data_like_unknown: false,
            has_power_spectrum: false,
        }
    }

    pub fn is_chosen(&self, settings: &Settings) -> bool {
        super::description(settings).id == self.id
    }
}
