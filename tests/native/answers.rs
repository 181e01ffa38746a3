//! What is read off a density, and the estimators and laws that a course begins with.

use estimator_lab::scene::Scene;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::marron_wand;
use estimator_lab::stats::numeric::area;
use estimator_lab::stats::sample::mean;

use crate::support::*;

#[test]
fn a_quantile_has_its_share_below_it_in_both_labs() {
    for (lab, estimator) in [("density", "spline"), ("density", "poly"), ("density", "histogram"), ("inverse", "tsvd")]
    {
        let link = format!("lab={lab}&show={estimator}&law=gamma&n=2000");
        let quantile = run(&format!("{link}&p=0.8")).number(&format!("{estimator}.quantile"));
        assert_near(quantile, 4.279, 0.15);
        assert_near(
            run(&format!("{link}&between=none,{quantile}")).number(&format!("{estimator}.probability")),
            0.8,
            1e-9,
        );
    }
}

#[test]
fn a_point_mass_counts_in_the_answers() {
    let values: Vec<f64> = draws(&NORMAL, 1000, 2).iter().map(|x| x.max(0.0)).collect();
    let report = paste("show=spline&between=0,0&p=0.3", &column(&values));
    assert_near(report.number("spline.probability"), report.number("data.probability"), 1e-12);
    assert_eq!(report.number("spline.quantile"), 0.0);
}

#[test]
fn the_answers_intervals_cover() {
    let report = run("show=spline&law=lognormal&between=1,3&p=0.9&study=true&study.reps=300");
    for key in ["data.probability", "data.quantile", "spline.probability", "spline.quantile"] {
        assert_near(report.number(&format!("{key}.coverage")), 0.96, 0.035);
    }
    assert_eq!(run("between=3,1").code(), "bad-setting");
}

#[test]
fn the_kernels_band_covers_the_smoothed_density() {
    let smoothed = Law::Normal { mean: 0.0, sd: 1.25f64.sqrt() };
    let points = [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5];
    let covers = |kind: &str, seed: u32| {
        let report =
            run(&format!("law=normal&kernel.bw=0.5&kernel.band={kind}&seed={seed}&at=-1.5,-1,-0.5,0,0.5,1,1.5"));
        let holds = |i: usize| {
            Interval::new(report.y("kernel.low")[i], report.y("kernel.high")[i]).contains(smoothed.pdf(points[i]))
        };
        mean(&(0..points.len()).map(|i| f64::from(holds(i))).collect::<Vec<_>>())
    };
    assert_near(mean(&(0..100).map(|seed| covers("pointwise", seed)).collect::<Vec<_>>()), 0.95, 0.03);
    assert!((0..60).filter(|&seed| covers("uniform", seed) == 1.0).count() >= 54);
}

#[test]
fn every_rule_beside_the_chosen_one_is_that_rules_own_estimate() {
    let all = run("kernel.compare=true&at=0,1");
    for rule in ["normal", "silverman", "ucv"] {
        assert_eq!(all.y(&format!("kernel@{rule}")), run(&format!("kernel.bw={rule}&at=0,1")).y("kernel"));
    }
}

#[test]
fn the_kernel_on_the_log_scale_has_the_log_normals_derivatives() {
    // Smoothing adds the kernel's variance to that of the logarithms: 0.4² + 0.3² = 0.5².
    const WHERE: &str = "deriv=2&at=0.5,0.8,1.2,2";
    let report =
        run(&format!("law=lognormal(0,0.4)&n=300000&kernel.scale=log&kernel.bw=0.3&kernel.band=pointwise&{WHERE}"));
    for (place, &truth) in run(&format!("law=lognormal(0,0.5)&{WHERE}")).y("truth").iter().enumerate() {
        assert_near(report.y("kernel")[place], truth, 3.0 * report.y("kernel.se")[place]);
    }
    assert_eq!(run("kernel.scale=log").code(), "bad-setting");
}

