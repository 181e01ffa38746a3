//! Simulation-based calibration (Talts et al. 2018): with the truth drawn from the prior, its rank among a
//! correct sampler's draws is uniform.

use estimator_lab::estimators::bayes::model::StandardModel as Family;
use estimator_lab::estimators::bayes::posterior::{Deviations, Posterior};
use estimator_lab::estimators::bayes::rate::Rate;
use estimator_lab::estimators::bayes::target::{Start, Target};
use estimator_lab::estimators::bayes::walk::{StepSize, Walk};
use estimator_lab::estimators::quantile::bugs::{Bugs, Trick, TrickLikelihood};
use estimator_lab::estimators::quantile::design::Design;
use estimator_lab::estimators::quantile::gibbs::Gibbs;
use estimator_lab::estimators::quantile::metropolis::Metropolis;
use estimator_lab::estimators::quantile::model::{QuantileModel, ScalePrior, State};
use estimator_lab::estimators::quantile::prior::CoefficientPrior;
use estimator_lab::stats::chain::{Chain, Tuning};
use estimator_lab::stats::law::Law;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::MeanAndSd;
use estimator_lab::stats::sample::Sample;
use estimator_lab::stats::weights::Weights;
use nalgebra::DVector;

const REPLICATIONS: u64 = 1000;
const RANKS: usize = 10;
const WARMUP: usize = 200;
/// The 99.99% point of χ² with 9 degrees of freedom: some fifty statistics are tested in all.
const LIMIT: f64 = 33.7;

/// Far enough apart to be all but independent.
fn thinned(chain: &mut dyn Chain, size: usize) -> Vec<Vec<f64>> {
    (0..WARMUP).for_each(|_| chain.advance());
    let draw = |_| {
        let mut values = vec![0.0; size];
        (0..25).for_each(|_| chain.advance());
        chain.read(&mut values);
        values
    };
    (1..RANKS).map(draw).collect()
}

/// The largest χ² statistic of any parameter's ranks. `replicate` gives the truth and the draws.
fn misfit(replicate: impl Fn(Streams) -> (Vec<f64>, Vec<Vec<f64>>)) -> f64 {
    let mut counts = [[0.0; RANKS]; 3];
    for replication in 0..REPLICATIONS {
        let (truth, draws) = replicate(Streams { seed: 1, replication });
        for (parameter, truth) in truth.iter().enumerate() {
            counts[parameter][draws.iter().filter(|draw| draw[parameter] < *truth).count()] += 1.0;
        }
    }
    let expected = REPLICATIONS as f64 / RANKS as f64;
    let used = counts.iter().filter(|counts| counts.iter().sum::<f64>() > 0.0);
    used.map(|counts| counts.iter().map(|count| (count - expected).powi(2) / expected).sum()).fold(0.0, f64::max)
}

/// Draws σ | μ with σ⁻ⁿ⁺² in place of σ⁻ⁿ, the slip of a forgotten Jacobian and a miscounted shape.
struct BrokenScale<'a> {
    inner: Box<dyn Chain + 'a>,
    values: &'a [f64],
    rng: estimator_lab::stats::random::FastRng,
    point: [f64; 2],
}

impl Chain for BrokenScale<'_> {
    fn advance(&mut self) {
        self.inner.advance();
        self.inner.read(&mut self.point);
        let deviation: f64 = self.values.iter().map(|x| (x - self.point[0]).abs()).sum();
        self.point[1] = Law::InverseGamma { shape: 20.0 + self.values.len() as f64 - 2.0, scale: 60.0 + deviation }
            .draw(&mut self.rng);
    }

    fn read(&self, into: &mut [f64]) {
        into.copy_from_slice(&self.point);
    }
}

#[derive(Clone, Copy, Debug)]
enum Sampler {
    Gibbs,
    Walk,
    Broken,
}

fn bayes_misfit(model: Family, mu: Law, sigma: Option<Law>, sampler: Sampler) -> f64 {
    misfit(|streams| {
        let rng = &mut streams.stream(Purpose::Data);
        let truth: Vec<f64> = [mu.draw(rng)].into_iter().chain(sigma.as_ref().map(|sigma| sigma.draw(rng))).collect();
        let values: Vec<f64> = (0..8).map(|_| model.law(truth[0], truth[truth.len() - 1]).draw(rng)).collect();
        let data = model.has_scale().then(|| Deviations::new(model, &Sample::new(&values)));
        let target: Box<dyn Target> = match data.as_ref().zip(sigma.as_ref()) {
            Some((data, sigma)) => Box::new(Posterior::new(data, &mu, sigma).unwrap()),
            None => Box::new(Rate::new(model, &mu, 8.0, values.iter().sum()).unwrap()),
        };
        let around = data.as_ref().map_or(vec![0.5], |data| vec![data.units.mu, data.units.sigma]);
        let start = &Start { around, scatter: 3.0 };
        let rng = streams.fast(Purpose::Chain, 0);
        let draws = match sampler {
            Sampler::Gibbs => thinned(target.gibbs(start, rng).as_mut(), truth.len()),
            Sampler::Walk => thinned(
                &mut Walk::new(&*target, start, StepSize { sd: 0.5, tuning: WARMUP }, rng),
                truth.len() + Tuning::<f64>::READINGS,
            ),
            Sampler::Broken => {
                let inner = target.gibbs(start, rng);
                let rng = streams.fast(Purpose::Chain, 1);
                thinned(&mut BrokenScale { inner, values: &values, rng, point: [0.0; 2] }, 2)
            }
        };
        (truth, draws)
    })
}

