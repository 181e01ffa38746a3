//! The kernel estimate f̂⁽ʳ⁾(x) = ΣK⁽ʳ⁾((x − Xᵢ)/h)/(n·hʳ⁺¹).
//! For the Gaussian h is the SD; the other shapes live on [−1, 1], and h is the half-width.

use std::f64::consts::PI;
use std::ops::Range;

use super::tree::{Frame, POWERS, Tree, shift_polynomial};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::numeric::{differentiate, factorial, horner, quadrature};
use crate::stats::vector::dot;

/// Beyond this many bandwidths, the Gaussian and the derivatives in use are under 1e-9 of their peaks.
pub(super) const GAUSSIAN_REACH: f64 = 7.5;
/// The half-width, in bandwidths, up to which the tree's moments give the Hermite expansion to about 1e-7.
const WIDEST_NODE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Gaussian,
    Uniform,
    Epanechnikov,
    Biweight,
    Triweight,
    Triangular,
    Cosine,
}

/// The series of (π/4)·cos(πu/2), which is exact to 1e-12 on [−1, 1].
const COSINE: [f64; 17] = {
    let mut series = [0.0; 17];
    series[0] = PI / 4.0;
    let mut power = 2;
    while power < series.len() {
        series[power] = -series[power - 2] * PI * PI / (4 * power * (power - 1)) as f64;
        power += 2;
    }
    series
};

