//! Rows that are split into groups.

use estimator_lab::data::{Document, Supplied};
use estimator_lab::engine::native;
use estimator_lab::labs::LABS;
use estimator_lab::report::Report;
use estimator_lab::scene::Scene;
use estimator_lab::setting::Export;
use estimator_lab::stats::normal;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

#[track_caller]
fn assert_has_values_of(split: &Report, name: &str, alone: &Report) {
    assert!(alone.values.len() > 3, "{}", alone.complaint());
    for (key, value) in alone.values.iter().filter(|(key, _)| *key != "study.reps") {
        let (owner, rest) = key.split_at(key.find(['.', '@']).unwrap());
        assert_eq!(
            split.values.get(&format!("{owner}[{name}]{rest}")).map(|own| own.to_bits()),
            Some(value.to_bits()),
            "{key}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_group_equals_the_same_filter_for_every_estimator(
        rows in prop::collection::vec((0.0..9.0f64, 1.0..50.0f64), 40..70),
        transform in select(vec!["none", "diff", "standardise"]),
    ) {
        let lines = rows.iter().enumerate().map(|(row, (x, y))| format!("{},{x:.4},{y:.4}\n", ["a", "b"][row % 2]));
        let table = format!("g,x,y\n{}", lines.collect::<String>());
        for lab in LABS {
            let all: Vec<&str> = lab.estimators.iter().map(|estimator| estimator.id).collect();
            let columns = if lab.roles.is_regression { "y=y&x=x" } else { "x=y" };
            let link = format!("lab={}&show={}&{columns}&transform={transform}", lab.id, all.join(","));
            assert_has_values_of(&paste(&format!("{link}&by=g"), &table), "b", &paste(&format!("{link}&where=g:b"), &table));
        }
    }
}

#[test]
fn a_study_resamples_within_each_group() {
    let link = "lab=laplace&show=mle&data=penguins&study=true&study.reps=20";
    assert_has_values_of(&run(&format!("{link}&by=species")), "Gentoo", &run(&format!("{link}&where=species:Gentoo")));
    for lab in LABS {
        let report = run(&format!("lab={}&data=penguins&by=sex&study=true&study.reps=2", lab.id));
        let csv = report.study_csv.unwrap();
        assert!(csv.contains("[female]") && csv.contains("[male]"), "{}", lab.id);
    }
}

const SMALL: &str = "g,x\n=b,1.5\na,2\n=b,4\nlone,3\n=b,9.5\na,7\nNA,5\na,3.5";

#[test]
fn a_group_too_small_is_named_and_the_others_show() {
    let report = paste("by=g&show=kernel", SMALL);
    assert_eq!(["data.n", "data[lone].n", "data[a].n"].map(|key| report.number(key)), [7.0, 1.0, 3.0]);
    let codes: Vec<&str> = report.notices.iter().map(|notice| notice.code()).collect();
    assert!(codes.contains(&"unfitted-group") && codes.contains(&"missing-values"), "{codes:?}");
    assert!(report.curves.contains_key("kernel[a]") && !report.curves.contains_key("kernel[lone]"));
}

#[test]
fn exports_name_the_groups_as_text() {
    let own = Supplied::new(Document::from_text(SMALL.to_owned()).unwrap());
    let export = |link: &str, kind| {
        let scene = Scene::parse(&format!("data=own&by=g&{link}"));
        native::block_on(native::client().export(&scene, Some(&own), kind, |_| true)).unwrap().unwrap()
    };
    assert_eq!(export("", Export::Data), "g,x\n'=b,1.5\n'=b,4\n'=b,9.5\na,2\na,7\na,3.5\nlone,3\n");
    assert_eq!(export("", Export::R).matches("by_group[[").count(), 2);
    let draws = export("lab=laplace&show=gibbs&chains=2&draws=100", Export::Draws);
    assert_eq!(draws.lines().filter(|row| row.starts_with("a,")).count(), draws.lines().count() / 2);
}

#[test]
fn a_difference_has_the_mean_and_the_spread_of_its_two_posteriors() {
    let report =
        run("lab=laplace&show=exact&data=penguins&x=bill_length_mm&by=species&by.detail=Gentoo&by.against=Chinstrap");
    let [gentoo, chinstrap] = ["Gentoo", "Chinstrap"]
        .map(|name| [format!("exact[{name}].mu"), format!("exact[{name}].mu.sd")].map(|key| report.number(&key)));
    let sd = gentoo[1].hypot(chinstrap[1]);
    assert_near(report.number("difference.mu"), gentoo[0] - chinstrap[0], 0.01 * sd);
    assert_near((report.number("difference.mu.high") - report.number("difference.mu.low")) / sd, 3.92, 0.1);

    let report = run("lab=quantile&show=classical&data=penguins&by=sex");
    let [female, male] = ["female", "male"]
        .map(|name| ["", ".low", ".high"].map(|part| report.number(&format!("classical[{name}].b1{part}"))));
    let half_width = (female[2] - female[1]).hypot(male[2] - male[1]) / 2.0;
    assert_near(report.number("difference.b1.high"), female[0] - male[0] + half_width, 0.01 * half_width);
    assert_near(report.number("difference.b1.above"), normal::cdf(1.96 * (female[0] - male[0]) / half_width), 0.003);
}

#[test]
fn a_difference_has_the_level_of_the_scene() {
    let width = |level: f64| {
        let report = run(&format!("lab=laplace&model=normal&data=penguins&by=species&show=exact&level={level}"));
        report.number("difference.mu.high") - report.number("difference.mu.low")
    };
    assert_near(width(0.8) / width(0.95), 1.2816 / 1.96, 0.01);
}
