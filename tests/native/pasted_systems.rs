//! The inverse lab on data whose noise and edges it is not told.

use estimator_lab::estimators::inverse::convolution::Smear;
use estimator_lab::estimators::inverse::triplets::Triplets;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::modes::peaks;
use estimator_lab::stats::normal;
use estimator_lab::stats::numeric::midpoints;
use nalgebra::{DMatrix, DVector};

use crate::support::*;

const SOLVERS: [(&str, &str); 3] = [
    ("tsvd", "show=tsvd"),
    ("tikhonov", "show=tikhonov&tikhonov.order=0"),
    ("tikhonov", "show=tikhonov&tikhonov.order=2"),
];

#[track_caller]
fn assert_decomposes(matrix: &DMatrix<f64>, Triplets { left, values, right }: Triplets, tolerance: f64) {
    let identity = DMatrix::identity(values.len(), values.len());
    assert!((left.tr_mul(&left) - &identity).amax() < 1e-12 && (right.tr_mul(&right) - &identity).amax() < 1e-12);
    assert!(values.is_sorted_by(|a, b| a >= b) && values[values.len() - 1] >= 0.0);
    let product = left * DMatrix::from_diagonal(&DVector::from_vec(values)) * right.transpose();
    assert!((product - matrix).amax() <= tolerance * matrix.norm(), "{matrix:.3}");
}

