//! What each step of a lesson says, tested on the step's own scene and on the changes that it asks for.

use std::path::PathBuf;

use estimator_lab::report::Report;
use estimator_lab::scene::lesson::Lesson;
use estimator_lab::stats::numeric::{argmin, extent};

use crate::support::*;

/// The steps of the lesson with this id, by their number from 1, with some keys changed.
fn lesson(name: &str) -> impl Fn(usize, &str) -> Report {
    let is_named = |file: &PathBuf| file.to_str().unwrap().ends_with(&format!("-{name}.json"));
    let file = files_in(&path("assets/lessons")).into_iter().find(is_named).unwrap();
    let lesson = Lesson::read(&std::fs::read_to_string(file).unwrap()).unwrap();
    move |step, changes| run(&format!("{}&{changes}", lesson.steps[step - 1].link))
}

fn falls(values: &[f64]) -> bool {
    values.windows(2).all(|pair| pair[1] < pair[0])
}

fn is_below(lower: &[f64], upper: &[f64]) -> bool {
    lower.iter().zip(upper).all(|(lower, upper)| lower < upper)
}

fn ratio(report: &Report, name: &str, other: &str) -> f64 {
    report.number(name) / report.number(other)
}

#[test]
fn tour() {
    let step = lesson("tour");
    assert!(step(1, "kernel.bw=0.35").number("kernel.ise") < step(1, "").number("kernel.ise") / 2.0);
    assert!(step(2, "").number("kernel.modes") > 4.0 && step(2, "kernel.bw=1").number("kernel.modes") <= 2.0);
    assert!(ratio(&step(3, ""), "kernel.bias2", "kernel.variance") > 10.0);
    assert!(ratio(&step(3, "kernel.bw=0.08"), "kernel.bias2", "kernel.variance") < 0.1);
    assert!(falls(step(4, "study.measure=variance").y("kernel.variance")));
    let best = |changes: &str| argmin(step(4, changes).y("kernel.ise")).unwrap();
    assert!((1..8).contains(&best("")) && best("n=3000") < best(""));
    assert_eq!(step(5, "").number("kernel.modes"), 2.0);
}

#[test]
fn blur() {
    let step = lesson("blur");
    assert!(step(1, "").number("plain.l2") > 100.0 * step(1, "problem=blur(0.008)").number("plain.l2"));
    let error = |k: usize| step(3, &format!("tsvd.k={k}")).number("tsvd.l2");
    assert!(error(16) < error(3) / 2.0 && error(16) < error(40) / 10.0);
    let cuts: Vec<f64> = (1..=40).map(|seed| step(4, &format!("seed={seed}")).number("tsvd.k")).collect();
    assert!((1..12).contains(&cuts.iter().filter(|&&k| k > 10.0).count()), "{cuts:?}");
    assert!(
        ratio(&step(5, ""), "bregman.l2", "tsvd.l2") < 1.0
            && ratio(&step(5, "signal=smooth"), "bregman.l2", "tsvd.l2") > 1.0
    );
}

#[test]
fn first_posterior() {
    let step = lesson("first-posterior");
    assert!(falls(&[0, 10, 100].map(|first| step(2, &format!("first={first}")).number("exact.mu.sd"))));
    assert!(step(3, "").number("exact.mu") < 0.4 && step(3, "first=1000").number("exact.mu") > 0.65);
    assert!(step(4, "").number("exact.probability") < 0.9 && step(4, "first=100").number("exact.probability") > 0.99);
    let worth = |length: f64| step(5, &format!("walk.step={length}")).number("walk.mu.ess_bulk");
    assert!(worth(0.1) > 5.0 * worth(0.002).max(worth(3.0)) && !step(5, "walk.step=0.1").noticed("not-converged"));
}

