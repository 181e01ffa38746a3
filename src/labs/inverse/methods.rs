//! The inverse lab's estimators.

use super::{Problem, Solution};
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::kernel::Shape;
use crate::figure::{Dash, Pen};
use crate::labs::density::{BANDWIDTH, rule_choice};
use crate::labs::script::r_number;
use crate::labs::setting::{Quantity, Setting, Unit};
use crate::labs::{Dataset, Estimator, Method};
use crate::stats::numeric::argmin;
use crate::text::Outcome;
use crate::{msg, note};

pub type Solver = fn(&Problem) -> Outcome<Solution>;

pub static ALL: [&Method<Solver>; 5] = [&TSVD, &PLAIN, &TIKHONOV, &BREGMAN, &KERNEL];
pub const K_RULES: &[&str] = &["auto", "gcv", "discrepancy", "lcurve", "best"];

pub static TSVD: Method<Solver> = Method {
    estimator: Estimator {
        id: "tsvd",
        pen: Pen::series(1).dash(Dash::Solid).width(3.5),
        settings: &[Setting::number(
            "tsvd.k",
            "auto",
            Quantity { log: true, slider: (0.0, 1.0), ..Quantity::count(1.0, 2000.0) }.in_units(Unit::Scale),
        )
        .or(K_RULES)],
    },
    fit: |problem| Ok(truncated(problem, chosen_k(problem)?)),
};

static PLAIN: Method<Solver> = Method {
    estimator: Estimator { id: "plain", pen: Pen::series(5).dash(Dash::Solid).width(1.0), settings: &[] },
    fit: |problem| {
        Ok(Solution { shares: problem.system.plain(), tuning: None, r_code: "w <- diff(c(0, observed))".to_owned() })
    },
};

static TIKHONOV: Method<Solver> = Method {
    estimator: Estimator {
        id: "tikhonov",
        pen: Pen::series(2),
        settings: &[Setting::automatic(
            "tikhonov.lambda",
            Quantity::positive(0.001, 0.5).within(0.0, 1e6).in_units(Unit::Scale),
        )],
    },
    fit: |problem| {
        let lambda = problem.cx.settings.given("tikhonov.lambda").unwrap_or(problem.tuning.lambda);
        let r_code = format!("w <- filtered(parts$d^2 / (parts$d^2 + {}^2))", r_number(lambda));
        Ok(Solution { shares: problem.system.tikhonov(lambda), tuning: Some(("lambda", lambda)), r_code })
    },
};

pub static BREGMAN: Method<Solver> = Method {
    estimator: Estimator {
        id: "bregman",
        pen: Pen::series(3).width(1.6),
        settings: &[
            Setting::number("bregman.steps", "50", Quantity::count(1.0, 500.0)),
            // From 2 on, the iteration diverges.
            Setting::number("bregman.alpha", "0.8", Quantity::real(0.05, 1.9).within(0.001, 1.99)),
            Setting::number("bregman.mu", "0.005", Quantity::positive(1e-4, 1.0).within(0.0, 100.0)),
        ],
    },
    fit: |problem| {
        let [steps, alpha, mu] =
            ["bregman.steps", "bregman.alpha", "bregman.mu"].map(|key| r_number(problem.cx.settings.number(key)));
        let r_code = format!(
            "g <- w <- numeric(M)\nfor (i in seq_len({steps})) {{\n  g <- g + observed - cumsum(w)\n  \
             z <- diff(c(0, g))\n  w <- {alpha} * sign(z) * pmax(abs(z) - {mu}, 0)\n}}"
        );
        Ok(Solution { shares: bregman_steps(problem).last().unwrap_or_default(), tuning: None, r_code })
    },
};

static KERNEL: Method<Solver> = Method {
    estimator: Estimator {
        id: "kernel",
        pen: Pen::series(0),
        settings: &[Setting::number("kernel.bw", "plugin", BANDWIDTH).or(&["plugin"])],
    },
    fit: |Problem { cx, cells, .. }| {
        let h = cx.settings.given("kernel.bw").unwrap_or_else(|| plugin(&cells.data));
        let r_code = format!(
            "h <- {}\nturns <- 2 * (upper - lower) * (-4:4)\n\
             mirrored <- if (h < upper - lower) c(outer(c(x, 2 * lower - x), turns, \"+\")) else x\n\
             w <- sapply(centres, function(t) sum(dnorm(t, mirrored, h))) / length(x) * width",
            r_number(h)
        );
        Ok(Solution { shares: cells.smoothed(h), tuning: Some(("bw", h)), r_code })
    },
};

pub fn plugin(data: &Dataset) -> f64 {
    rule_choice(data, Rule::Plugin, 0).bandwidth(Shape::Gaussian)
}

pub fn truncated(problem: &Problem, k: usize) -> Solution {
    let r_code = format!("w <- filtered(seq_len(M) <= {k})");
    Solution { shares: problem.system.truncated(k), tuning: Some(("k", k as f64)), r_code }
}

/// `None` for the best k where the truth is unknown, and for an L-curve without a corner.
pub fn rule_k(problem: &Problem, rule: &str) -> Option<usize> {
    Some(match rule {
        "gcv" => problem.system.cross_validated_k(),
        "discrepancy" => problem.system.discrepancy_k(),
        "lcurve" => problem.system.corner_k()?,
        "best" => argmin(problem.errors_by_k.as_ref()?)? + 1,
        _ => problem.tuning.k,
    })
}

/// A k past the number of cells keeps every singular value, so that dragging the cells down is no error.
pub fn chosen_k(problem: &Problem) -> Outcome<usize> {
    let settings = &problem.cx.settings;
    let k = settings.given("tsvd.k").map(|k| k as usize).or_else(|| rule_k(problem, settings.text("tsvd.k")));
    let cause = if settings.text("tsvd.k") == "best" {
        note!("bad-setting.needs-truth")
    } else {
        note!("bad-setting.no-corner")
    };
    let unknown = || cause.beside("tsvd.k").offer(msg!("fix.reset"), &[("tsvd.k", "auto")]);
    k.map(|k| k.min(problem.cells.centres.len())).ok_or_else(unknown)
}

pub fn bregman_steps(problem: &Problem) -> impl Iterator<Item = Vec<f64>> + use<> {
    let settings = &problem.cx.settings;
    problem
        .system
        .bregman(settings.number("bregman.alpha"), settings.number("bregman.mu"))
        .take(settings.count("bregman.steps"))
}
