//! Each fast path of the density lab beside a slow and obvious twin.

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::estimators::density::condensed::condensed;
use estimator_lab::estimators::density::kernel::{Kernel, Shape};
use estimator_lab::estimators::density::poly::{Weighting, Window};
use estimator_lab::estimators::density::sizer::{Slope, slopes};
use estimator_lab::estimators::density::tree::Tree;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::{Component, Law};
use estimator_lab::stats::modes::{PROMINENCE, locate, peak_places};
use estimator_lab::stats::numeric::{area, factorial, linspace};
use estimator_lab::stats::order::sorted;
use estimator_lab::stats::sample::Sample;
use nalgebra::DMatrix;

use crate::support::*;

const SHAPES: [Shape; 7] = [
    Shape::Gaussian,
    Shape::Uniform,
    Shape::Epanechnikov,
    Shape::Biweight,
    Shape::Triweight,
    Shape::Triangular,
    Shape::Cosine,
];

/// Smooth, rounded, and with a far outlier.
fn samples() -> [Vec<f64>; 3] {
    let smooth = draws(&NORMAL, 1500, 1);
    [smooth.clone(), smooth.iter().map(|x| (x * 20.0).round() / 20.0).collect(), [smooth, vec![1e9]].concat()]
}

#[test]
fn kernel_estimates_equal_the_direct_sum() {
    let points = linspace(-3.013, 3.013, 41);
    for (values, shape, h) in
        samples().iter().flat_map(|values| SHAPES.map(|shape| [0.07, 0.9, 30.0].map(|h| (values, shape, h)))).flatten()
    {
        let tree = Tree::new(&Sample::new(values));
        let kernel = Kernel { shape, ..Kernel::gaussian(h) };
        for order in 0..=shape.highest_derivative() {
            let direct = |x: &f64| {
                values.iter().map(|value| shape.derivative(order, (x - value) / h)).sum::<f64>()
                    / (values.len() as f64 * h.powi(order as i32 + 1))
            };
            assert_curves_agree(
                &kernel.curve(&tree, order, &points),
                &points.iter().map(direct).collect::<Vec<_>>(),
                1e-5,
            );
        }
    }
}

#[test]
fn a_curve_without_sorting_is_the_exact_curve() {
    let normal = draws(&NORMAL, 200_000, 2);
    let skewed: Vec<f64> = normal.iter().map(|z| (3.0 * z).exp()).collect();
    let rounded: Vec<f64> = normal.iter().map(|z| (7.0 * z).round() / 7.0).collect();
    let points = linspace(-2.0, 2.0, 100);
    for values in [&normal[..], &normal[..5], &skewed, &rounded] {
        let short = condensed(values, 0.15, Interval::new(-2.0, 2.0)).unwrap();
        let whole = Tree::new(&Sample::new(values));
        for (order, tolerance) in [(0, 1e-8), (1, 1e-7), (2, 1e-6)] {
            let curve = |tree| Kernel::gaussian(0.15).curve(tree, order, &points);
            assert_curves_agree(&curve(&short), &curve(&whole), tolerance);
        }
    }
}

#[test]
fn many_values_are_sorted_as_a_few_are() {
    let normal = draws(&NORMAL, 50_000, 3);
    let changes: [fn(usize, f64) -> f64; 6] = [
        |_, z| z,
        |_, z| (4.0 * z).exp(),
        |_, z| (300.0 * z).round(),
        |_, z| 1e9 + z * 1e-4,
        |place, z| if place % 50 == 1 { 0.3 + 1e-9 * z } else { z },
        |place, z| [0.0, -0.0, 1e300, f64::NEG_INFINITY].get(place % 997).copied().unwrap_or(z),
    ];
    for change in changes {
        let values: Vec<f64> = normal.iter().enumerate().map(|(place, &z)| change(place, z)).collect();
        let mut expected = values.clone();
        expected.sort_by(f64::total_cmp);
        assert!(sorted(&values).iter().map(|x| x.to_bits()).eq(expected.iter().map(|x| x.to_bits())));
    }
}

#[test]
fn reflection_between_two_bounds_keeps_the_area_at_one() {
    let tree = Tree::new(&Sample::new(&draws(&Law::Uniform { lower: 0.0, upper: 1.0 }, 50, 3)));
    let points = linspace(0.0, 1.0, 4001);
    for (shape, h) in SHAPES.into_iter().flat_map(|shape| [(shape, 0.1), (shape, 4.3)]) {
        assert_near(
            area(&points, &Kernel { shape, h, bounds: Interval::UNIT, reflect: true }.curve(&tree, 0, &points)),
            1.0,
            1e-3,
        );
    }
}

