//! The Bayes lab on data that it has not made: the choice of a model, its check, and its controls.

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::data::keys::Source;
use estimator_lab::estimators::bayes::check::{Feature, Summary};
use estimator_lab::figure::Shape;
use estimator_lab::labs::bayes;
use estimator_lab::scene::{Places, Scene};
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::stats::sample::MeanAndSd;
use estimator_lab::stats::weights::Weights;

use crate::support::*;

const AUTO: &str = "lab=laplace&model=auto&show=exact";

fn chosen(link: &str, text: &str) -> String {
    let report = paste_with_figures(link, text);
    assert!(report.noticed("chosen-model"), "{}", report.complaint());
    report.resolved[0].value.clone()
}

#[test]
fn each_kind_of_data_gets_its_model() {
    let of = |law: Law| chosen(AUTO, &column(&draws(&law, 400, 3)));
    assert_eq!(of(Law::Bernoulli { chance: 0.16 }), "bernoulli");
    assert_eq!(of(Law::Poisson { mean: 3.0 }), "poisson");
    assert_eq!(of(Law::laplace(5.0, 2.0)), "laplace");
    assert_eq!([of(NORMAL), of(Law::ChiSquared { df: 2.0 })], ["normal"; 2]);
    assert_eq!([chosen(AUTO, "no\nno\nno"), chosen(AUTO, "yes\nno\nno")], ["bernoulli"; 2]);
    assert_eq!(run_with_figures(&format!("{AUTO}&data=randhie")).resolved[0].value, "normal");
    assert_eq!(paste_with_figures(AUTO, "2.5\n2.5\n2.5").code(), "constant-data");
}

#[test]
fn groups_share_a_model_and_a_stated_prior_narrows_the_choice() {
    let table = "g,x\na,0\na,1\na,0\na,1\nb,2\nb,0\nb,1\nb,3\nb,1";
    assert_eq!(chosen(&format!("{AUTO}&x=x&by=g"), table), "poisson");
    assert_eq!(chosen(&format!("{AUTO}&x=x&mu.prior=normal(0,5)"), table), "normal");
}

#[test]
fn the_chosen_models_interval_covers_the_mean() {
    for (law, mean) in [("chisq(2)", 2.0), ("lognormal(0,0.5)", 0.125f64.exp()), ("t(3)", 0.0), ("normal(7,2)", 7.0)] {
        let holds = |seed: &u32| {
            let report = run(&format!("{AUTO}&law={law}&n=100&seed={seed}"));
            Interval::new(report.number("exact.mu.low"), report.number("exact.mu.high")).contains(mean)
        };
        assert!((0..60).filter(holds).count() >= 52, "{law}");
    }
}

#[test]
fn each_new_table_opens_on_the_automatic_model_and_keeps_the_users_own() {
    let model = |scene: &Scene| scene.text("model").unwrap_or("laplace").to_owned();
    let nile = Scene::opening(&bayes::LAB).choosing(Source::Example(&EXAMPLES[2]));
    assert_eq!([model(&nile), model(&nile.choosing(Source::Generated))], ["auto", "normal"]);
    let left = Scene::parse("lab=laplace&data=own&data.id=a&model=poisson");
    let mut places = Places::default();
    places.note(&left, &[]);
    assert_eq!([model(&places.on_data(&left, "a")), model(&places.on_data(&left, "b"))], ["poisson", "auto"]);
}

#[test]
fn a_large_replica_has_the_statistics_of_one_drawn_value_by_value() {
    let weights = Weights::equal(1500);
    let rng = &mut Streams::default().fast(Purpose::Replicate, 0);
    let laws = [
        Law::Bernoulli { chance: 0.2 },
        Law::Poisson { mean: 0.7 },
        Law::Poisson { mean: 900.0 },
        Law::laplace(1.0, 2.0),
        NORMAL,
    ];
    for law in laws {
        let quick: Vec<Summary> = (0..400).map(|_| Summary::drawn(&law, &weights, rng)).collect();
        let slow: Vec<Summary> = (0..400).map(|seed| Summary::of(&draws(&law, 1500, seed), &weights)).collect();
        for feature in
            [Feature::Greatest, Feature::Least, Feature::Mean, Feature::Sd, Feature::Zeros, Feature::Switches]
        {
            let [quick, slow] = [&quick, &slow]
                .map(|all| MeanAndSd::of(&all.iter().map(|own| feature.of(own, 0.0)).collect::<Vec<_>>()));
            assert_near(quick.mean, slow.mean, 0.3 * slow.sd);
            assert_near(quick.sd, slow.sd, 0.25 * slow.sd);
        }
    }
}

#[test]
fn the_picture_of_the_check_draws_each_value_once() {
    let report = paste_with_figures("lab=laplace&show=exact", "1.5\n2\n4\n7\n3");
    let figure = report.figures.iter().find(|figure| figure.id == "replicas").unwrap();
    assert!(figure.marks.iter().all(|mark| matches!(mark.shape, Shape::Points { .. }) && mark.data().len() == 5));
}

#[test]
fn observations_used_reaches_the_largest_group_and_says_when_it_cuts() {
    let scene = "lab=laplace&show=exact&data=penguins&by=species&by.detail=Chinstrap";
    let report = run(scene);
    assert_eq!(report.hints.iter().find(|hint| hint.key == "first").unwrap().resolved, "151");
    assert!(!report.noticed("first-of-groups") && run(&format!("{scene}&first=68")).noticed("first-of-groups"));
}

#[test]
fn a_walk_from_far_off_keeps_sigma_in_range() {
    for seed in 0..10 {
        let scene = format!("lab=laplace&model=normal&show=walk,exact&mu.prior=normal(1000,1)&warmup=200&seed={seed}");
        let report = run(&scene);
        assert_near(report.number("walk.sigma") / report.number("exact.sigma"), 1.0, 0.2);
        assert_near(
            run(&format!("{scene}&start=0,0&chains=1&warmup=2000")).number("walk.sigma") / report.number("exact.sigma"),
            1.0,
            0.2,
        );
    }
}

#[test]
fn a_prior_can_be_dragged_anywhere_and_stays_usable() {
    for link in [
        "model=bernoulli&mu.prior=beta(2,5)",
        "model=bernoulli&mu.prior=uniform(0.1,0.6)",
        "model=poisson&mu.prior=gamma(3,1)",
        "model=poisson&mu.prior=uniform(1,6)",
        "mu.prior=normal(0,1)&sigma.prior=invgamma(6,5)",
        "mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,2)",
    ] {
        let scene = Scene::parse(&format!("lab=laplace&show=exact&{link}"));
        for figure in run_with_figures(&scene.link()).figures.iter().filter(|figure| figure.id.starts_with("marginal"))
        {
            assert_eq!(figure.knobs.len(), 2);
            for (knob, x) in figure
                .knobs
                .iter()
                .flat_map(|knob| figure.x.range.padded(0.3).points(5).into_iter().map(move |x| (knob, x)))
            {
                let change = bayes::LAB.setting(&knob.setting.key).unwrap().dragged(knob, x, knob.y).unwrap();
                let numbers = change.value.split(['(', ',', ')']).filter_map(|part| part.parse::<f64>().ok());
                assert!(numbers.fold(0.0, f64::max) < 1e5, "{}", change.value);
                assert_eq!(run_with_figures(&scene.clone().with([change]).link()).complaint(), "", "{link} to {x}");
            }
        }
    }
}
