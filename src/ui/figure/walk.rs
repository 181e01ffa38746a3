//! Play, pause and single steps for a figure that holds a sampler's walk.

use std::time::Duration;

use estimator_lab::figure::{Figure, Point, Shape};
use estimator_lab::msg;
use estimator_lab::text::Message;
use leptos::prelude::*;

use super::view::View;
use crate::ui::host;
use crate::ui::widgets::{button, group, paragraph};
use crate::ui::words::{say, t};

/// How many points the walk has after its first, and the proposals that it turned down.
fn walk(figure: &Figure) -> Option<(usize, &[Point])> {
    figure.marks.iter().find_map(|mark| match &mark.shape {
        Shape::Walk { x, rejected, .. } => Some((x.len() - 1, &rejected[..])),
        _ => None,
    })
}

pub fn length(figure: &Figure) -> usize {
    walk(figure).map_or(0, |(length, _)| length)
}

fn step_name(figure: &Figure, walked: usize) -> Option<Message> {
    Some(match walk(figure)?.1.get(walked) {
        Some(proposal) => msg!(if proposal.x.is_nan() { "ui.walked.accepted" } else { "ui.walked.rejected" }, walked),
        // Gibbs updates μ and σ in turn.
        None => msg!("ui.walked", walked.div_ceil(2), if walked % 2 == 1 { "μ | σ" } else { "σ | μ" }),
    })
}

pub fn bar(view: View) -> AnyView {
    let is_playing = RwSignal::new(false);
    let step = move || {
        let last = view.figure.with_untracked(|figure| figure.as_deref().map_or(0, length));
        view.walked.update(|walked| *walked = *walked % last.max(1) + 1);
    };
    Effect::new(move || {
        let pause = Duration::from_millis(if host::prefers_less_motion() { 1000 } else { 220 });
        if is_playing.get()
            && let Ok(timer) = set_interval_with_handle(step, pause)
        {
            on_cleanup(move || timer.clear());
        }
    });
    let progress = Signal::derive(move || {
        let walked = view.walked.get();
        match view.figure.get() {
            Some(figure) if walked > 0 => step_name(&figure, walked).map(|name| say(&name)).unwrap_or_default(),
            _ => String::new(),
        }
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
