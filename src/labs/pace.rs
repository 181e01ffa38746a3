//! Long work is written as an `async` function that pauses here, and the engine runs it one step at a time.
//! The clock decides only when work pauses, never what it computes.

use std::cell::{Cell, RefCell};
use std::task::Poll;

use super::Report;

const STEP_MS: f64 = 10.0;

pub struct Pace {
    /// In milliseconds.
    clock: fn() -> f64,
    /// Whether anyone is watching. If not, provisional results are not worth making.
    pub is_live: bool,
    deadline: Cell<f64>,
    progress: Cell<f64>,
    outbox: RefCell<Option<Report>>,
}

impl Pace {
    pub fn new(clock: fn() -> f64, is_live: bool) -> Self {
        Self { clock, is_live, deadline: Cell::new(0.0), progress: Cell::new(0.0), outbox: RefCell::default() }
    }

    pub fn now(&self) -> f64 {
        (self.clock)()
    }

    pub fn begin_step(&self) {
        self.deadline.set(self.now() + STEP_MS);
    }

    /// What the step had to show, and the share of the work that is done.
    pub fn end_step(&self) -> (Option<Report>, f64) {
        (self.outbox.take(), self.progress.get())
    }

    pub fn advance_to(&self, progress: f64) {
        self.progress.set(progress);
    }

    /// Pauses if the step's time is up.
    pub async fn breathe(&self) {
        if self.now() > self.deadline.get() {
            pause().await;
        }
    }

    /// Hands the page a result that is not final yet.
    pub async fn publish(&self, report: &Report) {
        if self.is_live {
            self.outbox.replace(Some(report.clone()));
            pause().await;
        }
    }
}

async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
}
