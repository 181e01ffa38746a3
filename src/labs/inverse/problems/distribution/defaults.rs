//! The default k and λ of the paper's problem.
//!
//! A cut that is best for the squared error can still ring, and a ripple reads as a hump. So the default is the best
//! one that shows no more peaks than the kernel estimate does.

use crate::estimators::inverse::cells::spreading;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::system::System;
use crate::fitting::Context;
use crate::labs::inverse::cells::Cells;
use crate::labs::inverse::keys::{LOWER, UPPER};
use crate::stats::modes::peaks;
use crate::stats::numeric::argmin;

/// As a share of the highest, a peak this prominent catches the eye.
const VISIBLE: f64 = 0.03;
/// A kernel estimate has lesser peaks than this by chance.
const REAL: f64 = 0.05;
/// How much of the criterion it is worth to lose a mere ripple, in variances of a coefficient.
const RIPPLE_PENALTY: f64 = 12.0;

pub struct Defaults {
    /// The rule's criterion for k = 1, 2, …
    pub risks: Vec<f64>,
    pub k: usize,
    /// The k of least risk, whose coefficients the rule for λ takes as the signal.
    pub best: usize,
    pub lambda: f64,
}

/// Whether the default guards against false peaks. It does not in the paper's experiment, where both ends are stated
/// and the data are not spread.
pub fn is_guarded(cx: &Context, cells: &Cells) -> bool {
    cx.get(&LOWER).is_none() || cx.get(&UPPER).is_none() || spreading(cells.data.sample(), cells.grid.width) > 0.0
}

/// A curve that rises to an end has a peak there.
fn peaks_with_ends(curve: &[f64], prominence: f64) -> usize {
    peaks(&[&[0.0], curve, &[0.0]].concat(), prominence)
}

/// The plug-in rule takes a jump at an end for roughness, and would leave peaks of its own in the tail.
fn reference_bandwidth(cells: &Cells) -> f64 {
    let h = cells.data.plugin_bandwidth(0);
    let curve = cells.smoothed(h);
    let at_end = curve[0].max(curve[curve.len() - 1]);
    if curve.iter().all(|&y| y < 1.5 * at_end) { 1.6 * h } else { h }
}

fn least_error_lambda(system: &System, k: usize) -> f64 {
    let filters = system.dampings();
    filters[argmin(&system.filter_risks(k, &filters)).unwrap_or(0)].tuning()
}

impl Defaults {
    pub fn new(cells: &Cells, system: &System, is_guarded: bool) -> Self {
        let step = cells.data.sample().rounding.step;
        let length = cells.grid.interval.width();
        let finest = cells.finest_wave();
        if !is_guarded {
            let risks = system.risks(3.0, finest);
            let k = argmin(&risks).unwrap_or(0) + 1;
            return Self { lambda: least_error_lambda(system, k), risks, k, best: k };
        }
        let h = reference_bandwidth(cells);
        let real_peaks = peaks_with_ends(&cells.smoothed(h), REAL);
        let false_peaks = |shares: &[f64], prominence: f64| {
            peaks_with_ends(&cells.projected(shares), prominence).saturating_sub(real_peaks)
        };
        let risks = system.risks(2.0, finest);
        let best = argmin(&risks).unwrap_or(0) + 1;
        let price = RIPPLE_PENALTY * system.variance(best - 1).max(1.0 / (cells.grid.count() as f64 * system.data.n));
        let mut by_risk: Vec<usize> = (1..=risks.len()).collect();
        by_risk.sort_by(|a, b| risks[a - 1].total_cmp(&risks[b - 1]));
        let is_affordable = |k: usize| risks[k - 1] <= risks[best - 1] + price;
        // Longer half-waves would blur what the kernel shows plainly.
        by_risk.retain(|&k| is_affordable(k) || length / k as f64 <= 5.0 * h);
        let mut affordable = by_risk.iter().copied().take_while(|&k| is_affordable(k));
        let without_ripples = affordable.find(|&k| false_peaks(&system.solve(Filter::Cut(k)), VISIBLE) == 0);
        let with_fewest_humps =
            || by_risk.iter().copied().min_by_key(|&k| false_peaks(&system.solve(Filter::Cut(k)), REAL));
        let k = without_ripples.or_else(with_fewest_humps).unwrap_or(best);

        let least = least_error_lambda(system, best).max(0.35 * step / cells.grid.width);
        let mut lambdas = (0..12).map(|power| least * 1.15f64.powi(power));
        let lambda = lambdas
            .find(|&lambda| false_peaks(&system.solve(Filter::Damping(lambda)), REAL) == 0)
            .unwrap_or(5.0 * least);
        Self { risks, k, best, lambda }
    }
}
