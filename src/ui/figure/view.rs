//! What the parts of one figure on the page share.

use std::sync::Arc;

use estimator_lab::figure::{Axis, Figure, Plot, Point, Scale, Scales, Theme};
use estimator_lab::text::Message;
use leptos::prelude::*;

use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::theme;
use crate::ui::visibility::Visibility;
use crate::ui::words::say;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Small,
    /// It has a view to itself, beneath the main figure.
    Beneath,
    Large,
    /// Alone on the screen, for the back row.
    Projected,
}

#[derive(Clone, Copy)]
pub struct View {
    pub scene: SceneState,
    pub results: Results,
    pub figure: Memo<Option<Arc<Figure>>>,
    pub scales: Memo<Option<Scales>>,
    pub theme: Memo<Theme>,
    pub visibility: Visibility,
    /// The canvas's size, in CSS pixels.
    pub size: RwSignal<Point>,
    /// The place where the last painting put the plot.
    pub plot: RwSignal<Option<Plot>>,
    /// The labels that the last painting put on the curves, which the legend can then spare.
    pub on_curves: RwSignal<Vec<String>>,
    /// The pointer or the keyboard's cursor, as shares of the axes.
    pub cursor: RwSignal<Option<Point>>,
    pub is_editing: RwSignal<bool>,
    /// The row of the data that is being edited.
    pub selected: RwSignal<Option<usize>>,
}

/// The user's limits, or else the figure's own. Given what was `drawn` last, the axes move as little as they can:
/// not at all during a drag, only outwards while a slider plays, and the y axis afterwards only if the curves no longer suit it.
pub fn scales(scene: SceneState, figure: &Figure, drawn: Option<Scales>) -> Scales {
    let holds = scene.is_moving.get() && !figure.roams;
    let is_playing = scene.playing.with_untracked(Option::is_some);
    let still_suits = |drawn: Scale| {
        let [low, high] = figure.y.range.ends().map(|end| drawn.share(end));
        low >= -0.04 && high <= 1.04 && high - low > 0.75
    };
    let scale = |axis: &Axis, held: Option<Scale>| {
        let held = held.filter(|held| held.is_log() == axis.log);
        let kept = |held: Scale| {
            if is_playing { held.range().including(axis.range.low).including(axis.range.high) } else { held.range() }
        };
        axis.scale(scene.limits(&axis.name).or(held.map(kept)))
    };
    Scales {
        x: scale(&figure.x, if holds { drawn.map(|drawn| drawn.x) } else { None }),
        y: scale(&figure.y, drawn.map(|drawn| drawn.y).filter(|&drawn| holds || still_suits(drawn))),
    }
}

impl View {
    pub fn new(scene: SceneState, results: Results, id: String, role: Role) -> Self {
        let differs = |a: Option<&Option<Arc<Figure>>>, b: Option<&Option<Arc<Figure>>>| match (a, b) {
            (Some(Some(a)), Some(Some(b))) => !Arc::ptr_eq(a, b) && a != b,
            _ => true,
        };
        let visibility = Visibility::new(scene);
        report_sight(results, visibility, id.clone());
        let size = RwSignal::new(Point::default());
        let figure = Memo::new_with_compare(move |earlier| visibility.hold(earlier, || results.figure(&id)), differs);
        let zoom = move || {
            if role == Role::Projected { (size.get().x / 750.0).min(size.get().y / 330.0).clamp(1.0, 2.4) } else { 1.0 }
        };
        Self {
            scene,
            results,
            figure,
            scales: Memo::new(move |drawn: Option<&Option<_>>| {
                figure.get().map(|figure| scales(scene, &figure, drawn.copied().flatten()))
            }),
            theme: Memo::new(move |_| Theme { dark: theme::is_dark(), zoom: zoom() }),
            visibility,
            size,
            plot: RwSignal::default(),
            on_curves: RwSignal::default(),
            cursor: RwSignal::default(),
            is_editing: RwSignal::default(),
            selected: RwSignal::default(),
        }
    }

    pub fn has(self, feature: impl Fn(&Figure) -> bool) -> bool {
        self.figure.with(|figure| figure.as_deref().is_some_and(feature))
    }

    pub fn says(self, message: fn(&Figure) -> Message) -> Signal<String> {
        Memo::new(move |_| {
            self.figure.with(|figure| figure.as_deref().map(|figure| say(&message(figure)))).unwrap_or_default()
        })
        .into()
    }
}

/// Lists the figure as in view for as long as it is, so that the lab draws it first.
fn report_sight(results: Results, visibility: Visibility, id: String) {
    Effect::new(move || {
        if visibility.is_visible.get() {
            let id = id.clone();
            results.in_view.update_value(|ids| ids.push(id.clone()));
            on_cleanup(move || {
                results.in_view.update_value(|ids| {
                    if let Some(place) = ids.iter().position(|other| *other == id) {
                        ids.remove(place);
                    }
                });
            });
        }
    });
}
