//! Inverse problems with other matrices than the paper's.

use std::rc::Rc;

use estimator_lab::engine::native;
use estimator_lab::estimators::inverse::convolution::{Edges, Smear};
use estimator_lab::estimators::inverse::decomposition::Decomposition;
use estimator_lab::estimators::inverse::dense::Dense;
use estimator_lab::estimators::inverse::expansion::{Expansion, Filter};
use estimator_lab::estimators::inverse::noise::Noise;
use estimator_lab::estimators::inverse::operator::Operator;
use estimator_lab::estimators::inverse::svd::Svd;
use estimator_lab::estimators::inverse::system::{Observed, System};
use estimator_lab::estimators::inverse::triplets::Triplets;
use estimator_lab::figure::{Point, Sketch};
use estimator_lab::fitting::Detail;
use estimator_lab::scene::Scene;
use estimator_lab::setting::Export;
use estimator_lab::stats::sample::{Sample, sd};
use nalgebra::{DMatrix, DVector};

use crate::support::*;

const PROBLEMS: [&str; 4] = ["blur", "gravity", "shaw", "integral"];
const SIGNALS: [&str; 3] = ["smooth", "steps", "spikes"];

fn blur(sd: f64, edges: Edges) -> Operator {
    Operator::Convolution { smear: Smear::Blur { sd }, edges }
}

fn dense(matrix: &DMatrix<f64>, order: usize, data: &[f64], noise: Noise) -> Dense {
    Dense::new(Rc::new(Decomposition::new(matrix.clone(), order).unwrap()), data.to_vec(), noise)
}

#[test]
fn tikhonov_of_any_order_and_shape_solves_its_stacked_least_squares_problem() {
    for ((rows, unknowns), order) in
        [(30, 12), (12, 12), (7, 20)].into_iter().flat_map(|shape| (0..3).map(move |order| (shape, order)))
    {
        let matrix = DMatrix::from_vec(rows, unknowns, draws(&NORMAL, rows * unknowns, 1));
        let data = draws(&NORMAL, rows, 2);
        let mut penalty = DMatrix::<f64>::identity(unknowns, unknowns);
        for _ in 0..order {
            penalty = penalty.rows(1, penalty.nrows() - 1) - penalty.rows(0, penalty.nrows() - 1);
        }
        let normal = matrix.tr_mul(&matrix) + penalty.tr_mul(&penalty) * 0.49;
        let expected = normal.lu().solve(&matrix.tr_mul(&DVector::from_column_slice(&data))).unwrap();
        let ours = dense(&matrix, order, &data, Noise::White { sd: 1.0 });
        assert_curves_agree(&ours.solve(Filter::Damping(0.7)), expected.as_slice(), 1e-9);
        let misfit = ours.misfits(&[Filter::Damping(0.7)])[0];
        assert_near(misfit.size, (penalty * &expected).norm_squared(), 1e-9);
        assert_near(misfit.residual, (&matrix * expected - DVector::from_vec(data)).norm_squared(), 1e-9);
    }
}

#[test]
fn the_decomposition_gives_the_matrix_back_even_where_its_spectrum_falls_to_rounding_error() {
    for operator in [
        Operator::shaw(),
        blur(20.0, Edges::Zero),
        blur(1.0, Edges::Zero),
        Operator::gravity(1.0),
        Operator::Convolution { smear: Smear::NormalError { sd: 9.0 }, edges: Edges::Zero },
    ] {
        for cells in [10, 41, 100, 160] {
            let matrix = operator.matrix(cells);
            let exact = &matrix * DVector::from_vec(draws(&NORMAL, cells, 1));
            let ours = dense(&matrix, 0, exact.as_slice(), Noise::White { sd: 0.0 });
            assert_curves_agree(&ours.image(&ours.solve(Filter::Cut(ours.rank()))), exact.as_slice(), 1e-10);
        }
    }
}

#[test]
fn the_closed_form_agrees_with_the_decomposed_triangle() {
    let shares: Vec<f64> = draws(&NORMAL, 30, 1).iter().map(|z| z * z / 40.0).collect();
    let observed = Observed { shares, n: 200.0, noise: 1e-4, standard_noise: draws(&NORMAL, 30, 2) };
    let quick = System::new(Rc::new(Svd::new(30)), observed, false);
    let slow = dense(&Operator::sums().matrix(30), 0, quick.data(), quick.data.noise());
    for filter in [Filter::Cut(6), Filter::Damping(2.0)] {
        assert_curves_agree(&quick.solve(filter), &slow.solve(filter), 1e-9);
        assert_curves_agree(&quick.resolution(filter, 11), &slow.resolution(filter, 11), 1e-9);
        assert_curves_agree(
            &quick.spread(filter, &[0, 11, 29]).unwrap(),
            &slow.spread(filter, &[0, 11, 29]).unwrap(),
            1e-9,
        );
        assert_near(quick.misfits(&[filter])[0].residual, slow.misfits(&[filter])[0].residual, 1e-12);
    }
}

