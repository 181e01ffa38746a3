//! Joins the page's signals to the scheduler and the workers.

use estimator_lab::data::Supplied;
use estimator_lab::engine::{Computed, Page, PinnedResults, Status, Wait};
use estimator_lab::fitting::Work;
use estimator_lab::msg;
use estimator_lab::report::Report;
use estimator_lab::scene::{Pin, Scene};
use estimator_lab::setting::Export;
use estimator_lab::study::keys::REPLICATIONS;
use estimator_lab::text::Outcome;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::app_signal::State;
use super::host::{client, host, scheduler};
use super::results::Results;
use super::scene_state::SceneState;
use super::store::DataStore;
use super::toast;

/// A study that was stopped. Its link now asks for the replications that were done.
#[derive(Clone)]
pub struct Shortened {
    scene: Scene,
    pub done: usize,
    pub asked: usize,
}

#[derive(Clone, Copy)]
pub struct Driver {
    scene: SceneState,
    store: DataStore,
    results: Results,
    pub shortened: State<Option<Shortened>>,
    is_probing: StoredValue<bool>,
}

impl Driver {
    /// From now on, the scene is computed whenever it changes.
    pub fn start(scene: SceneState, store: DataStore, results: Results) -> Self {
        let driver = Self { scene, store, results, shortened: State::default(), is_probing: StoredValue::default() };
        Effect::new(move || {
            store.arrivals.get();
            match scene.to_compute.get() {
                None => driver.stop(),
                Some(wanted)
                    if driver
                        .shortened
                        .with_untracked(|study| study.as_ref().is_some_and(|study| study.scene == wanted)) => {}
                Some(wanted) => driver.request(wanted),
            }
        });
        Effect::new(move || {
            results.probe.get();
            spawn_local(driver.probe());
        });
        Effect::new(move || {
            store.arrivals.get();
            results.ghosts.update(PinnedResults::forget_failed);
            driver.follow_pins(&scene.pins.get());
        });
        driver
    }

    /// A scene that is pinned as it stands on the page need not be computed again.
    fn follow_pins(self, pins: &[Pin]) {
        let Results { ghosts, board, .. } = self.results;
        for scene in ghosts.try_update(|ghosts| ghosts.follow(pins)).unwrap_or_default() {
            let at_hand = board.with_untracked(|board| board.latest.is_final_for(&scene).then(|| board.clone()));
            spawn_local(async move {
                let board = match at_hand {
                    Some(board) => board,
                    None => client().board(scene.clone(), self.store.for_scene(&scene).await.ok().flatten()).await,
                };
                ghosts.update(|ghosts| ghosts.keep(board));
            });
        }
    }

    fn request(self, scene: Scene) {
        self.shortened.maybe_update(|study| study.take().is_some());
        scheduler().request(scene, &self);
        spawn_local(async move { scheduler().run(client(), &self).await });
    }

    pub fn stop(self) {
        self.scene.playing.set(None);
        self.scene.is_moving.set(false);
        scheduler().stop(&self);
        host().interrupt();
    }

    /// Computes all that was asked for before Stop or a crash.
    pub fn run_again(self) {
        if let Some(study) = self.shortened.get_untracked() {
            self.scene.change([REPLICATIONS.to(study.asked)]);
        } else if let Some(scene) = self.scene.to_compute.get_untracked() {
            self.request(scene);
        }
    }

    /// Exports the current scene. `goes_on` is given the share that is done, and `None` comes back if it says no.
    pub async fn export(self, kind: Export, goes_on: impl Fn(f64) -> bool) -> Option<Outcome<String>> {
        let scene = self.scene.to_compute.get_untracked()?;
        match self.store.for_scene(&scene).await {
            Ok(own) => client().export(&scene, own.as_ref(), kind, goes_on).await,
            Err(error) => Some(Err(error)),
        }
    }

    /// Asks the lab about the point under the pointer, one question at a time.
    async fn probe(self) {
        if self.is_probing.get_value() {
            return;
        }
        self.is_probing.set_value(true);
        let mut answered = None;
        while let Some(probe) = self.results.probe.get_untracked().filter(|probe| Some(probe) != answered.as_ref()) {
            let scene = self.scene.to_compute.get_untracked().unwrap_or_default();
            if let Ok(own) = self.store.for_scene(&scene).await {
                self.results.overlays.set(client().probe(&scene, own.as_ref(), probe.clone()).await);
            }
            answered = Some(probe);
        }
        if self.results.probe.with_untracked(Option::is_none) {
            self.results.clear_overlays();
        }
        self.is_probing.set_value(false);
    }
}

impl Page for Driver {
    fn data<'a>(&'a self, scene: &'a Scene) -> Work<'a, Option<Supplied>> {
        Box::pin(self.store.for_scene(scene))
    }

    fn is_moving(&self) -> bool {
        self.scene.is_moving.get_untracked()
    }

    fn unseen_figures(&self) -> Vec<String> {
        let mut ids: Vec<String> = self
            .results
            .board
            .with_untracked(|board| board.figures.iter().map(|placed| placed.figure.id.clone()).collect());
        self.results.in_view.with_value(|in_view| ids.retain(|id| !in_view.contains(id)));
        ids
    }

    fn sleep(&self, milliseconds: f64) -> Wait<'_> {
        let timer = Promise::new(&mut |resolve, _| {
            _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds as i32);
        });
        Box::pin(async { _ = JsFuture::from(timer).await })
    }

    fn set_status(&self, status: Status) {
        // During a drag the work starts afresh in every frame, and the bar would only flicker.
        if self.is_moving()
            && matches!([status, self.results.status.get_untracked()], [Status::Working(_), Status::Working(_)])
        {
            return;
        }
        self.results.status.set_if_changed(status);
    }

    fn show(&self, computed: Computed) {
        self.results.show(computed);
    }

    fn show_shortened(&self, done: usize, report: Report) {
        let asked = untrack(|| self.scene.value(&REPLICATIONS));
        let relabelled = self.scene.now().with([REPLICATIONS.to(done)]);
        let Some(scene) = relabelled.to_compute() else { return };
        self.shortened.set(Some(Shortened { scene: scene.clone(), done, asked }));
        self.scene.replace(relabelled);
        self.results.show(Computed { scene, report });
    }

    fn restarted(&self) {
        toast::announce(msg!("ui.restarted"));
    }
}
