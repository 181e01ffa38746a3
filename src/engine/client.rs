//! The page's end: it starts jobs, asks for their steps, and passes on what they have to show.

use std::cell::{Cell, RefCell};
use std::pin::Pin;

use super::protocol::{Output, Reply, Request, Start, Task, decode, encode};
use crate::labs::study::{self, Tally};
use crate::labs::{Export, Overlay, Report, Scene, Settings, Supplied, Work};
use crate::note;
use crate::text::{Note, Outcome};

/// The way to one worker. Requests are answered in order, and a crash is an error.
pub trait Transport {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>>;
}

/// Whoever is waiting for a result. Every method has a default for one who wants only the end of it.
pub trait Watcher {
    fn is_live(&self) -> bool {
        false
    }

    fn show(&self, _report: Report) {}

    fn progress(&self, _share: f64) {}

    /// Whether the work should go on.
    fn is_wanted(&self) -> bool {
        true
    }

    /// Called after an interim report. While a slider moves, refining it would only delay the next one.
    fn rest(&self) -> Pin<Box<dyn Future<Output = ()> + '_>> {
        Box::pin(async {})
    }

    /// Takes a study's sums, finished or not, once no more will be added.
    fn keep(&self, _tally: Tally) {}
}

pub struct Unwatched;

impl Watcher for Unwatched {}

pub(super) struct Line {
    transport: Box<dyn Transport>,
    abandoned: RefCell<Vec<u32>>,
}

pub struct Client {
    /// The first does everything but studies, which use them all.
    pub(super) lines: Vec<Line>,
    pub(super) clock: fn() -> f64,
    last_job: Cell<u32>,
}

pub(super) struct Job<'a> {
    line: &'a Line,
    id: u32,
    start: Option<Start>,
    own: Option<&'a Supplied>,
}

impl Job<'_> {
    async fn ask(&self, start: Option<Start>) -> Outcome<Reply> {
        let request = Request { job: self.id, start, abandoned: self.line.abandoned.take() };
        Ok(decode(&self.line.transport.send(encode(&request)).await?))
    }

    pub async fn step(&mut self) -> Outcome<Reply> {
        let start = self.start.take();
        match (self.ask(start.clone()).await?, start, self.own) {
            (Reply::NeedsDocument, Some(start), Some(own)) => {
                self.ask(Some(Start { document: Some((*own.document).clone()), ..start })).await
            }
            (reply, ..) => Ok(reply),
        }
    }

    /// `None` if it was told to stop first.
    pub async fn finish(mut self, goes_on: impl Fn() -> bool) -> Option<Outcome<Output>> {
        while goes_on() {
            match self.step().await {
                Ok(Reply::Done(output)) => return Some(output),
                Err(error) => return Some(Err(error)),
                Ok(_) => {}
            }
        }
        None
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.line.abandoned.borrow_mut().push(self.id);
    }
}

impl Client {
    /// `clock` is in milliseconds.
    pub fn new(transports: Vec<Box<dyn Transport>>, clock: fn() -> f64) -> Self {
        let lines = transports.into_iter().map(|transport| Line { transport, abandoned: RefCell::default() }).collect();
        Self { lines, clock, last_job: Cell::new(0) }
    }

    pub(super) fn job<'a>(&self, line: &'a Line, task: Task, scene: &Scene, own: Option<&'a Supplied>) -> Job<'a> {
        self.last_job.set(self.last_job.get().wrapping_add(1));
        let start = Start { task, link: scene.link(), data: own.map(|own| own.id.clone()), document: None };
        Job { line, id: self.last_job.get(), start: Some(start), own }
    }

    /// The scene's final report, or `None` if the watcher lost interest.
    pub async fn compute(&self, scene: &Scene, own: Option<&Supplied>, watcher: &dyn Watcher) -> Option<Report> {
        let as_study = Settings::read(scene).ok().filter(study::is_on);
        let mut job = self.job(&self.lines[0], Task::Report { is_live: watcher.is_live() }, scene, own);
        let report = loop {
            match job.step().await {
                Ok(Reply::Done(Ok(Output::Report(report)))) => break *report,
                Ok(Reply::Working { interim: Some(report), .. }) if as_study.is_some() => break *report,
                Ok(Reply::Working { progress, interim }) => {
                    watcher.progress(progress);
                    if let Some(report) = interim {
                        watcher.show(*report);
                        watcher.rest().await;
                    }
                }
                Ok(Reply::Done(Err(error))) | Err(error) => break Report::failed(error),
                Ok(_) => break Report::failed(note!("crashed")),
            }
            watcher.is_wanted().then_some(())?;
        };
        drop(job);
        // A study does not hang on whether the lab could fit the scene's own sample, only on having the data.
        match as_study.filter(|_| !report.values.is_empty()) {
            Some(settings) => {
                let warnings = self.job(&self.lines[0], Task::Warnings, scene, own).finish(|| watcher.is_wanted());
                let outline = match warnings.await? {
                    Ok(Output::Report(of_data)) => Report { hints: report.hints, ..*of_data },
                    failure => return Some(Report::failed(failure.err().unwrap_or_else(|| note!("crashed")))),
                };
                self.study(scene, &settings, own, outline, watcher).await
            }
            None => Some(report),
        }
    }

    /// What `estimatorLab.run` computes. Data that are passed count as pasted; failing that, the link's own are used.
    pub async fn run(&self, mut scene: Scene, passed: Option<Supplied>) -> Report {
        let own = match (passed, scene.get("table")) {
            (None, Some(packed)) => match crate::data::Document::unpack(packed) {
                Ok(document) => Some(Supplied::new(document)),
                Err(error) => return Report::failed(error),
            },
            (passed, _) => passed,
        };
        if own.is_some() {
            scene.set("data", "own");
        }
        scene.remove("table");
        self.compute(&scene, own.as_ref(), &Unwatched).await.unwrap_or_default()
    }

    /// What is wrong with the scene's data, if anything.
    pub async fn check(&self, scene: &Scene, own: &Supplied) -> Option<Note> {
        self.job(&self.lines[0], Task::Check, scene, Some(own)).finish(|| true).await?.err()
    }

    pub async fn probe(&self, scene: &Scene, own: Option<&Supplied>, figure: &str, x: f64) -> Vec<Overlay> {
        match self.job(&self.lines[0], Task::Probe { figure: figure.to_owned(), x }, scene, own).finish(|| true).await {
            Some(Ok(Output::Overlays(overlays))) => overlays,
            _ => Vec::new(),
        }
    }

    pub async fn export(&self, scene: &Scene, own: Option<&Supplied>, kind: Export) -> Outcome<String> {
        match self.job(&self.lines[0], Task::Export(kind), scene, own).finish(|| true).await.transpose()? {
            Some(Output::Text(text)) => Ok(text),
            _ => Err(note!("crashed")),
        }
    }
}
