//! What the pointer and the keyboard do on a figure: read it, drag its axes, move its setting, or edit its points.

use estimator_lab::figure::{Figure, Plot, Scale};
use estimator_lab::labs::setting::Kind;
use estimator_lab::text::{rounded, write_number};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent};

use super::{View, editor};
use crate::ui::app::app;
use crate::ui::driver;

#[derive(Clone)]
enum Grip {
    /// An axis, by its link key, with its range and the share at which it was taken hold of.
    Axis {
        key: String,
        is_x: bool,
        from: Scale,
        at: f64,
    },
    Setting(String),
    /// A row of the data, and the edits that came before.
    Point(usize, String),
}

#[derive(Clone, Copy)]
pub struct Gestures {
    view: View,
    grip: StoredValue<Option<Grip>>,
    pub pointer_shape: RwSignal<&'static str>,
}

/// The setting that dragging on the figure moves, if it has any effect now.
fn handle(figure: &Figure) -> Option<String> {
    figure.handle.clone().filter(|key| {
        app().settings.with(|settings| settings.setting(key).is_some_and(|setting| settings.has_effect(setting)))
    })
}

fn move_setting(key: &str, to: f64) {
    if let Some(Kind::Number(quantity) | Kind::Numbers(quantity, _)) =
        app().settings.with(|settings| Some(settings.setting(key)?.kind))
    {
        let value = if quantity.whole { to.round() } else { rounded(to, if quantity.log { 3 } else { 2 }) };
        app().slide(key, &write_number(value.clamp(quantity.limits.0, quantity.limits.1)));
    }
}

/// Near an end, that end follows the pointer and the other stays. In the middle, both move.
fn dragged(from: Scale, at: f64, to: f64) -> String {
    let (low, high) = match at {
        0.75.. => (0.0, at / to.max(0.05)),
        ..0.25 => (1.0 - (1.0 - at) / (1.0 - to).max(0.05), 1.0),
        _ => (at - to, 1.0 + at - to),
    };
    [low, high].map(|share| write_number(from.round_value(share))).join(",")
}

impl Gestures {
    pub fn new(view: View) -> Self {
        Self { view, grip: StoredValue::new(None), pointer_shape: RwSignal::new("crosshair") }
    }

    fn locate(self, event: &MouseEvent) -> Option<(Plot, (f64, f64))> {
        let frame = event.current_target()?.unchecked_into::<Element>().get_bounding_client_rect();
        let plot = self.view.plot.get()?;
        Some((
            plot,
            plot.shares((f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top())),
        ))
    }

    pub fn press(self, event: &PointerEvent) -> Option<()> {
        let (plot, (x, y)) = self.locate(event).filter(|_| event.button() == 0)?;
        let figure = self.view.figure.get()?;
        let grip = match (x, y) {
            (_, ..0.0) => Grip::Axis { key: format!("view.{}", figure.x.name), is_x: true, from: plot.x, at: x },
            (..0.0, _) => Grip::Axis { key: format!("view.{}", figure.y.name), is_x: false, from: plot.y, at: y },
            _ if self.view.is_editing.get() => {
                Grip::Point(editor::take_or_add(self.view, &plot, (x, y))?, app().written("edits"))
            }
            _ => match handle(&figure) {
                Some(key) => Grip::Setting(key),
                None => return self.travel(event),
            },
        };
        event.current_target()?.unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok()?;
        // A finger may only have come to scroll the page.
        if let (Grip::Setting(key), false) = (&grip, event.pointer_type() == "touch") {
            move_setting(key, plot.x.value(x.min(1.0)));
        }
        self.leave();
        self.grip.set_value(Some(grip));
        Some(())
    }

    pub fn travel(self, event: &PointerEvent) -> Option<()> {
        let (plot, (x, y)) = self.locate(event)?;
        match self.grip.get_value() {
            Some(Grip::Axis { key, is_x, from, at }) => app().slide(&key, &dragged(from, at, if is_x { x } else { y })),
            Some(Grip::Setting(key)) => move_setting(&key, plot.x.value(x.clamp(0.0, 1.0))),
            Some(Grip::Point(row, earlier)) => editor::drag(self.view, row, &earlier, &plot, (x, y)),
            None => {
                let is_inside = (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y);
                let is_handle = self.view.has(|figure| handle(figure).is_some());
                self.pointer_shape.set(if y < 0.0 || (is_inside && is_handle) {
                    "ew-resize"
                } else if x < 0.0 {
                    "ns-resize"
                } else {
                    "crosshair"
                });
                self.point_at(is_inside.then_some((x, y)));
            }
        }
        Some(())
    }

    pub fn release(self) {
        if self.grip.try_update_value(Option::take).flatten().is_some() {
            app().settle(None);
        }
    }

    pub fn leave(self) {
        if self.view.cursor.try_get().flatten().is_some() {
            self.point_at(None);
        }
    }

    fn point_at(self, at: Option<(f64, f64)>) {
        self.view.cursor.set(at);
        if let Some(figure) = self.view.figure.get().filter(|figure| figure.probed) {
            let x = at
                .filter(|_| !self.view.is_editing.get())
                .zip(self.view.plot.get())
                .map(|(at, plot)| plot.x.value(at.0));
            driver::probe(app(), x.map(|x| (figure.id.clone(), x)));
        }
    }

    /// On an axis, it goes back to the figure's own limits.
    pub fn double_click(self, event: &MouseEvent) -> Option<()> {
        let (_, (x, y)) = self.locate(event)?;
        let figure = self.view.figure.get()?;
        let axis = if y < 0.0 { &figure.x } else { Some(&figure.y).filter(|_| x < 0.0)? };
        app().set(&format!("view.{}", axis.name), "");
        Some(())
    }

    pub fn key(self, event: &KeyboardEvent) -> Option<()> {
        let (x, y) = self.view.cursor.get().unwrap_or((0.5, 0.5));
        match event.key().as_str() {
            "ArrowLeft" => self.point_at(Some(((x - 0.02).max(0.0), y))),
            "ArrowRight" => self.point_at(Some(((x + 0.02).min(1.0), y))),
            "Enter" => {
                move_setting(&handle(&*self.view.figure.get()?)?, self.view.plot.get()?.x.value(x));
                app().settle(None);
            }
            "Delete" | "Backspace" if self.view.is_editing.get() => editor::delete(self.view),
            _ => return None,
        }
        event.prevent_default();
        Some(())
    }
}
