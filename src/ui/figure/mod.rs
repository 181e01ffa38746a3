//! A figure on the page: its title and legend in HTML, and its plot on a canvas.

mod editor;
mod options;
mod paint;
mod pointer;
mod walk;

use std::sync::Arc;

use estimator_lab::figure::export::legend;
use estimator_lab::figure::{Figure, Plot, Scale, Shape, Theme, reading};
use estimator_lab::msg;
use leptos::prelude::*;
pub use options::options;

use super::app::{Status, app};
use super::dialog::Dialog;
use super::sight::Sight;
use super::widgets::{button, dynamic, each, effect, group, swatch, when};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Small,
    Large,
    /// Alone on the screen, for the back row.
    Projected,
}

/// What the parts of one figure share.
#[derive(Clone, Copy)]
struct View {
    figure: Memo<Option<Arc<Figure>>>,
    scales: Memo<Option<(Scale, Scale)>>,
    theme: Memo<Theme>,
    sight: Sight,
    /// In CSS pixels.
    size: RwSignal<(f64, f64)>,
    /// Where the last painting put the plot.
    plot: RwSignal<Option<Plot>>,
    /// The pointer or the keyboard's cursor, as shares of the axes.
    cursor: RwSignal<Option<(f64, f64)>>,
    is_editing: RwSignal<bool>,
    /// The row of the data that is being edited.
    selected: RwSignal<Option<usize>>,
    /// How many steps of a walk are shown.
    walked: RwSignal<usize>,
}

/// The figure with the pinned ghosts beneath its own marks.
pub fn current(id: &str) -> Option<Arc<Figure>> {
    let figure = app()
        .figures
        .with(|figures| Some(Arc::clone(&figures.iter().find(|placed| placed.figure.id == id)?.figure)))?;
    let Some(ghosts) = app().pinned.with(|pinned| Some(pinned.iter().find(|ghosts| ghosts.0 == id)?.1.clone())) else {
        return Some(figure);
    };
    let mut haunted = (*figure).clone();
    haunted.editable = haunted.editable.map(|mark| mark + ghosts.len());
    haunted.marks.splice(0..0, ghosts);
    Some(Arc::new(haunted))
}

/// The user's limits, or else the figure's own. Given what was `drawn` last, the axes move as little as they can:
/// not at all during a drag, and afterwards only if the curves no longer suit them.
pub fn scales(figure: &Figure, drawn: Option<(Scale, Scale)>) -> (Scale, Scale) {
    let holds = app().is_moving.get() && !figure.roams;
    let scale = |axis: &estimator_lab::figure::Axis, drawn: Option<Scale>, is_y: bool| {
        let limits = app().scene.with(|scene| scene.limits(&axis.name));
        let drawn = drawn.filter(|drawn| Scale::new(drawn.range(), axis.log) == Some(*drawn));
        let suits = |drawn: &Scale| {
            let low = drawn.share(axis.range.0);
            let high = drawn.share(axis.range.1);
            is_y && low >= -0.04 && high <= 1.04 && high - low > 0.75
        };
        let held = drawn.filter(|drawn| holds || suits(drawn));
        limits
            .and_then(|limits| Scale::new(limits, axis.log))
            .or(held)
            .unwrap_or_else(|| Scale::or_unit(axis.range, axis.log))
    };
    (scale(&figure.x, drawn.map(|drawn| drawn.0), false), scale(&figure.y, drawn.map(|drawn| drawn.1), true))
}

impl View {
    fn new(id: String, role: Role) -> Self {
        let differs = |a: Option<&Option<Arc<Figure>>>, b: Option<&Option<Arc<Figure>>>| match (a, b) {
            (Some(Some(a)), Some(Some(b))) => !Arc::ptr_eq(a, b) && a != b,
            _ => true,
        };
        let sight = Sight::new();
        let size = RwSignal::new((0.0, 0.0));
        let figure = Memo::new_with_compare(move |earlier| sight.hold(earlier, || current(&id)), differs);
        let zoom = move || {
            if role == Role::Projected {
                f64::clamp(f64::min(size.get().0 / 750.0, size.get().1 / 330.0), 1.0, 2.4)
            } else {
                1.0
            }
        };
        Self {
            figure,
            scales: Memo::new(move |drawn: Option<&Option<_>>| {
                figure.get().map(|figure| scales(&figure, drawn.copied().flatten()))
            }),
            theme: Memo::new(move |_| Theme { dark: app().is_dark.get(), zoom: zoom() }),
            sight,
            size,
            plot: RwSignal::default(),
            cursor: RwSignal::default(),
            is_editing: RwSignal::default(),
            selected: RwSignal::default(),
            walked: RwSignal::default(),
        }
    }

