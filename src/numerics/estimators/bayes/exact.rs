//! The exact posterior by quadrature. Given σ, μ is integrated in closed form, and t = log σ takes Gauss–Legendre nodes
//! over the 20 log units under the peak.

use super::Estimate;
use super::conditional::Conditional;
use super::marginal::{Link, Marginal, crowded_points};
use super::posterior::{LocationPrior, Posterior, edge};
use super::target::PosteriorSummary;
use crate::stats::interval::Interval;
use crate::stats::numeric::{GOLDEN, argmin, cumulative, linspace, midpoints, quadrature};
use crate::stats::sample::MeanAndSd;
use crate::stats::vector::sum_over;

const DEPTH: f64 = 20.0;

struct Node {
    t: f64,
    /// The node's weight in the quadrature.
    weight: f64,
    conditional: Conditional,
}

pub struct Exact<'a> {
    pub posterior: Posterior<'a>,
    nodes: Vec<Node>,
    log_total: f64,
    /// The values of t that hold nearly all the posterior.
    pub window: Interval,
}

impl<'a> Exact<'a> {
    pub fn new(posterior: Posterior<'a>) -> Self {
        let (window, log_peak) = window(&posterior);
        let nodes = nodes(&posterior, window);
        Self { log_total: log_peak + mass(&nodes, log_peak).ln(), posterior, nodes, window }
    }

    pub fn estimate(&self) -> Estimate {
        // Moments are taken about a point within the posterior, so that a narrow one loses no digits.
        let middle = &self.nodes[self.nodes.len() / 2];
        let origin = (middle.conditional.mode, middle.t.exp());
        let mut sums = [0.0; 4];
        for node @ Node { t, conditional, .. } in &self.nodes {
            let factor = node.factor(self.log_total);
            let [mass, first, second] = conditional.moments.map(|moment| moment * factor);
            let shift = conditional.mode - origin.0;
            let sigma = t.exp() - origin.1;
            let terms = [
                first + shift * mass,
                second + shift * (2.0 * first + shift * mass),
                sigma * mass,
                sigma * sigma * mass,
            ];
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += term;
            }
        }
        let Estimate { mu: centre, sigma: unit, .. } = self.posterior.data.units;
        let sd = |first: f64, second: f64| unit * (second - first * first).max(0.0).sqrt();
        Estimate {
            mu: centre + unit * (origin.0 + sums[0]),
            sigma: unit * (origin.1 + sums[2]),
            mu_sd: sd(sums[0], sums[1]),
            sigma_sd: sd(sums[2], sums[3]),
        }
    }

    /// The marginal posterior density of μ, in the data's units. Each node's log density is linear in the deviation.
    fn location_density(&self) -> impl Fn(f64) -> f64 {
        let posterior = &self.posterior;
        let level = |node: &Node| node.weight.ln() + posterior.log_scale_part(node.t, 0.0) - self.log_total;
        let levels: Vec<f64> = self.nodes.iter().map(level).collect();
        let rates: Vec<f64> = self.nodes.iter().map(|node| (-posterior.data.power() * node.t).exp()).collect();
        move |mu| {
            let units = posterior.data.units;
            let z = (mu - units.mu) / units.sigma;
            let prior = posterior.location.log_density(z);
            let deviation = posterior.data.total(z);
            sum_over(&levels, &rates, |level, rate| (level + prior - rate * deviation).exp()) / units.sigma
        }
    }

    pub fn location_marginal(&self) -> Option<Marginal> {
        let Estimate { mu, mu_sd, .. } = self.estimate();
        let posterior = &self.posterior;
        let units = posterior.data.units;
        let density = self.location_density();
        // The SD may be a heavy tail's, far wider than the peak.
        let peak =
            self.nodes.iter().map(|node| density(units.mu + units.sigma * node.conditional.mode)).fold(0.0, f64::max);
        let width = mu_sd.min(1.0 / peak);
        let [low, high] = posterior.location.support().ends().map(|end| units.mu + units.sigma * end);
        let range = Interval::around(mu, 40.0 * mu_sd).within(Interval::new(low, high));
        Marginal::new(Link::Identity, crowded_points(mu, width, range, 401), density)
    }

    pub fn scale_marginal(&self) -> Option<Marginal> {
        let masses: Vec<f64> =
            self.nodes.iter().map(|node| -node.conditional.log_peak - node.conditional.moments[0].ln()).collect();
        let mode = self.nodes[argmin(&masses)?].t;
        let width = (2.0 * self.posterior.log_scale_width()).min(self.window.width());
        let shift = self.posterior.data.units.sigma.ln();
        let points = crowded_points(mode, width, self.window, 141).into_iter().map(|t| t + shift).collect();
        Marginal::new(Link::Log, points, |log_sigma| {
            let conditional = Conditional::new(&self.posterior, self.window.clamp(log_sigma - shift));
            conditional.moments[0] * (conditional.log_peak - self.log_total).exp()
        })
    }

    /// The σ below which lies this share of the posterior, given μ. It is one of the nodes, in the data's units.
    pub fn scale_quantile(&self, mu: f64, share: f64) -> f64 {
        let data = self.posterior.data;
        let deviation = data.total((mu - data.units.mu) / data.units.sigma);
        let heights: Vec<f64> =
            self.nodes.iter().map(|node| self.posterior.log_scale_part(node.t, deviation)).collect();
        let peak = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let masses: Vec<f64> =
            self.nodes.iter().zip(heights).map(|(node, height)| node.weight * (height - peak).exp()).collect();
        let below = cumulative(&masses);
        let place = below.partition_point(|&mass| mass < share * below[below.len() - 1]);
        data.units.sigma * self.nodes[place.min(below.len() - 1)].t.exp()
    }
}

