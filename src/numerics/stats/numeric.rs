//! Small numerical tools: grids, roots and quadrature.

use std::collections::BTreeSet;

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use gauss_quad::GaussLegendre;

use super::interval::Interval;

/// The fractional parts of this number's multiples fill [0, 1] evenly in any run.
pub const GOLDEN: f64 = 0.618_033_988_749_895;

pub fn linspace(from: f64, to: f64, count: usize) -> Vec<f64> {
    let last = count.max(2) - 1;
    (0..count).map(|i| if i == last { to } else { from + (to - from) * i as f64 / last as f64 }).collect()
}

pub fn logspace(from: f64, to: f64, count: usize) -> Vec<f64> {
    linspace(from.ln(), to.ln(), count).into_iter().map(f64::exp).collect()
}

/// The centres of `count` equal cells.
pub fn midpoints(from: f64, to: f64, count: usize) -> Vec<f64> {
    (0..count).map(|i| from + (to - from) * (i as f64 + 0.5) / count as f64).collect()
}

/// n·(n − 1)·…, with `factors` factors.
pub fn falling(n: f64, factors: usize) -> f64 {
    (0..factors).map(|i| n - i as f64).product()
}

pub fn factorial(n: usize) -> f64 {
    falling(n as f64, n)
}

/// The polynomial with these coefficients, constant first.
pub fn horner(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, c| sum * x + c)
}

pub fn differentiate(coefficients: &[f64], times: usize) -> Vec<f64> {
    coefficients.iter().enumerate().skip(times).map(|(k, c)| c * falling(k as f64, times)).collect()
}

/// A derivative of the density of X at x, from `of_log`, which gives a derivative of the density of log X.
pub fn through_log(order: usize, x: f64, of_log: impl Fn(usize, f64) -> f64) -> f64 {
    if x <= 0.0 {
        return 0.0;
    }
    // The operator (D − 1)(D − 2)…(D − order), as a polynomial in D.
    let mut operator = vec![1.0];
    for factor in 1..=order {
        operator.insert(0, 0.0);
        for power in 0..factor {
            operator[power] -= factor as f64 * operator[power + 1];
        }
    }
    operator.iter().enumerate().map(|(power, weight)| weight * of_log(power, x.ln())).sum::<f64>()
        / x.powi(order as i32 + 1)
}

/// Where `holds` turns false, between a point `inside` where it is true and one `outside`.
pub fn bisect(mut inside: f64, mut outside: f64, halvings: usize, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..halvings {
        let middle = 0.5 * (inside + outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    0.5 * (inside + outside)
}

/// Nodes and weights of a 24-point Gauss–Legendre rule on each of `panels` equal parts of the interval.
pub fn quadrature(from: f64, to: f64, panels: usize) -> impl Iterator<Item = (f64, f64)> {
    static RULE: LazyLock<GaussLegendre> = LazyLock::new(|| GaussLegendre::new(NonZeroUsize::MIN.saturating_add(23)));
    let half = (to - from) / panels as f64 / 2.0;
    (0..panels).flat_map(move |panel| {
        let centre = from + (2 * panel + 1) as f64 * half;
        RULE.iter().map(move |&(node, weight)| (centre + half * node, half * weight))
    })
}

/// The gaps from each value to the next.
pub fn gaps(values: &[f64]) -> Vec<f64> {
    values.array_windows().map(|[from, to]| to - from).collect()
}

/// This undoes [`cumulative`].
pub fn differences(values: &[f64]) -> Vec<f64> {
    values.iter().scan(0.0, |previous, &value| Some(value - std::mem::replace(previous, value))).collect()
}

pub fn cumulative(values: &[f64]) -> Vec<f64> {
    let add = |sum: &mut f64, value: &f64| {
        *sum += value;
        Some(*sum)
    };
    values.iter().scan(0.0, add).collect()
}

pub fn argmin(values: &[f64]) -> Option<usize> {
    (0..values.len()).filter(|&i| !values[i].is_nan()).min_by(|&a, &b| values[a].total_cmp(&values[b]))
}

/// The least and greatest finite value.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<Interval> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.fold(None, |so_far, value| Some(so_far.unwrap_or(Interval::new(value, value)).including(value)))
}

/// Linear between the points, constant beyond them. `x` ascends.
pub fn interpolate(x: &[f64], y: &[f64], at: f64) -> f64 {
    match x.partition_point(|&x| x < at) {
        0 => y[0],
        i if i == x.len() => y[i - 1],
        i => y[i - 1] + (y[i] - y[i - 1]) * (at - x[i - 1]) / (x[i] - x[i - 1]),
    }
}

/// The trapezoid rule; a gap (NaN) adds nothing.
pub fn area(x: &[f64], y: &[f64]) -> f64 {
    let strips = x.windows(2).zip(y.windows(2)).map(|(x, y)| (x[1] - x[0]) * (y[0] + y[1]) / 2.0);
    strips.filter(|strip| strip.is_finite()).sum()
}

/// At most `most` of the items, evenly spread, the first and last included.
pub fn thin<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    linspace(0.0, (items.len() - 1) as f64, most).into_iter().map(|index| items[index.round() as usize]).collect()
}

/// The places of the least and the greatest value in each of `buckets` runs, in order, with the first and the last.
/// A line through them covers what a line through all the values would, where a run is about a pixel wide.
pub fn extremes(values: &[f64], buckets: usize) -> Vec<usize> {
    let size = values.len().div_ceil(buckets);
    let mut places = vec![0];
    for start in (0..values.len()).step_by(size) {
        let run = start..values.len().min(start + size);
        let by_value = |&a: &usize, &b: &usize| values[a].total_cmp(&values[b]);
        let least = run.clone().min_by(by_value).unwrap_or(start);
        let greatest = run.max_by(by_value).unwrap_or(start);
        places.extend([least.min(greatest), least.max(greatest)]);
    }
    places.push(values.len() - 1);
    places.dedup();
    places
}

/// The least-squares slope of y on x.
pub fn slope(x: &[f64], y: &[f64]) -> f64 {
    let centre = x.iter().sum::<f64>() / x.len() as f64;
    let spread: f64 = x.iter().map(|x| (x - centre).powi(2)).sum();
    x.iter().zip(y).map(|(x, y)| (x - centre) * y).sum::<f64>() / spread
}

/// Keeps the items in the order in which they first come.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

/// Collecting into a set would sort first, and each type's sort adds 2 KB to what a page must load.
pub fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}
