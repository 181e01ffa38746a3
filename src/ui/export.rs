//! Saving results, data and draws, and showing the scene as code.

use estimator_lab::msg;
use estimator_lab::setting::Export;
use estimator_lab::study::keys::STUDY;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::dialog::{Dialog, Dialogs};
use super::driver::Driver;
use super::files::{copy, save_csv};
use super::host::host;
use super::notes::note;
use super::results::Results;
use super::scene_state::SceneState;
use super::toast;
use super::widgets::{button, dynamic, group, paragraph, progress_bar, when};
use super::words::{catalogue, t};

/// A file that a worker is writing. Stop ends that, and so does closing the dialog.
#[derive(Clone, Copy)]
struct PendingFile {
    driver: Driver,
    /// The share that is done.
    progress: RwSignal<Option<f64>>,
}

impl PendingFile {
    fn is_busy(self) -> bool {
        self.progress.with(Option::is_some)
    }

    fn save(self, kind: Export, name: &'static str) {
        self.progress.set(Some(0.0));
        let goes_on = move |share: f64| {
            self.progress.try_update(|progress| progress.as_mut().map(|done| *done = share)).flatten().is_some()
        };
        spawn_local(async move {
            match self.driver.export(kind, goes_on).await {
                Some(Ok(text)) => save_csv(name, &text),
                Some(Err(error)) => toast::announce(error.message),
                None => {}
            }
            self.progress.try_set(None);
        });
    }

    fn view(self) -> AnyView {
        let share = Signal::derive(move || self.progress.get().unwrap_or_default());
        when(
            move || self.is_busy(),
            move || group("buttons", [progress_bar(share), button("stop").on(move || self.progress.set(None))]),
        )
    }
}

fn choice(name: &str, control: AnyView) -> AnyView {
    group("choice", [control, paragraph("help", t(format!("ui.{name}.about")))])
}

fn save_app() {
    spawn_local(async {
        if host().save_app().await.is_err() {
            toast::announce(msg!("ui.single-file.failed"));
        }
    });
}

pub fn panel(scene: SceneState, results: Results, driver: Driver, dialogs: Dialogs) -> AnyView {
    let writing = PendingFile { driver, progress: RwSignal::new(None) };
    let offers = |kind: Export| scene.lab.get().exports.contains(&kind);
    let is_incomplete = move || !results.is_complete.get();
    let save_results = move || {
        let json = results.with(|report| report.results(&catalogue()));
        host().save("estimator-lab-results.json", "application/json", &json.to_string());
    };
    let mut rows = vec![choice("results", button("results").disabled(is_incomplete).on(save_results))];
    if scene.value(&STUDY) {
        let is_missing = move || is_incomplete() || results.with(|report| report.study_csv.is_none());
        let save = move || results.with(|report| save_csv("study", report.study_csv.as_deref().unwrap_or_default()));
        rows.push(choice("study-csv", button("study-csv").disabled(is_missing).on(save)));
    }
    let data = button("data-used").disabled(move || writing.is_busy());
    rows.push(choice("data-used", data.on(move || writing.save(Export::Data, "data"))));
    if offers(Export::Draws) {
        let draws = button("draws").disabled(move || is_incomplete() || writing.is_busy());
        rows.push(choice("draws", draws.on(move || writing.save(Export::Draws, "draws"))));
    }
    rows.push(choice("show-code", button("show-code").on(move || dialogs.open(Dialog::Code(Export::R)))));
    if offers(Export::Jags) {
        rows.push(choice("jags-model", button("jags-model").on(move || dialogs.open(Dialog::Code(Export::Jags)))));
    }
    if !host().is_single_file() {
        rows.push(choice("single-file", button("single-file").on(save_app)));
    }
    rows.push(when(is_incomplete, || paragraph("note", t("ui.incomplete"))));
    rows.extend([writing.view(), paragraph("help", t("ui.figure-files"))]);
    group("controls", rows)
}

pub fn code(scene: SceneState, driver: Driver, kind: Export) -> AnyView {
    let code = RwSignal::new(None);
    spawn_local(async move { _ = code.try_set(driver.export(kind, |_| !code.is_disposed()).await) });
    dynamic(move || match code.get() {
        None => paragraph("help", t("ui.progress")),
        Some(Err(error)) => note(scene, &error, "note error"),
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
