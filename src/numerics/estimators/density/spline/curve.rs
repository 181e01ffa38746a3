//! One fitted spline as a density of x, with its derivatives and their variances.

use std::cell::OnceCell;

use super::basis::{Row, SEGMENTS, WIDTH};
use super::domain::Domain;
use super::penalised::{DIFFERENCES, Penalised, Smoothness};
use crate::stats::interval::Interval;
use crate::stats::numeric::{cumulative, falling, midpoints, quadrature};
use crate::stats::vector::{dot, short_dot};

/// How far the log density falls, besides its own course, on the way from a tail's end to the end of the support.
const FADE_DEPTH: f64 = 20.0;
/// Areas are summed over so many strips along the span, each a small part of a segment however the map stretches x.
const STRIPS: usize = 1000;

pub struct Curve {
    pub domain: Domain,
    smoothness: Smoothness,
    pub fit: Penalised,
    /// The spline's jets at the two ends of its span.
    at_ends: [Jet; 2],
    /// The number of values behind it.
    count: f64,
    pub log_area: f64,
    /// The area below each of [`STRIPS`] + 1 even points of its reach, once that has been wanted.
    areas: OnceCell<Vec<f64>>,
}

/// A function's value and its first three derivatives.
type Jet = [f64; 4];

/// The jet of g(u(x)), from the jets of g and u.
fn compose(g: Jet, u: Jet) -> Jet {
    [g[0], g[1] * u[1], g[2] * u[1].powi(2) + g[1] * u[2], g[3] * u[1].powi(3) + 3.0 * g[2] * u[1] * u[2] + g[1] * u[3]]
}

fn exponential(jet: Jet) -> Jet {
    compose([jet[0].exp(); 4], jet)
}

impl Curve {
    pub fn new(domain: Domain, smoothness: Smoothness, fit: Penalised, count: f64) -> Self {
        let at_ends = [0.0, 1.0].map(|u| std::array::from_fn(|order| Row::at(u, order).apply(&fit.coefficients)));
        let curve = Self { domain, smoothness, fit, at_ends, count, log_area: 0.0, areas: OnceCell::new() };
        let Interval { low, high } = curve.reach();
        let area: f64 = quadrature(low, high, 16).map(|(u, weight)| weight * curve.log_density(u, 0).exp()).sum();
        Self { log_area: area.ln(), ..curve }
    }

    /// The support, in shares of the span.
    pub fn reach(&self) -> Interval {
        let [low, high] = self.domain.support.ends().map(|x| self.domain.share(x));
        Interval::new(low, high).within(Interval::UNIT.widened(Domain::FADE))
    }

    /// Past its span the spline goes on as a parabola. A derivative there is the sum of those at the end, times these.
    fn parabola(beyond: f64, order: usize) -> Jet {
        match order {
            0 => [1.0, beyond, beyond * beyond / 2.0, 0.0],
            1 => [0.0, 1.0, beyond, 0.0],
            2 => [0.0, 0.0, 1.0, 0.0],
            _ => [0.0, 0.0, 0.0, 1.0],
        }
    }

    fn row(u: f64, order: usize) -> Row {
        let end = u.clamp(0.0, 1.0);
        let mut row = Row::at(end, order);
        for (higher, factor) in Self::parabola(u - end, order).into_iter().enumerate().skip(order + 1) {
            if factor != 0.0 {
                Row { first: 0, ..Row::at(end, higher) }.add_to(&mut row.values, factor);
            }
        }
        row
    }

    /// A derivative of it, along the span. The fourth power makes a tail die away without a step or a kink.
    fn log_density(&self, u: f64, order: usize) -> f64 {
        let beyond = u - u.clamp(0.0, 1.0);
        let log_area = f64::from(order == 0) * self.log_area;
        if beyond == 0.0 {
            return Row::at(u, order).apply(&self.fit.coefficients) - log_area;
        }
        let fade = FADE_DEPTH * falling(4.0, order) * beyond.powi(4 - order as i32) / Domain::FADE.powi(4);
        let at_end = &self.at_ends[usize::from(beyond > 0.0)];
        let spline = |order: usize| short_dot(&Self::parabola(beyond, order), at_end);
        // A parabola that turns up again is held level.
        let own = if spline(0) > at_end[0] { f64::from(order == 0) * at_end[0] } else { spline(order) };
        own - fade - log_area
    }

