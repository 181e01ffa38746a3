//! A step's question, as the student answers it.

use estimator_lab::engine::Grader;
use estimator_lab::msg;
use estimator_lab::report::Report;
use estimator_lab::scene::lesson::{Answer, Ask, AskKind, Verdict, Wording};
use estimator_lab::scene::{Looks, Mode, Scene};
use estimator_lab::text::{Note, Outcome, write_number};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::student::awaits_name;
use crate::ui::app_state::AppState;
use crate::ui::host::client;
use crate::ui::lessons::Position;
use crate::ui::widgets::{Button, button, dynamic, each, group, is_typing, paragraph, text_area, text_box, when};
use crate::ui::words::{language, said, t};

const NUMBER_BOX: &str = "answer";

#[derive(Clone, Copy)]
struct Question {
    app: AppState,
    at: StoredValue<Position>,
    ask: StoredValue<Ask>,
    /// Why the last answer could not be judged.
    fault: RwSignal<Option<Note>>,
    is_checking: RwSignal<bool>,
    /// A later try at a slider, which is not handed in.
    practice: RwSignal<Option<Answer>>,
}

impl Question {
    fn answer(self) -> Answer {
        let found = self.at.with_value(|at| self.app.lessons.shelf.homework(&at.id).answers.remove(&at.number));
        found.unwrap_or_default()
    }

    /// The scene that an answer is checked on.
    fn asked_on(self) -> Scene {
        let Position { id, lesson, number } = self.at.get_value();
        let homework = untrack(|| self.app.lessons.shelf.homework(&id));
        let screen = self.app.scene.now().by_itself();
        let asked = lesson.asked_on(number, homework.sample_name(), &screen);
        // The screen may have pins and limits besides.
        asked.filter(|asked| !asked.computes_as(&screen)).unwrap_or(screen)
    }

    fn store(self, answer: Answer) {
        let Position { id, number, .. } = self.at.get_value();
        self.app.lessons.shelf.edit_homework(&id, |homework| _ = homework.answers.insert(number, answer));
    }

    fn reveal_truth(self) {
        if self.app.scene.looks.with_untracked(Looks::hides_truth) {
            self.app.scene.change([Looks::hiding_truth(false)]);
        }
    }

    fn record(self, text: String, verdict: Option<Verdict>) {
        if verdict.is_some() {
            self.reveal_truth();
        }
        self.store(Answer { text, verdict, link: self.app.scene.now().by_itself().link() });
    }

    async fn verdict(self, text: &str, asked: &Scene) -> Outcome<Option<Verdict>> {
        let AppState { scene, results, store, .. } = self.app;
        let ask = self.ask.get_value();
        let at_hand = if results.is_complete.get_untracked() { scene.to_compute.get_untracked() } else { None };
        let at_hand = at_hand.map(|scene| (scene, untrack(|| results.with(Report::clone))));
        let marker = Grader::new(client(), store.for_scene(asked).await?.into_iter().collect());
        if let Some((scene, report)) = at_hand {
            _ = marker.learn(&ask, &scene, &report);
        }
        marker.verdict(&ask, text, asked).await
    }

    /// A slider's verdict gives the best place away, so later tries are only for practice.
    fn check(self, text: String) {
        let asked = self.asked_on();
        self.is_checking.set(true);
        spawn_local(async move {
            let outcome = self.verdict(&text, &asked).await;
            let is_still_asked = self.is_checking.try_set(false).is_none() && self.asked_on().computes_as(&asked);
            if !is_still_asked {
                return;
            }
            self.fault.set(outcome.clone().err());
            let Ok(verdict) = outcome else { return };
            let answer = Answer { text, verdict, link: asked.with([Looks::hiding_truth(false)]).link() };
            let earlier = untrack(|| self.answer());
            match earlier.verdict {
                Some(Verdict::Near { .. }) => self.practice.set(Some(answer)),
                _ if self.ask.with_value(|ask| ask.kind) == AskKind::Number && earlier.text.trim() != answer.text => {}
                _ => {
                    self.reveal_truth();
                    self.store(answer);
                }
            }
        });
    }

    /// Calls `moved` whenever the student has changed the scene of this step.
    fn on_change(self, moved: impl Fn() + 'static) {
        let AppState { scene, lessons, .. } = self.app;
        Effect::new(move |has_run: Option<()>| {
            if scene.is_moving.get() {
                return;
            }
            scene.get();
            let is_here = untrack(|| lessons.has(|at| self.at.with_value(|own| own == at)));
            let is_working = matches!(scene.mode.get_untracked(), Mode::Lesson | Mode::Embed);
            // Only after a change here: two tabs would otherwise take turns for ever.
            if has_run.is_some() && is_here && is_working {
                untrack(&moved);
            }
        });
    }

