//! A signal seen through a Gaussian blur.

use super::Description;
use super::signal::SignalProblem;
use crate::estimators::inverse::convolution::{Edges, Smear};
use crate::estimators::inverse::operator::Operator;
use crate::labs::inverse::keys::{Order, edges};
use crate::labs::inverse::script;
use crate::setting::{DataKind, Quantity};
use crate::stats::sample::mean;

pub static DESCRIPTION: Description = Description {
    parameters: &[Quantity::positive(0.005, 0.2).within(1e-4, 10.0).named("width", 0.03)],
    has_edges: |_| true,
    has_data_like_unknown: true,
    // A signal that goes on beyond its window may lie on a baseline, which a penalty on values would pull down.
    default_order: |settings| if edges(settings) == Edges::Mirror { Order::Slopes } else { Order::Values },
    ..Description::new("blur", DataKind::Series)
};

pub static PROBLEM: SignalProblem = SignalProblem {
    operator: |settings, width, cells| Operator::Convolution { smear: smear(width[0], cells), edges: edges(settings) },
    r_matrix: |settings, width, cells| script::convolution(smear(width[0], cells), edges(settings)),
    allow_for_edges: |settings, _, observations| {
        // A blur leaves a baseline as it is, and however high that lies, it says nothing of the rest.
        if edges(settings) == Edges::Mirror {
            observations.baseline = mean(&observations.values);
        }
    },
};

fn smear(width: f64, cells: usize) -> Smear {
    Smear::Blur { sd: width * cells as f64 }
}
