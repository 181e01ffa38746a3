//! The scale on which the kernel smooths.

use crate::stats::numeric::through_log;
use crate::words;

words! {
    pub enum KernelScale {
        Linear = "linear",
        Log = "log",
    }
}

impl KernelScale {
    pub fn forward(self, x: f64) -> f64 {
        if self == Self::Log { x.max(0.0).ln() } else { x }
    }

    pub fn backward(self, t: f64) -> f64 {
        if self == Self::Log { t.exp() } else { t }
    }

    /// A derivative in x, from one on this scale.
    pub fn mapped_back(self, order: usize, x: f64, smoothed: impl Fn(usize, f64) -> f64) -> f64 {
        if self == Self::Log { through_log(order, x, smoothed) } else { smoothed(order, x) }
    }
}
