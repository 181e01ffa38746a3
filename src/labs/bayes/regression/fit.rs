//! The shown estimators of a regression, fitted.

use super::setup::Regression;
use crate::estimators::bayes::regression::{Posterior, Quadrature};
use crate::estimators::bayes::target::{Start, Target};
use crate::figure::Pen;
use crate::fitting::chains::{ChainPlan, Trace};
use crate::fitting::{Context, Method};
use crate::labs::bayes::keys::LEVEL;
use crate::labs::bayes::methods::{EXACT, HMC, METHODS, MLE, Route};
use crate::labs::bayes::sampling::{Sampler, SamplerRun, Sampling};
use crate::labs::bayes::summary::plan_for;
use crate::report::{SeriesId, Trial};
use crate::setting::{Estimator, Measure, SHOW, Statistic};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::random::{Purpose, Streams};
use crate::stats::sample::MeanAndSd;
use crate::text::Outcome;
use crate::{msg, note};

const EXACT_DRAWS: usize = 8000;
const APPROXIMATE_PAIRS: usize = 200;
/// Chains start so many posterior SDs around the peak.
const SCATTER: f64 = 2.5;

pub struct Fit {
    pub series: SeriesId,
    pub pen: Pen,
    /// The mean and SD of each parameter.
    pub estimate: Vec<MeanAndSd>,
    /// For each parameter, its draws from the posterior. Maximum likelihood has none.
    pub draws: Vec<Vec<f64>>,
    pub run: Option<SamplerRun>,
}

fn by_parameter(draws: &[Vec<f64>]) -> Vec<Vec<f64>> {
    (0..draws[0].len()).map(|place| draws.iter().map(|draw| draw[place]).collect()).collect()
}

fn sampling<'t, 'a>(regression: &'t Regression, posterior: &'t Posterior<'a>) -> Sampling<'t, 'a> {
    let bulk = |coordinate: usize| Interval::around(0.0, 1.0).within(posterior.support(coordinate).padded(-0.16));
    let dimension = posterior.dimension();
    Sampling {
        cx: regression.cx,
        target: posterior,
        parameters: regression.parameters(),
        start: Box::new(|_, _| Start { around: Vec::new(), scatter: SCATTER }),
        bulk: Box::new(move || {
            (0..dimension).map(bulk).map(|own| if own.width() > 0.0 { own } else { Interval::UNIT }).collect()
        }),
        // This is the best step for a standard normal target (Gelman, Roberts and Gilks 1996).
        first_step: 2.38 / (dimension as f64).sqrt(),
        cost: 5 * posterior.likelihood.cost(),
    }
}

pub fn traces(fits: &[Fit]) -> Vec<Trace> {
    fits.iter().flat_map(|fit| &fit.run).flat_map(|run| run.traces.iter().cloned()).collect()
}

impl Fit {
    fn new(estimator: &Estimator, estimate: Vec<MeanAndSd>, draws: Vec<Vec<f64>>) -> Self {
        Self { series: SeriesId::of(estimator), pen: estimator.pen, estimate, draws, run: None }
    }

    fn of_likelihood(Regression { evidence, .. }: &Regression) -> Option<Self> {
        Some(Self::new(&MLE, evidence.mle.as_ref()?.estimate(&evidence.likelihood), Vec::new()))
    }

    async fn exact(cx: &Context, posterior: &Posterior<'_>) -> Option<Self> {
        let mut grid = Quadrature::new(posterior)?;
        while grid.add_row() {
            cx.pace.yield_if_due().await;
        }
        let (estimate, draws) = grid.finish(EXACT_DRAWS);
        Some(Self::new(&EXACT, estimate, by_parameter(&draws)))
    }

    fn of_run(estimator: &Estimator, run: SamplerRun) -> Self {
        let draws: Vec<Vec<f64>> = run.traces.iter().map(|trace| trace.draws.pooled()).collect();
        Self { run: Some(run), ..Self::new(estimator, draws.iter().map(|own| MeanAndSd::of(own)).collect(), draws) }
    }

