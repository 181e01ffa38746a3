//! Fitting each shown estimator at each τ.

use std::rc::Rc;

use nalgebra::DVector;

use super::methods::{self, Route, Start};
use super::{priors, taus};
use crate::estimators::quantile::bootstrap::resample;
use crate::estimators::quantile::classical::Solver;
use crate::estimators::quantile::design::{Design, Redundant, Regression, Scatter, Uncertain};
use crate::estimators::quantile::model::{CoefficientPrior, Model, ScalePrior, State};
use crate::estimators::quantile::residuals::{Fence, Tie};
use crate::labs::chains::{self, Plan, Series, Traced};
use crate::labs::{Context, Estimator, Method};
use crate::stats::random::Purpose;
use crate::stats::sample::sd;
use crate::stats::vector::{dot, total_loss};
use crate::text::{Message, Note, Outcome};
use crate::{msg, note};

/// A design is held several times over while it is fitted.
const MOST_ENTRIES: usize = 10_000_000;

#[derive(Clone, Copy)]
pub struct Effort {
    /// `None` leaves the samplers out.
    pub plan: Option<Plan>,
    pub bootstrap: bool,
}

pub struct Problem<'a> {
    pub cx: &'a Context,
    pub design: Rc<Design>,
    pub taus: Vec<f64>,
}

/// One estimator at one τ.
pub struct Run {
    pub estimator: &'static Estimator,
    /// NaN for least squares.
    pub tau: f64,
    /// As in `gibbs`, or with several τ, `gibbs@0.25`.
    pub key: String,
    pub name: Message,
    pub coefficients: Vec<f64>,
    /// The posterior, or for the others what their SD comes from. The SD is the widest that these give.
    pub raw: Vec<Uncertain>,
    pub sandwich: Option<Uncertain>,
    /// Likewise for the default interval.
    pub adjusted: Vec<Uncertain>,
    /// The posterior mean and SD, where σ is estimated.
    pub sigma: Option<(f64, f64)>,
    /// The raw coefficients, then σ if it is estimated.
    pub series: Vec<Series>,
    /// In the data's units.
    pub residuals: Vec<f64>,
}

/// What a sampler is given at one τ.
pub struct Posterior {
    pub model: Model,
    pub coefficient_prior: CoefficientPrior,
    pub scale_prior: ScalePrior,
    pub fence: Option<Fence>,
}

/// The SD of row'β by whichever of `spreads` makes it largest. NaN if there are none.
pub fn widest(spreads: &[Uncertain], row: &[f64]) -> f64 {
    spreads.iter().map(|spread| spread.combination(row).1).fold(f64::NAN, f64::max)
}

impl Run {
    pub fn sd(&self, spreads: &[Uncertain], index: usize) -> f64 {
        widest(spreads, &(0..self.coefficients.len()).map(|j| f64::from(j == index)).collect::<Vec<_>>())
    }

    pub fn at(&self, row: &[f64]) -> f64 {
        dot(row, &self.coefficients)
    }
}

fn refuse_design(cx: &Context, redundant: Redundant) -> Note {
    let (Redundant::Constant(column) | Redundant::Collinear(column)) = redundant;
    let names = &cx.data.names[..cx.data.predictors().len()];
    let error = match redundant {
        Redundant::Constant(_) => note!("collinear.constant", names[column].as_str()),
        Redundant::Collinear(_) => note!("collinear", names[column].as_str()),
    };
    let others: Vec<&str> = names.iter().map(String::as_str).filter(|&name| name != names[column]).collect();
    let x = if others.is_empty() { "none".to_owned() } else { others.join(",") };
    let y = &cx.data.names[names.len()];
    error.beside("x").offer(msg!("fix.leave-out", names[column].as_str()), &[("x", &x), ("y", y)])
}

impl<'a> Problem<'a> {
    pub fn new(cx: &'a Context) -> Outcome<Self> {
        let n = cx.data.values().len();
        let p = cx.data.columns.len();
        if n < p {
            return Err(note!("too-few-values.rows", n, p).beside("x"));
        } else if n * p > MOST_ENTRIES {
            return Err(note!("too-large.design", n, p, MOST_ENTRIES).beside("x"));
        }
        let design = cx
            .data
            .memo
            .get("design", || Design::new(cx.data.predictors(), cx.data.values(), cx.data.sample()).map(Rc::new));
        let design = (*design).clone().map_err(|redundant| refuse_design(cx, redundant))?;
        if design.is_perfect && methods::shows_sampler(&cx.settings) {
            return Err(note!("perfect-fit")
                .beside("show")
                .offer(msg!("fix.classical-only"), &[("show", "classical")]));
        }
        Ok(Self { cx, design, taus: taus(&cx.settings) })
    }

