//! The residuals against each predictor: their figures, and the notice that they follow one.

use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::data::{Column, Form, Predictor};
use crate::estimators::quantile::residuals::SignPattern;
use crate::figure::{Figure, Mark, Style};
use crate::fitting::Gallery;
use crate::report::Report;
use crate::stats::order::sorted_places;
use crate::stats::sample::Sample;
use crate::terms::dots::{self, dots};
use crate::terms::feature;
use crate::terms::profile::position;
use crate::terms::restating;
use crate::text::Message;
use crate::{msg, note};

const MOST_DOTS: usize = 600;
/// Few find a slow bend, and many a quick wave.
const STRETCHES: [usize; 2] = [5, 16];
/// The most that chance may raise the notice, over all of a scene's tests.
const FALSE_ALARMS: f64 = 0.005;
/// In a large table even a slight pattern is significant. This is 5 points in 100 at the median.
const LEAST_STRENGTH: f64 = 0.1;

pub async fn warn_of_pattern(regressor: &Regressor<'_>, report: &mut Report) {
    let Regressor { cx, stated, taus, .. } = regressor;
    let numeric = || cx.data.frame.predictors.iter().enumerate().filter(|(_, column)| !column.is_category());
    let mut least = FALSE_ALARMS / (numeric().count() * taus.len() * STRETCHES.len()) as f64;
    let mut worst = None;
    for &tau in taus {
        let classical = regressor.classical(tau).await;
        // Signs say little where many residuals are 0.
        if regressor.tie(&classical).is_some() {
            continue;
        }
        let residuals = regressor.design.regression.residuals(classical.as_slice());
        for (place, column) in numeric() {
            let sample = feature::sorted(&cx.data, place);
            let pattern =
                |stretches| SignPattern::of(&residuals, &column.values, &sample, &cx.data.weights, tau, stretches);
            for SignPattern { p, strength } in STRETCHES.into_iter().filter_map(pattern) {
                if p < least && strength > LEAST_STRENGTH {
                    least = p;
                    worst = stated.predictor(&column.name).map(|predictor| (predictor, tau));
                }
            }
            cx.pace.yield_if_due().await;
        }
    }
    let Some((predictor, tau)) = worst else { return };
    let name = predictor.column.as_str();
    let spline = Predictor::new(name, Form::Spline);
    let notice = note!("poor-fit.curve", name, tau);
    let curved = restating(cx, stated, &stated.replacing(predictor, &spline));
    report.notice(if *predictor == spline { notice } else { notice.offer(msg!("fix.curve", name), curved) });
}

pub fn add_figures<'a>(gallery: &mut Gallery<'a>, regressor: &'a Regressor, run: &'a FitAtTau) {
    for (place, column) in regressor.cx.data.frame.predictors.iter().enumerate() {
        gallery.add(&format!("residuals:{}", place + 1), move |blank| figure(blank, regressor, run, column));
    }
}

fn figure(blank: Figure, regressor: &Regressor, run: &FitAtTau, column: &Column) -> Figure {
    let data = &regressor.cx.data;
    let name = Message::verbatim(&column.name);
    let mut figure = blank.labelled(name.clone(), msg!("axis.row-residual")).of(name).by_level(&column.levels);
    let rows = dots::shown_rows(data, MOST_DOTS);
    let marks = dots(data, &rows, dots::pen(MOST_DOTS), |row| position(column, row), |row| run.residuals[row]);
    figure.marks.extend(marks.into_iter().map(|mark| mark.named(run.series.name())));
    figure.add(Mark::horizontal(0.0, Style::GUIDE));

    let shown = dots::shown_rows(data, 10 * MOST_DOTS);
    let values: Vec<f64> = shown.iter().map(|&row| column.values[row]).collect();
    let rows: Vec<usize> = sorted_places(&values).into_iter().map(|place| shown[place]).collect();
    let (x, y): (Vec<f64>, Vec<f64>) = stretches(&rows, column)
        .map(|rows| {
            let residuals: Vec<f64> = rows.iter().map(|&row| run.residuals[row]).collect();
            let middle = column.values[rows[rows.len() / 2]] + f64::from(column.is_category());
            (middle, Sample::weighted(&residuals, &data.weights.select(rows)).quantile(run.tau))
        })
        .unzip();
    let pen = run.estimator.pen;
    let local = if column.is_category() {
        Mark::points(&x, &y, Style::estimate(pen.width(4.5)))
    } else {
        Mark::line(&x, &y, Style::estimate(pen))
    };
    figure.add(local.named(msg!("series.local-quantile", run.tau)));
    figure.roaming().fitted()
}

/// `rows` are in the column's order. Equal values stay together, and each level is a stretch.
fn stretches<'r>(mut rows: &'r [usize], column: &Column) -> impl Iterator<Item = &'r [usize]> {
    let least = if column.is_category() { 1 } else { (rows.len() / 12).max(10) };
    std::iter::from_fn(move || {
        let last = if rows.len() < 2 * least { rows.last()? } else { &rows[least - 1] };
        rows.split_off(..rows.partition_point(|&row| column.values[row] <= column.values[*last]))
    })
}
