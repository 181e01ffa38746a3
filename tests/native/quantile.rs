use estimator_lab::estimators::quantile::bootstrap::{LEAST_DITHER, dither, resample};
use estimator_lab::estimators::quantile::classical::Solver;
use estimator_lab::estimators::quantile::design::Design;
use estimator_lab::estimators::quantile::simplex::Simplex;
use estimator_lab::figure::Shape;
use estimator_lab::stats::law::{Law, check_loss};
use estimator_lab::stats::numeric::extremes;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::Sample;
use estimator_lab::stats::vector::total_loss;
use estimator_lab::stats::weights::Weights;

use crate::support::*;

const ALL: &str = "lab=quantile&show=gibbs,metropolis,classical&draws=1500&warmup=500";

fn table(x: &[f64], y: &[f64]) -> String {
    x.iter().zip(y).fold("x,y\n".to_owned(), |text, (x, y)| text + &format!("{x},{y}\n"))
}

fn line(n: usize) -> (Vec<f64>, Vec<f64>) {
    let x = draws(&Law::Uniform { lower: 0.0, upper: 10.0 }, n, 1);
    (x.clone(), x.iter().zip(draws(&NORMAL, n, 2)).map(|(x, error)| 1.0 + 2.0 * x + error).collect())
}

/// Some line through two of the points is a solution, so the best of them all has the least loss.
#[test]
fn the_classical_fit_has_the_least_loss_even_with_ties_and_outliers() {
    let (x, smooth) = line(40);
    let tied: Vec<f64> = smooth.iter().map(|y| (y / 8.0).round()).collect();
    let wild: Vec<f64> = smooth.iter().enumerate().map(|(i, y)| if i == 3 { 1e7 } else { *y }).collect();
    for (y, tau) in [smooth, tied, wild].iter().flat_map(|y| [0.01, 0.5, 0.83].map(|tau| (y, tau))) {
        let loss = |i: usize, j: usize| {
            (0..40).map(|k| check_loss(y[k] - y[i] - (x[k] - x[i]) * (y[j] - y[i]) / (x[j] - x[i]), tau)).sum::<f64>()
        };
        let least =
            (0..40).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| loss(i, j)).fold(f64::INFINITY, f64::min);
        assert_near(
            paste_with_figures(&format!("lab=quantile&show=classical&tau={tau}"), &table(&x, y))
                .number("classical.loss"),
            least,
            1e-6,
        );
    }
}

#[test]
fn predictors_around_a_billion_change_only_the_intercept() {
    let (x, y) = line(80);
    let near = paste_with_figures(ALL, &table(&x, &y));
    let far = paste_with_figures(ALL, &table(&x.iter().map(|x| x + 1e9).collect::<Vec<_>>(), &y));
    for name in ["classical.b1", "classical.b1.sd", "classical.loss"] {
        assert_near(far.number(name) / near.number(name), 1.0, 1e-5);
    }
    // Adding 1e9 rounds the predictor, which sends a chain another way: the runs differ by Monte Carlo error.
    for name in ["gibbs.b1", "gibbs.b1.sd", "metropolis.b1", "metropolis.b1.sd"] {
        let sampler = name.split('.').next().unwrap();
        assert_near(far.number(name), near.number(name), 4.0 * near.number(&format!("{sampler}.b1.mcse")));
    }
    // The paper's prior then pins the intercept near 0, and so the slope at the level over 1e9.
    let pinned = paste_with_figures(
        &format!("{ALL}&beta.prior=normal(0,10)"),
        &table(&x.iter().map(|x| x + 1e9).collect::<Vec<_>>(), &y),
    );
    assert_near(pinned.number("gibbs.b0.sd"), 10.0, 1.0);
    assert_near(pinned.number("gibbs.below"), 0.5, 0.05);
}

#[test]
fn unusable_designs_are_named() {
    for (data, code, culprit) in [
        ("a,b,y\n1,5,2\n2,5,1\n4,5,7\n7,5,3", "collinear", "b has the same value"),
        ("a,b,y\n1,3,2\n2,5,1\n4,9,7\n7,15,3", "collinear", "b is a linear function"),
        ("a,b,y\n1,3,2\n4,9,1", "too-few-values", "2 rows cannot determine 3"),
        ("a,b,y\n1,3,4\n2,1,3\n4,9,13\n7,2,9", "perfect-fit", "exactly"),
    ] {
        let report = paste("lab=quantile&x=a,b&y=y", data);
        assert!(report.code() == code && report.complaint().contains(culprit), "{}", report.complaint());
    }
    assert_near(paste("lab=quantile&show=classical", "x,y\n1,3\n5,11\n2.5,6\n9,19").number("classical.b1"), 2.0, 1e-12);
}

