//! A figure's card: its title, legend, tools and caption around the plot.

use crate::ui::displays::formula;
use estimator_lab::engine::Status;
use estimator_lab::figure::export::legend;
use estimator_lab::figure::{Figure, Pen, Shape, kind_of, reading};
use estimator_lab::msg;
use leptos::prelude::*;

use super::view::{Role, View};
use super::{editor, paint, playback};
use crate::ui::dialog::{Dialog, Dialogs};
use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::widgets::{button, dynamic, each, effect, group, help_button, paragraph, swatch, when};
use crate::ui::words::{catalogue, say, saying};

#[derive(Clone, PartialEq)]
struct LegendEntry {
    text: String,
    pen: Pen,
    /// Without its numbers, which would make the entry change with every frame.
    shape: Option<Shape>,
}

fn legend_entries(figure: &Figure) -> Vec<LegendEntry> {
    let bare = |shape: &Shape| match shape {
        Shape::Points { .. } => Some(Shape::Points { x: Vec::new(), y: Vec::new() }),
        Shape::Band { .. } | Shape::Tiles(_) | Shape::Span(..) => Some(Shape::Tiles(Vec::new())),
        _ => None,
    };
    legend(figure, &catalogue())
        .into_iter()
        .filter(|(text, _)| figure.toggles.iter().all(|toggle| toggle.name != *text))
        .map(|(text, mark)| LegendEntry { text, pen: mark.pen, shape: bare(&mark.shape) })
        .collect()
}

/// Each entry is rebuilt only when it changes, as the others would cost a drag its frames.
fn legend_items(view: View) -> AnyView {
    let entries = Memo::new(move |_| view.figure.get().map(|figure| legend_entries(&figure)).unwrap_or_default());
    let item = move |place: String| {
        let entry = Memo::new(move |_| entries.with(|entries| entries.get(place.parse::<usize>().ok()?).cloned()));
        let text = move || entry.with(|entry| entry.as_ref().map(|entry| entry.text.clone()));
        let look = Memo::new(move |_| entry.get().map(|entry| (entry.pen, entry.shape)));
        let sample = dynamic(move || look.get().map(|(pen, shape)| swatch(pen, shape.as_ref())).into_any());
        let is_on_curve = move || text().is_some_and(|text| view.on_curves.with(|placed| placed.contains(&text)));
        view! { <li class:on-curve=is_on_curve>{sample}{text}</li> }.into_any()
    };
    each(move || (0..entries.with(Vec::len)).map(|place| place.to_string()).collect(), item)
}

/// The groups, each a button that hides or shows it.
fn legend_toggles(view: View) -> AnyView {
    let toggles = Memo::new(move |_| view.figure.get().map(|figure| figure.toggles.clone()).unwrap_or_default());
    let item = move |name: String| {
        let text = name.clone();
        let toggle = Memo::new(move |_| toggles.with(|all| all.iter().find(|toggle| toggle.name == name).cloned()));
        view! {
            <li><button type="button" aria-pressed=move || toggle.get().is_some_and(|toggle| toggle.is_on).to_string()
                on:click=move |_| view.scene.change(toggle.get().map(|toggle| toggle.change))>
                {move || toggle.get().map(|toggle| swatch(toggle.pen, None))}{text}
            </button></li>
        }
        .into_any()
    };
    each(move || toggles.get().into_iter().map(|toggle| toggle.name).collect(), item)
}

/// Only settled results are put into words: a screen reader cannot follow a drag.
fn summary(view: View) -> Memo<String> {
    Memo::new(move |earlier: Option<&String>| {
        if matches!(view.results.status.get(), Status::Working(_)) || view.scene.is_moving.get() {
            return earlier.cloned().unwrap_or_default();
        }
        let drawn = view.figure.get().zip(view.scales.get());
        drawn.map(|(figure, scales)| reading::summary(&figure, scales.x, &catalogue())).unwrap_or_default()
    })
}

pub fn card(scene: SceneState, results: Results, dialogs: Dialogs, id: String, role: Role) -> AnyView {
    let view = View::new(scene, results, id.clone(), role);
    let id = StoredValue::new(id);
    let standing = Memo::new(move |earlier| view.visibility.hold(earlier, || id.with_value(|id| results.standing(id))));
    // A figure that was left over from other data would lend its scale to a new point.
    let is_left_over = move || view.results.error().is_some() && standing.get().is_stale;
    let is_editable = move || view.has(|figure| figure.editable.is_some()) && !is_left_over();
    effect(move || (view.is_editing.get() && !is_editable()).then(|| view.is_editing.set(false)));
    let title = view.says(|figure| figure.title.clone());
    let edit = move || {
        button("edit")
            .class("bare")
            .pressed(move || view.is_editing.get())
            .on(move || view.is_editing.update(|is_on| *is_on = !*is_on))
    };
    let options =
        button("options").label(saying(move || msg!("ui.figure-options", title.get()))).class("bare").on(move || {
            if let Some(drawn) = view.scales.get() {
                dialogs.open(Dialog::Figure { id: id.get_value(), drawn });
            }
        });
    let explains = RwSignal::new(false);
    let is_leading = matches!(role, Role::Large | Role::Projected);
    let help = is_leading.then(|| help_button(title, explains));
    let tools = group("tools", [when(move || role != Role::Small && is_editable(), edit), help.into_any(), options]);
    view! {
        <figure class="card" class:small=role == Role::Small data-figure=id.get_value() class:explained=explains
            class:stale=move || standing.get().is_stale class:provisional=move || standing.get().is_provisional>
            <div class="title"><h2>{title}</h2><ul class="legend">{legend_toggles(view)}{legend_items(view)}</ul></div>
            {(role != Role::Beneath).then(|| working(results, id.get_value()))}
            {paint::surface(view, role, title)}
            // These come after the plot, whose focus brings them into sight.
            {tools}
            {when(move || view.is_editing.get(), move || editor::bar(view))}
            {when(move || view.has(|figure| figure.film.is_some()), move || playback::bar(view))}
            <figcaption>
                <span class="caption">{view.says(|figure| figure.caption.clone())}</span>
                <span class="unseen" aria-live=(role != Role::Small).then_some("polite")>{summary(view)}</span>
            </figcaption>
        </figure>
    }
    .into_any()
}

/// Small figures side by side. Of several of one kind, only the first has a caption.
pub fn gallery(scene: SceneState, results: Results, dialogs: Dialogs, ids: Signal<Vec<String>>) -> AnyView {
    let ids = Memo::new(move |_| ids.get());
    let item = move |id: String| {
        let own = id.clone();
        let is_repeat = move || ids.with(|ids| ids.iter().find(|other| kind_of(other) == kind_of(&own)) != Some(&own));
        view! { <div class:repeat=is_repeat>{card(scene, results, dialogs, id, Role::Small)}</div> }.into_any()
    };
    group("gallery", [each(move || ids.get(), item)])
}

/// The formula that belongs to this figure, with the current numbers in it.
fn working(results: Results, id: String) -> AnyView {
    let working =
        Memo::new(move |_| results.with(|report| report.workings.iter().find(|own| own.figure == id).cloned()));
    dynamic(move || working.get().map(|own| formula(&[&own.name], &own.numbers, own.ink)).into_any())
}

/// What stands beside a figure that has a view to itself.
pub fn explanation(results: Results, id: String) -> AnyView {
    let working = working(results, id.clone());
    let caption = Memo::new(move |_| results.placed(&id, |placed| say(&placed.figure.caption)).unwrap_or_default());
    view! { <div class:stale=move || results.is_stale()>{working}</div>{paragraph("caption", caption)} }.into_any()
}