    /// The jets of the share of the span and of the density, as far as this order. `None` outside the support.
    fn jets(&self, order: usize, x: f64) -> Option<[Jet; 2]> {
        let share = Some(self.domain.share(x)).filter(|share| share.is_finite() && self.domain.support.contains(x))?;
        let mut log_slope = self.domain.map.log_slope(x);
        log_slope[0] -= self.domain.span.width().ln();
        let slope = exponential(log_slope);
        let u = [share, slope[0], slope[1], slope[2]];
        let spline = compose(std::array::from_fn(|k| if k <= order { self.log_density(share, k) } else { 0.0 }), u);
        Some([u, exponential(std::array::from_fn(|k| spline[k] + log_slope[k]))])
    }

    pub fn derivative(&self, order: usize, x: f64) -> f64 {
        self.jets(order, x).map_or(0.0, |[_, density]| density[order])
    }

    pub fn area_below(&self, x: f64) -> f64 {
        let reach = self.reach();
        let areas = self.areas.get_or_init(|| {
            let strip = |u: f64| self.log_density(u, 0).exp() * reach.width() / STRIPS as f64;
            let strips = midpoints(reach.low, reach.high, STRIPS).into_iter().map(strip);
            cumulative(&std::iter::once(0.0).chain(strips).collect::<Vec<_>>())
        });
        let share = reach.clamp(self.domain.share(self.domain.support.clamp(x)));
        let place = (share - reach.low) / reach.width() * STRIPS as f64;
        let [before, after] = [place.floor(), place.ceil()].map(|place| areas[place as usize]);
        before + place.fract() * (after - before)
    }

    /// ∫f″², with x in units of `scale`. A cliff adds nothing to it.
    pub fn roughness(&self, scale: f64) -> f64 {
        const POINTS: usize = 150;
        let Interval { low, high } = self.reach();
        let term = |u: f64| {
            let [share, density] = self.jets(2, self.domain.x_at(u))?;
            Some((density[2] * scale.powi(3)).powi(2) / (share[1] * scale))
        };
        midpoints(low, high, POINTS).into_iter().filter_map(term).sum::<f64>() * (high - low) / POINTS as f64
    }

    /// This is the delta method: a change δ in the spline changes the derivative by that of f·δ. The counts were taken
    /// as Poisson, which adds the variance of their total.
    pub fn variance(&self, order: usize, x: f64) -> f64 {
        let Some([u, density]) = self.jets(order, x) else { return 0.0 };
        let rows: [Row; 4] = std::array::from_fn(|k| Self::row(u[0], k.min(order)));
        let binomial = |k: usize| falling(order as f64, k) / falling(k as f64, k);
        let effect = |j: usize| {
            let basis = compose(rows.map(|row| row.values[j]), u);
            (0..=order).map(|k| binomial(k) * density[order - k] * basis[k]).sum()
        };
        let values: [f64; WIDTH] = std::array::from_fn(effect);
        let whitened = self.fit.root.whiten(&Row { first: rows[0].first, values });
        (dot(&whitened, &whitened) - density[order].powi(2) / self.count).max(0.0)
    }

    /// The distance over which the penalty and the data weigh the same, which is what a bandwidth is to a kernel.
    pub fn bandwidth(&self, x: f64) -> Option<f64> {
        let [u, _] = self.jets(0, x)?;
        let place = u[0].clamp(0.0, 1.0) * (DIFFERENCES - 1) as f64;
        let [below, above] = [place.floor(), place.ceil()].map(|place| self.smoothness[place as usize]);
        let log_penalty = below + place.fract() * (above - below) - 5.0 * (SEGMENTS as f64).ln();
        Some(((log_penalty - self.count.ln() - self.log_density(u[0], 0)) / 6.0).exp() / u[1])
    }
}
