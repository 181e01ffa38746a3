//! What the pointer and the keyboard do on a figure: read it, drag its axes, move its setting, or edit its points.

use estimator_lab::data::keys::EDITS;
use estimator_lab::figure::{Knob, Plot, Point, Scale, Sketch};
use estimator_lab::fitting::Probe;
use estimator_lab::scene::Scene;
use estimator_lab::setting::{Kind, Setting, Unit, Value};
use estimator_lab::stats::interval::Interval;
use estimator_lab::text::{rounded, write_number};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent};

use super::view::View;
use super::{editor, knobs};

/// The distance is in pixels.
const LEAST_DRAG: f64 = 6.0;

#[derive(Clone)]
enum DragTarget {
    /// An axis by its name, with its range and the share at which it was taken hold of.
    Axis {
        name: String,
        is_x: bool,
        from: Scale,
        at: f64,
    },
    Setting(&'static Setting),
    /// A range, and the share of the x axis at which it was begun.
    Range(&'static Setting, f64),
    Knob(Knob),
    /// A drawing so far, and where the pointer last was, as shares of the axes.
    Sketch(Sketch, Point),
    /// A row of the data, and the edits that came before.
    Point {
        row: usize,
        earlier: String,
    },
}

#[derive(Clone, Copy)]
pub struct Gestures {
    view: View,
    grip: StoredValue<Option<DragTarget>>,
    pub pointer_shape: RwSignal<&'static str>,
}

/// Near an end, that end follows the pointer and the other stays. In the middle, both move.
fn dragged(from: Scale, at: f64, to: f64) -> Interval {
    let shares = match at {
        0.75.. => Interval::new(0.0, at / to.max(0.05)),
        ..0.25 => Interval::new(1.0 - (1.0 - at) / (1.0 - to).max(0.05), 1.0),
        _ => Interval::new(at - to, 1.0 + at - to),
    };
    Interval::new(from.round_value(shares.low), from.round_value(shares.high))
}

/// The pointer's place, as shares of the axes.
fn locate(plot: &Plot, event: &MouseEvent) -> Option<Point> {
    let frame = event.current_target()?.unchecked_into::<Element>().get_bounding_client_rect();
    Some(plot.shares(Point::new(f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top())))
}

fn capture(event: &PointerEvent) -> Option<()> {
    event.current_target()?.unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok()
}

/// The range between two shares of an axis. An end that lies past the axis's edge is left open.
fn spanned(axis: Scale, from: f64, to: f64) -> Interval {
    let end = |share: f64| match share {
        ..0.0 => f64::NEG_INFINITY,
        0.0..=1.0 => axis.round_value(share),
        _ => f64::INFINITY,
    };
    Interval::new(end(from.min(to)), end(from.max(to)))
}

impl Gestures {
    pub fn new(view: View) -> Self {
        Self { view, grip: StoredValue::new(None), pointer_shape: RwSignal::new("crosshair") }
    }

    /// The setting that dragging on the figure moves, if it has any effect now.
    fn handle(self) -> Option<&'static Setting> {
        let key = self.view.figure.get()?.handle.clone()?;
        self.view
            .scene
            .settings
            .with(|settings| settings.lab.setting(&key).filter(|setting| settings.has_effect(setting)))
    }

    fn move_setting(self, setting: &Setting, axis: Scale, share: f64) {
        if let Some(quantity) = setting.quantity() {
            let to = axis.value(share);
            let value = match quantity.unit {
                _ if quantity.whole => to.round(),
                Unit::Location => axis.round_value(share),
                _ => rounded(to, if quantity.log { 3 } else { 2 }),
            };
            self.view.scene.slide([setting.written_as(write_number(quantity.limits.clamp(value)))]);
        }
    }

    fn draw(self, mut sketch: Sketch, from: Point, plot: &Plot, to: Point) -> DragTarget {
        let in_units = |shares: Point| Point::new(plot.x.value(shares.x), plot.y.value(shares.y.clamp(0.0, 1.0)));
        sketch.stroke(in_units(from), in_units(to));
        self.view.scene.slide(sketch.changes());
        DragTarget::Sketch(sketch, to)
    }

    pub fn press(self, event: &PointerEvent) -> Option<()> {
        if event.button() != 0 {
            return None;
        }
        let plot = self.view.plot.get()?;
        let at = locate(&plot, event)?;
        let figure = self.view.figure.get()?;
        let grip = if at.y < 0.0 {
            DragTarget::Axis { name: figure.x.name.clone(), is_x: true, from: plot.x, at: at.x }
        } else if at.x < 0.0 {
            DragTarget::Axis { name: figure.y.name.clone(), is_x: false, from: plot.y, at: at.y }
        } else if self.view.is_editing.get() {
            DragTarget::Point { row: editor::take_or_add(self.view, &plot, at), earlier: self.view.scene.value(&EDITS) }
        } else if let Some(sketch) = figure.sketch.clone() {
            // A mere tap reads the figure, and a finger may only have come to scroll the page.
            self.grip.set_value(Some(DragTarget::Sketch(sketch, at)));
            self.hover(at);
            return capture(event);
        } else if let Some(knob) = knobs::near(&figure, &plot, at) {
            DragTarget::Knob(knob.clone())
        } else if let Some(setting) = self.handle().filter(|setting| setting.kind == Kind::Range) {
            // It may yet be a mere tap, which reads the figure.
            self.grip.set_value(Some(DragTarget::Range(setting, at.x.min(1.0))));
            self.hover(at);
            return capture(event);
        } else if let Some(setting) = self.handle() {
            // A finger may only have come to scroll the page.
            if event.pointer_type() != "touch" {
                self.move_setting(setting, plot.x, at.x.min(1.0));
            }
            DragTarget::Setting(setting)
        } else {
            return self.travel(event);
        };
        self.leave();
        self.grip.set_value(Some(grip));
        capture(event)
    }

    pub fn travel(self, event: &PointerEvent) -> Option<()> {
        let plot = self.view.plot.get()?;
        let to = locate(&plot, event)?;
        match self.grip.get_value() {
            Some(DragTarget::Axis { name, is_x, from, at }) => {
                self.view
                    .scene
                    .slide([Scene::limiting(&name, Some(dragged(from, at, if is_x { to.x } else { to.y })))]);
            }
            Some(DragTarget::Setting(setting)) => self.move_setting(setting, plot.x, to.x.clamp(0.0, 1.0)),
            Some(DragTarget::Range(_, from) | DragTarget::Sketch(_, Point { x: from, .. }))
                if (to.x - from).abs() * plot.width < LEAST_DRAG && !self.view.scene.is_moving.get() => {}
            Some(DragTarget::Range(setting, from)) => {
                self.leave();
                self.view.scene.slide([setting.written_as(Value::Range(spanned(plot.x, from, to.x)).to_string())]);
            }
            Some(DragTarget::Knob(knob)) => {
                let setting = self.view.scene.lab.get().setting(&knob.setting.key)?;
                self.view.scene.slide([setting.dragged(&knob, plot.x.round_value(to.x), plot.y.round_value(to.y))?]);
            }
            Some(DragTarget::Sketch(sketch, from)) => {
                self.leave();
                self.grip.set_value(Some(self.draw(sketch, from, &plot, to)));
            }
            Some(DragTarget::Point { row, earlier }) => editor::drag(self.view, row, &earlier, &plot, to),
            None => self.hover(to),
        }
        Some(())
    }

    fn hover(self, at: Point) {
        let shape = if at.y < 0.0
            || (at.is_in_unit_square() && self.handle().is_some_and(|setting| setting.kind != Kind::Range))
        {
            "ew-resize"
        } else if at.x < 0.0 {
            "ns-resize"
        } else {
            "crosshair"
        };
        self.pointer_shape.set(shape);
        self.point_at(at.is_in_unit_square().then_some(at));
    }

    pub fn release(self) {
        if self.grip.try_update_value(Option::take).flatten().is_some() {
            self.view.scene.settle(None);
        }
    }

    pub fn leave(self) {
        if self.view.cursor.try_get().flatten().is_some() {
            self.point_at(None);
        }
    }

    fn point_at(self, at: Option<Point>) {
        self.view.cursor.set(at);
        if let Some(figure) = self.view.figure.get().filter(|figure| figure.probed) {
            let pointed = if self.view.is_editing.get() { None } else { at.zip(self.view.plot.get()) };
            self.view.results.probe.set(pointed.map(|(at, plot)| Probe {
                figure: figure.id.clone(),
                x: plot.x.value(at.x),
                y: plot.y.value(at.y),
            }));
        }
    }

    /// A double click on an axis goes back to the figure's own limits.
    pub fn double_click(self, event: &MouseEvent) -> Option<()> {
        let at = locate(&self.view.plot.get()?, event)?;
        let figure = self.view.figure.get()?;
        let axis = if at.y < 0.0 {
            &figure.x
        } else if at.x < 0.0 {
            &figure.y
        } else {
            return None;
        };
        self.view.scene.change([Scene::limiting(&axis.name, None)]);
        Some(())
    }

    pub fn key(self, event: &KeyboardEvent) -> Option<()> {
        let Point { x, y } = self.view.cursor.get().unwrap_or(Point::new(0.5, 0.5));
        match event.key().as_str() {
            "ArrowLeft" => self.point_at(Some(Point::new((x - 0.02).max(0.0), y))),
            "ArrowRight" => self.point_at(Some(Point::new((x + 0.02).min(1.0), y))),
            "ArrowUp" | "ArrowDown" if self.view.figure.get()?.is_map => {
                let step = if event.key() == "ArrowUp" { 0.02 } else { -0.02 };
                self.point_at(Some(Point::new(x, (y + step).clamp(0.0, 1.0))));
            }
            "Enter" => {
                self.move_setting(self.handle()?, self.view.plot.get()?.x, x);
                self.view.scene.settle(None);
            }
            "Delete" | "Backspace" if self.view.is_editing.get() => editor::delete(self.view),
            _ => return None,
        }
        event.prevent_default();
        Some(())
    }
}
