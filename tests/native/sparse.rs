//! A category of many levels is stored sparsely. The twin is the same design with every entry written out.

use estimator_lab::estimators::quantile::bootstrap::{LEAST_DITHER, dither, resample};
use estimator_lab::estimators::quantile::classical::Solver;
use estimator_lab::estimators::quantile::design::{Design, Scatter};
use estimator_lab::estimators::quantile::gibbs::Gibbs;
use estimator_lab::estimators::quantile::model::{QuantileModel, ScalePrior, State};
use estimator_lab::estimators::quantile::predictors::Predictors;
use estimator_lab::estimators::quantile::prior::CoefficientPrior;
use estimator_lab::estimators::quantile::regression::Regression;
use estimator_lab::estimators::quantile::simplex::Simplex;
use estimator_lab::stats::chain::Chain;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::{MeanAndSd, Sample};
use estimator_lab::stats::weights::{WeightKind, Weights};
use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

use crate::support::*;

/// The levels, a predictor around `offset`, and a slope of its own for one level.
fn design(levels: usize, n: usize, offset: f64, is_weighted: bool, seed: u64) -> Design {
    let [x, noise, logs] = [0, 1, 2].map(|stream| draws(&NORMAL, n, 10 * seed + stream));
    let of_level = |level: usize| (0..n).map(|row| f64::from(row % levels == level)).collect::<Vec<_>>();
    let mut columns: Vec<Vec<f64>> = (1..levels).map(of_level).collect();
    columns.insert(3, x.iter().map(|x| x + offset).collect());
    columns.push(of_level(2).iter().zip(&x).map(|(member, x)| member * x).collect());
    let y: Vec<f64> = (0..n).map(|row| x[row] + (row % levels) as f64 + noise[row].exp()).collect();
    let listed: Vec<f64> = logs.iter().map(|log| (log / 2.0).exp()).collect();
    let weights = if is_weighted { Weights::new(WeightKind::Survey, &listed) } else { Weights::equal(n) };
    let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
    Design::new(&columns, &y, &weights, &Sample::weighted(&y, &weights)).unwrap()
}

fn matrix_of(rows: &Regression) -> DMatrix<f64> {
    rows.x.times(&DMatrix::identity(rows.x.count(), rows.x.count()))
}

fn written_out(rows: &Regression) -> Regression {
    Regression { x: Predictors::dense(matrix_of(rows)), ..rows.clone() }
}

fn classical(rows: &Regression, tau: f64, start: &DVector<f64>) -> DVector<f64> {
    let rows = rows.scaled();
    let mut solver = Solver::new(&rows, tau, start, 1e-10);
    while solver.step() {}
    solver.coefficients
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn sparse_columns_give_the_sums_and_the_fits_of_dense_ones(
        levels in 10..30usize, offset in prop::sample::select(&[0.0, 1e6]), is_weighted: bool, tau in 0.05..0.95, seed in 0..1000u64
    ) {
        let Design { regression: rows, least_squares, .. } = &design(levels, 600, offset, is_weighted, seed);
        prop_assert!(rows.x.stored.as_dense().is_none());
        let weights: Vec<f64> = rows.weights.iter().collect();
        let orthogonal = DMatrix::identity(rows.x.count(), rows.x.count());
        prop_assert!((rows.x.gram(&weights) / rows.weights.total() - orthogonal).amax() < 1e-8);

        let groups = [&[5][..], &[0, 1, 2, 2 + levels], &[7, 7]];
        let [sums, dense_sums] = [rows, &written_out(rows)].map(|rows| matrix_of(&rows.scaled().summed(&groups)));
        let summed = rows.scaled().summed(&groups);
        prop_assert!((&sums - dense_sums).amax() < 1e-9);
        prop_assert!((summed.x.gram(&[1.0; 3]) - sums.tr_mul(&sums)).amax() < 1e-7);
        prop_assert!((summed.x.row(1) - sums.row(1).transpose()).amax() < 1e-9);
        prop_assert!((summed.x.norms()[1] - sums.row(1).norm()).abs() < 1e-9);

        let rng = &mut Streams { seed, replication: 0 }.fast(Purpose::Bootstrap, 0);
        let Some(mut drawn) = resample(rows, 600, rng) else { return Ok(()) };
        dither(&mut drawn, LEAST_DITHER, rng);
        let scaled = drawn.scaled();
        let mut simplex = Simplex::new(&scaled, tau, &classical(rows, tau, least_squares));
        while simplex.step() {}
        let loss = |fit: &DVector<f64>| scaled.loss(fit.as_slice(), tau, &mut Vec::new());
        prop_assert!((loss(&simplex.coefficients) - loss(&classical(&written_out(&drawn), tau, least_squares))).abs() < 1e-5);
    }
}

#[test]
fn gibbs_draws_the_same_posterior_from_sparse_columns() {
    let posterior = |design: &Design, prior_sd: f64| {
        let fit = classical(&design.regression, 0.7, &design.least_squares);
        let prior = CoefficientPrior::alike(design, Some(MeanAndSd { mean: 1.0, sd: prior_sd }));
        let model = QuantileModel::new(design, 0.7, &fit, &prior, ScalePrior::Fixed(0.5));
        let mut chain = Gibbs::new(State::dispersed(&model, Streams::default().fast(Purpose::Chain, 0)));
        let (mut scatter, mut draw) = (Scatter::new(model.size()), vec![0.0; model.size()]);
        for _ in 0..20_000 {
            chain.advance();
            chain.read(&mut draw);
            scatter.add(&draw);
        }
        (scatter.covariance().diagonal().map(f64::sqrt), scatter.mean)
    };
    for (n, is_weighted, prior_sd) in [(240, false, 100.0), (240, true, 0.5), (2400, false, 1.0)] {
        let sparse = design(12, n, 3.0, is_weighted, 1);
        let dense = Design { regression: written_out(&sparse.regression), ..sparse.clone() };
        let [(sds, means), (dense_sds, dense_means)] = [&sparse, &dense].map(|design| posterior(design, prior_sd));
        assert!((means - dense_means).component_div(&sds).amax() < 0.1);
        assert!(dense_sds.component_div(&sds).add_scalar(-1.0).amax() < 0.07);
    }
}
