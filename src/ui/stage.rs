//! The right-hand side: actions and the main figures, then notices, tables and the smaller figures.

use estimator_lab::figure::{Figure, Ink, Mark, Shape, Size};
use estimator_lab::msg;
use leptos::prelude::*;

use super::app::{Status, app, t};
use super::dialog::Dialog;
use super::sight::Sight;
use super::widgets::{button, dynamic, each, group, note, when};
use super::{displays, driver, figure, present};

/// The ids of the figures to show. A link's `figure` picks some and orders them, by id or by kind.
pub fn chosen_figures() -> Vec<String> {
    let wanted = app().key("figure");
    let all = app().figures.with(|figures| figures.iter().map(|placed| placed.figure.id.clone()).collect::<Vec<_>>());
    let matching = |name: &str| {
        all.iter()
            .filter(|id| *id == name || id.strip_prefix(name).is_some_and(|rest| rest.starts_with(':')))
            .cloned()
            .collect::<Vec<_>>()
    };
    let mut picked: Vec<String> = Vec::new();
    for id in wanted.split(',').flat_map(matching) {
        if !picked.contains(&id) {
            picked.push(id);
        }
    }
    if picked.is_empty() { all } else { picked }
}

/// The large figures, or else the small ones.
fn figures(large: bool) -> AnyView {
    let is_small = |id: &str| {
        app()
            .figures
            .with(|figures| figures.iter().any(|placed| placed.figure.id == id && placed.figure.size == Size::Small))
    };
    let ids = move || {
        chosen_figures()
            .into_iter()
            .enumerate()
            .filter(|(place, id)| (*place == 0 || !is_small(id)) == large)
            .map(|entry| entry.1)
            .collect()
    };
    each(ids, move |id| figure::card(id, if large { figure::Role::Large } else { figure::Role::Small }))
}

/// Keeps the current curves as ghosts, or lets the ghosts go.
pub fn pin() {
    let ghost = |mark: &Mark| {
        let is_estimate = matches!(mark.shape, Shape::Line { .. } | Shape::Vertical(_))
            && matches!(mark.pen.ink, Ink::Series(_) | Ink::Ramp(_));
        is_estimate.then(|| Mark {
            pen: mark.pen.opacity(0.35),
            label: mark.label.clone().map(|label| msg!("series.pinned", label)),
            ..mark.clone()
        })
    };
    let ghosts = |figure: &Figure| (figure.id.clone(), figure.marks.iter().filter_map(ghost).collect());
    let is_pinned = app().pinned.with(|pinned| !pinned.is_empty());
    let is_kept =
        |figure: &&Figure| !is_pinned && (figure.size != Size::Small || chosen_figures().first() == Some(&figure.id));
    app().pinned.set(
        app()
            .figures
            .with(|figures| figures.iter().map(|placed| &*placed.figure).filter(is_kept).map(ghosts).collect()),
    );
}

pub fn pin_button() -> AnyView {
    button("pin").class("quiet").pressed(|| app().pinned.with(|pinned| !pinned.is_empty())).on(pin)
}

/// Progress, and Stop. The style sheet shows them only once the work has lasted a moment.
pub fn status() -> AnyView {
    let app = app();
    let share = move || if let Status::Working(share) = app.status.get() { Some(share) } else { None };
    let is_stopped = move || app.status.get() == Status::Stopped;
    let is_provisional = Memo::new(move |_| app.report.with(|report| report.is_provisional));
    let word = move || match (is_stopped(), is_provisional.get()) {
        (true, _) => app.say(&msg!("ui.stopped")),
        (_, true) => app.say(&msg!("ui.provisional")),
        _ => String::new(),
    };
    let state = move || {
        if share().is_some() {
            "working"
        } else if is_stopped() {
            "stopped"
        } else {
            "done"
        }
    };
    view! {
        <div class="status" data-state=state>
            <span class="word">{word}</span>
            <div class="progress">
                <progress aria-label=t("ui.progress") value=move || share().unwrap_or(0.0)></progress>
                {button("stop").on(move || driver::stop(app))}
            </div>
            {when(is_stopped, move || button("resume").on(move || driver::restart(app)))}
        </div>
    }
    .into_any()
}