impl Shape {
    /// The coefficients of a compact kernel on [0, 1], constant first. All but the triangular hold on [−1, 0] too.
    fn polynomial(self) -> Option<&'static [f64]> {
        match self {
            Self::Gaussian => None,
            Self::Uniform => Some(&[0.5]),
            Self::Epanechnikov => Some(&[0.75, 0.0, -0.75]),
            Self::Biweight => Some(&[0.9375, 0.0, -1.875, 0.0, 0.9375]),
            Self::Triweight => Some(&[1.09375, 0.0, -3.28125, 0.0, 3.28125, 0.0, -1.09375]),
            Self::Triangular => Some(&[1.0, -1.0]),
            Self::Cosine => Some(&COSINE),
        }
    }

    fn differentiated(self, order: usize) -> Option<Vec<f64>> {
        Some(differentiate(self.polynomial()?, order))
    }

    pub fn highest_derivative(self) -> usize {
        match self {
            Self::Uniform | Self::Epanechnikov | Self::Triangular | Self::Cosine => 0,
            Self::Biweight => 1,
            Self::Triweight => 2,
            Self::Gaussian => 3,
        }
    }

    /// How many bandwidths away an observation still counts.
    pub fn reach(self) -> f64 {
        if self == Self::Gaussian { GAUSSIAN_REACH } else { 1.0 }
    }

    pub fn derivative(self, order: usize, u: f64) -> f64 {
        match self.differentiated(order) {
            None => normal::derivative(order, u),
            Some(polynomial) if u.abs() <= 1.0 => horner(&polynomial, u.abs()) * u.signum().powi(order as i32),
            Some(_) => 0.0,
        }
    }

    /// μ₂ = ∫u²K.
    pub fn variance(self) -> f64 {
        self.polynomial().map_or(1.0, |k| quadrature(0.0, 1.0, 1).map(|(u, w)| 2.0 * w * u * u * horner(k, u)).sum())
    }

    /// R(K⁽ʳ⁾) = ∫(K⁽ʳ⁾)².
    pub fn roughness(self, order: usize) -> f64 {
        match self.differentiated(order) {
            Some(k) => quadrature(0.0, 1.0, 1).map(|(u, w)| 2.0 * w * horner(&k, u).powi(2)).sum(),
            None => factorial(2 * order) / (2f64.powi(2 * order as i32 + 1) * factorial(order) * PI.sqrt()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    pub shape: Shape,
    pub h: f64,
    /// The declared support, infinite where it has no end. The estimate is undefined outside it.
    pub bounds: Interval,
    pub reflect: bool,
}

impl Kernel {
    pub fn gaussian(h: f64) -> Self {
        Self { shape: Shape::Gaussian, h, bounds: Interval::UNBOUNDED, reflect: false }
    }

    pub fn curve(&self, tree: &Tree, order: usize, points: &[f64]) -> Vec<f64> {
        let polynomial = self.shape.differentiated(order);
        let sum = |x: f64| match &polynomial {
            Some(polynomial) => self.compact_sum(tree, polynomial, x),
            None => self.gaussian_sum(tree, tree.root(), order, x),
        };
        let scale = tree.total * self.h.powi(order as i32 + 1);
        points.iter().map(|&x| self.over_images(order, x, sum) / scale).collect()
    }

    /// What an observation at `value` adds to n·f̂⁽ʳ⁾(x).
    pub fn contribution(&self, order: usize, value: f64, x: f64) -> f64 {
        self.over_images(order, x, |x| self.shape.derivative(order, (x - value) / self.h))
            / self.h.powi(order as i32 + 1)
    }

    /// Between two bounds, how many pairs of mirror images the kernel reaches on each side.
    pub fn turns(&self) -> i32 {
        (self.shape.reach() * self.h / (2.0 * self.bounds.width())) as i32 + 1
    }

    /// Adds `sum` at x and at its mirror images, which comes to the same as mirroring the data.
    fn over_images(&self, order: usize, x: f64, sum: impl Fn(f64) -> f64) -> f64 {
        let Interval { low: lower, high: upper } = self.bounds;
        if x < lower || x > upper {
            return f64::NAN;
        }
        let mirrored = |bound: f64, shift: f64| (-1f64).powi(order as i32) * sum(bound - (x - bound) + shift);
        match (self.reflect && lower.is_finite(), self.reflect && upper.is_finite()) {
            (false, false) => sum(x),
            (true, false) => sum(x) + mirrored(lower, 0.0),
            (false, true) => sum(x) + mirrored(upper, 0.0),
            (true, true) => {
                let period = 2.0 * (upper - lower);
                let turns = self.turns();
                (-turns..=turns).map(|turn| f64::from(turn) * period).map(|s| sum(x + s) + mirrored(lower, s)).sum()
            }
        }
    }

    fn compact_sum(&self, tree: &Tree, polynomial: &[f64], x: f64) -> f64 {
        let window = tree.within(x, self.h);
        if self.shape != Shape::Triangular {
            return self.polynomial_sum(tree, polynomial, x, window);
        }
        let middle = tree.values.partition_point(|&value| value < x);
        self.polynomial_sum(tree, polynomial, x, window.start..middle)
            + self.polynomial_sum(tree, &[1.0, 1.0], x, middle..window.end)
    }

    fn polynomial_sum(&self, tree: &Tree, polynomial: &[f64], x: f64, window: Range<usize>) -> f64 {
        if window.is_empty() {
            return 0.0;
        }
        let frame = Frame::spanning(tree.values[window.start], tree.values[window.end - 1]);
        let mut local = polynomial.to_vec();
        shift_polynomial(&mut local, (x - frame.centre) / self.h, -frame.half / self.h);
        dot(&local, &tree.moments(&window, frame, local.len()))
    }

    /// φ⁽ʳ⁾(u − δt) = Σₖφ⁽ʳ⁺ᵏ⁾(u)·(−δt)ᵏ/k!, so a narrow node enters through its moments alone.
    fn gaussian_sum(&self, tree: &Tree, index: usize, order: usize, x: f64) -> f64 {
        let node = &tree.nodes[index];
        let u = (x - node.frame.centre) / self.h;
        let delta = node.frame.half / self.h;
        if u.abs() - delta > GAUSSIAN_REACH {
            return 0.0;
        }
        if delta <= WIDEST_NODE {
            const RECIPROCALS: [f64; POWERS] = {
                let mut table = [0.0; POWERS];
                let mut k = 0;
                while k < POWERS {
                    table[k] = 1.0 / (k + 1) as f64;
                    k += 1;
                }
                table
            };
            let derivatives = normal::derivatives(u).skip(order);
            let mut factor = 1.0;
            let mut sum = 0.0;
            for ((moment, reciprocal), derivative) in node.moments.iter().zip(RECIPROCALS).zip(derivatives) {
                sum += factor * moment * derivative;
                factor *= -delta * reciprocal;
            }
            return sum;
        }
        match node.children {
            Some(children) => children.iter().map(|&child| self.gaussian_sum(tree, child, order, x)).sum(),
            None => (node.range.clone())
                .map(|i| ((x - tree.values[i]) / self.h, tree.counts[i]))
                .filter(|(u, _)| u.abs() <= GAUSSIAN_REACH)
                .map(|(u, count)| count * normal::derivative(order, u))
                .sum(),
        }
    }
}
