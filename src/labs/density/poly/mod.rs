//! The local polynomial estimate in the density lab.

mod bandwidth;
mod keys;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub use keys::ESTIMATOR;

use self::bandwidth::{Bandwidth, known_search, search};
use self::keys::{BAND, DEGREE, LEVEL, POLY_BANDWIDTH, PolyRule, WEIGHTING, band_kind};
use super::bands::{self, BandKind};
use super::cutoff::Cutoff;
use super::side_figures::SideFigures;
use super::smoother::Fitted;
use super::smoother::{Band, Smoother};
use super::target::Target;
use crate::estimators::density::band::{MaximumSimulator, coarsen};
use crate::estimators::density::bandwidth::Criterion;
use crate::estimators::density::jump;
use crate::estimators::density::poly::{Estimate, Window};
use crate::estimators::density::poly_bandwidth::{Design, Search};
use crate::estimators::density::poly_reach::{Reach, Stretch};
use crate::estimators::density::tree::Tree;
use crate::figure::{Dash, Mark, Pen, Shape, Style};
use crate::fitting::{Context, Work};
use crate::note;
use crate::report::Report;
use crate::script::{r_number, r_vector};
use crate::setting::Words;
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::numeric::{linspace, logspace, thin};
use crate::stats::order::sorted;
use crate::stats::sample::{Sample, quantile};
use crate::text::Outcome;

struct PolyFit<'a> {
    cx: &'a Context,
    target: Target,
    design: Design,
    bulk: Interval,
    bandwidth: Bandwidth,
    /// The stretches that the curve is drawn on, where a rule chooses the bandwidth.
    reach: Option<Reach>,
    cutoff: Option<Cutoff>,
    /// The density by the bits of x. It is integrated and then drawn at mostly the same points.
    densities: RefCell<BTreeMap<u64, Estimate>>,
}

pub async fn fit(cx: &Context, target: Target) -> Outcome<Fitted<'_>> {
    let order = target.order;
    let degree = cx.get(&DEGREE).unwrap_or(order + 2);
    if degree <= order {
        return Err(note!("bad-setting.degree", order, order + 1).resetting(&DEGREE));
    }
    let design = Design { weighting: cx.get(&WEIGHTING), degree, order };
    let tuning = cx.get(&POLY_BANDWIDTH);
    let target = if tuning.rule().is_some() { target.spread() } else { target };
    let data = &target.data;
    let bandwidth = Bandwidth::new(cx, data, design);
    let reach = tuning.rule().map(|_| {
        let mut reach = Reach::new(data.tree(), design, search(data, design).integrated());
        reach.extend_to(data.tree(), reached_support(data.sample(), target.support));
        reach.trim(data.tree(), |x| bandwidth.at(x));
        reach
    });
    let bulk = data.sample().bulk();
    let fit = PolyFit { cx, design, bulk, bandwidth, reach, cutoff: None, target, densities: RefCell::default() };
    let cutoff = Cutoff::new(cx, &fit.target, |x| fit.window_at(x).unwrap_or(fit.bandwidth.at(x)));
    Ok(Box::new(PolyFit { cutoff, ..fit }))
}

/// The support, cut back to the data at a bound that they stop well short of. Between the two, a fit would only
/// extrapolate, and dive or soar.
fn reached_support(sample: &Sample, support: Interval) -> Interval {
    let share = (10.0 / sample.size()).min(0.25);
    let end = |bound: f64, edge: f64, inner: f64| {
        if (edge - bound).abs() <= 0.4 * (inner - edge).abs() + sample.rounding.step { bound } else { edge }
    };
    Interval::new(
        end(support.low, sample.min(), sample.quantile(share)),
        end(support.high, sample.max(), sample.quantile(1.0 - share)),
    )
}

