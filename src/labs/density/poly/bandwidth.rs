//! The local polynomial's bandwidth, as it is typed or as a rule chooses it.

use std::ops::Range;
use std::rc::Rc;

use super::keys::{POLY_BANDWIDTH, PolyRule};
use crate::cache_key;
use crate::estimators::density::jump;
use crate::estimators::density::poly_bandwidth::{Design, Search};
use crate::fitting::{Context, Dataset};
use crate::labs::density::cutoff::CUTOFF;
use crate::setting::Tuned;
use crate::stats::sample::Sample;

cache_key!(struct BandwidthSearch { design: Design } -> Search);
cache_key!(struct BesideCutoff { design: Design, cutoff: f64 } -> f64);

pub enum Bandwidth {
    Constant(f64),
    ByPoint(Box<dyn Fn(f64) -> f64>),
}

impl Bandwidth {
    pub fn new(cx: &Context, data: &Dataset, design: Design) -> Self {
        match cx.get(&POLY_BANDWIDTH) {
            Tuned::By(PolyRule::Integrated) => {
                Self::Constant(search(data, design).integrated().max(least(cx, data, design)))
            }
            Tuned::By(PolyRule::ByPoint) => {
                let (by_point, least) = (search(data, design).by_point(), least(cx, data, design));
                Self::ByPoint(Box::new(move |x| by_point(x).max(least)))
            }
            Tuned::Given(h) => Self::Constant(h),
        }
    }

    pub fn at(&self, x: f64) -> f64 {
        match self {
            Self::Constant(h) => *h,
            Self::ByPoint(at) => at(x),
        }
    }
}

pub fn search(data: &Dataset, design: Design) -> Rc<Search> {
    let run = || Search::new(data.sample(), data.tree(), design, data.plugin_bandwidth(design.order));
    data.memo.get(BandwidthSearch { design }, run)
}

pub fn known_search(data: &Dataset, design: Design) -> Option<Rc<Search>> {
    data.memo.peek(&BandwidthSearch { design })
}

/// A rule takes a jump for bias, and would shrink h until the test missed it. So h is at least what each side's own
/// data ask for, and takes in enough distinct values for a cubic.
pub fn least(cx: &Context, data: &Dataset, design: Design) -> f64 {
    let Some(cutoff) = cx.get(&CUTOFF) else { return 0.0 };
    let Sample { sorted, weights, .. } = data.sample();
    let of_side = |rows: Range<usize>| {
        let own = weights.select(&rows.clone().collect::<Vec<_>>());
        let own = Some(own)
            .filter(|own| own.total() >= 3.0 * jump::LEAST_ON_A_SIDE && sorted[rows.start] < sorted[rows.end - 1])?;
        Some(search(&data.with_sample(Sample::of_sorted(sorted[rows].to_vec(), own)).ok()?, design).integrated())
    };
    *data.bulky.get(BesideCutoff { design, cutoff }, || {
        let middle = sorted.partition_point(|&value| value < cutoff);
        let by_sides = [0..middle, middle..sorted.len()].into_iter().filter_map(of_side).reduce(f64::min);
        by_sides.unwrap_or(0.0).max(6.0 * data.sample().rounding.step)
    })
}
