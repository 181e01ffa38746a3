//! The light that falls on a slit, from the light that leaves it.

use super::Description;
use super::signal::{SignalProblem, without_edges};
use crate::estimators::inverse::operator::Operator;
use crate::labs::inverse::script;
use crate::setting::DataKind;

pub static DESCRIPTION: Description = Description::new("shaw", DataKind::Series);

pub static PROBLEM: SignalProblem = SignalProblem {
    operator: |_, _, _| Operator::shaw(),
    r_matrix: |_, _, _| script::by_offset(include_str!("../../../../assets/scripts/shaw.R")),
    allow_for_edges: without_edges,
};
