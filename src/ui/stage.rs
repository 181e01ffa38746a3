//! The right-hand side: actions and the main figures, then notices, tables and the smaller figures.

use estimator_lab::figure::Size;
use estimator_lab::scene::PageKey;
use estimator_lab::stats::numeric::distinct;
use estimator_lab::study::keys::STUDY;
use leptos::prelude::*;

use super::dialog::Dialog;
use super::figure::{self, Role};
use super::parts::Parts;
use super::results::Results;
use super::widgets::{button, each, group};
use super::words::t;
use super::{notes, numbers, status};

pub fn pin_button(results: Results) -> AnyView {
    button("pin").class("quiet").pressed(move || results.is_pinned()).on(move || results.toggle_pins())
}

pub fn lead(Parts { scene, results, driver, dialogs, .. }: Parts) -> AnyView {
    let is_study = move || scene.value(&STUDY);
    let actions = [
        button("repeat")
            .class("quiet")
            .pressed(is_study)
            .on(move || scene.change([STUDY.to(!is_study()), PageKey::Figure.reset()])),
        pin_button(results),
        button("present").class("quiet present").on(move || scene.present(None)),
        button("share").class("quiet").on(move || dialogs.open(Dialog::Share)),
        button("export").class("quiet").on(move || dialogs.open(Dialog::Export)),
    ];
    view! {
        <section class="lead" aria-label=t("ui.main-figures")>
            <div class="actions">{status::progress(results, driver)} {group("buttons", actions)}</div>
            {status::stopped(results, driver)}
            {status::alert(scene, results, driver)}
            {each(move || results.large_figures(), move |id| figure::card(scene, results, dialogs, id, Role::Large))}
        </section>
    }
    .into_any()
}

pub fn rest(Parts { scene, results, dialogs, .. }: Parts) -> AnyView {
    let small_figures = move || results.smaller_figures(|figure| figure.size != Size::Panel);
    let grids = move || {
        let panels = results.smaller_figures(|figure| figure.size == Size::Panel);
        distinct(panels.iter().filter_map(|id| results.placed(id, |placed| placed.figure.kind().to_owned())))
    };
    view! {
        <section class="rest" aria-label=t("ui.details")>
            {notes::notices(scene, results)}
            {numbers::tables(scene, results, usize::MAX)}
            {numbers::workings(scene, results)}
            {each(grids, move |kind| figure::grid(scene, results, dialogs, kind))}
            <div class="gallery">{each(small_figures, move |id| figure::card(scene, results, dialogs, id, Role::Small))}</div>
        </section>
    }
    .into_any()
}
