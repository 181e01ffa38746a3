//! The page's one modal dialog.

use estimator_lab::msg;
use estimator_lab::setting::Export;
use leptos::prelude::*;

use super::app_state::AppState;
use super::dialog::Dialog;
use super::loading::{self, lazy_screen};
use super::widgets::{button, dynamic, effect, focus, group, section};
use super::words::say;
use super::{course, export, figure, share, sheet, toast};

fn panel(app: AppState, dialog: Dialog) -> AnyView {
    let AppState { scene, store, results, driver, dialogs, lessons, .. } = app;
    match dialog {
        Dialog::Share => {
            let sharing = section("ui.share", vec![share::panel(scene, store), course::adding::panel(app)]);
            group("halves", [sharing, section("ui.export", vec![export::panel(scene, results, driver, dialogs)])])
        }
        Dialog::Lesson(id) => course::sharing::panel(lessons.shelf, store, &id),

        Dialog::Sheet => sheet::panel(app),
        Dialog::Code(kind) => export::code(scene, driver, kind),
        Dialog::Figure { id, drawn } => figure::options(scene, results, dialogs, id, drawn),
    }
}

pub fn modal(app: AppState) -> AnyView {
    let AppState { results, dialogs, .. } = app;
    let element = NodeRef::<leptos::html::Dialog>::new();
    effect(move || {
        let element = element.get()?;
        if !dialogs.is_open() {
            element.close();
        } else if !element.open() {
            element.show_modal().ok()?;
        }
        Some(())
    });
    let current = Memo::new(move |_| dialogs.current());
    // The button that led from one panel to another has gone with the first.
    Effect::new(move |was_open: Option<bool>| {
        let is_open = current.with(Option::is_some);
        if is_open && was_open == Some(true) {
            focus("dialog .title button");
        }
        is_open
    });
    let title = move || {
        Some(say(&match current.get()? {
            Dialog::Share => msg!("ui.share-and-export"),
            Dialog::Lesson(_) => msg!("ui.share-lesson"),
            Dialog::Sheet => msg!("ui.preview"),
            Dialog::Code(kind) => msg!(if kind == Export::R { "ui.r-script" } else { "ui.jags-model" }),
            Dialog::Figure { id, .. } => results.figure(&id)?.title.clone(),
        }))
    };
    let content = dynamic(move || {
        let dialog = current.get();
        untrack(|| dialog.map(|dialog| lazy_screen(move || panel(app, dialog.clone()))).into_any())
    });
    view! {
        <dialog node_ref=element aria-labelledby="dialog-title" on:close=move |_| dialogs.close()>
            <div class="title"><h2 id="dialog-title">{title}</h2>{button("close").class("bare").on(move || dialogs.close())}</div>
            {loading::notice()}
            {content}
            <p class="said" role="status">{move || toast::current().map(|message| say(&message))}</p>
        </dialog>
    }
    .into_any()
}
