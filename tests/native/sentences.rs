//! The sentence above each figure says what the numbers say, in both languages.

use estimator_lab::labs::LABS;
use estimator_lab::msg;
use estimator_lab::report::Report;
use estimator_lab::text::{Arg, Catalogue};

use crate::support::*;

fn chinese() -> Catalogue {
    serde_json::from_str(&read("assets/languages/zh.json")).unwrap()
}

fn sentence(report: &Report) -> String {
    Catalogue::english().say(&report.answer(false).unwrap_or_else(|| panic!("no answer: {}", report.complaint())))
}

/// Each number as written, with half of its last digit. Zeros before the point may or may not be digits.
fn numbers_in(text: &str) -> Vec<(f64, f64)> {
    let text = text.replace('−', "-");
    let words = text.split(|letter: char| !(letter.is_ascii_digit() || ".-".contains(letter)));
    let read = |word: &str| {
        let place = match word.split_once('.') {
            Some((_, decimals)) => -(decimals.len() as i32),
            None => (word.len() - word.trim_end_matches('0').len()).min(word.len().saturating_sub(1)) as i32,
        };
        Some((word.parse().ok()?, 0.5001 * 10f64.powi(place)))
    };
    words.filter_map(|word| read(word.trim_end_matches('.'))).collect()
}

/// `pattern` is the English sentence with `#` for each number. The Chinese one has the same numbers.
#[track_caller]
fn assert_says(report: &Report, pattern: &str, expected: &[f64]) {
    let said = sentence(report);
    let mut rest = said.as_str();
    let mut written = Vec::new();
    for (place, words) in pattern.split('#').enumerate() {
        if place > 0 {
            let end = rest.find(|letter: char| !(letter.is_ascii_digit() || ".−".contains(letter)));
            let number = rest[..end.unwrap_or(rest.len())].trim_end_matches('.');
            written.extend(numbers_in(number));
            rest = &rest[number.len()..];
        }
        rest = rest.strip_prefix(words).unwrap_or_else(|| panic!("{said}"));
    }
    assert_eq!(written.len(), expected.len(), "{said}");
    let in_chinese = numbers_in(&chinese().say(&report.answer(false).unwrap()));
    for (&(number, slack), &value) in written.iter().zip(expected) {
        assert!((number - value).abs() <= slack, "{value} in {said}");
        assert!(in_chinese.contains(&(number, slack)), "{number} in {in_chinese:?}");
    }
}

fn values<const N: usize>(report: &Report, names: [&str; N]) -> [f64; N] {
    names.map(|name| report.number(name))
}

fn highest_place(report: &Report, curve: &str, from: f64, to: f64) -> f64 {
    let curve = &report.curves[curve];
    let points = curve.x.iter().zip(&curve.y).filter(|(x, _)| (from..to).contains(x));
    *points.max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0
}

#[test]
fn a_density_has_its_peaks_and_its_probability_in_any_units() {
    for (seed, unit) in [(1, 1.0), (2, 1e-3), (3, 500.0)] {
        let humps = draws(&NORMAL, 600, seed).into_iter().zip([0.0, 6.0].into_iter().cycle());
        let data: Vec<f64> = humps.map(|(noise, centre)| unit * (noise + centre + 10.0)).collect();
        let at: Vec<String> = (0..2400).map(|step| (unit * (7.0 + 0.005 * f64::from(step))).to_string()).collect();
        let report = paste(&format!("between={},{}&at={}", 9.0 * unit, 11.0 * unit, at.join(",")), &column(&data));
        let [left, right] = [7.0, 13.0].map(|from| highest_place(&report, "kernel", from * unit, (from + 6.0) * unit));
        assert_says(
            &report,
            "Two peaks, near # and #. The estimated probability of a value between # and # is #%.",
            &[left, right, 9.0 * unit, 11.0 * unit, 100.0 * report.number("kernel.probability")],
        );
    }
}

