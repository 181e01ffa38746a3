//! A slider with a number box, marks where rules would put it, and a button that plays it.

use std::sync::Arc;

use estimator_lab::figure::Scale;
use estimator_lab::labs::report::Hint;
use estimator_lab::labs::setting::{Quantity, Unit};
use estimator_lab::msg;
use estimator_lab::text::{digits_to_resolve, rounded, show_number};
use leptos::prelude::*;

use crate::ui::app::app;
use crate::ui::host;
use crate::ui::widgets::{button, group, text_box};

const STEPS: f64 = 1000.0;
/// From one end to the other.
const PLAY_MS: f64 = 6000.0;

#[derive(Clone)]
pub struct Slider {
    pub id: String,
    /// The setting that it moves, or a part of.
    pub key: &'static str,
    pub label: Signal<String>,
    pub quantity: Quantity,
    pub value: Signal<Option<f64>>,
    /// What the number box shows.
    pub text: Signal<String>,
    pub hint: Memo<Option<Hint>>,
    /// The setting's text for a value, if that makes a valid one.
    pub write: Arc<dyn Fn(f64) -> Option<String> + Send + Sync>,
}

/// A typed number with a dot for a decimal comma. 1,000 may be a thousand, so it is left for the lab to refuse.
pub fn typed(text: &str) -> String {
    let could_be_thousands = text
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && !whole.trim_start_matches('-').starts_with('0'));
    if could_be_thousands { text.to_owned() } else { text.replace(',', ".") }
}

/// Without digits that say nothing, for data of this `scale`.
pub fn shortened(number: f64, scale: f64, quantity: Quantity) -> f64 {
    match quantity.unit {
        _ if quantity.whole => number.round(),
        Unit::Location => rounded(number, digits_to_resolve(number, scale / 10.0)),
        _ => rounded(number, 3),
    }
}

/// The slider's range for the data at hand, stretched to hold `value`.
pub fn range(quantity: Quantity, hint: Option<&Hint>, value: Option<f64>) -> Scale {
    let units = hint.map_or((0.0, 1.0), |hint| hint.units);
    let [low, high] = [quantity.slider.0, quantity.slider.1]
        .map(|end| quantity.scaled(end, units).clamp(quantity.limits.0, quantity.limits.1));
    let value = value
        .filter(|&value| (quantity.limits.0..=quantity.limits.1).contains(&value) && (value > 0.0 || !quantity.log))
        .unwrap_or(low);
    Scale::or_unit((low.min(value), high.max(value)), quantity.log)
}

pub fn value_at(quantity: Quantity, range: Scale, share: f64) -> f64 {
    let value = range.value(share);
    let value = match (quantity.whole, quantity.log) {
        // A logarithmic slider can still be turned off.
        (_, true) if share == 0.0 && quantity.limits.0 == 0.0 => 0.0,
        (true, _) => rounded(value, if value < 100.0 { 16 } else { 3 }).round(),
        (_, true) => rounded(value, 3),
        _ => {
            let unit = 10f64.powf(((range.range().1 - range.range().0) / 90.0).log10().floor());
            rounded((value / unit).round() * unit, 14)
        }
    };
    value.clamp(quantity.limits.0, quantity.limits.1)
}

