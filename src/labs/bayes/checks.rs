//! Whether the model suits the data: replicated data sets, and a test of the law's shape.

use super::figures;
use super::inference::Inference;
use super::keys::CHECKED;
use super::marginal::POSTERIOR;
use super::posterior::Posterior;
use crate::estimators::bayes::model::StandardModel;

use crate::estimators::bayes::check::{Feature, Summary, two_sided_p};
use crate::estimators::bayes::fit_test;
use crate::figure::{Figure, Mark, Pen, Scale, Shape, Style};
use crate::fitting::Gallery;
use crate::plots::histogram::Histogram;
use crate::report::{Report, SeriesId};
use crate::setting::{DataKind, Words};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{GOLDEN, extent};
use crate::stats::random::{Purpose, Rng, Streams};
use crate::stats::sample::Sample;
use crate::text::{Message, rounded};
use crate::{cache_key, msg, note};

const SIMULATIONS: usize = 999;
pub const REPLICAS: usize = 600;
const SHOWN_REPLICAS: usize = 7;
const MOST_DOTS: usize = 120;
/// A p this small is worth a notice.
pub const ALARM: f64 = 0.01;

cache_key!(struct SimulatedMisfits { model: StandardModel, n: usize } -> Vec<f64>);

fn has_answers(inference: &Inference) -> bool {
    inference.model.description().data_kind == DataKind::Answers
}

fn feature_name(feature: Feature) -> Message {
    msg!(format!("word.{}", feature.word()))
}

pub async fn replicate(posterior: &Posterior<'_>, report: &mut Report) {
    let inference @ Inference { cx, evidence, model, .. } = posterior.inference;
    if evidence.size() < 2.0 {
        return;
    }
    let Some(predictive) = posterior.predictive() else { return };
    let feature = cx.get(&CHECKED).unwrap_or(model.telling_feature(evidence));
    let rng = &mut cx.streams.fast(Purpose::Replicate, 0);
    // In strides, so that the first few come from all over the posterior.
    let law = |place: usize| {
        &predictive.laws[(((place as f64 + 0.5) * GOLDEN).fract() * predictive.laws.len() as f64) as usize]
    };
    let mut replicated = Vec::new();
    for place in 0..REPLICAS {
        replicated.push(feature.of(&Summary::drawn(law(place), &evidence.weights, rng), posterior.estimate[0].mean));
        cx.pace.yield_if_due().await;
    }
    let observed = feature.of(evidence.summary(), posterior.estimate[0].mean);
    let p = two_sided_p(observed, &replicated);
    report.record_detail(&SeriesId::named("check"), "p", p);
    report.record_detail(&SeriesId::named("check"), "observed", observed);
    let replicated = Sample::new(&replicated);
    if p <= ALARM {
        let [low, high] = [0.025, 0.975].map(|share| replicated.quantile(share));
        report.notice(note!("poor-fit.check", model.description().name(), feature_name(feature), observed, low, high));
    }
    let mut gallery = Gallery::new(cx);
    gallery.add("replicas", |blank| replicas(blank, inference, (0..SHOWN_REPLICAS).map(law)));
    gallery.add("check", |blank| histogram(blank, feature_name(feature), p, &replicated, observed));
    gallery.build_figures(report).await;
}

/// The dots of the real data: their first answers, or else values evenly through their ranks, from end to end.
fn real_dots(inference @ Inference { evidence, .. }: &Inference) -> Vec<f64> {
    let count = (evidence.size().round() as usize).min(MOST_DOTS);
    match &evidence.sample {
        Some(sample) if !has_answers(inference) => {
            let inner =
                Interval::new(0.0, sample.size() - 1.0).points(count).into_iter().map(|rank| sample.at(rank.round()));
            inner.skip(1).take(count.saturating_sub(2)).chain(sample.range().ends()).collect()
        }
        _ => (0..count).map(|rank| evidence.values[evidence.weights.row_at(rank as f64)]).collect(),
    }
}

/// Draws as many dots as the data have, from this law. Where the dots are only some of the values, two are the
/// extremes.
fn replica_dots(
    inference @ Inference { evidence, .. }: &Inference,
    law: &Law,
    count: usize,
    rng: &mut impl Rng,
) -> Vec<f64> {
    let mut dots: Vec<f64> = (0..count).map(|_| law.draw(rng)).collect();
    if !has_answers(inference) && evidence.size().round() > count as f64 {
        let range = Summary::drawn(law, &evidence.weights, rng).range;
        dots = dots[2..].iter().map(|&dot| range.clamp(dot)).chain(range.ends()).collect();
    }
    dots
}

