//! What a lab is given to work with.

use std::rc::Rc;

use super::{Dataset, Memo, Pace, Question};
use crate::data::keys;
use crate::report::Report;
use crate::setting::{Key, Settings};
use crate::stats::random::Streams;

pub struct Context {
    pub settings: Rc<Settings>,
    pub data: Rc<Dataset>,
    /// In a study of given data, the data or the group that `data` was drawn from.
    pub resampled_from: Option<Rc<Dataset>>,
    /// For a group, the data of all the groups.
    pub split_from: Option<Rc<Dataset>>,
    pub streams: Streams,
    pub pace: Rc<Pace>,
    /// For what the settings alone decide. It outlasts any data set.
    pub shared: Rc<Memo>,
}

impl Context {
    /// For the scene's own sample.
    pub fn new(settings: Settings, data: Rc<Dataset>, pace: Rc<Pace>, shared: Rc<Memo>) -> Self {
        Self {
            streams: keys::streams(&settings, 0),
            settings: Rc::new(settings),
            data,
            resampled_from: None,
            split_from: None,
            pace,
            shared,
        }
    }

    pub fn get<T>(&self, key: &Key<T>) -> T {
        self.settings.get(key)
    }

    /// The same in every replication of a study, so it can fix the points that curves are compared at.
    pub fn population(&self) -> &Rc<Dataset> {
        self.resampled_from.as_ref().map_or(&self.data, |own| self.split_from.as_ref().unwrap_or(own))
    }

    /// The data before any resampling.
    pub fn original(&self) -> &Dataset {
        self.resampled_from.as_ref().unwrap_or(&self.data)
    }

    /// Settings hold for every group, so a fix that changes one must suit all the rows.
    pub fn all_rows(&self) -> &Dataset {
        self.split_from.as_ref().unwrap_or(&self.data)
    }

    /// A slow result that the data decide. If it has yet to be computed, the page gets the `report` so far first,
    /// so that a drag never waits for it.
    pub async fn remember<Q: Question>(
        &self,
        question: Q,
        report: &Report,
        compute: impl Future<Output = Q::Answer>,
    ) -> Rc<Q::Answer> {
        if self.data.memo.peek(&question).is_none() {
            self.pace.publish(report).await;
        }
        self.data.memo.get_slowly(question, compute).await
    }
}
