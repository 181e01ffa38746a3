//! What a mark or a row of a table stands for, with the pen that it is drawn in.

use serde::{Deserialize, Serialize};

use super::{Dash, Ink, Pen};

/// Hiding the truth, pinning a scene and overlaying groups all go by this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// What an estimator makes of the data. It is pinned, and each group has its own.
    Estimate,
    /// The observations. Each group has its own.
    Data,
    /// What generated the data, which a lesson can hide.
    Truth,
    /// A prior is pinned like an estimate, and groups may share it.
    Prior,
    /// A bound, a zero line or a shaded range, which groups may share.
    Guide,
    /// Context such as a histogram or a likelihood, which would bury the estimates of several groups.
    Backdrop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub role: Role,
    pub pen: Pen,
}

impl Style {
    pub const TRUTH: Self = Self { role: Role::Truth, pen: Pen::new(Ink::Strong).width(5.5).opacity(0.27) };
    /// The style for one component of a true mixture.
    pub const PART_OF_TRUTH: Self = Self::TRUTH.dash(Dash::Dotted).width(1.2).opacity(0.55);
    pub const GUIDE: Self = Self::guide(Pen::MUTED.dash(Dash::Short).width(1.2));

    pub const fn estimate(pen: Pen) -> Self {
        Self { role: Role::Estimate, pen }
    }

    pub const fn data(pen: Pen) -> Self {
        Self { role: Role::Data, pen }
    }

    pub const fn prior(pen: Pen) -> Self {
        Self { role: Role::Prior, pen }
    }

    pub const fn guide(pen: Pen) -> Self {
        Self { role: Role::Guide, pen }
    }

    pub const fn backdrop(pen: Pen) -> Self {
        Self { role: Role::Backdrop, pen }
    }

    pub const fn dash(self, dash: Dash) -> Self {
        Self { pen: self.pen.dash(dash), ..self }
    }

    pub const fn width(self, width: f32) -> Self {
        Self { pen: self.pen.width(width), ..self }
    }

    pub const fn opacity(self, opacity: f32) -> Self {
        Self { pen: self.pen.opacity(opacity), ..self }
    }
}
