//! The inverse lab's estimators.

use std::rc::Rc;

use super::cgls;
use super::equations::Equations;
use super::keys::{CGLS_STEPS, CUT, KERNEL_BANDWIDTH, LAMBDA, ORDER, SPARSITY, TV_LAMBDA, is_density, order};
use super::problems::distribution::{ALPHA, STEPS, THRESHOLD};
use super::total_variation::{self, Unfinished};
use super::tuner::Tuner;
use crate::data::keys::is_picture;
use crate::estimators::inverse::bregman::Iterate;
use crate::estimators::inverse::expansion::Filter;
use crate::figure::{Dash, Ink, Pen};
use crate::fitting::Work;
use crate::script::r_number;
use crate::setting::{Estimator, Settings, Statistic};
use crate::text::Outcome;

/// Where the noise is said to be less than it is, the discrepancy is never reached.
pub const MOST_STEPS: usize = 3000;

crate::methods! { for<'a> fn(&'a Equations) -> Work<'a, Solution>;
    TSVD => |equations| Box::pin(async { Ok(truncated(equations, equations.cut.chosen(&equations.cx.settings)?)) }),
    PLAIN => |equations| Box::pin(async { Ok(equations.solver.plain()) }),
    TIKHONOV => |equations| Box::pin(tikhonov(equations)),
    TOTAL_VARIATION => |equations| Box::pin(async { total_variation::begin(equations) }),
    CGLS => |equations| Box::pin(cgls::fit(equations)),
    BREGMAN => |equations| equations.solver.bregman(equations),
    KERNEL => |equations| Box::pin(async { Ok(kernel(equations)) }),
}

pub static TSVD: Estimator =
    Estimator { id: "tsvd", pen: Pen::series(1).dash(Dash::Solid).width(3.5), settings: &[&CUT.setting] };
pub static PLAIN: Estimator =
    Estimator { id: "plain", pen: Pen::series(5).dash(Dash::Solid).width(1.0), settings: &[] };
pub static TIKHONOV: Estimator =
    Estimator { id: "tikhonov", pen: Pen::series(2), settings: &[&LAMBDA.setting, &ORDER.setting] };
pub static TOTAL_VARIATION: Estimator =
    Estimator { id: "tv", pen: Pen::new(Ink::Series(10)).width(2.2), settings: &[&TV_LAMBDA.setting] };
pub static CGLS: Estimator = Estimator { id: "cgls", pen: Pen::series(4), settings: &[&CGLS_STEPS.setting] };
pub static BREGMAN: Estimator = Estimator {
    id: "bregman",
    pen: Pen::series(3).width(1.6),
    settings: &[&STEPS.setting, &ALPHA.setting, &THRESHOLD.setting, &SPARSITY.setting],
};
pub static KERNEL: Estimator = Estimator { id: "kernel", pen: Pen::series(0), settings: &[&KERNEL_BANDWIDTH.setting] };

pub fn offers(settings: &Settings, estimator: &Estimator) -> bool {
    (*estimator != KERNEL || is_density(settings)) && (*estimator != BREGMAN || !is_picture(settings))
}

/// One estimator's answer to the equations.
#[derive(Default)]
pub struct Solution {
    /// The solution before any projection. For a density, this is the share of the data in each cell.
    pub values: Vec<f64>,
    /// This is `None` if it is not regularised.
    pub regulariser: Option<Regulariser>,
    /// A method that keeps a share of each singular vector has a filter.
    pub filter: Option<Filter>,
    /// Where those are not K's own vectors, or it has rules of its own.
    pub tuner: Option<Rc<Tuner>>,
    /// Until this is done, the values are only on their way.
    pub unfinished: Option<Unfinished>,
    /// An iteration's l₂ error at each step or, where the truth is unknown, its residual.
    pub course: Vec<f64>,
    /// Leaves the values in `w`.
    pub r_code: String,
}

impl Solution {
    pub fn naive(values: Vec<f64>) -> Self {
        let r_code = "w <- filtered(parts$d > 0)  # where K is ill-conditioned, rounding error decides this";
        Self { values, r_code: r_code.to_owned(), ..Self::default() }
    }
}

/// The value that an estimator's tuning came to.
#[derive(Clone, Copy)]
pub struct Regulariser {
    pub statistic: Statistic,
    pub value: f64,
}

fn filtered(tuner: &Tuner, filter: Filter, r_code: String) -> Solution {
    Solution {
        values: tuner.expansion.solve(filter),
        regulariser: Some(Regulariser { statistic: tuner.statistic(), value: filter.tuning() }),
        filter: Some(filter),
        r_code,
        ..Solution::default()
    }
}

pub fn truncated(equations: &Equations, cut: Filter) -> Solution {
    filtered(&equations.cut, cut, format!("w <- filtered(seq_along(parts$d) <= {})", cut.tuning()))
}

async fn tikhonov(equations: &Equations<'_>) -> Outcome<Solution> {
    let tuner = equations.damping().await?;
    let filter = tuner.chosen(&equations.cx.settings)?;
    let lambda = r_number(filter.tuning());
    let r_code = match order(&equations.cx.settings) as usize {
        0 => format!("w <- filtered(parts$d^2 / (parts$d^2 + {lambda}^2))"),
        order => format!("w <- damped({lambda}, {order})"),
    };
    let solution = filtered(&tuner, filter, r_code);
    Ok(Solution { tuner: Some(tuner), ..solution })
}

/// The last of the steps, and the course that led there.
pub async fn iterated(equations: &Equations<'_>, steps: impl Iterator<Item = Iterate>) -> Solution {
    let grid = &equations.grid;
    let mut whole = Solution::default();
    for Iterate { solution, residual } in steps {
        whole.course.push(if grid.truth.is_some() { grid.distances(&grid.drawn(&solution)).l2 } else { residual });
        whole.values = solution;
        if whole.course.len().is_multiple_of(16) {
            equations.cx.pace.yield_if_due().await;
        }
    }
    whole
}

fn kernel(Equations { cx, cells, .. }: &Equations) -> Solution {
    let cells = cells.as_ref().expect("the kernel is offered for densities only");
    let h = cx.get(&KERNEL_BANDWIDTH).given().unwrap_or_else(|| cells.data.plugin_bandwidth(0));
    let r_code = format!(
        "h <- {}\nturns <- 2 * (upper - lower) * (-4:4)\n\
         mirrored <- if (h < upper - lower) c(outer(c(x, 2 * lower - x), turns, \"+\")) else x\n\
         w <- sapply(centres, function(t) sum(weight * dnorm(t, mirrored, h))) / sum(weight) * width",
        r_number(h)
    );
    let regulariser = Some(Regulariser { statistic: Statistic::Bandwidth, value: h });
    Solution { values: cells.smoothed(h), regulariser, r_code, ..Solution::default() }
}