fn nodes(posterior: &Posterior, range: Interval) -> Vec<Node> {
    let panels = (range.width() / (16.0 * posterior.log_scale_width())).ceil().clamp(1.0, 40.0);
    let node = |(t, weight)| Node { t, weight, conditional: Conditional::new(posterior, t) };
    let mut nodes: Vec<Node> = quadrature(range.low, range.high, panels as usize).map(node).collect();
    nodes.sort_by(|a, b| a.t.total_cmp(&b.t));
    nodes
}

impl Node {
    /// What its conditional's moments count for, in units of e to the power `log_unit`.
    fn factor(&self, log_unit: f64) -> f64 {
        self.weight * (self.conditional.log_peak - log_unit).exp()
    }
}

fn mass(nodes: &[Node], log_unit: f64) -> f64 {
    nodes.iter().map(|node| node.factor(log_unit) * node.conditional.moments[0]).sum()
}

/// The range of t to integrate over, and the highest log density.
///
/// A normal prior far from the data can give two peaks: μ follows the data, or σ grows to excuse the gap.
/// All peaks lie between the best t for those two accounts, so that stretch is scanned.
fn window(posterior: &Posterior) -> (Interval, f64) {
    let Interval { low: lower, high: upper } = posterior.scale.support();
    let width = posterior.log_scale_width();
    let (from, to) = match posterior.location {
        LocationPrior::Normal { mean, .. } => (posterior.best_log_scale(0.0), posterior.best_log_scale(mean)),
        LocationPrior::Uniform { .. } => [posterior.best_log_scale(posterior.best_location(0.0)); 2].into(),
    };
    let grid = linspace(from, to, (2.0 * (to - from) / width).ceil().min(4000.0) as usize + 1);
    let heights: Vec<f64> = grid.iter().map(|&t| posterior.profile(t)).collect();
    let peak = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let high = || grid.iter().zip(&heights).filter(|point| *point.1 >= peak - DEPTH).map(|point| *point.0);
    let first = high().next().unwrap_or(from);
    let last = high().next_back().unwrap_or(to);
    let is_high = |t: f64| posterior.profile(t) >= peak - DEPTH;
    // The mean of σ² weights the right tail by e^(2t), and the spread of μ by up to e^t more.
    let matters = |t: f64| t < last + 60.0 && posterior.profile(t) + 2.0 * (t - last) >= peak - DEPTH;
    let start = if is_high(lower) { lower } else { edge(first, -width, is_high) };
    (Interval::new(start, if matters(upper) { upper } else { edge(last, width, matters) }), peak)
}

impl PosteriorSummary for Exact<'_> {
    fn means_and_sds(&self) -> Vec<MeanAndSd> {
        self.estimate().parts(2)
    }

    fn marginal(&self, parameter: usize) -> Option<Marginal> {
        if parameter == 0 { self.location_marginal() } else { self.scale_marginal() }
    }

    /// One more quadrature takes a tenth of the time of tabulating the marginal.
    fn share_below(&self, parameter: usize, value: f64) -> f64 {
        let (posterior, units) = (&self.posterior, self.posterior.data.units);
        if parameter == 0 {
            let mu = (value - units.mu) / units.sigma;
            let below = |node: &Node| node.factor(self.log_total) * node.conditional.mass_below(posterior, mu);
            return self.nodes.iter().map(below).sum();
        }
        let below = Interval::new(self.window.low, self.window.clamp((value / units.sigma).ln()));
        mass(&nodes(posterior, below), self.log_total)
    }

    /// The quantiles of σ given μ step by the golden ratio, and so fill their range evenly.
    fn typical_values(&self, first: &Marginal, count: usize) -> Vec<Vec<f64>> {
        let values = |(place, share): (usize, f64)| {
            let mu = first.quantile(share);
            vec![mu, self.scale_quantile(mu, ((place as f64 + 0.5) * GOLDEN).fract())]
        };
        midpoints(0.0, 1.0, count).into_iter().enumerate().map(values).collect()
    }
}