impl PolyFit<'_> {
    /// Where the bandwidth differs by point, this is its median over the bulk of the data.
    fn typical_bandwidth(&self) -> f64 {
        match &self.bandwidth {
            Bandwidth::Constant(h) => *h,
            Bandwidth::ByPoint(at) => {
                quantile(&sorted(&self.bulk.points(51).into_iter().map(at).collect::<Vec<_>>()), 0.5)
            }
        }
    }

    fn window_at(&self, x: f64) -> Option<f64> {
        let h = self.bandwidth.at(x);
        let Some(reach) = &self.reach else { return self.target.support.contains(x).then_some(h) };
        // On the way to a far outlier, a widened window would only extrapolate the bulk's edge.
        let widened = reach.window(self.target.data.tree(), x, h)?;
        let range = self.target.data.sample().range();
        let towards_outlier =
            (x < self.bulk.low && range.low < self.bulk.low) || (x > self.bulk.high && range.high > self.bulk.high);
        (widened == h || !towards_outlier).then_some(widened)
    }

    /// The window around x, which stops at any cutoff.
    fn window<'t>(&self, tree: &'t Tree, x: f64, degree: usize) -> Option<Window<'t>> {
        let cutoff = self.cutoff.map_or(f64::INFINITY, |cutoff| cutoff.place);
        let [left, right] = jump::sides(tree, cutoff);
        Window::among(tree, if x < cutoff { left } else { right }, self.design.weighting, x, self.window_at(x)?, degree)
    }

    fn estimate(&self, Design { degree, order, .. }: Design, x: f64) -> Estimate {
        let window = self.window(self.target.data.tree(), x, degree);
        window.and_then(|window| Some(window.fit(degree)?.estimate(order))).unwrap_or(Estimate::GAP)
    }

    fn unparted_grids(&self) -> Vec<Vec<f64>> {
        let h = self.typical_bandwidth();
        let Some(reach) = &self.reach else { return self.target.grids_near_data(h, self.target.support, h / 10.0) };
        let length = reach.length(self.bulk);
        let spacing = (h / 10.0).clamp(length / 1000.0, length / 150.0);
        let grid = |stretch: &Stretch| {
            let [from, to] = self.bulk.ends().map(|end| end.clamp(stretch.from, stretch.to));
            let within = linspace(from, to, ((to - from) / spacing) as usize + 8);
            let mut grid = [linspace(stretch.from, from, 20), within, linspace(to, stretch.to, 20)].concat();
            grid.dedup();
            grid
        };
        reach.stretches.iter().map(grid).collect()
    }

    /// Simulated over the data's own range, so that neither the view nor the points asked for can change it.
    async fn uniform_critical(&self, Design { degree, order, .. }: Design, level: f64) -> f64 {
        let points = thin(&self.integration_grids().concat(), bands::POINTS);
        let narrowest = points.iter().filter_map(|&x| self.window_at(x)).fold(f64::INFINITY, f64::min);
        let coarse = coarsen(self.target.data.tree(), narrowest);
        let terms = |&x: &f64| Some(self.window(&coarse, x, degree)?.fit(degree)?.influence(order));
        bands::uniform_critical(self.cx, MaximumSimulator::new(&coarse, points.iter().filter_map(terms)), order, level)
            .await
    }

    fn describe_slider(&self, search: Option<Rc<Search>>, report: &mut Report) {
        let hint = report.hint(&POLY_BANDWIDTH).measured_in(self.target.data.bandwidth_units());
        hint.resolved_to(self.typical_bandwidth());
        if let Some(search) = search {
            let least = bandwidth::least(self.cx, &self.target.data, self.design);
            hint.tick(PolyRule::Integrated.word(), search.integrated().max(least));
        }
    }
}

impl Smoother<'_> for PolyFit<'_> {
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate> {
        let at = |&x: &f64| self.estimate(Design { order, ..self.design }, x);
        let remembered = |x: &f64| *self.densities.borrow_mut().entry(x.to_bits()).or_insert_with(|| at(x));
        if order == 0 { points.iter().map(remembered).collect() } else { points.iter().map(at).collect() }
    }

    fn integration_grids(&self) -> Vec<Vec<f64>> {
        let grids = self.unparted_grids();
        let Some(cutoff) = self.cutoff else { return grids };
        grids.into_iter().flat_map(|grid| cutoff.parting(grid)).collect()
    }

    fn cutoff(&self) -> Option<Cutoff> {
        self.cutoff
    }

    fn bandwidth(&self) -> Option<f64> {
        Some(self.typical_bandwidth())
    }

    /// Around a fit of one degree higher at the same bandwidth, which takes out the leading bias.
    fn band(&self, order: usize) -> Work<'_, Option<Band<'_>>> {
        let corrected = Design { degree: self.design.degree + 1, order, ..self.design };
        let level = self.cx.get(&LEVEL);
        let kind = band_kind(&self.cx.settings);
        Box::pin(async move {
            let critical = match kind {
                BandKind::None => return Ok(None),
                BandKind::Pointwise => normal::critical(level),
                BandKind::Uniform => self.uniform_critical(corrected, level).await,
            };
            let at = move |x: f64| {
                let Estimate { value, se } = self.estimate(corrected, x);
                Interval::around(value, critical * se)
            };
            Ok(Some(Band { level, is_uniform: kind == BandKind::Uniform, at: Box::new(at) }))
        })
    }

