//! One setting, bound to the scene that it is in and the results that scale it.

use estimator_lab::msg;
use estimator_lab::report::Hint;
use estimator_lab::setting::Setting;
use estimator_lab::text::Message;
use leptos::prelude::*;

use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::widgets::{
    Button, Choice, button, checkbox, focus, group, help_button, help_label, select, unseen_label, when,
};
use crate::ui::words::{catalogue, said, saying};

#[derive(Clone, Copy)]
pub struct Binding {
    pub scene: SceneState,
    pub results: Results,
    pub setting: &'static Setting,
    pub label: Signal<String>,
    /// In its usual spelling, or as it was typed if it is not valid.
    pub written: Memo<String>,
    pub hint: Memo<Hint>,
    pub shows_help: RwSignal<bool>,
}

impl Binding {
    pub fn new(scene: SceneState, results: Results, setting: &'static Setting) -> Self {
        Self {
            scene,
            results,
            setting,
            label: scene.worded(setting.name()),
            shows_help: RwSignal::new(false),
            written: Memo::new(move |_| setting.tidied(&scene.written(setting))),
            hint: Memo::new(move |_| results.hint(setting)),
        }
    }

    pub fn id(self) -> String {
        format!("set-{}", self.setting.key)
    }

    /// The label, which opens the help.
    pub fn heading(self) -> AnyView {
        [help_label(self.label, self.shows_help), unseen_label(&self.id(), self.label)].into_any()
    }

    pub fn row(self, entries: impl IntoIterator<Item = AnyView>) -> AnyView {
        group("row", [self.heading(), group("entry", entries)])
    }

    /// A box's own label ticks it, so its help needs a button.
    pub fn checkbox_row(self, is_on: Signal<bool>, toggle: impl Fn(bool) + 'static) -> AnyView {
        group("row", [checkbox(self.label.into_any(), is_on, toggle), help_button(self.label, self.shows_help)])
    }

    /// The button shows once there is something to reset.
    pub fn reset_button(self) -> AnyView {
        let Self { scene, setting, label, .. } = self;
        let reset = move || {
            focus(&format!("[id='{}']", self.id()));
            scene.change([setting.reset()]);
        };
        let button =
            move || button("reset").label(saying(move || msg!("ui.reset", label.get()))).class("bare").on(reset);
        when(move || scene.has_set(setting), button)
    }

    pub fn set(self, text: &str) {
        self.scene.change([self.setting.written_as(self.setting.tidied(text))]);
    }

    /// Whether a word such as `auto` stands for the value.
    pub fn is_word(self) -> bool {
        self.written.with(|written| self.setting.words().any(|word| word == written))
    }

    pub fn shows_rules(self) -> bool {
        self.scene.set_by_eye.with(|key| key != self.setting.key)
    }

    /// A setting can have its own wording for a word.
    pub fn own_wording(self, value: &str) -> Option<String> {
        catalogue().get(&format!("word.{}.{value}", self.setting.key)).map(str::to_owned)
    }

    pub fn menu(self, options: Signal<Vec<Choice>>) -> AnyView {
        select(&self.id(), options, self.written.into(), move |value| self.set(&value))
    }

    /// A button for each of the setting's words.
    pub fn word_buttons(self, class: &'static str) -> AnyView {
        let choice = |value: &'static str| {
            Button::labelled(said(Message::word(self.setting.key, value)))
                .pressed(move || self.written.get() == value)
                .disabled(move || self.hint.with(|hint| hint.bars(value)))
                .on(move || self.set(value))
        };
        view! { <div class=class role="group" aria-label=self.label>{self.setting.words().map(choice).collect_view()}</div> }.into_any()
    }
}
