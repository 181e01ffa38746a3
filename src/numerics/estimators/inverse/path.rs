//! The textbook rules for a cut or a damping, along a path of filters from the strongest to the weakest.

use super::expansion::{Expansion, Filter, Misfit};
use crate::stats::numeric::{argmin, bisect};

pub struct Path {
    pub filters: Vec<Filter>,
    pub misfits: Vec<Misfit>,
    /// For each filter, the rows less the effective number of fitted coefficients.
    freedoms: Vec<f64>,
    rows: usize,
}

impl Path {
    pub fn new(expansion: &dyn Expansion, filters: Vec<Filter>) -> Self {
        let rows = expansion.data().len();
        let freedoms =
            filters.iter().map(|&filter| (rows - expansion.unpenalised()) as f64 - expansion.fitted(filter)).collect();
        Self { misfits: expansion.misfits(&filters), filters, freedoms, rows }
    }

    /// How many filters leave at least this share of the rows free, and at least one filter.
    fn leaving_free(&self, share: f64) -> usize {
        self.freedoms.partition_point(|&freedom| freedom > 0.0 && freedom >= share * self.rows as f64).max(1)
    }

    /// Only the filters that leave this share of the rows free are scored. Beyond them the score is a ratio of two
    /// vanishing numbers.
    pub fn cross_validation_scores(&self, share: f64) -> Vec<f64> {
        (0..self.leaving_free(share)).map(|place| self.misfits[place].residual / self.freedoms[place].powi(2)).collect()
    }

    /// Where the singular values are all alike, every λ has the same score, and there is no reason to damp.
    pub fn weakest_of_least(&self, scores: &[f64]) -> Filter {
        let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
        self.filters[scores.iter().rposition(|&score| score <= least * (1.0 + 1e-6)).unwrap_or(0)]
    }

    /// The first whose squared residual is no larger than the noise's, or else the last.
    pub fn discrepant(&self, expected: f64) -> Filter {
        self.filters
            [self.misfits.iter().position(|misfit| misfit.residual <= expected).unwrap_or(self.filters.len() - 1)]
    }

    /// Morozov's rule. A λ leaves exactly the `expected` squared residual, where any does.
    pub fn matching(&self, expansion: &dyn Expansion, expected: f64) -> Filter {
        let place = self.misfits.iter().position(|misfit| misfit.residual <= expected);
        let Some(&[Filter::Damping(above), Filter::Damping(below)]) =
            place.and_then(|place| self.filters.get(place.checked_sub(1)?..=place))
        else {
            return self.discrepant(expected);
        };
        let is_within = |lambda: f64| expansion.misfits(&[Filter::Damping(lambda)])[0].residual <= expected;
        Filter::Damping(bisect(below, above, 14, is_within))
    }

    /// The unbiased estimate of each filter's ‖Kx − Kx*‖², but for a constant, under white noise of this variance.
    pub fn predictive_risks(&self, variance: f64) -> Vec<f64> {
        let risk = |(misfit, freedom): (&Misfit, &f64)| misfit.residual + 2.0 * variance * (self.rows as f64 - freedom);
        self.misfits.iter().zip(&self.freedoms).map(risk).collect()
    }

    /// The filter with the least score. A λ is taken at the foot of the parabola through its neighbours.
    pub fn refined_least(&self, scores: &[f64]) -> Filter {
        let place = argmin(scores).unwrap_or(0);
        match (self.filters[place], scores.get(place.max(1) - 1..place.max(1) + 2)) {
            (Filter::Damping(lambda), Some(&[before, own, after])) if place > 0 && before + after > 2.0 * own => {
                let steps = (before - after) / (2.0 * (before + after - 2.0 * own));
                Filter::Damping(lambda * (self.filters[place + 1].tuning() / lambda).powf(steps))
            }
            (filter, _) => filter,
        }
    }

    /// The last tenth of the rows is left out: with a square K the residual plunges to 0 there, whatever the data.
    pub fn l_curve(&self) -> &[Misfit] {
        &self.misfits[..self.leaving_free(0.1 - 1e-9)]
    }

    /// The point of the log–log L-curve farthest below the chord, if it bends that way anywhere.
    pub fn corner(&self) -> Option<Filter> {
        let curve = self.l_curve();
        let last = curve.len() - 1;
        let heights = |from: usize| {
            let across = |i: usize| curve[i].residual.ln() - curve[from].residual.ln();
            let up = |i: usize| curve[i].size.ln() - curve[from].size.ln();
            (from..=last).map(|i| across(i) * up(last) - up(i) * across(last)).collect::<Vec<_>>()
        };
        let corner = |from: usize| argmin(&heights(from)).map(|i| from + i).filter(|&i| from < i && i < last);
        // While the first vectors bring in the signal, the curve bulges the other way, and can hide a later corner.
        let shoulder = || argmin(&heights(0).iter().map(|height| -height).collect::<Vec<_>>());
        corner(0).or_else(|| corner(shoulder()?)).map(|place| self.filters[place])
    }
}
