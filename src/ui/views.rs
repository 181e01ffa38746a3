//! The row of views beneath the main figure, and the one view that is open.

use estimator_lab::engine::tabs::{MAIN, NUMBERS, REPEAT, Tab};
use estimator_lab::msg;
use estimator_lab::scene::Looks;
use estimator_lab::setting::View;
use leptos::prelude::*;

use super::app_state::AppState;
use super::controls::open_and_folded;
use super::figure::{self, Role};
use super::homes::Home;
use super::widgets::{each, group, lazy_fold, paragraph, when};
use super::words::{say, saying, t};
use super::{numbers, pins, stage};

fn tab_button(AppState { scene, results, .. }: AppState, id: String) -> AnyView {
    let id = StoredValue::new(id);
    let is_own = move |tab: &Tab| id.with_value(|id| tab.view.id == id);
    let own = move || results.tabs.with(|tabs| tabs.iter().find(|tab| is_own(tab)).cloned());
    let name = move || match own() {
        Some(tab) if *tab.view == MAIN => results.placed(&tab.figures[0], |placed| say(&placed.figure.title)),
        _ => Some(say(&msg!(format!("view.{}", id.get_value())))),
    };
    let is_open = move || results.open_tab.with(|open| open.as_ref().is_some_and(is_own));
    // Looking at another view is no step for Back to undo, unless it changes what is computed.
    let choose = move |_| match own() {
        Some(tab) if tab.needs.is_empty() => scene.replace(scene.now().with(tab.choice())),
        Some(tab) => scene.change(tab.choice()),
        None => {}
    };
    view! { <button type="button" aria-current=move || is_open().then_some("true") on:click=choose>{name}</button> }
        .into_any()
}

fn content(AppState { scene, results, dialogs, .. }: AppState, view: &'static View) -> AnyView {
    let ids = move |pick: fn(&Tab) -> &[String]| -> Signal<Vec<String>> {
        let of_view =
            move |tab: &Option<Tab>| tab.iter().filter(|tab| tab.view == view).flat_map(pick).cloned().collect();
        Memo::new(move |_| results.open_tab.with(of_view)).into()
    };
    let (open, folded) = (ids(|tab| tab.open_and_folded().0), ids(|tab| tab.open_and_folded().1));
    let has_tables = *view == NUMBERS || *view == REPEAT;
    let is_gallery = !view.is_single() && *view != REPEAT;
    let figures = match view.is_single() {
        true => each(move || open.get(), move |id| figure::card(scene, results, dialogs, id, Role::Beneath)),
        false => figure::gallery(scene, results, dialogs, open),
    };
    let is_empty =
        move || !has_tables && open.with(Vec::is_empty) && results.is_complete.get() && results.error().is_none();
    let shown = [figures, when(is_empty, || paragraph("help", t("ui.empty-view")))];
    let beside = [
        open_and_folded(scene, results, Home::Beside(view)),
        view.is_single().then(|| each(move || open.get(), move |id| figure::explanation(results, id))).into_any(),
    ];
    let more = move || {
        let title = saying(move || msg!("ui.more-figures", folded.with(Vec::len)));
        lazy_fold(title, move || figure::gallery(scene, results, dialogs, folded))
    };
    view! {
        <div class="view" class:of-several=is_gallery data-view=view.id>
            {group("shown", shown)}
            {group("beside", beside)}
            {has_tables.then(|| group("tables", [numbers::tables(scene, results, usize::MAX)]))}
            {when(move || !folded.with(Vec::is_empty), more)}
        </div>
    }
    .into_any()
}

pub fn views(app: AppState) -> AnyView {
    let AppState { scene, results, dialogs, .. } = app;
    // A study would give the errors away.
    let is_offered =
        move |tab: &&Tab| *tab.view != REPEAT || tab.needs.is_empty() || !scene.looks.with(Looks::hides_truth);
    let ids =
        move || results.tabs.with(|tabs| tabs.iter().filter(is_offered).map(|tab| tab.view.id.to_owned()).collect());
    let open = move || results.open_tab.with(|tab| tab.as_ref().map(|tab| tab.view));
    // Labs have views of one name that hold different things.
    let open_key = move || open().map(|view| format!("{} {}", scene.lab.get().id, view.id)).into_iter().collect();
    view! {
        <section class="rest" aria-label=t("ui.details")>
            {figure::gallery(scene, results, dialogs, Signal::derive(move || results.arrangement.get().following))}
            <div class="views">
                <div class="tabs" role="group" aria-label=t("ui.views")>{each(ids, move |id| tab_button(app, id))}</div>
                {stage::reveal_button(scene)}
                {pins::toggle(scene)}
            </div>
            {each(open_key, move |_| open().map(|view| content(app, view)).into_any())}
        </section>
    }
    .into_any()
}
