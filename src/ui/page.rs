//! The screen for each mode, and where the focus goes when one replaces another.

use estimator_lab::scene::Mode;
use leptos::prelude::*;

use super::app_state::AppState;
use super::loading::{self, lazy_screen, with_screens};
use super::widgets::{dynamic, focus, when};
use super::{address, course, header, modal, present, screens, side, stage, toast, views, words};

fn lab(app: AppState) -> AnyView {
    view! { <main class="lab" tabindex="-1">{stage::lead(app)} {side::side(app)} {views::views(app)}</main> }.into_any()
}

fn lesson(app: AppState, panel: fn(AppState) -> AnyView) -> AnyView {
    view! { <main class="lab lesson" tabindex="-1">{stage::lead(app)} {panel(app)} {stage::lesson_details(app)}</main> }
        .into_any()
}

pub fn page(app: AppState) -> impl IntoView {
    let AppState { scene, store, dialogs, .. } = app;
    present::listen(app);
    Effect::new(move |earlier: Option<Mode>| {
        let mode = scene.mode.get();
        if let Some(earlier) = earlier {
            with_screens(move || request_animation_frame(move || rescue_focus(earlier)));
        }
        mode
    });
    let screen = dynamic(move || {
        let mode = scene.mode.get();
        untrack(|| match mode {
            Mode::Lab => lab(app),
            Mode::Lesson => lazy_screen(move || lesson(app, course::panel::panel)),
            Mode::Edit => lazy_screen(move || lesson(app, course::editor::panel)),
            Mode::Lessons => lazy_screen(move || course::index::screen(app)),
            Mode::Answers => lazy_screen(move || course::hand_in::screen(app)),
            Mode::Class => lazy_screen(move || course::class::screen(app)),
            Mode::Present | Mode::Embed => lazy_screen(move || present::screen(app)),
        })
    });
    let said = move || {
        let message = toast::current()?;
        (!dialogs.is_open()).then(|| view! { <p>{words::say(&message)}</p> })
    };
    // It is the way out of a presentation that has yet to load.
    let has_header = move || match scene.mode.get() {
        Mode::Present | Mode::Embed => !screens::has_screens(),
        Mode::Answers => !address::is_in_frame(),
        _ => true,
    };
    view! {
        {when(has_header, move || header::header(scene, store, dialogs))}
        {screen}
        {modal::modal(app)}
        <div class="toast" role="status">{loading::notice()}{said}</div>
    }
}

/// Moves the focus if the element that had it went with the `earlier` screen.
fn rescue_focus(earlier: Mode) {
    let is_lost = document().active_element().is_none_or(|element| element.tag_name() == "BODY");
    let landings = [if earlier == Mode::Present { "button.present" } else { ".lesson .side h2" }, "main"];
    if is_lost {
        _ = landings.into_iter().find_map(focus);
    }
}
