//! Blurred pictures: the cosine transform against the matrix itself, the defaults, and photographs as data.

use std::rc::Rc;

use estimator_lab::estimators::inverse::convolution::{Edges, Smear};
use estimator_lab::estimators::inverse::cosine_transform::CosineTransform;
use estimator_lab::estimators::inverse::decomposition::Decomposition;
use estimator_lab::estimators::inverse::dense::Dense;
use estimator_lab::estimators::inverse::expansion::{Expansion, Filter};
use estimator_lab::estimators::inverse::noise::Noise;
use estimator_lab::estimators::inverse::operator::Operator;
use estimator_lab::estimators::inverse::picture::{Blur, Blurred};
use estimator_lab::figure::{Theme, export};
use estimator_lab::scene::Scene;
use estimator_lab::setting::Export;
use estimator_lab::stats::law::Law;
use estimator_lab::text::{Catalogue, Change};
use nalgebra::{DMatrix, DVector};

use crate::support::*;

const PICTURE: &str = "lab=inverse&problem=picture(1.5)";
const NORMAL: Law = Law::Normal { mean: 0.0, sd: 1.0 };

fn blur_matrix(columns: usize, rows: usize, sd: f64) -> DMatrix<f64> {
    let side = |cells| Operator::Convolution { smear: Smear::Blur { sd }, edges: Edges::Mirror }.matrix(cells);
    side(rows).kronecker(&side(columns))
}

