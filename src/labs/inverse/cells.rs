//! The cells of a density, and the data in them.

use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

use super::grid::Grid;
use super::keys::{CELLS, LOWER, UPPER};
use crate::estimators::ON_EDGE;
use crate::estimators::density::kernel::Kernel;
use crate::estimators::inverse::cells;
use crate::fitting::{Context, Dataset, ties};
use crate::plots::density::law_range;
use crate::report::Report;
use crate::setting::Units;
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::sample::Sample;
use crate::text::{Note, Outcome};
use crate::{msg, note};

pub struct Cells {
    /// The data without their point masses.
    pub data: Rc<Dataset>,
    pub grid: Grid,
    /// The SD of the measurement error, where the data have one.
    pub error_sd: Option<f64>,
    /// The share of the data inside the interval.
    inside: f64,
}

fn default_interval(cx: &Context, error_sd: Option<f64>) -> Interval {
    let data = ties::continuous(cx, cx.population());
    if let Some(law) = data.unedited_law() {
        // The cells then hold still from sample to sample, as a study needs.
        return law_range(law).widened(2.0 * error_sd.unwrap_or(0.0));
    }
    let interval = cells::default_interval(data.sample()).within(data.mass_bounds());
    Interval::new(interval.low.max(data.natural_lower.unwrap_or(interval.low)), interval.high)
}

pub fn describe_controls(cx: &Context, error_sd: Option<f64>, report: &mut Report) {
    let usual = default_interval(cx, error_sd);
    report.hint(&LOWER).measured_in(Units::new(usual.low, usual.width())).resolved_to(usual.low);
    report.hint(&UPPER).measured_in(Units::new(usual.high, usual.width())).resolved_to(usual.high);
    report.notices.extend(ties::long_tail(cx));
}

impl Cells {
    pub fn new(cx: &Context, error_sd: Option<f64>) -> Outcome<Self> {
        let data = ties::continuous(cx, &cx.data);
        let usual = default_interval(cx, error_sd);
        let interval = Interval::new(cx.get(&LOWER).unwrap_or(usual.low), cx.get(&UPPER).unwrap_or(usual.high));
        let Interval { low, high } = interval;
        let refusal = |error: Note| error.beside(&LOWER).offer(msg!("fix.reset"), [LOWER.reset(), UPPER.reset()]);
        let inside = data.sample().count_inside(interval);
        if low >= high {
            return Err(refusal(note!("bad-setting.bounds", low, high)));
        } else if inside < 2.0 {
            return Err(refusal(note!("too-few-values.interval", low, high)));
        }
        let mut grid = Grid::new(interval, cx.get(&CELLS), cx.data.label(), msg!("axis.derivative.0"));
        grid.truth = cx.data.law().map(|law| grid.centres.iter().map(|&x| law.pdf(x)).collect());
        grid.unit = grid.width / data.share();
        Ok(Self { grid, error_sd, inside: inside / data.sample().size(), data })
    }

    pub fn shares(&self) -> Vec<f64> {
        cells::shares(self.data.sample(), self.grid.interval, self.grid.count())
    }

    /// The cells' shares under the normal law that, with a measurement error of this SD, has the data's mean and
    /// variance. Returns `None` for skewed data, whose median lies three standard errors from their mean.
    pub fn normal_shares(&self, error: f64) -> Option<Vec<f64>> {
        let sample @ &Sample { mean, sd, .. } = self.data.sample();
        if (mean - sample.median()).abs() > 3.0 * sd * ((FRAC_PI_2 - 1.0) / sample.size()).sqrt() {
            return None;
        }
        // An error that leaves next to no variance is more likely overstated.
        let sd = (sd * sd - error * error).max(sd * sd / 4.0).sqrt();
        let below = |x: f64| normal::cdf((x - mean) / sd);
        let half = self.grid.width / 2.0;
        Some(self.grid.centres.iter().map(|centre| below(centre + half) - below(centre - half)).collect())
    }

    /// A vector with more half-waves than the interval has rounding steps can only show the rounding.
    pub fn finest_wave(&self) -> usize {
        (self.grid.interval.width() / self.data.sample().rounding.step + ON_EDGE) as usize
    }

    /// The density of the data inside the interval that lies nearest to these shares.
    pub fn projected(&self, shares: &[f64]) -> Vec<f64> {
        self.grid.drawn(&cells::project(&shares.iter().map(|share| share / self.inside).collect::<Vec<_>>()))
    }

    /// The shares of a Gaussian kernel estimate, reflected at the interval's ends.
    pub fn smoothed(&self, h: f64) -> Vec<f64> {
        let Grid { interval, centres, unit, .. } = &self.grid;
        let kernel = Kernel { bounds: *interval, reflect: h < interval.width(), ..Kernel::gaussian(h) };
        kernel.curve(self.data.tree(), 0, centres).iter().map(|height| height * unit).collect()
    }
}
