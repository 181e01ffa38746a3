//! Regression on awkward designs: groups over other ranges, rare levels, empty cells, and what the page shows of them.

use estimator_lab::data::Formula;
use estimator_lab::report::{Report, TableCell};
use estimator_lab::scene::Scene;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::text::{Arg, Catalogue};

use crate::support::*;

/// Two groups on one curve. `row` makes x and the curve's height from a group and a uniform number.
fn two_groups(seed: u64, row: impl Fn(usize, f64) -> (String, f64)) -> String {
    let uniform = draws(&Law::Uniform { lower: 0.0, upper: 1.0 }, 160, seed);
    let line = |(place, (u, z)): (usize, (f64, f64))| {
        let (x, height) = row(place % 2, u);
        format!("{x},{},{}\n", height + z, ["A", "B"][place % 2])
    };
    format!(
        "x,y,g\n{}",
        uniform.into_iter().zip(draws(&NORMAL, 160, seed + 100)).enumerate().map(line).collect::<String>()
    )
}

fn curved(shift: f64) -> impl Fn(usize, f64) -> (String, f64) {
    move |group, u| {
        let x = 10.0 * u + shift * group as f64;
        (x.to_string(), x * x / 4.0)
    }
}

fn fit(term: &str, table: &str) -> Report {
    paste(&format!("lab=quantile&show=classical&classical.resamples=60&y=y&by=g&x={term}"), table)
}

#[test]
fn two_groups_on_one_curve_seldom_differ() {
    let levels = |group: usize, u: f64| {
        let level = group + (u * (4 - group) as f64) as usize;
        (["p", "q", "r", "s"][level].to_owned(), (level * level) as f64)
    };
    let alarms = |term: &str, row: &dyn Fn(usize, f64) -> (String, f64)| {
        let misses = |&seed: &u64| {
            let report = fit(term, &two_groups(seed, row));
            !Interval::new(report.number("difference.b1.low"), report.number("difference.b1.high")).contains(0.0)
        };
        (0..20).filter(misses).count()
    };
    let alarms = [
        alarms("poly(x,2)", &curved(4.0)),
        alarms("spline(x,4)", &curved(2.0)),
        alarms("poly(x)", &curved(4.0)),
        alarms("x", &levels),
    ];
    assert!(alarms.iter().all(|&alarms| alarms <= 3), "{alarms:?}");
}

#[test]
fn groups_with_nothing_in_common_are_fitted_but_not_compared() {
    let apart = |group: usize, u: f64| (["p", "q", "r", "s"][2 * group + usize::from(u > 0.5)].to_owned(), u);
    for report in [fit("spline(x,6)", &two_groups(1, curved(30.0))), fit("x", &two_groups(1, apart))] {
        assert!(report.number("classical[A].b1").is_finite() && report.number("classical[B].b1").is_finite());
        assert!(report.noticed("no-difference") && !report.values.contains_key("difference.b1"));
    }
}

#[test]
fn a_rare_level_is_as_unsure_as_its_few_rows_make_it() {
    for rare in 1..=3 {
        let holds = |&seed: &u64| {
            let row = |(row, z): (usize, f64)| format!("{},{}\n", if row < rare { "rare" } else { "common" }, 4.0 * z);
            let table: String = draws(&NORMAL, 100, seed).into_iter().enumerate().map(row).collect();
            let report = paste("lab=quantile&show=classical&classical.resamples=100&x=g&y=y", &format!("g,y\n{table}"));
            Interval::new(report.number("classical.b1.low"), report.number("classical.b1.high")).contains(0.0)
        };
        assert!((0..40).filter(holds).count() >= 35, "{rare} rows");
    }
}

#[test]
fn an_empty_cell_is_named() {
    let complaint = run("lab=quantile&data=penguins&y=body_mass_g&x=species,island,species:island").complaint();
    assert!(complaint.starts_with("No row has both") && complaint.contains("Chinstrap"), "{complaint}");
}

#[test]
fn the_slopes_prior_stays_with_its_predictor_while_another_is_shown() {
    let scene = Scene::parse(
        "lab=quantile&data=stackloss&y=stackloss&x=airflow,watertemp&slope.prior=normal(3,0.01)&draws=200",
    );
    let formula = Formula::of_lines(["airflow", "watertemp"]);
    let show = |scene: &Scene, column: &str| scene.changed(formula.focusing(column, &scene.lenient_settings()), &[]);
    let other = show(&scene, "watertemp");
    assert_eq!(run(&other.link()).number("gibbs.b1"), run(&scene.link()).number("gibbs.b1"));
    assert_eq!(show(&other, "airflow").text("slope.of"), None);
}

#[test]
fn the_table_and_the_drawn_posterior_have_the_intervals_own_sd() {
    for prior in ["auto", "normal(0.5,0.005)"] {
        let report = run_with_figures(&format!("lab=quantile&show=gibbs&slope.prior={prior}"));
        let sd = (report.number("gibbs.b1.high") - report.number("gibbs.b1.low")) / 3.919_928;
        let table = report.tables.iter().find(|table| table.id == "coefficients").unwrap();
        assert!(
            matches!(table.rows[1].cells[..], [.., Some(TableCell::Number(Arg::Number(shown))), _] if (shown / sd - 1.0).abs() < 1e-6)
        );
        let curve = report.figures.iter().find(|figure| figure.id == "prior").unwrap().marks[1].data();
        let peak = curve.iter().map(|point| point.cells()[1]).fold(0.0, f64::max);
        assert_near(peak * sd, 0.4, 0.06);
        assert!(prior == "auto" || sd < 0.007);
    }
    let raw = run_with_figures("lab=quantile&show=gibbs&intervals=raw");
    assert!(raw.tables.iter().flat_map(|table| &table.columns).any(|column| column.heading.key == "column.raw"));
}

#[test]
fn predictions_of_a_logged_response_say_so() {
    let report = run("lab=quantile&show=classical&transform=log&predict=income:900");
    assert_eq!(Catalogue::english().say(&report.tables[0].title), "Predicted quantiles of log foodexp");
}
