//! Where the data come from: generated, an example, or the user's own, with a preview of how they were read.

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::labs::report::Preview;
use estimator_lab::labs::setting::{Group, Setting};
use estimator_lab::msg;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::app::{app, t};
use super::controls::{controls, error_beside, has_error, open_and_folded};
use super::displays::grid;
use super::intake;
use super::widgets::{button, dynamic, each, effect, fold, group, labelled, note, paragraph, section, select, when};

/// More text than this makes a text area slow, so it is not shown there.
const MOST_SHOWN: usize = 50_000;

fn source() -> String {
    app().settings.with(|settings| settings.text("data").to_owned())
}

fn kind_of(source: &str) -> &'static str {
    match source {
        "generated" => "generate",
        "own" => "own",
        _ => "examples",
    }
}

pub fn data_panel() -> AnyView {
    let app = app();
    // "Your data" can be open before there are any, while the earlier picture stays.
    let current = Memo::new(|_| kind_of(&source()));
    let tab = RwSignal::new(untrack(|| kind_of(&source())));
    Effect::new(move || tab.set(current.get()));
    effect(move || app.refusal.with(Option::is_some).then(|| tab.set("own")));
    let open = move |kind: &'static str| {
        app.refusal.set(None);
        tab.set(kind);
        match (kind, app.kept.with(|kept| kept.first().map(|entry| entry.0.clone()))) {
            _ if kind == current.get() => {}
            ("generate", _) => app.open(app.on_source("generated", None)),
            ("examples", _) => {
                app.open(app.on_source(if app.lab().is_regression { "engel" } else { EXAMPLES[0].id }, None))
            }
            (_, Some(id)) => app.open(app.on_source("own", Some(&id))),
            (_, None) => {}
        }
    };
    let tabs = ["generate", "examples", "own"]
        .map(|kind| button(kind).pressed(move || tab.get() == kind).on(move || open(kind)));
    let body = |kind: String| match kind.as_str() {
        "examples" => examples(),
        "own" => own(),
        _ => ().into_any(),
    };
    let settings = move || {
        let new_sample = || button("new-sample").class("wide").on(|| super::app::app().new_sample());
        let listed = open_and_folded("ui.more", |setting| setting.group == Group::Source);
        group(
            "source",
            [
                listed,
                when(move || current.get() == "generate", new_sample),
                when(move || current.get() == "own", reading),
            ],
        )
    };
    let parts = vec![
        group("segments wide", tabs),
        each(move || vec![tab.get().to_owned()], body),
        error_beside("data"),
        when(move || tab.get() == current.get(), settings),
    ];
    section("ui.data", parts)
}

fn examples() -> AnyView {
    let options = Signal::derive(|| {
        EXAMPLES
            .iter()
            .map(|example| (example.id.to_owned(), app().say(&msg!(format!("example.{}", example.id)))))
            .collect()
    });
    let choice = select(
        "example".to_owned(),
        options,
        Signal::derive(source),
        Box::new(|id| app().open(app().on_source(&id, None))),
    );
    let credit = Signal::derive(|| {
        app().words.with(|words| words.get(&format!("credit.{}", source())).unwrap_or_default().to_owned())
    });
    group("controls", [labelled("example", t("ui.example"), choice), paragraph("help", credit)])
}

