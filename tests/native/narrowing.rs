//! Large tables are fitted on the rows near the line. The twin is the same fit on all of them.

use estimator_lab::estimators::quantile::band::{Band, clearances};
use estimator_lab::estimators::quantile::bootstrap::{LEAST_DITHER, dither, resample};
use estimator_lab::estimators::quantile::classical::Solver;
use estimator_lab::estimators::quantile::design::Design;
use estimator_lab::estimators::quantile::gibbs::Gibbs;
use estimator_lab::estimators::quantile::metropolis::Metropolis;
use estimator_lab::estimators::quantile::model::{QuantileModel, ScalePrior, State};
use estimator_lab::estimators::quantile::narrowing::Narrowing;
use estimator_lab::estimators::quantile::prior::CoefficientPrior;
use estimator_lab::estimators::quantile::regression::Regression;
use estimator_lab::estimators::quantile::simplex::Simplex;
use estimator_lab::stats::chain::Chain;
use estimator_lab::stats::diagnostics::Diagnostics;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::{MeanAndSd, Sample};
use estimator_lab::stats::weights::{WeightKind, Weights};
use nalgebra::DVector;
use proptest::prelude::*;

use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Table {
    Plain,
    Skewed,
    Ratings,
    Clustered,
    RareLevel,
    NoisyFew,
    Outliers,
    Weighted,
    Zeros,
}

const TABLES: [Table; 9] = {
    use Table::*;
    [Plain, Skewed, Ratings, Clustered, RareLevel, NoisyFew, Outliers, Weighted, Zeros]
};

fn design(table: Table, n: usize, further_predictors: u64, seed: u64) -> Design {
    let normals = |stream: u64| draws(&NORMAL, n, 100 * seed + stream);
    let row = |(row, (x, noise)): (usize, (f64, f64))| match table {
        Table::Plain | Table::Weighted => (x, x + noise),
        Table::Skewed => ((1.5 * x).exp(), (x + noise).exp()),
        Table::Ratings => (x.round(), (0.2 * x + noise).round()),
        Table::Clustered => (x, x + 0.1 * noise + 10.0 * (row % 3) as f64),
        Table::RareLevel => (f64::from(row % 400 == 7), noise),
        Table::NoisyFew => (f64::from(row % 50 == 0), if row % 50 == 0 { 100.0 * noise } else { noise }),
        Table::Zeros => (x, if noise < 0.5 { 0.0 } else { (x + noise).exp() }),
        Table::Outliers => (x, if row % 500 == 3 { 1e6 * noise } else { x + noise }),
    };
    let (x, y): (Vec<f64>, Vec<f64>) = normals(0).into_iter().zip(normals(1)).enumerate().map(row).unzip();
    let predictors: Vec<Vec<f64>> = [x].into_iter().chain((0..further_predictors).map(|j| normals(3 + j))).collect();
    let weights = match table {
        Table::Weighted => Weights::new(WeightKind::Survey, &normals(2).iter().map(|z| z.exp()).collect::<Vec<_>>()),
        _ => Weights::equal(n),
    };
    let columns: Vec<&[f64]> = predictors.iter().map(Vec::as_slice).collect();
    Design::new(&columns, &y, &weights, &Sample::weighted(&y, &weights)).unwrap()
}

fn loss(rows: &Regression, tau: f64, fit: &DVector<f64>) -> f64 {
    rows.weighted_loss(&rows.residuals(fit.as_slice()), tau)
}

fn finished(mut solver: Solver) -> DVector<f64> {
    while solver.step() {}
    solver.coefficients
}

fn fit_of_all(rows: &Regression, tau: f64, start: &DVector<f64>) -> DVector<f64> {
    finished(Solver::new(&rows.scaled(), tau, start, 1e-10))
}

/// Also the most rows that any round took.
fn settled(mut narrowing: Narrowing, fit: impl Fn(&Narrowing) -> DVector<f64>) -> (DVector<f64>, usize) {
    let mut most_rows = 0;
    loop {
        most_rows = most_rows.max(narrowing.rows().y.len());
        let fit = fit(&narrowing);
        if narrowing.settles(&fit) {
            return (fit, most_rows);
        }
    }
}

