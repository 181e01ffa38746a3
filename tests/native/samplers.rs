//! Gradients, the calibration of every sampler under every model, and the films of their first iterations.

use estimator_lab::estimators::bayes::model::StandardModel::{self, Bernoulli, Laplace, Normal, Poisson};
use estimator_lab::estimators::bayes::posterior::{Deviations, Posterior};
use estimator_lab::estimators::bayes::rate::Rate;
use estimator_lab::estimators::bayes::regression::{self, CoefficientPrior, Coordinates, Likelihood};
use estimator_lab::estimators::bayes::target::Target;
use estimator_lab::estimators::standardised::Standardised;
use estimator_lab::figure::{Figure, Shape};
use estimator_lab::stats::law::Law;
use estimator_lab::stats::sample::{MeanAndSd, Sample};
use estimator_lab::stats::weights::{WeightKind, Weights};
use estimator_lab::text::Catalogue;

use crate::support::*;

#[track_caller]
fn assert_gradient(target: &dyn Target, point: &[f64]) {
    let mut gradient = vec![0.0; point.len()];
    assert_near(target.gradient(point, &mut gradient), target.log_density(point), 1e-9);
    for (place, slope) in gradient.into_iter().enumerate() {
        let [above, below] = [1e-6, -1e-6].map(|step| {
            let mut moved = point.to_vec();
            moved[place] += step;
            target.log_density(&moved)
        });
        assert_near(slope, (above - below) / 2e-6, 1e-5 * slope.abs().max(1.0));
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    let sigmas = [Law::InverseGamma { shape: 3.0, scale: 2.0 }, Law::Uniform { lower: 0.01, upper: 50.0 }];
    let sample = Sample::new(&draws(&NORMAL, 15, 1));
    for (model, sigma) in [Laplace, Normal].into_iter().zip(&sigmas) {
        let data = Deviations::new(model, &sample);
        assert_gradient(&Posterior::new(&data, &Law::Normal { mean: 1.0, sd: 0.7 }, sigma).unwrap(), &[0.31, -0.2]);
    }
    assert_gradient(&Rate::new(Bernoulli, &Law::Beta { a: 2.0, b: 3.0 }, 20.0, 7.0).unwrap(), &[0.27]);
    assert_gradient(&Rate::new(Poisson, &Law::Gamma { shape: 2.0, rate: 3.0 }, 20.0, 70.0).unwrap(), &[2.6]);

    let columns =
        [draws(&Law::Normal { mean: 50.0, sd: 4.0 }, 23, 2), draws(&Law::LogNormal { mean: 0.0, sd: 1.0 }, 23, 3)];
    let weights = Weights::new(WeightKind::Survey, &draws(&Law::Uniform { lower: 1.0, upper: 3.0 }, 23, 4));
    let y: Vec<f64> = (0..23).map(|row| f64::from(row * row % 5)).collect();
    for (model, coordinates) in [Laplace, Normal, Bernoulli, Poisson]
        .into_iter()
        .flat_map(|own: StandardModel| [(own, Coordinates::Centred), (own, Coordinates::Raw)])
    {
        let design = Standardised::new(&[&columns[0], &columns[1]], &weights).unwrap();
        let likelihood = Likelihood::new(model, design, &y, (!model.has_scale()).then_some(&[6.0; 23]), &weights);
        let prior = CoefficientPrior::vague(&likelihood, Some((2, MeanAndSd { mean: 1.0, sd: 0.3 })));
        let posterior =
            regression::Posterior::new(&likelihood, prior, model.has_scale().then_some(&sigmas[0]), None, coordinates)
                .unwrap();
        assert_gradient(&posterior, &[0.4, -0.37, 1.1, 0.6][..posterior.dimension()]);
    }
}

/// With the truth drawn from the priors, a credible interval covers it exactly as often as it says.
fn assert_calibrated(scene: &str, samplers: &[&str], parameters: &[&str]) {
    const REPLICATIONS: f64 = 1000.0;
    let columns: Vec<String> = parameters.iter().map(|parameter| format!("{parameter}.coverage")).collect();
    for level in [0.5f64, 0.9] {
        let report = run(&format!(
            "lab=laplace&{scene}&show={}&chains=1&warmup=150&draws=600&level={level}&study=true&study.truth=prior&study.reps={REPLICATIONS}&study.columns={}",
            samplers.join(","),
            columns.join(",")
        ));
        for name in samplers.iter().flat_map(|sampler| columns.iter().map(move |column| format!("{sampler}.{column}")))
        {
            let error = (level * (1.0 - level) / REPLICATIONS).sqrt();
            assert!(
                (report.number(&name) - level).abs() < 3.5 * error,
                "{scene}: {name} is {} at {level}",
                report.number(&name)
            );
        }
    }
}

#[test]
fn hamiltonian_monte_carlo_is_calibrated_on_a_sample() {
    assert_calibrated("model=normal&n=5&mu.prior=normal(0,1)&sigma.prior=invgamma(3,2)", &["hmc"], &["mu", "sigma"]);
    assert_calibrated(
        "model=laplace&n=8&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)&hmc.steps=3",
        &["hmc"],
        &["mu", "sigma"],
    );
    assert_calibrated("model=bernoulli&n=6&mu.prior=beta(0.7,2)", &["hmc"], &["mu"]);
    assert_calibrated("model=poisson&n=4&mu.prior=gamma(2,3)", &["hmc"], &["mu"]);
}

#[test]
fn every_sampler_is_calibrated_in_a_regression() {
    let priors = "terms=x&n=12&beta.prior=normal(0,1)&slope.prior=normal(0,0.15)&sigma.prior=invgamma(4,3)";
    for (model, count) in [("normal", 3), ("laplace", 3), ("bernoulli", 2), ("poisson", 2)] {
        assert_calibrated(
            &format!("model={model}&{priors}"),
            &["gibbs", "walk", "hmc"],
            &["b0", "b1", "sigma"][..count],
        );
    }
}

#[test]
fn on_a_ridge_only_hamiltonian_monte_carlo_mixes_and_centring_helps_all() {
    let link = "lab=laplace&data=beetles&model=bernoulli&x=killed&trials=beetles&terms=log_dose&show=gibbs,walk,hmc";
    let sizes = |more: &str| {
        let report = run(&format!("{link}{more}"));
        ["gibbs", "walk", "hmc"].map(|sampler| report.number(&format!("{sampler}.b1.ess_bulk")))
    };
    let [gibbs, walk, hmc] = sizes("&centre=false");
    assert!(hmc > 400.0 && hmc > 20.0 * gibbs.max(walk), "{gibbs}, {walk}, {hmc}");
    assert!(sizes("").iter().all(|&size| size > 1000.0));
}

#[test]
fn too_long_a_leap_diverges_and_is_counted() {
    let report = run("lab=laplace&model=normal&show=hmc&hmc.step=3&hmc.steps=20");
    assert!(report.number("hmc.divergences") > 100.0 && report.noticed("divergences") && !report.noticed("converged"));
    assert_eq!(run("lab=laplace&model=normal&show=hmc").number("hmc.divergences"), 0.0);
}

#[test]
fn a_tuned_walk_is_told_that_it_has_converged_and_its_slider_goes_by_the_posterior() {
    let opening = estimator_lab::labs::LABS[2].opening;
    for step in ["auto", "0.4", "0.5", "0.6"] {
        assert!(run(&format!("{opening}&show=walk&walk.step={step}")).noticed("converged"), "{step}");
    }
    for n in [10, 100_000] {
        let report = run(&format!("{opening}&show=walk&n={n}"));
        let scale = report.hints.iter().find(|hint| hint.key == "walk.step").unwrap().units.scale;
        assert!(run(&format!("{opening}&show=walk&n={n}&walk.step={}", 0.01 * scale)).noticed("not-converged"));
    }
}

#[test]
fn a_film_shows_only_the_draws_so_far_and_says_why_each_was_taken() {
    let report = run_with_figures("lab=laplace&model=normal&show=walk");
    let figure = report.figures.iter().find(|figure| figure.id == "contours").unwrap();
    let cloud = |figure: &Figure| {
        let is_cloud =
            |mark: &&estimator_lab::figure::Mark| mark.label.as_ref().is_some_and(|label| label.key == "series.draws");
        if let Shape::Points { x, .. } = &figure.marks.iter().find(is_cloud).unwrap().shape { x.len() } else { 0 }
    };
    assert_eq!([0, 3, 999].map(|frame| cloud(&figure.clone().at_frame(frame))), [0, 12, 800]);
    assert_eq!(figure.clone().at_frame(3).at_frame(200).marks.len(), figure.marks.len());
    let film = figure.film.as_ref().unwrap();
    for (comment, [from, to]) in film.commentary.iter().zip(film.chains[0].array_windows()) {
        assert_eq!(Catalogue::english().say(comment).ends_with("accepted."), from != to);
    }
}
