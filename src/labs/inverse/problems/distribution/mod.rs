//! The paper's problem: a density from its distribution function.

mod defaults;
mod solver;

use solver::ClosedFormSolver;

use super::{Description, Problem};
use crate::estimators::inverse::operator::Operator;
use crate::fitting::{Context, Truth, Work, laws, ties};
use crate::labs::inverse::cells::{self, Cells};
use crate::labs::inverse::equations::{Equations, Formulation, Rows};
use crate::labs::inverse::keys::CELLS;
use crate::labs::inverse::matrices::Matrix;
use crate::labs::inverse::script;
use crate::msg;
use crate::report::Report;
use crate::setting::{DataKind, Group, Key, Quantity, Scope, Settings, Units};
use crate::stats::random::Streams;
use crate::text::Outcome;

pub static DESCRIPTION: Description = Description {
    settings: &[&NOISE.setting, &BASELINE.setting],
    shows_band_by_default: false,
    has_power_spectrum: true,
    ..Description::new("cdf", DataKind::Sample)
};
pub static PROBLEM: FromDistribution = FromDistribution;

pub static NOISE: Key<f64> = Key::number("noise", "0", Quantity::positive(1e-6, 0.1).within(0.0, 10.0))
    .under(Group::Source)
    .when(is_chosen)
    .following(Scope::Values);
static BASELINE: Key<Option<bool>> = Key::automatic_choice("baseline").folded().when(is_chosen);
pub static STEPS: Key<usize> = Key::count("bregman.steps", "50", Quantity::count(1.0, 500.0)).when(is_chosen);
/// The iteration diverges for an α of 2 or more.
pub static ALPHA: Key<f64> =
    Key::number("bregman.alpha", "0.8", Quantity::real(0.05, 1.9).within(0.001, 1.99)).when(is_chosen);
pub static THRESHOLD: Key<f64> =
    Key::number("bregman.mu", "0.005", Quantity::positive(1e-4, 1.0).within(0.0, 100.0)).when(is_chosen);

pub fn is_chosen(settings: &Settings) -> bool {
    DESCRIPTION.is_chosen(settings)
}

pub struct FromDistribution;

impl Problem for FromDistribution {
    fn truth(&self, settings: &Settings, streams: Streams) -> Outcome<Truth> {
        laws::chosen_law(settings, streams)
    }

    fn equations<'a>(&'a self, cx: &'a Context) -> Work<'a, Equations<'a>> {
        Box::pin(async move {
            let cells = Cells::new(cx, None)?;
            let solver = ClosedFormSolver::new(cx, &cells);
            let grid = cells.grid.clone();
            let upper_ends = grid.centres.iter().map(|centre| centre + grid.width / 2.0).collect();
            let formulation = Formulation {
                rows: Rows {
                    figure: "distribution",
                    places: upper_ends,
                    ..Rows::at_cells(&grid, msg!("axis.distribution"))
                },
                matrix: Some(Matrix::BuiltIn { operator: Operator::sums(), cells: grid.count() }),
                grid: grid.into(),
                cells: Some(cells),
                r_matrix: script::by_offset("(offset >= 0) * 1"),
            };
            Ok(Equations::new(cx, formulation, solver))
        })
    }

    fn describe_controls(&self, cx: &Context, report: &mut Report) {
        // The closed form is not held to the limit of a dense SVD.
        report.hint(&CELLS).measured_in(Units::default());
        cells::describe_controls(cx, None, report);
    }

    fn warn_of_data(&self, cx: &Context, report: &mut Report) {
        ties::warn(cx, report);
    }
}