fn random_matrix(rows: usize, columns: usize, seed: u64) -> DMatrix<f64> {
    DMatrix::from_vec(rows, columns, draws(&NORMAL, rows * columns, seed))
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// K and b as a table, with noise of this share of b.
fn table(matrix: &DMatrix<f64>, truth: &[f64], noise: f64, seed: u64) -> String {
    let exact = matrix * DVector::from_column_slice(truth);
    let b = &exact + random_matrix(exact.len(), 1, seed) * noise * exact.norm() / (exact.len() as f64).sqrt();
    let line = |row: usize| matrix.row(row).iter().chain([&b[row]]).map(f64::to_string).collect::<Vec<_>>().join(",");
    let header: String = (0..truth.len()).map(|column| format!("k{column},")).collect();
    format!("{header}b\n{}", (0..b.len()).map(line).collect::<Vec<_>>().join("\n"))
}

#[test]
fn matrices_of_deficient_rank_are_decomposed_rightly() {
    let check = |matrix: DMatrix<f64>| assert_decomposes(&matrix, Triplets::of(&matrix).unwrap(), 1e-13);
    for (rows, columns) in (1..=14).flat_map(|rows| (1..=14).map(move |columns| (rows, columns))) {
        check(DMatrix::from_element(rows, columns, 1.0));
        // A two-way design, and the sums over the rows and columns of a picture.
        let design =
            DMatrix::from_fn(rows * columns, rows + columns, |i, j| f64::from(i % rows == j || rows + i / rows == j));
        check(design.transpose());
        check(design);
        for seed in 0..12 {
            let rank = 1 + seed as usize % 3;
            check(DMatrix::identity(rows, columns) + random_matrix(rows, columns, seed) * 0.1f64.powi(seed as i32));
            check(random_matrix(rows, columns, seed).map(|z| f64::from(z > 0.5)));
            check(
                random_matrix(rows, rank, seed).map(f64::round)
                    * random_matrix(rank, columns, seed + 9).map(f64::round),
            );
            check(random_matrix(rows, columns, seed).map_with_location(|_, j, z| z * 0.03f64.powi(j as i32)));
        }
    }
}

#[test]
fn cosine_waves_decompose_a_mirrored_smear() {
    for smear in [
        Smear::Blur { sd: 0.2 },
        Smear::Blur { sd: 30.0 },
        Smear::NormalError { sd: 3.0 },
        Smear::LaplaceError { sd: 2.0 },
    ] {
        // The normal distribution function is itself right to only ten digits.
        assert_decomposes(&smear.mirrored_matrix(25), smear.mirrored_triplets(25), 1e-9);
    }
}

#[test]
fn an_exact_system_is_solved_exactly_in_any_units() {
    let truth: Vec<f64> = (1..=10).map(f64::from).collect();
    for (seed, unit) in (0..9).zip([1.0, 1e-6, 1e6].into_iter().cycle()) {
        let matrix = random_matrix(10, 10, seed).map(|z| (4.0 * z).round() * unit);
        for (id, link) in SOLVERS {
            assert_curves_agree(
                paste(&format!("lab=inverse&problem=own&{link}"), &table(&matrix, &truth, 0.0, 0)).y(id),
                &truth,
                1e-4,
            );
        }
    }
    for rule in ["auto", "gcv", "discrepancy"] {
        let link = format!("lab=inverse&problem=own&show=tikhonov&tikhonov.lambda={rule}");
        assert_curves_agree(paste(&link, "1 0 0 10\n0 1 0 20\n0 0 1 30").y("tikhonov"), &[10.0, 20.0, 30.0], 1e-4);
    }
}

#[test]
fn the_noise_in_an_ill_conditioned_system_is_found_and_kept_out() {
    let hilbert = DMatrix::from_fn(8, 8, |i, j| 1.0 / (i + j + 1) as f64);
    for seed in 0..10 {
        for (id, link) in SOLVERS {
            let report = paste(&format!("lab=inverse&problem=own&{link}"), &table(&hilbert, &[1.0; 8], 1e-4, seed));
            assert_curves_agree(report.y(id), &[1.0; 8], 0.15);
            assert!((1e-5..5e-4).contains(&report.number("data.noise")));
        }
    }
}

#[test]
fn a_signal_that_goes_on_past_its_window_comes_back_nearer_than_it_was() {
    let on_baseline = |t: f64| 500.0 + 100.0 * (-((t - 0.3) / 0.04).powi(2)).exp();
    let on_slope = |t: f64| 200.0 * t + 100.0 * (-((t - 0.5) / 0.04).powi(2)).exp();
    let wave = |t: f64| 50.0 * (17.0 * t + 1.0).sin();
    for (signal, noise) in [(on_baseline as fn(f64) -> f64, 1.0), (on_slope, 1.0), (on_slope, 0.0), (wave, 0.1)] {
        let places = midpoints(0.0, 1.0, 120);
        let blurred = |t: f64| {
            midpoints(-0.5, 1.5, 240).into_iter().map(|s| normal::pdf((t - s) / 0.03) / 0.03 * signal(s)).sum::<f64>()
                / 120.0
        };
        let b: Vec<f64> = places.iter().zip(draws(&NORMAL, 120, 1)).map(|(&t, z)| blurred(t) + noise * z).collect();
        let truth: Vec<f64> = places.iter().map(|&t| signal(t)).collect();
        for (id, link) in SOLVERS {
            let report = paste(&format!("lab=inverse&problem=blur(0.03)&{link}"), &column(&b));
            assert!(distance(report.y(id), &truth) < distance(&b, &truth), "{link} at noise {noise}");
        }
    }
}

#[test]
fn a_spectrum_is_its_intensities_and_a_long_one_is_thinned_on_request() {
    let row = |(row, z): (usize, f64)| format!("{:.2},{:.3}\n", 400.0 + 0.31 * row as f64, 7.0 + 0.01 * z);
    let text = format!(
        "wavelength,intensity\n{}",
        draws(&NORMAL, 1024, 1).into_iter().enumerate().map(row).collect::<String>()
    );
    let offer = &paste("lab=inverse&problem=blur", &text).error.unwrap().fixes[0].changes[0];
    let report = paste(&format!("lab=inverse&problem=blur&{}={}", offer.key, offer.value), &text);
    assert_curves_agree(report.y("tsvd"), &[7.0; 512], 0.002);
    assert_near(report.number("data.noise"), 0.01, 0.001);
}

#[test]
fn deconvolution_tends_to_an_ordinary_estimate_as_the_error_vanishes() {
    for law in ["normal(170,9)", "bimodal(4,1,0.5)", "gamma(3,0.01)"] {
        let scene = format!("lab=inverse&problem=deconvolve&measurement=normal(0.001)&law={law}&n=800");
        let study = run(&format!("{scene}&show=tsvd,tikhonov,kernel&study=true&study.reps=20"));
        assert!(study.number("tsvd.l2").max(study.number("tikhonov.l2")) < 1.2 * study.number("kernel.l2"), "{law}");
    }
}

#[test]
fn an_unstated_error_follows_the_units_and_is_said_to_be_a_guess() {
    let flows = draws(&Law::Gamma { shape: 30.0, rate: 0.03 }, 100, 1);
    let fit = |unit: f64| {
        let report =
            paste("lab=inverse&problem=deconvolve", &column(&flows.iter().map(|flow| flow * unit).collect::<Vec<_>>()));
        assert!(report.noticed("unknown-error"));
        report.y("tsvd").iter().map(|height| height * unit).collect::<Vec<_>>()
    };
    assert_curves_agree(&fit(1e-6), &fit(1.0), 1e-6);
    assert!(run("lab=inverse&problem=deconvolve&data=nile").number("tsvd.k") >= 4.0);
}

#[test]
fn counts_with_many_zeros_do_not_ring() {
    assert_eq!(peaks(run("lab=inverse&data=randhie").y("tsvd"), 0.02), 0);
}

#[test]
fn a_small_sample_is_deconvolved_into_a_hump() {
    for seed in 0..10 {
        let heights = draws(&Law::Normal { mean: 170.0, sd: 8.0 }, 30, seed);
        assert!(paste("lab=inverse&problem=deconvolve", &column(&heights)).number("tsvd.k") >= 3.0);
    }
}

#[test]
fn the_level_of_a_signal_has_no_say_in_its_shape() {
    let places = midpoints(0.0, 1.0, 150);
    let solved = |link: &str, id: &str, level: f64| {
        let noise = draws(&NORMAL, 150, 2);
        let b: Vec<f64> = places.iter().zip(noise).map(|(t, z)| level + (3.0 * t).sin() + 0.05 * z).collect();
        paste(&format!("lab=inverse&problem={link}&show={id}"), &column(&b)).y(id).to_vec()
    };
    for id in ["tsvd", "tikhonov"] {
        let lowered: Vec<f64> = solved("blur", id, 1e5).iter().map(|x| x - 1e5).collect();
        assert_curves_agree(&lowered, &solved("blur", id, 0.0), 1e-4);
    }
    let slopes: Vec<f64> = places.iter().map(|t| 3.0 * (3.0 * t).cos()).collect();
    let [from_zero, from_ten] = [0.0, 10.0].map(|level| distance(&solved("integral", "tsvd", level), &slopes));
    assert!(from_ten < 1.3 * from_zero, "{from_ten} against {from_zero}");
}

#[test]
fn a_matrix_may_hold_minus_nine_and_a_spectrum_may_have_two_axes() {
    let matrix = "5\t6\t-1\t6\t89\n-1\t5\t8\t6\t83\n-5\t-6\t2\t7\t-6\n-7\t-4\t-2\t-9\t-132";
    assert!(paste("lab=inverse&problem=own", matrix).error.is_none());
    let rows: String = (0..40).map(|row| format!("{row},{},{}\n", 400.5 + f64::from(row), 7 + row % 2)).collect();
    assert_near(paste("lab=inverse&problem=blur", &format!("pixel,nm,counts\n{rows}")).number("data.mean"), 7.5, 1e-9);
}
