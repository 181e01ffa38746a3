//! Whoever is waiting for a result.

use std::pin::Pin;

use crate::fitting::Detail;
use crate::report::Report;

pub type Wait<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

/// The methods have defaults for one who wants only the end of the work.
pub trait Watcher {
    fn detail(&self) -> Detail;

    /// Takes a report that is not final.
    fn show(&self, _report: Report) {}

    fn progress(&self, _share: f64) {}

    /// Whether the work should go on.
    fn is_wanted(&self) -> bool {
        true
    }

    /// Waits after an interim report. While a slider moves, refining that report would only delay the next one.
    fn debounce(&self) -> Wait<'_> {
        Box::pin(async {})
    }

    /// Whether a study that was not wanted to its end is still wanted as far as it got.
    fn keeps_shortened(&self) -> bool {
        false
    }

    /// Takes such a study, as a finished one of so many replications.
    fn keep_shortened(&self, _replications: usize, _report: Report) {}
}

pub struct Unwatched(pub Detail);

impl Watcher for Unwatched {
    fn detail(&self) -> Detail {
        self.0.clone()
    }
}
