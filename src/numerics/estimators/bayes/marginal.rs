//! The posterior of one parameter, tabulated on a scale on which it is smooth and has no poles.

use crate::stats::interval::Interval;
use crate::stats::numeric::linspace;
use crate::stats::tabulated::Tabulated;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Identity,
    Log,
    Logit,
}

pub struct Marginal {
    link: Link,
    table: Tabulated,
}

impl Link {
    pub fn forward(self, x: f64) -> f64 {
        match self {
            Self::Identity => x,
            Self::Log => x.max(0.0).ln(),
            Self::Logit => x.max(0.0).ln() - (-x.min(1.0)).ln_1p(),
        }
    }

    pub fn backward(self, u: f64) -> f64 {
        match self {
            Self::Identity => u,
            Self::Log => u.exp(),
            Self::Logit => 1.0 / (1.0 + (-u).exp()),
        }
    }

    /// The derivative dx/du, at x.
    pub fn stretch(self, x: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Log => x,
            Self::Logit => x * (1.0 - x),
        }
    }
}

/// Spreads points over `range`, evenly within about `width` of `centre` and ever more thinly beyond, as heavy tails
/// need.
pub(super) fn crowded_points(centre: f64, width: f64, range: Interval, count: usize) -> Vec<f64> {
    let [from, to] = range.ends().map(|end| ((end - centre) / width).asinh());
    // The ends stay a hair inside, where rounding cannot take them out of a prior's support.
    let inside = range.padded(-1e-12);
    linspace(from, to, count).into_iter().map(|s| inside.clamp(centre + width * s.sinh())).collect()
}

impl Marginal {
    /// `density` is of the linked parameter, up to a factor. `None` where floating point cannot resolve it.
    pub(super) fn new(link: Link, points: Vec<f64>, density: impl Fn(f64) -> f64) -> Option<Self> {
        let heights: Vec<f64> = points.iter().map(|&u| density(u)).collect();
        Some(Self { link, table: Tabulated::new(points, &heights)? })
    }

    pub fn pdf(&self, x: f64) -> f64 {
        let height = self.table.pdf(self.link.forward(x));
        if height > 0.0 { height / self.link.stretch(x) } else { 0.0 }
    }

    pub fn probability(&self, range: Interval) -> f64 {
        let [below, up_to] = range.ends().map(|end| self.table.cdf(self.link.forward(end)));
        (up_to - below).clamp(0.0, 1.0)
    }

    pub fn quantile(&self, p: f64) -> f64 {
        self.link.backward(self.table.quantile(p))
    }

    /// An interval with equal tails.
    pub fn credible(&self, level: f64) -> Interval {
        Interval::central(level, |p| self.quantile(p))
    }

    /// The points at which the density was worked out, in ascending order.
    pub fn points(&self) -> Vec<f64> {
        self.table.points().iter().map(|&u| self.link.backward(u)).collect()
    }
}
