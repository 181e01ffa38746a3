//! A step's question, as the student answers it.

use estimator_lab::engine::Contest;
use estimator_lab::report::Report;
use estimator_lab::scene::lesson::{Answer, Ask, AskKind, Verdict, Wording};
use estimator_lab::scene::{Looks, Mode};
use estimator_lab::text::{Note, Outcome, write_number};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::host::client;
use crate::ui::lessons::{Lessons, Position};
use crate::ui::parts::Parts;
use crate::ui::widgets::{Button, button, dynamic, each, group, labelled, paragraph, text_area, text_box, when};
use crate::ui::words::{language, said, t};

const NUMBER_BOX: &str = "answer";

#[derive(Clone, Copy)]
struct Question {
    parts: Parts,
    at: StoredValue<Position>,
    ask: StoredValue<Ask>,
    /// Why the last answer could not be judged.
    fault: RwSignal<Option<Note>>,
}

impl Question {
    fn answer(self) -> Answer {
        let found = self.at.with_value(|at| self.parts.lessons.shelf.homework(&at.id).answers.remove(&at.number));
        found.unwrap_or_default()
    }

    fn record(self, text: String, verdict: Option<Verdict>) {
        let Position { id, number, .. } = self.at.get_value();
        let scene = self.parts.scene;
        if verdict.is_some() && scene.looks.with_untracked(Looks::hides_truth) {
            scene.change([Looks::hiding_truth(false)]);
        }
        let answer = Answer { text, verdict, link: scene.now().by_itself().link() };
        self.parts.lessons.shelf.edit_homework(&id, |homework| _ = homework.answers.insert(number, answer));
    }

    fn judged(self, outcome: Outcome<(String, Verdict)>) {
        self.fault.set(outcome.map(|(text, verdict)| self.record(text, Some(verdict))).err());
    }

    fn is_waiting(self) -> bool {
        !self.parts.results.is_complete.get()
    }

    fn choice(self) -> AnyView {
        let ask = self.ask.get_value();
        let option = |(number, wording): (usize, &Wording)| {
            let verdict = ask.judge_choice(number);
            Button::labelled(wording.in_language(language()).to_owned().into())
                .pressed(move || self.answer().text == number.to_string())
                .on(move || self.record(number.to_string(), verdict))
        };
        group("options", (1..).zip(&ask.options).map(option))
    }

    /// It is handed in with the scene as the student leaves it.
    fn text(self) -> AnyView {
        let Parts { scene, lessons, .. } = self.parts;
        Effect::new(move |has_run: Option<()>| {
            if scene.is_moving.get() {
                return;
            }
            let link = scene.get().by_itself().link();
            let answer = untrack(|| self.answer());
            let is_here = untrack(|| lessons.has(|at| self.at.with_value(|own| own == at)));
            let is_working = matches!(scene.mode.get_untracked(), Mode::Lesson | Mode::Embed);
            // Only after a change here: two tabs would otherwise take turns for ever.
            if has_run.is_some() && is_here && is_working && !answer.text.is_empty() && answer.link != link {
                self.record(answer.text, None);
            }
        });
        let label = view! { <span class="unseen">{t("ui.your-answer")}</span> }.into_any();
        text_area(label, &self.answer().text, 4, move |text| self.record(text, None))
    }

    fn number(self) -> AnyView {
        let typed = Signal::derive(move || self.answer().text);
        let check = move || {
            let verdict = self.parts.results.with(|report| self.ask.get_value().judge_number(&typed.get(), report));
            self.judged(verdict.map(|verdict| (typed.get(), verdict)));
        };
        let enter = move |text: String| {
            self.record(text, None);
            if !self.is_waiting() {
                check();
            }
        };
        // It is stored at every keystroke, so the box is never written back to.
        let entry = text_box(NUMBER_BOX.to_owned(), t("ui.your-answer"), typed.get_untracked().into(), enter);
        let check = button("check").disabled(move || self.is_waiting()).on(check);
        view! { <div class="row" on:input=move |event| self.record(event_target_value(&event), None)>{entry}{check}</div> }.into_any()
    }