    pub fn sampler_runs(&self) -> usize {
        methods::samplers(&self.cx.settings) * self.taus.len()
    }

    pub fn plan(&self) -> Outcome<Plan> {
        Plan::new(&self.cx.settings, self.sampler_runs() * (self.cx.data.columns.len() + 1))
    }

    pub fn is_extreme(&self, tau: f64) -> bool {
        self.cx.data.values().len() as f64 * tau.min(1.0 - tau) < 15.0 - 1e-9
    }

    async fn minimise(&self, regression: &Regression, tau: f64, start: &DVector<f64>, accuracy: f64) -> DVector<f64> {
        let mut solver = Solver::new(regression, tau, start, accuracy);
        while !self.design.is_perfect && solver.step() {
            self.cx.pace.breathe().await;
        }
        solver.coefficients
    }

    /// The classical fit in the design's basis.
    pub async fn classical(&self, tau: f64) -> Rc<DVector<f64>> {
        let key = format!("classical {tau}");
        let design = &self.design;
        match self.cx.data.memo.peek(&key) {
            Some(known) => known,
            None => {
                self.cx.data.memo.keep(&key, self.minimise(&design.regression, tau, &design.least_squares, 1e-10).await)
            }
        }
    }

    /// The classical fit on a thinned table, where that is accurate enough for a picture.
    pub async fn sketch(&self, tau: f64) -> Vec<f64> {
        let design = &self.design;
        let rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 1);
        let thinned = (design.regression.y.len() > 20_000).then(|| resample(&design.regression, 20_000, rng)).flatten();
        let fit = self.minimise(thinned.as_ref().unwrap_or(&design.regression), tau, &design.least_squares, 1e-6).await;
        design.basis.raw(&fit).data.into()
    }

    /// In the data's units.
    pub fn mean_loss(&self, tau: f64, classical: &DVector<f64>) -> f64 {
        let residuals = self.design.regression.residuals(classical.as_slice());
        self.design.unit * total_loss(&residuals, tau) / residuals.len() as f64
    }

    /// Under the default prior for σ, wild responses are first pulled in, and the priors scaled by what remains.
    pub fn posterior(&self, tau: f64, classical: &DVector<f64>) -> Posterior {
        let residuals = self.design.regression.residuals(classical.as_slice());
        let fence = self.fence(classical);
        let fenced = fence.as_ref().map(|fence| fence.apply(&self.design, &residuals));
        let design = fenced.as_ref().unwrap_or(&self.design);
        let mean_loss = total_loss(&design.regression.residuals(classical.as_slice()), tau) / residuals.len() as f64;
        let coefficient_prior = priors::coefficients(self.cx, tau, design.unit * sd(&design.regression.y));
        let scale_prior = priors::scale(self.cx, design.unit * mean_loss);
        let model = Model::new(design, tau, classical, coefficient_prior, scale_prior);
        Posterior { model, coefficient_prior, scale_prior, fence }
    }

    pub fn fence(&self, classical: &DVector<f64>) -> Option<Fence> {
        let is_default = self.cx.settings.text("sigma.prior") == "auto";
        if is_default { Fence::find(&self.design.regression.residuals(classical.as_slice())) } else { None }
    }

    pub fn tie(&self, classical: &DVector<f64>) -> Option<Tie> {
        Tie::find(&self.design.regression.residuals(classical.as_slice()), classical.len())
    }

    pub async fn runs(&self, effort: Effort) -> Outcome<Vec<Run>> {
        let design = &self.design;
        let settings = &self.cx.settings;
        let mut runs = Vec::new();
        let share = (self.sampler_runs().max(1) as f64).recip();
        let mut progress = 0.0;
        for &tau in &self.taus {
            let classical = self.classical(tau).await;
            let is_wanted = effort.bootstrap && (settings.shows("classical") || methods::shows_sampler(settings));
            let bootstraps = if is_wanted { self.bootstraps(tau, &classical).await.to_vec() } else { Vec::new() };
            for method in Method::shown(&methods::ALL, settings) {
                match (method.fit, effort.plan) {
                    (Route::Classical, _) => {
                        runs.push(self.run(&method.estimator, tau, &classical, bootstraps.clone()))
                    }
                    (Route::Sampler(start), Some(plan)) => {
                        let model = self.posterior(tau, &classical).model;
                        let mut run =
                            self.sample(&method.estimator, start, &model, plan, (progress, progress + share)).await?;
                        run.adjusted = run.sandwich.iter().chain(&bootstraps).cloned().collect();
                        // The sandwich needs a density at the line. On a tie it shrinks to nothing.
                        if self.tie(&classical).is_some() {
                            run.adjusted.extend(run.raw.clone());
                        }
                        runs.push(run);
                        progress += share;
                    }
                    _ => {}
                }
            }
        }
        if settings.shows("ols") {
            runs.push(self.run(
                &methods::LEAST_SQUARES.estimator,
                f64::NAN,
                &design.least_squares,
                vec![design.least_squares_fit()],
            ));
        }
        Ok(runs)
    }

    /// `fit` is in the design's basis.
    fn run(&self, estimator: &'static Estimator, tau: f64, fit: &DVector<f64>, raw: Vec<Uncertain>) -> Run {
        let (key, name) = match self.taus.len() > 1 && tau.is_finite() {
            true => (format!("{}@{tau}", estimator.id), msg!("series.at-tau", estimator.name(), tau)),
            false => (estimator.id.to_owned(), estimator.name()),
        };
        let residuals = self.design.regression.residuals(fit.as_slice());
        Run {
            estimator,
            tau,
            key,
            name,
            coefficients: self.design.basis.raw(fit).data.into(),
            adjusted: raw.clone(),
            raw,
            sandwich: None,
            sigma: None,
            series: Vec::new(),
            residuals: residuals.iter().map(|r| r * self.design.unit).collect(),
        }
    }

    async fn sample(
        &self,
        estimator: &'static Estimator,
        start: Start,
        model: &Model,
        plan: Plan,
        progress: (f64, f64),
    ) -> Outcome<Run> {
        let cx = self.cx;
        let size = model.size();
        let start =
            |index| start(State::dispersed(model, cx.streams.fast(Purpose::Chain, index)), &cx.settings, plan.warmup);
        let mut series = chains::run(cx, plan, (size + 1, model.regression.x.len()), progress, start).await;
        let sigma = series[size].mean_and_sd();
        let mut scatter = Scatter::new(size);
        // Each draw goes into the covariance as δ, and is then turned into raw coefficients where it lies.
        let mut delta = DVector::zeros(size);
        let mut raw = DVector::zeros(size);
        for chain in 0..plan.chains {
            for iteration in 0..plan.warmup + plan.draws {
                delta
                    .as_mut_slice()
                    .iter_mut()
                    .zip(&series)
                    .for_each(|(value, series)| *value = series.chains[chain][iteration]);
                if iteration >= plan.warmup {
                    scatter.add(delta.as_slice());
                }
                model.basis.matrix.mul_to(&delta, &mut raw);
                (0..size).for_each(|j| series[j].chains[chain][iteration] = model.basis.origin[j] + raw[j]);
            }
            cx.pace.breathe().await;
        }
        let posterior =
            Uncertain { basis: model.basis.clone(), centre: scatter.mean.clone(), covariance: scatter.covariance() };
        if !posterior.covariance.iter().all(|entry| entry.is_finite()) {
            let reset = [("beta.prior", "auto"), ("sigma.prior", "auto")];
            return Err(note!("bad-setting.prior-scale")
                .beside("beta.prior")
                .offer(msg!("preset.scaled-priors"), &reset));
        }
        series.truncate(size + usize::from(model.estimates_sigma()));
        let sandwich = Some(model.adjusted(&posterior, sigma.0));
        let sigma = model.estimates_sigma().then_some(sigma);
        Ok(Run {
            sandwich,
            sigma,
            series,
            ..self.run(estimator, model.tau, &model.in_design.raw(&posterior.centre), vec![posterior])
        })
    }

    /// The key and the name of coefficient `index` or, past the last, of σ.
    pub fn parameter(&self, index: usize) -> (String, Message) {
        match index {
            0 => ("b0".to_owned(), msg!("parameter.intercept")),
            _ if index == self.cx.data.columns.len() => ("sigma".to_owned(), msg!("parameter.sigma")),
            _ => (format!("b{index}"), msg!("parameter.slope", self.cx.data.names[index - 1].as_str())),
        }
    }

    pub fn traced<'r>(&self, run: &'r Run) -> Vec<Traced<'r>> {
        let trace = |(index, series)| {
            let (parameter, parameter_name) = self.parameter(index);
            Traced {
                run: run.key.clone(),
                parameter,
                run_name: run.name.clone(),
                parameter_name,
                pen: run.estimator.pen,
                series,
            }
        };
        run.series.iter().enumerate().map(trace).collect()
    }

    /// The coefficient that the figures show: the named predictor's, else the first's, else the intercept.
    pub fn focus(&self) -> usize {
        let predictors = &self.cx.data.names[..self.cx.data.predictors().len()];
        let named = predictors.iter().position(|name| name == self.cx.settings.text("focus"));
        named.map_or(predictors.len().min(1), |place| place + 1)
    }
}
