//! A slider with a number box, ticks where rules would put it, and a button that plays it.

use std::sync::Arc;

use estimator_lab::figure::Scale;
use estimator_lab::msg;
use estimator_lab::report::Tick;
use estimator_lab::setting::Quantity;
use estimator_lab::text::{Change, show_number};
use leptos::prelude::*;

use super::binding::Binding;
use crate::ui::host;
use crate::ui::widgets::{button, group, text_box};
use crate::ui::words::{saying, word};

const STEPS: f64 = 1000.0;
/// Playing takes this long from one end to the other.
const PLAY_MS: f64 = 6000.0;

/// The changes that put it at a value, if that is a valid one.
type Writer = Arc<dyn Fn(f64) -> Option<Vec<Change>> + Send + Sync>;

pub struct Slider {
    /// The setting that it moves, or a part of.
    pub bound: Binding,
    pub id: String,
    pub label: Signal<String>,
    pub quantity: Quantity,
    pub value: Signal<Option<f64>>,
    /// What the number box shows.
    pub text: Signal<String>,
    pub write: Writer,
}

/// The thumb on its track.
#[derive(Clone, Copy)]
struct Thumb {
    bound: Binding,
    quantity: Quantity,
    value: Signal<Option<f64>>,
    /// The track holds still during a movement.
    track: Memo<Scale>,
    write: StoredValue<Writer>,
}

impl Thumb {
    fn share(self) -> f64 {
        let share = self.value.get().map(|value| self.track.get().share(value));
        share.filter(|share| share.is_finite()).unwrap_or(0.0).clamp(0.0, 1.0)
    }

    fn value_at(self, share: f64) -> f64 {
        self.quantity.value_at(self.track.get_untracked(), share.clamp(0.0, 1.0))
    }

    fn move_to(self, value: f64) {
        if let Some(changes) = self.write.with_value(|write| write(value)) {
            self.bound.scene.slide(changes);
        }
    }

    /// One step of the input would often round to the same value, and the slider would not budge.
    fn nudge(self, event: &web_sys::KeyboardEvent) {
        let direction = match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => 1.0,
            "ArrowLeft" | "ArrowDown" => -1.0,
            _ => return,
        };
        event.prevent_default();
        let mut further = (1..=100).map(|step| self.value_at(self.share() + direction * f64::from(step) / 100.0));
        if let Some(next) = further.find(|&next| Some(next) != self.value.get()) {
            self.move_to(next);
        }
    }

    fn settle(self) {
        let scene = self.bound.scene;
        if scene.is_moving.get_untracked() && scene.playing.with_untracked(Option::is_none) {
            scene.settle(Some(self.bound.setting));
        }
    }

    fn ticks(self) -> AnyView {
        let ticks = Memo::new(move |_| {
            if self.bound.shows_rules() { self.bound.hint.with(|hint| hint.ticks.clone()) } else { Vec::new() }
        });
        let tick = move |Tick { word: rule, at }: Tick| {
            let share = self.track.get().share(at);
            let title = format!("{}: {}", word(&rule), show_number(at, 3));
            (0.0..=1.0).contains(&share).then(|| view! { <i title=title style:left=format!("{}%", 100.0 * share)></i> })
        };
        view! { <div class="marks" aria-hidden="true">{move || ticks.get().into_iter().map(tick).collect_view()}</div> }
            .into_any()
    }

    fn pause(self) {
        self.bound.scene.playing.set(None);
        self.bound.scene.settle(None);
    }

    fn play_button(self, id: String, label: Signal<String>) -> AnyView {
        let scene = self.bound.scene;
        let id = StoredValue::new(id);
        let is_playing =
            move || scene.playing.with(|playing| id.try_with_value(|id| playing.as_ref() == Some(id)) == Some(true));
        let name = Signal::derive(move || if is_playing() { "pause" } else { "play" });
        let label = saying(move || msg!(if is_playing() { "ui.pause-slider" } else { "ui.play-slider" }, label.get()));
        button(name).label(label).class("bare play").on(move || {
            if is_playing() {
                self.pause();
            } else {
                scene.playing.set(Some(id.get_value()));
                // From the very end it starts again, so that observations come in and do not go.
                self.sweep(host::now() - self.share().fract() * PLAY_MS, is_playing);
            }
        })
    }

    /// Moves to the end, and stops. For those who prefer less motion, it jumps once a second.
    fn sweep(self, began: f64, is_playing: impl Fn() -> bool + Copy + 'static) {
        request_animation_frame(move || {
            if !untrack(is_playing) {
                return;
            }
            let mut elapsed = host::now() - began;
            if host::prefers_less_motion() {
                elapsed -= elapsed % 1000.0;
            }
            self.move_to(self.value_at(elapsed / PLAY_MS));
            if elapsed < PLAY_MS { self.sweep(began, is_playing) } else { self.pause() }
        });
    }
}

impl Slider {
    /// `enter` gets what is typed in the box, which stands between the `tools` and the menu of `rules`.
    pub fn view(self, enter: Box<dyn Fn(String)>, tools: Vec<AnyView>, rules: Option<AnyView>) -> AnyView {
        let Self { bound, id, label, quantity, value, text, write } = self;
        let scene = bound.scene;
        let track = Memo::new(move |held: Option<&Scale>| match held {
            Some(&held) if scene.is_moving.get() => held,
            _ => quantity.track(bound.hint.with(|hint| hint.units), value.get()),
        });
        let thumb = Thumb { bound, quantity, value, track, write: StoredValue::new(write) };
        let number_box = text_box(format!("{id}-box"), saying(move || msg!("ui.typed", label.get())), text, enter);
        // Only a whole setting has help of its own.
        let heading =
            if id == bound.id() { bound.heading() } else { view! { <label for=id.clone()>{label}</label> }.into_any() };
        let play = thumb.play_button(id.clone(), label);
        view! {
            <div class="row">
                {heading}
                {group("entry", tools.into_iter().chain([number_box]).chain(rules))}
            </div>
            <div class="slider">
                <div class="track" class:unset=move || value.get().is_none()>
                    <input type="range" id=id.clone() min="0" max=STEPS aria-valuetext=text
                        prop:value=move || (STEPS * thumb.share()).round()
                        on:input=move |event| thumb.move_to(thumb.value_at(event_target_value(&event).parse::<f64>().unwrap_or(0.0) / STEPS))
                        on:pointerdown=move |_| scene.playing.set(None)
                        on:change=move |_| thumb.settle() on:pointerup=move |_| thumb.settle()
                        on:pointercancel=move |_| thumb.settle() on:touchcancel=move |_| thumb.settle() on:blur=move |_| thumb.settle()
                        on:keydown=move |event| thumb.nudge(&event) on:keyup=move |_| thumb.settle() />
                    {thumb.ticks()}
                </div>
                {play}
            </div>
        }
        .into_any()
    }
}