#[test]
fn a_typed_tally_gets_its_conjugate_posterior() {
    for typed in ["44 of 274", "44 out of 274\n", "44/274", "274 次中有 44 次"] {
        let report = paste("lab=laplace&model=bernoulli&mu.prior=beta(2,10)&show=exact", typed);
        let [low, high] = values(&report, ["exact.mu.low", "exact.mu.high"]);
        let pattern = "The chance is #, and between # and # with probability 95%. The posterior is Beta(46, 240).";
        assert_says(&report, pattern, &[46.0 / 286.0, low, high]);
    }
    assert!(paste("lab=laplace&model=bernoulli", "300 of 274").complaint().contains("274"));
    let counts = paste("lab=laplace&model=poisson&mu.prior=gamma(2,1)&show=exact", "3\n0\n4\n1");
    assert!(sentence(&counts).ends_with("The posterior is Gamma(10, 5)."), "{}", sentence(&counts));
}

#[test]
fn a_posterior_is_said_beside_its_rival_and_between_groups() {
    let report = run(LABS[2].opening);
    let pattern = "The mean is #, and between # and # with probability 95%. Linear Bayes gives #.";
    assert_says(&report, pattern, &values(&report, ["exact.mu", "exact.mu.low", "exact.mu.high", "linear.mu"]));

    let report = run("lab=laplace&data=penguins&x=body_mass_g&by=sex&model=normal&show=exact");
    assert_says(
        &report,
        "The mean is # for female and # for male. The difference female − male (μ) is #, and between # and # with",
        &values(
            &report,
            ["exact[female].mu", "exact[male].mu", "difference.mu", "difference.mu.low", "difference.mu.high"],
        ),
    );
}

#[test]
fn a_slope_is_said_with_its_direction_and_its_fan() {
    let report = run(LABS[3].opening);
    assert_says(
        &report,
        "The median of foodexp rises by # for each unit of income (95% interval # to #). \
         The slope goes from # at τ = 0.1 to # at τ = 0.9.",
        &values(&report, ["gibbs@0.5.b1", "gibbs@0.5.b1.low", "gibbs@0.5.b1.high", "gibbs@0.1.b1", "gibbs@0.9.b1"]),
    );
    let report = run("lab=quantile&data=generated&slope=-3&tau=0.21&show=classical");
    assert_says(
        &report,
        "The 21st percentile of y falls by # for each unit of x (95% interval # to #).",
        &values(&report, ["classical.b1", "classical.b1.high", "classical.b1.low"]).map(|value| -value),
    );
}

#[test]
fn a_slope_that_may_be_zero_keeps_its_sign_and_an_interaction_has_a_slope_for_each_level() {
    let report = run("lab=quantile&data=generated&slope=0&tau=0.21&show=classical");
    let pattern = "The 21st percentile of y shows no clear change: # for each unit of x (95% interval # to #).";
    assert_says(&report, pattern, &values(&report, ["classical.b1", "classical.b1.low", "classical.b1.high"]));

    let report = run("lab=quantile&data=penguins&y=body_mass_g&x=bill_depth_mm,sex,bill_depth_mm:sex&show=classical");
    let [slope, extra] = values(&report, ["classical.b1", "classical.b3"]);
    let pattern = "For each unit of bill_depth_mm, the median of body_mass_g changes by # for female and # for male.";
    assert_says(&report, pattern, &[slope, slope + extra]);
}

#[test]
fn several_tallies_are_pooled_until_they_are_split() {
    let (link, typed) = ("lab=laplace&model=auto&show=exact", "Drug: 44 of 274\nPlacebo: 60 out of 280");
    assert!(paste(link, typed).noticed("pooled-tallies"));
    assert_near(paste(link, typed).number("exact.mu"), 105.0 / 556.0, 1e-9);
    assert_near(paste(&format!("{link}&by=group"), typed).number("exact[Placebo].mu"), 61.0 / 282.0, 1e-9);
    assert_near(paste(&format!("{link}&by=group"), "44 of 274\n60 of 280").number("exact[#1].mu"), 45.0 / 276.0, 1e-9);
}

