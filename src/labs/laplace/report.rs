//! The Laplace lab's numbers and notices, in the order in which they are worth waiting for.

use std::rc::Rc;

use super::figures;
use super::inference::{Inference, deviations_of};
use super::keys::{self, MU_MEAN, MU_PRIOR, MU_SD, PRIOR_PART, PRIOR_SIZE, SIGMA_PRIOR, SQUARE_MEAN, SQUARE_SD};
use super::marginal::Marginal;
use super::methods::{EMPIRICAL, GIBBS, LINEAR};
use super::priors::{self, Bootstrap, LINEAR_SCALE};
use super::summary::{PARAMETERS, Summary, full_plan, part};
use crate::estimators::laplace::fit_test;
use crate::estimators::laplace::linear::{LinearBayes, PriorMoments};
use crate::figure::{Pen, Scale, Size};
use crate::fitting::{Context, Gallery, chains, convergence};
use crate::plots::chains::{add_comparisons, add_trace};
use crate::plots::density::{Backdrop, natural_view};
use crate::report::{Completeness, Report, SeriesId, Table, Working};
use crate::setting::{Measure, Parametric, Statistic, Units};
use crate::stats::interval::Interval;
use crate::stats::random::{Purpose, Streams};
use crate::stats::sample::MeanAndSd;
use crate::text::{Arg, Outcome, rounded};
use crate::{msg, note, question};

const SIMULATIONS: usize = 999;

