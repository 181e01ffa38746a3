//! A regression's posterior, in coordinates that are 0 at its peak and have SDs of about 1.

use nalgebra::{DMatrix, DVector};

use super::prior::normals;
use super::{CoefficientPrior, Likelihood, Peak};
use crate::estimators::bayes::general::CoordinateSlices;
use crate::estimators::bayes::posterior::ScalePrior;
use crate::estimators::bayes::target::{Start, Target};
use crate::stats::chain::Chain;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::{self, FastRng};
use crate::stats::vector::{Short, short_dot};

/// What the samplers move along.
#[derive(Clone, Copy, PartialEq)]
pub enum Coordinates {
    /// Each predictor is taken less what the earlier columns explain of it, so the posterior is about round.
    Centred,
    /// The raw coefficients themselves, which make a ridge where a predictor lies far from 0.
    Raw,
}

pub struct Posterior<'a> {
    pub likelihood: &'a Likelihood,
    pub prior: CoefficientPrior,
    pub(super) of_scale: ScalePrior,
    pub peak: Peak,
    /// γ is the peak's plus this upper triangular matrix times the coordinates.
    basis: DMatrix<f64>,
}

impl<'a> Posterior<'a> {
    /// `sigma` is the prior for σ, where the model has one. The search for the peak begins at the `mle`, if there is
    /// one. Returns `None` where there is no peak that floating point can hold.
    pub fn new(
        likelihood: &'a Likelihood,
        prior: CoefficientPrior,
        sigma: Option<&Law>,
        mle: Option<&Peak>,
        coordinates: Coordinates,
    ) -> Option<Self> {
        let of_scale = match sigma {
            Some(sigma) => ScalePrior::new(sigma, likelihood.unit)?,
            None => ScalePrior::InverseGamma { shape: 0.0, scale: 0.0 },
        };
        let size = likelihood.coefficients();
        let from = mle.map_or(DVector::zeros(size), |mle| mle.gamma.clone());
        let peak = Peak::climb(likelihood, &prior, of_scale, likelihood.n - size as f64, from)?;
        let basis = match coordinates {
            Coordinates::Centred => peak.whitening.clone(),
            Coordinates::Raw => {
                let sds = DVector::from_iterator(size, peak.estimate(likelihood)[..size].iter().map(|own| own.sd));
                likelihood.to_raw().solve_upper_triangular(&DMatrix::from_diagonal(&sds))?
            }
        };
        let posterior = Self { likelihood, prior, of_scale, peak, basis };
        posterior.log_density(&vec![0.0; posterior.dimension()]).is_finite().then_some(posterior)
    }

    fn gamma_at(&self, point: &[f64]) -> Short {
        let mut gamma = Short::from_slice(self.peak.gamma.as_slice());
        for (column, along) in self.basis_columns().zip(point) {
            gamma.iter_mut().zip(column).for_each(|(gamma, entry)| *gamma += along * entry);
        }
        gamma
    }

    fn basis_columns(&self) -> impl Iterator<Item = &[f64]> {
        self.basis.as_slice().chunks_exact(self.basis.nrows())
    }

    fn log_scale_at(&self, point: &[f64]) -> f64 {
        point.get(self.basis.ncols()).map_or(0.0, |own| self.peak.log_scale + self.peak.log_scale_width * own)
    }

    /// The terms of the log density that the data have a part in, with the prior of t.
    pub(super) fn given_misfit(&self, misfit: f64, t: f64) -> f64 {
        self.of_scale.log_density(t) - self.likelihood.n * t - misfit * (-self.likelihood.power() * t).exp()
    }

    pub(super) fn parameters_of(&self, gamma: &DVector<f64>, t: f64) -> Vec<f64> {
        let mut parameters = self.likelihood.raw(gamma);
        parameters.extend(self.likelihood.model.has_scale().then(|| self.likelihood.unit * t.exp()));
        parameters
    }

    /// The parameters at these deviations from the peak, which are standard normal under its matching normal law.
    pub fn around_peak(&self, deviations: &[f64]) -> Vec<f64> {
        let gamma =
            &self.peak.gamma + &self.peak.whitening * DVector::from_column_slice(&deviations[..self.basis.ncols()]);
        self.parameters_of(&gamma, self.of_scale.support().clamp(self.log_scale_at(deviations)))
    }