    fn has(self, feature: impl Fn(&Figure) -> bool) -> bool {
        self.figure.with(|figure| figure.as_deref().is_some_and(feature))
    }

    fn says(self, message: fn(&Figure) -> estimator_lab::text::Message) -> Signal<String> {
        Memo::new(move |_| {
            self.figure.with(|figure| figure.as_deref().map(|figure| app().say(&message(figure)))).unwrap_or_default()
        })
        .into()
    }
}

/// The legend. Each entry is rebuilt only when it changes, as the others would cost a drag its frames.
fn key(view: View) -> AnyView {
    let bare = |shape: &Shape| match shape {
        Shape::Points { .. } => Some(Shape::Points { x: Vec::new(), y: Vec::new() }),
        Shape::Band { .. } | Shape::Tiles(_) | Shape::Span(..) => Some(Shape::Tiles(Vec::new())),
        _ => None,
    };
    let entries_of = move |figure: Arc<Figure>| {
        let entries = legend(&figure, &app().words.get()).into_iter();
        entries.map(|(text, mark)| (text, mark.pen, bare(&mark.shape))).collect::<Vec<_>>()
    };
    let entries = Memo::new(move |_| view.figure.get().map(entries_of).unwrap_or_default());
    let item = move |place: String| {
        let entry = Memo::new(move |_| entries.with(|entries| entries.get(place.parse::<usize>().ok()?).cloned()));
        dynamic(move || {
            entry.get().map(|(text, pen, shape)| view! { <li>{swatch(pen, shape.as_ref())}{text}</li> }).into_any()
        })
    };
    each(move || (0..entries.with(Vec::len)).map(|place| place.to_string()).collect(), item)
}

pub fn card(id: String, role: Role) -> AnyView {
    let app = app();
    let view = View::new(id.clone(), role);
    effect(move || {
        (view.is_editing.get() && !view.has(|figure| figure.editable.is_some())).then(|| view.is_editing.set(false))
    });
    let title = view.says(|figure| figure.title.clone());
    let id = StoredValue::new(id);
    let is_stale = move || {
        app.figures
            .with(|figures| figures.iter().any(|placed| placed.is_stale && id.with_value(|id| placed.figure.id == *id)))
    };
    // Only settled results are put into words: a screen reader cannot follow a drag.
    let summary = Memo::new(move |earlier: Option<&String>| match app.status.get() {
        Status::Working(_) => earlier.cloned().unwrap_or_default(),
        _ if app.is_moving.get() => earlier.cloned().unwrap_or_default(),
        _ => view
            .figure
            .get()
            .zip(view.scales.get())
            .map(|(figure, scales)| reading::summary(&figure, scales, &app.words.get()))
            .unwrap_or_default(),
    });
    let edit = move || {
        button("edit")
            .class("bare")
            .pressed(move || view.is_editing.get())
            .on(move || view.is_editing.update(|on| *on = !*on))
    };
    let options = button("options").label(move || app.say(&msg!("ui.figure-options", title.get()))).class("bare");
    let tools = [
        when(move || role != Role::Small && view.has(|figure| figure.editable.is_some()), edit),
        options.on(move || app.dialog.set(view.scales.get().map(|scales| Dialog::Figure(id.get_value(), scales)))),
    ];
    view! {
        <figure class="card" class:small=role == Role::Small class:stale=is_stale data-figure=id.get_value()
            class:provisional=move || app.report.with(|report| report.is_provisional)>
            <div class="title"><h2 title=view.says(Figure::caption)>{title}</h2><ul class="legend">{key(view)}</ul>{group("tools", tools)}</div>
            {when(move || view.is_editing.get(), move || editor::bar(view))}
            {paint::surface(view, role, title)}
            {when(move || view.has(|figure| walk::length(figure) > 0), move || walk::bar(view))}
            <figcaption>
                <span class="caption">{view.says(Figure::caption)}</span>
                <span class="unseen" aria-live=(role != Role::Small).then_some("polite")>{summary}</span>
            </figcaption>
        </figure>
    }
    .into_any()
}
