//! One figure and a few sliders, filling the screen for a lecture or a frame on a course page.

use estimator_lab::data::keys::{SOURCE, Source};
use estimator_lab::scene::{Mode, PageKey};
use estimator_lab::setting::{Control, Group, Setting};
use estimator_lab::study::keys::STUDY;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::controls::controls;
use super::data_panel::data_panel;
use super::figure::{self, Role};
use super::host::host;
use super::parts::Parts;
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{
    Choice, button, checkbox, each, focus, fold, group, is_typing, labelled, paragraph, select, when,
};
use super::words::{in_lab, say, t};
use super::{address, notes, numbers, stage, status};

/// In the link's `controls`: the button that draws a new sample, and an empty list.
const NEW_SAMPLE: &str = "sample";
const NO_CONTROLS: &str = "none";

fn end(Parts { scene, lessons, .. }: Parts) {
    let figure = lessons.step_scene(0).map(|step| step.page(PageKey::Figure).to_owned());
    scene.change([Mode::Lab.enter(), PageKey::Figure.to(&figure.unwrap_or_default())]);
}

fn can_be_chosen(setting: &Setting) -> bool {
    matches!(setting.group, Group::Model | Group::Source | Group::Study)
        && !matches!(setting.control, Control::Variable)
}

/// The keys in the link's `controls` or, without it, the lab's first few sliders.
fn chosen_keys(scene: SceneState) -> Vec<String> {
    let listed = scene.page(PageKey::Controls);
    if !listed.is_empty() {
        return listed.split(',').map(str::to_owned).collect();
    }
    let is_open_slider = |setting: &&Setting| {
        setting.group == Group::Model
            && !setting.is_folded
            && matches!(setting.control, Control::Slider | Control::Family)
    };
    scene.settings.with(|settings| {
        let sliders = settings.in_effect().filter(is_open_slider).take(settings.lab.presented_sliders);
        sliders.map(|setting| setting.key.to_owned()).collect()
    })
}

/// The source among the controls stands for the whole data panel.
pub fn chosen_controls(parts: Parts) -> AnyView {
    let Parts { scene, store, intake, results, .. } = parts;
    let keys = Memo::new(move |_| chosen_keys(scene));
    let has = move |key: &str| keys.with(|keys| keys.iter().any(|chosen| chosen == key));
    let new_sample = move || button("new-sample").class("wide").on(move || scene.new_sample());
    let children = [
        when(move || has(SOURCE.key), move || data_panel(scene, results, store, intake, parts.dialogs)),
        controls(scene, results, move |setting| can_be_chosen(setting) && has(setting.key)),
        when(move || has(NEW_SAMPLE) && scene.mode.get() == Mode::Lesson, new_sample),
    ];
    group("chosen controls", children)
}

fn chooser(scene: SceneState, results: Results) -> AnyView {
    let options = Signal::derive(move || {
        results.board.with(|board| {
            board.figures.iter().map(|placed| Choice::new(&placed.figure.id, say(&placed.figure.title))).collect()
        })
    });
    let shown = Signal::derive(move || results.chosen_figures().into_iter().next().unwrap_or_default());
    let figures = select("shown-figure", options, shown, move |id| scene.change([PageKey::Figure.to(&id)]));
    let candidates = move || {
        scene.settings.with(|settings| {
            settings
                .in_effect()
                .filter(|setting| can_be_chosen(setting))
                .map(|setting| setting.key.to_owned())
                .collect()
        })
    };
    let option = move |key: String| {
        let label = in_lab(scene.lab.get(), &format!("setting.{key}")).into_any();
        let key = StoredValue::new(key);
        let toggle = move |is_on: bool| {
            let mut keys = chosen_keys(scene);
            keys.retain(|other| *other != key.get_value() && other != NO_CONTROLS);
            keys.extend(is_on.then(|| key.get_value()));
            scene.change([PageKey::Controls.to(&if keys.is_empty() {
                NO_CONTROLS.to_owned()
            } else {
                keys.join(",")
            })]);
        };
        checkbox(label, Signal::derive(move || chosen_keys(scene).contains(&key.get_value())), toggle)
    };
    let content =
        [labelled("shown-figure", t("ui.figure"), figures), each(candidates, option), paragraph("help", t("ui.keys"))];
    fold(t("ui.choose"), false.into(), group("chooser", content))
}

