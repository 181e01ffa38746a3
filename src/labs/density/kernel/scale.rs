//! The scale on which the kernel smooths.

use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::numeric::through_log;
use crate::words;

words! {
    pub enum KernelScale {
        Linear = "linear",
        Log = "log",
        Probit = "probit",
    }
}

/// The way from x to that scale and back.
#[derive(Clone, Copy, PartialEq)]
pub struct Mapping {
    pub scale: KernelScale,
    /// The probit is that of the share of the way through these.
    pub bounds: Interval,
}

impl Mapping {
    pub fn is_linear(self) -> bool {
        self.scale == KernelScale::Linear
    }

    pub fn forward(self, x: f64) -> f64 {
        match self.scale {
            KernelScale::Linear => x,
            KernelScale::Log => x.max(0.0).ln(),
            KernelScale::Probit => normal::quantile(((x - self.bounds.low) / self.bounds.width()).clamp(0.0, 1.0)),
        }
    }

    pub fn backward(self, t: f64) -> f64 {
        match self.scale {
            KernelScale::Linear => t,
            KernelScale::Log => t.exp(),
            KernelScale::Probit => self.bounds.low + self.bounds.width() * normal::cdf(t),
        }
    }

    /// A derivative in x, from one on this scale.
    pub fn mapped_back(self, order: usize, x: f64, smoothed: impl Fn(usize, f64) -> f64) -> f64 {
        match self.scale {
            KernelScale::Linear => smoothed(order, x),
            KernelScale::Log => through_log(order, x, smoothed),
            KernelScale::Probit => self.through_probit(order, self.forward(x), &smoothed),
        }
    }

    /// The chain rule, with dx/dt = φ(t) times the width.
    fn through_probit(self, order: usize, t: f64, smoothed: &dyn Fn(usize, f64) -> f64) -> f64 {
        if t.is_infinite() {
            return 0.0;
        }
        let factors: &[f64] = match order {
            0 => &[1.0],
            1 => &[t, 1.0],
            2 => &[1.0 + 2.0 * t * t, 3.0 * t, 1.0],
            _ => &[7.0 * t + 6.0 * t.powi(3), 4.0 + 11.0 * t * t, 6.0 * t, 1.0],
        };
        let sum: f64 = factors.iter().enumerate().map(|(order, factor)| factor * smoothed(order, t)).sum();
        sum / (self.bounds.width() * normal::pdf(t)).powi(order as i32 + 1)
    }
}
