//! What the two variables alone decide: where their bulk lies, and the points that stand for them.

use std::rc::Rc;

use super::keys::WITH;
use crate::estimators::joint::cloud::{Cloud, Moments, Rows, extents};
use crate::estimators::joint::plugin::{hiding_rounding, normal_rule, plugin};
use crate::estimators::joint::{Ellipse, Pair, offset};
use crate::fitting::Dataset;
use crate::stats::interval::Interval;
use crate::stats::sample::Sample;
use crate::text::Outcome;
use crate::{cache_key, note};

/// No more rows than this are asked where the bulk lies.
const FEW: usize = 2000;
/// More rows than this are condensed.
const MOST_WHOLE: usize = 50_000;

cache_key!(struct Prepared {} -> Outcome<Rc<Pairs>>);
cache_key!(struct ByRule { is_normal: bool } -> Ellipse);

pub struct Pairs {
    pub cloud: Cloud,
    /// The rows, or evenly spaced ones among many.
    pub few: Vec<Pair>,
    pub bulk: [Interval; 2],
    /// The covariance without the outliers.
    pub spread: Ellipse,
    rounding_steps: Pair,
    /// Each variable with so many rows on one value that it has no density: its axis, that value, and their share.
    pub heaps: Vec<(usize, f64, f64)>,
}

pub fn rows(data: &Dataset) -> Rows<'_> {
    Rows { columns: [data.values(), &data.frame.predictors[0].values], weights: &data.weights }
}

fn heap(sample: &Sample) -> Option<(f64, f64)> {
    let run = sample.sorted.chunk_by(PartialEq::eq).max_by_key(|run| run.len())?;
    let share = sample.count_inside(Interval::new(run[0], run[0])) / sample.size();
    (share >= 0.2 && share * sample.size() >= 10.0).then_some((run[0], share))
}

impl Pairs {
    pub fn of(data: &Dataset) -> Outcome<Rc<Self>> {
        (*data.memo.get(Prepared {}, || Self::new(data).map(Rc::new))).clone()
    }

    fn new(data: &Dataset) -> Outcome<Self> {
        let all @ Rows { columns: [x, y], .. } = rows(data);
        let places: Vec<usize> = (0..x.len()).step_by(x.len().div_ceil(FEW)).collect();
        let few: Vec<Pair> = places.iter().map(|&row| [x[row], y[row]]).collect();
        let weights = data.weights.select(&places);
        let samples = [0, 1].map(|axis| Sample::weighted(&few.iter().map(|at| at[axis]).collect::<Vec<_>>(), &weights));
        let bulk = samples.each_ref().map(Sample::bulk);
        let inner =
            few.iter().copied().zip(weights.iter()).filter(|([x, y], _)| bulk[0].contains(*x) && bulk[1].contains(*y));
        let of_bulk = Moments::of(inner.clone());
        let moments = if of_bulk.is_flat() { Moments::of(all.iter()) } else { of_bulk };
        if x.len() < 3 {
            return Err(note!("too-few-values.pairs", x.len()).beside(&WITH));
        } else if moments.is_flat() {
            let names = [&data.frame.variable.name, &data.frame.predictors[0].name];
            return Err(note!("collinear.pair", names[0].as_str(), names[1].as_str()).resetting(&WITH));
        }
        let cloud = if x.len() <= MOST_WHOLE {
            Cloud::whole(all, moments.mean)
        } else {
            let whiten = moments.spread.whitening();
            let whitened = inner.map(|(at, weight)| (whiten(offset(moments.mean, at)), weight));
            Cloud::condensed(all, moments, extents(whitened, 8.0).map(|range| range.widened(0.5)))
        };
        let ranges = [0, 1].map(|axis| if of_bulk.is_flat() { samples[axis].range() } else { bulk[axis] });
        let heaps = samples
            .iter()
            .enumerate()
            .filter_map(|(axis, sample)| heap(sample).map(|(value, share)| (axis, value, share)))
            .collect();
        Ok(Self {
            heaps,
            cloud,
            bulk: ranges,
            spread: moments.spread,
            rounding_steps: samples.map(|own| own.rounding.step),
            few,
        })
    }

    /// The normal rule is the textbook's, on every row. The plug-in starts from the bulk, and hides any rounding.
    pub fn by_rule(&self, data: &Dataset, is_normal: bool) -> Ellipse {
        let n = self.cloud.total;
        *data.memo.get(ByRule { is_normal }, || match is_normal {
            true => normal_rule(Moments::of(rows(data).iter()).spread, n),
            false => {
                let kernel = plugin(&self.cloud, self.spread).unwrap_or_else(|| normal_rule(self.spread, n));
                hiding_rounding(kernel, self.rounding_steps)
            }
        })
    }
}
