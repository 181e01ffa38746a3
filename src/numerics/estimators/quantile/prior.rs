//! Independent normal priors on the raw coefficients.

use nalgebra::{DMatrix, DVector};

use super::design::{Basis, Design};
use crate::stats::sample::MeanAndSd;

#[derive(Clone, Debug, PartialEq)]
pub struct CoefficientPrior {
    /// The intercept's first. `None` is flat.
    pub each: Vec<Option<MeanAndSd>>,
    /// Whether the first is instead that of the fit at the columns' means.
    pub is_centred: bool,
}

impl CoefficientPrior {
    pub fn alike(design: &Design, law: Option<MeanAndSd>) -> Self {
        Self { each: vec![law; design.basis.origin.len()], is_centred: false }
    }

    /// Around 0 for each slope, and as wide in its effect on the fit as `level` is.
    pub fn scaled(design: &Design, level: MeanAndSd) -> Self {
        let of_slope = |index| MeanAndSd { mean: 0.0, sd: level.sd / design.own_spread(index) };
        let slopes = (1..design.basis.origin.len()).map(of_slope);
        Self { each: std::iter::once(level).chain(slopes).map(Some).collect(), is_centred: true }
    }

    /// G and g such that the prior is exp(−|Gγ − g|²/2) in the design's coordinates γ.
    pub(super) fn as_rows(&self, design: &Design) -> (DMatrix<f64>, DVector<f64>) {
        let Basis { origin, matrix } = &design.basis;
        let p = origin.len();
        // The fit at the means involves only the first basis column, as the others sum to 0.
        let entry = |i: usize, j: usize| if self.is_centred && i == 0 && j > 0 { 0.0 } else { matrix[(i, j)] };
        (
            DMatrix::from_fn(p, p, |i, j| self.each[i].map_or(0.0, |law| entry(i, j) / law.sd)),
            DVector::from_fn(p, |i, _| self.each[i].map_or(0.0, |law| (law.mean - origin[i]) / law.sd)),
        )
    }
}
