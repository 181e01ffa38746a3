//! Wald's test that several contrasts are all 0, with their covariance from a bootstrap.

use nalgebra::{Cholesky, DVector};
use statrs::function::beta::beta_reg;

use super::design::Scatter;

#[derive(Clone, Copy, Debug)]
pub struct Wald {
    pub chi_squared: f64,
    pub p: f64,
}

impl Wald {
    /// Returns `None` if the `draws` do not vary in every direction. A covariance from so few draws is itself
    /// uncertain, so the statistic is referred to Hotelling's T² and not to χ².
    pub fn test(contrasts: &[f64], draws: &[Vec<f64>]) -> Option<Self> {
        let size = contrasts.len();
        let spare = draws.len().checked_sub(size).filter(|&spare| spare > 0 && size > 0)?;
        let mut scatter = Scatter::new(size);
        for draw in draws {
            scatter.add(draw);
        }
        let contrasts = DVector::from_column_slice(contrasts);
        let chi_squared = contrasts.dot(&Cholesky::new(scatter.covariance())?.solve(&contrasts));
        let freedom = draws.len() as f64 - 1.0;
        let share = Some(freedom / (freedom + chi_squared)).filter(|share| (0.0..=1.0).contains(share))?;
        Some(Self { chi_squared, p: beta_reg(spare as f64 / 2.0, size as f64 / 2.0, share) })
    }
}
