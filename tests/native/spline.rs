//! The log-spline.

use estimator_lab::stats::law::Law;
use estimator_lab::stats::numeric::linspace;

use crate::support::*;

fn at(points: &[f64]) -> String {
    format!("at={}", points.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
}

#[test]
fn each_derivative_is_the_slope_of_the_one_before() {
    for law in ["bimodal", "lognormal", "t(3)", "beta(5,2)"] {
        let points = linspace(0.21, 0.93, 9);
        let curve = |order: usize, shift: f64| {
            let shifted: Vec<f64> = points.iter().map(|x| x + shift).collect();
            run(&format!("show=spline&law={law}&deriv={order}&{}", at(&shifted))).y("spline").to_vec()
        };
        for order in 1..=3 {
            let slopes: Vec<f64> =
                curve(order - 1, 1e-5).iter().zip(curve(order - 1, -1e-5)).map(|(a, b)| (a - b) / 2e-5).collect();
            assert_curves_agree(&curve(order, 0.0), &slopes, 1e-4);
        }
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
