//! A figure's dialog: typed axis limits, its files, and its numbers as a table.

use estimator_lab::figure::{Axis, Figure, Scale, Theme, export, reading};
use estimator_lab::msg;
use estimator_lab::stats::numeric::thin;
use estimator_lab::text::{show_number, write_number};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{current, paint, scales};
use crate::ui::app::{app, t};
use crate::ui::controls::typed;
use crate::ui::displays::grid;
use crate::ui::export::save_csv;
use crate::ui::host::host;
use crate::ui::widgets::{button, dynamic, group, labelled, paragraph, section, text_box, when};

/// Files are for paper and slides, whatever the page's theme.
const PRINTED: Theme = Theme { dark: false, zoom: 1.0 };
const PNG_RATIO: f64 = 3.0;

fn save_png(name: &str, figure: &Figure, scales: (Scale, Scale)) -> Option<()> {
    let canvas = document().create_element("canvas").ok()?.unchecked_into();
    export::draw(&mut paint::prepare(&canvas, export::SIZE, PNG_RATIO, PRINTED)?, figure, scales, &app().words.get());
    host().save_canvas(name, &canvas);
    Some(())
}

fn limits(axis: &Axis, scale: Signal<Scale>) -> AnyView {
    let key = StoredValue::new(format!("view.{}", axis.name));
    let log = axis.log;
    let label = axis.label.clone();
    let is_refused = RwSignal::new(false);
    let name = Signal::derive(move || app().say(&label));
    let end = |end: usize| {
        let shown = move |end: usize| {
            app()
                .scene
                .with(|scene| scene.limits(&key.get_value()["view.".len()..]))
                .map_or(scale.get().round_value(end as f64), |limits| <[f64; 2]>::from(limits)[end])
        };
        let enter = move |text: String| {
            let mut ends = [0, 1].map(shown);
            ends[end] = typed(&text).replace('−', "-").parse().unwrap_or(f64::NAN);
            is_refused.set(Scale::new(ends.into(), log).is_none());
            if !is_refused.get() {
                app().set(&key.get_value(), &ends.map(write_number).join(","));
            }
        };
        let label = Signal::derive(move || app().say(&msg!(["ui.axis-from", "ui.axis-to"][end], name.get())));
        text_box(
            format!("{}-{end}", key.get_value()),
            label,
            Signal::derive(move || write_number(shown(end))),
            Box::new(enter),
        )
    };
    let reset = button("reset")
        .label(move || app().say(&msg!("ui.reset", name.get())))
        .class("bare")
        .on(move || app().set(&key.get_value(), ""));
    let row = labelled(&format!("{}-0", key.get_value()), name, group("entry", [end(0), end(1), reset]));
    group(
        "",
        [
            row,
            when(
                move || is_refused.get(),
                move || paragraph("note error", t(if log { "ui.bad-log-limits" } else { "ui.bad-limits" })),
            ),
        ],
    )
}

fn table(figure: &Figure) -> AnyView {
    let words = app().words.get();
    let named = figure.marks.iter().filter_map(|mark| Some((words.say(mark.label.as_ref()?), thin(&mark.rows(), 25))));
    let rows: Vec<(String, [f64; 4])> =
        named.flat_map(|(name, rows)| rows.into_iter().map(move |row| (name.clone(), row))).collect();
    let used: Vec<usize> = (0..4).filter(|&column| rows.iter().any(|row| row.1[column].is_finite())).collect();
    let names = reading::column_names(figure, &words);
    let line = |first: &str, cell: &dyn Fn(usize) -> String| {
        std::iter::once((first.to_owned(), "")).chain(used.iter().map(|&column| (cell(column), "number"))).collect()
    };
    let body = rows.iter().map(|(name, row)| (None, line(name, &|column| show_number(row[column], 4)))).collect();
    grid(t("ui.as-table"), line(&names[0], &|column| names[column + 1].clone()), body)
}

/// `drawn` are the axes as they were on the page.
pub fn options(id: String, drawn: (Scale, Scale)) -> AnyView {
    let Some(first) = current(&id) else { return ().into_any() };
    let caption = first.caption();
    let axes = (first.x.clone(), first.y.clone());
    let name = StoredValue::new(format!("estimator-lab-{}", id.replace(':', "-")));
    let id = StoredValue::new(id);
    let figure = Signal::derive(move || current(&id.get_value()).unwrap_or_else(|| first.clone()));
    let scales = Signal::derive(move || scales(&figure.get(), Some(drawn)));
    let file = move |ending: &str| format!("{}.{ending}", name.get_value());
    let files = [
        button("svg").on(move || {
            host().save(
                &file("svg"),
                "image/svg+xml",
                &export::svg(&figure.get(), scales.get(), PRINTED, &app().words.get()),
            )
        }),
        button("png").on(move || _ = save_png(&file("png"), &figure.get(), scales.get())),
        button("csv").on(move || {
            save_csv(&id.get_value().replace(':', "-"), &export::numbers(&figure.get(), &app().words.get()))
        }),
        button("present").on(move || crate::ui::present::begin(Some(&id.get_value()))),
    ];
    let summary = Signal::derive(move || reading::summary(&figure.get(), scales.get(), &app().words.get()));
    let limits = vec![
        limits(&axes.0, Signal::derive(move || scales.get().0)),
        limits(&axes.1, Signal::derive(move || scales.get().1)),
        paragraph("help", t("ui.axis-hint")),
    ];
    let parts = [
        paragraph("", Signal::derive(move || app().say(&caption))),
        group("buttons", files),
        section("ui.axes", limits),
        section("ui.as-table", vec![paragraph("help", summary), dynamic(move || table(&figure.get()))]),
    ];
    group("controls", parts)
}
