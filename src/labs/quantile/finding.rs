//! The quantile lab's answer: how the quantile in focus changes with the predictor in focus.

use super::fan::{Fan, Fitted};
use super::keys::{INTERVALS, LEVEL, tau_in_focus};
use super::prediction::Prediction;
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::terms::profile::Profile;

use crate::data::Column;
use crate::msg;
use crate::report::{Report, percentile, series_of_some, step_for};
use crate::stats::interval::Interval;
use crate::terms::naming;
use crate::text::{Arg, Message, Notation, show_infinite};

struct Answer<'a> {
    regressor: &'a Regressor<'a>,
    /// The chosen estimator's fits.
    fan: &'a Fan<'a>,
    /// The place in the fan of the τ in focus.
    place: usize,
    /// As in "median of income".
    subject: Message,
}

pub fn add(regressor: &Regressor, fans: &[Fan], prediction: Option<&Prediction>, report: &mut Report) {
    let cx = regressor.cx;
    // A first look may have the classical fit in place of a sampler's.
    let Some(fan) = cx.settings.chosen_among(fans, |fan| fan.runs[0].estimator.id).or(fans.first()) else { return };
    let place = fan.runs.iter().position(|run| run.tau == tau_in_focus(&cx.settings)).unwrap_or(0);
    let tau = fan.runs[place].tau;
    let subject = msg!("answer.of", if tau.is_nan() { msg!("word.mean") } else { percentile(tau) }, cx.data.label());
    let answer = Answer { regressor, fan, place, subject };
    let profile = Profile::new(regressor.covariates());
    match (prediction, profile.column()) {
        (Some(prediction), _) => answer.of_prediction(prediction, report),
        (_, None) => answer.of_level(report),
        (_, Some(column)) if regressor.covariates().has_one_slope_in_focus() => answer.of_slope(column, report),
        (_, Some(column)) if let Some(category) = regressor.covariates().category_of_slopes() => {
            answer.of_slopes(&profile, column, category, report)
        }
        _ => answer.of_curve(&profile, report),
    }
}

/// An estimate without an interval gets two digits.
fn step(Fitted { value, interval }: Fitted) -> f64 {
    if step_for(interval).is_normal() { step_for(interval) } else { value / 10.0 }
}

impl Answer<'_> {
    fn notation(&self) -> Notation {
        self.regressor.cx.data.frame.variable.notation
    }

    /// The value in bold, and after it its interval in brackets, if it has one.
    fn said(&self, fitted: Fitted, notation: Notation) -> [Message; 2] {
        let said = |value: f64| show_infinite(value).map_or_else(|| notation.rounded(value, step(fitted)), Into::into);
        let Interval { low, high } = fitted.interval;
        let level = 100.0 * self.regressor.cx.get(&LEVEL);
        let interval =
            if low < high { msg!("answer.interval", level, said(low), said(high)) } else { Message::verbatim("") };
        [Message::stressed(said(fitted.value)), interval]
    }

    fn fitted(&self, row: &[f64]) -> Fitted {
        self.fan.fitted(row, self.regressor.cx.get(&INTERVALS))[self.place]
    }

    /// Says that the other predictors are held still, where there are any.
    fn proviso(&self) -> Message {
        if self.regressor.cx.data.frame.predictors.len() > 1 {
            msg!("answer.others-fixed")
        } else {
            Message::verbatim("")
        }
    }

    fn of_level(&self, report: &mut Report) {
        let [value, interval] = self.said(self.fitted(&[1.0]), self.notation());
        report
            .find(msg!("answer.level", self.subject.clone(), value.clone(), interval))
            .compared(msg!("answer.level.groups", self.subject.clone()), value);
    }

    fn of_slope(&self, column: &Column, report: &mut Report) {
        let slope_of = |run: &FitAtTau, sign: f64| {
            let index = self.regressor.covariates().slope_in_focus();
            let Interval { low, high } = run.coefficient_interval(run.spread(self.regressor.cx.get(&INTERVALS)), index);
            let interval = if sign < 0.0 { Interval::new(-high, -low) } else { Interval::new(low, high) };
            Fitted { value: sign * run.coefficients[index], interval }
        };
        let run = self.fan.runs[self.place];
        let slope = slope_of(run, 1.0);
        let (key, sign) = match slope.value {
            _ if slope.interval.contains(0.0) => ("answer.slope.unclear", 1.0),
            ..0.0 => ("answer.slope.falls", -1.0),
            _ => ("answer.slope.rises", 1.0),
        };
        let [size, interval] = self.said(slope_of(run, sign), Notation::Plain);
        let name = naming::unit_of(column);
        report.find(msg!(key, self.subject.clone(), size, name.clone(), interval, self.proviso())).compared(
            msg!("answer.slope.groups", self.subject.clone(), name),
            Message::stressed(Arg::Rounded(slope.value, step(slope))),
        );
        if let [first, .., last] = self.fan.runs[..] {
            let [from, to] =
                [first, last].map(|run| Message::stressed(Arg::Rounded(slope_of(run, 1.0).value, step(slope))));
            report.find(msg!("answer.slope.fan", from, first.tau, to, last.tau));
        }
    }

    /// A line that interacts with a category has a slope for each level.
    fn of_slopes(&self, profile: &Profile, column: &Column, category: usize, report: &mut Report) {
        let run = self.fan.runs[self.place];
        let slope_at = |&level: &f64| {
            let step = profile.holding(category, level).unit_step();
            let slope = Fitted {
                value: run.at(&step),
                interval: run.interval(run.spread(self.regressor.cx.get(&INTERVALS)), &step),
            };
            let [slope, _] = self.said(slope, Notation::Plain);
            msg!("answer.for", slope, naming::shown(&self.regressor.cx.data.frame.predictors[category], level))
        };
        let slopes = series_of_some(self.regressor.terms.levels[category].iter().map(slope_at).collect(), 6);
        let frame = msg!("answer.slope.groups", self.subject.clone(), naming::unit_of(column));
        report
            .find(msg!("answer.slope.groups", self.subject.clone(), naming::unit_of(column), slopes.clone()))
            .compared(frame, msg!("answer.bracketed", slopes));
    }

    fn of_curve(&self, profile: &Profile, report: &mut Report) {
        let said = |row: &[f64]| {
            let [height, _] = self.said(self.fitted(row), self.notation());
            height
        };
        profile.find_extremes(self.subject.clone(), &|row| self.fan.values(row)[self.place], &said, report);
    }

    fn of_prediction(&self, prediction: &Prediction, report: &mut Report) {
        let (_, [first, second, change]) = prediction.of_fan(self.fan)[self.place];
        let [[first, _], [second, _]] = [first, second].map(|fitted| self.said(fitted, self.notation()));
        let [change, interval] = self.said(change, Notation::Plain);
        report
            .find(msg!(
                "answer.prediction",
                self.subject.clone(),
                first,
                second,
                change.clone(),
                interval,
                prediction.cases.values(0),
                prediction.cases.values(1)
            ))
            .compared(msg!("answer.prediction.groups", self.subject.clone()), change);
    }
}
