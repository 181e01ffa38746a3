//! What a lab is given to work with, and the ways in to a lab.

use std::rc::Rc;

use super::{Dataset, Export, Loader, Overlay, Pace, Report, Settings, Supplied};
use crate::figure::export::{csv, number_cell, text_cell};
use crate::stats::random::Streams;
use crate::text::Outcome;

pub struct Context {
    pub settings: Rc<Settings>,
    pub data: Rc<Dataset>,
    /// In a study of given data, the data that `data` was drawn from.
    pub(super) resampled_from: Option<Rc<Dataset>>,
    pub streams: Streams,
    pub pace: Rc<Pace>,
}

impl Context {
    /// Loads the scene's data, and begins `report` with what is known of them.
    pub fn open(
        settings: Settings,
        own: Option<&Supplied>,
        loader: &Loader,
        pace: Rc<Pace>,
        report: &mut Report,
    ) -> Outcome<Self> {
        let data = loader.load(&settings, own, &mut report.preview)?;
        report.value("data.n", data.values().len() as f64);
        report.value("data.mean", data.mean);
        report.value("data.sd", data.sd);
        report.notices.clone_from(&data.notices);
        let streams = Streams { seed: settings.number("seed") as u64, replication: 0 };
        Ok(Self { settings: Rc::new(settings), data, resampled_from: None, streams, pace })
    }

    /// The same in every replication of a study, so it can fix the points that curves are compared at.
    pub(super) fn population(&self) -> &Rc<Dataset> {
        self.resampled_from.as_ref().unwrap_or(&self.data)
    }

    pub fn warn(&self, report: &mut Report) {
        (self.settings.lab.warn)(self, report);
    }

    pub async fn report(&self, report: &mut Report) -> Outcome<()> {
        (self.settings.lab.report)(self, report).await
    }

    pub fn probe(&self, figure: &str, x: f64) -> Outcome<Vec<Overlay>> {
        (self.settings.lab.probe)(self, figure, x)
    }

    pub async fn export(&self, kind: Export) -> Outcome<String> {
        if kind != Export::Data {
            return (self.settings.lab.export)(self, kind).await;
        }
        let row = |row: usize| self.data.columns.iter().map(|column| number_cell(column[row])).collect();
        let header = self.data.names.iter().map(|name| text_cell(name)).collect();
        Ok(csv(std::iter::once(header).chain((0..self.data.values().len()).map(row))))
    }

    /// A result that depends only on the data and on what `key` says. If it has yet to be computed, the page gets
    /// the `report` so far first, so that a drag never waits for it.
    pub(super) async fn remember<T: 'static>(
        &self,
        key: &str,
        report: &Report,
        compute: impl Future<Output = T>,
    ) -> Rc<T> {
        if let Some(known) = self.data.memo.peek(key) {
            return known;
        }
        self.pace.publish(report).await;
        self.data.memo.keep(key, compute.await)
    }
}
