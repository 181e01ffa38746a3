//! What a problem computes.

use crate::fitting::{Context, Truth, Work};
use crate::labs::inverse::equations::Equations;
use crate::report::Report;
use crate::setting::Settings;
use crate::stats::random::Streams;
use crate::text::Outcome;

pub trait Problem: Sync {
    /// What its generated data are drawn from.
    fn truth(&self, settings: &Settings, streams: Streams) -> Outcome<Truth>;

    /// Sets up the grid, matrix, data and noise, and the solver that suits them.
    fn equations<'a>(&'a self, cx: &'a Context) -> Work<'a, Equations<'a>>;

    /// This comes before the equations are made, since the controls are also needed to mend an error.
    fn describe_controls(&self, _cx: &Context, _report: &mut Report) {}

    fn warn_of_data(&self, _cx: &Context, _report: &mut Report) {}
}
