//! The mass along a buried line, from its pull at the surface.

use super::Description;
use super::signal::{SignalProblem, without_edges};
use crate::estimators::inverse::operator::Operator;
use crate::labs::inverse::script;
use crate::script::r_number;
use crate::setting::{DataKind, Quantity};

pub static DESCRIPTION: Description = Description {
    parameters: &[Quantity::positive(0.03, 1.0).within(1e-3, 100.0).named("depth", 0.25)],
    ..Description::new("gravity", DataKind::Series)
};

pub static PROBLEM: SignalProblem = SignalProblem {
    operator: |_, depth, _| Operator::gravity(depth[0]),
    r_matrix: |_, depth, _| script::by_offset(&format!("{0} / ({0}^2 + (offset / M)^2)^1.5 / M", r_number(depth[0]))),
    allow_for_edges: without_edges,
};