/// One row a data set, with the real one at 0. Answers show by their places, since their order is all that can differ.
fn replicas<'l>(blank: Figure, inference: &Inference, laws: impl Iterator<Item = &'l Law>) -> Figure {
    let is_ordered = has_answers(inference);
    let real = &real_dots(inference);
    let rng = &mut inference.cx.streams.fast(Purpose::Replicate, 1);
    let replicas: Vec<Vec<f64>> = laws.map(|law| replica_dots(inference, law, real.len(), rng)).collect();
    let row = |place: usize, dots: &[f64], pen: Pen| {
        let places_of_ones =
            || (1..).map(f64::from).zip(dots).filter(|(_, dot)| **dot == 1.0).map(|(at, _)| at).collect();
        let x: Vec<f64> = if is_ordered { places_of_ones() } else { dots.to_vec() };
        let spread = if is_ordered { 0.0 } else { 0.55 };
        let y: Vec<f64> =
            (0..x.len()).map(|dot| place as f64 + spread * ((dot as f64 * GOLDEN).fract() - 0.5)).collect();
        Mark::points(&x, &y, Style::estimate(pen.width(2.0).opacity(0.7)))
    };
    let x_label = if is_ordered { msg!("axis.rows-of-ones") } else { inference.cx.data.label() };
    let mut figure = blank.labelled(x_label, msg!("axis.replica"));
    figure.y.range = Interval::new(-0.6, replicas.len() as f64 + 0.6);
    figure.add(row(0, real, Pen::STRONG).named(msg!("series.data")));
    figure.marks.extend(
        (1..).zip(&replicas).map(|(place, replica)| row(place, replica, POSTERIOR).named(msg!("series.replicas"))),
    );
    figure.roaming().fitted()
}

pub fn histogram(blank: Figure, statistic: Message, p: f64, replicated: &Sample, observed: f64) -> Figure {
    let range = extent([replicated.quantile(0.002), replicated.quantile(0.99), observed]).unwrap_or_default();
    let view = if range.width() > 0.0 { range.padded(0.08) } else { range.widened(1.0) };
    let mut figure =
        blank.of(statistic.clone()).of(rounded(p, 2)).labelled(statistic, msg!("axis.derivative.0")).over(view);
    if replicated.sd > 0.0 {
        let bars =
            Histogram::new(replicated, replicated.size(), Scale::or_unit(view, false), Interval::UNBOUNDED, None).bars;
        figure.add(
            Mark::new(Shape::Tiles(bars), Style::estimate(POSTERIOR.opacity(0.35))).named(msg!("series.replicas")),
        );
    }
    figure.add(Mark::vertical(observed, Style::data(Pen::STRONG.width(2.5))).named(msg!("series.data")));
    figure.roaming().fitted()
}

/// Kolmogorov and Smirnov's, for a model with a scale.
pub async fn test_shape(inference: &Inference<'_>, report: &mut Report) {
    let Inference { cx, evidence, model, .. } = inference;
    let (Some(standard), Some(sample)) = (model.standard(), &evidence.sample) else { return };
    if !standard.has_scale() || evidence.lacks_spread || sample.size() < 2.0 {
        return;
    }
    let n = evidence.size().round() as usize;
    let simulation = async {
        let mut misfits = Vec::new();
        let rng = &mut Streams::default().fast(Purpose::Bootstrap, 0);
        while misfits.len() < SIMULATIONS {
            misfits.push(fit_test::simulate(standard, n, rng));
            cx.pace.advance_to(misfits.len() as f64 / SIMULATIONS as f64);
            cx.pace.yield_if_due().await;
        }
        misfits
    };
    let simulated = cx.remember(SimulatedMisfits { model: standard, n }, report, simulation).await;
    let observed = *evidence.misfit.get_or_init(|| fit_test::statistic(standard, sample));
    let p = (1 + simulated.iter().filter(|&&misfit| misfit >= observed).count()) as f64 / (1 + SIMULATIONS) as f64;
    report.record_detail(&SeriesId::named("ks"), "p", p);
    if p <= ALARM {
        report.notice(note!("poor-fit", p, model.description().name()));
    }
    let mut gallery = Gallery::new(cx);
    gallery.add("quantiles", |blank| figures::quantiles(blank, inference, sample, p));
    gallery.build_figures(report).await;
}
