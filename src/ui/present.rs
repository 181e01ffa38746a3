//! One figure and a few sliders, filling the screen for a lecture or a frame on a course page.

use estimator_lab::labs::Settings;
use estimator_lab::labs::setting::{Group, Kind, Setting};
use leptos::prelude::*;

use super::app::{App, Mode, app, t};
use super::controls::controls;
use super::data_panel::data_panel;
use super::host::host;
use super::widgets::{button, checkbox, each, fold, group, labelled, select, when};
use super::{address, figure, intake, lessons, stage};

/// With this figure, or else the main one.
pub fn begin(figure: Option<&str>) {
    app().dialog.set(None);
    app().change(&[("mode", "present"), ("figure", &figure.map_or_else(|| app().key("figure"), str::to_owned))]);
    host().full_screen(true);
}

fn end() {
    let of_lesson = |key: &str| {
        lessons::current().and_then(|(lesson, step)| Some(lesson.scene(step)?.get(key)?.to_owned())).unwrap_or_default()
    };
    app().change(&[("mode", ""), ("figure", &of_lesson("figure"))]);
    host().full_screen(false);
}

fn can_be_chosen(setting: &Setting) -> bool {
    matches!(setting.group, Group::Model | Group::Source | Group::Study)
        && !matches!(setting.kind, Kind::Column | Kind::Columns)
}

/// The keys in the link's `controls` or, without it, the lab's first few sliders.
fn chosen_keys() -> Vec<String> {
    let listed = app().key("controls");
    if !listed.is_empty() {
        return listed.split(',').map(str::to_owned).collect();
    }
    app().settings.with(|settings| {
        let is_slider =
            |setting: &&Setting| matches!(setting.kind, Kind::Number(_) | Kind::Numbers(..) | Kind::Family(_));
        let open = settings
            .lab
            .all_settings()
            .filter(|setting| setting.group == Group::Model && !setting.folded && settings.has_effect(setting));
        open.filter(is_slider)
            .take(if settings.lab.is_regression { 1 } else { 2 })
            .map(|setting| setting.key.to_owned())
            .collect()
    })
}

/// `data` among the controls stands for the whole data panel, and `sample` for the button that draws a new one.
pub fn chosen_controls() -> AnyView {
    let has = |key: &'static str| move || chosen_keys().iter().any(|chosen| chosen == key);
    let is_chosen = |setting: &Setting| can_be_chosen(setting) && chosen_keys().iter().any(|key| key == setting.key);
    let new_sample = || button("new-sample").class("wide").on(|| app().new_sample());
    let is_in_panel = move || matches!(app().mode(), Mode::Lesson);
    group(
        "chosen controls",
        [
            when(has("data"), data_panel),
            controls(is_chosen),
            when(move || has("sample")() && is_in_panel(), new_sample),
        ],
    )
}

fn chooser() -> AnyView {
    let options = Signal::derive(|| {
        app().figures.with(|figures| {
            figures.iter().map(|placed| (placed.figure.id.clone(), app().say(&placed.figure.title))).collect()
        })
    });
    let shown = Signal::derive(|| stage::chosen_figures().into_iter().next().unwrap_or_default());
    let figures = select("shown-figure".to_owned(), options, shown, Box::new(|id| app().set("figure", &id)));
    let candidates = || {
        app().settings.with(|settings| {
            settings
                .lab
                .all_settings()
                .filter(|setting| can_be_chosen(setting) && settings.has_effect(setting))
                .map(|setting| setting.key.to_owned())
                .collect()
        })
    };
    let option = |key: String| {
        let label = t(super::controls::in_lab(&format!("setting.{key}")).key).into_any();
        let own = key.clone();
        let toggle = move |on: bool| {
            let keys: Vec<String> = chosen_keys()
                .into_iter()
                .filter(|other| *other != key && other != "none")
                .chain(on.then(|| key.clone()))
                .collect();
            app().set("controls", &if keys.is_empty() { "none".to_owned() } else { keys.join(",") });
        };
        checkbox(label, Signal::derive(move || chosen_keys().contains(&own)), Box::new(toggle))
    };
    let content = [
        labelled("shown-figure", t("ui.figure"), figures),
        each(candidates, option),
        super::widgets::paragraph("help", t("ui.keys")),
    ];
    fold(t("ui.choose"), false.into(), group("chooser", content))
}

pub fn screen() -> AnyView {
    let app = app();
    let is_embedded = untrack(|| app.mode() == Mode::Embed);
    let in_lesson = move || !app.key("lesson").is_empty();
    let way_out = if is_embedded {
        let link = move || {
            let mut scene = Settings::spell_out(&app.scene.get());
            scene.retain(|key| !["mode", "figure"].contains(&key));
            // The frame's storage may be its own, so the data travel as they came.
            address::carried_data().into_iter().for_each(|packed| scene.set("table", &packed));
            format!("{}#{}", address::base(), scene.link())
        };
        view! { <a class="button" href=link target="_blank" rel="noopener">{t("ui.open-in-lab")}</a> }.into_any()
    } else {
        group("buttons", [chooser(), button("leave").class("quiet").on(end)])
    };
    let new_sample = move || button("new-sample").class("quiet").on(move || app.new_sample());
    let actions = [
        when(in_lesson, lessons::steps),
        stage::status(),
        when(move || app.settings.with(Settings::is_generated), new_sample),
        stage::pin_button(),
        way_out,
    ];
    view! {
        <main class="screen" class:embedded=is_embedded>
            <h1 class:unseen=move || !in_lesson()>{move || if in_lesson() { lessons::of_step(|step| Some(&step.question)).get() } else { "Estimator Lab".to_owned() }}</h1>
            {stage::alert()}
            {each(|| stage::chosen_figures().into_iter().take(1).collect(), |id| figure::card(id, figure::Role::Projected))}
            {when(move || app.settings.with(|settings| settings.is_on("study")), || stage::tables(1))}
            {is_embedded.then(stage::notices)}
            {chosen_controls()}
            {group("actions", actions)}
        </main>
    }
    .into_any()
}

/// A clicker sends Page Down and Page Up, or the arrow keys.
pub fn listen(app: App) {
    window_event_listener(leptos::ev::keydown, move |event| {
        let is_elsewhere = event.default_prevented() || event.ctrl_key() || event.meta_key() || event.alt_key();
        if app.mode() != Mode::Present || is_elsewhere || intake::is_typing(&event) || app.dialog.with(Option::is_some)
        {
            return;
        }
        // Outside a lesson, they go through the figures.
        let turn = |by: isize| {
            let ids: Vec<String> =
                app.figures.with(|figures| figures.iter().map(|placed| placed.figure.id.clone()).collect());
            let shown = ids.iter().position(|id| stage::chosen_figures().first() == Some(id));
            match shown.and_then(|place| ids.get(place.checked_add_signed(by)?)) {
                _ if !app.key("lesson").is_empty() => _ = lessons::turn(by),
                next => next.into_iter().for_each(|id| app.set("figure", id)),
            }
        };
        match event.key().as_str() {
            "PageDown" | "ArrowRight" => turn(1),
            "PageUp" | "ArrowLeft" => turn(-1),
            "n" | "N" => app.new_sample(),
            "p" | "P" => stage::pin(),
            "Escape" => end(),
            _ => return,
        }
        event.prevent_default();
    });
}
