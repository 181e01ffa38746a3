//! The data of a regression, and their total misfit A.

use nalgebra::{DMatrix, DVector};
use wide::f64x4;

use crate::estimators::bayes::model::StandardModel;
use crate::estimators::standardised::{Standardised, weighted_products};
use crate::stats::sample::MeanAndSd;
use crate::stats::vector::{dot, exp_as_fraction};
use crate::stats::weights::Weights;

/// Reweighting treats a smaller residual as this large, in SDs of the response.
const LEAST_RESIDUAL: f64 = 1e-9;

/// No factor is below ½, so a product of four times as many cannot underflow.
const MOST_FACTORS: usize = 250;
/// A linear predictor is held within this of 0, where its exponential is finite.
const FARTHEST: f64x4 = f64x4::splat(600.0);

pub struct Likelihood {
    pub model: StandardModel,
    pub design: Standardised,
    /// The raw linear predictor is `level` plus `unit` times the standardised one.
    pub level: f64,
    pub unit: f64,
    /// The sum of the weights.
    pub n: f64,
    /// Measurements are standardised, and counts are weighted.
    response: Vec<f64>,
    /// The weights, times any trials or exposure.
    sizes: Vec<f64>,
    /// Whether every size is 1, as for single answers without weights.
    has_unit_sizes: bool,
    /// Four rows at a time: their columns, then their responses and their sizes.
    blocks: Vec<f64x4>,
    /// The normal model's best γ and its A there, from which A follows anywhere without the rows.
    least_squares: Option<(DVector<f64>, f64)>,
}

impl Likelihood {
    pub fn new(
        model: StandardModel,
        design: Standardised,
        y: &[f64],
        exposure: Option<&[f64]>,
        weights: &Weights,
    ) -> Self {
        let mut sizes = exposure.map_or(weights.iter().collect(), |exposure| weights.applied_to(exposure).into_owned());
        let (level, unit, response) = if model.has_scale() {
            let MeanAndSd { mean, sd } = MeanAndSd::weighted(y, weights);
            (mean, sd, y.iter().map(|y| (y - mean) / sd).collect())
        } else if model == StandardModel::Poisson {
            let counts = weights.applied_to(y).into_owned();
            // Half an event keeps the level finite where there was none.
            let rate = (counts.iter().sum::<f64>() + 0.5) / sizes.iter().sum::<f64>();
            sizes.iter_mut().for_each(|size| *size *= rate);
            (rate.ln(), 1.0, counts)
        } else {
            (0.0, 1.0, weights.applied_to(y).into_owned())
        };
        let mut blocks = Vec::new();
        for first in (0..y.len()).step_by(4) {
            let four = |values: &Vec<f64>| {
                f64x4::from_array(std::array::from_fn(|row| values.get(first + row).copied().unwrap_or(0.0)))
            };
            blocks.extend(design.columns.iter().chain([&response, &sizes]).map(four));
        }
        let has_unit_sizes = sizes.iter().all(|&size| size == 1.0);
        let mut likelihood = Self {
            model,
            design,
            level,
            unit,
            n: weights.total(),
            response,
            sizes,
            has_unit_sizes,
            blocks,
            least_squares: None,
        };
        likelihood.least_squares = (model == StandardModel::Normal).then(|| likelihood.solve_least_squares()).flatten();
        likelihood
    }

    fn solve_least_squares(&self) -> Option<(DVector<f64>, f64)> {
        let mut slopes = DVector::zeros(self.coefficients());
        self.misfit(&vec![0.0; self.coefficients()], slopes.as_mut_slice());
        let best = -self.information().cholesky()?.solve(&slopes);
        let least = self.misfit(best.as_slice(), &mut []);
        Some((best, least))
    }

    pub fn coefficients(&self) -> usize {
        self.design.columns.len()
    }

    /// About how many numbers one evaluation goes over.
    pub fn cost(&self) -> usize {
        self.coefficients() * if self.least_squares.is_some() { self.coefficients() } else { self.response.len() }
    }

    /// The power k to which residuals are raised, or 0 without a scale.
    pub fn power(&self) -> f64 {
        match self.model {
            StandardModel::Normal => 2.0,
            StandardModel::Laplace => 1.0,
            _ => 0.0,
        }
    }

    /// `term` gives a row's misfit and its slope, from its linear predictor, its response and its size.
    #[inline(always)]
    fn sum(&self, gamma: &[f64], slopes: &mut [f64], term: impl FnMut(f64x4, f64x4, f64x4) -> (f64x4, f64x4)) -> f64 {
        // A known length lets the compiler keep a single predictor's sums in registers.
        match gamma {
            &[intercept, slope] => self.sum_into(&[intercept, slope], &mut [f64x4::ZERO; 2], slopes, term),
            _ => self.sum_into(gamma, &mut vec![f64x4::ZERO; slopes.len()], slopes, term),
        }
    }

    #[inline(always)]
    fn sum_into(
        &self,
        gamma: &[f64],
        sums: &mut [f64x4],
        slopes: &mut [f64],
        mut term: impl FnMut(f64x4, f64x4, f64x4) -> (f64x4, f64x4),
    ) -> f64 {
        let mut total = f64x4::ZERO;
        for block in self.blocks.chunks_exact(gamma.len() + 2) {
            let predictor = block.iter().zip(gamma).fold(f64x4::ZERO, |sum, (&column, &gamma)| sum + column * gamma);
            let (misfit, slope) = term(predictor, block[gamma.len()], block[gamma.len() + 1]);
            total += misfit;
            sums.iter_mut().zip(block).for_each(|(sum, &column)| *sum += slope * column);
        }
        slopes.iter_mut().zip(sums).for_each(|(slope, sum)| *slope = sum.reduce_add());
        total.reduce_add()
    }

