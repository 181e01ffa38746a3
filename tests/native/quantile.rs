use estimator_lab::stats::law::{Law, check_loss};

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
            paste(&format!("lab=quantile&show=classical&tau={tau}"), &table(&x, y)).number("classical.loss"),
            least,
            1e-6,
        );
    }
}

#[test]
fn predictors_around_a_billion_change_only_the_intercept() {
    let (x, y) = line(80);
    let (near, far) =
        (paste(ALL, &table(&x, &y)), paste(ALL, &table(&x.iter().map(|x| x + 1e9).collect::<Vec<_>>(), &y)));
    for name in ["classical.b1", "classical.b1.sd", "classical.loss"] {
        assert_near(far.number(name) / near.number(name), 1.0, 1e-5);
    }
    // Adding 1e9 rounds the predictor, which sends a chain another way: the runs differ by Monte Carlo error.
    for name in ["gibbs.b1", "gibbs.b1.sd", "metropolis.b1", "metropolis.b1.sd"] {
        let sampler = name.split('.').next().unwrap();
        assert_near(far.number(name), near.number(name), 4.0 * near.number(&format!("{sampler}.b1.mcse")));
    }
    // The paper's prior then pins the intercept near 0, and so the slope at the level over 1e9.
    let pinned =
        paste(&format!("{ALL}&beta.prior=normal(0,10)"), &table(&x.iter().map(|x| x + 1e9).collect::<Vec<_>>(), &y));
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
fn an_extreme_quantile_gets_the_bootstrap_interval() {
    let report = run("lab=quantile&tau=0.01");
    assert!(report.noticed("extreme-quantile"));
    assert_eq!(report.number("gibbs.b1.low"), report.number("classical.b1.low"));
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
fn twenty_predictors_converge_and_more_are_refused() {
    let (names, values): (Vec<String>, Vec<f64>) =
        ((0..22).map(|j| format!("v{j}")).collect(), draws(&NORMAL, 22 * 300, 4));
    let rows = values.chunks(22).map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
    let data = std::iter::once(names.join(",")).chain(rows).collect::<Vec<_>>().join("\n");
    let report = paste(&format!("lab=quantile&show=gibbs,metropolis&x={}", names[..20].join(",")), &data);
    assert!(!report.noticed("not-converged"));
    assert_near(report.number("metropolis.b20"), report.number("gibbs.b20"), 0.01);
    assert_eq!(paste(&format!("lab=quantile&x={}", names[..21].join(",")), &data).code(), "bad-setting");
}

#[test]
fn the_figures_show_the_predictor_that_is_named() {
    let traces = |focus: &str, id: &str| {
        run(&format!("lab=quantile&data=stackloss&draws=100&focus={focus}"))
            .figures
            .iter()
            .any(|figure| figure.id == id)
    };
    assert!(traces("", "trace:gibbs:b1") && !traces("", "trace:gibbs:b2"));
    assert!(traces("watertemp", "trace:gibbs:b2"));
}
