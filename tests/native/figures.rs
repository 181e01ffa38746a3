//! Axes, clipping and exported files.

use estimator_lab::figure::{Figure, Mark, Pen, Scale, Shape, Theme, export};
use estimator_lab::report::csv;
use estimator_lab::setting::Export;
use estimator_lab::stats::interval::Interval;
use estimator_lab::text::{Catalogue, Message};

use crate::support::run;

use crate::support::{self, paste};

const HOSTILE: &str = "=cmd|<script>\"&{0}`system(1)`\\";

fn scale((low, high): (f64, f64), log: bool) -> Option<Scale> {
    Scale::new(Interval::new(low, high), log)
}

fn svg(figure: &Figure) -> String {
    export::svg(
        figure,
        support::own_scales(figure),
        export::SIZE,
        Theme { dark: false, zoom: 1.0 },
        &Catalogue::english(),
    )
}

#[test]
fn even_a_short_axis_has_two_ticks() {
    for (range, log) in [((-0.0041, 0.0049), false), ((1.81, 2.19), false), ((11.0, 95.0), true), ((1.1, 9.9e3), true)]
    {
        assert!(scale(range, log).unwrap().ticks(2).len() >= 2, "{range:?}");
    }
}

#[test]
fn ticks_are_round_and_distinct_at_any_scale() {
    let labels =
        |range, log| scale(range, log).unwrap().ticks(5).into_iter().map(|tick| tick.label).collect::<Vec<_>>();
    assert_eq!(labels((-0.11, 0.32), false), ["−0.1", "0", "0.1", "0.2", "0.3"]);
    assert_eq!(labels((0.0, 2.1e-7), false), ["0", "5e−8", "1e−7", "1.5e−7", "2e−7"]);
    assert_eq!(labels((1e12, 1e12 + 2.0), false)[..2], ["1000000000000", "1000000000000.5"]);
    assert_eq!(labels((0.05, 2000.0), true), ["0.1", "1", "10", "100", "1000"]);
    for (range, log) in
        [((0.0, 0.0), false), ((0.0, f64::INFINITY), false), ((f64::NAN, 1.0), false), ((0.0, 1.0), true)]
    {
        assert_eq!(scale(range, log), None);
    }
}

#[test]
fn a_missing_value_breaks_a_line_and_so_does_leaving_the_plot() {
    let strokes = |y: &[f64]| {
        let mut figure = Figure::blank("density")
            .labelled(Message::verbatim("x"), Message::verbatim("y"))
            .over(Interval::new(0.0, 4.0));
        figure.y.range = Interval::UNIT;
        figure.add(Mark::line(&[0.0, 1.0, 2.0, 3.0, 4.0], y, Pen::series(0)));
        svg(&figure).matches("#0072B2").count()
    };
    assert_eq!([0.5, f64::NAN, 1e300].map(|middle| strokes(&[0.2, 0.4, middle, 0.4, 0.2])), [1, 2, 2]);
}

#[test]
fn a_column_name_stays_text_everywhere() {
    let data = format!("\"{}\"\n1.5\n2.5\n7", HOSTILE.replace('"', "\"\""));
    let figure = &paste("", &data).figures[0];
    assert!(svg(figure).contains("=cmd|&lt;script&gt;&quot;&amp;{0}") && !svg(figure).contains("<script"));
    assert!(csv::of_figure(figure, &Catalogue::english()).starts_with("Series,\"'=cmd|"));
    assert!(support::export("data=own", Some(&data), Export::Data).starts_with("\"'=cmd|"));
    let script = support::export("data=own", Some(&data), Export::R);
    assert_eq!(script.matches("=cmd").count(), script.matches(r#""=cmd|<script>\U{22}&{0}`system(1)`\U{5c}""#).count());
}

#[test]
fn a_long_axis_label_stays_inside_the_figure() {
    let name = "concentration_".repeat(30);
    let figure = Figure::blank("density").labelled(Message::verbatim("x"), Message::verbatim(&name)).fitted();
    let drawn = svg(&figure);
    let label = drawn.lines().find(|line| line.starts_with("concentration_")).unwrap();
    assert!(label.contains('…') && label.ends_with("concentration_") && label.len() < 120, "{label}");
}

#[test]
fn the_points_to_edit_are_the_rug_under_any_law() {
    for law in ["normal", "mixture"] {
        let figure = run(&format!("lab=density&law={law}&n=40")).figures.remove(0);
        assert!(
            matches!(&figure.marks[figure.editable.unwrap()].shape, Shape::Rug(ticks) if ticks.len() == 40),
            "{law}"
        );
    }
}