#[test]
fn first_quantile() {
    let step = lesson("first-quantile");
    assert_near(step(1, "tau=0.9").number("classical.below"), 0.9, 0.01);
    let without_richest = step(2, "where=income:..4000");
    let shift = |name: &str| without_richest.number(name) - step(2, "").number(name);
    assert!(shift("ols.b1") > 4.0 * shift("classical.b1").abs());
    assert!(falls(&[0.9, 0.5, 0.1].map(|tau| step(3, "").number(&format!("classical@{tau}.b1")))));
    let variance = |tau: f64| step(4, &format!("tau={tau}&study=true&study.reps=100")).number("classical.b1.variance");
    assert!(variance(0.98) > 2.0 * variance(0.5));
}

#[test]
fn linear_bayes() {
    let step = lesson("linear-bayes");
    for name in ["linear.sigma", "exact.sigma"] {
        assert!((0.5..1.0).contains(&step(1, "").number(name)));
    }
    assert_near(ratio(&step(1, "n=1000"), "exact.sigma", "mle.sigma"), 1.0, 0.01);
    let many = step(2, "");
    assert!(is_below(many.y("exact.loss"), many.y("linear.loss")));
    assert!(["linear", "exact"].iter().all(|id| (-1.5..-0.8).contains(&many.number(&format!("{id}.loss.rate")))));
    let few = step(3, "");
    assert!(is_below(few.y("exact.loss"), few.y("linear.loss")));
    assert_near(ratio(&few, "linear.loss.se@10", "linear.loss@10"), 0.2, 0.06);
}

#[test]
fn bayes_risk() {
    let step = lesson("bayes-risk");
    assert_near(ratio(&step(1, ""), "linear.loss", "exact.loss"), 2.0, 0.2);
    let table = step(2, "");
    for (n, printed) in [(10, 1.696), (20, 1.128), (50, 0.590), (100, 0.321)] {
        assert_near(table.number(&format!("linear.loss@{n}")), printed, 0.07 * printed);
        assert!(ratio(&table, &format!("exact.loss@{n}"), &format!("linear.loss@{n}")) < 0.6);
    }
    assert_near(ratio(&step(3, ""), "gibbs.loss", "exact.loss"), 1.0, 0.03);
}

#[test]
fn distances() {
    let step = lesson("distances");
    let first = step(1, "");
    assert!(
        ratio(&first, "linear.distance", "mle.distance") < 0.8
            && ratio(&first, "linear.distance", "moments.distance") < 0.8
    );
    assert!(ratio(&step(1, "n=2000"), "linear.distance", "mle.distance") > 1.0);
    let margin = |changes: &str| {
        ["linear", "exact"].map(|id| ratio(&step(2, changes), &format!("{id}.distance"), "mle.distance"))
    };
    assert!(is_below(&margin(""), &[0.5, 0.5]) && is_below(&margin(""), &margin("mu.prior=normal(0,3)")));
    assert!(ratio(&step(3, ""), "linear.mu.distance", "empirical.mu.distance") < 0.5);
    assert!(falls(&[20, 200, 2000].map(|m| step(3, &format!("empirical.past={m}")).number("empirical.mu.distance"))));
    assert_eq!(step(4, "").number("study.reps"), 10.0);
    assert!(ratio(&step(4, ""), "linear.sigma.variance.se", "linear.sigma.variance") > 0.25);
}

