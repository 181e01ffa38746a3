//! The two canvases of a figure: one for the plot, and one above it for whatever follows the pointer.

use estimator_lab::figure::{CurveLabels, Drawing, Mark, OVERSAMPLING, Pen, Picture, Point, Style, Theme, reading};
use estimator_lab::msg;
use estimator_lab::text::{Arg, Message, Notation};
use leptos::html;
use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ResizeObserver};

use super::view::{Role, View};
use super::{editor, knobs, pointer};
use crate::ui::host::host;
use crate::ui::theme::{is_narrow, pixel_ratio};
use crate::ui::widgets::{effect, swatch};
use crate::ui::words::{catalogue, say};

/// A phone has three pixels or more to each CSS pixel. A moving figure needs fewer, and one beneath the main one fewer still.
fn ratio_for(view: View, role: Role) -> f64 {
    match view.scene.is_moving.get() {
        true if role == Role::Beneath && is_narrow() => 1.0,
        true => pixel_ratio().min(2.0),
        false => pixel_ratio(),
    }
}

/// Clears a canvas of this CSS size, with `ratio` device pixels to each of those, and readies it for plotters.
pub fn prepare(canvas: &HtmlCanvasElement, size: Point, ratio: f64, theme: Theme) -> Option<Drawing<CanvasBackend>> {
    let width = (size.x * ratio).round();
    let height = (size.y * ratio).round();
    if (canvas.width(), canvas.height()) != (width as u32, height as u32) {
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_transform(ratio / OVERSAMPLING, 0.0, 0.0, ratio / OVERSAMPLING, 0.0, 0.0).ok()?;
    context.clear_rect(0.0, 0.0, (size.x + 1.0) * OVERSAMPLING, (size.y + 1.0) * OVERSAMPLING);
    context.set_line_join("round");
    let surface = context.clone();
    let paint_picture = Box::new(move |picture: &Picture, [from, to]: [Point; 2]| {
        let place = [from.x, from.y, to.x - from.x, to.y - from.y].map(|length| length * OVERSAMPLING);
        surface.set_image_smoothing_enabled(!picture.is_coarse_at(to.x - from.x));
        host().paint_picture(&surface, &picture.greys, picture.columns, &place);
    });
    let set_dash = move |pattern: &[f64]| _ = context.set_line_dash(&js_sys::Float64Array::from(pattern));
    let backend = CanvasBackend::with_canvas_object(canvas.clone())?;
    Some(Drawing { backend, theme, font_factor: 1.0, set_dash: Some(Box::new(set_dash)), paint_picture })
}

/// The browser need not blend such a canvas with the page, which without a GPU halves the cost of showing it.
fn prepare_opaque(canvas: &HtmlCanvasElement, size: Point, ratio: f64, theme: Theme) -> Option<Drawing<CanvasBackend>> {
    let options = js_sys::Object::new();
    js_sys::Reflect::set(&options, &"alpha".into(), &false.into()).ok()?;
    canvas.get_context_with_context_options("2d", &options).ok()?;
    let mut drawing = prepare(canvas, size, ratio, theme)?;
    drawing.rectangle(Point::default(), size.moved(1.0, 1.0), theme.background());
    Some(drawing)
}

/// Tells `view` its size, until the figure goes.
fn observe(element: &web_sys::Element, view: View) -> Option<()> {
    let measured = element.clone();
    let resized = Closure::<dyn Fn()>::new(move || {
        _ = view.size.try_set(Point::new(measured.client_width().into(), measured.client_height().into()))
    });
    let observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).ok()?;
    observer.observe(element);
    let held = StoredValue::new_local((observer, resized));
    on_cleanup(move || _ = held.try_with_value(|held| held.0.disconnect()));
    Some(())
}

