//! The solver of the paper's problem, whose SVD is known in closed form.

use std::rc::Rc;

use super::defaults::{self, Defaults};
use super::{ALPHA, BASELINE, NOISE, STEPS, THRESHOLD};
use crate::estimators::inverse::cells::is_high_at_upper_end;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::svd::Svd;
use crate::estimators::inverse::system::{Observed, System};
use crate::fitting::{Context, Work};
use crate::labs::inverse::cells::Cells;
use crate::labs::inverse::equations::Equations;
use crate::labs::inverse::methods::{Solution, iterated};
use crate::labs::inverse::solver::{Solver, standard_noise};
use crate::labs::inverse::tuner::{Tuner, TunerInputs};
use crate::report::Report;
use crate::script::{Script, r_logical, r_number, r_vector};
use crate::stats::interval::Interval;
use crate::stats::random::Streams;
use crate::{cache_key, msg, note};

cache_key!(struct ClosedForm { cells: usize } -> Svd);
cache_key! {
    struct DefaultsFor {
        interval: Interval,
        cells: usize,
        noise: f64,
        streams: Streams,
        has_baseline: bool,
        is_guarded: bool,
    } -> Defaults
}

pub struct ClosedFormSolver {
    system: Rc<System>,
    defaults: Rc<Defaults>,
    has_baseline: bool,
}

impl ClosedFormSolver {
    pub fn new(cx: &Context, cells: &Cells) -> Self {
        let count = cells.grid.count();
        let n = cells.data.sample().size();
        let shares = cells.shares();
        let has_baseline = cx.get(&BASELINE).unwrap_or_else(|| is_high_at_upper_end(&shares, n));
        let noise = cx.get(&NOISE);
        let svd = cx.shared.get(ClosedForm { cells: count }, || Svd::new(count));
        let observed = Observed { shares, n, noise, standard_noise: standard_noise(cx, count) };
        let system = System::new(svd, observed, has_baseline);
        let is_guarded = defaults::is_guarded(cx, cells);
        let interval = cells.grid.interval;
        let key = DefaultsFor { interval, cells: count, noise, streams: cx.streams, has_baseline, is_guarded };
        let defaults = cells.data.memo.get(key, || Defaults::new(cells, &system, is_guarded));
        Self { system: Rc::new(system), defaults, has_baseline }
    }
}

impl Solver for ClosedFormSolver {
    fn expansion(&self) -> Rc<dyn Expansion> {
        self.system.clone()
    }

    fn noise(&self) -> Noise {
        self.system.data.noise()
    }

    /// The errors of a distribution function are far from white, and mislead GCV sooner.
    fn least_free_share(&self) -> f64 {
        0.5
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        f64::from(column <= row)
    }

    fn rounding_error(&self) -> Option<f64> {
        None
    }

    fn pilot(&self) -> Vec<f64> {
        self.system.solve(Filter::Cut(self.defaults.k))
    }

    fn cut(&self, inputs: TunerInputs) -> Tuner {
        Tuner::new(inputs, self.expansion(), self.system.cuts(), self.defaults.risks.clone())
            .defaulting_to(Filter::Cut(self.defaults.k))
    }

    fn damping(&self, inputs: TunerInputs) -> Tuner {
        let filters = self.system.dampings();
        let risks = self.system.filter_risks(self.defaults.best, &filters);
        Tuner::new(inputs, self.expansion(), filters, risks).defaulting_to(Filter::Damping(self.defaults.lambda))
    }

    fn plain(&self) -> Solution {
        Solution { values: self.system.plain(), r_code: "w <- diff(c(0, b))".to_owned(), ..Solution::default() }
    }

    fn bregman<'a>(&'a self, equations: &'a Equations) -> Work<'a, Solution> {
        let cx = equations.cx;
        let (steps, alpha, threshold) = (cx.get(&STEPS), cx.get(&ALPHA), cx.get(&THRESHOLD));
        let r_code = format!(
            "steps <- {steps}\nalpha <- {}\nthreshold <- {}\n{}",
            r_number(alpha),
            r_number(threshold),
            include_str!("../../../../../assets/scripts/bregman_paper.R")
        );
        Box::pin(async move {
            Ok(Solution { r_code, ..iterated(equations, self.system.bregman(alpha, threshold).take(steps)).await })
        })
    }

    fn describe(&self, _: &Context, report: &mut Report) {
        if !self.has_baseline && is_high_at_upper_end(&self.system.data.shares, self.system.data.n) {
            report.notice(note!("upper-end").offer(msg!("fix.baseline"), [BASELINE.reset()]));
        }
    }

    fn write_r(&self, script: &mut Script) {
        if self.system.data.noise > 0.0 {
            script.line(format!("b <- b + {}", r_vector(&self.system.data.added_noise())));
        }
        script.line(format!("baseline <- {}", r_logical(self.has_baseline)));
    }
}
