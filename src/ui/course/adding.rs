//! Adding the scene on the screen to a draft, from the lab.

use estimator_lab::scene::lesson::Lesson;
use estimator_lab::scene::{Mode, PageKey};
use leptos::prelude::*;

use super::draft::current_step;
use crate::ui::app_state::AppState;
use crate::ui::lessons::title_of;
use crate::ui::widgets::{Choice, button, group, labelled, select};
use crate::ui::words::t;

pub fn panel(app: AppState) -> AnyView {
    let AppState { results, lessons, dialogs, .. } = app;
    let shelf = lessons.shelf;
    let has_room = |lesson: &Lesson| lesson.steps.len() < Lesson::MOST_STEPS;
    let drafts = shelf.drafts().into_iter().rev();
    let mut options: Vec<Choice> = drafts
        .filter_map(|entry| {
            Some(Choice::new(&entry.id, title_of(entry.lesson.as_ref().ok().filter(|lesson| has_room(lesson))?)))
        })
        .collect();
    options.push(Choice::new("", t("ui.new-lesson").get()));
    let chosen = RwSignal::new(options[0].value.clone());
    let add = move || {
        let mut step = current_step(app);
        // A view that merely opened by itself is no part of what the lecturer has set up.
        let is_view_chosen =
            !step.scene().page(PageKey::View).is_empty() || results.open_tab.get().is_some_and(|tab| tab.is_asked);
        let figures = if is_view_chosen { results.prominent() } else { results.arrangement.get().leading };
        step.link = step.scene().with([PageKey::Figure.to(&figures.join(",")), PageKey::View.reset()]).link();
        let mut id = chosen.get();
        match id.is_empty() {
            true => id = shelf.add_draft(Lesson::beginning_with(step)),
            false => shelf.edit(&id, |lesson| lesson.steps.push(step)),
        }
        dialogs.close();
        lessons.open(&id, shelf.lesson(&id).map_or(1, |lesson| lesson.steps.len()), Mode::Edit);
    };
    let menu = select("to-lesson", options.into(), chosen.into(), move |id| chosen.set(id));
    let entry = group("entry adding", [menu, button("add-step").on(add)]);
    labelled("to-lesson", t("ui.to-lesson"), entry)
}
