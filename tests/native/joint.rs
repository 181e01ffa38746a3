//! Two variables: the lattice and the condensed cloud against plain sums, the contours, the modes and awkward pairs.

use estimator_lab::estimators::joint::basins::Basins;
use estimator_lab::estimators::joint::cloud::{Cloud, Moments, Rows};
use estimator_lab::estimators::joint::plugin::{normal_rule, plugin};
use estimator_lab::estimators::joint::surface::Surface;
use estimator_lab::estimators::joint::{Ellipse, Pair};
use estimator_lab::figure::Shape;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::weights::Weights;

use crate::support::*;

const NORMAL: Law = Law::Normal { mean: 0.0, sd: 1.0 };
const LINK: &str = "lab=density&x=a&with=b";

/// What `shape` makes of each row's place and two standard normal draws.
fn columns(n: usize, shape: impl Fn(usize, f64, f64) -> Pair) -> [Vec<f64>; 2] {
    let (first, second) = (draws(&NORMAL, n, 1), draws(&NORMAL, n, 2));
    [0, 1].map(|axis| (0..n).map(|row| shape(row, first[row], second[row])[axis]).collect())
}

fn two_clusters(row: usize, u: f64, v: f64) -> Pair {
    if row.is_multiple_of(3) { [u, 10.0 * (u + v)] } else { [6.0 + u, 40.0 + 10.0 * v] }
}

fn table([x, y]: &[Vec<f64>; 2]) -> String {
    format!("a,b\n{}", x.iter().zip(y).map(|(x, y)| format!("{x},{y}\n")).collect::<String>())
}

#[test]
fn the_surface_agrees_with_the_plain_sum_whole_or_condensed() {
    let ([x, y], weights) = (columns(60_000, two_clusters), Weights::equal(60_000));
    let rows = Rows { columns: [&x, &y], weights: &weights };
    let moments = Moments::of(rows.iter());
    let clouds = [Cloud::whole(rows, moments.mean), Cloud::condensed(rows, moments, [Interval::around(0.0, 3.5); 2])];
    let [whole, condensed] = clouds.each_ref().map(|cloud| plugin(cloud, moments.spread).unwrap());
    assert_near(condensed.area() / whole.area(), 1.0, 0.01);
    for kernel in [whole, Ellipse { sds: [1.0, 3.0], rho: -0.9 }] {
        let points = || (0..40).map(|row| [x[row], y[row]]);
        let exact: Vec<f64> = points().map(|at| rows.density_and_gradient(kernel, at)[0]).collect();
        for surface in clouds.each_ref().map(|cloud| Surface::new(cloud, kernel)) {
            assert_curves_agree(&points().map(|at| surface.density(at)).collect::<Vec<_>>(), &exact, 0.01);
            assert_near(surface.covered(), 1.0, 1e-3);
        }
    }
}

#[test]
fn the_plugin_nears_the_normal_rule_on_normal_data() {
    let ([x, y], weights) = (columns(20_000, |_, u, v| [u, 5.0 * (u - 0.5 * v)]), Weights::equal(20_000));
    let rows = Rows { columns: [&x, &y], weights: &weights };
    let Moments { mean, spread } = Moments::of(rows.iter());
    let (chosen, best) = (plugin(&Cloud::whole(rows, mean), spread).unwrap(), normal_rule(spread, 20_000.0));
    assert_curves_agree(
        &[chosen.sds[0] / best.sds[0], chosen.sds[1] / best.sds[1], chosen.rho / best.rho],
        &[1.0; 3],
        0.06,
    );
}

#[test]
fn the_way_uphill_ends_at_the_mode_of_its_basin() {
    let ([x, y], weights) = (columns(600, two_clusters), Weights::equal(600));
    let rows = Rows { columns: [&x, &y], weights: &weights };
    let kernel = Ellipse { sds: [0.9, 10.0], rho: 0.4 };
    let surface = Surface::new(&Cloud::whole(rows, [0.0; 2]), kernel);
    let basins = Basins::of(&surface);
    assert_eq!(basins.modes.len(), 2);
    for start in (0..30).map(|row| [x[row], y[row]]) {
        let (end, mode) =
            (*surface.uphill(start).last().unwrap(), basins.modes[basins.reached_from(&surface, start).unwrap()]);
        assert!((end[0] - mode[0]).abs() < 0.05 && (end[1] - mode[1]).abs() < 0.5, "{end:?} {mode:?}");
        let [density, across, _] = rows.density_and_gradient(kernel, mode);
        assert!(across.abs() < 0.01 * density);
    }
}

