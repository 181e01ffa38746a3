//! A first solution that needs no tuning. The default k and λ are those whose solutions lie nearest to it.
//!
//! The unknown is a sum of cosine waves with independent normal amplitudes of SD τ·decay(j), and b = Kx + white noise of SD σ.
//! The decay, τ and any unknown σ maximise the marginal likelihood of b.
//! The pilot is the posterior mean, damped a little further.

use nalgebra::{DMatrix, DVector};

use super::convolution::{Smear, cosine_waves};
use super::dense::squared_distance;
use super::triplets::Triplets;
use crate::stats::interval::Interval;
use crate::stats::matrix::{combined, projected};
use crate::stats::numeric::{argmin, gaps};

/// How the SD of wave j's amplitude falls with j: not at all, as in a random walk, as in a spline, and as in a smooth hump.
pub const DECAYS: [fn(f64) -> f64; 4] = [|_| 1.0, |j| j.recip(), |j| j.powi(-3), |j| ((1.0 - j) / 3.0).exp()];
/// The constant wave's variance, beside the first half-wave's.
const LEVEL_VARIANCE: f64 = 10.0;
/// What noise must gain in log likelihood before b is taken for inexact. A well-posed system could otherwise have its
/// whole solution put down to noise.
const PRICE_OF_NOISE: f64 = 3.0;
/// The pilot is damped by so many times the likeliest σ/τ, since too little damping costs far more than too much.
const CAUTION: f64 = 2.0;
/// The factor from each ratio σ/τ that is tried to the next.
const RATIO_STEP: f64 = 0.7;

/// The cosine waves, one to a column from the smoothest: as the unknown has them, and as b shows them.
pub struct Waves {
    unknown: DMatrix<f64>,
    observed: DMatrix<f64>,
}

/// For one decay, the SVD of the map from standardised amplitudes to b, with the right vectors carried back to x.
pub struct Prior(Triplets);

pub struct Pilot {
    pub solution: Vec<f64>,
    /// 0 where b is taken as exact.
    pub noise_sd: f64,
    pub log_likelihood: f64,
}

impl Waves {
    pub fn through(matrix: &DMatrix<f64>) -> Self {
        let unknown = cosine_waves(matrix.ncols());
        Self { observed: matrix * &unknown, unknown }
    }

    /// The waves for a signal that goes on past its window. Mirrored, a slope at an end would be a kink, which the
    /// pilot could only explain by ringing.
    pub fn past_window(smear: Smear, cells: usize) -> Self {
        let margin = ((4.0 * smear.sd()).ceil() as usize).min(cells);
        let wide = smear.mirrored_triplets(cells + 2 * margin);
        let unknown = wide.right.view((margin, 0), (cells, wide.rank().max(1))).into_owned();
        Self { observed: unknown.map_with_location(|_, j, entry| entry * wide.values[j]), unknown }
    }

    pub fn prior(&self, decay: fn(f64) -> f64) -> Option<Prior> {
        let sd = |j: usize| if j == 0 { LEVEL_VARIANCE.sqrt() } else { decay(j as f64) };
        // The last waves add only rounding error to b, and would take much of the SVD's time.
        let sizes: Vec<f64> = self.observed.column_iter().zip(0..).map(|(wave, j)| sd(j) * wave.norm()).collect();
        let least = f64::EPSILON * sizes.iter().copied().fold(0.0, f64::max);
        let sds: Vec<f64> = (0..=sizes.iter().rposition(|&size| size > least)?).map(sd).collect();
        let scaled = |waves: &DMatrix<f64>| waves.columns(0, sds.len()).map_with_location(|_, j, entry| entry * sds[j]);
        let triplets = Triplets::of_waves(&scaled(&self.observed))?;
        Some(Prior(Triplets { right: scaled(&self.unknown) * &triplets.right, ..triplets }))
    }
}

/// One choice of σ/τ under one prior.
struct Candidate {
    ratio: f64,
    noise_sd: f64,
    log_likelihood: f64,
}

