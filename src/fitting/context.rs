//! What a lab is given to work with.

use std::rc::Rc;

use super::{CacheKey, Dataset, Memo, Pace};
use crate::data::keys;
use crate::report::Report;
use crate::setting::{Key, Settings};
use crate::stats::random::Streams;

pub struct Context {
    pub settings: Rc<Settings>,
    pub data: Rc<Dataset>,
    /// In a study of given data, the data or the group that `data` was drawn from.
    pub resampled_from: Option<Rc<Dataset>>,
    /// While one group is fitted, this holds the data of all the groups.
    pub split_from: Option<Rc<Dataset>>,
    pub streams: Streams,
    pub pace: Rc<Pace>,
    /// Caches what the settings alone decide, and so outlasts any data set.
    pub shared: Rc<Memo>,
}

impl Context {
    /// A context for the scene's own sample.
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
    pub async fn remember<K: CacheKey>(
        &self,
        key: K,
        report: &Report,
        compute: impl Future<Output = K::Value>,
    ) -> Rc<K::Value> {
        if self.data.memo.peek(&key).is_none() {
            self.pace.publish(report).await;
        }
        self.data.memo.get_async(key, compute).await
    }
}
