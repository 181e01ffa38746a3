//! Whether the model suits rows that differ in their predictors, their trials or their exposure.

use super::checks::{ALARM, REPLICAS, histogram};
use super::keys::{has_terms, model_name};
use super::posterior::Posterior;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::regression::check::{Discrepancy, Fitted};
use crate::figure::{Figure, Mark, Style};
use crate::fitting::{Context, Gallery};
use crate::report::{Report, SeriesId};
use crate::stats::random::Purpose;
use crate::stats::sample::{Sample, mean};
use crate::terms::dots;
use crate::{msg, note};

const MOST_ROWS: usize = 1000;

/// The rows that are checked. One with a count comes so many times.
pub fn rows(cx: &Context) -> Vec<usize> {
    let observations = cx.data.weights.observations();
    observations.thinned(observations.total(), MOST_ROWS)
}

fn word(kind: Discrepancy) -> &'static str {
    match kind {
        Discrepancy::Outlier => "outlier",
        Discrepancy::Dispersion => "dispersion",
        Discrepancy::Shape => "shape",
    }
}

fn discrepancies(cx: &Context, model: StandardModel) -> Vec<Discrepancy> {
    let of_spread = match model {
        StandardModel::Laplace | StandardModel::Normal => Some(Discrepancy::Outlier),
        // A single yes or no cannot vary more or less than its chance says.
        StandardModel::Bernoulli if cx.data.frame.exposure.is_none() => None,
        _ => Some(Discrepancy::Dispersion),
    };
    of_spread.into_iter().chain(has_terms(&cx.settings).then_some(Discrepancy::Shape)).collect()
}

/// `means_at` gives the mean of each of the [`rows`] under one of the `draws`, whose last parameter is any σ.
pub async fn add(
    cx: &Context,
    model: StandardModel,
    draws: &[Vec<f64>],
    means_at: &dyn Fn(&[f64]) -> Vec<f64>,
    report: &mut Report,
) {
    let rows = rows(cx);
    let y: Vec<f64> = rows.iter().map(|&row| cx.data.values()[row]).collect();
    let sizes: Vec<f64> =
        rows.iter().map(|&row| cx.data.frame.exposure.as_ref().map_or(1.0, |own| own.values[row])).collect();
    // A row with a count comes that many times, and so has no weight left.
    let observations = cx.data.weights.observations();
    let weights: Vec<f64> = rows.iter().map(|&row| cx.data.weights.of(row) / observations.of(row)).collect();
    let fitted = |draw: &[f64]| Fitted {
        model,
        means: means_at(draw),
        sizes: &sizes,
        weights: &weights,
        sigma: draw[draw.len() - 1],
    };
    let mean_of = |place: usize| mean(&draws.iter().map(|draw| draw[place]).collect::<Vec<_>>());
    let central = fitted(&(0..draws[0].len()).map(mean_of).collect::<Vec<_>>());
    let (bands, kinds) = (central.bands(), discrepancies(cx, model));

    let rng = &mut cx.streams.fast(Purpose::Replicate, 0);
    let mut pairs = vec![Vec::new(); kinds.len()];
    for turn in 0..REPLICAS {
        let own = fitted(&draws[turn * draws.len() / REPLICAS]);
        let replica = own.replicate(rng);
        for (pairs, &kind) in pairs.iter_mut().zip(&kinds) {
            pairs.push((own.discrepancy(kind, &y, &bands), own.discrepancy(kind, &replica, &bands)));
        }
        cx.pace.yield_if_due().await;
    }

    let mut gallery = Gallery::new(cx);
    gallery.add("misfits", |blank| misfits(blank, &central, &y, has_terms(&cx.settings)));
    for (kind, pairs) in kinds.into_iter().map(word).zip(pairs) {
        let p =
            (1 + pairs.iter().filter(|(real, replicated)| replicated >= real).count()) as f64 / (1 + REPLICAS) as f64;
        let (real, replicated): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
        report.record_detail(&SeriesId::named("check"), &format!("{kind}.p"), p);
        if p <= ALARM {
            report.notice(note!("poor-fit.rows", model_name(&cx.settings).0.name(), p, msg!(format!("misfit.{kind}"))));
        }
        let name = msg!(format!("detail.{kind}"));
        gallery.add(&format!("check:{kind}"), move |blank| {
            histogram(blank, name, p, &Sample::new(&replicated), Sample::new(&real).median())
        });
    }
    gallery.build_figures(report).await;
}

/// Without predictors every row has the same fit, so the rows are set out by their sizes.
fn misfits(blank: Figure, fitted: &Fitted, y: &[f64], has_terms: bool) -> Figure {
    let (x, label) =
        if has_terms { (&fitted.means[..], msg!("axis.fitted-value")) } else { (fitted.sizes, msg!("axis.row-size")) };
    let mut figure = blank.labelled(label, msg!("axis.standardised-residual"));
    figure.add(Mark::horizontal(0.0, Style::GUIDE));
    figure
        .add(Mark::points(x, &fitted.residuals(y), Style::data(dots::pen(y.len()))).named_quietly(msg!("series.data")));
    figure.fitted()
}

pub async fn of_exposures(posterior: &Posterior<'_>, report: &mut Report) {
    let inference = posterior.inference;
    let Some((model, predictive)) = inference.model.standard().zip(posterior.predictive()) else { return };
    let draws: Vec<Vec<f64>> = predictive.laws.iter().map(|law| vec![law.mean_and_sd().mean]).collect();
    let count = rows(inference.cx).len();
    add(inference.cx, model, &draws, &|draw| vec![draw[0]; count], report).await;
}
