//! Computes the scene whenever it changes. One request is in flight and only the newest waits.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use estimator_lab::engine::Watcher;
use estimator_lab::labs::study::Tally;
use estimator_lab::labs::{Report, Scene};
use estimator_lab::msg;
use js_sys::{Function, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::app::{App, Mode, Placed, Status};
use super::{host, intake};

const FRAME_MS: i32 = 17;
/// How long a slider must rest before its result is refined.
const REST_MS: i32 = 140;
/// How long superseded work may go on for the sake of having something to show.
const PATIENCE_MS: f64 = 400.0;

/// During a drag, tables change this seldom: nobody reads faster, and laying them out would cost the figures frames.
const WORDS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Driver {
    /// Counts the requests, so that work can tell when it is superseded.
    latest: Cell<u64>,
    is_running: Cell<bool>,
    is_stopped: Cell<bool>,
    /// Ends a wait early.
    wake: RefCell<Option<Function>>,
    /// The lab, and whether it was a study, of the figures on the page.
    showing: Cell<(&'static str, bool)>,
    /// A report whose figures are on the page, and whose tables and notices are not yet.
    unshown: RefCell<Option<Report>>,
    tally: RefCell<Option<Tally>>,
    wanted_probe: RefCell<Option<(String, f64)>>,
    is_probing: Cell<bool>,
}

thread_local!(static DRIVER: &'static Driver = Box::leak(Box::default()));

fn driver() -> &'static Driver {
    DRIVER.with(|driver| *driver)
}

/// The scene without the keys that only concern its display.
pub fn computed_scene(app: App) -> Scene {
    let mut scene = app.scene.get();
    app.settings.with(|settings| {
        scene.retain(|key| {
            !Scene::is_page_key(key)
                || ["v", "lab", "data.id", "table"].contains(&key)
                || settings.setting(key).is_some()
        });
    });
    scene
}

pub fn follow(app: App) {
    // A link to a lesson has no scene of its own until the lesson has loaded.
    let is_waiting =
        move || app.mode() == Mode::Lessons || (!app.key("lesson").is_empty() && app.key("lab").is_empty());
    let wanted = Memo::new(move |_| (!is_waiting()).then(|| computed_scene(app)));
    Effect::new(move || if wanted.with(Option::is_some) { restart(app) } else { stop(app) });
    Effect::new(move || {
        if !app.is_moving.get() {
            show_words(app)
        }
    });
}

pub fn restart(app: App) {
    let driver = driver();
    driver.latest.update(|latest| latest + 1);
    driver.is_stopped.set(false);
    app.status.set(Status::Working(0.0));
    if let Some(wake) = driver.wake.take() {
        _ = wake.call0(&JsValue::NULL);
    }
    if !driver.is_running.replace(true) {
        spawn_local(work(app));
    }
}

pub fn stop(app: App) {
    driver().is_stopped.set(true);
    app.playing.set(None);
    app.status.set(Status::Stopped);
}

async fn work(app: App) {
    let driver = driver();
    let mut crashes = 0;
    loop {
        let (scene, settings) = untrack(|| (computed_scene(app), app.settings.get()));
        let kind = (settings.lab.id, settings.is_on("study"));
        let audience = Audience {
            app,
            request: driver.latest.get(),
            began: host::now(),
            has_shown: Cell::new(false),
            has_rested: Cell::new(false),
            kind,
        };
        let report = match intake::for_scene(app, &scene).await {
            Ok(own) => host::client().compute(&scene, own.as_ref(), &audience).await,
            Err(error) => Some(Report::failed(error)),
        };
        let is_crash =
            report.as_ref().and_then(|report| report.error.as_ref()).is_some_and(|error| error.code() == "crashed");
        if is_crash && crashes == 0 {
            crashes += 1;
            app.announce(msg!("ui.restarted"));
            continue;
        }
        let is_latest = audience.request == driver.latest.get();
        if let Some(report) = report {
            audience.display(report, true);
            if is_latest {
                app.status.set(Status::Done);
            }
        }
        // Asked for now, the next result would arrive a frame late as well, and so would all after it. Asked for at
        // the next movement, it is computed while the browser draws.
        let is_behind = !is_latest && !audience.has_rested.get();
        if is_behind && app.is_moving.get_untracked() && host::now() - audience.began < f64::from(2 * FRAME_MS) {
            until_next_request(FRAME_MS).await;
        }
        if is_latest || driver.is_stopped.get() {
            return driver.is_running.set(false);
        }
    }
}

async fn until_next_request(at_most_ms: i32) {
    let woken = Promise::new(&mut |resolve, _| {
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, at_most_ms);
        driver().wake.replace(Some(resolve));
    });
    _ = wasm_bindgen_futures::JsFuture::from(woken).await;
}

fn show_words(app: App) {
    driver().unshown.take().into_iter().for_each(|report| app.report.set(report));
}

struct Audience {
    app: App,
    request: u64,
    began: f64,
    has_shown: Cell<bool>,
    has_rested: Cell<bool>,
    kind: (&'static str, bool),
}

impl Audience {
    /// Whatever an unfinished or failed report lacks stays on the page from before, so that nothing jumps or goes blank.
    fn display(&self, mut report: Report, is_final: bool) {
        let app = self.app;
        if app.settings.with_untracked(|settings| (settings.lab.id, settings.is_on("study"))) != self.kind {
            return;
        }
        self.has_shown.set(true);
        let previous = driver().showing.replace(self.kind);
        let keeps_earlier = previous == self.kind && (!is_final || report.error.is_some());
        if previous != self.kind {
            app.pinned.set(Vec::new());
        }
        let mut figures: Vec<Placed> =
            report.figures.drain(..).map(|figure| Placed { figure: Arc::new(figure), is_stale: false }).collect();
        if keeps_earlier {
            for (place, earlier) in app.figures.get_untracked().into_iter().enumerate() {
                if figures.iter().all(|placed| placed.figure.id != earlier.figure.id) {
                    figures.insert(place.min(figures.len()), Placed { is_stale: true, ..earlier });
                }
            }
            app.report.with_untracked(|earlier| {
                let missing = earlier.hints.iter().filter(|hint| report.hints.iter().all(|new| new.key != hint.key));
                report.hints.extend(missing.cloned().collect::<Vec<_>>());
            });
        }
        app.figures.set(figures);
        let is_waiting = driver().unshown.replace(Some(report)).is_some();
        if !app.is_moving.get_untracked() {
            show_words(app);
        } else if !is_waiting {
            set_timeout(move || show_words(app), WORDS_INTERVAL);
        }
        app.overlays.maybe_update(|overlays| !std::mem::take(overlays).is_empty());
    }
}

impl Watcher for Audience {
    fn is_live(&self) -> bool {
        true
    }

    fn show(&self, report: Report) {
        self.display(report, false);
    }

    fn progress(&self, share: f64) {
        if self.request == driver().latest.get() && !driver().is_stopped.get() {
            self.app.status.set(Status::Working(share));
        }
    }

    fn is_wanted(&self) -> bool {
        let is_owed_a_picture =
            !self.has_shown.get() && self.app.is_moving.get_untracked() && host::now() - self.began < PATIENCE_MS;
        !driver().is_stopped.get() && (self.request == driver().latest.get() || is_owed_a_picture)
    }

    fn rest(&self) -> Pin<Box<dyn Future<Output = ()> + '_>> {
        Box::pin(async {
            if self.is_wanted() && self.app.is_moving.get_untracked() && host::now() - self.began < f64::from(REST_MS) {
                self.has_rested.set(true);
                until_next_request(REST_MS).await;
            }
        })
    }

    fn keep(&self, tally: Tally) {
        driver().tally.replace(Some(tally));
    }
}

/// The last study, as far as it got.
pub fn study_csv() -> Option<String> {
    driver().tally.borrow().as_ref().map(Tally::csv)
}

/// Asks the lab what lies behind the point at x on a figure. `None` takes the answer away again.
pub fn probe(app: App, point: Option<(String, f64)>) {
    let driver = driver();
    driver.wanted_probe.replace(point);
    if driver.is_probing.replace(true) {
        return;
    }
    spawn_local(async move {
        let mut answered = None;
        let wanted = || driver.wanted_probe.borrow().clone();
        while let Some((figure, x)) = wanted().filter(|wanted| Some(wanted) != answered.as_ref()) {
            let scene = untrack(|| computed_scene(app));
            if let Ok(own) = intake::for_scene(app, &scene).await {
                app.overlays.set(host::client().probe(&scene, own.as_ref(), &figure, x).await);
            }
            answered = Some((figure, x));
        }
        if wanted().is_none() {
            app.overlays.maybe_update(|overlays| !std::mem::take(overlays).is_empty());
        }
        driver.is_probing.set(false);
    });
}
