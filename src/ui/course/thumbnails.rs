//! A picture for each lesson in the list: the leading figure of its first step.

use std::cell::RefCell;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use estimator_lab::engine::{Board, Computed, Watcher};
use estimator_lab::figure::{Figure, Point, Theme, export};
use estimator_lab::fitting::Detail;
use estimator_lab::report::{Completeness, Report};
use estimator_lab::scene::{Looks, PageKey, Scene};
use estimator_lab::study::keys::REPLICATIONS;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::app_signal::GlobalSignal;
use crate::ui::host::client;
use crate::ui::shelf::{Entry, Shelf};
use crate::ui::store::DataStore;
use crate::ui::theme;
use crate::ui::widgets::effect;

const SIZE: Point = Point::new(320.0, 130.0);
/// A study shows its shape after so many.
const MOST_REPLICATIONS: usize = 30;

#[derive(Clone)]
struct Picture {
    link: String,
    /// This is `None` for a scene that cannot be computed.
    figure: Option<Arc<Figure>>,
}

thread_local!(static PICTURES: GlobalSignal<Vec<Picture>> = GlobalSignal::default());

fn first_link(entry: &Entry) -> Option<String> {
    Some(entry.lesson.as_ref().ok()?.steps.first()?.link.clone())
}

/// Waits for one figure, and loses interest once it has that or the list has gone.
struct Painter {
    scene: Scene,
    figure: RefCell<Option<Figure>>,
    list: StoredValue<()>,
}

impl Watcher for Painter {
    fn detail(&self) -> Detail {
        Detail::Live { unseen: Vec::new() }
    }

    fn show(&self, report: Report) {
        let (wanted, is_final) = (self.scene.page(PageKey::Figure), report.is_final());
        if report.completeness != Completeness::Provisional {
            let mut board = Board::default();
            board.show(Computed { scene: self.scene.clone(), report });
            let is_there = is_final || wanted.is_empty() || !board.named(wanted).is_empty();
            let leading = board.arranged(wanted).leading.first().and_then(|id| board.find(id)).filter(|_| is_there);
            self.figure.replace(leading.map(|placed| Looks::of(&self.scene).apply_to(&placed.figure)));
        }
    }

    fn is_wanted(&self) -> bool {
        self.figure.borrow().is_none() && !self.list.is_disposed()
    }
}

async fn paint(link: String, store: DataStore, list: StoredValue<()>) {
    let scene = Scene::parse(&link);
    let replications = scene.lenient_settings().get(&REPLICATIONS).min(MOST_REPLICATIONS);
    let painter = Painter { scene: scene.with([REPLICATIONS.to(replications)]), figure: RefCell::default(), list };
    if let Ok(own) = store.for_scene(&painter.scene).await
        && let Some(report) = client().compute(&painter.scene, own.as_ref(), &painter).await
    {
        painter.show(report);
    }
    if !list.is_disposed() {
        PICTURES.with(|all| all.update(|all| all.push(Picture { link, figure: painter.figure.take().map(Arc::new) })));
    }
}

/// Computes the missing pictures one after another, for as long as the list is on the page.
pub fn paint_all(shelf: Shelf, store: DataStore) {
    let list = StoredValue::new(());
    let next = Memo::new(move |_| {
        let is_missing =
            |link: &String| PICTURES.with(|all| all.with(|all| all.iter().all(|known| known.link != *link)));
        [shelf.built_in.get(), shelf.own.get()].concat().iter().filter_map(first_link).find(is_missing)
    });
    effect(move || next.get().map(|link| spawn_local(paint(link, store, list))));
}

pub fn thumbnail(entry: &Entry) -> AnyView {
    let link = first_link(entry);
    let own = move |all: &Vec<Picture>| all.iter().find(|known| Some(&known.link) == link.as_ref())?.figure.clone();
    let figure = Memo::new(move |_| PICTURES.with(|all| all.with(&own)));
    let image = move || {
        let svg = export::thumbnail(&*figure.get()?, SIZE, Theme { dark: theme::is_dark(), zoom: 0.8 });
        Some(view! { <img alt="" src=format!("data:image/svg+xml;base64,{}", STANDARD.encode(svg)) /> })
    };
    view! { <div class="thumbnail">{image}</div> }.into_any()
}
