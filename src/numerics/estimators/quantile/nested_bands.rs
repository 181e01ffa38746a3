//! [`Band`]s around a posterior's mode, one inside the other, so that a chain's step goes over few of a large table's rows.

use nalgebra::{Cholesky, DMatrix, DVector};

use super::band::{Band, LEAST_NARROWED, clearances};
use super::model::QuantileModel;
use super::regression::Regression;

/// The narrowest band reaches at least this many posterior SDs in every direction.
const REACH: f64 = 2.5;
/// Each band's radius over that of the narrowest.
const WIDTHS: [f64; 4] = [1.0, 2.0, 4.0, 8.0];
const MOST_STEPS: usize = 60;

pub struct NestedBands {
    pub centre: DVector<f64>,
    /// This is about the posterior's SD in its widest direction, but no more than the 1 that δ is scaled for.
    pub spread: f64,
    /// The narrowest first. There are none where they would not help.
    bands: Vec<Band>,
}

/// The log posterior at a fixed σ.
struct Surface<'a> {
    model: &'a QuantileModel,
    norms: &'a [f64],
    sigma: f64,
}

impl Surface<'_> {
    /// The log posterior, up to a constant.
    fn height(&self, delta: &DVector<f64>) -> f64 {
        let Self { model, sigma, .. } = self;
        model.log_prior(delta.as_slice()) - model.regression.loss(delta.as_slice(), model.tau, &mut Vec::new()) / sigma
    }

    /// The gradient and the precision, with the loss's kinks rounded off over a band.
    fn derivatives(&self, delta: &DVector<f64>, radius: f64) -> (DVector<f64>, DMatrix<f64>) {
        let Self { model, norms, sigma } = *self;
        let clearances = clearances(&model.regression, norms, delta.as_slice());
        let score = |clearance: &f64| model.tau - 0.5 + 0.5 * (clearance / radius).clamp(-1.0, 1.0);
        let scores: Vec<f64> = clearances.iter().map(score).collect();
        let bend = |(clearance, norm): (&f64, &f64)| f64::from(clearance.abs() <= radius) / (2.0 * radius * norm);
        let bends: Vec<f64> = clearances.iter().zip(norms).map(bend).collect();
        let gradient = model.regression.x.project(&scores) / sigma + &model.prior_pull - &model.prior_precision * delta;
        (gradient, model.regression.x.gram(&bends) / sigma + &model.prior_precision)
    }

    /// Moves by the whole `step`, or by the first of its halves that leads clearly up and is no shorter than `least`.
    fn climb(&self, from: &DVector<f64>, step: DVector<f64>, least: f64) -> Option<DVector<f64>> {
        let start = self.height(from);
        let steps = std::iter::successors(Some(step), |step| Some(step / 2.0))
            .take(MOST_STEPS)
            .take_while(|step| step.norm() > least);
        steps.map(|step| from + step).find(|to| self.height(to) > start + 0.5)
    }
}

impl NestedBands {
    /// Returns `None` for a small table, or if the mode is not found. Newton's method looks for it, since a firm prior
    /// can put it far from δ = 0.
    pub fn at_mode(model: &QuantileModel) -> Option<Self> {
        let whole = Some(&model.regression).filter(|whole| whole.y.len() >= LEAST_NARROWED)?;
        let norms = &whole.x.norms();
        let mut centre = DVector::zeros(model.size());
        let mut radius = 1.2 * REACH;
        for steps in 0..MOST_STEPS {
            let sigma = model.sigma_for(whole.loss(centre.as_slice(), model.tau, &mut Vec::new()));
            let surface = Surface { model, norms, sigma };
            let (gradient, precision) = surface.derivatives(&centre, radius);
            let needed = REACH / precision.symmetric_eigenvalues().min().max(0.0).sqrt();
            if needed > radius {
                radius = (1.2 * needed).min(3.0 * radius);
                continue;
            }
            let step = Cholesky::new(precision)?.solve(&gradient);
            if let Some(higher) = surface.climb(&centre, step, radius / 20.0) {
                centre = higher;
            } else if radius > 2.0 * needed && steps < MOST_STEPS / 2 {
                radius = (1.2 * needed).max(radius / 3.0);
            } else {
                return Some(Self::around(whole, centre, radius));
            }
        }
        None
    }

    /// Each band is cut from the next wider one, which has far fewer rows than the whole.
    fn around(whole: &Regression, centre: DVector<f64>, radius: f64) -> Self {
        let mut bands: Vec<Band> = Vec::new();
        for width in WIDTHS.into_iter().rev() {
            let wider = bands.first().map_or(whole, |band| &band.rows);
            let band = Band::new(wider, &clearances(wider, &wider.x.norms(), centre.as_slice()), width * radius);
            bands.insert(0, band);
        }
        bands.retain(|band| 2 * band.rows.y.len() < whole.y.len());
        Self { centre, spread: (radius / REACH).min(1.0), bands }
    }

    pub fn narrowest(&self) -> Option<&Regression> {
        self.bands.first().map(|band| &band.rows)
    }

    /// The narrowest band whose loss at `delta` is sure to be that of all the rows.
    pub fn exact_at(&self, delta: &[f64]) -> Option<&Regression> {
        let square =
            || delta.iter().zip(self.centre.as_slice()).map(|(own, centre)| (own - centre).powi(2)).sum::<f64>();
        self.bands.iter().find(|band| square() <= band.radius.powi(2)).map(|band| &band.rows)
    }
}