#[test]
fn a_solution_is_said_with_its_cut_and_its_error_unless_the_truth_is_hidden() {
    // The truth is 2 everywhere on a unit interval, so its norm is 2.
    let report = run("lab=inverse&problem=blur(0.1)&signal=drawn&signal.heights=2,2&noise.level=0.05&tsvd.k=12");
    assert_says(
        &report,
        "With # of 100 singular values, the truncated solution misses the data by #%. It is #% off the truth",
        &[12.0, 5.0, 100.0 * report.number("tsvd.l2") / 2.0],
    );
    assert!(!Catalogue::english().say(&report.answer(true).unwrap()).contains("truth"));
}

#[test]
fn a_study_is_said_with_its_mean() {
    let report = run("study=true&study.reps=30");
    assert_says(&report, "Over 30 samples, MISE is # (Kernel).", &[report.number("kernel.ise")]);
}

#[test]
fn every_kind_of_scene_has_a_whole_sentence() {
    let of_labs = LABS.into_iter().flat_map(|lab| {
        let alone = lab
            .estimators
            .iter()
            .filter(|estimator| estimator.id != "joint")
            .map(|estimator| format!("lab={}&show={}", lab.id, estimator.id));
        let grouped = ["", "&by=species", "&study=true"]
            .map(|more| format!("lab={}&data=penguins&x=bill_length_mm{more}", lab.id));
        alone.chain(grouped).chain([lab.paper_scene.to_owned(), format!("{}&study=true", lab.opening)])
    });
    let others = [
        "data=randhie&show=spline&p=0.9",
        "law=gamma(1,1)&lower=0",
        "pairs=banana",
        "data=penguins&x=bill_length_mm&with=body_mass_g&by=sex",
        "data=penguins&show=poly&cutoff=200&by=sex",
        "lab=laplace&model=bernoulli&first=0",
        "lab=inverse&problem=shaw&show=tikhonov",
        "lab=inverse&problem=blur&show=plain",
        "lab=inverse&problem=blur&show=bregman",
        "lab=quantile&x=none",
        "lab=quantile&data=penguins&y=body_mass_g&x=species",
        "lab=quantile&data=penguins&y=body_mass_g&x=poly(bill_depth_mm,2)&by=sex",
        "lab=quantile&predict=income:500",
        "study=true&study.sweep=n&study.values=50,100",
    ];
    for link in of_labs.chain(others.map(str::to_owned)) {
        let report = run(&format!("{link}&study.reps=3"));
        let answer = report.answer(false).unwrap_or_else(|| panic!("{link}: {}", report.complaint()));
        for said in [Catalogue::english().say(&answer), chinese().say(&answer)] {
            let is_broken = ["{", "answer.", "NaN", "–", "inf"].iter().any(|flaw| said.contains(flaw));
            assert!(said.ends_with(['.', '。']) && !is_broken, "{link}: {said}");
        }
    }
}

#[test]
fn words_agree_with_their_numbers_and_numbers_have_the_digits_that_are_known() {
    let words = Catalogue::english();
    assert!(words.say(&msg!("answer.peaks.others", 1usize)).contains("1 more peak,"));
    assert!(words.say(&msg!("answer.peaks.others", 2usize)).contains("2 more peaks,"));
    for (number, shown) in [
        (Arg::Rounded(2.98, 0.3), "3.0"),
        (Arg::Rounded(-0.004, 0.1), "0.0"),
        (Arg::Rounded(5076.0, 30.0), "5080"),
        (Arg::Number(7.6e11), "7.6e11"),
        (Arg::Measured(-0.004514, 1.1), "−0.005"),
        (Arg::Measured(0.25, 4000.0), "0.25"),
        (Arg::Measured(1e9 + 0.25, 0.1), "1000000000.25"),
        (Arg::Percent(0.9999), ">99.9%"),
        (Arg::Percent(0.004), "0.4%"),
    ] {
        assert_eq!(words.show(&number), shown);
    }
}
