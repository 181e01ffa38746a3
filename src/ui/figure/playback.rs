//! Play, pause and single steps for the figures that hold a film of a sampler. They all show the same iteration.

use std::time::Duration;

use estimator_lab::figure::Shot;
use estimator_lab::msg;
use leptos::prelude::*;

use super::view::View;
use crate::ui::host;
use crate::ui::widgets::{Choice, button, group, paragraph, select, unseen_label, when};
use crate::ui::words::{say, t};

/// Each speed with the milliseconds that an iteration stays in view.
const SPEEDS: [(&str, u64); 3] = [("slow", 1000), ("medium", 250), ("fast", 35)];

fn controls(view: View) -> AnyView {
    let frame = view.results.frame;
    let is_playing = RwSignal::new(false);
    let speed = RwSignal::new(SPEEDS[usize::from(!host::prefers_less_motion())].0.to_owned());
    let step = move || {
        let length =
            view.figure.with_untracked(|figure| figure.as_ref()?.film.as_ref().map(|film| film.length())).unwrap_or(1);
        let next = frame.get_untracked().map_or(1, |frame| frame % length + 1);
        frame.set(Some(next));
        if next == length {
            is_playing.set(false);
        }
    };
    Effect::new(move || {
        let pause = SPEEDS.iter().find(|(name, _)| *name == speed.get()).map_or(0, |&(_, pause)| pause);
        if is_playing.get()
            && let Ok(timer) = set_interval_with_handle(step, Duration::from_millis(pause))
        {
            on_cleanup(move || timer.clear());
        }
    });
    on_cleanup(move || frame.set(None));
    let speeds = Signal::derive(|| {
        SPEEDS.iter().map(|(name, _)| Choice::new(name, say(&msg!(format!("speed.{name}"))))).collect()
    });
    [
        button(Signal::derive(move || if is_playing.get() { "pause" } else { "play" }))
            .on(move || is_playing.update(|on| *on = !*on)),
        button("step").on(step),
        button("reset").label(t("ui.rewind")).class("bare").on(move || frame.set(Some(0))),
        unseen_label("film-speed", t("ui.speed")),
        select("film-speed", speeds, speed.into(), move |name| speed.set(name)),
    ]
    .into_any()
}

/// The first figure of draws on the page has the buttons, and every figure its own commentary.
pub fn bar(view: View) -> AnyView {
    let has_buttons = move || {
        let shows_draws = |id: &String| {
            view.results.placed(id, |placed| placed.figure.film.as_ref().is_some_and(|film| film.shot != Shot::Trace))
        };
        let first = view.results.prominent().into_iter().find(|id| shows_draws(id) == Some(true));
        view.has(|figure| first.as_ref().map_or(shows_draws(&figure.id) == Some(true), |first| *first == figure.id))
    };
    let commentary = Signal::derive(move || {
        let said = view.figure.with(|figure| {
            let film = figure.as_ref()?.film.as_ref()?;
            let frame = view.results.frame.get().or((film.shot == Shot::Trace).then_some(film.length()))?;
            film.commentary.get(frame.min(film.length()).checked_sub(1)?).map(say)
        });
        said.unwrap_or_default()
    });
    group("bar film", [when(has_buttons, move || controls(view)), paragraph("help", commentary)])
}