    fn is_waiting(self) -> bool {
        !self.app.results.is_complete.get()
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

    /// A text answer is handed in with the scene as the student leaves it.
    fn text(self) -> AnyView {
        self.on_change(move || {
            let answer = self.answer();
            if !answer.text.is_empty() && answer.link != self.app.scene.now().by_itself().link() {
                self.record(answer.text, None);
            }
        });
        let label = view! { <span class="unseen">{t("ui.your-answer")}</span> }.into_any();
        text_area(label, &self.answer().text, 4, move |text| self.record(text, None))
    }

    fn number(self) -> AnyView {
        let typed = Signal::derive(move || self.answer().text);
        let check = move || self.check(typed.get_untracked().trim().to_owned());
        // Not on leaving the box: a verdict would move the button that is being pressed.
        let pressed = move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && is_typing(&event) && !self.is_waiting() {
                check();
            }
        };
        // It is stored at every keystroke, so the box is never written back to.
        let entry = text_box(NUMBER_BOX.to_owned(), t("ui.your-answer"), typed.get_untracked().into(), |_| {});
        let check = button("check").disabled(move || self.is_waiting()).on(check);
        view! { <div class="row" on:keydown=pressed on:input=move |event| self.record(event_target_value(&event), None)>{entry}{check}</div> }.into_any()
    }

    fn eye(self) -> AnyView {
        let scene = self.app.scene;
        let key = move || self.ask.with_value(|ask| ask.setting.clone());
        let written = move |scene: &Scene| Some(scene.written(scene.lab_or_first().setting(&key())?).to_owned());
        let is_open = move || self.answer().verdict.is_none();
        Effect::new(move || scene.set_by_eye.set(if is_open() { key() } else { String::new() }));
        on_cleanup(move || scene.set_by_eye.set(String::new()));
        self.on_change(move || {
            let at_start = self.at.with_value(|at| written(&at.step().scene()));
            let text = written(&scene.now()).filter(|text| text.parse::<f64>().is_ok());
            let is_new = |text: &String| is_open() && *text != self.answer().text && Some(text) != at_start.as_ref();
            if let Some(text) = text.filter(is_new) {
                self.record(text, None);
            }
        });
        let check = move || self.check(written(&scene.now()).unwrap_or_default());
        let best = move || {
            let Some(Verdict::Near { best, .. }) = self.answer().verdict else { return None };
            Some(scene.lab.get().setting(&self.ask.get_value().setting)?.written_as(write_number(best)))
        };
        let name = Signal::derive(move || if self.is_checking.get() { "searching" } else { "how-near" });
        let buttons = [
            button(name).disabled(move || self.is_waiting() || self.is_checking.get()).on(check),
            when(move || best().is_some(), move || button("show-best").on(move || scene.change(best()))),
        ];
        group("buttons", buttons)
    }

    /// On what the verdict is of, where that is not what is on the screen.
    fn remarks(self) -> AnyView {
        let scene = self.app.scene;
        if self.practice.with(Option::is_some) {
            return paragraph("help", said(msg!("ui.first-try-counts", self.answer().text)));
        }
        let is_elsewhere = move || {
            self.answer().verdict == Some(Verdict::Wrong)
                && self.ask.with_value(|ask| ask.kind == AskKind::Number)
                && !Scene::parse(&self.answer().link).computes_as(&scene.get())
        };
        let go_there = move || button("show-asked").on(move || self.app.lessons.turn(0));
        when(is_elsewhere, move || group("note", [paragraph("", t("ui.checked-elsewhere")), go_there()]))
    }

    fn view(self) -> AnyView {
        let entry = match self.ask.with_value(|ask| ask.kind) {
            AskKind::Choice => self.choice(),
            AskKind::Number => self.number(),
            AskKind::Eye => self.eye(),
            AskKind::Text => self.text(),
        };
        let shown = move || judgement(&self.practice.get().unwrap_or_else(|| self.answer()));
        let verdict = dynamic(move || match (self.fault.get(), shown()) {
            (Some(fault), _) => paragraph("note error", said(fault.message)),
            (None, Some(verdict)) => group("", [verdict, self.remarks(), paragraph("help", t("ui.for-practice"))]),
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

pub fn ask(app: AppState) -> AnyView {
    let question = move |_| {
        let at = app.lessons.position()?;
        let ask = StoredValue::new(at.step().ask.clone()?);
        let (fault, is_checking, practice) = Default::default();
        Some(Question { app, at: StoredValue::new(at), ask, fault, is_checking, practice }.view())
    };
    let keys = move || if awaits_name(app.lessons) { Vec::new() } else { app.lessons.step_key() };
    each(keys, move |key| question(key).into_any())
}
