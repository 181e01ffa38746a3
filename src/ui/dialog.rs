//! The page's one modal dialog.

use estimator_lab::figure::Scale;
use estimator_lab::labs::Export;
use estimator_lab::msg;
use leptos::prelude::*;

use super::app::app;
use super::widgets::{button, each, effect};
use super::{export, figure, share};

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Share,
    Export,
    Code(Export),
    /// By its id, with its axes as they were drawn.
    Figure(String, (Scale, Scale)),
}

pub fn dialog() -> AnyView {
    let app = app();
    let element = NodeRef::<leptos::html::Dialog>::new();
    effect(move || match (element.get()?, app.dialog.with(Option::is_some)) {
        (element, true) if !element.open() => element.show_modal().ok(),
        (element, is_wanted) => (!is_wanted).then(|| element.close()),
    });
    let title = move || {
        app.say(&match app.dialog.get()? {
            Dialog::Share => msg!("ui.share"),
            Dialog::Export => msg!("ui.export"),
            Dialog::Code(kind) => msg!(if kind == Export::R { "ui.r-script" } else { "ui.jags-model" }),
            Dialog::Figure(id, _) => figure::current(&id)?.title.clone(),
        })
        .into()
    };
    let title: Signal<Option<String>> = Signal::derive(title);
    let content = move |_| match app.dialog.get() {
        Some(Dialog::Share) => share::panel(),
        Some(Dialog::Export) => export::panel(),
        Some(Dialog::Code(kind)) => export::code(kind),
        Some(Dialog::Figure(id, scales)) => figure::options(id, scales),
        None => ().into_any(),
    };
    view! {
        <dialog node_ref=element aria-labelledby="dialog-title" on:close=move |_| app.dialog.set(None)>
            <div class="title"><h2 id="dialog-title">{title}</h2>{button("close").class("bare").on(move || app.dialog.set(None))}</div>
            {each(move || app.dialog.with(|dialog| dialog.iter().map(|dialog| format!("{dialog:?}")).collect()), content)}
            <p class="said" role="status">{move || app.toast.get().map(|message| app.say(&message))}</p>
        </dialog>
    }
    .into_any()
}