/// The error that keeps the scene from being computed, or the reason that data were refused.
pub fn alert() -> AnyView {
    let error = Memo::new(|_| app().report.with(|report| report.error.clone()));
    let start_over = || button("start-over").on(|| app().open(estimator_lab::labs::Scene::parse(app().lab().opening)));
    let shown = move || {
        error.get().map(|error| {
            let way_out = match error.code() {
                "crashed" => Some(button("resume").on(|| driver::restart(app()))),
                _ => (error.setting.is_none() && error.fixes.is_empty()).then(start_over),
            };
            group("banner", std::iter::once(note(&error, "note error")).chain(way_out))
        })
    };
    view! { <div class="alert" role="alert">{shown}</div> }.into_any()
}

pub fn lead() -> AnyView {
    let app = app();
    let is_study = move || app.settings.with(|settings| settings.is_on("study"));
    let open = move |dialog: Dialog| move || app.dialog.set(Some(dialog.clone()));
    let actions = [
        button("repeat")
            .class("quiet")
            .pressed(is_study)
            .on(move || app.change(&[("study", &(!is_study()).to_string()), ("figure", "")])),
        pin_button(),
        button("present").class("quiet").on(|| present::begin(None)),
        button("share").class("quiet").on(open(Dialog::Share)),
        button("export").class("quiet").on(open(Dialog::Export)),
    ];
    view! {
        <section class="lead" aria-label=t("ui.main-figures")>
            <div class="actions">{status()} {group("buttons", actions)}</div>
            {alert()}
            {figures(true)}
        </section>
    }
    .into_any()
}

pub fn notices() -> AnyView {
    let notices = Memo::new(|_| app().report.with(|report| report.notices.clone()));
    view! { <div class="notices" role="status">{move || notices.get().iter().map(|notice| note(notice, "note")).collect_view()}</div> }.into_any()
}

fn table(id: String) -> AnyView {
    let title = t(format!("table.{id}"));
    let own = id.clone();
    let sight = Sight::new();
    let latest = move || app().report.with(|report| report.tables.iter().find(|table| table.id == own).cloned());
    let table = Memo::new(move |earlier| sight.hold(earlier, &latest));
    let save = move || {
        let text = if ["study", "pooled"].contains(&id.as_str()) {
            driver::study_csv().filter(|_| app().status.get() == Status::Done)
        } else {
            None
        };
        let text = text.or_else(|| Some(table.get()?.csv(&app().words.get())));
        text.into_iter().for_each(|text| super::export::save_csv(&id, &text));
    };
    let save = button("export").label(move || app().say(&msg!("ui.save-table", title.get()))).class("bare").on(save);
    let body =
        dynamic(move || table.with(|table| table.as_ref().map(|table| displays::table(table, title)).into_any()));
    numbers_card(sight, title, save, body)
}

/// A formula with the current numbers in it.
fn working(name: String) -> AnyView {
    let title = t(format!("table.{name}"));
    let own = name.clone();
    let sight = Sight::new();
    let latest =
        move || app().report.with(|report| Some(report.workings.iter().find(|working| working.0 == own)?.1.clone()));
    let numbers = Memo::new(move |earlier| sight.hold(earlier, &latest));
    numbers_card(
        sight,
        title,
        ().into_any(),
        dynamic(move || displays::formula(&[&name], &numbers.get().unwrap_or_default())),
    )
}

fn numbers_card(sight: Sight, title: Signal<String>, tool: AnyView, body: AnyView) -> AnyView {
    view! { <div class="card numbers" node_ref=sight.element><div class="title"><h2>{title}</h2>{tool}</div>{body}</div> }.into_any()
}

pub fn tables(most: usize) -> AnyView {
    each(
        move || app().report.with(|report| report.tables.iter().take(most).map(|table| table.id.clone()).collect()),
        table,
    )
}

pub fn rest() -> AnyView {
    let app = app();
    let workings = move || app.report.with(|report| report.workings.iter().map(|working| working.0.clone()).collect());
    view! {
        <section class="rest" class:provisional=move || app.report.with(|report| report.is_provisional) aria-label=t("ui.details")>
            {notices()}
            {tables(usize::MAX)}
            {each(workings, working)}
            <div class="gallery">{figures(false)}</div>
        </section>
    }
    .into_any()
}
