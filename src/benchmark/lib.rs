//! Times single steps for `./lab bench`, which cannot see them apart in the page. It is compiled as the page is.

use std::hint::black_box;

use estimator_lab::data::{Answers, Dialect, Filter, Hidden, Selection, Table};
use estimator_lab::estimators::bayes::posterior::{Deviations, Posterior};
use estimator_lab::estimators::density::bandwidth::{Choice, Rule};
use estimator_lab::estimators::density::condensed::condensed;
use estimator_lab::estimators::density::kernel::{Kernel, Shape};
use estimator_lab::estimators::density::poly::Weighting;
use estimator_lab::estimators::density::poly_bandwidth::{Design, Search};
use estimator_lab::estimators::density::poly_reach::Reach;
use estimator_lab::estimators::density::spline::{Candidate, Chosen, candidates};
use estimator_lab::estimators::density::tree::Tree;
use estimator_lab::estimators::joint::Ellipse;
use estimator_lab::estimators::joint::cloud::{Cloud, Moments, Rows};
use estimator_lab::estimators::joint::plugin::plugin;
use estimator_lab::estimators::joint::surface::Surface;
use estimator_lab::estimators::quantile::model::{QuantileModel, ScalePrior, State};
use estimator_lab::estimators::quantile::narrowing::Narrowing;
use estimator_lab::estimators::quantile::prior::CoefficientPrior;
use estimator_lab::estimators::{bayes, quantile};
use estimator_lab::stats::chain::Chain;
use estimator_lab::stats::diagnostics::Diagnostics;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::numeric::linspace;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::MeanAndSd;
use estimator_lab::stats::sample::Sample;
use estimator_lab::stats::weights::Weights;
use nalgebra::DVector;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = now();
    let result = black_box(work());
    (now() - began, result)
}

/// Times, in milliseconds, the curve without sorting, the same with it, and then a new bandwidth.
#[wasm_bindgen]
pub fn time_kernel(values: &[f64], h: f64) -> Vec<f64> {
    let points = linspace(-4.0, 4.0, 512);
    let unsorted = || Some(Kernel::gaussian(h).curve(&condensed(values, h, Interval::new(-4.0, 4.0))?, 0, &points));
    let first = timed(unsorted).0;
    let (building, tree) = timed(|| Tree::new(&Sample::new(values)));
    let curve = |h: f64| timed(|| Kernel::gaussian(h).curve(&tree, 0, &points)).0;
    vec![first, building + curve(h), (1..=10).map(|i| curve(h * (1.0 + f64::from(i) / 50.0))).sum::<f64>() / 10.0]
}

/// The density with standard errors, from unsorted values. With no `h`, the bandwidth is chosen by point.
#[wasm_bindgen]
pub fn time_poly(values: &[f64], h: Option<f64>, points: usize) -> f64 {
    let design = Design { weighting: Weighting::Triangular, degree: 2, order: 0 };
    let work = || {
        let sample = Sample::new(values);
        let tree = Tree::new(&sample);
        let plugin = || Choice::new(&sample, Rule::Plugin, 0).bandwidth(Shape::Gaussian);
        let rule = h.is_none().then(|| {
            let search = Search::new(&sample, &tree, design, plugin());
            (search.by_point(), Reach::new(&tree, design, search.integrated()))
        });
        let at = |x: f64| {
            let window = rule.as_ref().map_or(h, |(by_point, reach)| reach.window(&tree, x, by_point(x)));
            window.map(|h| design.estimate(&tree, x, h))
        };
        linspace(-2.0, 2.0, points).into_iter().map(at).collect::<Vec<_>>()
    };
    timed(work).0
}

/// The automatic fit from unsorted values, and then a refit at another smoothness.
#[wasm_bindgen]
pub fn time_spline(values: &[f64]) -> Vec<f64> {
    let (sorting, sample) = timed(|| Sample::new(values));
    let scored = || candidates(&sample, Interval::UNBOUNDED).into_iter().filter_map(Candidate::scored).collect();
    let (choosing, scored): (_, Vec<_>) = timed(scored);
    let chosen = Chosen::new(&scored, 0, 1.0);
    let refit = |factor: f64| timed(|| chosen.spline(factor)).0;
    vec![sorting + choosing + refit(1.0), (-4..=4).map(|power| refit(10f64.powi(power))).sum::<f64>() / 9.0]
}

fn run(chain: &mut dyn Chain, iterations: usize, size: usize) -> Vec<f64> {
    let mut draws = vec![0.0; iterations * size];
    for draw in draws.chunks_exact_mut(size) {
        chain.advance();
        chain.read(draw);
    }
    draws
}

