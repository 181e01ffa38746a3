use estimator_lab::estimators::inverse::cells::project;
use estimator_lab::estimators::inverse::svd::Svd;
use estimator_lab::labs::LABS;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::modes::peaks;
use estimator_lab::stats::vector::dot;
use nalgebra::DMatrix;

use crate::support::*;

const PAPER: &str = "lab=inverse&lower=-5&upper=5&seed=3";

#[test]
fn the_closed_form_svd_agrees_with_nalgebra() {
    for cells in [10, 37, 100] {
        let ones = DMatrix::from_fn(cells, cells, |i, j| f64::from(j <= i));
        let theirs = ones.try_svd(true, true, 1e-15, 100_000).unwrap();
        let ours = Svd::new(cells);
        assert_curves_agree(&ours.singular_values, theirs.singular_values.as_slice(), 1e-12);
        let vector = draws(&NORMAL, cells, 1);
        for (i, (row, rotated)) in theirs.v_t.unwrap().row_iter().zip(ours.rotate(&vector)).enumerate() {
            assert_near(dot(&ours.right_vector(i), &row.iter().copied().collect::<Vec<_>>()).abs(), 1.0, 1e-9);
            assert_near(rotated, dot(&ours.right_vector(i), &vector), 1e-11);
        }
    }
}

#[test]
fn projection_shifts_and_cuts_at_zero() {
    assert_curves_agree(&project(&[0.9, 0.5, -0.3, 0.1]), &[0.7, 0.3, 0.0, 0.0], 1e-12);
}

#[test]
fn the_noise_slider_only_rescales_one_draw() {
    let plain = |noise: f64| run(&format!("{PAPER}&show=plain&project=false&noise={noise}")).y("plain").to_vec();
    let clean = plain(0.0);
    let little = plain(0.001);
    let much = plain(0.004);
    assert_curves_agree(
        &much,
        &clean.iter().zip(little).map(|(clean, little)| clean + 2.0 * (little - clean)).collect::<Vec<_>>(),
        1e-10,
    );
}

#[test]
fn the_default_lambda_is_near_the_best() {
    for noise in [0.0, 0.01] {
        let study = format!("{PAPER}&show=tikhonov&noise={noise}&study=true&study.reps=100");
        let swept = run(&format!("{study}&study.sweep=tikhonov.lambda&study.values=1,1.5,2,3,4,6,8,12"));
        let best = swept.y("tikhonov.l2").iter().copied().fold(f64::INFINITY, f64::min);
        assert!(run(&study).number("tikhonov.l2") < 1.25 * best);
    }
}

#[test]
fn defaults_cope_with_outliers_bounds_and_coarse_rounding() {
    for outlier in [-1e6, 1e6] {
        let report = paste("lab=inverse&show=tsvd", &column(&[draws(&NORMAL, 300, 2), vec![outlier]].concat()));
        assert_eq!((report.number("tsvd.modes"), report.number("data.outside")), (1.0, 1.0));
        assert!(report.noticed("outside-interval") && report.y("tsvd")[0] < 0.03);
    }
    let waits = column(&draws(&Law::ChiSquared { df: 2.0 }, 300, 3));
    assert!(
        !paste("lab=inverse", &waits).noticed("below-zero")
            && paste("lab=inverse&lower=-2", &waits).noticed("below-zero")
    );
    let grades: Vec<f64> = draws(&NORMAL, 3000, 4).iter().map(|x| x.round().clamp(-2.0, 2.0)).collect();
    assert_eq!(paste("lab=inverse", &column(&grades)).number("tsvd.modes"), 1.0);
    assert!(run("lab=inverse&law=uniform(0,1)&n=1000&lower=0&upper=1&baseline=false").noticed("upper-end"));
}

