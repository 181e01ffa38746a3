//! The worker's end: it holds the jobs in progress and the caches, and can be thrown away at any time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::protocol::{Output, Reply, Request, Start, Task, decode, encode};
use crate::data::{Document, Subsample, Supplied};
use crate::fitting::{Computation, Context, Detail, Loader, Memo, Pace, Work};
use crate::part::{self, Part, Screens, Study};
use crate::report::Report;
use crate::scene::Scene;
use crate::study::StudyPlan;
use crate::text::Outcome;
use crate::{cache_key, groups, labs};

/// The cache holds a matrix for each cell of a usual study.
const MOST_SHARED: usize = 24;

cache_key!(struct SentDocument { id: String } -> Document);
cache_key!(struct PlanOf { link: String } -> Outcome<StudyPlan>);

pub struct Worker {
    clock: fn() -> f64,
    jobs: BTreeMap<u32, Running>,
    documents: Memo,
    caches: Rc<Caches>,
}

struct Running {
    pace: Rc<Pace>,
    work: Work<'static, Output>,
}

struct Caches {
    loader: Loader,
    plans: Memo,
    shared: Rc<Memo>,
}

/// What a task is performed on.
struct Assignment {
    link: String,
    own: Option<Supplied>,
    caches: Rc<Caches>,
    pace: Rc<Pace>,
}

impl Worker {
    /// `clock` is in milliseconds.
    pub fn new(clock: fn() -> f64) -> Self {
        let caches =
            Rc::new(Caches { loader: Loader::default(), plans: Memo::new(2), shared: Rc::new(Memo::new(MOST_SHARED)) });
        Self { clock, jobs: BTreeMap::new(), documents: Memo::new(2), caches }
    }

    pub fn answer(&mut self, request: &[u8]) -> Vec<u8> {
        let Request { job, start, abandoned } = decode(request);
        self.jobs.retain(|id, _| !abandoned.contains(id));
        let is_ready = start.is_none_or(|start| self.start(job, start).is_some());
        encode(&if is_ready { self.step(job) } else { Reply::NeedsDocument })
    }

    /// Returns `None` if the job needs data that this worker lacks.
    fn start(&mut self, job: u32, Start { task, link, data, document }: Start) -> Option<()> {
        let own = match (data, document) {
            (Some(id), Some(document)) => {
                Some(Supplied { document: self.documents.keep(SentDocument { id: id.clone() }, document), id })
            }
            (Some(id), None) => Some(Supplied { document: self.documents.peek(&SentDocument { id: id.clone() })?, id }),
            (None, _) => None,
        };
        let detail = if let Task::Report(detail) = &task { detail.clone() } else { Detail::Numbers };
        let pace = Rc::new(Pace::new(self.clock, detail));
        let assignment = Assignment { link, own, caches: Rc::clone(&self.caches), pace: Rc::clone(&pace) };
        self.jobs.insert(job, Running { pace, work: Box::pin(assignment.perform(task)) });
        Some(())
    }

    fn step(&mut self, job: u32) -> Reply {
        let Some(Running { pace, work }) = self.jobs.get_mut(&job) else { return Reply::NeedsStart };
        if let Some(output) = pace.step(work) {
            self.jobs.remove(&job);
            return Reply::Done(output);
        }
        if let Some(name) = part::take_awaited() {
            return Reply::NeedsPart(name);
        }
        Reply::Working { progress: pace.progress(), interim: pace.take_published().map(Box::new) }
    }
}

impl Assignment {
    /// A task that makes a report gives what it has of one even when it fails.
    async fn perform(self, task: Task) -> Outcome<Output> {
        let makes_report = matches!(task, Task::Check | Task::Warnings | Task::Report(_));
        let mut report = Report::default();
        match self.attempt(task, &mut report).await {
            Ok(Some(output)) => return Ok(output),
            Ok(None) => {}
            Err(error) if makes_report => {
                report.error = Some(Subsample::explain(&Scene::parse(&self.link).lenient_settings(), error));
            }
            Err(error) => return Err(error),
        }
        Ok(Output::Report(Box::new(report)))
    }

    /// Returns `None` where the output is the report.
    async fn attempt(&self, task: Task, report: &mut Report) -> Outcome<Option<Output>> {
        let settings = Scene::parse(&self.link).settings()?;
        let loader = &self.caches.loader;
        match (&task, &self.own) {
            (Task::Excerpt(window), Some(own)) => {
                let excerpt = Screens::run(async { loader.excerpt(&settings, own, window) }).await?;
                return Ok(Some(Output::Excerpt(excerpt)));
            }
            (Task::Mend(typing), Some(own)) => {
                let (corrections, renaming) = Screens::run(async { loader.mend(&settings, own, typing) }).await?;
                return Ok(Some(Output::Mended(corrections, renaming)));
            }
            _ => {}
        }
        let computation = labs::computation(settings.lab).await;
        let data = loader.load(computation, &settings, self.own.as_ref(), report).await?;
        report.resolved = (computation.resolve)(&settings, &data);
        let settings = settings.resolving(&report.resolved);
        let cx = &Context::new(settings, data, Rc::clone(&self.pace), Rc::clone(&self.caches.shared));
        match task {
            Task::Check | Task::Excerpt(_) | Task::Mend(_) => {}
            Task::Warnings => groups::warn(computation, cx, report),
            Task::Report(_) => groups::report(computation, cx, report).await?,
            Task::Probe(probe) => {
                return Ok(Some(Output::Overlays((computation.probe)(&groups::detailed(cx), &probe).await?)));
            }
            Task::Export(kind) => {
                return Ok(Some(Output::Text(Screens::run(groups::export(computation, cx, kind)).await?)));
            }
            Task::Trials(range) => return Study::run(self.trials(computation, cx, range)).await.map(Some),
        }
        Ok(None)
    }

    async fn trials(&self, computation: &Computation, cx: &Context, range: Range<usize>) -> Outcome<Output> {
        let plan = self.caches.plans.get(PlanOf { link: self.link.clone() }, || StudyPlan::new(&cx.settings));
        let plan = plan.as_ref().as_ref().map_err(Clone::clone)?;
        let mut results = Vec::new();
        for trial in range {
            results.push(plan.run(computation, trial, cx).await);
            cx.pace.yield_if_due().await;
        }
        Ok(Output::Trials(results))
    }
}
