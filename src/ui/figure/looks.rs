//! The boxes that dress a figure for a report.

use std::sync::Arc;

use estimator_lab::figure::{Axis, Figure, Series, export};
use estimator_lab::msg;
use estimator_lab::scene::LookSetting;
use estimator_lab::setting::{Words, read_number};
use estimator_lab::text::{Message, write_number};
use leptos::prelude::*;

use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::widgets::{button, checkbox, group, labelled, paragraph, swatch, text_box};
use crate::ui::words::{said, say, t};

#[derive(Clone, Copy)]
struct LooksEditor {
    scene: SceneState,
    /// The figure's id.
    id: StoredValue<String>,
}

impl LooksEditor {
    fn set(self, part: &LookSetting, value: &str) {
        self.scene.change([part.to(&self.id.get_value(), value)]);
    }

    /// It shows the figure's `own` words until others are typed, and again when it is emptied.
    fn words(self, part: LookSetting, label: Signal<String>, own: Message) -> AnyView {
        let key = part.key(&self.id.get_value());
        let part = StoredValue::new(part);
        let given =
            move || self.scene.looks.with(|looks| Some(looks.get(&self.id.get_value(), &part.get_value())?.to_owned()));
        let text = Signal::derive(move || given().unwrap_or_else(|| say(&own)));
        text_box(key, label, text, move |text| self.set(&part.get_value(), &text))
    }

    fn row(self, part: LookSetting, label: &'static str, own: &Message) -> AnyView {
        labelled(&part.key(&self.id.get_value()), t(label), self.words(part, t(label), own.clone()))
    }

    fn series(self, Series { id, label, mark }: Series) -> AnyView {
        let name = view! { <span class="unseen">{said(msg!("ui.show-marks", label.clone()))}</span>{swatch(mark.pen, Some(&mark.shape))} };
        let own = id.clone();
        let is_shown = Signal::derive(move || !self.scene.looks.with(|looks| looks.hides(&self.id.get_value(), &own)));
        let words = self.words(LookSetting::Name(id.clone()), said(msg!("ui.name-marks", label.clone())), label);
        let show = move |is_on: bool| self.set(&LookSetting::Hidden(id.clone()), if is_on { "" } else { true.word() });
        group("row", [checkbox(name.into_any(), is_shown, show), words])
    }

    fn side(self, part: LookSetting, label: &'static str) -> AnyView {
        let key = part.key(&self.id.get_value());
        let is_width = part == LookSetting::Width;
        let pixels = Signal::derive(move || {
            let size = self.scene.looks.with(|looks| looks.size(&self.id.get_value()));
            write_number(if is_width { size.x } else { size.y })
        });
        let enter = move |text: String| {
            let pixels = read_number(&text).filter(|pixels| pixels.is_finite());
            self.set(
                &part,
                &pixels.map(|pixels| write_number(export::SIDES.clamp(pixels).round())).unwrap_or_default(),
            );
        };
        labelled(&key, t(label), text_box(key.clone(), t(label), pixels, enter))
    }
}

pub fn logarithms(scene: SceneState, id: String, figure: Signal<Arc<Figure>>) -> AnyView {
    let editor = LooksEditor { scene, id: StoredValue::new(id) };
    let choice = |side: char, label: &'static str, axis: fn(&Figure) -> &Axis| {
        let is_log = Signal::derive(move || axis(&figure.get()).log);
        let choose = move |is_on: bool| editor.set(&LookSetting::Log(side), is_on.word());
        axis(&figure.get()).can_be_log().then(|| checkbox(t(label).into_any(), is_log, choose)).into_any()
    };
    group("levels", [choice('x', "ui.log-x", |figure| &figure.x), choice('y', "ui.log-y", |figure| &figure.y)])
}

pub fn fields(scene: SceneState, results: Results, id: String) -> AnyView {
    let Some(plain) = results.plain_figure(&id) else { return ().into_any() };
    let editor = LooksEditor { scene, id: StoredValue::new(id) };
    let resets = move || scene.looks.with(|looks| looks.resets(&editor.id.get_value()));
    let parts = [
        editor.row(LookSetting::Title, "ui.figure-title", &plain.title),
        editor.row(LookSetting::Label('x'), "ui.x-label", &plain.x.label),
        editor.row(LookSetting::Label('y'), "ui.y-label", &plain.y.label),
        paragraph("help", t("ui.marks.about")),
        group("series", plain.series().into_iter().map(|series| editor.series(series))),
        editor.side(LookSetting::Width, "ui.width"),
        editor.side(LookSetting::Height, "ui.height"),
        paragraph("help", said(msg!("ui.size.about", export::SIDES.low, export::SIDES.high))),
        button("plain-figure").disabled(move || resets().is_empty()).on(move || scene.change(resets())),
    ];
    group("controls looks", parts)
}
