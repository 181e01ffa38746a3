//! [`Band`]s around a posterior's mode, one inside the other, so that a chain's step goes over few of a large table's rows.

use nalgebra::{Cholesky, DMatrix, DVector};

use super::band::{Band, LEAST_NARROWED, clearances, norms, pooled};
use super::design::Regression;
use super::model::Model;
use crate::stats::random::{self, Purpose, Streams};

/// The narrowest band reaches at least this many posterior SDs in every direction.
const REACH: f64 = 2.5;
/// Each band's radius over that of the narrowest.
const WIDTHS: [f64; 4] = [1.0, 2.0, 4.0, 8.0];
/// More than a million rows without ties leave in the band.
const MOST_UNPOOLED: usize = 5000;
const MOST_STEPS: usize = 40;

pub struct Nest {
    pub centre: DVector<f64>,
    /// The narrowest first. There are none where they would not help.
    bands: Vec<Band>,
    /// Fewer rows than the narrowest band has, where that holds a large tie.
    pooled: Option<Regression>,
}

/// Of the log posterior, with the loss's kinks rounded off over a band.
struct Curvature {
    /// Its lower triangle.
    precision: DMatrix<f64>,
    slope: DVector<f64>,
}

impl Curvature {
    fn at(model: &Model, centre: &DVector<f64>, clearances: &[f64], norms: &[f64], radius: f64) -> Self {
        let whole = &model.regression;
        let sigma = model.sigma_for(whole.loss(centre.as_slice(), model.tau, &mut Vec::new()));
        let bend = |(clearance, norm): (&f64, &f64)| f64::from(clearance.abs() <= radius) / (2.0 * radius * norm);
        let bends: Vec<f64> = clearances.iter().zip(norms).map(bend).collect();
        let score = |clearance: &f64| model.tau - 0.5 + 0.5 * (clearance / radius).clamp(-1.0, 1.0);
        let scores: Vec<f64> = clearances.iter().map(score).collect();
        Self {
            precision: whole.gram(&bends) / sigma + &model.prior_precision,
            slope: whole.project(&scores) / sigma + &model.prior_pull - &model.prior_precision * centre,
        }
    }
}

impl Nest {
    pub fn new(model: &Model) -> Self {
        let found = (model.regression.y.len() >= LEAST_NARROWED).then(|| Self::at_mode(model)).flatten();
        found.unwrap_or_else(|| Self { centre: DVector::zeros(model.size()), bands: Vec::new(), pooled: None })
    }

    /// By Newton's method, since a firm prior can put the mode far from δ = 0.
    fn at_mode(model: &Model) -> Option<Self> {
        let whole = &model.regression;
        let norms = norms(whole);
        let mut centre = DVector::zeros(model.size());
        let mut radius = 1.2 * REACH;
        for steps in 0..MOST_STEPS {
            let clearances = clearances(whole, &norms, centre.as_slice());
            let Curvature { precision, slope } = Curvature::at(model, &centre, &clearances, &norms, radius);
            let widest_sd = precision.symmetric_eigenvalues().min().max(0.0).sqrt().recip();
            let needed = REACH * widest_sd;
            if needed <= radius {
                let root = Cholesky::new(precision)?;
                let step = root.solve(&slope);
                let is_snug = radius < 2.0 * needed || steps > MOST_STEPS / 2;
                if is_snug && step.norm() < radius / 5.0 {
                    return Some(Self::around(whole, centre, radius, &root.unpack()));
                }
                centre += step;
            }
            radius = (1.2 * needed).clamp(radius / 3.0, 3.0 * radius);
        }
        None
    }

    /// Each band is cut from the next wider one, which has far fewer rows than the whole. `root` is the lower Cholesky
    /// factor of the posterior's precision.
    fn around(whole: &Regression, centre: DVector<f64>, radius: f64, root: &DMatrix<f64>) -> Self {
        let mut bands: Vec<Band> = Vec::new();
        for width in WIDTHS.into_iter().rev() {
            let wider = bands.first().map_or(whole, |band| &band.rows);
            let band = Band::new(wider, &clearances(wider, &norms(wider), centre.as_slice()), width * radius);
            bands.insert(0, band);
        }
        let narrowest = &bands[0].rows;
        let pooled = (narrowest.y.len() > MOST_UNPOOLED).then(|| pooled(narrowest, &trial_fits(&centre, root)));
        bands.retain(|band| 2 * band.rows.y.len() < whole.y.len());
        Self { centre, bands, pooled }
    }

    pub fn narrowest(&self) -> Option<&Regression> {
        self.pooled.as_ref().or(self.bands.first().map(|band| &band.rows))
    }

    /// The narrowest band whose loss at `delta` is sure to be that of all the rows.
    pub fn exact_at(&self, delta: &[f64]) -> Option<&Regression> {
        let square =
            || delta.iter().zip(self.centre.as_slice()).map(|(own, centre)| (own - centre).powi(2)).sum::<f64>();
        self.bands.iter().find(|band| square() <= band.radius.powi(2)).map(|band| &band.rows)
    }
}

/// Spread like the posterior, and the same whatever the scene's seed.
fn trial_fits(centre: &DVector<f64>, root: &DMatrix<f64>) -> [DVector<f64>; 64] {
    let rng = &mut Streams::default().fast(Purpose::Chain, 0);
    std::array::from_fn(|_| {
        let standard = DVector::from_fn(centre.len(), |_, _| random::normal(rng));
        centre + root.tr_solve_lower_triangular_unchecked(&standard)
    })
}