impl Prior {
    /// The likeliest pilot under this prior.
    fn fit(&self, data: &[f64], stated_sd: Option<f64>) -> Pilot {
        let Triplets { left, values, right } = &self.0;
        let parts = projected(left, data);
        let rows = data.len() as f64;
        let spare_rows = rows - values.len() as f64;
        let unexplained = squared_distance(data, &combined(left, parts.iter().copied()));
        // Where σ is not given, τ is at its likeliest.
        let candidate = |ratio: f64, noise_sd: Option<f64>| {
            let variances = || values.iter().map(|value| value * value + ratio * ratio);
            let squares = parts.iter().zip(variances()).map(|(part, variance)| part * part / variance).sum::<f64>()
                + spare_rows.min(1.0) * unexplained / (ratio * ratio);
            let log_determinant = variances().map(f64::ln).sum::<f64>() + 2.0 * spare_rows * ratio.ln();
            let scale = noise_sd.map_or(squares / rows, |sd| (sd / ratio).powi(2)).max(f64::MIN_POSITIVE);
            let log_likelihood = -(rows * scale.ln() + log_determinant + squares / scale) / 2.0;
            Candidate { ratio, noise_sd: noise_sd.unwrap_or(ratio * scale.sqrt()), log_likelihood }
        };
        let least = self.0.rounding_error();
        let exact = Candidate { noise_sd: 0.0, ..candidate(least, None) };
        let ratios = std::iter::successors(Some(100.0 * values[0]), |ratio| Some(ratio * RATIO_STEP));
        let noisy = ratios.take_while(|&ratio| ratio > least).map(|ratio| candidate(ratio, stated_sd));
        let best = match noisy.max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood)) {
            Some(noisy) if stated_sd.is_some_and(|sd| sd > 0.0) => noisy,
            Some(noisy) if stated_sd.is_none() && noisy.log_likelihood - PRICE_OF_NOISE > exact.log_likelihood => {
                Candidate { log_likelihood: noisy.log_likelihood - PRICE_OF_NOISE, ..noisy }
            }
            _ => exact,
        };
        let amplitudes = parts
            .iter()
            .zip(values)
            .map(|(part, value)| part * value / (value * value + (CAUTION * best.ratio).powi(2)));
        Pilot { solution: combined(right, amplitudes), noise_sd: best.noise_sd, log_likelihood: best.log_likelihood }
    }
}

impl Pilot {
    /// There must be at least one prior.
    pub fn new(priors: &[Prior], data: &[f64], stated_sd: Option<f64>) -> Self {
        let fits = priors.iter().map(|prior| prior.fit(data, stated_sd));
        fits.max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood)).expect("there is a prior")
    }

    /// Damped towards a `guess` of the solution, and not towards 0.
    pub fn around(guess: Vec<f64>, matrix: &DMatrix<f64>, priors: &[Prior], data: &[f64], sd: Option<f64>) -> Self {
        let guess = DVector::from_vec(guess);
        let unexplained = DVector::from_column_slice(data) - matrix * &guess;
        let rest = Self::new(priors, unexplained.as_slice(), sd);
        Self { solution: guess.iter().zip(&rest.solution).map(|(guess, rest)| guess + rest).collect(), ..rest }
    }
}

/// What a running integral had reached before its window. It is 0 unless the first value is far more than a step.
pub fn earlier_total(priors: &[Prior], data: &[f64], stated_sd: Option<f64>) -> f64 {
    let [first, second, ..] = *data else { return 0.0 };
    let steps = gaps(data);
    let usual_step = (steps.iter().map(|step| step * step).sum::<f64>() / steps.len() as f64).sqrt();
    if first.abs() <= 4.0 * usual_step.max((second - first).abs()) {
        return 0.0;
    }
    let totals = Interval::around(first, 2.0 * usual_step).points(21);
    let rest = |total: f64| data.iter().map(|value| value - total).collect::<Vec<_>>();
    let misfits: Vec<f64> =
        totals.iter().map(|&total| -Pilot::new(priors, &rest(total), stated_sd).log_likelihood).collect();
    totals[argmin(&misfits).unwrap_or(0)]
}
