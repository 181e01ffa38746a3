//! The cells, and the data in them.

use std::rc::Rc;

use super::keys::{CELLS, LOWER, UPPER};
use crate::estimators::density::kernel::Kernel;
use crate::estimators::inverse::cells;
use crate::estimators::inverse::svd::Svd;
use crate::fitting::{Context, Dataset, ties};
use crate::plots::density::law_range;
use crate::stats::interval::Interval;
use crate::stats::numeric::midpoints;
use crate::text::{Note, Outcome};
use crate::{msg, note, question};

question!(struct Decomposition { cells: usize } -> Svd);

pub struct Cells {
    /// Without their point masses.
    pub data: Rc<Dataset>,
    pub interval: Interval,
    pub width: f64,
    pub centres: Vec<f64>,
    pub svd: Rc<Svd>,
    /// The share of the data inside the interval.
    inside: f64,
    /// The true density at the centres.
    pub truth: Option<Vec<f64>>,
}

/// From the true density.
#[derive(Clone, Copy)]
pub struct Distances {
    pub l1: f64,
    pub l2: f64,
    pub greatest: f64,
}

pub fn default_interval(cx: &Context) -> Interval {
    let data = ties::continuous(cx, cx.population());
    if let Some(law) = data.law().filter(|_| !data.is_edited) {
        // The cells then hold still from sample to sample, as a study needs.
        return law_range(law);
    }
    let interval = cells::default_interval(data.sample()).within(data.mass_bounds());
    Interval::new(interval.low.max(data.natural_lower.unwrap_or(interval.low)), interval.high)
}

impl Cells {
    pub fn new(cx: &Context) -> Outcome<Self> {
        let data = ties::continuous(cx, &cx.data);
        let usual = default_interval(cx);
        let interval = Interval::new(cx.get(&LOWER).unwrap_or(usual.low), cx.get(&UPPER).unwrap_or(usual.high));
        let Interval { low, high } = interval;
        let refusal = |error: Note| error.beside(&LOWER).offer(msg!("fix.reset"), [LOWER.reset(), UPPER.reset()]);
        let inside = data.sample().count_inside(interval);
        if low >= high {
            return Err(refusal(note!("bad-setting.bounds", low, high)));
        } else if inside < 2.0 {
            return Err(refusal(note!("too-few-values.interval", low, high)));
        }
        let count = cx.get(&CELLS);
        let centres = midpoints(low, high, count);
        Ok(Self {
            interval,
            width: interval.width() / count as f64,
            truth: cx.data.law().map(|law| centres.iter().map(|&x| law.pdf(x)).collect()),
            centres,
            svd: cx.data.memo.get(Decomposition { cells: count }, || Svd::new(count)),
            inside: inside / data.sample().size(),
            data,
        })
    }

    pub fn count(&self) -> usize {
        self.centres.len()
    }

    /// Projected, it is the density of the data inside the interval.
    pub fn density(&self, shares: &[f64], is_projected: bool) -> Vec<f64> {
        let scaled = |shares: &[f64], divisor: f64| shares.iter().map(|share| share / divisor).collect::<Vec<_>>();
        let unit = self.width / self.data.share();
        if is_projected { scaled(&cells::project(&scaled(shares, self.inside)), unit) } else { scaled(shares, unit) }
    }

    /// The shares of a Gaussian kernel estimate, reflected at the interval's ends.
    pub fn smoothed(&self, h: f64) -> Vec<f64> {
        let kernel = Kernel { bounds: self.interval, reflect: h < self.interval.width(), ..Kernel::gaussian(h) };
        let density = kernel.curve(self.data.tree(), 0, &self.centres);
        density.iter().map(|height| height * self.width / self.data.share()).collect()
    }

    /// NaN where the truth is unknown.
    pub fn distances(&self, density: &[f64]) -> Distances {
        let Some(truth) = &self.truth else { return Distances { l1: f64::NAN, l2: f64::NAN, greatest: f64::NAN } };
        let gaps = || density.iter().zip(truth).map(|(estimate, truth)| (estimate - truth).abs());
        Distances {
            l1: self.width * gaps().sum::<f64>(),
            l2: (self.width * gaps().map(|gap| gap * gap).sum::<f64>()).sqrt(),
            greatest: gaps().fold(0.0, f64::max),
        }
    }
}
