//! The peaks of a sampled curve.

use super::numeric::extent;

/// The least prominence of a mode, as a share of the curve's maximum.
pub const PROMINENCE: f64 = 0.05;

/// The places of the interior peaks that the curve rises to, and falls from, by at least `threshold`.
pub fn peak_places(curve: &[f64], threshold: f64) -> Vec<usize> {
    let mut places = Vec::new();
    let mut is_rising = false;
    let mut turn: Option<usize> = None;
    for (place, &y) in curve.iter().enumerate().filter(|(_, y)| y.is_finite() && threshold > 0.0) {
        let extreme = turn.filter(|&turn| if is_rising { curve[turn] >= y } else { curve[turn] <= y }).unwrap_or(place);
        turn = Some(extreme);
        if (y - curve[extreme]).abs() >= threshold {
            if is_rising {
                places.push(extreme);
            }
            is_rising = !is_rising;
            turn = Some(place);
        }
    }
    places
}

pub fn height(curve: &[f64]) -> f64 {
    extent(curve.iter().copied()).map_or(0.0, |extent| extent.high)
}

/// How many interior peaks have a prominence of at least this share of the curve's maximum.
pub fn peaks(curve: &[f64], prominence: f64) -> usize {
    peak_places(curve, prominence * height(curve)).len()
}

/// Where the peak lies whose highest point, or the first of them, has the interior place `top`.
pub fn locate(x: &[f64], y: &[f64], top: usize) -> f64 {
    let last = top + y[top + 1..].iter().take_while(|&&next| next == y[top]).count();
    let [rise, fall] = [top - 1, top].map(|from| (y[from + 1] - y[from]) / (x[from + 1] - x[from]));
    let [left, right] = [top - 1, top].map(|from| x[from].midpoint(x[from + 1]));
    // The vertex of the parabola through three points, unless the top is flat or stands at a jump.
    let is_smooth = last == top && y[top - 1] * y[top + 1] > 0.0 && rise.is_finite() && fall.is_finite();
    if is_smooth { left + (right - left) * rise / (rise - fall) } else { x[top].midpoint(x[last]) }
}
