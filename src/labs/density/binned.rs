//! The binned local polynomial estimate in the density lab.

use super::side_figures::SideFigures;
use super::smoother::Fitted;
use super::smoother::Smoother;
use super::target::Target;
use crate::estimators::density::bandwidth::Rule;
use crate::estimators::density::binned::{Binned, REACH};
use crate::estimators::density::kernel::Shape;
use crate::estimators::density::poly::Estimate;
use crate::figure::{Dash, Mark, Pen, Style};
use crate::fitting::Context;
use crate::fitting::plugin::{BANDWIDTH, OnlyPlugin};
use crate::note;
use crate::report::Report;
use crate::script::r_number;
use crate::setting::{Estimator, Key, Quantity, Tuned, Words};
use crate::stats::interval::Interval;
use crate::stats::numeric::logspace;
use crate::text::Outcome;

static BINNED_BANDWIDTH: Key<Tuned<OnlyPlugin>> = Key::tuned("binned.bw", BANDWIDTH);
static DEGREE: Key<Option<usize>> = Key::automatic_count("binned.degree", Quantity::count(0.0, 5.0)).folded();

pub static ESTIMATOR: Estimator =
    Estimator { id: "binned", pen: Pen::series(2), settings: &[&BINNED_BANDWIDTH.setting, &DEGREE.setting] };

struct BinnedFit {
    target: Target,
    degree: usize,
    h: f64,
    is_by_rule: bool,
    binned: Binned,
}

pub async fn fit(cx: &Context, target: Target) -> Outcome<Fitted<'_>> {
    let order = target.order;
    let degree = cx.get(&DEGREE).unwrap_or(order + 1);
    if degree < order {
        return Err(note!("bad-setting.degree", order, order).resetting(&DEGREE));
    }
    let given = cx.get(&BINNED_BANDWIDTH).given();
    let target = if given.is_none() { target.spread() } else { target };
    let h = given.unwrap_or_else(|| target.data.plugin_bandwidth(order));
    let binned = Binned::new(target.data.sample(), target.data.total(), target.support, h, degree);
    Ok(Box::new(BinnedFit { target, degree, h, is_by_rule: given.is_none(), binned }))
}

impl Smoother<'_> for BinnedFit {
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        points.iter().map(|&x| self.binned.estimate(self.target.data.sample(), order, x)).collect()
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        self.target.grids_near_data(REACH * self.h, self.target.support, self.h / 4.0)
    }

    fn bandwidth(&self) -> Option<f64> {
        Some(self.h)
    }

    fn annotate(&self, report: &mut Report) {
        let Target { data, order, .. } = &self.target;
        let hint = report.hint(&BINNED_BANDWIDTH).measured_in(data.bandwidth_units()).resolved_to(self.h);
        hint.tick(OnlyPlugin::Plugin.word(), data.plugin_bandwidth(*order));
        report.hint(&DEGREE).resolved_to(self.degree);
        if self.is_by_rule {
            self.target.mention_ties(&data.rule_choice(Rule::Plugin, *order), Shape::Gaussian, report);
        }
    }

    fn add_side_figures<'s>(&'s self, figures: &mut SideFigures<'s, '_>) {
        let Target { data, order, .. } = &self.target;
        figures.tradeoff(&BINNED_BANDWIDTH, self.degree, |grid| {
            let usual = data.plugin_bandwidth(*order);
            grid.tradeoff(data, logspace(usual / 3.0, usual * 4.0, 20), |ideal, h, points| {
                let binned = Binned::new(ideal.sample(), ideal.total(), ideal.sample().range(), h, self.degree);
                points.iter().map(|&x| binned.estimate(ideal.sample(), *order, x)).collect()
            })
        });
    }

    fn contributions_at(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let points = Interval::around(x, 2.0 * self.h).within(self.target.support).points(40);
        let Some(local) = self.binned.local_fit(self.target.data.sample(), order, x, &points) else {
            return Vec::new();
        };
        vec![Mark::line(&points, &local, Style::estimate(pen.dash(Dash::Solid).width(1.5)))]
    }

    fn r_code(&self, _: &[f64]) -> Option<String> {
        let [from, to] = self.target.support.ends().map(r_number);
        Some(format!(
            "{}\nh <- {}\np <- {}\nsupport <- c({from}, {to})\n{}",
            self.target.r_values(),
            r_number(self.h),
            self.degree,
            include_str!("../../../assets/scripts/binned.R").trim_end()
        ))
    }
}
