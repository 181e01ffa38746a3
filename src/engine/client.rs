//! The page's end: it starts jobs, asks for their steps, and passes on what they have to show.

use super::board::{Board, Computed};
use super::job::{Connection, Job, Transport};
use super::pool::Pool;
use super::protocol::{Output, Reply, Task};
use super::{Unwatched, Watcher};
use crate::data::keys::{SOURCE, Source};
use crate::data::packing::unpack_document;
use crate::data::{Excerpt, Renaming, Supplied, Typing, Window};
use crate::fitting::{Detail, Overlay, Probe};
use crate::note;
use crate::part::{self, Part, Study};
use crate::report::Report;
use crate::scene::{PageKey, Scene};
use crate::setting::{Export, Settings};
use crate::study::keys::STUDY;
use crate::study::{StudyPlan, Tally};
use crate::text::{Change, Note, Outcome};

pub struct Client {
    /// The first does everything but studies, which use them all.
    connections: Vec<Connection>,
    /// The clock reads milliseconds.
    pub(super) clock: fn() -> f64,
}

impl Client {
    pub fn new(transports: Vec<Box<dyn Transport>>, clock: fn() -> f64) -> Self {
        Self { connections: transports.into_iter().map(Connection::new).collect(), clock }
    }

    fn job<'a>(&'a self, task: Task, scene: &Scene, own: Option<&'a Supplied>) -> Job<'a> {
        self.connections[0].job(task, scene, own)
    }

    /// The scene's final report, or `None` if the watcher lost interest.
    pub async fn compute(&self, scene: &Scene, own: Option<&Supplied>, watcher: &dyn Watcher) -> Option<Report> {
        match scene.settings() {
            Ok(settings) if settings.get(&STUDY) => {
                while !Study::is_loaded() {
                    part::wait_briefly_for(Study::NAME).await;
                    if !watcher.is_wanted() {
                        return None;
                    }
                }
                Study::run(self.study(scene, &settings, own, watcher)).await
            }
            _ => self.fit(scene, own, watcher).await,
        }
    }

    async fn fit(&self, scene: &Scene, own: Option<&Supplied>, watcher: &dyn Watcher) -> Option<Report> {
        let mut job = self.job(Task::Report(watcher.detail()), scene, own);
        loop {
            match job.step().await {
                Ok(Reply::Working { progress, interim }) => {
                    watcher.progress(progress);
                    if let Some(report) = interim {
                        watcher.show(*report);
                        watcher.debounce().await;
                    }
                }
                Ok(Reply::Done(output)) => return Some(report_of(output)),
                Ok(Reply::NeedsPart(_) | Reply::NeedsStart) => {}
                Ok(Reply::NeedsDocument) => return Some(Report::failed(note!("crashed"))),
                Err(error) => return Some(Report::failed(error)),
            }
            if !watcher.is_wanted() {
                return None;
            }
        }
    }

    async fn study(
        &self,
        scene: &Scene,
        settings: &Settings,
        own: Option<&Supplied>,
        watcher: &dyn Watcher,
    ) -> Option<Report> {
        let mut outline = report_of(self.job(Task::Warnings, scene, own).finish(|_| watcher.is_wanted()).await?);
        if outline.error.is_some() {
            return Some(outline);
        }
        // A study does not hang on whether the lab can fit the scene's own sample, but the sliders take their scale
        // from its first report.
        if let detail @ Detail::Live { .. } = watcher.detail() {
            let mut job = self.job(Task::Report(detail), scene, own);
            outline.hints = loop {
                match job.step().await {
                    Ok(Reply::Working { interim: Some(report), .. } | Reply::Done(Ok(Output::Report(report)))) => {
                        break report.hints;
                    }
                    Ok(Reply::Working { .. } | Reply::NeedsPart(_) | Reply::NeedsStart) if watcher.is_wanted() => {}
                    Ok(Reply::Working { .. } | Reply::NeedsPart(_) | Reply::NeedsStart) => return None,
                    _ => break Vec::new(),
                }
            };
        }
        match StudyPlan::new(settings) {
            Ok(plan) => {
                Pool::new(self.clock, scene, own, watcher, outline, Tally::new(plan)).run(&self.connections).await
            }
            Err(error) => Some(Report { error: Some(error), ..outline }),
        }
    }

    /// What `estimatorLab.run` computes. Data that are passed count as pasted; failing that, the link's own are used.
    pub async fn run(&self, scene: Scene, passed: Option<Supplied>, detail: Detail) -> Report {
        let own = match (passed, scene.page(PageKey::Table)) {
            (None, "") => None,
            (None, packed) => match unpack_document(packed) {
                Ok(document) => Some(Supplied::new(document)),
                Err(error) => return Report::failed(error),
            },
            (passed, _) => passed,
        };
        let scene = scene.with(own.as_ref().map(|_| SOURCE.to(Source::Own))).with([PageKey::Table.reset()]);
        self.compute(&scene, own.as_ref(), &Unwatched(detail)).await.unwrap_or_default()
    }

    /// The scene's figures, apart from those on the page.
    pub async fn board(&self, scene: Scene, own: Option<Supplied>) -> Board {
        let mut board = Board::default();
        board.show(Computed { report: self.run(scene.clone(), own, Detail::Figures).await, scene });
        board
    }

    /// What is wrong with the scene's data, if anything.
    pub async fn check(&self, scene: &Scene, own: &Supplied) -> Option<Note> {
        report_of(self.job(Task::Check, scene, Some(own)).finish(|_| true).await?).error
    }

    pub async fn excerpt(&self, scene: &Scene, own: &Supplied, window: Window) -> Outcome<Excerpt> {
        match self.job(Task::Excerpt(window), scene, Some(own)).finish(|_| true).await.transpose()? {
            Some(Output::Excerpt(excerpt)) => Ok(excerpt),
            _ => Err(note!("crashed")),
        }
    }

    /// The scene's corrections once this has been typed into its sheet, and the names that it changes.
    pub async fn mend(&self, scene: &Scene, own: &Supplied, typing: Typing) -> Outcome<(Change, Renaming)> {
        match self.job(Task::Mend(typing), scene, Some(own)).finish(|_| true).await.transpose()? {
            Some(Output::Mended(corrections, renaming)) => Ok((corrections, renaming)),
            _ => Err(note!("crashed")),
        }
    }

    pub async fn probe(&self, scene: &Scene, own: Option<&Supplied>, probe: Probe) -> Vec<Overlay> {
        match self.job(Task::Probe(probe), scene, own).finish(|_| true).await {
            Some(Ok(Output::Overlays(overlays))) => overlays,
            _ => Vec::new(),
        }
    }

    /// `goes_on` is given the share that is done. `None` if it said no.
    pub async fn export(
        &self,
        scene: &Scene,
        own: Option<&Supplied>,
        kind: Export,
        goes_on: impl Fn(f64) -> bool,
    ) -> Option<Outcome<String>> {
        Some(match self.job(Task::Export(kind), scene, own).finish(goes_on).await? {
            Ok(Output::Text(text)) => Ok(text),
            Ok(_) => Err(note!("crashed")),
            Err(error) => Err(error),
        })
    }
}

fn report_of(output: Outcome<Output>) -> Report {
    match output {
        Ok(Output::Report(report)) => *report,
        Ok(_) => Report::failed(note!("crashed")),
        Err(error) => Report::failed(error),
    }
}