    async fn judge_by_eye(self) -> Outcome<(String, Verdict)> {
        let Parts { scene, results, store, .. } = self.parts;
        let ask = self.ask.get_value();
        let report = untrack(|| results.with(Report::clone));
        let scene = scene.to_compute.get_untracked().unwrap_or_default();
        let contest = Contest { ask: &ask, own: store.for_scene(&scene).await?, scene: &scene, report: &report };
        contest.judge(client()).await.map(|(given, verdict)| (write_number(given), verdict))
    }

    fn eye(self) -> AnyView {
        let scene = self.parts.scene;
        let is_searching = RwSignal::new(false);
        let check = move || {
            is_searching.set(true);
            let asked = scene.to_compute.get_untracked();
            spawn_local(async move {
                let outcome = self.judge_by_eye().await;
                let is_still_asked = is_searching.try_set(false).is_none();
                if is_still_asked && asked == scene.to_compute.get_untracked() {
                    self.judged(outcome);
                }
            });
        };
        let best = move || {
            let Some(Verdict::Near { best, .. }) = self.answer().verdict else { return None };
            Some(scene.lab.get().setting(&self.ask.get_value().setting)?.written_as(write_number(best)))
        };
        let name = Signal::derive(move || if is_searching.get() { "searching" } else { "how-near" });
        let buttons = [
            button(name).disabled(move || self.is_waiting() || is_searching.get()).on(check),
            when(move || best().is_some(), move || button("show-best").on(move || scene.change(best()))),
        ];
        group("buttons", buttons)
    }

    fn view(self) -> AnyView {
        let entry = match self.ask.with_value(|ask| ask.kind) {
            AskKind::Choice => self.choice(),
            AskKind::Number => self.number(),
            AskKind::Eye => self.eye(),
            AskKind::Text => self.text(),
        };
        let verdict = dynamic(move || match (self.fault.get(), judgement(&self.answer())) {
            (Some(fault), _) => paragraph("note error", said(fault.message)),
            (None, Some(verdict)) => group("", [verdict, paragraph("help", t("ui.for-practice"))]),
            (None, None) => ().into_any(),
        });
        view! {
            <div class="passage ask" role="group" aria-label=t("ui.your-answer")>
                <h3>{t("ui.your-answer")}</h3>{entry}<div role="status">{verdict}</div>
            </div>
        }
        .into_any()
    }
}

pub fn judgement(answer: &Answer) -> Option<AnyView> {
    let class = if answer.verdict == Some(Verdict::Wrong) { "note" } else { "note good" };
    Some(paragraph(class, said(answer.judgement()?)))
}

fn awaits_name(lessons: Lessons) -> bool {
    lessons.has(|at| at.lesson.personal && lessons.shelf.homework(&at.id).name.is_empty())
}

pub fn ask(parts: Parts) -> AnyView {
    let question = move |_| {
        let at = parts.lessons.position()?;
        let ask = StoredValue::new(at.step().ask.clone()?);
        Some(Question { parts, at: StoredValue::new(at), ask, fault: RwSignal::default() }.view())
    };
    let keys = move || if awaits_name(parts.lessons) { Vec::new() } else { parts.lessons.step_key() };
    each(keys, move |key| question(key).into_any())
}

pub fn name_box(lessons: Lessons) -> AnyView {
    let id = move || lessons.position().map(|at| at.id).unwrap_or_default();
    let name = Signal::derive(move || lessons.shelf.homework(&id()).name);
    let enter = move |name: String| {
        let is_personal = lessons.has(|at| at.lesson.personal);
        lessons.shelf.edit_homework(&id(), |homework| homework.rename(name, is_personal));
        if is_personal {
            lessons.shelf.revision.update(|revision| *revision += 1);
            lessons.turn(0);
        }
    };
    let entry = group("entry", [text_box("student".to_owned(), t("ui.your-name"), name, enter)]);
    labelled("student", t("ui.your-name"), entry)
}

/// In a lesson that gives each student a sample of their own.
pub fn own_sample(Parts { lessons, .. }: Parts) -> AnyView {
    let content = move || {
        let plea = when(move || awaits_name(lessons), || paragraph("note", t("ui.name-for-sample")));
        group("controls", [name_box(lessons), plea])
    };
    when(move || lessons.has(|at| at.lesson.personal), content)
}