question!(struct SimulatedMisfits { n: usize } -> Vec<f64>);
question!(struct Misfit {} -> f64);

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let inference = Inference::new(cx)?;
    let plan = full_plan(cx)?;
    describe_controls(&inference, report);
    describe_priors(&inference, report);
    if let Some(short) = plan.shortened(600).filter(|_| cx.pace.is_live() && cx.settings.shows(&GIBBS)) {
        let mut draft = report.draft(Completeness::Provisional);
        describe_fits(&Summary::new(&inference, short).await?, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    cx.pace.begin_stage(0.8);
    let summary = Summary::new(&inference, plan).await?;
    chains::keep(cx, &summary.posteriors.traces);
    describe_fits(&summary, report).await;
    test_fit(&inference, report).await;
    Ok(())
}

async fn test_fit(inference: &Inference<'_>, report: &mut Report) {
    let Inference { cx, data, .. } = inference;
    let n = data.weights.total().round() as usize;
    let simulation = async {
        let mut misfits = Vec::new();
        let rng = &mut Streams::default().fast(Purpose::Bootstrap, 0);
        while misfits.len() < SIMULATIONS {
            misfits.push(fit_test::simulate(n, rng));
            cx.pace.advance_to(misfits.len() as f64 / SIMULATIONS as f64);
            cx.pace.breathe().await;
        }
        misfits
    };
    cx.pace.begin_stage(1.0);
    let simulated = cx.remember(SimulatedMisfits { n }, report, simulation).await;
    let observed = *data.memo.get(Misfit {}, || fit_test::statistic(data.sample()));
    let p = (1 + simulated.iter().filter(|&&misfit| misfit >= observed).count()) as f64 / (1 + SIMULATIONS) as f64;
    report.record(&SeriesId::named("ks"), "p", p);
    if p <= 0.01 {
        report.notice(note!("poor-fit", p));
    }
    let mut gallery = Gallery::new(cx);
    gallery.add("quantiles", |blank| figures::quantiles(blank, inference, p));
    gallery.hang(report).await;
}

fn describe_controls(inference: &Inference, report: &mut Report) {
    let Inference { cx, priors, deviations, .. } = inference;
    let mle = deviations.mle;
    // A step of the slider must be small beside the prior's own spread, but the slider must still reach past the data's.
    let around_mu =
        |sd: f64| Units { reach: (2.0 * sd).max(mle.mu_sd / 2.0).min(mle.sigma), ..Units::new(mle.mu, mle.sigma) };
    report.hint(&MU_PRIOR).measured_in(around_mu(priors.mu.sd())).resolved_to(priors.mu.into_value());
    report.hint(&SIGMA_PRIOR).measured_in(Units::of_scale(mle.sigma)).resolved_to(priors.sigma.into_value());

    let implied = |part: fn(PriorMoments) -> f64| priors.moments.map_or(f64::NAN, part);
    let of_mu = around_mu(cx.get(&MU_SD).unwrap_or(priors.mu.sd()));
    let of_square = Units::of_scale(mle.sigma.powi(2));
    report.hint(&MU_MEAN).measured_in(of_mu).resolved_to(implied(|prior| prior.mean.x));
    report.hint(&MU_SD).measured_in(of_mu).resolved_to(implied(|prior| prior.covariance.m11.sqrt()));
    report.hint(&SQUARE_MEAN).measured_in(of_square).resolved_to(implied(|prior| prior.mean.y));
    report.hint(&SQUARE_SD).measured_in(of_square).resolved_to(implied(|prior| prior.covariance.m22.sqrt()));

    let bootstrap = Bootstrap::new(cx);
    report.hint(&PRIOR_PART).resolved_to(bootstrap.part);
    report.hint(&PRIOR_SIZE).resolved_to(bootstrap.size);
}

fn describe_priors(inference: &Inference, report: &mut Report) {
    let Inference { cx, data, deviations, .. } = inference;
    let mle = deviations.mle;
    let n = deviations.size();
    let is_sigma_default = cx.get(&SIGMA_PRIOR).is_none();
    if keys::is_bootstrapped(&cx.settings) {
        report.notice(note!("bootstrapped-prior", Bootstrap::new(cx).part, n as u64));
    } else if cx.get(&MU_PRIOR).is_none() || is_sigma_default {
        let has_own_default = cx.settings.shows(&LINEAR) && is_sigma_default && cx.split_from.is_none();
        let notice = if has_own_default {
            note!("default-priors.linear", LINEAR_SCALE * mle.sigma)
        } else {
            note!("default-priors")
        };
        let all = cx.split_from.as_ref().map_or_else(|| Rc::clone(deviations), |all| deviations_of(all));
        report.notice(notice.offer(msg!("fix.tight-priors"), priors::tight(all.mle, all.size())));
    }
    if let Some(&last) = data.values().last().filter(|_| cx.settings.shows(&EMPIRICAL)) {
        report.notice(note!("other-target", last));
    }
    report.notices.extend(inference.priors.conflict(mle, n));
    if cx.settings.shows(&LINEAR) && inference.prior_moments().is_none() {
        report.notice(inference.offer_fourth_moment(note!("no-fourth-moment")));
    }
}

async fn describe_fits(summary: &Summary<'_>, report: &mut Report) {
    let inference = summary.posteriors.inference;
    let cx = inference.cx;
    let traces = &summary.posteriors.traces;
    let linear_prior = inference.prior_moments().filter(|_| cx.settings.shows(&LINEAR));
    tabulate(summary, report);
    report.workings.extend(linear_prior.map(|prior| working(inference, &prior)));
    report.posterior = cx.split_from.is_some().then(|| Marginal::of_mu(summary).posterior());
    convergence::diagnose(cx, traces, report).await;

    let backdrop =
        Backdrop::new(cx, &cx.data, Scale::or_unit(natural_view(&cx.data), false), Interval::UNBOUNDED, report);
    let mut gallery = Gallery::new(cx);
    gallery.add("marginal:mu", |blank| figures::with_rug(Marginal::of_mu(summary).draw(blank), cx).sized(Size::Main));
    gallery.add("marginal:sigma", |blank| Marginal::of_sigma(summary).draw(blank).sized(Size::Beneath));
    gallery.add("fitted", |blank| figures::fitted_densities(backdrop.draw(cx, blank), summary));
    gallery.add("contours", |blank| figures::contours(blank, &summary.posteriors));
    if let Some(prior) = linear_prior {
        gallery.add("shrinkage", move |blank| figures::shrinkage(blank, inference, &prior));
    }
    for trace in traces {
        add_trace(&mut gallery, trace, Size::Small);
        add_comparisons(&mut gallery, &[trace]);
    }
    gallery.hang(report).await;
}

/// The numbers of θ̂ = T − W(W + C)⁻¹(T − Eθ), with digits enough for their differences to show.
fn working(inference: &Inference, prior: &PriorMoments) -> Working {
    let linear = LinearBayes::new(inference.data.sample(), prior);
    let weights = prior.shrinkage(inference.deviations.size()).transpose();
    let mu_step = linear.estimate.mu_sd;
    let square_step = 2.0 * linear.estimate.sigma * linear.estimate.sigma_sd;
    let pair =
        |vector: nalgebra::Vector2<f64>| [Arg::Measured(vector.x, mu_step), Arg::Measured(vector.y, square_step)];
    let mut numbers = pair(linear.statistic).to_vec();
    numbers.extend(weights.iter().map(|&weight| Arg::from(rounded(weight, 3))));
    numbers.extend(pair(prior.mean));
    numbers.extend(pair(linear.theta));
    Working { name: "linear-working".to_owned(), numbers }
}

fn tabulate(summary: &Summary, report: &mut Report) {
    let mut table = Table::new("estimates", &["estimator", "mu", "mu.sd", "sigma", "sigma.sd", "distance"]);
    for fit in &summary.fits {
        let mut cells = Vec::new();
        for parameter in PARAMETERS {
            let MeanAndSd { mean, sd } = part(fit.estimate, parameter);
            report.record(&fit.series, parameter, mean);
            report.record(&fit.series, Measure::Of(parameter, Statistic::Sd), sd);
            cells.extend([Arg::Measured(mean, sd), sd.into()]);
        }
        report.record(&fit.series, Statistic::Distance, fit.distance);
        cells.push(fit.distance.into());
        table.add(fit.pen, fit.series.name(), cells);
    }
    if let Some(truth) = summary.posteriors.inference.truth {
        table.add(
            Pen::TRUTH,
            msg!("series.truth"),
            [truth.mu, f64::NAN, truth.sigma, f64::NAN, f64::NAN].map(Arg::from),
        );
    }
    report.tables.push(table.compact());
}
