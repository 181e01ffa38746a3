//! The Laplace lab's numbers and notices, in the order in which they are worth waiting for.

use super::{Fit, Problem, figures, methods, priors, true_parameters};
use crate::estimators::laplace::linear::LinearBayes;
use crate::estimators::laplace::{Estimate, fit_test};
use crate::labs::chains::{self, Plan};
use crate::labs::report::Table;
use crate::labs::{Context, Estimator, Report};
use crate::stats::random::{Purpose, Streams};
use crate::text::{Arg, Outcome};
use crate::{msg, note};

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let problem = Problem::new(cx)?;
    let plan = Plan::new(&cx.settings, 2)?;
    describe_priors(&problem, report);
    if let Some(short) = plan.shortened(600).filter(|_| cx.pace.is_live && cx.settings.shows("gibbs")) {
        let mut first = Report { is_provisional: true, ..report.clone() };
        describe_fit(&Fit::new(&problem, short).await?, &mut first).await?;
        cx.pace.publish(&first).await;
    }
    describe_fit(&Fit::new(&problem, plan).await?, report).await?;

    let n = problem.data.values().len();
    let simulation = async {
        let mut draws = Vec::new();
        let rng = &mut Streams::default().fast(Purpose::Bootstrap, 0);
        while draws.len() < 999 {
            draws.push(fit_test::simulate(n, rng));
            cx.pace.breathe().await;
        }
        draws
    };
    let simulated = cx.remember(&format!("fit test {n}"), report, simulation).await;
    let observed = problem.data.memo.get("fit statistic", || fit_test::statistic(problem.data.sample()));
    let p = (1 + simulated.iter().filter(|&draw| draw >= &*observed).count()) as f64 / (1 + simulated.len()) as f64;
    report.value("ks.p", p);
    if p <= 0.01 {
        report.notice(note!("poor-fit", p));
    }
    report.figures.push(figures::quantiles(&problem, p));
    Ok(())
}

fn describe_priors(problem: &Problem, report: &mut Report) {
    let cx = problem.cx;
    let mle = problem.deviations.mle;
    let n = problem.deviations.size();
    let settings = &cx.settings;
    report.hint("mu.prior", (mle.mu, mle.sigma), priors::written(&problem.priors.mu));
    report.hint("sigma.prior", (0.0, mle.sigma), priors::written(&problem.priors.sigma));
    let implied = problem.priors.moments.map_or([f64::NAN; 4], methods::means_and_sds);
    for ((key, scale), value) in methods::MOMENT_KEYS.into_iter().zip([1, 1, 2, 2]).zip(implied) {
        report.hint(key, (mle.mu, mle.sigma.powi(scale)), value);
    }
    let (part, size) = priors::bootstrap_sizes(cx);
    report.hint("prior.part", (0.0, 1.0), part);
    report.hint("prior.size", (0.0, 1.0), size);

    let is_default = |key: &str| settings.text(key) == "auto";
    if settings.text("prior") == "bootstrap" {
        report.notice(note!("bootstrapped-prior", part, n as usize));
    } else if is_default("mu.prior") || is_default("sigma.prior") {
        let [mu, sigma] = priors::tight(mle, n);
        let notice = match settings.shows("linear") && is_default("sigma.prior") {
            true => note!("default-priors.linear", 3.5 * mle.sigma),
            false => note!("default-priors"),
        };
        report.notice(notice.offer(msg!("fix.tight-priors"), &[("mu.prior", &mu), ("sigma.prior", &sigma)]));
    }
    if settings.shows("empirical") {
        report.notice(note!("other-target", problem.data.values()[problem.data.values().len() - 1]));
    }
    report.notices.extend(problem.priors.conflict(mle, n));
    if settings.shows("linear") && methods::prior_moments(problem).is_none() {
        report.notice(methods::no_fourth_moment(problem, note!("no-fourth-moment")));
    }
}

async fn describe_fit(fit: &Fit<'_>, report: &mut Report) -> Outcome<()> {
    let problem = fit.problem;
    let estimates = fit.estimates()?;
    tabulate(problem, &estimates, report);
    report.figures.extend(figures::marginals(fit, &estimates));
    let densities = figures::fitted_densities(problem, &estimates, report);
    let contours = figures::contours(fit);
    report.figures.extend([densities, contours]);
    if let Some(prior) = methods::prior_moments(problem).filter(|_| problem.cx.settings.shows("linear")) {
        let linear = LinearBayes::new(problem.data.sample(), &prior);
        let weight = prior.shrinkage(problem.deviations.size());
        let numbers = [
            linear.statistic.as_slice(),
            weight.transpose().as_slice(),
            prior.mean.as_slice(),
            linear.theta.as_slice(),
        ]
        .concat();
        report.workings.push(("linear-working".to_owned(), numbers));
        report.figures.push(figures::shrinkage(problem, &prior));
    }
    let traced = fit.traced();
    if !traced.is_empty() {
        chains::diagnose(problem.cx, &traced, report).await;
        report.figures.extend(traced.iter().flat_map(|item| chains::figures(&[item])));
    }
    Ok(())
}

fn tabulate(problem: &Problem, estimates: &[(&Estimator, Estimate)], report: &mut Report) {
    let truth = true_parameters(&problem.cx.data);
    let mut table = Table::new("estimates", &["estimator", "mu", "mu.sd", "sigma", "sigma.sd", "distance"]);
    for (estimator, Estimate { mu, sigma, mu_sd, sigma_sd }) in estimates.iter().copied() {
        let distance = truth.map_or(f64::NAN, |truth| (mu - truth[0]).hypot(sigma - truth[1]));
        for (name, value) in
            [("mu", mu), ("mu.sd", mu_sd), ("sigma", sigma), ("sigma.sd", sigma_sd), ("distance", distance)]
        {
            report.value(format!("{}.{name}", estimator.id), value);
        }
        let cells = vec![
            estimator.name().into(),
            Arg::Measured(mu, mu_sd),
            mu_sd.into(),
            Arg::Measured(sigma, sigma_sd),
            sigma_sd.into(),
            distance.into(),
        ];
        table.add(Some(estimator.pen), cells);
    }
    if let Some([mu, sigma]) = truth {
        let cells = [mu, f64::NAN, sigma, f64::NAN, f64::NAN].map(Arg::from);
        table.add(Some(crate::figure::Pen::TRUTH), std::iter::once(msg!("series.truth").into()).chain(cells).collect());
    }
    report.tables.push(table.compact());
}