fn own() -> AnyView {
    let app = app();
    let area = NodeRef::<leptos::html::Textarea>::new();
    let picker = NodeRef::<leptos::html::Input>::new();
    let id = Memo::new(move |_| app.scene.with(|scene| scene.get("data.id").map(str::to_owned)));
    effect(move || {
        let (id, area) = id.get().zip(area.get())?;
        spawn_local(async move {
            let own = intake::recall(&id).await.ok();
            let sheet = own
                .iter()
                .flat_map(|own| &own.document.sheets)
                .find(|sheet| sheet.name.is_empty() && sheet.text.len() < MOST_SHOWN);
            area.set_value(sheet.map_or("", |sheet| &sheet.text));
        });
        Some(())
    });
    // A paste is new data, unless the caret was put inside the text to add to it.
    let pasted = move |event: web_sys::ClipboardEvent| {
        let (text, area) = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).zip(area.get())?;
        if text.trim().contains(['\n', '\r']) || area.value().trim().is_empty() || text.len() > 40 {
            event.prevent_default();
            area.set_value(if text.len() < MOST_SHOWN { &text } else { "" });
            intake::paste(app, text);
        }
        Some(())
    };
    let picked = move |event: web_sys::Event| {
        let input: web_sys::HtmlInputElement = event.target()?.unchecked_into();
        intake::open(app, input.files()?.get(0)?);
        input.set_value("");
        Some(())
    };
    let kept = move || {
        let value = Signal::derive(move || id.get().unwrap_or_default());
        let options = Signal::derive(move || {
            let unknown = (!app.kept.with(|kept| kept.iter().any(|entry| entry.0 == value.get())))
                .then(|| (value.get(), "–".to_owned()));
            unknown.into_iter().chain(app.kept.get()).collect()
        });
        let choice =
            select("kept".to_owned(), options, value, Box::new(move |id| app.open(app.on_source("own", Some(&id)))));
        let forget = button("close")
            .label(move || app.say(&msg!("ui.forget")))
            .class("bare")
            .disabled(move || id.get().is_none())
            .on(move || {
                let is_sure = window().confirm_with_message(&app.say(&msg!("ui.confirm-forget"))).unwrap_or_default();
                id.get().filter(|_| is_sure).into_iter().for_each(|id| intake::forget(app, id));
            });
        labelled("kept", t("ui.kept"), group("entry", [choice, forget]))
    };
    view! {
        <div class="controls">
            <textarea node_ref=area rows="3" wrap="off" spellcheck="false" aria-label=t("ui.paste") placeholder=t("ui.paste-here")
                on:paste=move |event| _ = pasted(event)></textarea>
            <input node_ref=picker type="file" hidden on:change=move |event| _ = picked(event) />
            {group("buttons", [
                button("use").on(move || area.get().into_iter().for_each(|area| intake::paste(app, area.value()))),
                button("open-file").on(move || picker.get().into_iter().for_each(|picker| picker.click())),
            ])}
            <div role="alert">{move || app.refusal.get().map(|refusal| note(&refusal, "note error"))}</div>
            {when(move || app.kept.with(|kept| !kept.is_empty()), kept)}
            {when(move || id.get().is_none(), || paragraph("help", t("ui.private")))}
        </div>
    }
    .into_any()
}

/// The table as it was read, and the ways to have it read otherwise.
fn reading() -> AnyView {
    let preview = Memo::new(|_| app().report.with(|report| report.preview.clone().unwrap_or_default()));
    let sheets = move || {
        let options =
            Signal::derive(move || preview.get().sheets.into_iter().map(|name| (name.clone(), name)).collect());
        let choose = |name: String| app().change(&[("sheet", &name), ("x", ""), ("y", "")]);
        labelled(
            "sheet",
            t("setting.sheet"),
            select("sheet".to_owned(), options, Signal::derive(move || preview.get().sheet), Box::new(choose)),
        )
    };
    let is_reading = |setting: &Setting| setting.group == Group::Reading;
    let parts = [
        when(move || preview.with(|preview| preview.sheets.len() > 1), sheets),
        dynamic(move || preview.with(table)),
        fold(t("ui.reading-options"), has_error(is_reading), controls(is_reading)),
    ];
    group("controls preview", parts)
}

fn table(preview: &Preview) -> AnyView {
    if preview.names.is_empty() {
        return ().into_any();
    }
    let cells = |cells: &[String]| {
        cells
            .iter()
            .enumerate()
            .map(|(column, text)| (text.clone(), if preview.chosen.contains(&column) { "chosen" } else { "" }))
            .collect()
    };
    request_animation_frame(|| _ = reveal_chosen());
    let used = msg!("ui.rows-used", preview.used, preview.rows);
    let rows = preview.top.iter().map(|row| (None, cells(row))).collect();
    group(
        "",
        [
            grid(t("ui.preview"), cells(&preview.names), rows),
            paragraph("help", Signal::derive(move || app().say(&used))),
        ],
    )
}

/// Scrolls the preview sideways to the first column in use.
fn reveal_chosen() -> Option<()> {
    let column: web_sys::HtmlElement = document().query_selector(".preview th.chosen").ok()??.unchecked_into();
    let frame = column.closest(".scroll").ok()??;
    frame.set_scroll_left((column.offset_left() + column.offset_width() - frame.client_width()).max(0));
    Some(())
}
