//! Adding, moving and deleting single points on the main figure, by pointer or by typing.

use estimator_lab::data::edit::{Edit, without_last};
use estimator_lab::data::keys::EDITS;
use estimator_lab::figure::{Datum, Ink, Mark, Pen, Plot, Point, Style};
use estimator_lab::msg;
use estimator_lab::setting::read_number;
use estimator_lab::stats::numeric::argmin;
use estimator_lab::text::write_number;
use leptos::prelude::*;

use super::view::View;
use crate::ui::toast;
use crate::ui::widgets::{button, group, labelled, paragraph, text_box};
use crate::ui::words::t;

/// How near the pointer must come to take hold of a point, in pixels.
const REACH: f64 = 10.0;
/// A rug's handles stand at this share of the plot's height.
const RUG_HEIGHT: f64 = 0.035;

/// There is one point for each row. On a rug the points have no y.
fn points(view: View) -> Vec<Datum> {
    view.figure
        .with(|figure| figure.as_ref().and_then(|figure| Some(figure.marks[figure.editable?].data())))
        .unwrap_or_default()
}

fn coordinates(point: Datum) -> Vec<f64> {
    if point.y.is_nan() { vec![point.x] } else { vec![point.x, point.y] }
}

fn dimensions(view: View) -> usize {
    points(view).first().map_or(1, |&point| coordinates(point).len())
}

/// The place at which the point is taken hold of, in the data's units.
fn handle(point: Datum, plot: &Plot) -> Point {
    Point::new(point.x, if point.y.is_nan() { plot.y.value(RUG_HEIGHT) } else { point.y })
}

fn under_pointer(view: View, plot: &Plot, at: Point) -> Vec<f64> {
    [plot.x.round_value(at.x), plot.y.round_value(at.y)][..dimensions(view)].to_vec()
}

fn apply(view: View, edit: &Edit) {
    view.scene.change([EDITS.to(edit.after(&view.scene.value(&EDITS)))]);
}

/// The row at the pointer, or else a new one there.
pub fn take_or_add(view: View, plot: &Plot, at: Point) -> usize {
    let distance = |&point: &Datum| {
        let Point { x, y } = handle(point, plot);
        plot.pixel(plot.place(x, y)).distance_to(plot.pixel(at))
    };
    let distances: Vec<f64> = points(view).iter().map(distance).collect();
    let row = argmin(&distances).filter(|&row| distances[row] <= REACH).unwrap_or_else(|| {
        apply(view, &Edit::Add(under_pointer(view, plot, at)));
        distances.len()
    });
    view.selected.set(Some(row));
    row
}

/// `earlier` are the edits from before the drag.
pub fn drag(view: View, row: usize, earlier: &str, plot: &Plot, at: Point) {
    view.scene.slide([EDITS.to(Edit::Move(row, under_pointer(view, plot, at)).after(earlier))]);
}

pub fn delete(view: View) {
    if let Some(row) = view.selected.try_update(Option::take).flatten().filter(|&row| row < points(view).len()) {
        apply(view, &Edit::Drop(row));
    }
}

/// Handles on a rug, which is too fine to aim at, and a ring on the selected point.
pub fn highlights(view: View) -> Vec<Mark> {
    let Some(plot) = view.is_editing.get().then(|| view.plot.get()).flatten() else { return Vec::new() };
    let handles: Vec<Point> = points(view).into_iter().map(|point| handle(point, &plot)).collect();
    let x: Vec<f64> = handles.iter().map(|handle| handle.x).collect();
    let y: Vec<f64> = handles.iter().map(|handle| handle.y).collect();
    let pen = Pen::new(Ink::Alert);
    let mut marks = vec![Mark::points(&x, &y, Style::data(pen.width(3.5).opacity(0.45)))];
    if let Some(selected) = view.selected.get().and_then(|row| handles.get(row)) {
        marks.push(Mark::points(&[selected.x], &[selected.y], Style::data(pen.width(7.0).opacity(0.85))));
    }
    marks
}

fn selected(view: View) -> Option<Vec<f64>> {
    points(view).get(view.selected.get()?).copied().map(coordinates)
}

fn coordinate_box(view: View, axis: usize) -> AnyView {
    let id = format!("edit-{axis}");
    let label = Signal::derive(move || ["x", "y"][axis].to_owned());
    let value = Signal::derive(move || selected(view).map(|point| write_number(point[axis])).unwrap_or_default());
    let moved = move |text: &str| {
        let mut point = selected(view)?;
        point[axis] = read_number(text).filter(|number| number.is_finite())?;
        Some(Edit::Move(view.selected.get()?, point))
    };
    let enter = move |text: String| match moved(&text) {
        Some(edit) => apply(view, &edit),
        None => toast::announce(msg!("ui.edit-refused")),
    };
    labelled(&id, label, text_box(id.clone(), label, value, enter))
}

pub fn bar(view: View) -> AnyView {
    let scene = view.scene;
    let row = Signal::derive(move || view.selected.get().map(|row| (row + 1).to_string()).unwrap_or_default());
    let choose = move |text: String| view.selected.set(text.parse::<usize>().ok().and_then(|row| row.checked_sub(1)));
    let add = move || {
        if let Some(plot) = view.plot.get() {
            view.selected.set(Some(points(view).len()));
            apply(view, &Edit::Add(under_pointer(view, &plot, Point::new(0.5, 0.5))));
        }
    };
    let undo = move || scene.change([EDITS.to(without_last(&scene.value(&EDITS)).to_owned())]);
    let mut parts =
        vec![labelled("edit-row", t("ui.point"), text_box("edit-row".to_owned(), t("ui.point"), row, choose))];
    parts.extend((0..dimensions(view)).map(|axis| coordinate_box(view, axis)));
    parts.extend([
        button("add-point").on(add),
        button("delete-point").disabled(move || selected(view).is_none()).on(move || delete(view)),
        button("undo").disabled(move || scene.value(&EDITS).is_empty()).on(undo),
        paragraph("help", t("ui.edit-hint")),
    ]);
    group("bar", parts)
}
