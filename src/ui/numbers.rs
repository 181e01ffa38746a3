//! The cards that hold a report's tables.

use estimator_lab::msg;
use estimator_lab::report::{Table, csv};
use estimator_lab::scene::Looks;
use estimator_lab::stats::numeric::distinct;
use estimator_lab::text::{Message, is_explanation};
use leptos::prelude::*;

use super::results::Results;
use super::scene_state::SceneState;
use super::visibility::Visibility;
use super::widgets::{button, dynamic, each, help_label};
use super::words::{catalogue, saying};
use super::{displays, files};

/// A longer table fades during a drag, and waits for its end. Laying it out would take several frames.
const MOST_FOLLOWING_ROWS: usize = 30;

pub fn tables(scene: SceneState, results: Results, most: usize) -> AnyView {
    let ids = move || results.with(|report| report.tables.iter().take(most).map(|table| table.id.clone()).collect());
    each(ids, move |id| table(scene, results, id))
}

fn save(results: Results, table: &Table) {
    let whole_study = if table.is_of_study { results.with(|report| report.study_csv.clone()) } else { None };
    files::save_csv(&table.id, &whole_study.unwrap_or_else(|| csv::of_table(table, &catalogue())));
}

fn table(scene: SceneState, results: Results, id: String) -> AnyView {
    let visibility = Visibility::new(scene);
    let as_shown =
        move |table: &Table| if scene.looks.with(Looks::hides_truth) { table.without_truth() } else { table.clone() };
    let latest = move || results.with(|report| report.tables.iter().find(|table| table.id == id).map(as_shown));
    let is_long = |table: &Option<Table>| table.as_ref().is_some_and(|table| table.rows.len() > MOST_FOLLOWING_ROWS);
    let table = Memo::new(move |earlier| match earlier {
        Some(long) if is_long(long) && scene.is_moving.get() => long.clone(),
        _ => visibility.hold(earlier, &latest),
    });
    let is_stale = Signal::derive(move || results.is_stale() || (scene.is_moving.get() && table.with(is_long)));
    let title = saying(move || table.with(|table| table.as_ref().map(|table| table.title.clone()).unwrap_or_default()));
    let tool = button("export").label(saying(move || msg!("ui.save-table", title.get()))).class("bare");
    let tool = tool.disabled(move || !results.is_complete.get()).on(move || {
        if let Some(table) = table.get() {
            save(results, &table);
        }
    });
    let body = dynamic(move || {
        table.with(|table| table.as_ref().map(|table| displays::table(&table.pivoted(), title)).into_any())
    });
    let explains = RwSignal::new(false);
    let glossary = dynamic(move || explains.get().then(|| table.get().map(|table| glossary(scene, &table))).into_any());
    view! {
        <div class="card numbers" class:stale=is_stale class:provisional=move || results.is_provisional()
            node_ref=visibility.element aria-disabled=move || is_stale.get().then_some("true")>
            <div class="title"><h2>{help_label(title, explains)}</h2>{tool}</div>
            {glossary}
            {body}
        </div>
    }
    .into_any()
}

/// What each heading means.
fn glossary(scene: SceneState, table: &Table) -> AnyView {
    let words = catalogue();
    let entry = |(heading, meaning): (&Message, &String)| {
        words.get(meaning).or(is_explanation(meaning).then_some(""))?;
        Some(view! { <dt>{words.say(heading)}</dt><dd>{scene.worded(msg!(meaning))}</dd> })
    };
    let explained = distinct(table.columns.iter().map(|column| (&column.heading, &column.meaning)));
    view! { <dl class="glossary">{explained.into_iter().filter_map(entry).collect_view()}</dl> }.into_any()
}
