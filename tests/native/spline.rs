//! The log-spline.

use estimator_lab::estimators::density::spline::{Chosen, candidates};
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::marron_wand;
use estimator_lab::stats::numeric::linspace;
use estimator_lab::stats::sample::Sample;

use crate::support::*;

fn at(points: &[f64]) -> String {
    format!("at={}", points.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
}

#[test]
fn each_derivative_is_the_slope_of_the_one_before() {
    let two_humps = Law::Mixture(marron_wand::mixture(6));
    for law in
        [two_humps, Law::LogNormal { mean: 0.0, sd: 1.0 }, Law::Student { df: 3.0 }, Law::Beta { a: 5.0, b: 2.0 }]
    {
        let candidates = candidates(&Sample::new(&draws(&law, 200, 1)), Interval::UNBOUNDED);
        let scored: Vec<_> = candidates.into_iter().filter_map(|candidate| candidate.scored()).collect();
        let spline = Chosen::new(&scored, 0, 1.0).spline(1.0);
        let along = |curve: &dyn Fn(f64) -> f64| linspace(0.21, 0.93, 9).into_iter().map(curve).collect::<Vec<_>>();
        let slope = |curve: &dyn Fn(f64) -> f64| along(&|x| (curve(x + 1e-5) - curve(x - 1e-5)) / 2e-5);
        for order in 1..=3 {
            assert_curves_agree(
                &along(&|x| spline.derivative(order, x)),
                &slope(&|x| spline.derivative(order - 1, x)),
                1e-4,
            );
        }
        assert_curves_agree(&along(&|x| spline.derivative(0, x)), &slope(&|x| spline.area_below(x)), 0.02);
    }
}

#[test]
fn the_derivative_is_that_of_the_density_drawn_above_it() {
    let points = linspace(0.21, 0.93, 9);
    let fit = |shift: f64| {
        let shifted: Vec<f64> = points.iter().map(|x| x + shift).collect();
        run(&format!("show=spline&law=lognormal&deriv=1&{}", at(&shifted)))
    };
    let [above, below] = [1e-5, -1e-5].map(|shift| fit(shift).y("spline.density").to_vec());
    let slopes: Vec<f64> = above.iter().zip(below).map(|(a, b)| (a - b) / 2e-5).collect();
    assert_curves_agree(fit(0.0).y("spline"), &slopes, 1e-4);
}

#[test]
fn its_derivatives_have_no_needles_at_an_edge() {
    for (law, range, order, most) in [
        ("chisq(2)", "-2,14", 1, 2.0),
        ("uniform(0,1)", "-0.2,1.2", 1, 2.0),
        ("gamma(2,1)", "-1,9", 2, 5.0),
        ("beta(2,2)", "-0.2,1.2", 2, 5.0),
        ("lognormal(0,0.5)", "-0.5,4.5", 2, 2.0),
    ] {
        let study = "study=true&study.reps=16&error.points=400";
        let report = run(&format!("show=spline,kernel,poly&law={law}&n=300&deriv={order}&error.range={range}&{study}"));
        let ratio = report.number("spline.ise") / report.number("kernel.ise").min(report.number("poly.ise"));
        assert!(ratio < most, "{law}: {ratio}");
    }
}

#[test]
fn narrow_clusters_keep_their_shares_of_an_area_of_one() {
    for seed in 0..60 {
        let size = [2, 3, 5, 20, 200][seed as usize % 5];
        let clusters = 2 + seed as usize % 3;
        let noise = draws(&NORMAL, clusters * size, seed);
        let value =
            |(row, z): (usize, &f64)| 37.0 * ((row % clusters) as f64 + z * 0.1f64.powi(2 + (row % clusters) as i32));
        let values: Vec<f64> = noise.iter().enumerate().map(value).collect();
        let report = paste("show=spline&masses=smoothed&between=18,none", &column(&values));
        assert_near(report.number("spline.area"), 1.0, 1e-3);
        assert_near(report.number("spline.probability"), 1.0 - 1.0 / clusters as f64, 1e-3);
    }
}

#[test]
fn it_has_far_less_error_than_the_kernel_on_skewed_and_bounded_laws() {
    for law in ["lognormal", "chisq(2)", "marron-wand(3)"] {
        let report = run(&format!("show=spline,kernel&law={law}&n=1000&study=true&study.reps=10"));
        assert!(report.number("spline.ise") < 0.5 * report.number("kernel.ise"), "{law}");
    }
}

#[test]
fn it_finds_both_edges_of_a_flat_law() {
    let report = run("show=spline&law=uniform(-1,1)&n=2000&deriv=1&error.range=-0.98,0.98&study=true&study.reps=30");
    assert!(report.number("spline.ise") < 0.05, "{}", report.number("spline.ise"));
}

#[test]
fn its_intervals_cover_the_density_and_its_slope() {
    for order in 0..=1 {
        let study = "study=true&study.reps=60&error.range=-1.5,3&error.points=20";
        let report = run(&format!("show=spline&spline.band=pointwise&n=500&deriv={order}&{study}"));
        // They allow for bias, so on a smooth law they cover more than their level.
        assert!(report.number("spline.coverage") >= 0.93, "order {order}");
    }
}

#[test]
fn awkward_data_get_an_area_of_one_and_no_false_modes() {
    let normal = draws(&NORMAL, 3000, 4);
    let each =
        |change: &dyn Fn(usize, f64) -> f64| normal.iter().enumerate().map(|(i, &x)| change(i, x)).collect::<Vec<_>>();
    for (values, modes) in [
        (vec![1.0, 2.0], 1.0),
        (each(&|_, x| (x + 5.0).round()), 1.0),
        (each(&|i, x| x + 1e6 * (i % 3) as f64), 3.0),
        (each(&|i, _| (100.0 * normal[i % 90]).round()), 1.0),
        (each(&|_, x| 1e-20 * x), 1.0),
        (draws(&Law::Student { df: 0.5 }, 2000, 1), 1.0),
    ] {
        let report = paste("show=spline&masses=smoothed", &column(&values));
        assert_near(report.number("spline.area"), 1.0, 0.005);
        assert_eq!(report.number("spline.modes"), modes, "{:?}", &values[..2]);
    }
}

#[test]
fn the_slider_smooths_and_a_bound_holds() {
    let modes =
        |factor: f64| run(&format!("show=spline&law=claw&n=2000&spline.smooth={factor}")).number("spline.modes");
    assert_eq!([modes(1.0), modes(1e9)], [5.0, 1.0]);
    let report = run("show=spline&data=strikes&at=-1,0");
    assert!(report.y("spline")[0].is_nan() && report.y("spline")[1] > 0.01);
}