    fn has_slow_band(&self) -> bool {
        band_kind(&self.cx.settings) == BandKind::Uniform
    }

    fn annotate(&self, report: &mut Report) {
        self.describe_slider(known_search(&self.target.data, self.design), report);
        report.hint(&DEGREE).resolved_to(self.design.degree);
        report.hint(&BAND).resolved_to(band_kind(&self.cx.settings).word());

        let Some(reach) = &self.reach else { return };
        let sample = self.target.data.sample();
        let within = |stretch: &Stretch| sample.count_inside(Interval::new(stretch.from, stretch.to));
        let left = sample.count_inside(self.bulk) - reach.stretches.iter().map(within).sum::<f64>();
        if left > 0.06 * sample.size() {
            report.notice(note!("sparse", left.round() as u64));
        }
    }

    fn add_slow_hints<'s>(&'s self, report: &'s mut Report) -> Work<'s, ()> {
        Box::pin(async {
            if known_search(&self.target.data, self.design).is_none() {
                self.cx.pace.publish(report).await;
            }
            self.describe_slider(Some(search(&self.target.data, self.design)), report);
            Ok(())
        })
    }

    fn add_side_figures<'s>(&'s self, figures: &mut SideFigures<'s, '_>) {
        let data = &self.target.data;
        let design = self.design;
        figures.tradeoff(&POLY_BANDWIDTH, design, move |grid| {
            let usual = search(data, design).integrated();
            grid.tradeoff(data, logspace(usual / 3.0, usual * 3.0, 20), |ideal, h, points| {
                let tree = ideal.tree();
                let reach = Reach::new(tree, design, usual);
                points
                    .iter()
                    .map(|&x| reach.window(tree, x, h).map_or(Estimate::GAP, |h| design.estimate(tree, x, h)))
                    .collect()
            })
        });
        figures.criterion(&POLY_BANDWIDTH, (design, self.target.spread_step, self.target.bounds), move || {
            let search = search(data, design);
            let bandwidths = logspace(search.integrated() / 3.0, search.integrated() * 2.0, 19);
            Criterion { scores: bandwidths.iter().map(|&h| search.error_at(data.tree(), h)).collect(), bandwidths }
        });
    }

    fn contributions_at(&self, order: usize, x: f64, pen: Pen) -> Vec<Mark> {
        let degree = self.design.degree;
        let Some(h) = self.window_at(x) else { return Vec::new() };
        let window = self.window(self.target.data.tree(), x, degree);
        let Some(local) = window.as_ref().and_then(|window| window.fit(degree)) else { return Vec::new() };
        let mut seen = Interval::around(x, h);
        if let Some(Cutoff { place, .. }) = self.cutoff.filter(|cutoff| seen.contains(cutoff.place)) {
            *(if x < place { &mut seen.high } else { &mut seen.low }) = place;
        }
        let points = seen.within(self.target.support).points(60);
        vec![
            Mark::new(Shape::Span(seen), Style::guide(pen.faint(0.07))),
            Mark::line(
                &points,
                &local.implied_density(order, &points),
                Style::estimate(pen.dash(Dash::Solid).width(1.5)),
            ),
        ]
    }

    fn r_code(&self, points: &[f64]) -> Option<String> {
        let windows: Vec<f64> = points.iter().map(|&x| self.window_at(x).unwrap_or(f64::NAN)).collect();
        let test = |cutoff: Cutoff| {
            format!("\nwidth <- {}\n{}", r_number(cutoff.h), include_str!("../../../../assets/scripts/jump.R"))
        };
        Some(format!(
            "{}\ncutoff <- {}\nh <- {}\np <- {}\nshape <- \"{}\"\n{}{}",
            self.target.r_values(),
            r_number(self.cutoff.map_or(f64::INFINITY, |cutoff| cutoff.place)),
            r_vector(&windows),
            self.design.degree,
            self.design.weighting.word(),
            include_str!("../../../../assets/scripts/poly.R").trim_end(),
            self.cutoff.filter(|cutoff| cutoff.jump.is_some()).map(test).unwrap_or_default()
        ))
    }
}