#[test]
fn quantile_claims() {
    let step = lesson("quantile-claims");
    let ones = step(1, "");
    let zeros = step(1, "bugs.trick=zeros");
    assert!(ratio(&ones, "bugs.b1.ess_bulk", "gibbs.b1.ess_bulk") < 0.7);
    for other in [ones.number("gibbs.b1"), zeros.number("bugs.b1")] {
        assert_near(ones.number("bugs.b1"), other, 4.0 * ones.number("bugs.b1.mcse"));
    }
    assert!(ratio(&step(1, "bugs.c=-5"), "bugs.b1.sd", "gibbs.b1.sd") > 1.3);

    let sizes = step(2, "");
    assert_near(sizes.number("metropolis.b1.sd.rate"), -0.5, 0.12);
    assert!(falls(&["b0.sd", "sigma.sd", "b1.sd"].map(|name| sizes.number(&format!("metropolis.{name}@75")))[..2]));
    assert!(falls(&["b0.sd", "b1.sd"].map(|name| sizes.number(&format!("metropolis.{name}@75")))));
    assert!(falls(&[25, 75, 100].map(|n| sizes.number(&format!("metropolis.b1.mcse@{n}")))));

    assert!(falls(&step(3, "").y("metropolis.b1.sd").iter().rev().copied().collect::<Vec<_>>()));
    let far = step(3, "intercept=8&study.reps=50");
    assert!(
        far.number("metropolis.b1.coverage@1") < 0.5
            && ratio(&far, "metropolis.b1.mse@1", "metropolis.b1.mse@10") > 3.0
    );

    let taus = step(4, "");
    assert_near(ratio(&taus, "metropolis.b1.sd@0.25", "metropolis.b1.sd@0.75"), 1.0, 0.05);
    assert!(ratio(&taus, "metropolis.b1.sd@0.5", "metropolis.b1.sd@0.75") < 0.95);

    let scales = step(5, "");
    let fixed_over_estimated = |sigma: f64| {
        ratio(&scales, &format!("metropolis.b1.sd@{sigma}@fixed(1)"), &format!("metropolis.b1.sd@{sigma}@chisq(4)"))
    };
    assert_near(fixed_over_estimated(1.0), 1.0, 0.03);
    assert!(fixed_over_estimated(0.2) > 2.0 && scales.number("metropolis.b1.coverage@5@fixed(1)") < 0.75);
    let priors = step(6, "");
    assert_near(ratio(&priors, "metropolis.b1.sd@75@flat", "metropolis.b1.sd@75@normal(0,10)"), 1.0, 0.01);
}

#[test]
fn coverage() {
    let step = lesson("coverage");
    for (number, raw) in [(1, 0.95), (2, 0.75), (3, 0.75)] {
        let report = step(number, "");
        assert_near(report.number("metropolis.b1.coverage"), raw, 0.04);
        assert!((0.935..0.99).contains(&report.number("metropolis.b1.adjusted_coverage")));
        assert!(ratio(&report, "metropolis.b1.bias2", "metropolis.b1.variance") < 0.05);
    }
}

#[test]
fn derivatives() {
    let step = lesson("derivatives");
    let spike = |changes: &str, name: &str| extent(step(1, changes).y(name).iter().map(|y| y.abs())).unwrap().high;
    assert!(spike("", "poly") < spike("", "kernel") / 2.0 && spike("", "kernel") < spike("n=5000", "kernel"));
    for with_edge in [step(2, ""), step(3, "")] {
        assert!(with_edge.number("kernel.ise.rate") > 0.0 && falls(with_edge.y("poly.ise")));
        assert!(ratio(&with_edge, "kernel.bias2@2000", "kernel.ise@2000") > 0.9);
    }
    for smooth in [step(4, ""), step(5, "")] {
        assert!(smooth.y("kernel.ise").iter().zip(smooth.y("poly.ise")).all(|(kernel, poly)| *kernel < 1.15 * poly));
    }
}

#[test]
fn tsvd() {
    let step = lesson("tsvd");
    assert!(step(1, "noise=0.01").number("plain.l2") > 10.0 * step(1, "").number("plain.l2"));
    assert!(step(2, "tsvd.k=9").number("tsvd.l2") < step(2, "").number("tsvd.l2") / 3.0);
    assert_eq!([9, 5].map(|k| step(2, &format!("tsvd.k={k}")).number("tsvd.modes")), [2.0, 1.0]);
    let rivals = step(3, "");
    assert!(rivals.y("tsvd.l2").iter().zip(rivals.y("bregman.l2")).all(|(tsvd, bregman)| 2.0 * tsvd < *bregman));
    let early = step(3, "study=false&show=plain,bregman&noise=0.001&bregman.steps=5");
    assert_curves_agree(early.y("bregman"), early.y("plain"), 0.01);
    let rate = |changes: &str| step(4, changes).number("tsvd.l2.rate");
    assert!((0.15..0.5).contains(&rate("")) && rate("n=100") < rate("") / 2.0);
}