#[test]
fn each_contour_encloses_the_area_that_holds_its_share() {
    // The estimate from two near points is all but the kernel itself.
    let report = paste_with_figures(&format!("{LINK}&joint.bw=2,3,0.6"), "a,b\n0,0\n0.01,0\n0,0.01\n");
    let is_contour =
        |mark: &&estimator_lab::figure::Mark| mark.label.as_ref().is_some_and(|label| label.key == "series.holding");
    let contours: Vec<_> = report.figures[0].marks.iter().filter(is_contour).collect();
    assert_eq!(contours.len(), 4);
    for (mark, share) in contours.into_iter().zip([0.25, 0.5, 0.75, 0.95f64]) {
        let Shape::Line { x, y } = &mark.shape else { panic!("a contour is a line") };
        let area: f64 = (1..x.len() - 1).map(|at| (x[at - 1] * y[at] - x[at] * y[at - 1]) / 2.0).sum();
        assert_near(area.abs() / (-std::f64::consts::TAU * 4.8 * (1.0 - share).ln()), 1.0, 0.03);
    }
}

#[test]
fn awkward_pairs_have_as_many_peaks_as_their_laws() {
    type Shaping = fn(usize, f64, f64) -> Pair;
    let shapes: [(&str, Shaping, f64); 6] = [
        ("rounded", |_, u, v| [(1.2 * u).round(), (u + v).round()], 1.0),
        ("skewed", |_, u, v| [u.exp(), (0.6 * u + 0.5 * v).exp()], 1.0),
        ("nearly collinear", |_, u, v| [u, 3.0 * u + 0.003 * v], 1.0),
        ("far from 0", |_, u, v| [1.7e9 + u, 1e-8 * v], 1.0),
        ("with a wild row", |row, u, v| if row == 7 { [9e5, -9e5] } else { two_clusters(row, u, v) }, 2.0),
        ("in two clusters", two_clusters, 2.0),
    ];
    for (name, shape, modes) in shapes {
        for n in [150, 2000, 60_000] {
            assert_eq!(
                paste_with_figures(LINK, &table(&columns(n, shape))).number("joint.modes"),
                modes,
                "{name}, {n}"
            );
        }
    }
}

#[test]
fn counts_are_repeated_rows_and_groups_have_their_own_kernels() {
    let [x, y] = columns(120, two_clusters);
    let row = |place: usize| format!("{},{},{}\n", x[place], y[place], 1 + place % 2);
    let link = format!("{LINK}&at=0,6&at.y=0,40");
    let short = paste(&format!("{link}&weight=n"), &format!("a,b,n\n{}", (0..120).map(row).collect::<String>()));
    let repeated: String = (0..120).map(|place| row(place).repeat(1 + place % 2)).collect();
    assert_curves_agree(short.y("joint"), paste(&link, &format!("a,b,n\n{repeated}")).y("joint"), 1e-5);

    let link = "lab=density&data=penguins&x=bill_length_mm&with=flipper_length_mm";
    let (split, alone) =
        (run_with_figures(&format!("{link}&by=species")), run(&format!("{link}&where=species:Gentoo")));
    assert_eq!(split.number("joint[Gentoo].h1"), alone.number("joint.h1"));
    assert_eq!(split.figures[0].toggles.len(), 3);
}

#[test]
fn the_error_falls_with_n_and_bad_kernels_are_named() {
    let study = run("lab=density&pairs=banana&study=true&study.reps=20&study.sweep=n&study.values=200,5000");
    assert!((0.0..0.25 * study.number("joint.ise@200")).contains(&study.number("joint.ise@5000")));
    for (kernel, cause) in [("1,1", "three numbers"), ("1,1,1", "three numbers"), ("0.0001,1,0", "too fine")] {
        assert!(run(&format!("lab=density&pairs=cross&joint.bw={kernel}")).complaint().contains(cause), "{kernel}");
    }
}