#[test]
fn each_law_agrees_with_its_own_draws_and_derivatives() {
    let mixtures = (1..=marron_wand::COUNT).map(|number| Law::Mixture(marron_wand::mixture(number)));
    for law in
        [Law::Gamma { shape: 2.5, rate: 3.0 }, Law::Beta { a: 2.0, b: 4.5 }, Law::LogNormal { mean: 0.3, sd: 0.6 }]
            .into_iter()
            .chain(mixtures)
    {
        let range = law.central(0.1);
        let x = range.points(4000);
        assert_near(area(&x, &x.iter().map(|&x| law.pdf(x)).collect::<Vec<_>>()), 0.8, 1e-4);
        assert_near(draws(&law, 10_000, 1).iter().filter(|&&x| range.contains(x)).count() as f64, 8000.0, 150.0);
        assert_near(law.cdf(1e3), 1.0, 1e-12);
        for order in 0..3 {
            let slope = (law.derivative(order, range.low + 1e-6) - law.derivative(order, range.low - 1e-6)) / 2e-6;
            assert_near(law.derivative(order + 1, range.low), slope, 1e-4 * slope.abs().max(1.0));
        }
    }
}

#[test]
fn a_knob_goes_where_it_is_dragged() {
    let scene = Scene::parse("law=mixture");
    let knobs = |scene: &Scene| run_with_figures(&scene.link()).figures[0].knobs.clone();
    let change = scene.lab_or_first().setting("law").unwrap().dragged(&knobs(&scene)[2], 1.25, 0.5);
    let moved = &knobs(&scene.with(change))[2];
    assert_eq!(moved.x, 1.25);
    assert_near(moved.y, 0.5, 0.002);
}

#[test]
fn the_answers_of_all_groups_share_one_table() {
    let report = run("data=penguins&by=species&show=spline&between=190,205&p=0.9");
    let tables: Vec<_> = report.tables.iter().filter(|table| table.id.starts_with("answers")).collect();
    assert_eq!((tables.len(), tables[0].rows.len()), (1, 6));
}

#[test]
fn an_interval_stays_open_where_the_sample_cannot_close_it() {
    let report = run("show=spline&law=lognormal&n=50&p=0.99");
    assert!(report.number("data.quantile.low").is_finite());
    assert_eq!([report.number("data.quantile.high"), report.number("spline.quantile.high")], [f64::INFINITY; 2]);
    assert!(run("law=lognormal&n=50&p=0.99&study=true&study.reps=300").number("data.quantile.coverage") >= 0.95);
    // The textbook's interval for the median of 20 values goes from the 6th to the 15th.
    let ranks = paste("p=0.5", &column(&(1..=20).map(f64::from).collect::<Vec<_>>()));
    assert_eq!([ranks.number("data.quantile.low"), ranks.number("data.quantile.high")], [6.0, 15.0]);
}

#[test]
fn an_interval_allows_for_the_bias_of_smoothing() {
    let study = run("law=lognormal&n=1000&between=none,0.2&study=true&study.reps=200");
    assert!(study.number("kernel.probability.coverage") >= 0.93);
}

#[test]
fn a_histogram_keeps_within_its_bounds_whatever_its_width_and_origin() {
    let marks = column(&[draws(&Law::Uniform { lower: 0.0, upper: 100.0 }, 2000, 1), vec![0.0, 100.0, 100.0]].concat());
    for bins in ["", "&histogram.width=33.3", "&histogram.width=10&histogram.origin=0.1", "&histogram.width=500"] {
        let report =
            paste_with_figures(&format!("show=histogram&lower=0&upper=100&between=0,100&at=0,50,100{bins}"), &marks);
        assert_near(report.number("histogram.area"), 1.0, 1e-4);
        assert_near(report.number("histogram.probability"), 1.0, 1e-9);
        assert_curves_agree(report.y("histogram"), &[0.01; 3], 0.3);
    }
}
