//! Keeps the page's results up with its scene. One request is in flight and only the newest waits.

use std::cell::{Cell, RefCell};
use std::task::{Poll, Waker};

use futures_util::future::select;

use super::{Client, Computed, Wait, Watcher};
use crate::data::Supplied;
use crate::fitting::{Detail, Work};
use crate::report::Report;
use crate::scene::Scene;
use crate::text::Code;

const FRAME_MS: f64 = 17.0;
/// How long a slider must rest before its result is refined.
const DEBOUNCE_MS: f64 = 140.0;
/// How long superseded work may go on for the sake of having something to show.
const PATIENCE_MS: f64 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Done,
    /// The number is the share of the work that is done.
    Working(f64),
    Stopped,
}

/// What the scheduler needs of the page.
pub trait Page {
    /// The user's data that a scene names.
    fn data<'a>(&'a self, scene: &'a Scene) -> Work<'a, Option<Supplied>>;

    /// Whether a slider or a point is being moved.
    fn is_moving(&self) -> bool;

    /// The ids of the figures that are out of view.
    fn unseen_figures(&self) -> Vec<String>;

    fn sleep(&self, milliseconds: f64) -> Wait<'_>;

    fn set_status(&self, status: Status);

    fn show(&self, computed: Computed);

    /// The study of the requested scene was stopped after so many replications, and this is its report.
    fn show_shortened(&self, replications: usize, report: Report);

    /// A worker crashed, and the work begins again.
    fn restarted(&self);
}

#[derive(Default)]
pub struct Scheduler {
    wanted: RefCell<Scene>,
    /// Counts the requests, so that work can tell when it is superseded.
    latest: Cell<u64>,
    is_running: Cell<bool>,
    is_stopped: Cell<bool>,
    /// Ends a wait for the next request.
    waker: RefCell<Option<Waker>>,
}

impl Scheduler {
    /// Asks for this scene in place of any other. [`Self::run`] must follow.
    pub fn request(&self, scene: Scene, page: &dyn Page) {
        self.wanted.replace(scene);
        self.latest.update(|latest| latest + 1);
        self.is_stopped.set(false);
        page.set_status(Status::Working(0.0));
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }

    pub fn stop(&self, page: &dyn Page) {
        self.is_stopped.set(true);
        page.set_status(Status::Stopped);
    }

    /// Works until the newest request is done or stopped. If another call is at it already, this one leaves it to that.
    pub async fn run(&self, client: &Client, page: &dyn Page) {
        if self.is_running.replace(true) {
            return;
        }
        let mut has_crashed = false;
        while !self.is_stopped.get() {
            let attempt = Attempt::new(self, client, page);
            let report = attempt.compute().await;
            let is_crash =
                report.as_ref().and_then(|report| report.error.as_ref()).is_some_and(|error| error.is(Code::Crashed));
            if is_crash && !has_crashed {
                has_crashed = true;
                page.restarted();
                continue;
            }
            if let Some(report) = report {
                attempt.show(report);
                if attempt.is_latest() {
                    page.set_status(Status::Done);
                }
            }
            if attempt.is_latest() {
                break;
            }
            // Asked for now, the next result would arrive a frame late as well, and so would all after it. Asked for at
            // the next movement, it is computed while the browser draws.
            if !attempt.was_debounced.get() && page.is_moving() && attempt.age() < 2.0 * FRAME_MS {
                self.until_next_request(page, FRAME_MS).await;
            }
        }
        self.is_running.set(false);
    }

    async fn until_next_request(&self, page: &dyn Page, at_most_ms: f64) {
        let current = self.latest.get();
        let next_request = std::future::poll_fn(|context| {
            self.waker.replace(Some(context.waker().clone()));
            if self.latest.get() == current { Poll::Pending } else { Poll::Ready(()) }
        });
        select(page.sleep(at_most_ms), next_request).await;
    }
}

/// The work on one request.
struct Attempt<'a> {
    scheduler: &'a Scheduler,
    client: &'a Client,
    page: &'a dyn Page,
    scene: Scene,
    request: u64,
    began: f64,
    has_shown: Cell<bool>,
    was_debounced: Cell<bool>,
}

impl<'a> Attempt<'a> {
    fn new(scheduler: &'a Scheduler, client: &'a Client, page: &'a dyn Page) -> Self {
        Self {
            scheduler,
            client,
            page,
            scene: scheduler.wanted.borrow().clone(),
            request: scheduler.latest.get(),
            began: (client.clock)(),
            has_shown: Cell::new(false),
            was_debounced: Cell::new(false),
        }
    }

    async fn compute(&self) -> Option<Report> {
        match self.page.data(&self.scene).await {
            Ok(own) => self.client.compute(&self.scene, own.as_ref(), self).await,
            Err(error) => Some(Report::failed(error)),
        }
    }

    fn is_latest(&self) -> bool {
        self.request == self.scheduler.latest.get()
    }

    fn age(&self) -> f64 {
        (self.client.clock)() - self.began
    }
}

impl Watcher for Attempt<'_> {
    fn detail(&self) -> Detail {
        Detail::Live { unseen: self.page.unseen_figures() }
    }

    fn show(&self, report: Report) {
        self.has_shown.set(true);
        self.page.show(Computed { scene: self.scene.clone(), report });
    }

    fn progress(&self, share: f64) {
        if self.is_latest() && !self.scheduler.is_stopped.get() {
            self.page.set_status(Status::Working(share));
        }
    }

    fn is_wanted(&self) -> bool {
        let is_owed_a_picture = !self.has_shown.get() && self.page.is_moving() && self.age() < PATIENCE_MS;
        !self.scheduler.is_stopped.get() && (self.is_latest() || is_owed_a_picture)
    }

    fn debounce(&self) -> Wait<'_> {
        Box::pin(async {
            if self.is_wanted() && self.page.is_moving() && self.age() < DEBOUNCE_MS {
                self.was_debounced.set(true);
                self.scheduler.until_next_request(self.page, DEBOUNCE_MS).await;
            }
        })
    }

    fn keeps_shortened(&self) -> bool {
        self.is_latest()
    }

    fn keep_shortened(&self, replications: usize, report: Report) {
        self.page.show_shortened(replications, report);
    }
}