/// The frame's storage may be its own, so the data travel as they came.
fn link_to_lab(Parts { scene, intake, .. }: Parts) -> AnyView {
    let link = move || {
        let changes = [Mode::Lab.enter(), PageKey::Figure.reset(), PageKey::Table.to(&intake.carried.get_value())];
        address::of(&scene.get().spelled_out().with(changes))
    };
    view! { <a class="button" href=link target="_blank" rel="noopener">{t("ui.open-in-lab")}</a> }.into_any()
}

pub fn screen(parts: Parts) -> AnyView {
    let Parts { scene, results, driver, lessons, dialogs, .. } = parts;
    let is_embedded = scene.mode.get_untracked() == Mode::Embed;
    let is_lesson = move || !scene.page(PageKey::Lesson).is_empty();
    let way_out = if is_embedded {
        link_to_lab(parts)
    } else {
        group("buttons", [chooser(scene, results), button("leave").class("quiet").on(move || end(parts))])
    };
    let new_sample = move || button("new-sample").class("quiet").on(move || scene.new_sample());
    let actions = [
        when(is_lesson, move || lessons.steps()),
        status::progress(results, driver),
        when(move || scene.value(&SOURCE) == Source::Generated, new_sample),
        stage::pin_button(results),
        way_out,
    ];
    let question = lessons.question();
    let first_figure = move || results.chosen_figures().into_iter().take(1).collect();
    view! {
        <main class="screen" class:embedded=is_embedded tabindex="-1">
            <h1 class:unseen=move || !is_lesson()>{move || if is_lesson() { question.get() } else { "Estimator Lab".to_owned() }}</h1>
            {lessons.failure()}
            {status::stopped(results, driver)}
            {status::alert(scene, results, driver)}
            {each(first_figure, move |id| figure::card(scene, results, dialogs, id, Role::Projected))}
            {when(move || scene.value(&STUDY), move || numbers::tables(scene, results, 1))}
            {notes::notices(scene, results)}
            {chosen_controls(parts)}
            {group("actions", actions)}
        </main>
    }
    .into_any()
}

/// Through a lesson's steps, or else through the figures.
fn turn(Parts { scene, results, lessons, .. }: Parts, steps_on: isize) {
    if !scene.page(PageKey::Lesson).is_empty() {
        return lessons.turn(steps_on);
    }
    let shown = results.chosen_figures().into_iter().next();
    let next = results.board.with(|board| {
        let place = board.figures.iter().position(|placed| Some(&placed.figure.id) == shown.as_ref())?;
        Some(board.figures.get(place.checked_add_signed(steps_on)?)?.figure.id.clone())
    });
    if let Some(id) = next {
        scene.change([PageKey::Figure.to(&id)]);
    }
}

/// A clicker sends Page Down and Page Up, or the arrow keys. A box keeps the letters and arrows until Enter leaves it.
fn press(parts: Parts, event: &KeyboardEvent) {
    let is_in_box = is_typing(event);
    match event.key().as_str() {
        "Enter" if is_in_box => _ = focus("main"),
        "PageDown" => turn(parts, 1),
        "PageUp" => turn(parts, -1),
        "Escape" => end(parts),
        _ if is_in_box => return,
        "ArrowRight" => turn(parts, 1),
        "ArrowLeft" => turn(parts, -1),
        "n" | "N" => parts.scene.new_sample(),
        "p" | "P" => parts.results.toggle_pins(),
        _ => return,
    }
    event.prevent_default();
}

pub fn listen(parts: Parts) {
    let is_presenting = move || parts.scene.mode.get() == Mode::Present;
    window_event_listener(leptos::ev::keydown, move |event| {
        let is_elsewhere = event.default_prevented()
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
            || event.is_composing();
        if is_presenting() && !is_elsewhere && !parts.dialogs.is_open() {
            press(parts, &event);
        }
    });
    // In real full screen the browser takes Esc for itself, and this is all that the page hears of it.
    window_event_listener(leptos::ev::fullscreenchange, move |_| {
        if is_presenting() && document().fullscreen_element().is_none() {
            end(parts);
        }
    });
    Effect::new(move || {
        if !is_presenting() {
            host().full_screen(false);
        }
    });
}
