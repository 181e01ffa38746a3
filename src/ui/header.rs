//! The bar at the top: the tabs, the language and the theme.

use estimator_lab::labs::{LABS, Lab};
use leptos::prelude::*;

use super::app::{Mode, app, t};
use super::preferences;
use super::widgets::button;

fn tab(name: &str, is_current: Signal<bool>, open: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" aria-current=move || is_current.get().then_some("page") on:click=move |_| open()>{t(format!("lab.{name}"))}</button> }.into_any()
}

pub fn header() -> AnyView {
    let app = app();
    let of_lab = |lab: &'static Lab| {
        tab(
            lab.id,
            Signal::derive(move || app.mode() == Mode::Lab && app.lab() == lab),
            Box::new(move || app.switch_to(lab)),
        )
    };
    let lessons =
        tab("lessons", Signal::derive(move || app.mode() != Mode::Lab), Box::new(move || app.set("lesson", "all")));
    view! {
        <header>
            <h1><svg viewBox="0 0 24 24" aria-hidden="true"><path d="M1 20c6 0 7-16 11-16s5 16 11 16" /></svg>"Estimator Lab"</h1>
            <nav aria-label=t("ui.labs")>{LABS.map(of_lab)} {lessons}</nav>
            <div class="preferences">
                <button type="button" class="quiet" lang=move || if app.language.get() == "en" { "zh-Hans" } else { "en" }
                    on:click=move |_| preferences::switch_language(app)>{t("ui.other-language")}</button>
                {button("theme").class("bare").pressed(move || app.is_dark.get()).on(move || preferences::switch_theme(app))}
            </div>
        </header>
    }
    .into_any()
}
