use estimator_lab::estimators::bayes::exact::Exact;
use estimator_lab::estimators::bayes::general::{Coordinate, GeneralPosterior};
use estimator_lab::estimators::bayes::linear::{LinearBayes, PriorMoments};
use estimator_lab::estimators::bayes::marginal::Link;
use estimator_lab::estimators::bayes::model::StandardModel;
use estimator_lab::estimators::bayes::posterior::{Deviations, Posterior};
use estimator_lab::estimators::bayes::simple::empirical_bayes;
use estimator_lab::estimators::bayes::target::{PosteriorSummary, Start, Target};
use estimator_lab::setting::Export;
use estimator_lab::stats::diagnostics::Diagnostics;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::numeric::midpoints;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::Sample;
use nalgebra::{Matrix2, Vector2};

use crate::support::*;

pub fn priors() -> [(Law, Law); 2] {
    [
        (Law::Uniform { lower: -1.0, upper: 1.0 }, Law::Uniform { lower: 0.5, upper: 3.0 }),
        (Law::Normal { mean: 2.0, sd: 1.5 }, Law::InverseGamma { shape: 20.0, scale: 60.0 }),
    ]
}

/// The formula's matrix is the real one, and the moment estimator's is no smaller in any direction.
#[test]
fn the_papers_theorem_holds() {
    const REPLICATIONS: usize = 60_000;
    for ((mu, sigma), n) in priors().into_iter().zip([10, 25]) {
        let prior = PriorMoments::of_laws(&mu, Some(&sigma)).unwrap();
        let rng = &mut Streams::default().stream(Purpose::Data);
        let mut linear = Matrix2::zeros();
        let mut moments = Matrix2::zeros();
        for _ in 0..REPLICATIONS {
            let mu = mu.draw(rng);
            let sigma = sigma.draw(rng);
            let sample = Sample::new(&(0..n).map(|_| Law::laplace(mu, sigma).draw(rng)).collect::<Vec<_>>());
            let fit = LinearBayes::new(StandardModel::Laplace, Some(&sample), &prior);
            let truth = Vector2::new(mu, sigma * sigma);
            let by_moments = Vector2::new(fit.statistic.x, fit.statistic.y * f64::from(n - 1) / f64::from(n));
            linear += (fit.theta - truth) * (fit.theta - truth).transpose() / REPLICATIONS as f64;
            moments += (by_moments - truth) * (by_moments - truth).transpose() / REPLICATIONS as f64;
        }
        let claimed = prior.mean_squared_error(StandardModel::Laplace, n.into());
        assert_near(linear.m11 / claimed.m11, 1.0, 0.04);
        assert_near(linear.m22 / claimed.m22, 1.0, 0.06);
        assert!((moments - linear).cholesky().is_some());
    }
}

#[test]
fn the_exact_posterior_equals_a_fine_grid() {
    // The last prior is so far from the data that the posterior has two peaks.
    let far = (Law::Normal { mean: 12.0, sd: 1.6 }, Law::InverseGamma { shape: 3.0, scale: 2.0 });
    for (mu, sigma) in priors().into_iter().chain([far]) {
        let values = draws(&Law::laplace(0.3, 1.0), 9, 1);
        let [from, to] = mu.support().ends();
        let [least, most] = sigma.support().ends();
        let mus = midpoints(from.max(-12.0), to.min(25.0), 3000);
        let logs = midpoints(least.max(0.05).ln(), most.min(200.0).ln(), 500);
        let mut sums = [0.0; 5];
        for (m, deviation) in mus.iter().map(|&m| (m, values.iter().map(|x| (x - m).abs()).sum::<f64>())) {
            for s in logs.iter().map(|t| t.exp()) {
                let weight = mu.pdf(m) * sigma.pdf(s) * s.powi(-8) * (-deviation / s).exp();
                sums.iter_mut().zip([1.0, m, m * m, s, s * s]).for_each(|(sum, term)| *sum += weight * term);
            }
        }
        let [_, m, mm, s, ss] = sums.map(|sum| sum / sums[0]);
        let data = Deviations::new(StandardModel::Laplace, &Sample::new(&values));
        let got = Exact::new(Posterior::new(&data, &mu, &sigma).unwrap()).estimate();
        for (got, expected) in
            [(got.mu, m), (got.sigma, s), (got.mu_sd, (mm - m * m).sqrt()), (got.sigma_sd, (ss - s * s).sqrt())]
        {
            assert_near(got, expected, 1e-3);
        }
    }
}

#[test]
fn the_share_below_a_value_is_that_of_the_tabulated_marginal() {
    for ((mu, sigma), n) in priors().into_iter().flat_map(|laws| [2, 9, 400].map(|n| (laws.clone(), n))) {
        for model in [StandardModel::Laplace, StandardModel::Normal] {
            let data = Deviations::new(model, &Sample::new(&draws(&Law::laplace(0.8, 1.0), n, 1)));
            let exact = Exact::new(Posterior::new(&data, &mu, &sigma).unwrap());
            for parameter in [0, 1] {
                let marginal = exact.marginal(parameter).unwrap();
                for share in [0.001, 0.025, 0.5, 0.975] {
                    assert_near(exact.share_below(parameter, marginal.quantile(share)), share, 1e-3);
                }
                assert_near(exact.share_below(parameter, 1e-9 - 1e9 * (1 - parameter) as f64), 0.0, 1e-6);
                assert_near(exact.share_below(parameter, 1e9), 1.0, 1e-6);
            }
        }
    }
}

