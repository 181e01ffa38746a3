//! The points by which a prior is dragged: one for where it lies, and one for how wide it is.

use super::inference::Inference;
use super::keys::is_bootstrapped;
use super::marginal::PRIOR;
use super::priors;
use crate::figure::{DragMap, Figure, Knob};
use crate::stats::interval::Interval;
use crate::stats::law::Law;

/// One point of a prior, and the numbers that it moves.
struct Handle {
    x: f64,
    reach: Interval,
    maps: Vec<DragMap>,
}

/// The second keeps the first where it is. Each stays within the parameter's `range`, and stops `gap` short of any
/// place where the prior would shrink to a point.
fn handles(prior: &Law, range: Interval, gap: f64) -> Vec<Handle> {
    let handle = |x: f64, low: f64, high: f64, maps| Handle { x, reach: Interval::new(low.min(x), high.max(x)), maps };
    let centre = |x: f64, maps| handle(x, range.low + gap, range.high - gap, maps);
    let spread = |centre: f64, sd: f64, widest: f64, maps| handle(centre + sd, centre + gap, centre + widest, maps);
    match *prior {
        Law::Normal { mean, sd } => vec![
            centre(mean, vec![DragMap::distance_from(0.0, 0)]),
            spread(mean, sd, f64::INFINITY, vec![DragMap::distance_from(mean, 1)]),
        ],
        Law::Uniform { lower, upper } => vec![
            handle(lower, range.low, upper - gap, vec![DragMap::distance_from(0.0, 0)]),
            handle(upper, lower + gap, range.high, vec![DragMap::distance_from(0.0, 1)]),
        ],
        Law::Beta { a, b } => {
            let total = a + b;
            let mean = a / total;
            let variance = mean * (1.0 - mean);
            let maps = [(mean, 0), (1.0 - mean, 1)]
                .map(|(share, place)| DragMap::inverse_square(share * variance, mean, -share, place));
            vec![
                centre(mean, vec![DragMap::linear(total, 0.0, 0), DragMap::linear(-total, total, 1)]),
                // At its widest it is worth one observation.
                spread(mean, (variance / (total + 1.0)).sqrt(), (variance / 2.0).sqrt(), maps.to_vec()),
            ]
        }
        Law::Gamma { shape, rate } => {
            let mean = shape / rate;
            let maps =
                vec![DragMap::inverse_square(mean * mean, mean, 0.0, 0), DragMap::inverse_square(mean, mean, 0.0, 1)];
            vec![
                centre(mean, vec![DragMap::reciprocal(shape, 1)]),
                spread(mean, shape.sqrt() / rate, 10.0 * mean, maps),
            ]
        }
        // It may have no mean, so it is held by its mode.
        Law::InverseGamma { shape, scale } => {
            let mode = scale / (shape + 1.0);
            let maps = vec![
                DragMap::inverse_square(mode * mode, mode, -1.0, 0),
                DragMap::inverse_square(mode.powi(3), mode, 0.0, 1),
            ];
            vec![
                centre(mode, vec![DragMap::linear(shape + 1.0, 0.0, 1)]),
                spread(mode, mode / (shape + 1.0).sqrt(), 0.9 * mode, maps),
            ]
        }
        _ => Vec::new(),
    }
}

/// A vague prior's would lie off the figure, so they wait at its edge.
pub fn of_prior(inference: &Inference, place: usize, figure: &Figure) -> Vec<Knob> {
    let settings = &inference.cx.settings;
    let is_set_elsewhere = is_bootstrapped(settings) || matches!(priors::of_group(inference.cx), Ok(Some(_)));
    if is_set_elsewhere || priors::reference(settings, inference.parameters()[place].id, 0.0, 1.0).is_some() {
        return Vec::new();
    }
    let (parameter, prior) = (&inference.parameters()[place], &inference.priors.laws[place]);
    let setting = priors::stating(parameter, prior);
    let knob = |(place, Handle { x, reach, maps }): (usize, Handle)| {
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
            reach,
            pen: PRIOR,
            setting: setting.clone(),
            across: maps,
            up: Vec::new(),
        }
    };
    handles(prior, parameter.range, 0.01 * figure.x.range.width()).into_iter().enumerate().map(knob).collect()
}