#[test]
fn the_band_is_the_scatter_of_the_solution_and_the_resolution_its_response() {
    let matrix = blur(2.0, Edges::Zero).matrix(40);
    let filter = Filter::Damping(0.1);
    let with = |data: &[f64]| dense(&matrix, 1, data, Noise::White { sd: 1.0 });
    let solutions: Vec<f64> = (0..300).map(|seed| with(&draws(&NORMAL, 40, seed)).solve(filter)[15]).collect();
    let spike = with(matrix.column(18).as_slice());
    assert_near(sd(&solutions) / spike.spread(filter, &[15]).unwrap()[0], 1.0, 0.1);
    assert_near(spike.resolution(filter, 15)[18], spike.solve(filter)[15], 1e-12);
}

/// `cargo test default_rules -- --nocapture` prints the table in docs/methods.md.
#[test]
fn the_default_rules_come_near_the_best() {
    // One worker, so that it keeps each decomposition.
    let client = native::client();
    for problem in PROBLEMS {
        let of_signal = |signal: &str| {
            let error = |seed: usize, rule: &str| {
                let link = format!("lab=inverse&problem={problem}&signal={signal}&seed={seed}&tsvd.k={rule}");
                native::block_on(client.run(Scene::parse(&link), None, Detail::Numbers)).number("tsvd.l2")
            };
            let ratios =
                Sample::new(&(0..200).map(|seed| error(seed, "auto") / error(seed, "best")).collect::<Vec<_>>());
            assert!(ratios.median() <= 1.5, "{problem} on {signal}: {}", ratios.median());
            format!("{:.2}, {:.1}", ratios.median(), ratios.quantile(0.95))
        };
        println!("| `{problem}` | {} |", SIGNALS.map(of_signal).join(" | "));
    }
}

#[test]
fn the_default_damping_comes_near_the_best_for_every_order() {
    for (problem, order) in
        PROBLEMS.into_iter().chain(["cdf", "deconvolve"]).flat_map(|problem| (0..3).map(move |order| (problem, order)))
    {
        let scene =
            format!("lab=inverse&problem={problem}&cells=50&project=false&show=tikhonov&tikhonov.order={order}");
        let study =
            run(&format!("{scene}&study=true&study.reps=20&study.sweep=tikhonov.lambda&study.values=auto,best"));
        let ratio = study.number("tikhonov.l2@auto") / study.number("tikhonov.l2@best");
        assert!(ratio < 1.6, "{problem}, order {order}: {ratio}");
    }
}

#[test]
fn bregman_wins_on_spikes_and_loses_on_a_smooth_signal() {
    let ratio = |signal: &str| {
        let report = run(&format!("lab=inverse&problem=blur&signal={signal}&show=tsvd,bregman&tsvd.k=best"));
        assert!(!report.noticed("not-converged"));
        report.number("bregman.l2") / report.number("tsvd.l2")
    };
    assert!(ratio("spikes") < 0.6 && ratio("smooth") > 5.0);
}

#[test]
fn no_cut_and_no_damping_gives_nan() {
    for link in [
        "problem=shaw&tsvd.k=100&tikhonov.lambda=0",
        "problem=blur(10)&noise.level=0",
        "problem=gravity&signal=drawn&signal.heights=0",
    ] {
        let report = run_with_figures(&format!("lab=inverse&show=tsvd,plain,tikhonov,bregman&{link}"));
        assert!(
            report.curves.len() == 10 && report.curves.values().flat_map(|curve| &curve.y).all(|y| y.is_finite()),
            "{link}"
        );
    }
    let spectrum = run_with_figures("lab=inverse&problem=shaw");
    assert!(spectrum.y("spectrum")[40] < 1e-14);
}

#[test]
fn saved_data_pasted_back_give_the_same_solution_and_their_noise() {
    let scene = "lab=inverse&problem=gravity(0.2)&cells=90&tsvd.k=7";
    let (made, pasted) = (run(scene), paste(scene, &export(scene, None, Export::Data)));
    assert_curves_agree(pasted.y("tsvd"), made.y("tsvd"), 1e-12);
    assert_near(pasted.number("data.noise") / made.number("data.noise"), 1.0, 0.3);
    let study =
        paste(&format!("{scene}&study=true&study.reps=40&study.measure=variance"), &export(scene, None, Export::Data));
    assert!((1e-5..0.05).contains(&study.number("tsvd.variance")));
}