#[test]
fn empirical_bayes_learns_the_true_prior() {
    let prior = Law::Normal { mean: 0.0, sd: 1.0 };
    let rng = &mut Streams::default().stream(Purpose::Data);
    let past = Sample::new(&(0..200_000).map(|_| Law::laplace(prior.draw(rng), 0.8).draw(rng)).collect::<Vec<_>>());
    let moment = |power: i32| {
        midpoints(-8.0, 8.0, 4000)
            .iter()
            .map(|&mu| mu.powi(power) * prior.pdf(mu) * Law::laplace(mu, 0.8).pdf(1.5))
            .sum::<f64>()
    };
    let got = empirical_bayes(1.5, 0.8, &past, 0.1);
    let mean = moment(1) / moment(0);
    assert_near(got.mu, mean, 0.02);
    assert_near(got.mu_sd, (moment(2) / moment(0) - mean * mean).sqrt(), 0.03);
}

#[test]
fn the_fit_test_rejects_other_laws_and_keeps_its_level() {
    assert!(run("lab=laplace&show=mle&law=normal(0,1)&n=2000").noticed("poor-fit"));
    let rejections =
        (0..200).filter(|seed| run(&format!("lab=laplace&show=mle&n=20&seed={seed}")).number("ks.p") <= 0.1).count();
    assert!((9..=33).contains(&rejections), "{rejections}");
}

#[test]
fn typed_moments_and_bootstrapped_priors_are_used() {
    assert_near(run("lab=laplace&show=linear&linear.mu.mean=7&linear.mu.sd=0.0001").number("linear.mu"), 7.0, 1e-3);
    let report = run("lab=laplace&data=gdp&prior=bootstrap&prior.part=20&show=linear,exact");
    assert!(report.noticed("bootstrapped-prior") && !report.noticed("default-priors"));
    assert_near(report.number("linear.mu"), report.number("data.mean"), 0.5);
}

#[test]
fn constant_draws_have_no_diagnostics() {
    let diagnostics = Diagnostics::of(&[&[1.0; 50], &[1.0; 50]]);
    assert_eq!(diagnostics, Diagnostics::default());
    assert!(!diagnostics.converged());
}

#[test]
fn downloaded_draws_are_the_ones_behind_the_estimate() {
    let link = "lab=laplace&show=gibbs&chains=2&draws=100&warmup=20";
    let csv = export(link, None, Export::Draws);
    let kept = csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>())
        .filter(|row| row[2] == 0.0);
    assert_eq!((csv.lines().next(), csv.lines().count()), (Some("chain,iteration,warmup,gibbs.mu,gibbs.sigma"), 241));
    assert_near(kept.map(|row| row[3]).sum::<f64>() / 200.0, run(link).number("gibbs.mu"), 1e-12);
}

#[test]
fn empirical_bayes_always_has_an_uncertainty_and_says_what_it_estimates() {
    for seed in 1..=40 {
        let report = run(&format!("lab=laplace&show=empirical&seed={seed}"));
        assert!(report.number("empirical.mu.sd") > 0.0 && report.noticed("other-target"));
    }
    let priors = "mu.prior=normal(0,1)&sigma.prior=uniform(0.5,1)&study.truth=prior";
    let study = run(&format!("lab=laplace&show=empirical&empirical.past=200&{priors}&study=true&study.reps=1000"));
    assert_near(study.number("empirical.mu.coverage"), 0.95, 0.05);
}

#[test]
fn an_estimator_without_r_code_says_so() {
    let script = export("lab=laplace&show=mle,empirical", None, Export::R);
    assert!(script.contains("no R code for the estimator 'empirical'") && !script.contains("results$empirical"));
}

/// A model without closed forms has only this route.
#[test]
fn the_general_posterior_agrees_with_the_exact_one() {
    let sample = Sample::new(&draws(&Law::laplace(40.0, 3.0), 25, 7));
    let priors = [Law::Normal { mean: 38.0, sd: 1.0 }, Law::InverseGamma { shape: 3.0, scale: 4.0 }];
    let data = Deviations::new(StandardModel::Laplace, &sample);
    let start = Start { around: vec![39.0, 2.0], scatter: 0.0 };
    let exact = Posterior::new(&data, &priors[0], &priors[1]).unwrap().summary(&start);
    let [mu, sigma] = priors;
    let coordinates = vec![
        Coordinate { prior: mu, link: Link::Identity, unit: 3.0 },
        Coordinate { prior: sigma, link: Link::Log, unit: 1.0 },
    ];
    let law = |values: &[f64]| Law::laplace(values[0], values[1]);
    let general = GeneralPosterior { coordinates, law: &law, sample: Some(&sample) }.summary(&start);
    for (place, (own, other)) in general.means_and_sds().into_iter().zip(exact.means_and_sds()).enumerate() {
        assert_near(own.mean, other.mean, 0.08 * other.sd);
        assert_near(own.sd, other.sd, 0.08 * other.sd);
        let [own, other_ends] = [&general, &exact].map(|summary| summary.marginal(place).unwrap().credible(0.9).ends());
        assert_curves_agree(&own, &other_ends, 0.2 * other.sd / other.mean);
    }
}
