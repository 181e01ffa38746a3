//! The Bayes lab's four models, as a first course uses them.

use crate::support::*;

/// Newcomb's timings of light (Stigler 1977), as in MASS.
const NEWCOMB: &str = "28 -44 29 30 24 28 37 32 36 27 26 28 29 26 27 22 23 20 25 25 36 23 31 32 24 27 33 16 24 29 36 21 28 \
    26 27 27 32 25 28 24 40 21 31 32 28 26 30 27 26 24 32 29 34 -2 25 19 36 29 30 22 28 33 39 25 16 23";
const MODELS: [&str; 4] = ["laplace", "normal", "bernoulli", "poisson"];

fn rows(values: &str) -> String {
    format!("x\n{}\n", values.replace(' ', "\n"))
}

#[test]
fn the_predictive_check_catches_an_outlier_that_the_shape_test_misses() {
    for model in ["laplace", "normal"] {
        let report = paste(&format!("lab=laplace&model={model}&show=exact"), &rows(NEWCOMB));
        assert!(report.number("check.p") <= 0.01 && report.noticed("poor-fit"), "{model}");
    }
    assert!(paste("lab=laplace&show=exact", &rows(NEWCOMB)).number("ks.p") > 0.1);
}

#[test]
fn the_predictive_check_catches_overdispersed_counts_and_sorted_answers() {
    assert!(run("lab=laplace&model=poisson&data=randhie&show=exact").noticed("poor-fit"));
    let sorted = rows(&["0 ".repeat(20), "1 ".repeat(20)].concat());
    assert!(paste("lab=laplace&model=bernoulli&show=exact", &sorted).noticed("poor-fit"));
}

#[test]
fn the_predictive_check_seldom_doubts_the_true_model() {
    for model in ["laplace", "normal&law=normal(0,1)", "bernoulli", "poisson"] {
        let p = |seed| run(&format!("lab=laplace&model={model}&n=30&show=exact&seed={seed}")).number("check.p");
        let alarms = (0..100).filter(|&seed| p(seed) <= 0.01).count();
        assert!(alarms <= 3, "{model}: {alarms}");
    }
}

#[test]
fn one_outlier_moves_the_normal_mean_and_hardly_the_laplace_one() {
    let clean = "9.1 9.5 9.8 9.9 10 10.1 10.2 10.4 10.7 11";
    let shift = |model: &str| {
        let link = format!("lab=laplace&model={model}&show=exact&mu.prior=normal(10,20)&sigma.prior=invgamma(2,2)");
        paste(&link, &rows(&format!("{clean} 40"))).number("exact.mu") - paste(&link, &rows(clean)).number("exact.mu")
    };
    assert!(shift("normal") > 2.5 && shift("laplace") < 0.3, "{} {}", shift("normal"), shift("laplace"));
}

#[test]
fn the_first_observations_give_what_those_rows_alone_give() {
    let values = ["1.5 0.2 3.1 2.2 9 4", "1.5 0.2 3.1 2.2 9 4", "1 0 0 1 1 1", "3 0 1 4 9 2"];
    let priors =
        ["normal(0,3)&sigma.prior=invgamma(5,5)", "uniform(0,5)&sigma.prior=uniform(1,3)", "beta(2,3)", "gamma(2,1)"];
    for ((model, values), prior) in MODELS.into_iter().zip(values).zip(priors) {
        let link = format!("lab=laplace&model={model}&show=linear,exact,mle&mu.prior={prior}");
        let four = paste(&format!("{link}&first=4"), &rows(values));
        let alone = paste(&format!("{link}&rows=2..5"), &rows(values));
        let none = paste(&format!("{link}&first=0"), &rows(values));
        for key in ["linear.mu", "exact.mu", "exact.mu.low", "exact.next.high", "mle.mu"] {
            assert_near(four.number(key), alone.number(key), 1e-6);
        }
        assert_near(none.number("exact.mu"), none.number("linear.mu"), 1e-3);
        assert!(paste(&format!("{link}&first=1"), &rows(values)).number("exact.mu.sd") < none.number("exact.mu.sd"));
    }
}