#[test]
fn a_small_system_is_solved_as_it_is_typed() {
    for table in ["2 1 1\n1 3 1", "name,a,b,rhs\nfirst,2,1,1\nsecond,1,3,1", ",V1,V2,V3\n1,2,1,1\n2,1,3,1"] {
        let report = paste("lab=inverse&problem=own", table);
        assert_curves_agree(report.y("tsvd"), &[0.4, 0.2], 1e-12);
        assert!(report.noticed("unknown-noise"));
    }
}

#[test]
fn what_cannot_be_solved_is_said() {
    let long = column(&draws(&NORMAL, 701, 1));
    for (link, table, cause) in [
        ("problem=blur", "t,b\n1,0.5\n2,NA\n3,0.7\n4,0.1", "1 value of b is missing or unreadable"),
        ("problem=blur", &long, "701 rows"),
        ("problem=blur&x=b&weight=w", "b,w\n1.5,1\n2,2\n4,1", "cannot be weighted"),
        ("problem=own", "b\n1\n2\n4", "one row or one column"),
        ("problem=own", "a,note,c,b\n1,x,2,3\n2,y,5,1\n4,z,1,7", "column note"),
        ("problem=own", "a,c,b\n0,0,1\n0,0,2\n0,0,5", "0 everywhere"),
        ("problem=own&show=tikhonov&tikhonov.order=1", "a,c,b\n1,-1,1\n2,-2,2\n7,-7,5", "order 1"),
    ] {
        let complaint = paste(&format!("lab=inverse&{link}"), table).complaint();
        assert!(complaint.contains(cause), "{link}: {complaint}");
    }
    assert_eq!(run("lab=inverse&problem=own").code(), "no-data");
    for link in ["problem=shaw", "problem=deconvolve", "show=tikhonov&tikhonov.order=1"] {
        assert_eq!(run(&format!("lab=inverse&cells=2000&{link}")).code(), "too-large");
    }
}

#[test]
fn deconvolution_beats_the_ordinary_estimate() {
    for measurement in ["normal(0.6)", "laplace(0.8)"] {
        let scene = format!("lab=inverse&problem=deconvolve&measurement={measurement}&law=bimodal(3,0.6,0.4)&n=5000");
        let study = run(&format!("{scene}&show=tsvd,tikhonov,kernel&study=true&study.reps=20"));
        assert!(study.number("tsvd.l2").max(study.number("tikhonov.l2")) < 0.7 * study.number("kernel.l2"));
    }
}

#[test]
fn another_problem_resets_the_cut_but_another_width_does_not() {
    let scene = Scene::parse("lab=inverse&problem=blur(0.03)&tsvd.k=9");
    let cut_after =
        |change: &str| scene.changed(Scene::parse(change).entries().to_vec(), &[]).text("tsvd.k").map(str::to_owned);
    assert_eq!([cut_after("problem=blur(0.1)"), cut_after("problem=shaw")], [Some("9".to_owned()), None]);
}

#[test]
fn a_stroke_sets_the_heights_that_it_passes() {
    let choosing = Scene::parse("signal=drawn").entries()[0].clone();
    let mut sketch = Sketch { key: "signal.heights".to_owned(), heights: vec![0.0; 5], choosing };
    sketch.stroke(Point::new(0.7, 3.0), Point::new(0.3, 1.0));
    assert_eq!(sketch.changes()[1].value, "0,1,2,3,0");
}

#[test]
fn a_separator_at_the_end_of_each_line_is_no_column() {
    let system = "k1,k2,b\n1,2,3.5\n4,1,2\n2,7,1\n";
    let solved = |text: &str| paste("lab=inverse&problem=own&show=plain", text).y("plain").to_vec();
    assert_eq!(solved(&system.replace('\n', ",\n")), solved(system));
}

#[test]
fn even_and_odd_waves_are_decomposed_apart_as_they_are_together() {
    for (rows, waves) in [(8, 8), (9, 9), (9, 4), (6, 11), (7, 12), (2, 3), (3, 1)] {
        let entries = DMatrix::from_vec(rows, waves, draws(&NORMAL, rows * waves, 1));
        let mirrored = |row: usize, wave: usize| (-1f64).powi(wave as i32) * entries[(rows - 1 - row, wave)];
        for matrix in [entries.map_with_location(|row, wave, entry| entry + mirrored(row, wave)), entries.clone()] {
            let Triplets { left, values, right } = Triplets::of_waves(&matrix).unwrap();
            assert_curves_agree(&values, &Triplets::of(&matrix).unwrap().values, 1e-12);
            let identity = DMatrix::identity(values.len(), values.len());
            assert!(
                (left.tr_mul(&left) - &identity).amax() < 1e-12 && (right.tr_mul(&right) - identity).amax() < 1e-12
            );
            assert!((left * DMatrix::from_diagonal(&values.into()) * right.transpose() - matrix).amax() < 1e-12);
        }
    }
}
