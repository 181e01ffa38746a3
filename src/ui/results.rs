//! The results on the page as signals, and whether they are true of the current scene.

use std::sync::Arc;
use std::time::Duration;

use estimator_lab::engine::tabs::{self, Tab};
use estimator_lab::engine::{Arrangement, Board, Computed, PinnedResults, Placed, Status};
use estimator_lab::figure::{Figure, kind_of};
use estimator_lab::fitting::{Overlay, Probe};
use estimator_lab::report::{Completeness, Hint, Preview, Report};
use estimator_lab::scene::{Mode, PageKey};
use estimator_lab::setting::Setting;
use estimator_lab::stats::numeric::distinct;
use estimator_lab::text::Note;
use leptos::prelude::*;

use super::app_signal::{Derived, State, derived};
use super::scene_state::SceneState;

/// During a drag, tables change this seldom: nobody reads faster, and laying them out would cost the figures frames.
const WORDS_INTERVAL: Duration = Duration::from_millis(250);

/// How far one figure is up to date.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Freshness {
    pub is_stale: bool,
    pub is_provisional: bool,
}

#[derive(Clone, Copy)]
pub struct Results {
    scene: SceneState,
    pub board: State<Board>,
    /// The board's latest report, which during a drag follows it at intervals.
    shown: State<Arc<Computed>>,
    is_catching_up: StoredValue<bool>,
    /// Whether that report belongs to the current scene.
    pub is_current: Derived<bool>,
    /// Whether it is also final. Nothing else can be saved.
    pub is_complete: Derived<bool>,
    /// The ids of the figures that come first.
    pub arrangement: Derived<Arrangement>,
    /// The views beneath the main figure, and the one that is open.
    pub tabs: Derived<Vec<Tab>>,
    pub open_tab: Derived<Option<Tab>>,
    pub status: State<Status>,
    pub ghosts: State<PinnedResults>,
    /// The point that the pointer asks about, and the lab's answer.
    pub probe: State<Option<Probe>>,
    pub overlays: State<Vec<Overlay>>,
    /// The iteration that the samplers' films have reached. With `None` they show their ends.
    pub frame: State<Option<usize>>,
    /// The ids of the figures on the screen.
    pub in_view: StoredValue<Vec<String>>,
}

impl Results {
    pub fn start(scene: SceneState) -> Self {
        let shown = State::<Arc<Computed>>::default();
        let holds = move |test: fn(&Computed, &_) -> bool| {
            scene
                .to_compute
                .with(|wanted| wanted.as_ref().is_some_and(|wanted| shown.with(|shown| test(shown, wanted))))
        };
        let board = State::<Board>::default();
        let arrangement = derived(move || board.with(|board| board.arranged(&scene.page(PageKey::Figure))));
        let tabs = derived(move || {
            scene.settings.with(|settings| board.with(|board| tabs::tabs(settings, board, &arrangement.get())))
        });
        let open_tab =
            move |all: &Vec<Tab>| tabs::open_tab(all, &scene.page(PageKey::View), &arrangement.get()).cloned();
        let results = Self {
            scene,
            board,
            arrangement,
            tabs,
            frame: State::default(),
            open_tab: derived(move || tabs.with(open_tab).filter(|_| scene.mode.get() == Mode::Lab)),
            shown,
            is_catching_up: StoredValue::default(),
            is_current: derived(move || holds(|shown, wanted| shown.scene == *wanted)),
            is_complete: derived(move || holds(Computed::is_final_for)),
            status: State::new(Status::Working(0.0)),
            ghosts: State::default(),
            probe: State::default(),
            overlays: State::default(),
            in_view: StoredValue::default(),
        };
        Effect::new(move || {
            if !scene.is_moving.get() {
                results.catch_up();
            }
        });
        results
    }

    pub fn show(self, computed: Computed) {
        if !self
            .scene
            .to_compute
            .with_untracked(|wanted| wanted.as_ref().is_some_and(|wanted| wanted.is_like(&computed.scene)))
        {
            return;
        }
        if let Some(preview) = &computed.report.preview {
            self.scene.set_in_use(&computed.scene, preview.in_use(computed.scene.lab_or_first().roles));
        }
        self.scene.set_resolved(&computed.report.resolved);
        self.board.update(|board| board.show(computed));
        self.clear_overlays();
        if !self.scene.is_moving.get_untracked() {
            self.catch_up();
        } else if !self.is_catching_up.get_value() {
            self.is_catching_up.set_value(true);
            set_timeout(move || self.catch_up(), WORDS_INTERVAL);
        }
    }