/// The weighted regression and its standard error, exactly as the method states them.
fn direct_poly(values: &[f64], kernel: fn(f64) -> f64, x: f64, h: f64, degree: usize, order: usize) -> (f64, f64) {
    let n = values.len() as f64;
    let u = |value: f64| (value - x) / h;
    let near: Vec<f64> = values.iter().copied().filter(|&value| u(value).abs() <= 1.0).collect();
    let design = DMatrix::from_fn(near.len(), degree + 1, |i, k| kernel(u(near[i])).sqrt() * u(near[i]).powi(k as i32));
    let inverse = design.pseudo_inverse(1e-14).unwrap();
    let weights: Vec<f64> = (0..near.len())
        .map(|i| inverse[(order + 1, i)] * kernel(u(near[i])).sqrt() * factorial(order + 1) / h.powi(order as i32 + 1))
        .collect();
    let g: Vec<f64> = values
        .iter()
        .map(|value| near.iter().zip(&weights).filter(|(other, _)| *other >= value).map(|(_, w)| w).sum())
        .collect();
    let estimate = g.iter().sum::<f64>() / n;
    (estimate, g.iter().map(|g| (g - estimate).powi(2)).sum::<f64>().sqrt() / n)
}

#[test]
fn local_polynomials_equal_the_direct_regression() {
    let kernels: [fn(f64) -> f64; 3] = [|u| 1.0 - u.abs(), |u| 1.0 - u * u, |_| 1.0];
    for values in samples() {
        let tree = Tree::new(&Sample::new(&values));
        for (weighting, kernel) in
            [Weighting::Triangular, Weighting::Epanechnikov, Weighting::Uniform].into_iter().zip(kernels)
        {
            for (x, degree, order) in [(0.013, 1, 0), (-2.513, 3, 1), (0.713, 5, 3), (1.213, 7, 2)] {
                let got = Window::new(&tree, weighting, x, 1.4, degree).unwrap().fit(degree).unwrap().estimate(order);
                let (value, se) = direct_poly(&values, kernel, x, 1.4, degree, order);
                assert_near(got.value, value, 1e-6 * se);
                assert_near(got.se, se, 1e-6 * se);
            }
        }
    }
}

#[test]
fn every_law_has_the_derivatives_and_quantiles_of_its_density() {
    let mixture = Law::Mixture(vec![
        Component { weight: 0.3, mean: 0.0, sd: 1.0 },
        Component { weight: 0.7, mean: 2.0, sd: 0.5 },
    ]);
    let ald = Law::Ald { location: 0.1, scale: 0.7, tau: 0.25 };
    for law in
        [NORMAL, mixture, ald, Law::ChiSquared { df: 2.0 }, Law::ChiSquared { df: 5.0 }, Law::Student { df: 3.0 }]
    {
        let sample = sorted(&draws(&law, 20_000, 4));
        for p in [0.1, 0.5, 0.8] {
            let x = law.quantile(p);
            let step = 1e-5;
            assert_near(law.cdf(x), p, 1e-9);
            assert_near(sample.partition_point(|&value| value < x) as f64 / 20_000.0, p, 0.012);
            assert_near((law.cdf(x + step) - law.cdf(x - step)) / (2.0 * step), law.pdf(x), 1e-4);
            for order in 0..5 {
                let slope = (law.derivative(order, x + step) - law.derivative(order, x - step)) / (2.0 * step);
                assert_near(law.derivative(order + 1, x), slope, 1e-5 * slope.abs().max(1.0));
            }
        }
    }
}

#[test]
fn modes_count_only_prominent_interior_peaks() {
    let modes = |y: &[f64]| -> Vec<f64> {
        peak_places(y, PROMINENCE).into_iter().map(|top| locate(&linspace(0.0, 4.0, 5), y, top)).collect()
    };
    assert_eq!(modes(&[0.0, 1.0, 0.5, 0.9, 0.0]), [1.0, 3.0]);
    assert_eq!(modes(&[0.0, 1.0, 0.88, 0.9, 0.0]).len(), 1);
    assert_eq!(modes(&[0.1, 0.7, 1.0, 0.9, 0.1]), [2.25]);
    assert_eq!(modes(&[1.0, 0.5, 0.2, f64::NAN, 0.1]), [0.0; 0]);
}