impl Slider {
    pub fn view(self, enter: Box<dyn Fn(String)>, tools: Vec<AnyView>) -> AnyView {
        let Self { key, label, quantity, value, hint, .. } = self;
        let range = Memo::new(move |held: Option<&Scale>| match held {
            Some(&held) if app().is_moving.get() => held,
            _ => hint.with(|hint| range(quantity, hint.as_ref(), value.get())),
        });
        let share = move || {
            value
                .get()
                .map(|value| range.get().share(value))
                .filter(|share| share.is_finite())
                .unwrap_or(0.0)
                .clamp(0.0, 1.0)
        };
        let write = StoredValue::new(self.write);
        let set = move |number: f64| {
            write.with_value(|write| write(number)).into_iter().for_each(|text| app().slide(key, &text))
        };
        let slide = move |share: f64| set(value_at(quantity, range.get_untracked(), share));
        // One step of the input would often round to the same value, and the slider would not budge.
        let nudge = move |event: web_sys::KeyboardEvent| {
            let direction = match event.key().as_str() {
                "ArrowRight" | "ArrowUp" => 1.0,
                "ArrowLeft" | "ArrowDown" => -1.0,
                _ => return,
            };
            event.prevent_default();
            let further = (1..=100).map(|step| {
                value_at(quantity, range.get(), (share() + direction * f64::from(step) / 100.0).clamp(0.0, 1.0))
            });
            further.filter(|&next| Some(next) != value.get()).take(1).for_each(set);
        };
        let settle = move || {
            if app().is_moving.get_untracked() && app().playing.with_untracked(Option::is_none) {
                app().settle(Some(key));
            }
        };
        let marks =
            Memo::new(move |_| hint.with(|hint| hint.as_ref().map(|hint| hint.marks.clone()).unwrap_or_default()));
        let mark = move |(rule, at): (String, f64)| {
            let share = range.get().share(at);
            let title = format!("{}: {}", super::word(&rule), show_number(at, 3));
            (0.0..=1.0).contains(&share).then(|| view! { <i title=title style:left=format!("{}%", 100.0 * share)></i> })
        };

        let id = StoredValue::new(self.id.clone());
        let is_playing =
            move || app().playing.with(|playing| id.try_with_value(|id| playing.as_ref() == Some(id)) == Some(true));
        let play = button(Signal::derive(move || if is_playing() { "pause" } else { "play" }))
            .label(move || {
                app().say(&msg!(if is_playing() { "ui.pause-slider" } else { "ui.play-slider" }, label.get()))
            })
            .class("bare")
            .on(move || {
                let starts = !is_playing();
                app().playing.set(starts.then(|| id.get_value()));
                if starts {
                    sweep(host::now() - share() * PLAY_MS, Arc::new(is_playing), Arc::new(slide))
                } else {
                    app().settle(None)
                }
            });
        let number_box = text_box(
            format!("{}-box", self.id),
            Signal::derive(move || app().say(&msg!("ui.typed", label.get()))),
            self.text,
            enter,
        );
        view! {
            <div class="row">
                <label for=self.id.clone()>{label}</label>
                {group("entry", tools.into_iter().chain([number_box]))}
            </div>
            <div class="slider">
                <div class="track" class:unset=move || value.get().is_none()>
                    <input type="range" id=self.id min="0" max=STEPS aria-valuetext=self.text
                        prop:value=move || (STEPS * share()).round()
                        on:input=move |event| slide(event_target_value(&event).parse::<f64>().unwrap_or(0.0) / STEPS)
                        on:pointerdown=move |_| app().playing.set(None)
                        on:change=move |_| settle() on:pointerup=move |_| settle() on:blur=move |_| settle()
                        on:keydown=nudge on:keyup=move |_| settle() />
                    <div class="marks" aria-hidden="true">{move || marks.get().into_iter().map(mark).collect_view()}</div>
                </div>
                {play}
            </div>
        }
        .into_any()
    }
}

/// Moves a slider to and fro. For those who prefer less motion, it jumps once a second.
fn sweep(began: f64, is_playing: Arc<dyn Fn() -> bool>, slide: Arc<dyn Fn(f64)>) {
    request_animation_frame(move || {
        if untrack(|| is_playing()) {
            let elapsed = host::now() - began;
            let elapsed = if host::matches("(prefers-reduced-motion: reduce)") {
                1000.0 * (elapsed / 1000.0).floor()
            } else {
                elapsed
            };
            slide(1.0 - ((elapsed / PLAY_MS) % 2.0 - 1.0).abs());
            sweep(began, is_playing, slide);
        }
    });
}
