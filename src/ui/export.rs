//! Saving results, data and draws, and showing the scene as code.

use estimator_lab::labs::Export;
use estimator_lab::msg;
use estimator_lab::text::Outcome;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::{Status, app, t};
use super::dialog::Dialog;
use super::host::{client, host};
use super::widgets::{button, dynamic, group, note, paragraph};
use super::{driver, intake};

/// The byte-order mark makes Excel read names in any script.
pub fn save_csv(name: &str, text: &str) {
    let mark = if text.is_ascii() { "" } else { "\u{FEFF}" };
    host().save(&format!("estimator-lab-{name}.csv"), "text/csv", &format!("{mark}{text}"));
}

pub fn copy(text: String) {
    spawn_local(async move {
        app().announce(msg!(if host().copy(&text).await.is_ok() { "ui.copied" } else { "ui.not-copied" }))
    });
}

async fn write(kind: Export) -> Outcome<String> {
    let scene = untrack(|| driver::computed_scene(app()));
    client().export(&scene, intake::for_scene(app(), &scene).await?.as_ref(), kind).await
}

fn save(kind: Export, name: &'static str) {
    spawn_local(async move {
        match write(kind).await {
            Ok(text) => save_csv(name, &text),
            Err(error) => app().announce(error.message),
        }
    });
}

pub fn panel() -> AnyView {
    let app = app();
    let offers = move |kind: Export| app.lab().exports.contains(&kind);
    let is_unfinished = move || app.status.get() != Status::Done;
    let is_study = app.settings.with(|settings| settings.is_on("study"));
    let results = move || {
        let mut report = app.report.get();
        report.figures.clear();
        host().save("estimator-lab-results.json", "application/json", &report.results(&app.words.get()).to_string());
    };
    let study = || driver::study_csv().into_iter().for_each(|text| save_csv("study", &text));
    let choices = [
        Some(("results", button("results").disabled(is_unfinished).on(results))),
        is_study.then(|| {
            (
                "study-csv",
                button("study-csv").disabled(move || matches!(app.status.get(), Status::Working(_))).on(study),
            )
        }),
        Some(("data-used", button("data-used").on(|| save(Export::Data, "data")))),
        offers(Export::Draws).then(|| ("draws", button("draws").on(|| save(Export::Draws, "draws")))),
        Some(("show-code", button("show-code").on(move || app.dialog.set(Some(Dialog::Code(Export::R)))))),
        offers(Export::Jags)
            .then(|| ("jags-model", button("jags-model").on(move || app.dialog.set(Some(Dialog::Code(Export::Jags)))))),
        (!host().is_single_file()).then(|| {
            (
                "single-file",
                view! { <a class="button" href="estimator-lab.html" download>{t("ui.single-file")}</a> }.into_any(),
            )
        }),
    ];
    let rows = choices
        .into_iter()
        .flatten()
        .map(|(name, control)| group("choice", [control, paragraph("help", t(format!("ui.{name}.about")))]));
    group("controls", rows.chain([paragraph("help", t("ui.figure-files"))]))
}

pub fn code(kind: Export) -> AnyView {
    let code = RwSignal::new(None);
    spawn_local(async move { _ = code.try_set(Some(write(kind).await)) });
    dynamic(move || match code.get() {
        None => paragraph("help", t("ui.progress")),
        Some(Err(error)) => note(&error, "note error"),
        Some(Ok(text)) => {
            let text = StoredValue::new(text);
            let name = if kind == Export::R { "estimator-lab.R" } else { "estimator-lab.jags" };
            let buttons = [
                button("copy").on(move || copy(text.get_value())),
                button("save").on(move || host().save(name, "text/plain", &text.get_value())),
            ];
            group(
                "controls",
                [group("buttons", buttons), view! { <pre tabindex="0">{text.get_value()}</pre> }.into_any()],
            )
        }
    })
}
