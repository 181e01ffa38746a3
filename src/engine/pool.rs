//! A study shared out over all the workers. Batches finish in any order, and are added up in their own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures_util::future::join_all;

use super::Watcher;
use super::job::Connection;
use super::protocol::{Output, Task};
use crate::data::Supplied;
use crate::fitting::Detail;
use crate::report::{Report, Trial};
use crate::scene::Scene;
use crate::study::Tally;
use crate::text::{Note, Outcome};

/// Long enough that messages cost little, and short enough that adding a batch up never stalls the page.
const BATCH_MS: f64 = 25.0;
const REPAINT_MS: f64 = 150.0;
/// Fewer have no Monte Carlo error.
const LEAST_REPLICATIONS: usize = 2;

pub(super) struct Pool<'a> {
    clock: fn() -> f64,
    scene: &'a Scene,
    own: Option<&'a Supplied>,
    watcher: &'a dyn Watcher,
    /// What is known of the scene's data.
    outline: Report,
    tally: RefCell<Tally>,
    /// The first trial that no worker has been given.
    next: Cell<usize>,
    /// Finished batches that wait for earlier ones, by their first trial.
    waiting: RefCell<BTreeMap<usize, Vec<Outcome<Trial>>>>,
    next_repaint: Cell<f64>,
    is_stopped: Cell<bool>,
    fault: RefCell<Option<Note>>,
}

impl<'a> Pool<'a> {
    pub fn new(
        clock: fn() -> f64,
        scene: &'a Scene,
        own: Option<&'a Supplied>,
        watcher: &'a dyn Watcher,
        outline: Report,
        tally: Tally,
    ) -> Self {
        Self {
            clock,
            scene,
            own,
            watcher,
            outline,
            tally: RefCell::new(tally),
            next: Cell::new(0),
            waiting: RefCell::default(),
            next_repaint: Cell::new(clock() + REPAINT_MS / 3.0),
            is_stopped: Cell::new(false),
            fault: RefCell::default(),
        }
    }

    /// Returns `None` if the watcher lost interest.
    pub async fn run(self, connections: &[Connection]) -> Option<Report> {
        join_all(connections.iter().map(|connection| self.work(connection))).await;
        let mut tally = self.tally.into_inner();
        if let Some(error) = self.fault.into_inner() {
            return Some(Report { error: Some(error), ..self.outline });
        } else if tally.is_over() {
            return Some(tally.report(self.outline));
        } else if tally.replications >= LEAST_REPLICATIONS && self.watcher.keeps_shortened() {
            tally.cut_short();
            self.watcher.keep_shortened(tally.replications, tally.report(self.outline));
        }
        None
    }

    async fn work(&self, connection: &Connection) {
        let total = self.tally.borrow().plan.trials();
        let mut size = 1;
        while self.next.get() < total && !self.is_stopped.get() {
            let first = self.next.get();
            let began = (self.clock)();
            self.next.set(total.min(first + size));
            let job = connection.job(Task::Trials(first..self.next.get()), self.scene, self.own);
            match job.finish(|_| !self.is_stopped.get() && self.watcher.is_wanted()).await {
                Some(Ok(Output::Trials(results))) => self.gather(first, results),
                failure => {
                    self.fault.replace_with(|earlier| earlier.take().or(failure.and_then(Result::err)));
                    self.is_stopped.set(true);
                }
            }
            let took = ((self.clock)() - began).max(1.0);
            size = ((size as f64 * BATCH_MS / took) as usize).clamp(1, (4 * size).min(1000));
        }
    }

    fn gather(&self, first: usize, results: Vec<Outcome<Trial>>) {
        let mut tally = self.tally.borrow_mut();
        let mut waiting = self.waiting.borrow_mut();
        waiting.insert(first, results);
        while let Some(results) = waiting.remove(&tally.received()) {
            for result in results {
                if !tally.is_over() {
                    tally.add(result);
                }
            }
        }
        self.is_stopped.update(|stopped| stopped || tally.is_over());
        self.watcher.progress(tally.received() as f64 / tally.plan.trials() as f64);
        let is_due = (self.clock)() > self.next_repaint.get() && matches!(self.watcher.detail(), Detail::Live { .. });
        if is_due && tally.replications >= LEAST_REPLICATIONS && !tally.is_over() {
            self.watcher.show(tally.report(self.outline.clone()));
            self.next_repaint.set((self.clock)() + REPAINT_MS);
        }
    }
}