/// Four chains of 3,000 iterations, once the data are sorted.
#[wasm_bindgen]
pub fn time_laplace(values: &[f64]) -> Option<f64> {
    let data = Deviations::new(bayes::model::StandardModel::Laplace, &Sample::new(values));
    let posterior =
        Posterior::new(&data, &Law::Uniform { lower: -1.0, upper: 1.0 }, &Law::Uniform { lower: 0.5, upper: 1.0 })?;
    let start = bayes::target::Start { around: vec![data.units.mu, data.units.sigma], scatter: 1.0 };
    let chain = |index| bayes::gibbs::Gibbs::new(posterior, &start, Streams::default().fast(Purpose::Chain, index));
    Some(timed(|| [0, 1, 2, 3].map(|index| run(&mut chain(index), 3000, 2))).0)
}

fn classical_fit(x: &[f64], y: &[f64]) -> Option<(quantile::design::Design, DVector<f64>)> {
    let design = quantile::design::Design::new(&[x], y, &Weights::equal(y.len()), &Sample::new(y)).ok()?;
    let mut narrowing = Narrowing::from_afar(&design.regression, 0.75, &design.least_squares);
    loop {
        let mut solver = narrowing.solver(1e-10);
        while solver.step() {}
        let fit = solver.coefficients;
        if narrowing.settles(&fit) {
            return Some((design, fit));
        }
    }
}

/// Times the classical fit at τ = 0.75, starting from the raw columns.
#[wasm_bindgen]
pub fn time_classical(x: &[f64], y: &[f64]) -> f64 {
    timed(|| classical_fit(x, y)).0
}

/// One chain at τ = 0.75 and σ = 1: the time for all of it, and the worse coefficient's effective draws.
#[wasm_bindgen]
pub fn time_quantile(
    x: Vec<f64>,
    y: &[f64],
    is_metropolis: bool,
    warmup: usize,
    kept: usize,
    seed: u32,
) -> Option<Vec<f64>> {
    let (design, classical) = classical_fit(&x, y)?;
    let prior = &CoefficientPrior::alike(&design, Some(MeanAndSd { mean: 0.0, sd: 10.0 }));
    let model = QuantileModel::new(&design, 0.75, &classical, prior, ScalePrior::Fixed(1.0));
    let state = State::dispersed(&model, Streams { seed: seed.into(), replication: 0 }.fast(Purpose::Chain, 0));
    let (time, draws) = timed(|| match is_metropolis {
        true => run(&mut quantile::metropolis::Metropolis::new(state, warmup), warmup + kept, 3),
        false => run(&mut quantile::gibbs::Gibbs::new(state), warmup + kept, 3),
    });
    let effective = |j: usize| {
        let raw = |draw: &[f64]| model.basis.matrix[(j, 0)] * draw[0] + model.basis.matrix[(j, 1)] * draw[1];
        Diagnostics::of(&[&draws.chunks_exact(3).skip(warmup).map(raw).collect::<Vec<_>>()]).ess_bulk
    };
    Some(vec![time, effective(0)?.min(effective(1)?)])
}

/// Times the way from text to the numbers of its last column.
#[wasm_bindgen]
pub fn time_reading(text: &str) -> Option<f64> {
    let (time, numbers) = timed(|| {
        Table::read(text, &Hidden::default(), &Dialect::default()).and_then(|table| {
            table.frame(&Selection::of_variable(table.names.len() - 1), &Filter::default(), &Answers::default())
        })
    });
    numbers.is_ok().then_some(time)
}

/// Times, in milliseconds, the surface of standardised pairs from their columns, and then that of a new kernel.
#[wasm_bindgen]
pub fn time_surface(x: &[f64], y: &[f64], h: f64) -> Vec<f64> {
    let (weights, kernel) = (Weights::equal(x.len()), Ellipse::CIRCLE.scaled(h));
    let rows = Rows { columns: [x, y], weights: &weights };
    let bulk = Moments { mean: [0.0; 2], spread: Ellipse::CIRCLE };
    let (condensing, cloud) = timed(|| Cloud::condensed(rows, bulk, [Interval::around(0.0, 4.0); 2]));
    let smoothing = timed(|| Surface::new(&cloud, kernel)).0;
    vec![condensing + smoothing, smoothing]
}

/// Times the plug-in matrix from the columns.
#[wasm_bindgen]
pub fn time_plugin_matrix(x: &[f64], y: &[f64]) -> f64 {
    let weights = Weights::equal(x.len());
    let rows = Rows { columns: [x, y], weights: &weights };
    let choose = || {
        let Moments { mean, spread } = Moments::of(rows.iter());
        plugin(&Cloud::whole(rows, mean), spread)
    };
    timed(choose).0
}
