//! A figure's dialog: typed axis limits, its files, and its numbers as a table.

use std::sync::Arc;

use estimator_lab::figure::{Axis, Figure, Mark, Picture, Point, Scale, Scales, Theme, export, reading};
use estimator_lab::msg;
use estimator_lab::report::csv;
use estimator_lab::scene::{PageKey, Scene};
use estimator_lab::setting::read_number;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::numeric::thin;
use estimator_lab::text::{show_number, write_number};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

use super::view::scales;
use super::{looks, paint};
use crate::ui::dialog::Dialogs;
use crate::ui::displays::{GridColumn, GridRow, grid};
use crate::ui::files::{copy_canvas, save_csv};
use crate::ui::host::host;
use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::widgets::{button, dynamic, fold, group, labelled, paragraph, section, text_box, when};
use crate::ui::words::{catalogue, said, t};

const PNG_RATIO: f64 = 3.0;
const MOST_ROWS_A_MARK: usize = 25;

fn painted(figure: &Figure, scales: Scales, size: Point) -> Option<HtmlCanvasElement> {
    let canvas = document().create_element("canvas").ok()?.unchecked_into();
    export::draw(&mut paint::prepare(&canvas, size, PNG_RATIO, Theme::PRINTED)?, figure, scales, size, &catalogue());
    Some(canvas)
}

fn limits(scene: SceneState, axis: &Axis, scale: Signal<Scale>) -> AnyView {
    let name = StoredValue::new(axis.name.clone());
    let id = Scene::axis_key(&axis.name);
    let is_log = move || scale.get().is_log();
    let is_refused = RwSignal::new(false);
    let shown = move || {
        scene.limits(&name.get_value()).map_or([0.0, 1.0].map(|share| scale.get().round_value(share)), Interval::ends)
    };
    let end_box = |end: usize, label: &str| {
        let enter = move |text: String| {
            let mut ends = shown();
            ends[end] = read_number(&text).unwrap_or(f64::NAN);
            let limits = Scale::new(Interval::new(ends[0], ends[1]), is_log()).map(Scale::range);
            is_refused.set(limits.is_none());
            if limits.is_some() {
                scene.change([Scene::limiting(&name.get_value(), limits)]);
            }
        };
        text_box(
            format!("{id}-{end}"),
            said(msg!(label, axis.label.clone())),
            Signal::derive(move || write_number(shown()[end])),
            enter,
        )
    };
    let reset = button("reset").label(said(msg!("ui.reset", axis.label.clone()))).class("bare");
    let reset = reset.on(move || scene.change([Scene::limiting(&name.get_value(), None)]));
    let entry = group("entry", [end_box(0, "ui.range-from"), end_box(1, "ui.range-to"), reset]);
    let refusal = move || paragraph("note error", t(if is_log() { "ui.bad-log-limits" } else { "ui.bad-limits" }));
    group("", [labelled(&format!("{id}-0"), said(axis.label.clone()), entry), when(move || is_refused.get(), refusal)])
}

/// Each of an album's pictures can be saved alone, at its own size.
fn pictures(figure: Signal<Arc<Figure>>, is_unfit: Signal<bool>) -> AnyView {
    dynamic(move || {
        let saver = |(mark, picture): (&Mark, &Picture)| {
            let (label, picture) = (mark.label.clone()?, picture.clone());
            let save = move || host().save_bytes("estimator-lab-picture.png", "image/png", export::png(&picture));
            Some(
                view! { <button type="button" disabled=is_unfit on:click=move |_| save()>{said(label)}</button> }
                    .into_any(),
            )
        };
        section(
            "ui.save-picture",
            vec![group("buttons", figure.get().pictures().filter_map(saver).collect::<Vec<_>>())],
        )
    })
}

