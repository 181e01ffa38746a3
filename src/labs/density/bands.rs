//! What the estimators' confidence bands have in common.

use crate::estimators::density::band::MaximumSimulator;
use crate::fitting::Context;
use crate::stats::random::Purpose;
use crate::words;

/// A uniform band's critical value is simulated at so many points.
pub const POINTS: usize = 120;

words! {
    pub enum BandKind {
        None = "none",
        Pointwise = "pointwise",
        Uniform = "uniform",
    }
}

pub async fn uniform_critical(cx: &Context, mut simulator: MaximumSimulator, order: usize, level: f64) -> f64 {
    let rng = &mut cx.streams.fast(Purpose::Band, order);
    for _ in 0..2000 {
        simulator.simulate(rng);
        cx.pace.yield_if_due().await;
    }
    simulator.critical_value(level)
}
