//! What a fan of quantiles gives: curves that never cross, predictions, densities, and the test of equal slopes.

use estimator_lab::estimators::quantile::conditional::ImpliedDensity;
use estimator_lab::figure::reading::read_out;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::numeric::{area, midpoints};

use crate::support::*;

const TAUS: [f64; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
const FAN: &str = "lab=quantile&data=generated&curve=growth&errors=hetero&n=60&x=spline(x,6)&show=classical&tau=0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9";

#[test]
fn crossing_quantiles_are_sorted_unless_the_raw_ones_are_asked_for() {
    let ladders = |link: &str| {
        let report = run(&format!("{FAN}&at=0,1,2,3,4,5,6,7,8,9,10&{link}"));
        assert!(report.noticed("crossing"));
        let at = |point: usize, part: &str| TAUS.map(|tau| report.y(&format!("classical@{tau}{part}"))[point]);
        for point in 0..11 {
            assert!(
                (0..9)
                    .all(|run| at(point, ".low")[run] < at(point, "")[run]
                        && at(point, "")[run] < at(point, ".high")[run])
            );
        }
        (0..11).map(|point| at(point, "")).collect::<Vec<_>>()
    };
    let mut raw = ladders("rearrange=false");
    assert!(raw.iter().any(|ladder| !ladder.is_sorted()));
    for ladder in &mut raw {
        ladder.sort_by(f64::total_cmp);
    }
    assert_eq!(ladders(""), raw);
}

#[test]
fn the_read_out_has_every_tau() {
    let report = run_with_figures(&format!("{FAN}&show=gibbs,classical&draws=20&warmup=20"));
    let labels: Vec<_> = read_out(&report.figures[0], 5.0).into_iter().map(|reading| reading.label).collect();
    assert_eq!(labels, TAUS.map(|tau| estimator_lab::msg!("series.tau", tau)));
}

#[test]
fn a_prediction_is_the_fit_at_those_values() {
    let data = read("tests/cases/data/survey.csv");
    let scene = "lab=quantile&y=wage&x=age,sex,age:sex&show=classical&tau=0.75";
    let report = paste(&format!("{scene}&predict=age:30,5;sex:f&predict.versus=sex:m;age:90"), &data);
    let [b0, b1, b2, b3] = [0, 1, 2, 3].map(|index| report.number(&format!("classical.b{index}")));
    assert_near(report.number("classical.predicted"), b0 + 30.5 * b1, 1e-9);
    assert_near(report.number("classical.versus"), b0 + b2 + 90.0 * (b1 + b3), 1e-9);
    assert_near(report.number("classical.change"), b2 + 59.5 * b1 + 90.0 * b3, 1e-9);
    assert!(report.says("extrapolation").contains("age = 90"));
    for (values, culprit) in [("age:old", "“old”"), ("sex:x", "“x”"), ("height:2", "height is not"), ("40", "“40”")]
    {
        assert!(paste(&format!("{scene}&predict={values}"), &data).complaint().contains(culprit));
    }
}

#[test]
fn predicted_intervals_cover_the_true_curve() {
    let scene =
        "lab=quantile&data=generated&curve=growth(40,0.3)&errors=hetero&n=300&x=spline(x,6)&tau=0.75&show=classical";
    let study = "classical.resamples=60&study=true&study.reps=150&predict=x:2&predict.versus=x:8";
    let report = run(&format!("{scene}&{study}"));
    for parameter in ["predicted", "versus", "change"] {
        assert_near(report.number(&format!("classical.{parameter}.adjusted_coverage")), 0.95, 0.05);
    }
}

#[test]
fn the_implied_density_is_that_of_the_quantiles_law() {
    let taus = midpoints(0.0, 1.0, 25);
    for (law, tolerance) in [(Law::Normal { mean: 5.0, sd: 2.0 }, 1e-9), (Law::Gamma { shape: 4.0, rate: 1.0 }, 0.01)] {
        let quantiles: Vec<f64> = taus.iter().rev().map(|&tau| law.quantile(tau)).collect();
        let ImpliedDensity { x, density } = ImpliedDensity::new(&taus, &quantiles, 5000.0).unwrap();
        assert_near(area(&x, &density), 0.9973, 0.001);
        for (&x, &density) in x.iter().zip(&density).skip(30) {
            assert_near(density, law.pdf(x), tolerance);
        }
    }
    assert!(ImpliedDensity::new(&taus, &[1.0; 25], 100.0).is_none());
}

/// Of 400 samples at 5%, between 2% and 7.5% are rejected 99 times in 100.
#[test]
fn the_test_of_equal_slopes_holds_its_level_and_has_power() {
    let rejected = |link: &str| {
        let study = "study=true&study.measure=rejection&classical.resamples=100";
        run(&format!("lab=quantile&data=generated&show=classical&n=200&{study}&{link}")).number("classical.rejection")
    };
    for link in ["errors=normal&tau=0.25,0.5,0.75", "errors=t(3)&tau=0.1,0.5,0.9"] {
        let share = rejected(&format!("{link}&study.reps=400"));
        assert!((0.02..=0.075).contains(&share), "{link}: {share}");
    }
    assert!(rejected("errors=hetero&tau=0.25,0.5,0.75&study.reps=40") > 0.85);
}

#[test]
fn the_test_of_equal_slopes_holds_its_level_on_ratings() {
    let rejects = |seed: &u64| {
        let row =
            |(row, y): (usize, &f64)| format!("{},{}\n", ["a", "b", "c"][row % 3], (3.2 + y).round().clamp(1.0, 5.0));
        let data: String = draws(&NORMAL, 300, *seed).iter().enumerate().map(row).collect();
        let link = "lab=quantile&y=y&x=kind&show=classical&tau=0.25,0.5,0.75&classical.resamples=60";
        paste(link, &format!("kind,y\n{data}")).number("classical.equal_slopes.p") < 0.05
    };
    assert!((0..60).filter(rejects).count() <= 6);
}

#[test]
fn too_many_contrasts_ask_for_more_resamples() {
    let report = run(&format!("{FAN}&classical.resamples=50"));
    assert!(report.number("classical.equal_slopes.p").is_nan() && report.says("few-resamples").contains("96"));
}
