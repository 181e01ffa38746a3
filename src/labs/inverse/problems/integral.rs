//! A signal from its running integral.

use super::Description;
use super::signal::SignalProblem;
use crate::data::keys::is_generated;
use crate::estimators::inverse::convolution::Edges;
use crate::estimators::inverse::operator::Operator;
use crate::estimators::inverse::pilot::earlier_total;
use crate::labs::inverse::keys::edges;
use crate::labs::inverse::script;
use crate::setting::DataKind;

pub static DESCRIPTION: Description =
    Description { has_edges: |settings| !is_generated(settings), ..Description::new("integral", DataKind::Series) };

pub static PROBLEM: SignalProblem = SignalProblem {
    operator: |_, _, _| Operator::integral(),
    r_matrix: |_, _, _| script::by_offset("(offset >= 0) / M"),
    allow_for_edges: |settings, priors, observations| {
        // The integral may have begun before the first row.
        if edges(settings) == Edges::Mirror {
            observations.earlier_total = earlier_total(priors, &observations.values, observations.noise_sd);
        }
    },
};