    /// Draws from that normal law, in pairs that mirror each other.
    pub fn approximate_draws(&self, pairs: usize, rng: &mut FastRng) -> Vec<Vec<f64>> {
        let pair = |_| {
            let deviations = normals(self.dimension(), rng);
            [&-&deviations, &deviations].map(|own| self.around_peak(own.as_slice()))
        };
        (0..pairs).flat_map(pair).collect()
    }

    /// The row of the design at which the fitted line is surest, and which the centred coordinates pivot on.
    pub fn pivot(&self) -> Vec<f64> {
        let size = self.basis.ncols();
        let along_first = DVector::from_fn(size, |place, _| f64::from(place == 0));
        let standardised = self.peak.whitening.tr_solve_upper_triangular(&along_first).unwrap_or(along_first);
        let scales = self.likelihood.design.scales.iter();
        scales.zip(&standardised).map(|(scale, own)| scale.mean + scale.sd * own / standardised[0]).collect()
    }
}

impl<'a> Target<'a> for Posterior<'a> {
    fn dimension(&self) -> usize {
        self.basis.ncols() + usize::from(self.likelihood.model.has_scale())
    }

    fn log_density(&self, point: &[f64]) -> f64 {
        let gamma = self.gamma_at(point);
        self.given_misfit(self.likelihood.misfit(&gamma, &mut []), self.log_scale_at(point))
            - self.prior.penalty(&gamma).0
    }

    fn gradient(&self, point: &[f64], into: &mut [f64]) -> f64 {
        let (gamma, t, power) = (self.gamma_at(point), self.log_scale_at(point), self.likelihood.power());
        let mut slopes = Short::from_elem(0.0, gamma.len());
        let misfit = self.likelihood.misfit(&gamma, &mut slopes);
        let (penalty, pull) = self.prior.penalty(&gamma);
        let rate = (-power * t).exp();
        slopes.iter_mut().zip(&pull).for_each(|(slope, pull)| *slope = -rate * *slope - pull);
        into.iter_mut().zip(self.basis_columns()).for_each(|(own, column)| *own = short_dot(column, &slopes));
        if let Some(of_scale) = into.get_mut(gamma.len()) {
            *of_scale =
                self.peak.log_scale_width * (self.of_scale.slope(t) - self.likelihood.n + power * rate * misfit);
        }
        self.given_misfit(misfit, t) - penalty
    }

    fn support(&self, coordinate: usize) -> Interval {
        let [low, high] = self.of_scale.support().ends().map(|t| (t - self.peak.log_scale) / self.peak.log_scale_width);
        if coordinate < self.basis.ncols() { Interval::UNBOUNDED } else { Interval::new(low, high) }
    }

    fn point_of(&self, parameters: &[f64]) -> Vec<f64> {
        let (raw, sigma) = parameters.split_at(self.basis.ncols());
        let mut gap = self.likelihood.gamma_of(raw) - &self.peak.gamma;
        self.basis.solve_upper_triangular_mut(&mut gap);
        let of_scale =
            |sigma: &f64| ((sigma / self.likelihood.unit).ln() - self.peak.log_scale) / self.peak.log_scale_width;
        gap.iter().copied().chain(sigma.iter().map(of_scale)).collect()
    }

    fn write_parameters(&self, point: &[f64], into: &mut [f64]) {
        into.copy_from_slice(
            &self.parameters_of(&DVector::from_column_slice(&self.gamma_at(point)), self.log_scale_at(point)),
        );
    }

    fn unit(&self) -> f64 {
        1.0
    }

    fn gibbs(&self, start: &Start, rng: FastRng) -> Box<dyn Chain + '_> {
        Box::new(CoordinateSlices::new(self, start, 2.5, rng))
    }

    /// Chains start around the peak, wherever `start` lies.
    fn first_point(&self, start: &Start, rng: &mut FastRng) -> Vec<f64> {
        let deviations: Vec<f64> = (0..self.dimension()).map(|_| start.scatter * random::normal(rng)).collect();
        let point = self.point_of(&self.around_peak(&deviations)).into_iter().enumerate();
        point.map(|(place, own)| self.support(place).widened(-1e-6).clamp(own)).collect()
    }
}