fn lines(values: &[f64], columns: usize, separator: &str) -> String {
    values
        .chunks(columns)
        .map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

/// A bright disc and a dark bar, in whole greys.
fn disc(columns: usize, rows: usize) -> Vec<f64> {
    let grey = |x: f64, y: f64| {
        if (x - 0.6).hypot(y - 0.5) < 0.25 {
            220.0
        } else if x < 0.2 {
            10.0
        } else {
            90.0
        }
    };
    (0..columns * rows)
        .map(|at| grey((at % columns) as f64 / columns as f64, (at / columns) as f64 / rows as f64))
        .collect()
}

fn photograph(columns: usize, rows: usize) -> String {
    format!("P2\n{columns} {rows}\n255\n{}", lines(&disc(columns, rows), columns, " "))
}

#[test]
fn the_transform_agrees_with_the_matrix_for_any_shape() {
    for (columns, rows) in [(2, 3), (7, 5), (8, 11), (13, 4)] {
        let (matrix, pixels) = (blur_matrix(columns, rows, 0.9), draws(&NORMAL, columns * rows, 1));
        let blur = Rc::new(Blur::new(Rc::new(CosineTransform::new(columns, rows)), 0.9));
        let quick = Blurred::of_pixels(blur, pixels.clone().into());
        let slow =
            Dense::new(Rc::new(Decomposition::new(matrix, 0).unwrap()), pixels.clone(), Noise::White { sd: 1.0 });
        assert_curves_agree(quick.singular_values(), slow.singular_values(), 1e-6);
        assert_curves_agree(&quick.image(&pixels), &slow.image(&pixels), 1e-5);
        let truth = draws(&NORMAL, columns * rows, 2);
        for filter in [Filter::Cut(4), Filter::Damping(0.1)] {
            assert_curves_agree(&quick.solve(filter), &slow.solve(filter), 1e-5);
            assert_curves_agree(&quick.resolution(filter, 3), &slow.resolution(filter, 3), 1e-5);
            let measures = |own: &dyn Expansion| {
                let misfit = own.misfits(&[filter])[0];
                [misfit.residual, misfit.size, own.fitted(filter), own.squared_errors(&truth, &[filter])[0]]
            };
            measures(&quick).iter().zip(measures(&slow)).for_each(|(quick, slow)| assert_near(quick / slow, 1.0, 0.01));
        }
    }
}

#[test]
fn a_picture_has_the_solutions_of_its_matrix_pasted_whole() {
    let (columns, rows) = (9, 7);
    let matrix = blur_matrix(columns, rows, 1.5);
    let blurred = &matrix * DVector::from_vec(disc(columns, rows)) + DVector::from_vec(draws(&NORMAL, 63, 1));
    let mut system = matrix.insert_column(63, 0.0);
    system.set_column(63, &blurred);
    let methods = "show=tv,cgls&tv.lambda=0.3&cgls.steps=6";
    let quick = paste(&format!("{PICTURE}&{methods}"), &lines(blurred.as_slice(), columns, ","));
    let slow = paste(
        &format!("lab=inverse&problem=own&cells.across=9&{methods}"),
        &lines(system.transpose().as_slice(), 64, ","),
    );
    assert_curves_agree(quick.y("cgls"), slow.y("cgls"), 1e-4);
    assert_curves_agree(quick.y("tv"), slow.y("tv"), 0.01);
}

#[test]
fn every_default_beats_the_blurred_picture_and_total_variation_keeps_flat_shapes() {
    for (subject, width, level) in
        [("astronaut", 1.0, 0.04), ("astronaut", 3.0, 0.002), ("shapes", 1.6, 0.01), ("rings", 2.0, 0.02)]
    {
        let link = format!("lab=inverse&problem=picture({width})&picture={subject}&noise.level={level}");
        let sharp = run(&format!("{link}&problem=picture(0.1)&noise.level=0&show=plain")).y("plain").to_vec();
        // The lab is told neither the truth nor the noise.
        let table = export(&link, None, Export::Data);
        let report = paste(&format!("{link}&show=tsvd,tikhonov,cgls,tv"), &table);
        let pixels: Vec<f64> =
            table.lines().skip(1).flat_map(|line| line.split(',')).map(|cell| cell.parse().unwrap()).collect();
        let error = |values: &[f64]| {
            10.0 * values.iter().zip(&sharp).map(|(own, sharp)| (own - sharp).powi(2)).sum::<f64>().log10()
        };
        for method in ["tsvd", "tikhonov", "cgls", "tv"] {
            assert!(error(report.y(method)) < error(&pixels), "{link}: {method}");
        }
        assert!(subject != "shapes" || error(report.y("tv")) < error(report.y("tikhonov")) - 4.0);
    }
}

#[test]
fn units_and_a_baseline_change_only_the_units() {
    let blurred =
        blur_matrix(24, 18, 1.5) * DVector::from_vec(disc(24, 18)) + DVector::from_vec(draws(&NORMAL, 432, 1));
    let link = format!("{PICTURE}&show=tsvd,tikhonov,tv");
    let plain = paste(&link, &lines(blurred.as_slice(), 24, ","));
    for (offset, scale) in [(0.0, 1e-9), (1e9, 1e3)] {
        let moved = paste(&link, &lines(blurred.map(|own| offset + scale * own).as_slice(), 24, ","));
        for method in ["tsvd", "tikhonov", "tv"] {
            let back: Vec<f64> = moved.y(method).iter().map(|own| (own - offset) / scale).collect();
            assert_curves_agree(&back, plain.y(method), 1e-3);
        }
    }
}

#[test]
fn a_photograph_is_blurred_first_unless_it_is_said_to_be_blurred() {
    let text = photograph(41, 30);
    let sharp = paste_with_figures(&format!("{PICTURE}&show=tv,tsvd"), &text);
    assert_eq!(sharp.number("data.n"), 1230.0);
    assert!(sharp.number("tv.relative_error") < sharp.number("tsvd.relative_error"));
    assert!(paste(&format!("{PICTURE}&picture.is=blurred"), &text).number("tsvd.relative_error").is_nan());

    let figure = &sharp.figures[0];
    let svg = export::svg(figure, own_scales(figure), export::SIZE, Theme::PRINTED, &Catalogue::english());
    assert_eq!(svg.matches("data:image/png;base64,").count(), 3);
    let (_, restored) = figure.pictures().last().unwrap();
    let mut decoded = vec![0; 1230];
    png::Decoder::new(std::io::Cursor::new(export::png(restored)))
        .read_info()
        .unwrap()
        .next_frame(&mut decoded)
        .unwrap();
    assert_eq!(decoded, restored.greys);
}

#[test]
fn what_is_no_picture_gets_its_cause() {
    for (link, text, cause) in [
        (PICTURE, "1\n2\n3\n".to_owned(), "at least two rows and two columns"),
        (PICTURE, "1.5,2,3\n4,,6\n7,8,9.5\n2,2,2".to_owned(), "missing or unreadable pixel"),
        (PICTURE, photograph(600, 500), "600 × 500 pixels"),
        (PICTURE, "P2\n3 3\n255\n1 2 3".to_owned(), "cannot read this picture"),
        ("lab=density", photograph(4, 4), "are a photograph"),
    ] {
        let complaint = paste(link, &text).complaint();
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn moving_a_pictures_lambda_keeps_its_penalty() {
    let scene = Scene::parse(&format!("{PICTURE}&show=tikhonov"));
    let usual = run(&scene.link());
    let typed = Change { key: "tikhonov.lambda".to_owned(), value: usual.number("tikhonov.lambda").to_string() };
    assert_curves_agree(run(&scene.changed(vec![typed], &[]).link()).y("tikhonov"), usual.y("tikhonov"), 1e-9);
}

#[test]
fn a_study_repeats_the_noise_of_a_picture() {
    let link = format!(
        "{PICTURE}&show=tsvd,tv&study=true&study.reps=4&study.sweep=noise.level&study.values=0.003,0.1&study.measure=relative_error"
    );
    let study = paste(&link, &photograph(30, 20));
    assert!(study.number("tv.relative_error@0.003") < study.number("tsvd.relative_error@0.003"));
    assert!(study.number("tsvd.relative_error@0.003") < study.number("tsvd.relative_error@0.1"));
    let of_blurred = paste(
        &format!("{PICTURE}&study=true&show=tv&study.reps=6&study.measure=lambda"),
        &read("tests/cases/data/picture.csv"),
    );
    assert!(of_blurred.number("tv.lambda.se") > 0.0);
}

#[test]
fn a_blur_that_is_too_wide_for_the_picture_is_named_and_the_right_one_is_not() {
    let (columns, rows) = (40, 30);
    for (sd, noise) in [(1.0, 1.0), (1.5, 0.1), (2.0, 1.0)] {
        let blurred = blur_matrix(columns, rows, sd) * DVector::from_vec(disc(columns, rows))
            + noise * DVector::from_vec(draws(&NORMAL, columns * rows, 1));
        let text = lines(blurred.as_slice(), columns, ",");
        let is_named = |sd: f64| paste(&format!("lab=inverse&problem=picture({sd})"), &text).noticed("blur-too-wide");
        assert!(!is_named(sd / 2.0) && !is_named(sd) && is_named(2.0 * sd), "{sd}");
    }
}
