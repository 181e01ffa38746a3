//! Independence Metropolis for the coefficients, with a multivariate t proposal fitted during the warm-up.
//! A step needs only the loss, which is far cheaper than a Gibbs step's two random numbers for every row.

use nalgebra::{Cholesky, DMatrix, DVector};

use super::design::Scatter;
use super::gibbs::Gibbs;
use super::model::State;
use crate::stats::chain::Chain;
use crate::stats::random;

/// The proposal's degrees of freedom, even so that its χ² is a sum of exponentials.
const DEGREES: usize = 8;
/// Below this acceptance rate, every step is followed by a Gibbs step, or the chain would now and then stick in a tail.
const LOW_ACCEPTANCE: f64 = 0.5;

struct Proposal {
    centre: DVector<f64>,
    /// The lower Cholesky factor of its scale matrix.
    root: DMatrix<f64>,
}

pub struct Metropolis<'a> {
    gibbs: Gibbs<'a>,
    warmup: usize,
    iteration: usize,
    seen: Scatter,
    proposal: Option<Proposal>,
    /// The log of prior over proposal at the current point, unless a Gibbs step or a new proposal has changed it.
    log_weight: Option<f64>,
    tried: usize,
    accepted: usize,
    needs_gibbs: bool,
    standard: Vec<f64>,
    candidate: Vec<f64>,
}

impl<'a> Metropolis<'a> {
    pub fn new(state: State<'a>, warmup: usize) -> Self {
        let size = state.model.size();
        Self {
            gibbs: Gibbs::new(state),
            warmup,
            iteration: 0,
            seen: Scatter::new(size),
            proposal: None,
            log_weight: None,
            tried: 0,
            accepted: 0,
            needs_gibbs: false,
            standard: vec![0.0; size],
            candidate: vec![0.0; size],
        }
    }

    /// Gibbs steps give a first proposal, which is refitted twice. Nothing adapts once the warm-up is over.
    fn adapt(&mut self) {
        let size = self.candidate.len();
        let pilot = (self.warmup / 2).min(40 + 30 * size);
        if self.iteration > pilot / 4 {
            self.seen.add(self.gibbs.state.delta.as_slice());
        }
        if [pilot, pilot.midpoint(self.warmup), self.warmup].contains(&self.iteration) && self.seen.count > 5 * size {
            self.needs_gibbs = (self.accepted as f64) < LOW_ACCEPTANCE * self.tried as f64;
            let fitted = Cholesky::new(self.seen.covariance());
            self.proposal = fitted.map(|root| Proposal { centre: self.seen.mean.clone(), root: root.unpack() });
            self.log_weight = None;
            self.tried = 0;
            self.accepted = 0;
        }
    }

    fn propose(&mut self) {
        let Some(Proposal { centre, root }) = &self.proposal else { return };
        let State { model, rng, delta, sigma } = &mut self.gibbs.state;
        let loss = &mut self.gibbs.loss;
        let tail = (DEGREES + delta.len()) as f64 / 2.0;
        let log_weight =
            |point: &[f64], distance: f64| model.log_prior(point) + tail * (1.0 + distance / DEGREES as f64).ln();
        let current = *self.log_weight.get_or_insert_with(|| {
            log_weight(delta.as_slice(), root.solve_lower_triangular_unchecked(&(&*delta - centre)).norm_squared())
        });

        let stretch = ((DEGREES / 2) as f64 / (0..DEGREES / 2).map(|_| random::exponential(rng)).sum::<f64>()).sqrt();
        for z in &mut self.standard {
            *z = stretch * random::normal(rng);
        }
        for (value, centre) in self.candidate.iter_mut().zip(centre.as_slice()) {
            *value = *centre;
        }
        for (column, z) in root.as_slice().chunks_exact(self.standard.len()).zip(&self.standard) {
            for (value, entry) in self.candidate.iter_mut().zip(column) {
                *value += entry * z;
            }
        }
        let new_loss = model.rows_at(&self.candidate).loss(&self.candidate, model.tau, &mut self.gibbs.spare);
        let new_weight = log_weight(&self.candidate, self.standard.iter().map(|z| z * z).sum());

        self.tried += 1;
        if new_weight - current - (new_loss - *loss) / *sigma > -random::exponential(rng) {
            for (value, new) in delta.as_mut_slice().iter_mut().zip(&self.candidate) {
                *value = *new;
            }

            *loss = new_loss;
            self.log_weight = Some(new_weight);
            self.accepted += 1;
        }
    }
}

impl Chain for Metropolis<'_> {
    fn advance(&mut self) {
        self.gibbs.state.update_sigma(self.gibbs.loss);
        self.propose();
        if self.proposal.is_none() || self.needs_gibbs {
            self.gibbs.refresh();
            self.gibbs.update_coefficients();
            self.log_weight = None;
        }
        self.iteration += 1;
        if self.iteration <= self.warmup {
            self.adapt();
        }
    }

    fn read(&self, into: &mut [f64]) {
        self.gibbs.state.read(into);
    }
}
