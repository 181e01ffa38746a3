//! The worker's end: it holds the jobs in progress and the caches, and can be thrown away at any time.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::{Poll, Waker};

use super::protocol::{Output, Reply, Request, Start, Task, decode, encode};
use crate::data::Document;
use crate::labs::memo::Memo;
use crate::labs::study::{self, Plan};
use crate::labs::{Context, Loader, Pace, Report, Scene, Settings, Supplied, Work};
use crate::note;
use crate::text::Outcome;

pub struct Worker {
    clock: fn() -> f64,
    jobs: BTreeMap<u32, (Rc<Pace>, Work<'static, Output>)>,
    documents: Memo,
    caches: Rc<Caches>,
}

struct Caches {
    loader: Loader,
    plans: Memo,
}

impl Worker {
    /// `clock` is in milliseconds.
    pub fn new(clock: fn() -> f64) -> Self {
        Self {
            clock,
            jobs: BTreeMap::new(),
            documents: Memo::new(2),
            caches: Rc::new(Caches { loader: Loader::default(), plans: Memo::new(2) }),
        }
    }

    pub fn answer(&mut self, request: &[u8]) -> Vec<u8> {
        let Request { job, start, abandoned } = decode(request);
        self.jobs.retain(|id, _| !abandoned.contains(id));
        let is_ready = start.is_none_or(|start| self.start(job, start).is_some());
        encode(&if is_ready { self.step(job) } else { Reply::NeedsDocument })
    }

    /// `None` if the job needs data that this worker lacks.
    fn start(&mut self, job: u32, Start { task, link, data, document }: Start) -> Option<()> {
        let own = match (data, document) {
            (Some(id), Some(document)) => Some(Supplied { document: self.documents.keep(&id, document), id }),
            (Some(id), None) => Some(Supplied { document: self.documents.peek::<Document>(&id)?, id }),
            (None, _) => None,
        };
        let pace = Rc::new(Pace::new(self.clock, matches!(task, Task::Report { is_live: true })));
        self.jobs.insert(job, (Rc::clone(&pace), Box::pin(perform(task, link, own, Rc::clone(&self.caches), pace))));
        Some(())
    }

    fn step(&mut self, job: u32) -> Reply {
        // Only a worker that has been restarted can be asked for a job that it does not have.
        let Some((pace, work)) = self.jobs.get_mut(&job) else { return Reply::Done(Err(note!("crashed"))) };
        pace.begin_step();
        if let Poll::Ready(output) = work.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())) {
            self.jobs.remove(&job);
            return Reply::Done(output);
        }
        let (interim, progress) = pace.end_step();
        Reply::Working { progress, interim: interim.map(Box::new) }
    }
}

async fn perform(
    task: Task,
    link: String,
    own: Option<Supplied>,
    caches: Rc<Caches>,
    pace: Rc<Pace>,
) -> Outcome<Output> {
    let mut report = Report::default();
    let cx = Settings::read(&Scene::parse(&link))
        .and_then(|settings| Context::open(settings, own.as_ref(), &caches.loader, pace, &mut report));
    Ok(match task {
        Task::Check => cx.map(|_| Output::Report(Box::new(report)))?,
        Task::Warnings => {
            cx?.warn(&mut report);
            Output::Report(Box::new(report))
        }
        Task::Report { is_live } => {
            report.error = match &cx {
                // Of a study's own sample, the page needs only what scales its sliders.
                Ok(cx) if study::is_on(&cx.settings) && !is_live => None,
                Ok(cx) => cx.report(&mut report).await.err(),
                Err(error) => Some(error.clone()),
            };
            Output::Report(Box::new(report))
        }
        Task::Probe { figure, x } => Output::Overlays(cx?.probe(&figure, x)?),
        Task::Export(kind) => Output::Text(cx?.export(kind).await?),
        Task::Trials(range) => {
            let cx = cx?;
            let mut results = Vec::new();
            let plan = caches.plans.get(&link, || Plan::new(&cx.settings));
            for trial in range {
                results.push(plan.as_ref().as_ref().map_err(Clone::clone)?.run(trial, &cx.data, &cx.pace).await);
                cx.pace.breathe().await;
            }
            Output::Trials(results)
        }
    })
}
