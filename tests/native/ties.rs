//! Point masses, heaps, strays and clusters: each is named, and none spoils the picture of the rest.

use estimator_lab::figure::Shape;
use estimator_lab::report::Report;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::numeric::{area, extent};

use crate::support::*;

const ALL: &str = "lab=density&show=kernel,poly,binned";

fn shapes(report: &Report) -> impl Iterator<Item = &Shape> {
    report.figures[0].marks.iter().map(|mark| &mark.shape)
}

fn stems(report: &Report) -> Vec<[f64; 2]> {
    shapes(report)
        .filter_map(|shape| if let Shape::Stem { x, share } = *shape { Some([x, share]) } else { None })
        .collect()
}

fn range_of(report: &Report, curve: &str) -> Interval {
    extent(report.y(curve).iter().copied()).unwrap()
}

fn drawn_area(report: &Report, name: &str) -> f64 {
    area(&report.curves[name].x, report.y(name))
}

#[test]
fn a_point_mass_is_a_stem_and_the_rest_keeps_its_share() {
    let rest = draws(&Law::Normal { mean: 40.0, sd: 8.0 }, 200, 1);
    let dust = draws(&Law::Uniform { lower: 0.0, upper: 1e-7 }, 300, 2);
    for zeros in [vec![0.0; 300], dust] {
        for link in [ALL, "lab=inverse&show=tsvd,tikhonov,kernel"] {
            let report = paste_with_figures(link, &column(&[&zeros[..], &rest].concat()));
            assert!(report.noticed("ties") && report.figures[0].x.range.low < 0.0);
            assert_curves_agree(&stems(&report).concat(), &[0.0, 0.6], 1e-6);
            for name in link.rsplit('=').next().unwrap().split(',') {
                assert_near(report.number(&format!("{name}.area")), 0.4, 0.02);
                assert_near(range_of(&report, name).high, 0.4 * 0.0499, 0.004);
            }
        }
    }
    let smoothed = paste_with_figures("masses=smoothed", &column(&[vec![0.0; 300], rest].concat()));
    assert!(stems(&smoothed).is_empty() && smoothed.noticed("ties"));
    assert_near(smoothed.number("kernel.area"), 1.0, 1e-4);
}

#[test]
fn a_ceiling_makes_no_hump_and_nothing_is_drawn_above_it() {
    let marks: Vec<f64> =
        draws(&Law::Normal { mean: 82.0, sd: 14.0 }, 600, 3).iter().map(|x| x.round().min(100.0)).collect();
    let report = paste_with_figures("", &column(&marks));
    assert_eq!((stems(&report)[0][0], report.number("kernel.modes")), (100.0, 1.0));
    assert!(paste_with_figures("at=100.5", &column(&marks)).y("kernel")[0].is_nan());
}

#[test]
fn ordinary_rounding_has_neither_masses_nor_heaps() {
    let laws = [NORMAL, Law::ChiSquared { df: 2.0 }, Law::Uniform { lower: 0.0, upper: 4.0 }];
    for (law, n, step) in laws.iter().flat_map(|law| [(law, 60, 0.1), (law, 500, 0.1), (law, 5000, 0.002)]) {
        for seed in 0..20 {
            let values: Vec<f64> = draws(law, n, seed).iter().map(|x| (x / step).round() * step).collect();
            let report = paste("at=0", &column(&values));
            let is_named = report.notices.iter().any(|notice| notice.message.key.starts_with("note.ties."));
            assert!(!is_named, "{law:?}, n = {n}, seed {seed}");
        }
    }
}

#[test]
fn heaps_make_no_comb() {
    let ages = draws(&Law::Normal { mean: 45.0, sd: 13.0 }, 5000, 4);
    for steps in [[1.0, 1.0, 5.0, 5.0, 5.0], [1.0, 5.0, 5.0, 10.0, 10.0]] {
        let reported: Vec<f64> =
            ages.iter().zip(steps.iter().cycle()).map(|(age, step)| (age / step).round() * step).collect();
        for link in [ALL, "lab=inverse&show=tsvd,tikhonov"] {
            let report = paste_with_figures(link, &column(&reported));
            assert!(report.noticed("ties") && stems(&report).is_empty());
            for name in link.rsplit('=').next().unwrap().split(',') {
                assert_eq!(report.number(&format!("{name}.modes")), 1.0, "{name} on {steps:?}");
            }
        }
    }
}