    /// A(γ). Its gradient goes into `slopes`, unless that is empty.
    pub fn misfit(&self, gamma: &[f64], slopes: &mut [f64]) -> f64 {
        if let Some((best, least)) = &self.least_squares {
            let gap = DVector::from_column_slice(gamma) - best;
            let pull = &self.design.correlations * &gap * self.n;
            slopes.copy_from_slice(&pull.as_slice()[..slopes.len()]);
            return least + pull.dot(&gap) / 2.0;
        }
        match self.model {
            StandardModel::Normal => {
                self.sum(gamma, slopes, |eta, y, size| (size * (eta - y) * (eta - y) * 0.5, size * (eta - y)))
            }
            StandardModel::Laplace => {
                self.sum(gamma, slopes, |eta, y, size| (size * (eta - y).abs(), size.copysign(eta - y)))
            }
            StandardModel::Poisson => self.sum(
                gamma,
                slopes,
                #[inline(always)]
                |eta, y, size| {
                    let (numerator, denominator) = exp_as_fraction(eta.fast_min(FARTHEST).fast_max(-FARTHEST));
                    let mean = size * (numerator / denominator);
                    (mean - y * eta, mean - y)
                },
            ),
            StandardModel::Bernoulli if self.has_unit_sizes => self.misfit_of_single_answers(gamma, slopes),
            StandardModel::Bernoulli => self.sum(
                gamma,
                slopes,
                #[inline(always)]
                |eta, y, size| {
                    let (likelier, chance) = chances(eta);
                    (size * (eta.fast_max(f64x4::ZERO) - likelier.ln()) - y * eta, size * chance - y)
                },
            ),
        }
    }

    /// Logarithms are the slow part, so one is taken of the product of many rows' factors.
    fn misfit_of_single_answers(&self, gamma: &[f64], slopes: &mut [f64]) -> f64 {
        let log_of = |product: f64x4| product.to_array().iter().product::<f64>().ln();
        // Each row that only fills up the last block has the factor ½.
        let fillers = self.sizes.len().next_multiple_of(4) - self.sizes.len();
        let (mut product, mut factors, mut logarithms) = (f64x4::ONE, 0, fillers as f64 * std::f64::consts::LN_2);
        let rest = self.sum(
            gamma,
            slopes,
            #[inline(always)]
            |eta, y, _| {
                let (likelier, chance) = chances(eta);
                product *= likelier;
                factors += 1;
                if factors == MOST_FACTORS {
                    logarithms += log_of(product);
                    (product, factors) = (f64x4::ONE, 0);
                }
                (eta.fast_max(f64x4::ZERO) - y * eta, chance - y)
            },
        );
        rest - logarithms - log_of(product)
    }

    /// The expected curvature of A for measurements, at σ = 1.
    pub(super) fn information(&self) -> DMatrix<f64> {
        &self.design.correlations * self.n
    }

    /// The curvature of A at γ. Under the Laplace model it is that of the parabola that touches A from above, so
    /// that Newton's steps are those of reweighted least squares.
    pub(super) fn curvature(&self, gamma: &[f64]) -> DMatrix<f64> {
        if self.model == StandardModel::Normal {
            return self.information();
        }
        let of_row = |row: usize| {
            let eta: f64 = self.design.columns.iter().zip(gamma).map(|(column, gamma)| column[row] * gamma).sum();
            let link = self.model.link();
            self.sizes[row]
                * match self.model {
                    StandardModel::Laplace => (eta - self.response[row]).abs().max(LEAST_RESIDUAL).recip(),
                    _ => link.stretch(link.backward(eta)),
                }
        };
        weighted_products(&self.design.columns, &(0..self.response.len()).map(of_row).collect::<Vec<_>>())
    }

    /// The raw coefficients are this matrix times γ, with `level` added to the intercept.
    pub fn to_raw(&self) -> DMatrix<f64> {
        let scales = &self.design.scales;
        let entry = |row: usize, column: usize| match row {
            _ if row == column => 1.0,
            0 => -scales[column].mean,
            _ => 0.0,
        };
        DMatrix::from_fn(scales.len(), scales.len(), |row, column| self.unit * entry(row, column) / scales[column].sd)
    }

    pub fn raw(&self, gamma: &DVector<f64>) -> Vec<f64> {
        let mut raw: Vec<f64> =
            gamma.iter().zip(&self.design.scales).map(|(gamma, scale)| self.unit * gamma / scale.sd).collect();
        raw[0] += self.level - dot(&raw, &self.means());
        raw
    }

    pub fn gamma_of(&self, raw: &[f64]) -> DVector<f64> {
        let mut gamma = DVector::from_fn(self.coefficients(), |place, _| raw[place] * self.design.scales[place].sd);
        gamma[0] += dot(raw, &self.means()) - self.level;
        gamma / self.unit
    }

    fn means(&self) -> Vec<f64> {
        self.design.scales.iter().map(|scale| scale.mean).collect()
    }
}

/// From log odds: the chance of the likelier outcome, whose log is always finite, and the chance of a success.
#[inline(always)]
fn chances(log_odds: f64x4) -> (f64x4, f64x4) {
    let (likely, unlikely) = exp_as_fraction(log_odds.abs().fast_min(FARTHEST));
    let likelier = likely / (likely + unlikely);
    (likelier, (likelier - 0.5).flipsign(log_odds) + 0.5)
}
