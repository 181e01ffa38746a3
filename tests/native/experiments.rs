//! The papers' experiments, run as studies. Each is tested at a size that suits CI, and at full size by
//! `./lab reproduce`, which prints the figures in `docs/experiments.md`.

use estimator_lab::report::Report;

use crate::support::*;

/// Within three and a half times the combined Monte Carlo error of our value and of the `reference`.
#[track_caller]
fn agrees(report: &Report, name: &str, place: &str, (reference, its_error): (f64, f64)) {
    let value = report.number(&format!("{name}{place}"));
    let error = report.number(&format!("{name}.se{place}"));
    println!("{name}{place}: {value:.5} ± {error:.5}, reference {reference}");
    assert_near(value, reference, 3.5 * error.hypot(its_error));
}

const LAPLACE: &str =
    "lab=laplace&show=linear,exact&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)&study=true&study.truth=prior";

fn losses(link: &str, rows: &[(u32, f64, f64)], share: f64) {
    let report = run_with_figures(link);
    for &(n, linear, exact) in rows {
        agrees(&report, "linear.loss", &format!("@{n}"), (linear, share * linear));
        agrees(&report, "exact.loss", &format!("@{n}"), (exact, share * exact));
    }
}

fn growing_sample(replications: u32) {
    let rows = [
        (10, 0.1027, 0.0729),
        (50, 0.0305, 0.0189),
        (100, 0.0169, 0.0100),
        (500, 0.00374, 0.00221),
        (1000, 0.00189, 0.00112),
    ];
    losses(&format!("{LAPLACE}&study.reps={replications}&study.sweep=n&study.values=10,50,100,500,1000"), &rows, 0.01);
}

fn widening_prior(replications: u32) {
    let rows = [(10, 1.686, 0.852), (20, 1.145, 0.539), (50, 0.589, 0.287), (100, 0.336, 0.171)];
    let sweep =
        "study.sweep=sigma.prior.2&study.values=0.6:0.05:10&study.pool=true&study.by=n&study.levels=10,20,50,100";
    losses(&format!("{LAPLACE}&study.reps={replications}&{sweep}"), &rows, 0.014);
}

fn coverage(replications: u32, sampler: &str) {
    for (errors, tau, n, raw, adjusted) in [
        ("ald(1)", 0.75, 75, 0.95, 0.96),
        ("normal(1)", 0.9, 200, 0.78, 0.93),
        ("hetero(0.5,0.5)", 0.9, 200, 0.73, 0.92),
    ] {
        let report = run_with_figures(&format!(
            "lab=quantile&data=generated&errors={errors}&tau={tau}&n={n}&{sampler}&study=true&study.reps={replications}&study.measure=b1.adjusted_coverage"
        ));
        let name = report.values.iter().find_map(|value| value.0.strip_suffix(".b1.coverage")).unwrap();
        for (measure, share) in [("coverage", raw), ("sandwich_coverage", adjusted)] {
            agrees(&report, &format!("{name}.b1.{measure}"), "", (share, f64::sqrt(share * (1.0 - share) / 600.0)));
        }
        let default = report.number(&format!("{name}.b1.adjusted_coverage"));
        println!("{name}.b1.adjusted_coverage: {default:.3}");
        assert!((0.93..0.99).contains(&default), "{default} for {errors}");
    }
}

fn truncation(replications: u32) {
    let sweep = format!("study=true&study.reps={replications}&study.sweep=noise&study.values=0,0.001,0.01,0.05");
    let report = run_with_figures(&format!("lab=inverse&lower=-5&upper=5&show=tsvd,bregman&project=false&{sweep}"));
    for (noise, errors) in [
        (0.0, [0.093, 0.115, 0.31]),
        (0.001, [0.110, 0.140, 1.44]),
        (0.01, [0.160, 0.214, 4.45]),
        (0.05, [0.205, 0.279, 9.95]),
    ] {
        for (name, error) in ["tsvd@best.l2", "tsvd.l2", "bregman.l2"].into_iter().zip(errors) {
            agrees(&report, name, &format!("@{noise}"), (error, 0.01 * error));
        }
    }
}

/// Against the MISE of R's `ks` and of `lpdensity`, at n = 500 and 2,000.
fn derivatives(replications: u32) {
    for (law, range, ks, lpdensity) in [
        ("uniform(-1,1)", "-1,1", [0.532, 0.701], [0.503, 0.145]),
        ("normal(0,1)", "-3,3", [0.0096, 0.0037], [0.049, 0.0069]),
        ("chisq(2)", "0,8", [0.135, 0.173], [0.017, 0.0055]),
    ] {
        let sweep = format!("study=true&study.reps={replications}&study.sweep=n&study.values=500,2000");
        let report = run(&format!(
            "lab=density&deriv=1&show=kernel,poly,binned&law={law}&error.range={range}&error.points=50&{sweep}"
        ));
        let [kernel, poly, binned] =
            ["kernel", "poly", "binned"].map(|name| [500, 2000].map(|n| report.number(&format!("{name}.ise@{n}"))));
        println!("{law}: kernel {kernel:.4?}, poly {poly:.4?}, binned {binned:.4?}");
        for place in 0..2 {
            assert!(kernel[place] <= 1.15 * ks[place], "{law}: kernel {kernel:?}, ks {ks:?}");
            assert!(poly[place] <= lpdensity[place], "{law}: poly {poly:?}, lpdensity {lpdensity:?}");
        }
        assert!(poly[1] < poly[0] && (kernel[1] > kernel[0]) != law.starts_with("normal"));
    }
}

#[test]
fn laplace_loss_by_sample_size() {
    growing_sample(4000);
}

#[test]
fn laplace_loss_by_prior_width() {
    widening_prior(50);
}

#[test]
fn quantile_coverage() {
    coverage(600, "show=metropolis&chains=1&draws=3000&warmup=600");
}

#[test]
fn truncation_against_bregman() {
    truncation(1000);
}

#[test]
fn derivative_errors() {
    derivatives(300);
}

#[test]
#[ignore = "takes minutes: ./lab reproduce"]
fn full_size() {
    growing_sample(20_000);
    widening_prior(100);
    coverage(600, "show=gibbs");
    truncation(10_000);
    derivatives(2000);
}