#[test]
fn an_interval_surrounds_its_own_estimate_and_is_no_shorter_than_the_bootstrap() {
    for link in ["lab=quantile&tau=0.01", "lab=quantile&data=generated&tau=0.9&beta.prior=flat"] {
        let report = run(link);
        assert!(report.noticed("extreme-quantile"));
        let reach = 1.959_964 * report.number("classical.b1.sd").max(report.number("gibbs.b1.adjusted_sd"));
        assert_near(report.number("gibbs.b1.low"), report.number("gibbs.b1") - reach, 1e-6);
        assert_near(report.number("gibbs.b1.high"), report.number("gibbs.b1") + reach, 1e-6);
    }
}

#[test]
fn a_stated_prior_adds_its_precision_to_the_bootstraps() {
    let report = run("lab=quantile&data=generated&tau=0.9&beta.prior=normal(0,0.1)");
    let sd = (report.number("gibbs.b1.high") - report.number("gibbs.b1")) / 1.959_964;
    assert_near(report.number("gibbs.b1") - report.number("gibbs.b1.low"), 1.959_964 * sd, 1e-6);
    assert!(sd > report.number("gibbs.b1.adjusted_sd") - 1e-6 && sd < report.number("classical.b1.sd"));
}

#[test]
fn the_simplex_method_finds_the_interior_point_methods_loss() {
    for (predictors, tau, seed) in [(0, 0.5, 1), (1, 0.03, 2), (1, 0.5, 3), (4, 0.8, 4), (15, 0.3, 5)] {
        let x: Vec<Vec<f64>> = (0..predictors).map(|j| draws(&NORMAL, 200, 10 + j)).collect();
        for y in [draws(&NORMAL, 200, seed), draws(&NORMAL, 200, seed).iter().map(|y| y.round()).collect()] {
            let design = Design::new(
                &x.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                &y,
                &Weights::equal(y.len()),
                &Sample::new(&y),
            )
            .unwrap();
            let rng = &mut Streams { seed, replication: 0 }.fast(Purpose::Bootstrap, 0);
            let mut drawn = resample(&design.regression, 200, rng).unwrap();
            dither(&mut drawn, LEAST_DITHER, rng);
            let mut simplex = Simplex::new(&drawn, tau, &design.least_squares);
            while simplex.step() {}
            let mut solver = Solver::new(&drawn, tau, &design.least_squares, 1e-10);
            while solver.step() {}
            let loss = |fit: &[f64]| total_loss(&drawn.residuals(fit), tau);
            assert_near(loss(simplex.coefficients.as_slice()), loss(solver.coefficients.as_slice()), 1e-6);
        }
    }
}

#[test]
fn on_ratings_the_intervals_have_width_and_hold_a_true_slope_of_zero() {
    let groups: Vec<f64> = (0..300).map(|row| f64::from(row % 2)).collect();
    for x in [groups, draws(&Law::Uniform { lower: 0.0, upper: 1.0 }, 300, 1)] {
        let covers = |seed: &u64| {
            let ratings: Vec<f64> =
                draws(&NORMAL, 300, 100 + seed).iter().map(|y| (3.2 + y).round().clamp(1.0, 5.0)).collect();
            let report = paste_with_figures("lab=quantile&x=x&y=y&chains=1&draws=400&warmup=200", &table(&x, &ratings));
            assert!(report.noticed("ties") && report.number("classical.b1.sd") > 0.05);
            report.number("gibbs.b1.low") < 0.0 && report.number("gibbs.b1.high") > 0.0
        };
        assert!((0..30).filter(covers).count() >= 29);
    }
}

#[test]
fn how_far_a_wild_response_lies_does_not_matter() {
    let (x, mut y) = line(200);
    for wild in [1e3, 1e9] {
        y[7] = wild;
        let report = paste_with_figures(&format!("{ALL}&x=x&y=y&tau=0.9"), &table(&x, &y));
        assert!(report.noticed("wild-response"));
        for sampler in ["gibbs", "metropolis"] {
            assert_near(report.number(&format!("{sampler}.b0")), report.number("classical.b0"), 0.15);
            assert!(report.number(&format!("{sampler}.b0.high")) - report.number(&format!("{sampler}.b0.low")) < 1.5);
        }
    }
    assert!(!run_with_figures("lab=quantile").noticed("wild-response"));
}

#[test]
fn a_mistyped_predictor_is_named_and_the_interval_reaches_the_slope_of_the_rest() {
    for n in [60, 5000] {
        let (mut x, y) = line(n);
        x[4] = 1e6;
        let report = paste_with_figures("lab=quantile&x=x&y=y&chains=1&draws=200&warmup=100", &table(&x, &y));
        assert!(report.says("leverage").contains("data row 5 (1000000)"));
        assert!(report.number("gibbs.b1.high") > 2.0 && report.number("classical.b1.high") > 2.0);
    }
}

