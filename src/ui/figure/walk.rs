//! Play, pause and single steps for a figure that holds a sampler's walk.

use std::time::Duration;

use estimator_lab::figure::{Figure, Shape};
use estimator_lab::msg;
use leptos::prelude::*;

use super::view::View;
use crate::ui::host;
use crate::ui::widgets::{button, group, paragraph};
use crate::ui::words::{say, t};

pub fn length(figure: &Figure) -> usize {
    figure
        .marks
        .iter()
        .find_map(|mark| if let Shape::Walk { x, .. } = &mark.shape { Some(x.len() - 1) } else { None })
        .unwrap_or(0)
}

pub fn bar(view: View) -> AnyView {
    let is_playing = RwSignal::new(false);
    let step = move || {
        let last = view.figure.with_untracked(|figure| figure.as_deref().map_or(0, length));
        view.walked.update(|walked| *walked = *walked % last.max(1) + 1);
    };
    Effect::new(move || {
        let pause = Duration::from_millis(if host::matches("(prefers-reduced-motion: reduce)") { 1000 } else { 220 });
        if is_playing.get()
            && let Ok(timer) = set_interval_with_handle(step, pause)
        {
            on_cleanup(move || timer.clear());
        }
    });
    // The chain updates μ and σ in turn.
    let progress = Signal::derive(move || match view.walked.get() {
        0 => String::new(),
        walked => say(&msg!("ui.walked", walked.div_ceil(2), if walked % 2 == 1 { "μ | σ" } else { "σ | μ" })),
    });
    let buttons = [
        button(Signal::derive(move || if is_playing.get() { "pause" } else { "play" }))
            .on(move || is_playing.update(|on| *on = !*on)),
        button("step").on(step),
        button("reset").label(t("ui.rewind")).class("bare").on(move || view.walked.set(0)),
        paragraph("help", progress),
    ];
    group("bar", buttons)
}
