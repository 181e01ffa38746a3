//! Adding, moving and deleting single points on the main figure, by pointer or by typing.

use estimator_lab::data::edit::{Edit, without_last};
use estimator_lab::figure::{Ink, Mark, Pen, Plot};
use estimator_lab::msg;
use estimator_lab::stats::numeric::argmin;
use estimator_lab::text::write_number;
use leptos::prelude::*;

use super::View;
use crate::ui::app::{app, t};
use crate::ui::widgets::{button, group, labelled, paragraph, text_box};

/// How near the pointer must come to take hold of a point, in pixels.
const REACH: f64 = 10.0;

/// Each row's coordinates: x alone on a rug, and x and y in a scatter.
fn points(view: View) -> Vec<Vec<f64>> {
    let rows =
        view.figure.with(|figure| figure.as_ref().and_then(|figure| Some(figure.marks[figure.editable?].rows())));
    rows.unwrap_or_default().into_iter().map(|row| row[..2].iter().copied().filter(|x| !x.is_nan()).collect()).collect()
}

fn under_pointer(view: View, plot: &Plot, (x, y): (f64, f64)) -> Vec<f64> {
    [plot.x.round_value(x), plot.y.round_value(y)][..points(view).first().map_or(1, Vec::len)].to_vec()
}

fn apply(edit: &Edit) {
    app().set("edits", &edit.after(&app().written("edits")));
}

/// The row at the pointer, or else a new one there.
pub fn take_or_add(view: View, plot: &Plot, at: (f64, f64)) -> Option<usize> {
    let distance = |point: &Vec<f64>| {
        let up = point.get(1).map_or(0.0, |&y| (plot.y.share(y) - at.1) * plot.height);
        ((plot.x.share(point[0]) - at.0) * plot.width).hypot(up)
    };
    let distances: Vec<f64> = points(view).iter().map(distance).collect();
    let row = argmin(&distances).filter(|&row| distances[row] <= REACH).unwrap_or_else(|| {
        apply(&Edit::Add(under_pointer(view, plot, at)));
        distances.len()
    });
    view.selected.set(Some(row));
    Some(row)
}

pub fn drag(view: View, row: usize, earlier: &str, plot: &Plot, at: (f64, f64)) {
    app().slide("edits", &Edit::Move(row, under_pointer(view, plot, at)).after(earlier));
}

pub fn delete(view: View) {
    if let Some(row) = view.selected.try_update(Option::take).flatten().filter(|&row| row < points(view).len()) {
        apply(&Edit::Drop(row));
    }
}

/// Handles on a rug, which is too fine to aim at, and a ring on the selected point.
pub fn highlights(view: View) -> Vec<Mark> {
    let Some(plot) = view.is_editing.get().then(|| view.plot.get()).flatten() else { return Vec::new() };
    let points = points(view);
    let pen = Pen::new(Ink::Alert);
    let dots = |points: &[Vec<f64>], pen| {
        let (x, y): (Vec<f64>, Vec<f64>) =
            points.iter().map(|point| (point[0], point.get(1).copied().unwrap_or(plot.y.value(0.035)))).unzip();
        Mark::points(&x, &y, pen)
    };
    let selected = view.selected.get().and_then(|row| points.get(row..=row));
    std::iter::once(dots(&points, pen.width(3.5).opacity(0.45)))
        .chain(selected.map(|point| dots(point, pen.width(7.0).opacity(0.85))))
        .collect()
}

pub fn bar(view: View) -> AnyView {
    let selected = move || points(view).get(view.selected.get()?).cloned();
    let row = Signal::derive(move || view.selected.get().map(|row| (row + 1).to_string()).unwrap_or_default());
    let choose = move |text: String| view.selected.set(text.parse::<usize>().ok().and_then(|row| row.checked_sub(1)));
    let coordinate = move |axis: usize| {
        let id = format!("edit-{axis}");
        let label = Signal::derive(move || ["x", "y"][axis].to_owned());
        let value = Signal::derive(move || selected().map(|point| write_number(point[axis])).unwrap_or_default());
        let enter = move |text: String| match (
            crate::ui::controls::typed(&text).parse::<f64>(),
            selected(),
            view.selected.get(),
        ) {
            (Ok(number), Some(mut point), Some(row)) if number.is_finite() => {
                point[axis] = number;
                apply(&Edit::Move(row, point));
            }
            _ => app().announce(msg!("ui.edit-refused")),
        };
        labelled(&id, label, text_box(id.clone(), label, value, Box::new(enter)))
    };
    let add = move || {
        if let Some(plot) = view.plot.get() {
            view.selected.set(Some(points(view).len()));
            apply(&Edit::Add(under_pointer(view, &plot, (0.5, 0.5))));
        }
    };
    let fields =
        [labelled("edit-row", t("ui.point"), text_box("edit-row".to_owned(), t("ui.point"), row, Box::new(choose)))];
    let buttons = [
        button("add-point").on(add),
        button("delete-point").disabled(move || selected().is_none()).on(move || delete(view)),
        button("undo")
            .disabled(|| app().written("edits").is_empty())
            .on(|| app().set("edits", without_last(&app().written("edits")))),
        paragraph("help", t("ui.edit-hint")),
    ];
    group("bar", fields.into_iter().chain((0..points(view).first().map_or(1, Vec::len)).map(coordinate)).chain(buttons))
}
