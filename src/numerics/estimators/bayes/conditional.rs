//! The posterior of μ at one t = log σ. Its log density is linear between order statistics, or all but linear over short
//! pieces, so it is integrated in closed form, piece by piece from the mode outwards.

use std::f64::consts::TAU;

use super::model::StandardModel;
use super::posterior::{LocationPrior, Posterior};
use crate::stats::normal;

/// A prior's edge that lies more SDs away than this takes nothing from a normal density.
const UNCUT: f64 = 6.5;

pub struct Conditional {
    pub mode: f64,
    pub log_peak: f64,
    /// ∫dᵏ·exp(log density − `log_peak`) dμ for k = 0, 1, 2, with d = μ − `mode`.
    pub moments: [f64; 3],
    /// The part of the first of those that lies below the mode.
    mass_below_mode: f64,
    /// The log density falls by so much for each unit of the data's total deviation.
    rate: f64,
    /// The SD that the bend of the log density stands for. It is infinite where there is none.
    sd: f64,
}

impl Conditional {
    pub fn new(posterior: &Posterior, t: f64) -> Self {
        let rate = (-posterior.data.power() * t).exp();
        let mode = posterior.best_location(t);
        let prior_bend = if let LocationPrior::Normal { sd, .. } = posterior.location { sd.powi(-2) } else { 0.0 };
        let data_bend = if posterior.data.model == StandardModel::Normal { posterior.data.size() * rate } else { 0.0 };
        let (log_peak, sd) = (posterior.log_density(mode, t), (prior_bend + data_bend).sqrt().recip());
        let mass = TAU.sqrt() * sd;
        let normal =
            Self { mode, log_peak, moments: [mass, 0.0, mass * sd * sd], mass_below_mode: mass / 2.0, rate, sd };
        if normal.is_normal(posterior) {
            return normal;
        }
        let [below, above] = posterior.location.support().ends().map(|end| normal.moments_up_to(posterior, end));
        Self { moments: [0, 1, 2].map(|k| below[k] + above[k]), mass_below_mode: below[0], ..normal }
    }

    /// The part of the mass that lies below this μ.
    pub fn mass_below(&self, posterior: &Posterior, mu: f64) -> f64 {
        if self.is_normal(posterior) {
            return self.moments[0] * normal::cdf((mu - self.mode) / self.sd);
        }
        let mu = posterior.location.support().clamp(mu);
        self.mass_below_mode + self.moments_up_to(posterior, mu)[0].copysign(mu - self.mode)
    }

    fn is_normal(&self, posterior: &Posterior) -> bool {
        let support = posterior.location.support();
        let room = (self.mode - support.low).min(support.high - self.mode);
        posterior.data.model == StandardModel::Normal && room > UNCUT * self.sd
    }

    /// The moments of the stretch between the mode and `limit`.
    fn moments_up_to(&self, posterior: &Posterior, limit: f64) -> [f64; 3] {
        let Self { mode, rate, sd, .. } = *self;
        let values = &posterior.data.sorted;
        let (direction, reach) = ((limit - mode).signum(), (limit - mode).abs());
        // A normal density is taken as linear in the logarithm over pieces this short, which is right to 1e-4.
        let longest = sd / 32.0;
        let split = values.partition_point(|&x| x < mode);
        let ahead = if direction > 0.0 { values.len() - split } else { split };
        let mut moments = [0.0; 3];
        let mut passed = 0;
        let mut distance = 0.0;
        let mut height = 1.0;
        while distance < reach && height > 1e-9 {
            let next = if passed == ahead {
                f64::INFINITY
            } else if direction > 0.0 {
                values[split + passed] - mode
            } else {
                mode - values[split - 1 - passed]
            };
            let end = next.min(reach).min(distance + longest);
            let prior_slope = match posterior.location {
                LocationPrior::Normal { mean, sd } => (direction * (mode - mean) + distance.midpoint(end)) / (sd * sd),
                LocationPrior::Uniform { .. } => 0.0,
            };
            let below = if direction > 0.0 { split + passed } else { split - passed };
            let decay =
                direction * posterior.data.slope(mode + direction * distance.midpoint(end), below) * rate + prior_slope;
            let ([mass, first, second], kept) = decaying_moments(decay, end - distance);
            moments[0] += height * mass;
            moments[1] += height * direction * (first + distance * mass);
            moments[2] += height * (second + distance * (2.0 * first + distance * mass));
            passed += usize::from(end == next);
            distance = end;
            height *= kept;
        }
        moments
    }
}

/// ∫₀ᴸ xᵏ·e^(−rate·x) dx for k = 0, 1, 2, and the factor e^(−rate·L).
fn decaying_moments(rate: f64, length: f64) -> ([f64; 3], f64) {
    let fall = rate * length;
    let kept = (-fall).exp();
    // The closed forms cancel on a nearly flat piece.
    let unit = if fall.abs() < 1e-3 {
        [1.0 - fall / 2.0, 0.5 - fall / 3.0, 1.0 / 3.0 - fall / 4.0]
    } else {
        let per_fall = fall.recip();
        let mass = (1.0 - kept) * per_fall;
        let first = (mass - kept) * per_fall;
        [mass, first, (2.0 * first - kept) * per_fall]
    };
    ([unit[0] * length, unit[1] * length * length, unit[2] * length.powi(3)], kept)
}