#[test]
fn sizer_finds_the_flanks_of_a_hump_and_nothing_on_a_plateau() {
    let hump = Tree::new(&Sample::new(&draws(&NORMAL, 2000, 5)));
    assert_eq!(slopes(&hump, 0.4, &[-1.0, 1.0, 9.0]), [Slope::Rising, Slope::Falling, Slope::Sparse]);
    let plateau = Tree::new(&Sample::new(&draws(&Law::Uniform { lower: -5.0, upper: 5.0 }, 2000, 5)));
    assert!(slopes(&plateau, 0.3, &linspace(-3.5, 3.5, 50)).iter().all(|&slope| slope == Slope::Unclear));
}

#[test]
fn intervals_and_uniform_bands_cover_as_promised() {
    let scene = "lab=density&show=poly&law=normal(0,1)&n=500&poly.bw=1";
    let pointwise =
        run(&format!("{scene}&poly.band=pointwise&error.range=-1.5,1.5&error.points=20&study=true&study.reps=300"));
    assert_near(pointwise.number("poly.coverage"), 0.95, 0.02);
    let covers_everywhere = |seed: &u32| {
        let report =
            run(&format!("{scene}&poly.band=uniform&seed={seed}&at=-1.5,-1.2,-0.9,-0.6,-0.3,0,0.3,0.6,0.9,1.2,1.5"));
        report
            .y("truth")
            .iter()
            .zip(report.y("poly.low").iter().zip(report.y("poly.high")))
            .all(|(truth, (low, high))| (low..=high).contains(&truth))
    };
    // Pointwise intervals would cover at all eleven points in about 60 of these.
    assert!((0..100).filter(covers_everywhere).count() >= 90);
}

#[test]
fn zooming_leaves_a_uniform_band_alone() {
    let band = |view: &str| run(&format!("show=poly&poly.band=uniform&at=0,1,2&view.x={view}")).y("poly.high").to_vec();
    assert_eq!(band("0.5,1.5"), band("-9,9"));
}

#[test]
fn a_bound_costs_the_kernel_no_area_when_a_derivative_is_shown() {
    for order in 0..=3 {
        let report = run(&format!("data=strikes&lower=0&deriv={order}"));
        assert_near(report.number("kernel.area"), 1.0, 1e-3);
        assert_eq!(report.noticed("flat-at-bound"), order > 0);
    }
}

#[test]
fn every_example_of_measurements_gets_a_proper_density_from_every_estimator() {
    for example in EXAMPLES.iter().filter(|example| !["randhie", "beetles"].contains(&example.id)) {
        let report = run(&format!("lab=density&data={}&show=kernel,poly,binned,spline", example.id));
        for estimator in ["kernel", "poly", "binned", "spline"] {
            assert_near(report.number(&format!("{estimator}.area")), 1.0, 0.1);
        }
        assert!(!report.noticed("below-zero") && !report.noticed("gaps"), "{}", example.id);
    }
}

#[test]
fn a_far_outlier_leaves_every_area_alone() {
    let report = paste("lab=density&show=kernel,poly,binned,spline,histogram", &column(&samples()[2]));
    for estimator in ["kernel", "poly", "binned", "spline", "histogram"] {
        assert_near(report.number(&format!("{estimator}.area")), 1.0, 0.02);
    }
    assert!(report.noticed("out-of-view"));
}

#[test]
fn a_million_values_give_the_true_curve() {
    let report = run("lab=density&show=kernel,poly&deriv=1&law=normal(0,1)&n=1000000&poly.band=pointwise&at=-1,0,1");
    assert_curves_agree(report.y("kernel"), report.y("truth"), 0.03);
    assert_curves_agree(report.y("poly"), report.y("truth"), 0.03);
    assert!(postcard::to_stdvec(&report).unwrap().len() < 200_000, "a report must not grow with n");
}

#[test]
fn a_polynomial_fit_to_a_handful_of_values_is_drawn() {
    let report = paste("show=poly&deriv=1", "1.5 2 4 9");
    assert!(report.y("poly").iter().any(|y| y.is_finite()));
}

#[test]
fn a_laws_mean_and_sd_are_those_of_its_draws() {
    let parts = vec![Component { weight: 0.3, mean: -2.0, sd: 0.5 }, Component { weight: 0.7, mean: 1.0, sd: 1.5 }];
    for law in [
        Law::Mixture(parts),
        Law::Ald { location: 1.0, scale: 0.5, tau: 0.3 },
        Law::ChiSquared { df: 3.0 },
        Law::Student { df: 9.0 },
        Law::LogNormal { mean: 0.5, sd: 0.4 },
    ] {
        let (exact, sample) = (law.mean_and_sd(), Sample::new(&draws(&law, 100_000, 1)));
        assert_near(sample.mean, exact.mean, 0.015 * exact.sd);
        assert_near(sample.sd, exact.sd, 0.02 * exact.sd);
    }
}
