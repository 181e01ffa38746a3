//! The points on a figure that can be dragged. Each has a slider too, for the keyboard.

use estimator_lab::figure::{Figure, Knob, Plot, Point};
use leptos::prelude::*;

use super::view::View;
use crate::ui::widgets::each;

/// The reach is in pixels.
const REACH: f64 = 18.0;

/// `at` is in shares of the axes.
pub fn near<'f>(figure: &'f Figure, plot: &Plot, at: Point) -> Option<&'f Knob> {
    let distance = |knob: &Knob| plot.pixel(plot.place(knob.x, knob.y)).distance_to(plot.pixel(at));
    figure.knobs.iter().filter(|knob| distance(knob) < REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Knobs are elements, so that a finger on one does not scroll the page.
pub fn knobs(view: View) -> AnyView {
    let knob = move |place: String| {
        let own = Memo::new(move |_| {
            view.figure.with(|figure| figure.as_ref()?.knobs.get(place.parse::<usize>().ok()?).cloned())
        });
        let pixel = move || {
            let (knob, plot) = own.get().zip(view.plot.get())?;
            Some(plot.place(knob.x, knob.y)).filter(|at| at.is_in_unit_square()).map(|at| plot.pixel(at))
        };
        view! {
            <i class="knob" hidden=move || pixel().is_none() style:color=move || own.get().map(|knob| view.theme.get().css(knob.pen.ink))
                style:left=move || pixel().map(|at| format!("{}px", at.x)) style:top=move || pixel().map(|at| format!("{}px", at.y))></i>
        }
        .into_any()
    };
    let count = Memo::new(move |_| view.figure.with(|figure| figure.as_ref().map_or(0, |figure| figure.knobs.len())));
    each(move || (0..count.get()).map(|place| place.to_string()).collect(), knob)
}
