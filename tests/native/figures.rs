//! Axes, clipping and exported files.

use estimator_lab::figure::{Drawing, Field, Figure, Mark, Pen, Point, Scale, Shape, Style, Theme, Tile, export};
use estimator_lab::report::csv;
use estimator_lab::setting::Export;
use estimator_lab::stats::interval::Interval;
use estimator_lab::text::{Catalogue, Message};

use crate::support::{self, assert_near, own_scales, paste_with_figures, run_with_figures};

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
        figure.add(Mark::line(&[0.0, 1.0, 2.0, 3.0, 4.0], y, Style::estimate(Pen::series(0))));
        svg(&figure).matches("#0072B2").count()
    };
    assert_eq!([0.5, f64::NAN, 1e300].map(|middle| strokes(&[0.2, 0.4, middle, 0.4, 0.2])), [1, 2, 2]);
}

#[test]
fn a_column_name_stays_text_everywhere() {
    let data = format!("\"{}\"\n1.5\n2.5\n7", HOSTILE.replace('"', "\"\""));
    let figure = &paste_with_figures("", &data).figures[0];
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
        let figure = run_with_figures(&format!("lab=density&law={law}&n=40")).figures.remove(0);
        assert!(
            matches!(&figure.marks[figure.editable.unwrap()].shape, Shape::Rug(ticks) if ticks.len() == 40),
            "{law}"
        );
    }
}

#[test]
fn a_contour_is_a_closed_line_at_its_level_around_each_hump() {
    let extent = Tile { x: Interval::new(-5.0, 5.0), y: Interval::new(-2.0, 2.0) };
    let distance = |at: Point| Point::new(at.x.abs(), at.y).distance_to(Point::new(3.0, 0.0));
    let lines = Field::sampled(extent, 100, 40, |at| -distance(at)).contour(-1.0);
    assert_eq!(lines.len(), 2);
    for line in lines {
        assert_eq!(line.first(), line.last());
        assert!(line.len() > 60 && line.iter().all(|&at| (distance(at) - 1.0).abs() < 0.005));
    }
}

#[test]
fn the_matrix_is_a_raster_with_its_first_row_at_the_top_square_cells_and_a_colour_scale() {
    let report = paste_with_figures("lab=inverse&problem=own", "a,b,c,y\n7.5,1,0,1\n0,2,1,2\n1,0,3,4\n0,1,-2.5,3");
    let figure = report.figures.iter().find(|figure| figure.id == "matrix").unwrap();
    let Shape::Raster(field) = &figure.marks[0].shape else { panic!("no raster") };
    assert_eq!([field.value(0, 0), field.value(2, 3)], [7.5, -2.5]);
    let mut text = String::new();
    let backend = plotters::prelude::SVGBackend::with_string(&mut text, (7200, 4000));
    let mut drawing = Drawing {
        backend,
        theme: Theme::PRINTED,
        font_factor: 1.0,
        set_dash: None,
        paint_picture: Box::new(|_, _| {}),
    };
    let plot = drawing.axes(figure, own_scales(figure), 0.0, Point::new(900.0, 500.0), true, &Catalogue::english());
    let [first, next] = [1.0, 2.0].map(|place| plot.pixel(plot.place(place, place)));
    assert!(next.y > first.y);
    assert_near(next.y - first.y, next.x - first.x, 1e-9);
    drop(drawing);
    assert!(text.contains("7.5") && text.contains("−2.5"));
}

#[test]
fn a_large_matrix_shows_true_entries_at_whole_rows_and_columns() {
    for cells in [100, 129, 500] {
        let report = run_with_figures(&format!("lab=inverse&problem=integral&cells={cells}"));
        let figure = report.figures.iter().find(|figure| figure.id == "matrix").unwrap();
        let entries = figure.marks[0].data();
        assert!(entries.len() > 40 * 40);
        for entry in entries {
            assert_near(entry.x, entry.x.round(), 1e-9);
            assert!(entry.y.round() <= f64::from(cells));
            assert_near(entry.value, f64::from(entry.y.round() >= entry.x.round()) / f64::from(cells), 1e-8);
        }
    }
}
