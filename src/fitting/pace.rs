//! Long work is written as an `async` function that pauses here, and the engine runs it one step at a time.
//! The clock decides only when work pauses, never what it computes.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::task::{Poll, Waker};

use serde::{Deserialize, Serialize};

use crate::report::{Completeness, Report};
use crate::stats::interval::Interval;

const STEP_MS: f64 = 10.0;

/// How much of a report is wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    Numbers,
    Figures,
    /// Someone is watching, so drafts are worth making. The figures with these ids are out of view.
    Live {
        unseen: Vec<String>,
    },
}

impl Detail {
    pub fn has_in_view(&self, figure: &str) -> bool {
        match self {
            Self::Numbers => false,
            Self::Figures => true,
            Self::Live { unseen } => unseen.iter().all(|other| other != figure),
        }
    }
}

pub struct Pace {
    /// The clock reads milliseconds.
    clock: fn() -> f64,
    pub detail: Detail,
    /// The ids of the only figures that are wanted, if not all are.
    pub only: Option<&'static [&'static str]>,
    deadline: Cell<f64>,
    /// The shares of the whole work that are done when the current stage begins and ends.
    stage: Cell<Interval>,
    progress: Cell<f64>,
    outbox: RefCell<Option<Report>>,
}

impl Pace {
    pub fn new(clock: fn() -> f64, detail: Detail) -> Self {
        Self {
            clock,
            detail,
            only: None,
            deadline: Cell::new(0.0),
            stage: Cell::default(),
            progress: Cell::new(0.0),
            outbox: RefCell::default(),
        }
    }

    /// A pace for a part of the work that the work itself runs step by step.
    pub fn for_part(&self, only: Option<&'static [&'static str]>) -> Self {
        Self { only, ..Self::new(self.clock, self.detail.clone()) }
    }

    pub fn is_live(&self) -> bool {
        matches!(self.detail, Detail::Live { .. })
    }

    fn now(&self) -> f64 {
        (self.clock)()
    }

    /// Runs `work` until it pauses. `None` unless it is done.
    pub fn step<T>(&self, work: &mut Pin<Box<dyn Future<Output = T> + '_>>) -> Option<T> {
        self.deadline.set(self.now() + STEP_MS);
        match work.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Some(output),
            Poll::Pending => None,
        }
    }

    /// What the step had to show.
    pub fn take_published(&self) -> Option<Report> {
        self.outbox.take()
    }

    /// The share of the work that is done.
    pub fn progress(&self) -> f64 {
        self.progress.get()
    }

    /// Ends the current stage of the work, and begins one that takes this share of what is left.
    pub fn begin_stage(&self, share: f64) {
        let done = self.stage.get().high;
        self.stage.set(Interval::new(done, done + share * (1.0 - done)));
        self.progress.set(done);
    }

    /// Says that this share of the current stage is done. The progress never goes back.
    pub fn advance_to(&self, share: f64) {
        let stage = self.stage.get();
        self.progress.update(|progress| progress.max(stage.low + share * stage.width()));
    }

    /// Whether the step's time is up.
    pub fn is_due(&self) -> bool {
        self.now() > self.deadline.get()
    }

    pub async fn yield_if_due(&self) {
        if self.is_due() {
            self.pause().await;
        }
    }

    /// Hands the page a result that is not final yet.
    pub async fn publish(&self, report: &Report) {
        if self.is_live() {
            let completeness = if report.is_final() { Completeness::Unfinished } else { report.completeness };
            self.outbox.replace(Some(report.draft(completeness)));
            self.pause().await;
        }
    }

    /// Ends the step now.
    pub async fn pause(&self) {
        let mut has_paused = false;
        std::future::poll_fn(
            |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
        )
        .await;
    }
}