pub fn surface(view: View, role: Role, title: Signal<String>) -> AnyView {
    let frame = view.visibility.element;
    let base = NodeRef::<html::Canvas>::new();
    let top = NodeRef::<html::Canvas>::new();
    effect(move || observe(frame.get()?.as_ref(), view));
    let last_labels = StoredValue::new(CurveLabels::default());
    effect(move || {
        let size = Some(view.size.get()).filter(|size| size.x > 0.0)?;
        let figure = view.figure.get()?;
        let scales = view.scales.get()?;
        let mut drawing = prepare_opaque(&base.get()?, size, ratio_for(view, role), view.theme.get())?;
        let plot = drawing.axes(&figure, scales, 0.0, size, role != Role::Small, &catalogue());
        let font = drawing.font(size, role != Role::Small);
        drawing.marks(&plot, &figure, font, Some(&catalogue()));
        let labels = CurveLabels::of(&figure, &plot, font, &catalogue());
        let labels = last_labels.with_value(|last| labels.following(last));
        let labels = if view.scene.is_moving.get() { labels } else { labels.placed(&figure, &plot) };
        drawing.curve_labels(&figure, &plot, &labels);
        view.on_curves.maybe_update(|known| std::mem::replace(known, labels.texts()) != *known);
        last_labels.set_value(labels);
        // An album has no axes for the pointer to read.
        let plot = (!figure.is_album).then_some(plot);
        view.plot.maybe_update(|known| std::mem::replace(known, plot) != plot);
        Some(())
    });

    let overlay = Memo::new(move |_| {
        let id = view.figure.with(|figure| Some(figure.as_ref()?.id.clone()))?;
        view.results.overlays.with(|overlays| Some(overlays.iter().find(|overlay| overlay.figure == id)?.marks.clone()))
    });
    Effect::new(move |was_used: Option<Option<()>>| {
        let rule = view
            .cursor
            .get()
            .and_then(|at| Some(Mark::vertical(view.plot.get()?.x.value(at.x), Style::guide(Pen::STRONG.faint(0.45)))));
        let marks: Vec<Mark> =
            overlay.get().into_iter().flatten().chain(rule).chain(editor::highlights(view)).collect();
        // An idle second canvas is kept at no size, to spare memory and compositing.
        let size = if marks.is_empty() { was_used.flatten().map(|()| Point::default())? } else { view.size.get() };
        let mut drawing = prepare(&top.get()?, size, pixel_ratio(), view.theme.get())?;
        let plot = view.plot.get()?;
        for mark in &marks {
            drawing.mark(&plot, mark);
        }
        (!marks.is_empty()).then_some(())
    });

    let gestures = pointer::Gestures::new(view);
    view! {
        <div class="plot" node_ref=frame tabindex="0" role="group" aria-label=move || say(&msg!("ui.plot", title.get()))
            class:editing=move || view.is_editing.get() class:album=move || view.has(|figure| figure.is_album) style:cursor=move || gestures.pointer_shape.get()
            on:pointerdown=move |event| _ = gestures.press(&event)
            on:pointermove=move |event| _ = gestures.travel(&event)
            on:pointerup=move |_| gestures.release()
            on:pointercancel=move |_| { gestures.release(); gestures.leave() }
            on:pointerleave=move |_| gestures.leave()
            on:blur=move |_| gestures.leave()
            on:dblclick=move |event| _ = gestures.double_click(&event)
            on:keydown=move |event| _ = gestures.key(&event)>
            <canvas node_ref=base aria-hidden="true"></canvas>
            <canvas node_ref=top aria-hidden="true" width="0" height="0"></canvas>
            {knobs::knobs(view)}
            <div aria-live="polite">{move || read_out(view, overlay)}</div>
        </div>
    }
    .into_any()
}

fn read_out(view: View, overlay: Memo<Option<Vec<Mark>>>) -> Option<AnyView> {
    let Point { x: across, y: up } = view.cursor.get()?;
    if view.scene.is_moving.get() {
        return None;
    }
    let figure = view.figure.get()?;
    let plot = view.plot.get()?;
    let cell = reading::read_cell(&figure, Point::new(plot.x.value(across), plot.y.value(up)));
    let x = match &cell {
        Some((middle, _)) => middle.x,
        None => plot.x.value(across),
    };
    let x = if figure.x.whole { x.round() } else { plot.x.round_value(across) };
    let shown = match figure.x.level_at(x) {
        Some(level) => level.into(),
        None if figure.x.whole => (x as usize).into(),
        None if figure.x.notation != Notation::Plain => figure.x.notation.show(x).into(),
        None => Arg::Measured(x, plot.x.value(across + 0.02) - x),
    };
    let line = |pen: Option<Pen>, name: &Message, value: Message| {
        view! { <li>{pen.map(|pen| swatch(pen, None))}<span>{say(name)}</span><b>{say(&value)}</b></li> }
    };
    let mut lines = vec![line(None, &figure.x.label, msg!("verbatim", shown))];
    lines.extend(
        reading::read_out(&figure, x).into_iter().map(|reading| line(Some(reading.pen), &reading.label, reading.value)),
    );
    if let Some((middle, entry)) = cell {
        lines.push(line(None, &figure.y.label, msg!("verbatim", middle.y)));
        lines.push(line(None, &entry.label, entry.value));
    } else if lines.len() == 1 {
        lines.push(line(None, &figure.y.label, msg!("verbatim", plot.y.round_value(up))));
    }
    let named = overlay
        .get()
        .into_iter()
        .flatten()
        .filter_map(|mark| Some(line(Some(mark.pen), &mark.label?, Message::verbatim(""))));
    lines.extend(named);
    // It keeps to the far side, clear of what is being pointed at.
    let left = (across > 0.5).then(|| format!("{}px", plot.left + 8.0));
    let right = left.is_none().then(|| format!("{}px", view.size.get().x - plot.left - plot.width + 8.0));
    Some(view! { <ul class="read-out" style:left=left style:right=right>{lines}</ul> }.into_any())
}
