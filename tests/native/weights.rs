//! Rows with counts, or with survey weights.

use estimator_lab::labs::LABS;
use estimator_lab::report::Report;
use estimator_lab::scene::Scene;
use estimator_lab::setting::{Export, Lab};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

fn with_every_estimator(lab: &Lab) -> String {
    let all: Vec<&str> = lab.estimators.iter().map(|estimator| estimator.id).collect();
    let columns = if lab.roles.is_regression { "y=y&x=x" } else { "x=y" };
    format!("lab={}&show={}&{columns}", lab.id, all.join(","))
}

/// A sampler's numbers differ by chance, since it draws for each row. All else must agree but for rounding.
#[track_caller]
fn assert_same_results(weighted: &Report, plain: &Report) {
    assert!(plain.values.len() > 3, "{}", plain.complaint());
    for (key, &value) in plain.values.iter().filter(|(_, value)| value.is_finite()) {
        let own = weighted.number(key);
        let is_sampled =
            ["gibbs.", "walk.", "hmc.", "metropolis.", "bugs."].iter().any(|sampler| key.starts_with(sampler));
        match plain.values.get(&format!("{key}.sd")) {
            Some(sd) if is_sampled => assert!((own - value).abs() < 0.25 * sd, "{key}: {own} {value}"),
            None if is_sampled && key.ends_with(".sd") => assert_near(own / value, 1.0, 0.15),
            None if is_sampled => {}
            _ => assert!((own - value).abs() <= 1e-5 * value.abs().max(0.1), "{key}: {own} {value}"),
        }
    }
    for (name, curve) in &plain.curves {
        assert_curves_agree(weighted.y(name), &curve.y, 1e-6);
    }
}

proptest! {
    #![proptest_config(seeded(10))]
    #[test]
    fn counts_equal_repeated_rows_for_every_estimator(
        rows in prop::collection::vec((0.0..9.0f64, 1.0..50.0f64, 0..5usize), 40..70),
        decimals in select(vec![0, 4]),
        zeros in select(vec![0, 60]),
        transform in select(vec!["none", "standardise"]),
    ) {
        let rows = [vec![(4.0, 0.0, zeros)], rows].concat();
        let line = |&(x, y, count): &(f64, f64, usize)| format!("{x:.4},{y:.decimals$},{count}\n");
        let counted = format!("x,y,w\n{}", rows.iter().map(line).collect::<String>());
        let repeated = format!("x,y,w\n{}", rows.iter().map(|row| line(row).repeat(row.2)).collect::<String>());
        let further = ["lab=laplace&x=y&prior=bootstrap", "x=y&show=kernel,poly&deriv=1&kernel.bw=ucv&poly.band=uniform"];
        for link in LABS.map(with_every_estimator).iter().map(String::as_str).chain(further) {
            let link = format!("{link}&transform={transform}&rows=2..");
            assert_same_results(&paste(&format!("{link}&weight=w"), &counted), &paste(&link, &repeated));
        }
    }
}

fn table(weight: impl Fn(usize, f64) -> f64) -> String {
    let row = |(row, error): (usize, &f64)| format!("{row},{},{}\n", 0.02 * row as f64 + error, weight(row, *error));
    format!("x,y,w\n{}", draws(&NORMAL, 150, 3).iter().enumerate().map(row).collect::<String>())
}

#[test]
fn equal_survey_weights_change_nothing() {
    for lab in LABS {
        let link = with_every_estimator(lab).replace(",empirical", "");
        let data = table(|_, _| 1234.5);
        assert_same_results(&paste(&format!("{link}&weight=w&weight.kind=survey"), &data), &paste(&link, &data));
    }
}

#[test]
fn survey_weights_count_as_their_effective_size_and_make_no_ties() {
    let data = table(|row, _| if row % 15 == 0 { 20.0 } else { 1.0 });
    let report = paste("lab=laplace&x=y&show=mle&weight=w&weight.kind=survey", &data);
    let effective: f64 = 340.0 * 340.0 / 4140.0;
    assert_eq!(report.number("data.n"), 150.0);
    assert_near(report.number("mle.mu.sd"), report.number("mle.sigma") / effective.sqrt(), 1e-12);
    assert!(!paste("x=y&weight=w&weight.kind=survey", &data).noticed("ties"));
    for link in ["show=empirical", "prior=bootstrap"] {
        let report = paste(&format!("lab=laplace&x=y&weight=w&weight.kind=survey&{link}"), &data);
        assert!(report.complaint().contains("cannot use survey weights"));
    }
}

#[test]
fn billions_of_observations_need_only_their_rows() {
    let data = table(|_, error| (1e8 * (-error * error).exp()).round());
    for lab in LABS {
        let link = format!("{}&weight=w", with_every_estimator(lab));
        assert!(paste(&link, &data).number("data.n") > 5e9);
        let study = format!("{link}&study=true&study.reps=2");
        assert_eq!(paste(&study, &data).number("study.reps"), 2.0);
        assert_eq!(paste(&format!("{study}&study.size=50"), &data).number("study.reps"), 2.0);
    }
}

#[test]
fn a_study_of_counts_resamples_the_observations() {
    let data = "x,w\n0,3000\n1,4000\n2,3000";
    let report = paste("lab=laplace&show=moments&x=x&weight=w&study=true&study.reps=2000", data);
    assert_near(report.number("moments.mu.variance") / (0.6 / 10_000.0), 1.0, 0.1);
}

#[test]
fn a_frequency_table_is_offered_as_one_and_other_pairs_are_not() {
    for text in ["goals,matches\n0,12\n1,30\n2,21\n3,9", "Freq,height\n12,1.6\n30,1.8\n21,1.7\n9,1.9"] {
        let Report { error, notices, .. } = paste("", text);
        let offer = error.or(notices.into_iter().find(|notice| notice.code() == "frequency-table")).unwrap();
        let link = Scene::default().with(offer.fixes[0].changes.clone()).link();
        assert_eq!(paste(&link, text).number("data.n"), 72.0);
    }
    for text in ["year,sales\n2001,12\n2002,30\n2003,21", "a,b\n3,12\n1,30\n2,21", "a,b\n1,1.5\n2,3\n3,2"] {
        assert!(!paste("", text).noticed("frequency-table"), "{text}");
    }
}

#[test]
fn what_cannot_be_weighted_is_refused_with_its_cause() {
    let data = "g,x,w\na,1,2\na,4,0.5\nb,2,1\nb,7,\nb,3,0\nb,5,4";
    assert!(paste("weight=w", data).complaint().contains("fraction: 3"));
    let survey = "weight=w&weight.kind=survey";
    assert_eq!(paste(survey, data).number("data.n"), 4.0);
    for link in ["transform=diff", "edits=add(3)"] {
        assert_eq!(paste(&format!("{survey}&{link}"), data).code(), "bad-setting");
    }
    let exported = export(&format!("data=own&by=g&{survey}"), Some(data), Export::Data);
    assert_eq!(exported, "g,w,x\na,2,1\na,0.5,4\nb,1,2\nb,4,5\n");
}
