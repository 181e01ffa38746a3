//! The bar at the top: the labs, the ways to show a scene to others, the language and the theme.

use estimator_lab::labs::LABS;
use estimator_lab::scene::Mode;
use estimator_lab::setting::Lab;
use leptos::prelude::*;

use super::button::icon;
use super::dialog::{Dialog, Dialogs};
use super::scene_state::SceneState;
use super::store::DataStore;
use super::widgets::{button, group, when};
use super::words::{language, t};
use super::{preferences, theme};

fn tab(name: &str, is_current: Signal<bool>, open: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" aria-current=move || is_current.get().then_some("page") on:click=move |_| open()>{t(format!("lab.{name}"))}</button> }.into_any()
}

pub fn header(scene: SceneState, store: DataStore, dialogs: Dialogs) -> AnyView {
    let of_lab = |lab: &'static Lab| {
        let is_current = Signal::derive(move || scene.mode.get() == Mode::Lab && scene.lab.get() == lab);
        let open = move || scene.open(scene.places().in_lab(lab, &scene.now(), |id| store.name_of(id).is_some()));
        tab(lab.id, is_current, Box::new(open))
    };
    let is_in_lessons = Signal::derive(move || scene.mode.get() != Mode::Lab);
    let lessons = tab("lessons", is_in_lessons, Box::new(move || scene.change([Mode::Lessons.enter()])));
    let for_others = move || {
        let present = button("present").class("present").on(move || scene.present(None));
        group("buttons", [present, button("share-and-export").on(move || dialogs.open(Dialog::Share))])
    };
    view! {
        <header>
            <h1><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M1 20c6 0 7-16 11-16s5 16 11 16" /></svg>"Estimator Lab"</h1>
            <nav aria-label=t("ui.labs")>{LABS.map(of_lab)} {lessons}</nav>
            <div class="for-scene">
                {when(move || scene.mode.get().has_scene(), for_others)}
                <button type="button" class="bare" popovertarget="preferences" aria-label=t("ui.preferences")
                    title=t("ui.preferences")>{icon("preferences")}</button>
                <div id="preferences" popover="auto">
                    <button type="button" class="quiet" lang=move || if language() == "en" { "zh-Hans" } else { "en" }
                        on:click=move |_| preferences::switch_language(scene)>{t("ui.other-language")}</button>
                    {button("theme").class("quiet").pressed(theme::is_dark).on(preferences::switch_theme)}
                </div>
            </div>
        </header>
    }
    .into_any()
}
