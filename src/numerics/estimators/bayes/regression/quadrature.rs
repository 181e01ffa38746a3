//! The exact posterior of two coefficients and any σ, by the midpoint rule on a grid that widens towards the tails.

use nalgebra::DVector;

use super::Posterior;
use crate::stats::interval::Interval;
use crate::stats::numeric::{GOLDEN, cumulative, midpoints};
use crate::stats::sample::MeanAndSd;

const CELLS: usize = 80;
const CELLS_OF_SCALE: usize = 60;
/// The grid reaches so many SDs from the peak, for the heavy tails of few data.
const REACH: f64 = 40.0;
/// The plastic number's inverse and its square step evenly through a square.
const PLASTIC: f64 = 0.754_877_666_246_692_7;

/// Cells that are even in asinh(u/2), for a u in SDs from the peak.
struct Cells {
    range: Interval,
    count: usize,
}

impl Cells {
    fn new(support: Interval, count: usize) -> Self {
        let [low, high] = support.within(Interval::around(0.0, REACH)).ends().map(|u| (u / 2.0).asinh());
        Self { range: Interval::new(low, high), count }
    }

    /// The u at this share of the way through a cell.
    fn at(&self, cell: usize, share: f64) -> f64 {
        2.0 * (self.range.low + self.range.width() * (cell as f64 + share) / self.count as f64).sinh()
    }

    /// The log of a cell's width, up to a constant.
    fn log_width(&self, cell: usize) -> f64 {
        self.at(cell, 0.5).hypot(2.0).ln()
    }
}

/// The grid is filled in row by row, so that long work can pause.
pub struct Quadrature<'p> {
    posterior: &'p Posterior<'p>,
    cells: Cells,
    of_scale: Cells,
    /// For each cell of the coefficients so far: its misfit, and the log of its width times its prior.
    filled: Vec<(f64, f64)>,
    log_peak: f64,
}

impl<'p> Quadrature<'p> {
    /// Returns `None` for more than two coefficients.
    pub fn new(posterior: &'p Posterior<'p>) -> Option<Self> {
        let Posterior { likelihood, prior, peak, of_scale, .. } = posterior;
        let [low, high] = of_scale.support().ends().map(|t| (t - peak.log_scale) / peak.log_scale_width);
        let of_scale = if likelihood.model.has_scale() {
            Cells::new(Interval::new(low, high), CELLS_OF_SCALE)
        } else {
            Cells::new(Interval::UNBOUNDED, 1)
        };
        let log_peak = posterior.given_misfit(likelihood.misfit(peak.gamma.as_slice(), &mut []), peak.log_scale)
            - prior.penalty(peak.gamma.as_slice()).0;
        let cells = Cells::new(Interval::UNBOUNDED, CELLS);
        (likelihood.coefficients() == 2).then(|| Self { posterior, cells, of_scale, filled: Vec::new(), log_peak })
    }

    fn gamma(&self, cell: usize, shares: [f64; 2]) -> DVector<f64> {
        let deviations = vec![self.cells.at(cell % CELLS, shares[0]), self.cells.at(cell / CELLS, shares[1])];
        &self.posterior.peak.gamma + &self.posterior.peak.whitening * DVector::from_vec(deviations)
    }

    fn log_scale(&self, cell: usize, share: f64) -> f64 {
        let peak = &self.posterior.peak;
        if self.of_scale.count > 1 {
            peak.log_scale + peak.log_scale_width * self.of_scale.at(cell, share)
        } else {
            0.0
        }
    }

    /// Says whether more rows are to come.
    pub fn add_row(&mut self) -> bool {
        for cell in self.filled.len()..self.filled.len() + CELLS {
            let gamma = self.gamma(cell, [0.5; 2]);
            let log_area = self.cells.log_width(cell % CELLS) + self.cells.log_width(cell / CELLS);
            let misfit = self.posterior.likelihood.misfit(gamma.as_slice(), &mut []);
            self.filled.push((misfit, log_area - self.posterior.prior.penalty(gamma.as_slice()).0));
        }
        self.filled.len() < CELLS * CELLS
    }

    /// The mean and SD of each parameter, and `count` values that lie evenly through the posterior.
    pub fn finish(&self, count: usize) -> (Vec<MeanAndSd>, Vec<Vec<f64>>) {
        let layers = self.of_scale.count;
        // The log density is linear in the misfit, with these two terms for each layer of σ.
        let terms = |layer: usize| {
            let t = self.log_scale(layer, 0.5);
            let constant = self.posterior.given_misfit(0.0, t) + self.of_scale.log_width(layer) - self.log_peak;
            (constant, (-self.posterior.likelihood.power() * t).exp(), self.posterior.likelihood.unit * t.exp())
        };
        let terms: Vec<(f64, f64, f64)> = (0..layers).map(terms).collect();
        let masses_of = |&(misfit, log_weight): &(f64, f64)| {
            terms.iter().map(move |(constant, rate, _)| constant - rate * misfit + log_weight)
        };
        let masses: Vec<f64> =
            self.filled.iter().flat_map(masses_of).map(|log| if log > -40.0 { log.exp() } else { 0.0 }).collect();
        let below = cumulative(&masses);
        let total = below[below.len() - 1];

        let of_cells: Vec<f64> = masses.chunks(layers).map(|own| own.iter().sum::<f64>() / total).collect();
        let raw: Vec<Vec<f64>> =
            (0..of_cells.len()).map(|cell| self.posterior.likelihood.raw(&self.gamma(cell, [0.5; 2]))).collect();
        let mut moments: Vec<MeanAndSd> = (0..2).map(|place| moments_of(&of_cells, |cell| raw[cell][place])).collect();
        let of_layers: Vec<f64> =
            (0..layers).map(|layer| masses.iter().skip(layer).step_by(layers).sum::<f64>() / total).collect();
        moments.extend((layers > 1).then(|| moments_of(&of_layers, |layer| terms[layer].2)));

        let draw = |(turn, share): (usize, f64)| {
            let [across, up, inside] =
                [PLASTIC, PLASTIC * PLASTIC, GOLDEN].map(|step| (0.5 + step * turn as f64).fract());
            let cell = below.partition_point(|&sum| sum < share * total) / layers;
            let own = cumulative(&masses[cell * layers..][..layers]);
            let layer = own.partition_point(|&sum| sum < inside * own[layers - 1]);
            self.posterior.parameters_of(&self.gamma(cell, [across, up]), self.log_scale(layer, (across + up).fract()))
        };
        (moments, midpoints(0.0, 1.0, count).into_iter().enumerate().map(draw).collect())
    }
}

fn moments_of(chances: &[f64], value: impl Fn(usize) -> f64) -> MeanAndSd {
    let expected = |term: &dyn Fn(f64) -> f64| {
        chances.iter().enumerate().map(|(place, chance)| chance * term(value(place))).sum::<f64>()
    };
    let mean = expected(&|value| value);
    MeanAndSd { mean, sd: expected(&|value| (value - mean).powi(2)).sqrt() }
}
