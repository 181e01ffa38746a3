//! The textbooks' further kernels, scales and bands, the test for a jump, and R's errors of a quantile regression.

use estimator_lab::stats::law::Law;
use estimator_lab::stats::numeric::linspace;

use crate::support::*;

fn listed(points: &[f64]) -> String {
    points.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

#[test]
fn derivatives_on_the_probit_scale_are_those_of_its_density() {
    let shares: Vec<f64> = draws(&Law::Uniform { lower: 0.1, upper: 2.9 }, 80, 1).iter().map(|x| x * x).collect();
    let link = "lab=density&kernel.scale=probit&lower=0&upper=9&kernel.bw=0.4";
    let curve = |order: usize, shift: f64| {
        let points = listed(&linspace(0.5 + shift, 8.0 + shift, 9));
        paste(&format!("{link}&deriv={order}&at={points}"), &column(&shares)).y("kernel").to_vec()
    };
    for order in 1..=3 {
        let slopes: Vec<f64> = curve(order - 1, 1e-3)
            .iter()
            .zip(curve(order - 1, -1e-3))
            .map(|(right, left)| (right - left) / 2e-3)
            .collect();
        assert_curves_agree(&curve(order, 0.0), &slopes, 1e-3);
    }
    assert_near(paste(link, &column(&shares)).number("kernel.area"), 1.0, 0.01);
    assert!(
        paste("lab=density&kernel.scale=probit", &column(&shares)).complaint().contains("lower and an upper bound")
    );
}

#[test]
fn the_cross_validated_bandwidths_follow_the_units() {
    let values = draws(&Law::ChiSquared { df: 5.0 }, 300, 2);
    let far: Vec<f64> = values.iter().map(|x| 1e6 + 1e-3 * x).collect();
    for link in ["kernel.bw=bcv", "kernel.bw=scv", "kernel.bw=scv&deriv=2&kernel.shape=triweight"] {
        let [own, other] = [&values, &far].map(|values| paste(link, &column(values)).number("kernel.bw"));
        assert_near(1e3 * other / own, 1.0, 0.01);
    }
}

#[test]
fn a_histograms_band_covers_a_flat_density() {
    for band in ["pointwise", "uniform"] {
        let study = run(&format!(
            "lab=density&show=histogram&law=uniform(0,1)&lower=0&upper=1&n=300&histogram.band={band}\
             &study=true&study.reps=400&study.measure=coverage"
        ));
        assert!(
            (0.93..0.99).contains(&study.number("histogram.coverage")),
            "{band}: {}",
            study.number("histogram.coverage")
        );
    }
}

#[test]
fn typed_points_are_listed_with_their_derivatives() {
    let report = run_with_figures("lab=density&show=kernel,poly&deriv=2&at=0,1.5");
    let table = report.tables.iter().find(|table| table.id == "points").unwrap();
    assert_eq!((table.rows.len(), table.columns.len()), (4, 5));
}

#[test]
fn the_test_for_a_jump_holds_its_level_on_smooth_densities() {
    for (law, cutoff) in [
        ("normal", 0.0),
        ("normal", 1.0),
        ("uniform(0,1)", 0.3),
        ("gamma(2,1)", 2.0),
        ("bimodal(3,0.6,0.4)", 1.0),
        ("t(3)", -0.5),
    ] {
        for n in [300, 3000] {
            let link = format!("lab=density&show=poly&law={law}&cutoff={cutoff}&n={n}&poly.band=none");
            let rate =
                run(&format!("{link}&study=true&study.reps=400&study.measure=rejection")).number("poly.rejection");
            println!("{law} at {cutoff}, n = {n}: {rate}");
            assert!((0.015..=0.085).contains(&rate), "{link}: {rate}");
        }
    }
}

#[test]
fn a_jump_is_found_and_rounding_makes_none() {
    let marks = |seed: u64| draws(&Law::Normal { mean: 55.0, sd: 12.0 }, 3000, seed).into_iter().map(f64::round);
    let link = "lab=density&show=poly&cutoff=50";
    let is_found = |&seed: &u64| paste(link, &column(&marks(seed).collect::<Vec<_>>())).number("jump.p") < 0.05;
    assert!((1..=60).filter(is_found).count() <= 7);

    let is_kept = |&(place, mark): &(usize, f64)| mark >= 50.0 || place.is_multiple_of(4);
    let thinned = column(&marks(1).enumerate().filter(is_kept).map(|(_, mark)| mark).collect::<Vec<_>>());
    let report = paste(link, &thinned);
    assert!(report.number("jump.z") > 3.0 && report.number("jump.right") > 1.5 * report.number("jump.left"));
    assert_near(report.number("poly.area"), 1.0, 0.03);
    assert!(paste(&format!("{link}&cutoff=500"), &thinned).noticed("too-few-values"));
}

#[test]
fn rs_errors_take_counts_for_repeated_rows() {
    let (x, errors) = (draws(&Law::Uniform { lower: 0.0, upper: 9.0 }, 90, 1), draws(&Law::Student { df: 4.0 }, 90, 2));
    let row = |place: usize| format!("{},{},{}\n", x[place], x[place] + errors[place], 1 + place % 3);
    let counted: String = (0..90).map(row).collect();
    let repeated: String = (0..90).map(|place| row(place).repeat(1 + place % 3)).collect();
    let link = "lab=quantile&x=x&y=y&show=classical&tau=0.31&classical.errors=rank";
    let short = paste(&format!("{link}&weight=n"), &format!("x,y,n\n{counted}"));
    let long = paste(link, &format!("x,y,n\n{repeated}"));
    for name in ["classical.b0", "classical.b1"] {
        assert_near(short.number(&format!("{name}.sd")), long.number(&format!("{name}.sd")), 1e-4);
        // Repeated rows make vertices that coincide, so an end has less room to be placed short of the last.
        let [own, wider] =
            [&short, &long].map(|report| ["low", "high"].map(|end| report.number(&format!("{name}.{end}"))));
        assert!(
            wider[0] <= own[0] + 1e-4 && own[1] <= wider[1] + 1e-4 && own[1] - own[0] > 0.9 * (wider[1] - wider[0])
        );
    }
}

/// At the median of an even number of rows in each level, the fit is not unique, and `summary.rq` depends on its path.
/// These limits were found by bisection on the least loss at each value of a coefficient, with R's `rq.fit`.
#[test]
fn rank_intervals_of_a_balanced_design_follow_the_least_loss() {
    let row = |i: u32| {
        let x = f64::from(i * 37 % 61) / 10.0 + f64::from(i) / 1000.0;
        format!("{x},g{},{}\n", i % 3, x + f64::from(i * i * 7 % 31) / 10.0 + f64::from(i % 3) + f64::from(i).sin())
    };
    let table = format!("x,g,y\n{}", (0..60).map(row).collect::<String>());
    let report = paste("lab=quantile&y=y&x=x,g&show=classical&tau=0.5&classical.errors=rank&level=0.9", &table);
    let limits = [[0.1327, 2.0266], [0.7947, 1.1070], [0.1865, 2.2139], [1.5733, 3.2869]];
    for (index, [low, high]) in limits.into_iter().enumerate() {
        assert_near(report.number(&format!("classical.b{index}.low")), low, 1e-4);
        assert_near(report.number(&format!("classical.b{index}.high")), high, 1e-4);
    }
}

#[test]
fn rs_intervals_cover_a_slope() {
    for method in ["nid", "rank"] {
        let study = run(&format!(
            "lab=quantile&data=generated&errors=normal&n=200&show=classical&tau=0.3&classical.errors={method}\
             &study=true&study.reps=300&study.measure=b1.coverage"
        ));
        assert!((0.9..0.985).contains(&study.number("classical.b1.coverage")), "{method}");
    }
}
