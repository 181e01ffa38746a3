//! Which peaks and dips of a density the data support.

use estimator_lab::stats::law::Law;

use crate::support::*;

const UNIFORM: Law = Law::Uniform { lower: 0.0, upper: 1.0 };

/// In how many of 40 samples the number of clear peaks is one of `wanted`.
fn right(wanted: &[f64], sample: impl Fn(u64) -> Vec<f64>) -> usize {
    (0..40)
        .filter(|&seed| wanted.contains(&paste("show=spline", &column(&sample(seed))).number("spline.clear_modes")))
        .count()
}

/// The first so many standard normal values are moved.
fn with_hump(n: usize, moved: usize, place: impl Fn(f64) -> f64, seed: u64) -> Vec<f64> {
    draws(&NORMAL, n, seed).into_iter().enumerate().map(|(row, z)| if row < moved { place(z) } else { z }).collect()
}

#[test]
fn flat_data_have_no_clear_peak_and_falling_data_have_one() {
    assert!(right(&[0.0], |seed| draws(&UNIFORM, 40, seed)) >= 35);
    assert!(right(&[0.0], |seed| draws(&UNIFORM, 300, seed).iter().map(|u| (18.0 + 63.0 * u).floor()).collect()) >= 35);
    assert!(right(&[1.0], |seed| draws(&Law::ChiSquared { df: 2.0 }, 120, seed)) >= 38);
    assert!(right(&[1.0], |seed| draws(&Law::Student { df: 2.0 }, 1000, seed)) >= 38);
}

#[test]
fn a_real_hump_is_clear_however_low_it_is() {
    assert!(right(&[2.0], |seed| with_hump(250, 125, |z| z + 4.5, seed)) >= 38);
    let values = column(&with_hump(20_000, 200, |z| 14.0 + 2.0 * z, 1));
    let report = paste("show=spline", &values);
    assert_eq!([report.number("spline.modes"), report.number("spline.clear_modes")], [1.0, 2.0]);
    assert_near(report.number("spline.clear_mode2"), 14.0, 1.0);
    assert!((3.5..10.0).contains(&report.number("spline.clear_dip1")));
}

#[test]
fn a_rough_curve_has_many_modes_and_a_smooth_one_hides_a_clear_peak() {
    let values = column(&with_hump(600, 300, |z| z + 5.0, 2));
    let [rough, smooth] = [0.05, 4.0].map(|h| paste(&format!("kernel.bw={h}"), &values));
    assert!(rough.number("kernel.modes") > 6.0);
    assert_eq!([rough.number("kernel.clear_modes"), smooth.number("kernel.clear_modes")], [2.0, 1.0]);
    assert_eq!(paste("lab=inverse", &values).number("tsvd.clear_modes"), 2.0);
}

#[test]
fn no_mode_lies_outside_the_data() {
    for seed in 0..20 {
        let values = draws(&UNIFORM, 40, seed);
        let report = paste("show=spline", &column(&values));
        for number in 1..=report.number("spline.modes") as usize {
            let mode = report.number(&format!("spline.mode{number}"));
            assert!(values.iter().any(|&value| value <= mode) && values.iter().any(|&value| value >= mode));
        }
    }
}

#[test]
fn rounding_puts_no_rise_before_a_density_that_only_falls() {
    for seed in 0..4 {
        let minutes: Vec<f64> =
            draws(&Law::Gamma { shape: 1.0, rate: 0.1 }, 5000, seed).into_iter().map(f64::round).collect();
        let report = paste("show=spline&deriv=1", &column(&minutes));
        assert!(report.y("spline").iter().all(|&slope| slope.is_nan() || slope < 0.005));
    }
}

#[test]
fn a_few_heavy_survey_weights_make_no_clear_peak() {
    let has_peak = |&seed: &u64| {
        let rows = draws(&UNIFORM, 2000, seed).into_iter().zip(draws(&NORMAL, 2000, 1000 + seed));
        let rows: String = rows.map(|(x, z)| format!("\n{x},{}", (1.5 * z).exp())).collect();
        paste("show=spline&x=x&weight=w&weight.kind=survey", &format!("x,w{rows}")).number("spline.clear_modes") > 0.0
    };
    let false_peaks = (0..100).filter(has_peak).count();
    assert!(false_peaks <= 5, "{false_peaks}");
}