#[test]
fn the_corner_of_an_l_curve_is_never_its_end() {
    for source in ["data=engel", "data=strikes", "data=gdp", "seed=2", "seed=3", "seed=3&noise=0.001"] {
        let report = run(&format!("lab=inverse&tsvd.k=lcurve&{source}"));
        assert!(report.complaint().contains("no corner") || report.number("tsvd.k") > 1.0, "{source}");
    }
    assert!((5.0..30.0).contains(&run("lab=inverse&seed=3&noise=0.001&tsvd.k=lcurve").number("tsvd.k")));
}

#[test]
fn a_jump_at_either_end_or_both_does_not_ring() {
    for seed in 0..20 {
        let waits = draws(&Law::ChiSquared { df: 2.0 }, 300, seed);
        let marks: Vec<f64> = waits.iter().map(|wait| 100.0 - wait).collect();
        for (values, jump) in [(waits, 0), (marks, 99)] {
            let report = paste("lab=inverse&show=tsvd,tikhonov", &column(&values));
            assert!(report.number("tsvd.modes") <= 1.0 && report.number("tikhonov.modes") <= 1.0, "seed {seed}");
            assert_near(report.y("tsvd")[jump], 0.5, 0.2);
        }
    }
    let flat = paste("lab=inverse", &column(&draws(&Law::Uniform { lower: 0.0, upper: 1.0 }, 1000, 1)));
    assert_curves_agree(flat.y("tsvd"), &[1.0; 100], 0.15);
}

#[test]
fn the_errors_by_k_are_those_of_the_solutions_with_their_baseline() {
    let scene = "lab=inverse&law=uniform(0,1)&n=500&project=false&noise=0.0001";
    let errors = |k: usize| run(&format!("{scene}&tsvd.k={k}")).number("tsvd.l2");
    let best = run(&format!("{scene}&tsvd.k=best")).number("tsvd.l2");
    assert_eq!(best, (1..=100).map(errors).fold(f64::INFINITY, f64::min));
    let everything = run(&format!("{scene}&show=tsvd,plain&tsvd.k=100"));
    assert_curves_agree(everything.y("tsvd"), everything.y("plain"), 1e-9);
}

#[test]
fn ratings_and_counts_get_one_smooth_hump_of_the_right_height() {
    for counts in [&[14, 92, 22, 14, 6][..], &[20, 60, 90, 90, 67, 40, 20, 9, 3, 1]] {
        let values: Vec<f64> =
            counts.iter().zip(0..).flat_map(|(&count, value)| vec![f64::from(value); count]).collect();
        let report = paste("lab=inverse&show=tsvd,tikhonov", &column(&values));
        let highest = *counts.iter().max().unwrap() as f64 / values.len() as f64;
        for name in ["tsvd", "tikhonov"] {
            assert_eq!(peaks(report.y(name), 0.03), 1, "{name} on {counts:?}");
            assert_near(report.y(name).iter().copied().fold(0.0, f64::max), highest, 0.2 * highest);
        }
    }
}

#[test]
fn the_nile_has_no_hump_where_it_has_no_data() {
    let report = run("lab=inverse&data=nile");
    let curve = &report.curves["tsvd"];
    let peak = curve.y.iter().copied().fold(0.0, f64::max);
    assert!(curve.x.iter().zip(&curve.y).all(|(&x, &y)| x > 620.0 || y < 0.05 * peak));
}

#[test]
fn the_first_pictures_do_not_depend_on_a_lucky_seed() {
    let over_seeds = |link: &str| (1..=40).map(|seed| run(&format!("{link}&seed={seed}"))).collect::<Vec<_>>();
    assert!(!LABS[1].paper_scene.contains("seed"));
    assert!(over_seeds(LABS[1].paper_scene).iter().filter(|report| report.number("tsvd.modes") == 2.0).count() >= 38);
    // A hundred values do not always show the shallow dip of this law, but they show more than a blob.
    let typed = over_seeds("lab=inverse");
    assert!(typed.iter().all(|report| report.number("tsvd.k") >= 4.0 && report.number("tsvd.l2") < 0.2));
}