#[test]
fn dust_on_rounded_values_leaves_their_step() {
    let tenths = draws(&Law::Normal { mean: 1.0, sd: 0.15 }, 5000, 5).into_iter().map(|x| (10.0 * x).round() / 10.0);
    let dusty: Vec<f64> = tenths.enumerate().map(|(i, x)| if i % 2 == 0 { f64::from(x as f32) } else { x }).collect();
    assert_near(paste("", &column(&dusty)).number("kernel.bw"), 0.05, 1e-6);
}

#[test]
fn the_local_polynomials_follow_the_bars_of_ratings() {
    let ratings: Vec<f64> =
        [25, 25, 50, 150, 250].iter().zip(1..).flat_map(|(&count, x)| vec![f64::from(x); count]).collect();
    let report = paste(&format!("{ALL}&at=1,4,5"), &column(&ratings));
    for name in ["poly", "binned"] {
        assert_curves_agree(report.y(name), &[0.05, 0.3, 0.5], 0.15);
    }
}

#[test]
fn strays_stay_out_of_the_picture_and_a_long_tail_is_offered_logarithms() {
    let strays = paste_with_figures("", &column(&[draws(&NORMAL, 95, 6), vec![14.0, 19.0, 25.0, 31.0, 60.0]].concat()));
    assert!(strays.figures[0].x.range.high < 5.0 && strays.noticed("out-of-view"));
    let logs = draws(&NORMAL, 400, 7);
    let offers = |spread: f64| {
        paste_with_figures("", &column(&logs.iter().map(|x| (spread * x).exp()).collect::<Vec<_>>()))
            .noticed("long-tail")
    };
    assert!(offers(2.0) && !offers(0.5));
}

#[test]
fn a_narrow_peak_in_a_wide_picture_is_drawn_to_its_height() {
    let far: Vec<f64> = draws(&NORMAL, 40, 8).iter().map(|x| x + 10_000.0).collect();
    let report = paste(ALL, &column(&[draws(&NORMAL, 360, 9), far].concat()));
    for name in ["kernel", "poly", "binned"] {
        assert_near(range_of(&report, name).high, 0.9 * 0.399, 0.06);
        assert_near(drawn_area(&report, name), report.number(&format!("{name}.area")), 0.005);
    }
}

#[test]
fn under_a_rule_the_local_polynomial_does_not_extrapolate() {
    for (gap, seed) in [8, 20, 1000].into_iter().flat_map(|gap| (1..=10).map(move |seed| (gap, seed))) {
        for rule in ["imse", "mse"] {
            let report = run(&format!("show=poly&poly.bw={rule}&law=bimodal({gap},1,0.5)&n=400&seed={seed}"));
            assert!(range_of(&report, "poly").low > -0.02, "gap {gap}, seed {seed}");
            assert_near(report.number("poly.area"), 1.0, 0.06);
            assert_near(drawn_area(&report, "poly"), report.number("poly.area"), 0.01);
        }
    }
    // A steep rise from a lone least value, as in petal lengths.
    let steep = [
        vec![1.0],
        draws(&Law::Normal { mean: 1.5, sd: 0.15 }, 50, 1),
        draws(&Law::Normal { mean: 5.0, sd: 0.8 }, 100, 2),
    ];
    assert!(range_of(&paste("show=poly", &column(&steep.concat())), "poly").low >= 0.0);
}

#[test]
fn no_bar_lies_past_a_bound() {
    let scores: Vec<f64> =
        draws(&Law::Uniform { lower: 0.0, upper: 50.0 }, 300, 10).iter().map(|x| x.round()).collect();
    for link in ["lower=0&upper=50&bins=20", "lab=inverse&lower=0&upper=50"] {
        let report = paste_with_figures(link, &column(&scores));
        let Some(Shape::Tiles(bars)) = shapes(&report).next() else { panic!("no histogram") };
        assert!(bars.iter().all(|bar| bar.x.low >= 0.0 && bar.x.high <= 50.0));
        assert_near(bars.iter().map(|bar| bar.x.width() * bar.y.high).sum::<f64>() / 0.96, 1.0, 1e-9);
    }
}

#[test]
fn few_levels_are_few_in_any_units() {
    for (levels, unit) in
        [15, 16, 17].into_iter().flat_map(|levels| [1.0, 2.54, 0.1, 1.0 / 3.0, 0.4536].map(|unit| (levels, unit)))
    {
        let values: Vec<f64> = (0..400).map(|row| unit * f64::from(60 + row % levels)).collect();
        assert_eq!(paste("", &column(&values)).noticed("ties"), levels <= 16, "{levels} levels of {unit}");
    }
}
