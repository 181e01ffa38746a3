//! Total variation, CGLS and the textbook rules on signals and pasted systems, and what is shown of their matrices.

use estimator_lab::figure::{Figure, Shape};
use estimator_lab::report::Report;

use crate::support::*;

const STEPS: &str = "lab=inverse&problem=blur(0.04)&signal=steps";
/// The sums of the rows, the columns and one diagonal of 3 × 3 cells.
const TOMOGRAPHY: &str = "1,1,1,0,0,0,0,0,0,2\n0,0,0,1,1,1,0,0,0,2\n0,0,0,0,0,0,1,1,1,0\n1,0,0,1,0,0,1,0,0,2\n\
                          0,1,0,0,1,0,0,1,0,2\n0,0,1,0,0,1,0,0,1,0\n1,0,0,0,1,0,0,0,1,2\n";

fn figure<'a>(report: &'a Report, id: &str) -> &'a Figure {
    report.figures.iter().find(|figure| figure.id == id).unwrap()
}

#[test]
fn total_variation_keeps_the_edges_that_truncation_rings_at() {
    for problem in ["blur(0.04)", "gravity", "integral"] {
        let report = run(&format!("{STEPS}&problem={problem}&show=tv,tsvd&noise.level=0.003"));
        assert!(report.number("tv.relative_error") < 0.7 * report.number("tsvd.relative_error"), "{problem}");
    }
}

#[test]
fn cgls_stops_near_its_best_step_and_ends_at_least_squares() {
    for problem in ["blur(0.04)", "shaw", "cdf", "deconvolve"] {
        let error = |steps: &str| {
            run(&format!("lab=inverse&problem={problem}&show=cgls&cgls.steps={steps}&study=true&study.reps=30"))
                .number("cgls.l2")
        };
        assert!(error("auto") < 1.5 * error("best"), "{problem}");
    }
    let report = paste("lab=inverse&problem=own&show=cgls,tsvd&cgls.steps=50&tsvd.k=6", TOMOGRAPHY);
    assert_curves_agree(report.y("cgls"), report.y("tsvd"), 1e-9);
}

#[test]
fn morozovs_rule_leaves_exactly_the_noise() {
    for problem in ["blur(0.04)&tikhonov.order=1", "picture(2)"] {
        let report = run(&format!("{STEPS}&problem={problem}&show=tikhonov&tikhonov.lambda=morozov"));
        let noise = report.number("data.noise") * report.number("data.n").sqrt();
        assert_near(report.number("tikhonov.residual") / noise, 1.0, 1e-3);
    }
    assert!(run("lab=inverse&tsvd.k=upre").complaint().contains("white noise"));
}

#[test]
fn the_resolution_curve_is_the_diagonal_of_the_matrix_that_is_drawn() {
    for link in ["problem=shaw", "law=uniform(0,1)&baseline=true", "baseline=false"] {
        let report = run_with_figures(&format!("lab=inverse&{link}&cells=30&tsvd.k=6"));
        let (_, field) = figure(&report, "resolution").raster().unwrap();
        let diagonal: Vec<f64> = (0..30).map(|cell| field.value(cell, cell)).collect();
        assert_curves_agree(report.y("tsvd.resolution"), &diagonal, 1e-6);
    }
}

#[test]
fn a_tomography_shows_its_cells_its_null_space_and_its_errors() {
    let link = "lab=inverse&problem=own&cells.across=3&show=tsvd,tv&signal.heights=1,1,0,1,1,0,0,0,0";
    let report = paste_with_figures(link, TOMOGRAPHY);
    assert_eq!(report.figures[0].id, "cells:tsvd");
    assert_near(report.figures[0].raster().unwrap().1.value(2, 1), report.y("tsvd")[5], 1e-6);
    assert!(report.number("tv.relative_error") < report.number("tsvd.relative_error"));
    let is_null = |mark: &&estimator_lab::figure::Mark| {
        mark.label.as_ref().is_some_and(|label| label.key == "series.null-vector")
    };
    assert_eq!(figure(&report, "basis").marks.iter().filter(is_null).count(), 3);

    let plain = paste_with_figures("lab=inverse&problem=own&signal.heights=1,2", TOMOGRAPHY);
    assert!(plain.noticed("truth-length"));
    let (_, vectors) = figure(&plain, "basis").raster().unwrap();
    for null in 6..9 {
        assert_near((0..3).map(|row| vectors.value(null, row)).sum(), 0.0, 1e-6);
        assert_near((0..9).map(|row| vectors.value(null, row).powi(2)).sum(), 1.0, 1e-6);
    }
    assert!(paste(&format!("{link}&cells.across=4"), TOMOGRAPHY).complaint().contains("rows of 4"));
}

#[test]
fn the_picard_plot_has_its_knee_near_the_best_cut_and_bands_are_listed() {
    let report = run_with_figures(STEPS);
    let knee = figure(&report, "picard")
        .marks
        .iter()
        .find(|mark| mark.label.as_ref().is_some_and(|label| label.key == "series.knee"));
    let Shape::Vertical(knee) = knee.unwrap().shape else { panic!("the knee is a vertical line") };
    assert_near(knee, report.number("tsvd.k.best"), 3.0);
    assert!((0..100).all(|cell| report.y("tsvd.low")[cell] < report.y("tsvd")[cell]
        && report.y("tsvd")[cell] < report.y("tsvd.high")[cell]));
}

#[test]
fn total_variation_finds_a_spike_from_exact_sums_whose_truth_was_pasted_with_spaces() {
    let sums: String = TOMOGRAPHY.lines().map(|row| format!("{},{}\n", &row[..17], &row[8..9])).collect();
    let sums = sums + "0,0,0,0,0,0,0,0,1,0\n";
    let link = "lab=inverse&problem=own&cells.across=3&show=tv&signal.heights=";
    assert!(paste(&format!("{link}0 0 0 0 1 0 0 0 0"), &sums).number("tv.relative_error") < 0.01);
    assert!(paste(&format!("{link}1 000"), &sums).complaint().contains("cannot be"));
    assert!(run(&format!("{STEPS}&show=tv&noise.level=0")).number("tv.relative_error") < 0.02);
}