    fn catch_up(self) {
        self.is_catching_up.set_value(false);
        let latest = self.board.with_untracked(|board| Arc::clone(&board.latest));
        if !self.shown.with_untracked(|shown| Arc::ptr_eq(shown, &latest)) {
            self.shown.set(latest);
        }
    }

    pub fn clear_overlays(self) {
        self.overlays.maybe_update(|overlays| !std::mem::take(overlays).is_empty());
    }

    /// Reads the report, which has no figures.
    pub fn with<T>(self, read: impl FnOnce(&Report) -> T) -> T {
        self.shown.with(|shown| read(&shown.report))
    }

    /// The preview of the table that was read.
    pub fn preview(self) -> Memo<Preview> {
        Memo::new(move |_| self.with(|report| report.preview.clone().unwrap_or_default()))
    }

    /// An earlier scene's error stays only while the current one is being computed.
    pub fn error(self) -> Option<Note> {
        let error = self.with(|report| report.error.clone())?;
        (self.is_current.get() || self.status.get() != Status::Stopped).then_some(error)
    }

    pub fn is_provisional(self) -> bool {
        self.with(|report| report.completeness == Completeness::Provisional)
    }

    pub fn hint(self, setting: &Setting) -> Hint {
        self.with(|report| report.hints.iter().find(|hint| hint.key == setting.key).cloned().unwrap_or_default())
    }

    /// Whether the tables and notices belong to other settings. During a drag they lag, and are left in full ink.
    pub fn is_stale(self) -> bool {
        !self.is_current.get() && !self.scene.is_moving.get()
    }

    pub fn placed<T>(self, id: &str, read: impl FnOnce(&Placed) -> T) -> Option<T> {
        self.board.with(|board| board.find(id).map(read))
    }

    pub fn standing(self, id: &str) -> Freshness {
        let standing = |placed: &Placed| {
            let is_following = self.scene.is_moving.get() && !placed.is_left_over;
            let is_stale =
                !is_following && self.scene.to_compute.with(|wanted| wanted.as_ref() != Some(&*placed.scene));
            Freshness { is_stale, is_provisional: placed.is_provisional }
        };
        self.placed(id, standing).unwrap_or_default()
    }

    /// The figures that stand out: the leading ones, and those that the open view shows at once.
    pub fn prominent(self) -> Vec<String> {
        let in_view = self.open_tab.get().map(|tab| tab.open_and_folded().0.to_vec());
        distinct(self.arrangement.get().leading.into_iter().chain(in_view.unwrap_or_default()))
    }

    /// Reads the very latest report, which during a drag is ahead of the one that [`Self::with`] reads.
    pub fn live<T>(self, read: impl FnOnce(&Report) -> T) -> T {
        self.board.with(|board| read(&board.latest.report))
    }

    /// As the lab drew it and, if it is prominent, with the pinned curves beneath its own.
    pub fn plain_figure(self, id: &str) -> Option<Arc<Figure>> {
        // Pinned chains would only blur a trace, so it gets them only where it leads.
        let is_prominent = || {
            if kind_of(id) == "trace" { self.arrangement.get().leading } else { self.prominent() }
                .iter()
                .any(|own| own == id)
        };
        let has_ghosts = !self.scene.pins.with(Vec::is_empty) && is_prominent();
        self.placed(id, |placed| match has_ghosts {
            true => Arc::new(self.scene.pins.with(|pins| self.ghosts.with(|ghosts| ghosts.beneath(placed, pins)))),
            false => Arc::clone(&placed.figure),
        })
    }

    /// The figure, with the looks that the link gives it.
    pub fn figure(self, id: &str) -> Option<Arc<Figure>> {
        let plain = self.plain_figure(id)?;
        let frame = plain.film.as_ref().and_then(|_| self.frame.get());
        let plain = frame.map_or(Arc::clone(&plain), |frame| Arc::new((*plain).clone().at_frame(frame)));
        Some(self.scene.looks.with(|looks| if looks.is_empty() { plain } else { Arc::new(looks.apply_to(&plain)) }))
    }
}
