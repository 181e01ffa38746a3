//! The points by which a prior is dragged: one for where it lies, and one for how wide it is.

use super::inference::Inference;
use super::keys::{MU_PRIOR, SIGMA_PRIOR, is_bootstrapped};
use super::marginal::PRIOR;
use crate::figure::{Figure, Knob, Lever};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::law::Law;

/// Each with its place on the axis. The second keeps the first where it is.
fn levers(prior: &Law) -> Vec<(f64, Vec<Lever>)> {
    match *prior {
        Law::Normal { mean, sd } => {
            vec![(mean, vec![Lever::distance_from(0.0, 0)]), (mean + sd, vec![Lever::distance_from(mean, 1)])]
        }
        Law::Uniform { lower, upper } => {
            vec![(lower, vec![Lever::distance_from(0.0, 0)]), (upper, vec![Lever::distance_from(0.0, 1)])]
        }
        Law::Beta { a, b } => {
            let total = a + b;
            let mean = a / total;
            let variance = mean * (1.0 - mean);
            let spread = [(mean, 0), (1.0 - mean, 1)]
                .map(|(share, place)| Lever::inverse_square(share * variance, mean, -share, place));
            vec![
                (mean, vec![Lever::linear(total, 0.0, 0), Lever::linear(-total, total, 1)]),
                (mean + (variance / (total + 1.0)).sqrt(), spread.to_vec()),
            ]
        }
        Law::Gamma { shape, rate } => {
            let mean = shape / rate;
            let spread =
                vec![Lever::inverse_square(mean * mean, mean, 0.0, 0), Lever::inverse_square(mean, mean, 0.0, 1)];
            vec![(mean, vec![Lever::reciprocal(shape, 1)]), (mean + shape.sqrt() / rate, spread)]
        }
        // It may have no mean, so it is held by its mode.
        Law::InverseGamma { shape, scale } => {
            let mode = scale / (shape + 1.0);
            let spread = vec![
                Lever::inverse_square(mode * mode, mode, -1.0, 0),
                Lever::inverse_square(mode.powi(3), mode, 0.0, 1),
            ];
            vec![(mode, vec![Lever::linear(shape + 1.0, 0.0, 1)]), (mode + mode / (shape + 1.0).sqrt(), spread)]
        }
        _ => Vec::new(),
    }
}

/// A vague prior's would lie off the figure, so they wait at its edge.
pub fn of_prior(inference: &Inference, parameter: Parameter, figure: &Figure) -> Vec<Knob> {
    if is_bootstrapped(&inference.cx.settings) {
        return Vec::new();
    }
    let prior = inference.prior(parameter);
    let setting = if parameter == Parameter::Mu {
        MU_PRIOR.to(Some(inference.priors.mu))
    } else {
        SIGMA_PRIOR.to(inference.priors.sigma)
    };
    let knob = |(place, (x, across)): (usize, (f64, Vec<Lever>))| {
        // Two that are both far off must not cover each other.
        let view = figure.x.range;
        let room = Interval::new(
            view.low + 0.04 * view.width() * place as f64,
            view.high - 0.04 * view.width() * (1 - place) as f64,
        );
        let x = room.padded(-0.004).clamp(x);
        Knob {
            x,
            y: figure.y.range.padded(-0.01).clamp(prior.pdf(x)),
            pen: PRIOR,
            setting: setting.clone(),
            across,
            up: Vec::new(),
        }
    };
    levers(&prior).into_iter().enumerate().map(knob).collect()
}
