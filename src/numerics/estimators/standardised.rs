//! The columns of a design, centred and scaled, so that nothing depends on their units.

use nalgebra::DMatrix;

use crate::stats::sample::MeanAndSd;
use crate::stats::vector::dot;
use crate::stats::weights::Weights;

/// A column is redundant if the earlier ones leave less than this share of its variance.
const LEAST_OWN_VARIANCE: f64 = 1e-11;

/// A predictor, by its place, that the regression cannot use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redundant {
    Constant(usize),
    /// This predictor is a linear function of those before it.
    Collinear(usize),
}

pub struct Standardised {
    /// The intercept's column of ones comes first.
    pub columns: Vec<Vec<f64>>,
    /// The mean and SD of each column as it was given. The intercept's are 0 and 1.
    pub scales: Vec<MeanAndSd>,
    /// The mean product of each pair of columns.
    pub correlations: DMatrix<f64>,
}

/// The matrix of Σ weight·a·b over the pairs of columns.
pub fn weighted_products(columns: &[Vec<f64>], weights: &[f64]) -> DMatrix<f64> {
    let mut products = DMatrix::zeros(columns.len(), columns.len());
    for (place, column) in columns.iter().enumerate() {
        let weighted: Vec<f64> = column.iter().zip(weights).map(|(entry, weight)| entry * weight).collect();
        for (other, earlier) in columns[..=place].iter().enumerate() {
            products[(place, other)] = dot(&weighted, earlier);
            products[(other, place)] = products[(place, other)];
        }
    }
    products
}

impl Standardised {
    pub fn new(given: &[&[f64]], weights: &Weights) -> Result<Self, Redundant> {
        let shares: Vec<f64> = weights.iter().map(|weight| weight / weights.total()).collect();
        let mut columns = vec![vec![1.0; shares.len()]];
        let mut scales = vec![MeanAndSd { mean: 0.0, sd: 1.0 }];
        for (place, column) in given.iter().enumerate() {
            if column.iter().all(|&entry| entry == column[0]) {
                return Err(Redundant::Constant(place));
            }
            let scale = MeanAndSd::weighted(column, weights);
            columns.push(column.iter().map(|entry| (entry - scale.mean) / scale.sd).collect());
            scales.push(scale);
        }
        let correlations = weighted_products(&columns, &shares);
        let is_independent = |last: usize| {
            let factor = correlations.view((0, 0), (last + 1, last + 1)).into_owned().cholesky();
            factor.is_some_and(|factor| factor.l_dirty()[(last, last)].powi(2) > LEAST_OWN_VARIANCE)
        };
        match (0..given.len()).find(|&place| !is_independent(place + 1)) {
            Some(place) => Err(Redundant::Collinear(place)),
            None => Ok(Self { columns, scales, correlations }),
        }
    }
}