    /// Without a `plan`, each posterior is the normal law at the peak. Its draws always come from the same random
    /// numbers, so that they glide while a slider moves.
    pub async fn all(
        regression: &Regression<'_>,
        posterior: &Posterior<'_>,
        plan: Option<ChainPlan>,
    ) -> Outcome<Vec<Self>> {
        let cx = regression.cx;
        let approximate = |estimator| {
            let draws = posterior.approximate_draws(APPROXIMATE_PAIRS, &mut Streams::default().fast(Purpose::Chain, 0));
            Self::new(estimator, posterior.peak.estimate(posterior.likelihood), by_parameter(&draws))
        };
        let mut fits = Vec::new();
        for Method { estimator, fit } in Method::shown(METHODS, &cx.settings) {
            fits.extend(match (fit.route, plan) {
                (Route::MaximumLikelihood, _) => Self::of_likelihood(regression),
                (Route::Exact, Some(_)) => Self::exact(cx, posterior).await,
                (Route::Exact, None) => Quadrature::new(posterior).map(|_| approximate(estimator)),
                (Route::Sampler(sampler), Some(plan)) => {
                    Some(Self::of_run(estimator, sampling(regression, posterior).run(sampler, estimator, plan).await))
                }
                (Route::Sampler(_), None) => Some(approximate(estimator)),
                (Route::Formula(_), _) => None,
            });
        }
        let sampled = cx.settings.swapping(None, Some(&HMC));
        if fits.is_empty() {
            Err(note!("bad-setting.no-posterior").beside(&SHOW).offer(msg!("fix.hmc"), [sampled]))
        } else {
            Ok(fits)
        }
    }

    /// The fit that the pictures and the sentence show: the most exact posterior, or else maximum likelihood.
    pub fn leading(fits: &[Self]) -> &Self {
        let rank = |fit: &&Self| match fit.run.as_ref().map(|run| run.sampler) {
            _ if !fit.is_posterior() => 0,
            Some(Sampler::Walk) => 1,
            Some(Sampler::Gibbs) => 2,
            Some(Sampler::Hamiltonian) => 3,
            None => 4,
        };
        fits.iter().max_by_key(rank).expect("there is a fit, or else an error")
    }

    pub fn is_posterior(&self) -> bool {
        !self.draws.is_empty()
    }

    /// At most so many draws of all the parameters, evenly through those that there are.
    pub fn some_draws(&self, most: usize) -> Vec<Vec<f64>> {
        let all = self.draws.first().map_or(0, Vec::len);
        let count = most.min(all);
        (0..count).map(|turn| self.draws.iter().map(|own| own[(2 * turn + 1) * all / (2 * count)]).collect()).collect()
    }

    pub fn interval(&self, place: usize, level: f64) -> Interval {
        let MeanAndSd { mean, sd } = self.estimate[place];
        self.draws
            .get(place)
            .map_or(Interval::around(mean, normal::critical(level) * sd), |draws| Interval::of_draws(level, draws))
    }

    /// NaN unless the fit is a posterior.
    pub fn probability(&self, place: usize, range: Interval) -> f64 {
        let share =
            |draws: &Vec<f64>| draws.iter().filter(|&&draw| range.contains(draw)).count() as f64 / draws.len() as f64;
        self.draws.get(place).map_or(f64::NAN, share)
    }
}

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let regression = Regression::new(cx).await?;
    let posterior = regression.posterior()?;
    let truth = regression.truth();
    let mut trial = Trial::at_level(cx.get(&LEVEL));
    for fit in &Fit::all(&regression, &posterior, Some(plan_for(cx, posterior.dimension())?)).await? {
        for (place, (parameter, _)) in regression.parameters().into_iter().enumerate() {
            let truth = truth.as_ref().map(|truth| truth[place]);
            trial.estimate(&fit.series, parameter, fit.estimate[place].mean, truth);
            trial.coverage(
                &fit.series,
                Measure::Of(parameter, Statistic::Coverage),
                fit.interval(place, trial.level),
                truth,
            );
        }
        if let Some(tuning) = fit.run.as_ref().and_then(|run| run.tuning.as_ref()) {
            trial.score(&fit.series, Statistic::Accepted, tuning.accepted);
        }
    }
    Ok(trial)
}
