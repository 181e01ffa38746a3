//! The response against the predictor in focus, with any others held at their means.

use super::keys::{INTERVALS, LEVEL};
use super::methods::CLASSICAL;
use super::notices::Crossing;
use super::regressor::Regressor;
use super::summary::Run;
use crate::figure::{Figure, Ink, Mark, Pen, Size};
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::numeric::{extent, linspace};
use crate::stats::vector::dot;
use crate::stats::weights::Weights;
use crate::text::Message;

const MOST_DOTS: usize = 1500;
/// More bands than these would only hide each other.
const MOST_BANDS: usize = 5;

pub struct Scatterplot<'a> {
    regressor: &'a Regressor<'a>,
    runs: &'a [Run],
    /// The term in focus. Without terms, the x axis has the row numbers.
    term: Option<usize>,
    /// What the other terms explain is taken from this fit, so that the points hold still while τ moves.
    median: Vec<f64>,
    /// The classical line at each τ.
    classical: Vec<Vec<f64>>,
}

impl<'a> Scatterplot<'a> {
    pub async fn new(regressor: &'a Regressor<'a>, runs: &'a [Run]) -> Self {
        let median = regressor.raw(&*regressor.classical(0.5).await);
        let mut classical = Vec::new();
        for &tau in &regressor.taus {
            classical.push(regressor.raw(&*regressor.classical(tau).await));
        }
        Self { regressor, runs, term: regressor.focus().checked_sub(1), median, classical }
    }

    /// The design's row at x.
    fn row(&self, x: f64) -> Vec<f64> {
        let terms = self.regressor.design.spreads.iter().enumerate();
        let values = terms.map(|(term, spread)| if Some(term) == self.term { x } else { spread.mean });
        std::iter::once(1.0).chain(values).collect()
    }

    fn partial_response(&self, row: usize) -> f64 {
        let frame = &self.regressor.cx.data.frame;
        let offset = |term: usize| frame.terms[term].values[row] - self.regressor.design.spreads[term].mean;
        let others = (0..frame.terms.len()).filter(|&term| Some(term) != self.term);
        frame.variable.values[row] - others.map(|term| self.median[term + 1] * offset(term)).sum::<f64>()
    }

    /// A fan is coloured by τ, and its estimators differ by dash.
    fn pen(&self, estimator: Pen, tau: f64) -> Pen {
        if self.regressor.taus.len() > 1 && tau.is_finite() {
            Pen { ink: Ink::Ramp(tau as f32), ..estimator }
        } else {
            estimator
        }
    }

    pub fn draw(&self, blank: Figure, crossings: &[Crossing]) -> Figure {
        let data = &self.regressor.cx.data;
        let terms = &data.frame.terms;
        let n = data.frame.rows();
        let rows: Vec<usize> =
            linspace(0.0, (n - 1) as f64, n.min(MOST_DOTS)).iter().map(|row| row.round() as usize).collect();
        let x: Vec<f64> =
            rows.iter().map(|&row| self.term.map_or((row + 1) as f64, |term| terms[term].values[row])).collect();
        let y: Vec<f64> = rows.iter().map(|&row| self.partial_response(row)).collect();
        let x_label = self.term.map_or(msg!("axis.row"), |term| Message::verbatim(&terms[term].name));
        let y_label = if terms.len() > 1 { msg!("axis.partial", data.label()) } else { data.label() };
        let mut figure = blank.labelled(x_label, y_label).sized(Size::Main);
        figure.editable = (terms.len() == 1 && data.is_editable()).then_some(0);
        figure.marks.extend(dots(&x, &y, &data.weights.select(&rows)));
        figure.fit();
        let range = extent(x).unwrap_or_default();
        self.add_references(&mut figure, range);
        self.add_runs(&mut figure, range);
        figure.marks.extend(self.meetings(crossings, range));
        figure
    }

    /// The true lines, and the classical ones where a sampler has yet to run.
    fn add_references(&self, figure: &mut Figure, range: Interval) {
        let line =
            |coefficients: &[f64], pen: Pen| Mark::function(&range.ends(), |x| dot(&self.row(x), coefficients), pen);
        for (&tau, classical) in self.regressor.taus.iter().zip(&self.classical) {
            if let Some(truth) = self.regressor.cx.data.truth.as_ref().and_then(|truth| truth.quantile_line(tau)) {
                figure.add(line(&truth, Pen::TRUTH).named(msg!("series.truth")));
            }
            if self.regressor.sampler_runs() > 0 && self.runs.iter().all(|run| run.tau != tau) {
                figure.add(line(classical, self.pen(CLASSICAL.pen, tau)).named(CLASSICAL.name()));
            }
        }
    }

    /// The first estimator leads: it has the bands, and in a fan the legend's entry for each τ.
    fn add_runs(&self, figure: &mut Figure, range: Interval) {
        let Regressor { cx, taus, .. } = self.regressor;
        let leads = |run: &Run| run.estimator == self.runs[0].estimator;
        let mut runs: Vec<&Run> = self.runs.iter().collect();
        runs.sort_by_key(|run| !leads(run));
        let grid = range.points(40);
        for run in runs {
            let pen = self.pen(run.estimator.pen, run.tau);
            if leads(run) && taus.len() <= MOST_BANDS {
                let spread = run.spread(cx.get(&INTERVALS));
                let limits: Vec<Interval> = grid.iter().map(|&x| run.interval(spread, &self.row(x))).collect();
                figure.add(Mark::band(&grid, &limits, pen).named(msg!("series.pointwise", 100.0 * cx.get(&LEVEL))));
            }
            let name = if leads(run) && taus.len() > 1 { msg!("series.tau", run.tau) } else { run.estimator.name() };
            figure.add(Mark::function(&range.ends(), |x| run.at(&self.row(x)), pen).named(name));
        }
    }

    /// Where crossing lines meet, if that is in the figure.
    fn meetings(&self, crossings: &[Crossing], range: Interval) -> Option<Mark> {
        let mut x = Vec::new();
        let mut y = Vec::new();
        for Crossing { lower, upper } in crossings {
            let [left, right] = range.ends().map(|x| upper.at(&self.row(x)) - lower.at(&self.row(x)));
            if left * right < 0.0 {
                let meeting = range.low + range.width() * left / (left - right);
                x.push(meeting);
                y.push(lower.at(&self.row(meeting)));
            }
        }
        (!x.is_empty())
            .then(|| Mark::points(&x, &y, Pen::new(Ink::Alert).width(6.0).opacity(0.8)).named(msg!("series.crossing")))
    }
}

/// A dot's area follows its row's weight, in a few steps.
fn dots(x: &[f64], y: &[f64], weights: &Weights) -> Vec<Mark> {
    let usual = if x.len() > 500 { 2.0 } else { 3.2 };
    let mean = weights.total() / x.len() as f64;
    let step_of = |row: usize| (weights.of(row) / mean).log2().round().clamp(-2.0, 3.0) as i32;
    let of_step = |step: i32| {
        let (x, y): (Vec<f64>, Vec<f64>) =
            (0..x.len()).filter(|&row| step_of(row) == step).map(|row| (x[row], y[row])).unzip();
        let pen = Pen::DATA.width(usual * 2f32.powi(step).sqrt()).opacity(0.6);
        (!x.is_empty()).then(|| Mark::points(&x, &y, pen).named(msg!("series.data")))
    };
    (-2..=3).filter_map(of_step).collect()
}
