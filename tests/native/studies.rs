//! A study measures what its scene shows.

use estimator_lab::figure::{Mark, Shape};

use crate::support::*;

#[test]
fn coverage_and_its_nominal_line_follow_the_level() {
    let scene =
        "lab=quantile&data=generated&show=metropolis&chains=1&draws=500&warmup=300&level=0.5&classical.resamples=50";
    let report = run_with_figures(&format!(
        "{scene}&study=true&study.reps=300&study.sweep=n&study.values=60,120&study.measure=b1.coverage"
    ));
    assert_near(report.number("metropolis.b1.coverage@120"), 0.5, 0.08);
    assert_near(report.number("metropolis.b1.adjusted_coverage@120"), 0.55, 0.1);
    let nominal = report.figures[0]
        .marks
        .iter()
        .find(|mark| mark.label.as_ref().is_some_and(|label| label.key == "series.nominal"));
    assert_eq!(nominal.unwrap().shape, Shape::Line { x: vec![60.0, 120.0], y: vec![0.5, 0.5] });
}

#[test]
fn a_uniform_band_counts_only_where_it_covers_everywhere() {
    let scene = "show=poly&law=normal(0,1)&n=400&poly.bw=1&poly.level=0.5&error.range=-2,2&error.points=40";
    let study = |band: &str| run(&format!("{scene}&poly.band={band}&study=true&study.reps=100"));
    let pointwise = study("pointwise");
    let uniform = study("uniform");
    assert_near(pointwise.number("poly.coverage"), 0.5, 0.05);
    assert_near(uniform.number("poly.coverage"), 0.55, 0.15);
    // All or nothing in each sample, so its error is that of a proportion.
    assert_near(uniform.number("poly.coverage.se"), 0.05, 0.005);
}

#[test]
fn a_study_keeps_the_warnings_about_its_data() {
    let shares: String = (0..60).map(|row| format!("{}%\n", if row % 2 == 0 { 0 } else { 10 + row })).collect();
    let report = paste("study=true&study.reps=5", &format!("share\n{shares}"));
    assert!(report.noticed("percent") && report.noticed("ties"));
}

#[test]
fn a_sweep_is_put_in_order_and_even_steps_get_a_rate() {
    let sweep = |values: &str| {
        run_with_figures(&format!("law=normal(0,1)&study=true&study.reps=30&study.sweep=n&study.values={values}"))
    };
    assert_eq!(sweep("400,100,200,100").curves, sweep("100,200,400").curves);
    let stepped = sweep("100:100:1000");
    assert!(stepped.tables.iter().any(|table| table.id == "rates") && stepped.figures[0].x.log);
    assert_near(stepped.number("kernel.ise.rate"), -0.8, 0.2);
}

#[test]
fn a_band_does_not_lend_its_level_to_other_intervals() {
    let nominal = |measure: &str| {
        let scene = "lab=density&show=kernel&kernel.band=pointwise&kernel.level=0.8&p=0.5";
        let report = run_with_figures(&format!(
            "{scene}&study=true&study.reps=4&study.sweep=n&study.values=30,60&study.measure={measure}"
        ));
        let is_nominal = |mark: &&Mark| mark.label.as_ref().is_some_and(|label| label.key == "series.nominal");
        report.figures[0].marks.iter().find(is_nominal).unwrap().data()[0].y
    };
    assert_eq!([nominal("coverage"), nominal("quantile.coverage")], [0.8, 0.95]);
}

#[test]
fn the_csv_counts_only_the_replications_that_worked() {
    let report = paste("study=true&study.reps=60", "1\n1\n2");
    let failures = report.says("failed-trials");
    let csv = report.study_csv.unwrap();
    let counted: usize = csv.lines().nth(1).unwrap().rsplit(',').next().unwrap().parse().unwrap();
    assert!(counted < 60 && failures.contains(&format!("{} ", 60 - counted)), "{counted}: {failures}");
}

#[test]
fn a_table_says_when_an_error_is_a_derivatives() {
    let words = estimator_lab::text::Catalogue::english();
    let headings =
        |link: &str| run(link).tables[0].columns.iter().map(|column| words.say(&column.heading)).collect::<Vec<_>>();
    assert!(headings("deriv=1").contains(&"Integrated squared error of f′".to_owned()));
    assert!(headings("deriv=2&study=true&study.reps=3").contains(&"MISE of f″".to_owned()));
    assert!(headings("study=true&study.reps=3").contains(&"MISE".to_owned()));
    assert!(
        run("deriv=1").tables[0]
            .without_truth()
            .columns
            .iter()
            .all(|column| !words.say(&column.heading).contains("error"))
    );
}