fn table(figure: &Figure) -> AnyView {
    let words = catalogue();
    let mut points = Vec::new();
    for mark in &figure.marks {
        let Some(label) = &mark.label else { continue };
        points.extend(thin(&mark.data(), MOST_ROWS_A_MARK).into_iter().map(|datum| (words.say(label), datum.cells())));
    }
    let mut names = reading::column_names(figure, &words);
    let series = names.remove(0);
    let used: Vec<usize> =
        (0..names.len()).filter(|&column| points.iter().any(|(_, cells)| cells[column].is_finite())).collect();
    let mut columns = vec![GridColumn { name: series, class: "" }];
    columns.extend(used.iter().map(|&column| GridColumn { name: names[column].clone(), class: "number" }));
    let rows = points.into_iter().map(|(name, cells)| GridRow {
        pen: None,
        cells: std::iter::once(name).chain(used.iter().map(|&column| show_number(cells[column], 4))).collect(),
    });
    grid(t("ui.as-table"), &columns, rows.collect())
}

/// `drawn` are the axes as they were on the page.
pub fn options(scene: SceneState, results: Results, dialogs: Dialogs, id: String, drawn: Scales) -> AnyView {
    let Some(first) = results.figure(&id) else { return ().into_any() };
    let id = StoredValue::new(id);
    let fallback = first.clone();
    let figure = Signal::derive(move || results.figure(&id.get_value()).unwrap_or_else(|| fallback.clone()));
    let scales = Signal::derive(move || scales(scene, &figure.get(), Some(drawn)));
    let stem = move || id.get_value().replace(':', "-");
    let is_unfit = move || {
        id.with_value(|id| {
            results.standing(id).is_stale || results.placed(id, |placed| placed.is_provisional).unwrap_or(true)
        })
    };
    let size = move || scene.looks.with(|looks| looks.size(&id.get_value()));
    let save_svg = move || {
        let svg = export::svg(&figure.get(), scales.get(), size(), Theme::PRINTED, &catalogue());
        host().save(&format!("estimator-lab-{}.svg", stem()), "image/svg+xml", &svg);
    };
    let canvas = move || painted(&figure.get(), scales.get(), size());
    let save_png = move || canvas().map(|canvas| host().save_canvas(&format!("estimator-lab-{}.png", stem()), &canvas));
    let is_first = move || scene.page(PageKey::Figure) == id.get_value();
    let put_first = move || {
        let named = if is_first() { String::new() } else { id.get_value() };
        dialogs.close();
        scene.change([PageKey::Figure.to(&named), PageKey::View.reset()]);
    };
    let files = [
        button("copy-figure").disabled(is_unfit).on(move || _ = canvas().map(copy_canvas)),
        button("svg").disabled(is_unfit).on(save_svg),
        button("png").disabled(is_unfit).on(move || _ = save_png()),
        button("csv").disabled(is_unfit).on(move || save_csv(&stem(), &csv::of_figure(&figure.get(), &catalogue()))),
        button("put-first").pressed(is_first).on(put_first),
        button("present").on(move || {
            let id = id.get_value();
            dialogs.close();
            scene.present(Some(&id));
        }),
    ];
    let axes = vec![
        limits(scene, &first.x, Signal::derive(move || scales.get().x)),
        limits(scene, &first.y, Signal::derive(move || scales.get().y)),
        looks::logarithms(scene, id.get_value(), figure),
        paragraph("help", t("ui.axis-hint")),
    ];
    let summary = Signal::derive(move || reading::summary(&figure.get(), scales.get().x, &catalogue()));
    let parts = [
        paragraph("", said(first.caption.clone())),
        group("buttons", files),
        when(is_unfit, || paragraph("note", t("ui.incomplete"))),
        if first.is_album { pictures(figure, Signal::derive(is_unfit)) } else { section("ui.axes", axes) },
        fold(t("ui.for-report"), false.into(), looks::fields(scene, results, id.get_value())),
        section("ui.as-table", vec![paragraph("help", summary), dynamic(move || table(&figure.get()))]),
    ];
    group("controls", parts)
}
