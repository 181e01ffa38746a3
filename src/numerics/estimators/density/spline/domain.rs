//! Where a spline is fitted: a stretch of a map, whose ends are tails or cliffs.

use super::map::Map;
use crate::stats::interval::Interval;
use crate::stats::sample::Sample;

/// How far a tail is padded, as a share of the mapped data's range.
const PADDING: f64 = 0.15;
/// A cliff stands past the last value by the mean of so many spacings.
const OUTER_SPACINGS: f64 = 8.0;
/// A cliff is tried where the outermost √n spacings average less than so many times range/n.
const DENSE: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Tail,
    /// The density drops to 0 at this x.
    Cliff(f64),
}

/// What can be known of the two ends, the lower first, before any fit.
pub struct Ends {
    pub bounds: Interval,
    /// The data's range, to the edges of their rounding steps.
    pub range: Interval,
    pub padding: f64,
    /// Where the data are dense to the last, and no bound has been declared there.
    pub possible_cliffs: [Option<f64>; 2],
}

impl Ends {
    pub fn of(sample: &Sample, bounds: Interval) -> Self {
        let range = sample.range().widened(sample.rounding.step / 2.0).within(bounds);
        let n = sample.size();
        // The mean spacing of so many of the outermost values, which is negative at the lower end.
        let outer_spacing = |is_upper: bool, count: f64| {
            let count = count.min(n / 2.0).floor();
            let (edge, inner) =
                if is_upper { (range.high, sample.at(n - 1.0 - count)) } else { (range.low, sample.at(count)) };
            (edge - inner) / count.max(sample.count_inside(Interval::new(edge.min(inner), edge.max(inner))) - 1.0)
        };
        let cliff = |is_upper: bool| {
            let [edge, bound] = [range, bounds].map(|interval| interval.ends()[usize::from(is_upper)]);
            let spacing = outer_spacing(is_upper, OUTER_SPACINGS);
            let beyond = if sample.rounding.step > spacing.abs() { edge } else { edge + spacing };
            // Values of one sign most likely end at 0.
            let at = if beyond * edge < 0.0 { 0.0 } else { beyond };
            let is_dense = outer_spacing(is_upper, n.sqrt()).abs() < DENSE * range.width() / n;
            (is_dense && (bound - edge).abs() > 3.0 * spacing.abs()).then_some(at)
        };
        let possible_cliffs = [false, true].map(cliff);
        // A few values leave much of their law beyond them.
        Self { bounds, range, padding: PADDING + 2.0 / n.max(2.0), possible_cliffs }
    }

    pub fn choices(&self) -> Vec<[End; 2]> {
        let [lower, upper] = self.possible_cliffs.map(|cliff| std::iter::once(End::Tail).chain(cliff.map(End::Cliff)));
        lower.flat_map(|low| upper.clone().map(move |high| [low, high])).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Domain {
    pub map: Map,
    /// The span of the spline itself, in t.
    pub span: Interval,
    /// The support in x, with the stretches over which the tails die away.
    pub support: Interval,
}

impl Domain {
    /// How far past a tail's end the density reaches, as a share of the span. A quicker fade would show in f″.
    pub const FADE: f64 = 0.4;

    /// Returns `None` where the map does not reach a cliff.
    pub fn new(map: Map, known: &Ends, [lower, upper]: [End; 2]) -> Option<Self> {
        let limit = |end: End, bound: f64| if let End::Cliff(at) = end { at } else { bound };
        let limits = Interval::new(limit(lower, known.bounds.low), limit(upper, known.bounds.high));
        let mapped = |range: Interval| Interval::new(map.forward(range.low), map.forward(range.high));
        let padded = mapped(known.range).padded(known.padding);
        let span = padded.within(mapped(limits));
        let [low, high] = span.padded(Self::FADE).ends().map(|t| map.backward(t));
        let reaches = |end: End, own: f64| !matches!(end, End::Cliff(at) if map.forward(at) != own);
        let is_sound = span.is_finite() && span.width() > 0.0 && reaches(lower, span.low) && reaches(upper, span.high);
        is_sound.then(|| Self { map, span, support: Interval::new(low, high).within(limits) })
    }

    /// Maps x to a share from 0 to 1 along the span.
    pub fn share(&self, x: f64) -> f64 {
        (self.map.forward(x) - self.span.low) / self.span.width()
    }

    pub fn x_at(&self, share: f64) -> f64 {
        self.support.clamp(self.map.backward(self.span.low + share * self.span.width()))
    }
}