#[test]
fn answers_in_words_are_answers() {
    let link = "lab=laplace&model=bernoulli&show=exact&mu.prior=beta(1,1)";
    for answers in ["1 0 1 1", "yes no Yes YES", "TRUE FALSE TRUE TRUE", "是 否 是 是", "Y N Y Y"] {
        assert_near(paste(link, &rows(answers)).number("exact.mu"), 4.0 / 6.0, 1e-9);
    }
    for table in ["age,voted\n31,yes\n45,no\n52,yes\n28,yes\n", "age,voted\n31,1\n45,0\n52,1\n28,1\n"] {
        assert_near(paste(link, table).number("exact.mu"), 4.0 / 6.0, 1e-9);
    }
    assert!(paste(link, "age,voted\n31,yes\n45,no\n52,maybe\n28,yes\n").complaint().contains("maybe"));
}

#[test]
fn data_that_do_not_suit_the_model_are_offered_one_that_does() {
    let counts = rows("0 1 0 2 1 0 3 1 0 0 2 1");
    let offered = |note: &estimator_lab::text::Note| format!("{:?}", note.fixes);
    let refused = paste("lab=laplace&model=bernoulli", &counts);
    assert!(offered(refused.error.as_ref().unwrap()).contains("poisson"));
    assert!(offered(paste("lab=laplace&model=poisson", &rows("1.5 2 3")).error.as_ref().unwrap()).contains("normal"));
    assert!(paste("lab=laplace&show=mle", &counts).says("other-model").contains("counts"));
    assert!(!paste("lab=laplace&show=mle", &rows(NEWCOMB)).noticed("other-model"));
}

#[test]
fn counts_equal_repeated_rows_and_a_group_its_own_rows() {
    for (model, [low, high]) in [("normal", ["1.5", "4"]), ("bernoulli", ["0", "1"]), ("poisson", ["2", "5"])] {
        let link = format!("lab=laplace&model={model}&x=x&show=linear,exact,mle&mu.prior=uniform(0,1)&first=5");
        let counted = format!("x,w,g\n{low},3,a\n{high},4,a\n{high},2,b\n{low},6,b\n");
        let grouped = paste(&format!("{link}&weight=w&by=g"), &counted);
        let repeated = paste(&link, &rows(&[[low; 3].join(" "), [high; 4].join(" ")].join(" ")));
        for name in ["exact.mu", "exact.mu.high", "linear.mu", "mle.mu"] {
            assert_near(grouped.number(&name.replacen('.', "[a].", 1)), repeated.number(name), 1e-6);
        }
    }
}

#[test]
fn a_long_step_is_rejected_more_often_and_a_chain_starts_where_it_is_put() {
    let accepted = |step: &str| run(&format!("lab=laplace&model=poisson&show=walk&{step}")).number("walk.accepted");
    assert!(accepted("walk.step=0.02") > 0.9 && accepted("walk.step=20") < 0.1);
    assert_near(accepted(""), 0.44, 0.06);
    let link = "lab=laplace&model=poisson&show=walk&walk.step=0.001&chains=1&warmup=0&draws=100&start=9";
    assert_near(run(link).number("walk.mu"), 9.0, 0.05);
}

#[test]
fn credible_intervals_cover_truths_drawn_from_the_prior() {
    let priors =
        ["normal(0,1)&sigma.prior=uniform(0.5,2)", "normal(0,1)&sigma.prior=uniform(0.5,2)", "beta(2,8)", "gamma(1,2)"];
    for (model, prior) in MODELS.into_iter().zip(priors) {
        let study = "study=true&study.truth=prior&study.reps=1000&level=0.8";
        let report = run(&format!("lab=laplace&model={model}&show=exact&mu.prior={prior}&{study}"));
        assert_near(report.number("exact.mu.coverage"), 0.8, 0.04);
    }
}
