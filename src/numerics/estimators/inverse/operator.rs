//! The built-in matrices, on the midpoints of equal cells of [0, 1].

use std::f64::consts::PI;
use std::rc::Rc;

use nalgebra::DMatrix;

use super::convolution::{Edges, Smear};
use crate::stats::numeric::midpoints;

#[derive(Clone, PartialEq)]
pub enum Operator {
    /// A convolution is told apart because its SVD may be known in closed form.
    Convolution {
        smear: Smear,
        edges: Edges,
    },
    Formula(Formula),
}

/// Makes a matrix for any number of cells. Two formulas with the same name must make the same matrices.
#[derive(Clone)]
pub struct Formula {
    name: String,
    matrix: Rc<dyn Fn(usize) -> DMatrix<f64>>,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// `entry` is given how many cells the row lies past the column.
fn by_offset(cells: usize, entry: impl Fn(f64) -> f64) -> DMatrix<f64> {
    let entries: Vec<f64> = (1..2 * cells).map(|place| entry(place as f64 - cells as f64)).collect();
    DMatrix::from_fn(cells, cells, |i, j| entries[cells - 1 + i - j])
}

fn shaw(cells: usize) -> DMatrix<f64> {
    let angles = midpoints(-PI / 2.0, PI / 2.0, cells);
    let cosines: Vec<f64> = angles.iter().map(|angle| angle.cos()).collect();
    let phases: Vec<f64> = angles.iter().map(|angle| PI * angle.sin()).collect();
    let turns: Vec<(f64, f64)> = phases.iter().map(|phase| phase.sin_cos()).collect();
    DMatrix::from_fn(cells, cells, |i, j| {
        let u = phases[i] + phases[j];
        // The sum formula spares a sine for each entry, but loses digits near 0.
        let sine = if u.abs() < 0.1 { u.sin() } else { turns[i].0 * turns[j].1 + turns[i].1 * turns[j].0 };
        let sinc = if u == 0.0 { 1.0 } else { sine / u };
        PI / cells as f64 * ((cosines[i] + cosines[j]) * sinc).powi(2)
    })
}

impl Operator {
    pub fn formula(name: impl Into<String>, matrix: impl Fn(usize) -> DMatrix<f64> + 'static) -> Self {
        Self::Formula(Formula { name: name.into(), matrix: Rc::new(matrix) })
    }

    /// The vertical pull of a line of mass at this depth.
    pub fn gravity(depth: f64) -> Self {
        Self::formula(format!("gravity({depth})"), move |cells| {
            let step = 1.0 / cells as f64;
            by_offset(cells, |offset| depth * step / depth.hypot(offset * step).powi(3))
        })
    }

    /// Light through a slit (Shaw 1972).
    pub fn shaw() -> Self {
        Self::formula("shaw", shaw)
    }

    pub fn integral() -> Self {
        Self::formula("integral", |cells| by_offset(cells, |offset| f64::from(offset >= 0.0) / cells as f64))
    }

    /// The lower triangle of ones.
    pub fn sums() -> Self {
        Self::formula("sums", |cells| by_offset(cells, |offset| f64::from(offset >= 0.0)))
    }

    pub fn matrix(&self, cells: usize) -> DMatrix<f64> {
        match self {
            Self::Convolution { smear, edges: Edges::Zero } => by_offset(cells, |offset| smear.weight(offset)),
            Self::Convolution { smear, edges: Edges::Mirror } => smear.mirrored_matrix(cells),
            Self::Formula(formula) => (formula.matrix)(cells),
        }
    }
}
