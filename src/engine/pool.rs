//! A study shared out over all the workers. Batches finish in any order, and are added up in their own.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use futures_util::future::join_all;

use super::client::{Client, Line, Watcher};
use super::protocol::{Output, Task};
use crate::labs::study::{Plan, Tally, Trial};
use crate::labs::{Report, Scene, Settings, Supplied};
use crate::text::{Note, Outcome};

/// Long enough that messages cost little, and short enough that adding a batch up never stalls the page.
const BATCH_MS: f64 = 25.0;
const REPAINT_MS: f64 = 150.0;

struct Study<'a> {
    client: &'a Client,
    scene: &'a Scene,
    own: Option<&'a Supplied>,
    watcher: &'a dyn Watcher,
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

impl Client {
    pub(super) async fn study(
        &self,
        scene: &Scene,
        settings: &Settings,
        own: Option<&Supplied>,
        outline: Report,
        watcher: &dyn Watcher,
    ) -> Option<Report> {
        let tally = match Plan::new(settings) {
            Ok(plan) => RefCell::new(Tally::new(plan)),
            Err(error) => return Some(Report { error: Some(error), ..outline }),
        };
        let (next, waiting, is_stopped, fault) = Default::default();
        let next_repaint = Cell::new((self.clock)() + REPAINT_MS / 3.0);
        let study =
            Study { client: self, scene, own, watcher, outline, tally, next, waiting, next_repaint, is_stopped, fault };
        join_all(self.lines.iter().map(|line| study.work(line))).await;

        let tally = study.tally.into_inner();
        let report = match study.fault.into_inner() {
            Some(error) => Some(Report { error: Some(error), ..study.outline }),
            None => tally.is_over().then(|| tally.report(study.outline)),
        };
        watcher.keep(tally);
        report
    }
}

impl Study<'_> {
    async fn work(&self, line: &Line) {
        let clock = self.client.clock;
        let total = self.tally.borrow().plan.trials();
        let mut size = 1;
        while self.next.get() < total && !self.is_stopped.get() {
            let first = self.next.get();
            let began = clock();
            self.next.set(total.min(first + size));
            let job = self.client.job(line, Task::Trials(first..self.next.get()), self.scene, self.own);
            match job.finish(|| !self.is_stopped.get() && self.watcher.is_wanted()).await {
                Some(Ok(Output::Trials(results))) => self.gather(first, results),
                failure => {
                    self.fault.replace_with(|earlier| earlier.take().or(failure.and_then(Result::err)));
                    self.is_stopped.set(true);
                }
            }
            size = ((size as f64 * BATCH_MS / (clock() - began).max(1.0)) as usize).clamp(1, (4 * size).min(1000));
        }
    }

    fn gather(&self, first: usize, results: Vec<Outcome<Trial>>) {
        let mut tally = self.tally.borrow_mut();
        let mut waiting = self.waiting.borrow_mut();
        waiting.insert(first, results);
        while let Some(results) = waiting.remove(&tally.done) {
            for result in results {
                if !tally.is_over() {
                    tally.add(result);
                }
            }
        }
        self.is_stopped.update(|stopped| stopped || tally.is_over());
        self.watcher.progress(tally.done as f64 / tally.plan.trials() as f64);
        let has_spread = tally.done >= 2 * tally.plan.cells();
        if self.watcher.is_live() && has_spread && !tally.is_over() && (self.client.clock)() > self.next_repaint.get() {
            self.watcher.show(tally.report(self.outline.clone()));
            self.next_repaint.set((self.client.clock)() + REPAINT_MS);
        }
    }
}
