//! The inverse lab's estimators.

use super::equations::Equations;
use super::keys::{ALPHA, CUT, KERNEL_BANDWIDTH, LAMBDA, STEPS, THRESHOLD};
use crate::figure::{Dash, Pen};
use crate::script::r_number;
use crate::setting::{Estimator, Statistic};
use crate::text::Outcome;

crate::methods! { fn(&Equations) -> Outcome<Solution>;
    TSVD => |equations| Ok(truncated(equations, equations.chosen_k()?)),
    PLAIN => plain,
    TIKHONOV => tikhonov,
    BREGMAN => bregman,
    KERNEL => kernel,
}

pub static TSVD: Estimator =
    Estimator { id: "tsvd", pen: Pen::series(1).dash(Dash::Solid).width(3.5), settings: &[&CUT.setting] };
pub static PLAIN: Estimator =
    Estimator { id: "plain", pen: Pen::series(5).dash(Dash::Solid).width(1.0), settings: &[] };
pub static TIKHONOV: Estimator = Estimator { id: "tikhonov", pen: Pen::series(2), settings: &[&LAMBDA.setting] };
pub static BREGMAN: Estimator = Estimator {
    id: "bregman",
    pen: Pen::series(3).width(1.6),
    settings: &[&STEPS.setting, &ALPHA.setting, &THRESHOLD.setting],
};
pub static KERNEL: Estimator = Estimator { id: "kernel", pen: Pen::series(0), settings: &[&KERNEL_BANDWIDTH.setting] };

/// One estimator's answer.
pub struct Solution {
    /// Before any projection, as the share of the data in each cell.
    pub shares: Vec<f64>,
    /// `None` if it is not regularised.
    pub regulariser: Option<Regulariser>,
    /// Leaves the shares in `w`.
    pub r_code: String,
}

/// The value that an estimator's tuning came to.
#[derive(Clone, Copy)]
pub struct Regulariser {
    pub statistic: Statistic,
    pub value: f64,
}

pub fn truncated(equations: &Equations, k: usize) -> Solution {
    Solution {
        shares: equations.system.truncated(k),
        regulariser: Some(Regulariser { statistic: Statistic::K, value: k as f64 }),
        r_code: format!("w <- filtered(seq_len(M) <= {k})"),
    }
}

fn plain(equations: &Equations) -> Outcome<Solution> {
    Ok(Solution { shares: equations.system.plain(), regulariser: None, r_code: "w <- diff(c(0, observed))".to_owned() })
}

fn tikhonov(equations: &Equations) -> Outcome<Solution> {
    let lambda = equations.cx.get(&LAMBDA).unwrap_or(equations.tuning.lambda);
    Ok(Solution {
        shares: equations.system.tikhonov(lambda),
        regulariser: Some(Regulariser { statistic: Statistic::Lambda, value: lambda }),
        r_code: format!("w <- filtered(parts$d^2 / (parts$d^2 + {}^2))", r_number(lambda)),
    })
}

fn bregman(equations: &Equations) -> Outcome<Solution> {
    let steps = equations.cx.get(&STEPS);
    let alpha = r_number(equations.cx.get(&ALPHA));
    let threshold = r_number(equations.cx.get(&THRESHOLD));
    let r_code = format!(
        "g <- w <- numeric(M)\nfor (i in seq_len({steps})) {{\n  g <- g + observed - cumsum(w)\n  \
         z <- diff(c(0, g))\n  w <- {alpha} * sign(z) * pmax(abs(z) - {threshold}, 0)\n}}"
    );
    Ok(Solution { shares: equations.bregman_steps().last().unwrap_or_default(), regulariser: None, r_code })
}

fn kernel(Equations { cx, cells, .. }: &Equations) -> Outcome<Solution> {
    let h = cx.get(&KERNEL_BANDWIDTH).given().unwrap_or_else(|| cells.data.plugin_bandwidth(0));
    let r_code = format!(
        "h <- {}\nturns <- 2 * (upper - lower) * (-4:4)\n\
         mirrored <- if (h < upper - lower) c(outer(c(x, 2 * lower - x), turns, \"+\")) else x\n\
         w <- sapply(centres, function(t) sum(weight * dnorm(t, mirrored, h))) / sum(weight) * width",
        r_number(h)
    );
    Ok(Solution {
        shares: cells.smoothed(h),
        regulariser: Some(Regulariser { statistic: Statistic::Bandwidth, value: h }),
        r_code,
    })
}
