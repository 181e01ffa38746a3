//! The sentence that answers the lab's question.

use estimator_lab::scene::Looks;
use estimator_lab::text::Phrase;
use leptos::html::P;
use leptos::prelude::*;

use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::each;
use super::words::catalogue;

pub fn answer(scene: SceneState, results: Results) -> AnyView {
    // An error or a first look has no answer. The earlier one stays, faded, so that the figure does not jump.
    let phrases = Memo::new(move |earlier: Option<&Vec<Phrase>>| {
        let answer = results.live(|report| report.answer(scene.looks.with(Looks::hides_truth)));
        let is_awaited = results.live(|report| report.error.is_some() || !report.is_final());
        match (answer, earlier) {
            (None, Some(earlier)) if is_awaited => earlier.clone(),
            (answer, _) => answer.map(|answer| catalogue().phrases(&answer)).unwrap_or_default(),
        }
    });
    let is_stale = Memo::new(move |_| {
        let is_left_over = results.live(|report| report.findings.is_empty()) && !phrases.with(Vec::is_empty);
        is_left_over || results.is_stale()
    });
    let phrase = move |place: String| {
        let own = Memo::new(move |_| phrases.with(|all| all.get(place.parse::<usize>().ok()?).cloned()));
        let is_stressed = move || own.with(|own| own.as_ref().is_some_and(|own| own.is_stressed));
        view! { <span class:stressed=is_stressed>{move || own.get().map(|own| own.text)}</span> }.into_any()
    };
    // A line more or less would move the figure, and on a phone the slider, from under the pointer.
    let element = NodeRef::<P>::new();
    let held_height = Memo::new(move |_| {
        let held = if scene.is_moving.get() { element.get_untracked() } else { None };
        held.map(|element| format!("{}px", element.get_bounding_client_rect().height()))
    });
    view! {
        <p class="answer" node_ref=element style:height=move || held_height.get().unwrap_or_default()
            class:stale=is_stale class:provisional=move || results.is_provisional()
            aria-disabled=move || is_stale.get().then_some("true")>
            {each(move || (0..phrases.with(Vec::len)).map(|place| place.to_string()).collect(), phrase)}
        </p>
    }
    .into_any()
}
