//! Cutting polylines to the plot and into dashes. Plotters would slide outside points onto the border.

use super::Point;
use crate::stats::interval::Interval;

/// The parts of a line inside the unit square. A NaN breaks the line.
pub fn inside_unit_square(points: &[Point]) -> Vec<Vec<Point>> {
    let mut runs: Vec<Vec<Point>> = Vec::new();
    let mut continues = false;
    for pair in points.windows(2) {
        let Some(Interval { low: enter, high: leave }) = visible_part(pair[0], pair[1]) else {
            continues = false;
            continue;
        };
        match runs.last_mut() {
            Some(run) if continues => run.push(pair[0].towards(pair[1], leave)),
            _ => runs.push(vec![pair[0].towards(pair[1], enter), pair[0].towards(pair[1], leave)]),
        }
        continues = leave == 1.0;
    }
    runs
}

/// Liang and Barsky's test: the shares of the segment between which it is inside.
fn visible_part(from: Point, to: Point) -> Option<Interval> {
    const SLACK: f64 = 1e-9;
    let mut enter = 0.0f64;
    let mut leave = 1.0f64;
    for (start, change) in [(from.x, to.x - from.x), (from.y, to.y - from.y)] {
        if !change.is_finite() || (change == 0.0 && !(-SLACK..=1.0 + SLACK).contains(&start)) {
            return None;
        } else if change != 0.0 {
            let a = (-SLACK - start) / change;
            let b = (1.0 + SLACK - start) / change;
            enter = enter.max(a.min(b));
            leave = leave.min(a.max(b));
        }
    }
    (enter <= leave).then_some(Interval::new(enter, leave))
}

/// Drops the points that the line would pass within a twentieth of a pixel anyway, since joins are slow to draw.
pub fn simplified(line: &[Point]) -> Vec<Point> {
    const TOLERANCE: f64 = 0.05;
    const MOST_SKIPPED: usize = 24;
    let mut kept = line[..1].to_vec();
    let mut start = 0;
    for end in 2..line.len() {
        let from = line[start];
        let across = line[end].x - line[start].x;
        let up = line[end].y - line[start].y;
        let length = across * across + up * up;
        let is_on_chord = |point: &Point| {
            let x = point.x - from.x;
            let y = point.y - from.y;
            (x * up - y * across).powi(2) <= TOLERANCE * TOLERANCE * length
                && (0.0..=length).contains(&(x * across + y * up))
        };
        if end - start > MOST_SKIPPED
            || length == 0.0
            || !is_on_chord(&line[start.midpoint(end)])
            || !is_on_chord(&line[end - 1])
        {
            start = end - 1;
            kept.push(line[start]);
        }
    }
    kept.push(line[line.len() - 1]);
    kept
}

fn length(pair: &[Point]) -> f64 {
    pair[0].distance_to(pair[1])
}

/// Dashes cannot be told apart on such a line, and thousands of them are slow to draw.
pub fn is_scribble(line: &[Point]) -> bool {
    line.windows(2).map(length).sum::<f64>() > 12_000.0
}

/// The strokes of a dashed line. `pattern` holds lengths of strokes and gaps in turn.
pub fn dashes(line: Vec<Point>, pattern: &[f64]) -> Vec<Vec<Point>> {
    if pattern.is_empty() {
        return vec![line];
    }
    let mut strokes = vec![vec![line[0]]];
    let mut phase = 0;
    let mut left = pattern[0];
    for pair in line.windows(2) {
        let total = length(pair);
        let mut done = 0.0;
        while total - done > left {
            done += left;
            let point = pair[0].towards(pair[1], done / total);
            match strokes.last_mut() {
                Some(stroke) if phase % 2 == 0 => stroke.push(point),
                _ => strokes.push(vec![point]),
            }
            phase = (phase + 1) % pattern.len();
            left = pattern[phase];
        }
        left -= total - done;
        if phase % 2 == 0
            && let Some(stroke) = strokes.last_mut()
        {
            stroke.push(pair[1]);
        }
    }
    strokes
}