#[test]
fn the_tricks_agree_until_the_constant_is_too_small() {
    let scene = "lab=quantile&data=generated&show=bugs,gibbs&sigma.prior=fixed(1)&chains=2";
    for trick in ["ones", "zeros", "negbin"] {
        let with = |constant: &str| run(&format!("{scene}&bugs.trick={trick}&bugs.c={constant}"));
        // No row's log-likelihood passes log(1/4) = −1.39.
        for enough in [with("auto"), with("-1.38")] {
            assert!(!enough.noticed("small-constant"));
            assert_near(enough.number("bugs.b1"), enough.number("gibbs.b1"), 4.0 * enough.number("bugs.b1.mcse"));
            assert_near(enough.number("bugs.b1.sd") / enough.number("gibbs.b1.sd"), 1.0, 0.1);
        }
        let cut_off = with("-5");
        assert!(
            cut_off.noticed("small-constant") && cut_off.number("bugs.b1.sd") > 1.4 * cut_off.number("gibbs.b1.sd")
        );
    }
}

#[test]
fn a_trace_keeps_the_extremes_and_shows_a_slow_chain_as_slow() {
    let report = run_with_figures("lab=quantile&data=penguins&show=bugs,metropolis&chains=1");
    let jitter = |id: &str| {
        let figure = report.figures.iter().find(|figure| figure.id == id).unwrap();
        let Shape::Line { y, .. } = &figure.marks[1].shape else { panic!("no draws") };
        y.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>() / y.len() as f64
    };
    assert!(jitter("trace:bugs:b1") < 0.7 * jitter("trace:metropolis:b1"));
    assert_eq!(extremes(&[0.0, 9.0, 1.0, 2.0, 3.0, -9.0, 4.0, 3.5], 2), [0, 1, 5, 6, 7]);
}

#[test]
fn every_unconverged_run_is_named_with_a_number_that_fails() {
    let said = run("lab=quantile&show=gibbs,bugs&tau=0.3,0.7&draws=60").says("not-converged");
    for name in ["Gibbs sampler, τ = 0.3", "Gibbs sampler, τ = 0.7", "(BUGS), τ = 0.3", "(BUGS), τ = 0.7"] {
        assert!(said.contains(name), "{said}");
    }
    for seed in 0..40 {
        let report =
            run(&format!("lab=quantile&data=generated&show=gibbs&draws=500&classical.resamples=20&seed={seed}"));
        assert!(!report.says("not-converged").contains("R-hat 1.01)"));
    }
}

#[test]
fn one_column_fits_its_quantile() {
    let report = paste("lab=quantile&tau=0.25,0.9", &column(&draws(&NORMAL, 2000, 3)));
    assert_near(report.number("gibbs@0.9.b0"), 1.2816, 0.1);
    assert_near(report.number("classical@0.25.below"), 0.25, 0.001);
    assert!(!report.noticed("crossing"));
}

#[test]
fn generated_errors_have_their_true_quantile_lines() {
    for (errors, slope) in [("ald(3)", 2.0), ("t(3)", 2.0), ("hetero(0.5,0.5)", 2.0 + 0.5 * 1.2816)] {
        let report = run(&format!(
            "lab=quantile&data=generated&errors={errors}&n=20000&tau=0.9&show=classical&classical.resamples=30"
        ));
        assert_near(report.number("classical.b1"), slope, 4.0 * report.number("classical.b1.sd"));
    }
}

#[test]
fn twenty_predictors_converge() {
    let names: Vec<String> = (0..22).map(|j| format!("v{j}")).collect();
    let values: Vec<f64> = draws(&NORMAL, 22 * 300, 4);
    let rows = values.chunks(22).map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
    let data = std::iter::once(names.join(",")).chain(rows).collect::<Vec<_>>().join("\n");
    let report = paste(&format!("lab=quantile&show=gibbs,metropolis&x={}", names[..20].join(",")), &data);
    assert!(!report.noticed("not-converged"));
    assert_near(report.number("metropolis.b20"), report.number("gibbs.b20"), 0.01);
}

#[test]
fn the_figures_show_the_predictor_that_is_named() {
    let first_trace = |link: &str| {
        let report = run_with_figures(&format!("lab=quantile&data=stackloss&draws=100&{link}"));
        assert!(report.figures.iter().any(|figure| figure.id == "trace:gibbs:b3"));
        report.figures.iter().find(|figure| figure.kind() == "trace").unwrap().id.clone()
    };
    assert_eq!(first_trace("focus="), "trace:gibbs:b1");
    assert_eq!(first_trace("focus=watertemp"), "trace:gibbs:b2");
}

#[test]
fn the_prior_for_the_slope_moves_that_slope_alone() {
    let scene = "lab=quantile&data=stackloss&show=gibbs,metropolis,bugs&focus=watertemp&chains=2";
    let pinned = run(&format!("{scene}&slope.prior=normal(3,0.01)"));
    for sampler in ["gibbs", "metropolis", "bugs"] {
        assert_near(pinned.number(&format!("{sampler}.b2")), 3.0, 0.01);
        assert_near(pinned.number(&format!("{sampler}.b2.sd")), 0.01, 0.001);
    }
    assert!(pinned.number("gibbs.b1.sd") > 0.05);
}
