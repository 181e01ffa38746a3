//! The curve that each rule reads its k or λ from.

use super::keys::Rule;
use super::spectrum_figures::shown_indices;
use super::tuner::Tuner;
use crate::estimators::inverse::expansion::{Filter, Misfit};
use crate::figure::{Dash, Figure, Mark, Pen, Style};
use crate::fitting::Gallery;
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::Message;

#[derive(Clone, Copy)]
struct Chart<'a> {
    tuner: &'a Tuner,
    chosen: Filter,
    pen: Pen,
}

/// `chosen` is the filter in use, which is marked in `pen`.
pub fn add<'a>(gallery: &mut Gallery<'a>, tuner: &'a Tuner, chosen: Filter, pen: Pen) {
    let chart = Chart { tuner, chosen, pen: pen.dash(Dash::Solid).width(2.0) };
    let tuning = tuner.statistic();
    if let Some(errors) = &tuner.errors {
        gallery.add(&format!("error-by-{tuning}"), move |blank| {
            chart.of_scores(blank, errors, msg!("column.l2"), Rule::Best)
        });
    }
    gallery.add(&format!("risk-by-{tuning}"), move |blank| chart.risks(blank));
    gallery.add(&format!("gcv:{tuning}"), move |blank| {
        chart.of_scores(blank, &tuner.cross_validation_scores, msg!("axis.criterion"), Rule::CrossValidation)
    });
    gallery.add(&format!("discrepancy:{tuning}"), move |blank| chart.discrepancy(blank));
    if let Some(risks) = &tuner.predictive_risks {
        gallery.add(&format!("upre:{tuning}"), move |blank| {
            chart.of_scores(blank, risks, msg!("axis.criterion"), Rule::PredictiveRisk)
        });
    }
    gallery.add(if tuner.is_cut() { "l-curve" } else { "l-curve:lambda" }, move |blank| chart.l_curve(blank));
}

/// The places that are drawn, on a path of `count` filters.
fn shown_places(count: usize) -> Vec<usize> {
    shown_indices(count).into_iter().map(|index| index as usize - 1).collect()
}

impl Chart<'_> {
    fn letter(self) -> Message {
        msg!(format!("letter.{}", self.tuner.statistic()))
    }

    fn chosen_name(self) -> Message {
        msg!(format!("tuning.{}", self.tuner.statistic()), self.chosen.tuning())
    }

    /// `scores` are for the first filters of the path.
    fn of_scores(self, blank: Figure, scores: &[f64], name: Message, rule: Rule) -> Figure {
        let places = shown_places(scores.len());
        let x: Vec<f64> = places.iter().map(|&place| self.tuner.path.filters[place].tuning()).collect();
        let y: Vec<f64> = places.iter().map(|&place| scores[place]).collect();
        let mut figure = blank.labelled(self.letter(), name.clone()).of(self.letter()).logarithmic(true, true);
        figure.x.whole = self.tuner.is_cut();
        let ascending =
            |values: Vec<f64>| if self.tuner.is_cut() { values } else { values.into_iter().rev().collect() };
        figure.add(Mark::line(&ascending(x), &ascending(y), Style::backdrop(Pen::STRONG)).named_quietly(name));
        figure.fit();
        if rule == Rule::Best {
            // The error soon grows a millionfold, which would flatten its minimum.
            let least = scores.iter().copied().fold(f64::INFINITY, f64::min);
            figure.y.range = figure.y.range.within(Interval::new(0.7 * least, 100.0 * least));
        }
        figure.marks.extend(
            self.tuner.by(rule).map(|own| Mark::vertical(own.tuning(), Style::GUIDE.width(2.0)).named(rule.name())),
        );
        figure.add(Mark::vertical(self.chosen.tuning(), Style::estimate(self.pen)).named(self.chosen_name()));
        figure.dragging(self.tuner.key().key)
    }

    /// A cut's criterion has no zero of its own, and spans many powers of ten. So its excess over the least is drawn.
    fn risks(self, blank: Figure) -> Figure {
        let risks = &self.tuner.risks;
        if !self.tuner.is_cut() {
            return self.of_scores(blank, risks, msg!("axis.criterion"), Rule::Automatic);
        }
        let least = risks.iter().copied().fold(f64::INFINITY, f64::min);
        let next = risks.iter().map(|risk| risk - least).filter(|&excess| excess > 0.0).reduce(f64::min).unwrap_or(1.0);
        let excess: Vec<f64> = risks.iter().map(|risk| risk - least + next).collect();
        self.of_scores(blank, &excess, msg!("axis.criterion"), Rule::Automatic)
    }

    fn discrepancy(self, blank: Figure) -> Figure {
        let residuals: Vec<f64> = self.tuner.path.l_curve().iter().map(|misfit| misfit.residual.sqrt()).collect();
        let mut figure = self.of_scores(blank, &residuals, msg!("column.residual"), Rule::Morozov);
        let noise = self.tuner.expected_noise.sqrt();
        if noise > 0.0 {
            figure.y.range = figure.y.range.including(0.8 * noise);
            figure
                .add(Mark::horizontal(noise, Style::guide(Pen::series(0).width(1.6))).named(msg!("series.noise-size")));
        }
        figure
    }

    fn l_curve(self, blank: Figure) -> Figure {
        let coordinates = |misfits: &[Misfit]| -> (Vec<f64>, Vec<f64>) {
            misfits.iter().map(|misfit| (misfit.residual.sqrt(), misfit.size.sqrt())).unzip()
        };
        let dot = |filter: Filter, pen: Pen| {
            let (x, y) = coordinates(&self.tuner.expansion.misfits(&[filter]));
            Mark::points(&x, &y, Style::estimate(pen))
        };
        let curve = self.tuner.path.l_curve();
        let (x, y) = coordinates(&shown_places(curve.len()).into_iter().map(|place| curve[place]).collect::<Vec<_>>());
        let y_label =
            msg!(if self.tuner.expansion.unpenalised() > 0 { "axis.penalised-size" } else { "axis.solution-size" });
        let mut figure = blank.labelled(msg!("column.residual"), y_label).of(self.letter()).logarithmic(true, true);
        figure.add(Mark::line(&x, &y, Style::backdrop(Pen::STRONG)).named_quietly(figure.title.clone()));
        figure.fit();
        if let Some(corner) = self.tuner.by(Rule::Corner) {
            figure.add(dot(corner, Pen::series(4).width(7.0).opacity(0.6)).named(Rule::Corner.name()));
        }
        figure.add(dot(self.chosen, self.pen.width(4.5)).named(self.chosen_name()));
        figure
    }
}