fn narrowed_fit(design: &Design, tau: f64) -> (DVector<f64>, usize) {
    let narrowing = Narrowing::from_afar(&design.regression, tau, &design.least_squares);
    settled(narrowing, |round| finished(round.solver(1e-10)))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_band_has_the_whole_loss_within_its_radius_and_never_more(
        table in prop::sample::select(&TABLES), tau in 0.02..0.98, radius in 0.01..1.0, angle in 0.0..6.3f64, seed in 0..1000u64
    ) {
        let design = design(table, 500, 0, seed);
        let whole = design.regression.scaled();
        let centre = fit_of_all(&design.regression, tau, &design.least_squares);
        let band = Band::new(&whole, &clearances(&whole, &whole.x.norms(), centre.as_slice()), radius);
        for reach in [0.3, 1.0, 5.0] {
            let fit = &centre + DVector::from_vec(vec![angle.cos(), angle.sin()]) * reach * radius;
            let whole_loss = loss(&design.regression, tau, &fit);
            let missing = (whole_loss - loss(&band.rows, tau, &fit)) / whole_loss;
            prop_assert!(missing > -1e-12 && (reach > 1.0 || missing < 1e-12));
            prop_assert!(missing < 1e-12 || !band.crossed(&whole.residuals(fit.as_slice())).is_empty());
        }
    }

    #[test]
    fn narrowing_finds_the_least_loss_of_a_table_and_of_its_resample(
        table in prop::sample::select(&TABLES), n in 1000..6000usize, further in 0..5u64, tau in 0.01..0.99, seed in 0..1000u64
    ) {
        let design = design(table, n, further, seed);
        let excess = |rows, fit| loss(rows, tau, fit) - loss(rows, tau, &fit_of_all(rows, tau, &design.least_squares));
        let (fit, _) = narrowed_fit(&design, tau);
        prop_assert!(excess(&design.regression, &fit) < 1e-6, "{}", excess(&design.regression, &fit));

        let rng = &mut Streams { seed, replication: 0 }.fast(Purpose::Bootstrap, 0);
        let Some(mut drawn) = resample(&design.regression, n, rng) else { return Ok(()) };
        dither(&mut drawn, LEAST_DITHER, rng);
        let (refit, _) = settled(Narrowing::around(&drawn, tau, &fit), |round| {
            let mut simplex = Simplex::new(round.rows(), tau, &round.centre);
            while simplex.step() {}
            simplex.coefficients
        });
        prop_assert!(excess(&drawn, &refit) < 1e-5, "{}", excess(&drawn, &refit));
    }
}

#[test]
fn a_large_table_is_fitted_on_a_small_part_of_its_rows() {
    // Rows that lie on the line and differ in their predictors all matter.
    for table in TABLES.into_iter().filter(|table| !matches!(table, Table::Zeros)) {
        for tau in [0.05, 0.5] {
            let (_, most_rows) = narrowed_fit(&design(table, 100_000, 0, 1), tau);

            assert!(most_rows < 25_000, "{most_rows} rows of {table:?} at τ = {tau}");
        }
    }
}

/// Of each coefficient in the design's basis, from all the rows' loss on a grid over `ranges`, with σ fixed.
fn posterior_on_grid(
    design: &Design,
    model: &QuantileModel,
    slope: MeanAndSd,
    ranges: [Interval; 2],
) -> [MeanAndSd; 2] {
    let [across, up] = ranges.map(|range| range.points(71));
    let points: Vec<DVector<f64>> =
        across.iter().flat_map(|&a| up.iter().map(move |&b| DVector::from_vec(vec![a, b]))).collect();
    let cost = |point: &DVector<f64>| {
        let strain = (design.basis.raw(point)[1] - slope.mean) / slope.sd;
        loss(&design.regression, model.tau, point) * design.unit / model.expected_sigma() + strain * strain / 2.0
    };
    let costs: Vec<f64> = points.iter().map(cost).collect();
    let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
    let masses: Vec<f64> = costs.iter().map(|cost| 1e9 * (least - cost).exp()).collect();
    let weights = Weights::new(WeightKind::Counts, &masses);
    [0, 1].map(|j| MeanAndSd::weighted(&points.iter().map(|point| point[j]).collect::<Vec<_>>(), &weights))
}

/// Of each coefficient in the design's basis.
fn run_chain(model: &QuantileModel, mut chain: impl Chain) -> [Vec<f64>; 2] {
    let mut draw = [0.0; 3];
    let next = |_| {
        chain.advance();
        chain.read(&mut draw);
        model.in_design.raw(&DVector::from_column_slice(&draw[..2]))
    };
    let points: Vec<DVector<f64>> = (0..31_000).map(next).collect();
    [0, 1].map(|j| points[1000..].iter().map(|point| point[j]).collect())
}

#[test]
fn samplers_on_the_near_rows_draw_the_posterior_of_all_the_rows() {
    let vague = MeanAndSd { mean: 0.0, sd: 1000.0 };
    let at_odds = MeanAndSd { mean: -1.0, sd: 0.01 };
    let scenes = TABLES.map(|table| (table, 0.5, vague));
    for (table, tau, slope) in scenes.into_iter().chain([
        (Table::Plain, 0.97, vague),
        (Table::Plain, 0.9, at_odds),
        (Table::Outliers, 0.03, vague),
    ]) {
        let design = design(table, 12_000, 0, 2);
        let prior = CoefficientPrior { each: vec![None, Some(slope)], is_centred: false };
        let model = QuantileModel::new(&design, tau, &narrowed_fit(&design, tau).0, &prior, ScalePrior::Fixed(0.4));
        let state = || State::dispersed(&model, Streams::default().fast(Purpose::Chain, 0));
        let near = Gibbs::new(state()).rows();
        assert!(near < 6000, "{near} rows of {table:?} at τ = {tau}");
        for chain in [run_chain(&model, Gibbs::new(state())), run_chain(&model, Metropolis::new(state(), 1000))] {
            let drawn = chain.each_ref().map(|draws| MeanAndSd::of(draws));
            let ranges = drawn.map(|MeanAndSd { mean, sd }| Interval::around(mean, 7.0 * sd));
            for (j, exact) in posterior_on_grid(&design, &model, slope, ranges).into_iter().enumerate() {
                let ess = Diagnostics::of(&[&chain[j]]).ess_bulk.unwrap();
                assert!(ess > 1000.0, "ESS {ess} for {table:?} at τ = {tau}");
                assert_near(drawn[j].mean, exact.mean, 4.0 * exact.sd / ess.sqrt());
                assert_near(drawn[j].sd, exact.sd, 0.06 * exact.sd);
            }
        }
    }
}
