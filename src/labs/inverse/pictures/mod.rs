//! A picture's equations, its figures and its files.

pub mod figures;
pub mod files;
mod observation;
mod solver;
mod subjects;

pub use observation::Observation;
use solver::PictureSolver;

use super::equations::{Equations, Formulation, Rows};
use crate::fitting::Context;
use crate::msg;
use crate::text::Outcome;

pub fn equations(cx: &Context) -> Outcome<Equations<'_>> {
    let observation = Observation::of_scene(cx)?;
    let formulation = Formulation {
        grid: observation.grid.clone(),
        cells: None,
        rows: Rows::numbered(0, msg!("series.blurred-picture")),
        matrix: None,
        r_matrix: files::r_blur(&cx.settings),
    };
    let equations = Equations::new(cx, formulation, PictureSolver(observation.clone()));
    Ok(Equations { picture: Some(observation), ..equations })
}