#[test]
fn both_samplers_are_calibrated_under_every_model() {
    let scaled = [Family::Laplace, Family::Normal]
        .into_iter()
        .flat_map(|model| crate::bayes::priors().map(|(mu, sigma)| (model, mu, Some(sigma))));
    let rates = [
        (Family::Bernoulli, Law::Beta { a: 2.0, b: 5.0 }, None),
        (Family::Bernoulli, Law::Uniform { lower: 0.2, upper: 0.6 }, None),
        (Family::Poisson, Law::Gamma { shape: 3.0, rate: 0.5 }, None),
        (Family::Poisson, Law::Uniform { lower: 0.0, upper: 2.0 }, None),
    ];
    for (model, mu, sigma) in scaled.chain(rates) {
        for sampler in [Sampler::Gibbs, Sampler::Walk] {
            let misfit = bayes_misfit(model, mu.clone(), sigma.clone(), sampler);
            assert!(misfit < LIMIT, "χ² = {misfit} for {sampler:?} under {model:?} and {mu:?}");
        }
    }
}

#[test]
fn a_broken_sampler_is_not_calibrated() {
    let [_, (mu, sigma)] = crate::bayes::priors();
    assert!(bayes_misfit(Family::Laplace, mu, Some(sigma), Sampler::Broken) > LIMIT);
}

/// σ is about 30 under one prior and about 0.02 under another, so a misplaced σ cannot hide.
fn check_quantile_sampler(start: for<'a> fn(State<'a>) -> Box<dyn Chain + 'a>) {
    let priors = [
        (0.25, 20.0, Law::ChiSquared { df: 30.0 }, ScalePrior::ChiSquared(30.0)),
        (0.8, 0.05, Law::InverseGamma { shape: 6.0, scale: 0.1 }, ScalePrior::InverseGamma { shape: 6.0, scale: 0.1 }),
    ];
    for (tau, sd, sigma, scale_prior) in priors {
        let misfit = misfit(|streams| {
            let rng = &mut streams.stream(Purpose::Data);
            let coefficient = Law::Normal { mean: 1.0, sd };
            let truth = vec![coefficient.draw(rng), coefficient.draw(rng), sigma.draw(rng)];
            let x: Vec<f64> = (0..15).map(|_| Law::Uniform { lower: 0.0, upper: 4.0 }.draw(rng)).collect();
            let y: Vec<f64> = x
                .iter()
                .map(|x| Law::Ald { location: truth[0] + truth[1] * x, scale: truth[2], tau }.draw(rng))
                .collect();
            let design = Design::new(&[&x], &y, &Weights::equal(y.len()), &Sample::new(&y)).unwrap();
            let model = QuantileModel::new(
                &design,
                tau,
                &design.least_squares,
                &CoefficientPrior::alike(&design, Some(MeanAndSd { mean: 1.0, sd })),
                scale_prior,
            );
            let draws = thinned(start(State::dispersed(&model, streams.fast(Purpose::Chain, 0))).as_mut(), 3);
            let raw = |draw: &Vec<f64>| {
                [model.basis.raw(&DVector::from_column_slice(&draw[..2])).as_slice(), &draw[2..]].concat()
            };
            (truth, draws.iter().map(raw).collect())
        });
        assert!(misfit < LIMIT, "χ² = {misfit} at τ = {tau}");
    }
}

#[test]
fn blocked_gibbs_is_calibrated() {
    check_quantile_sampler(|state| Box::new(Gibbs::new(state)));
}

#[test]
fn metropolis_is_calibrated() {
    check_quantile_sampler(|state| Box::new(Metropolis::new(state, WARMUP)));
}

#[test]
fn every_bugs_trick_is_calibrated() {
    check_quantile_sampler(|state| Box::new(Bugs::new(state, TrickLikelihood { trick: Trick::Ones, constant: 10.0 })));
    check_quantile_sampler(|state| Box::new(Bugs::new(state, TrickLikelihood { trick: Trick::Zeros, constant: 10.0 })));
    check_quantile_sampler(|state| {
        Box::new(Bugs::new(state, TrickLikelihood { trick: Trick::NegativeBinomial, constant: 10.0 }))
    });
}
