//! The Laplace lab: linear Bayes beside the posterior mean and the estimators that use no prior.

mod figures;
mod methods;
mod priors;
mod report;
mod script;

use std::rc::Rc;

use priors::Priors;

use super::chains::{self, Plan, Series, Traced};
use super::setting::{Group, Kind, Setting};
use super::study::Trial;
use super::{Context, Dataset, Estimator, Export, Lab, Method, Settings, Truth, families, pictures, source};
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::exact::Exact;
use crate::estimators::laplace::gibbs::Gibbs;
use crate::estimators::laplace::posterior::{Deviations, Posterior};
use crate::estimators::laplace::simple::moments;
use crate::stats::law::Law;
use crate::stats::random::{Purpose, Streams};
use crate::text::Outcome;
use crate::{msg, note};

pub static LAB: Lab = Lab {
    id: "laplace",
    opening: "lab=laplace&show=linear,gibbs,exact,mle&law=laplace(0.6,0.8)&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)",
    settings: &[SETTINGS, priors::SETTINGS, &chains::settings(|settings| settings.shows("gibbs"))],
    presets: &[
        ("paper-priors", "prior=given&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)"),
        ("scaled-priors", "prior=given&mu.prior=auto&sigma.prior=auto"),
    ],
    estimators: || Method::estimators(&methods::ALL),
    measures: [
        &["loss", "mu.bias2", "mu.variance", "sigma.bias2", "sigma.variance", "mu.coverage"],
        &["distance", "mu.distance", "mu", "mu.mse", "sigma", "sigma.mse", "sigma.coverage"],
    ],
    is_regression: false,
    exports: &[Export::R, Export::Jags, Export::Draws],
    truth,
    warn: |_, _| {},
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(trial(cx)),
    probe: |_, _, _| Ok(Vec::new()),
    export: |cx, kind| Box::pin(script::export(cx, kind)),
};

const SETTINGS: &[Setting] = &[
    source::data_setting("generated"),
    families::law_setting("laplace(0,1)"),
    source::size_setting("10"),
    source::column_setting("x", Kind::Column),
    Setting::new("show", "linear,gibbs,exact,mle,moments", Kind::Estimators).under(Group::Unlisted),
    pictures::BINS.under(Group::Unlisted),
    super::study::TRUTH,
];

fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    if !super::study::draws_truth(settings) {
        return families::chosen_law(settings, streams);
    }
    let laws = families::law(settings, "mu.prior").zip(families::law(settings, "sigma.prior"));
    let (mu, sigma) = laws.ok_or_else(super::study::needs_stated_priors)?;
    let rng = &mut streams.stream(Purpose::Truth);
    Ok(Truth { law: Law::laplace(mu.draw(rng), sigma.draw(rng)), line: None })
}

/// The true μ and σ, where the data were generated from a Laplace law.
fn true_parameters(data: &Dataset) -> Option<[f64; 2]> {
    match *data.law()? {
        Law::Ald { location, scale, tau: 0.5 } => Some([location, 2.0 * scale]),
        _ => None,
    }
}

/// The data to estimate from, with the priors to use.
struct Problem<'a> {
    cx: &'a Context,
    /// All the data, or what is left after some went into the prior.
    data: Rc<Dataset>,
    deviations: Rc<Deviations>,
    priors: Priors,
}

impl<'a> Problem<'a> {
    fn new(cx: &'a Context) -> Outcome<Self> {
        let (data, bootstrapped) = priors::split(cx)?;
        let deviations = data.memo.get("deviations", || Deviations::new(data.sample()));
        let priors = bootstrapped.unwrap_or_else(|| Priors::stated(&cx.settings, deviations.mle));
        Ok(Self { cx, data, deviations, priors })
    }

    fn posterior(&self) -> Outcome<Posterior<'_>> {
        let reset = [("mu.prior", "auto"), ("sigma.prior", "auto")];
        let unresolved =
            || note!("bad-setting.prior-scale").beside("mu.prior").offer(msg!("preset.scaled-priors"), &reset);
        Posterior::new(&self.deviations, &self.priors.mu, &self.priors.sigma).ok_or_else(unresolved)
    }

    /// The first chain starts at T, as in the paper, and the others around it.
    fn start_chain<'p>(&self, posterior: Posterior<'p>, index: usize) -> Gibbs<'p> {
        Gibbs::new(
            posterior,
            moments(self.data.sample()),
            if index == 0 { 0.0 } else { 3.0 },
            self.cx.streams.fast(Purpose::Chain, index),
        )
    }
}

struct Fit<'a> {
    problem: &'a Problem<'a>,
    exact: Exact<'a>,
    /// μ and σ, if the sampler is shown.
    draws: Vec<Series>,
}

impl<'a> Fit<'a> {
    async fn new(problem: &'a Problem<'a>, plan: Plan) -> Outcome<Self> {
        let cx = problem.cx;
        let posterior = problem.posterior()?;
        let draws = match cx.settings.shows("gibbs") {
            true => {
                chains::run(cx, plan, (2, 40), (0.0, 0.8), |index| Box::new(problem.start_chain(posterior, index)))
                    .await
            }
            false => Vec::new(),
        };
        Ok(Self { problem, exact: Exact::new(posterior), draws })
    }

    fn estimates(&self) -> Outcome<Vec<(&'static Estimator, Estimate)>> {
        let estimate = |method: &'static Method<methods::Fitter>| Ok((&method.estimator, (method.fit)(self)?));
        Method::shown(&methods::ALL, &self.problem.cx.settings).into_iter().map(estimate).collect()
    }

    fn traced(&self) -> Vec<Traced<'_>> {
        let gibbs = &methods::GIBBS.estimator;
        let trace = |(series, parameter): (_, &str)| Traced {
            run: gibbs.id.to_owned(),
            parameter: parameter.to_owned(),
            run_name: gibbs.name(),
            parameter_name: msg!(format!("parameter.{parameter}")),
            pen: gibbs.pen,
            series,
        };
        self.draws.iter().zip(["mu", "sigma"]).map(trace).collect()
    }
}

async fn trial(cx: &Context) -> Outcome<Trial> {
    let problem = Problem::new(cx)?;
    let mut trial = Trial::at_level(0.95);
    let truth = true_parameters(&cx.data);
    for (estimator, estimate) in Fit::new(&problem, Plan::new(&cx.settings, 2)?).await?.estimates()? {
        trial.estimate(estimator.id, "mu", estimate.mu, truth.map(|truth| truth[0]));
        trial.estimate(estimator.id, "sigma", estimate.sigma, truth.map(|truth| truth[1]));
        if let Some([mu, sigma]) = truth {
            let errors = [estimate.mu - mu, estimate.sigma - sigma];
            let loss = errors[0].powi(2) + errors[1].powi(2);
            trial.score(estimator.id, "loss", loss);
            trial.score(estimator.id, "distance", loss.sqrt());
            trial.score(estimator.id, "mu.distance", errors[0].abs());
            trial.coverage(estimator.id, "mu.coverage", errors[0], estimate.mu_sd);
            trial.coverage(estimator.id, "sigma.coverage", errors[1], estimate.sigma_sd);
        }
    }
    Ok(trial)
}
