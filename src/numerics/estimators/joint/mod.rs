//! The Gaussian kernel estimate of the density of two variables, with a full bandwidth matrix (Wand and Jones 1995).

pub mod basins;
pub mod cloud;
mod lattice;
pub mod plugin;
pub mod surface;

use std::f64::consts::TAU;

pub type Pair = [f64; 2];

/// A covariance matrix, of a kernel or of data, as two SDs and a correlation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipse {
    pub sds: Pair,
    pub rho: f64,
}

impl Ellipse {
    pub const CIRCLE: Self = Self { sds: [1.0; 2], rho: 0.0 };

    pub fn of_covariance([first, second]: Pair, covariance: f64) -> Self {
        let sds = [first.sqrt(), second.sqrt()];
        Self { sds, rho: covariance / (sds[0] * sds[1]) }
    }

    pub fn covariance(self) -> f64 {
        self.rho * self.sds[0] * self.sds[1]
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { sds: self.sds.map(|sd| sd * factor), ..self }
    }

    /// The covariance of a sum of independent pairs.
    pub fn plus(self, other: Self) -> Self {
        let variances = [0, 1].map(|axis| self.sds[axis].powi(2) + other.sds[axis].powi(2));
        Self::of_covariance(variances, self.covariance() + other.covariance())
    }

    /// The share of either SD that is left once the other variable is known.
    pub fn independence(self) -> f64 {
        (1.0 - self.rho * self.rho).sqrt()
    }

    /// The root of the determinant.
    pub fn area(self) -> f64 {
        self.sds[0] * self.sds[1] * self.independence()
    }

    /// The map of an offset to coordinates in which the ellipse is a unit circle.
    pub fn whitening(self) -> impl Fn(Pair) -> Pair + Copy + use<> {
        let (across, shear) = (self.sds[0].recip(), self.rho / self.independence());
        let up = (self.sds[1] * self.independence()).recip();
        move |[x, y]| [x * across, y * up - shear * (x * across)]
    }

    /// Undoes the whitening.
    pub fn coloured(self, [u, v]: Pair) -> Pair {
        [self.sds[0] * u, self.sds[1] * (self.rho * u + self.independence() * v)]
    }

    /// The density of the normal law with this covariance, at an offset from its mean.
    pub fn density(self, offset: Pair) -> f64 {
        let [u, v] = self.whitening()(offset);
        (-0.5 * (u * u + v * v)).exp() / (TAU * self.area())
    }
}

pub fn offset(from: Pair, to: Pair) -> Pair {
    [to[0] - from[0], to[1] - from[1]]
}

pub fn moved(from: Pair, by: Pair) -> Pair {
    [from[0] + by[0], from[1] + by[1]]
}

/// One normal component of a true density.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blob {
    pub weight: f64,
    pub mean: Pair,
    pub spread: Ellipse,
}
