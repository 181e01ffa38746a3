//! Fitting each shown estimator at each τ.

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::methods::{self, Route, Start};
use super::{priors, taus};
use crate::estimators::quantile::classical::{Solver, bootstrap_size, resample};
use crate::estimators::quantile::design::{Design, Redundant, Regression, Scatter, Uncertain};
use crate::estimators::quantile::model::{Model, State};
use crate::labs::chains::{self, Plan, Series, Traced};
use crate::labs::{Context, Estimator, Method};
use crate::stats::random::Purpose;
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
    /// The posterior, or for the classical fit the bootstrap.
    pub raw: Uncertain,
    pub sandwich: Option<Uncertain>,
    /// The classical fit's bootstrap, where too few points lie beyond the line to trust the sandwich.
    fallback: Option<Uncertain>,
    /// The posterior mean and SD, where σ is estimated.
    pub sigma: Option<(f64, f64)>,
    /// The raw coefficients, then σ if it is estimated.
    pub series: Vec<Series>,
    /// In the data's units.
    pub residuals: Vec<f64>,
}

impl Run {
    pub fn adjusted(&self) -> &Uncertain {
        self.fallback.as_ref().or(self.sandwich.as_ref()).unwrap_or(&self.raw)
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
    let (x, y) = (if others.is_empty() { "none".to_owned() } else { others.join(",") }, &cx.data.names[names.len()]);
    error.beside("x").offer(msg!("fix.leave-out", names[column].as_str()), &[("x", &x), ("y", y)])
}

impl<'a> Problem<'a> {
    pub fn new(cx: &'a Context) -> Outcome<Self> {
        let (n, p) = (cx.data.values().len(), cx.data.columns.len());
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
        let (key, design) = (format!("classical {tau}"), &self.design);
        match self.cx.data.memo.peek(&key) {
            Some(known) => known,
            None => {
                self.cx.data.memo.keep(&key, self.minimise(&design.regression, tau, &design.least_squares, 1e-10).await)
            }
        }
    }

    /// The classical fit on a thinned table, where that is accurate enough for a picture.
    pub async fn sketch(&self, tau: f64) -> Vec<f64> {
        let (design, rng) = (&self.design, &mut self.cx.streams.fast(Purpose::Bootstrap, 1));
        let thinned = (design.regression.y.len() > 20_000).then(|| resample(&design.regression, 20_000, rng)).flatten();
        let fit = self.minimise(thinned.as_ref().unwrap_or(&design.regression), tau, &design.least_squares, 1e-6).await;
        design.basis.raw(&fit).data.into()
    }

    /// In the data's units.
    pub fn mean_loss(&self, tau: f64, classical: &DVector<f64>) -> f64 {
        let residuals = self.design.regression.residuals(classical.as_slice());
        self.design.unit * total_loss(&residuals, tau) / residuals.len() as f64
    }

    async fn bootstrap(&self, tau: f64, classical: &DVector<f64>) -> DMatrix<f64> {
        let (regression, resamples) = (&self.design.regression, self.cx.settings.count("classical.resamples"));
        let key = format!("bootstrap {tau} {resamples} {:?}", self.cx.streams);
        if let Some(known) = self.cx.data.memo.peek::<DMatrix<f64>>(&key) {
            return (*known).clone();
        }
        let (size, mut fits) = (bootstrap_size(regression, tau), Scatter::new(classical.len()));
        let rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 0);
        for _ in 0..resamples {
            if let Some(drawn) = resample(regression, size, rng) {
                fits.add(self.minimise(&drawn, tau, classical, 1e-4).await.as_slice());
            }
        }
        (*self.cx.data.memo.keep(&key, fits.covariance() * (size as f64 / regression.y.len() as f64))).clone()
    }

    pub async fn runs(&self, effort: Effort) -> Outcome<Vec<Run>> {
        let (design, settings, mut runs) = (&self.design, &self.cx.settings, Vec::new());
        let (share, mut progress) = ((self.sampler_runs().max(1) as f64).recip(), 0.0);
        for &tau in &self.taus {
            let classical = self.classical(tau).await;
            let is_wanted = settings.shows("classical") || (self.is_extreme(tau) && methods::shows_sampler(settings));
            let covariance = match effort.bootstrap && is_wanted {
                true => self.bootstrap(tau, &classical).await,
                false => DMatrix::repeat(classical.len(), classical.len(), f64::NAN),
            };
            let bootstrap = Uncertain { basis: design.basis.clone(), centre: (*classical).clone(), covariance };
            for method in Method::shown(&methods::ALL, settings) {
                match (method.fit, effort.plan) {
                    (Route::Classical, _) => {
                        runs.push(self.run(&method.estimator, tau, bootstrap.clone(), &design.regression))
                    }
                    (Route::Sampler(start), Some(plan)) => {
                        let scale_prior = priors::scale(self.cx, self.mean_loss(tau, &classical));
                        let model =
                            Model::new(design, tau, &classical, priors::coefficients(self.cx, tau), scale_prior);
                        let run =
                            self.sample(&method.estimator, start, &model, plan, (progress, progress + share)).await?;
                        runs.push(Run { fallback: self.is_extreme(tau).then(|| bootstrap.clone()), ..run });
                        progress += share;
                    }
                    _ => {}
                }
            }
        }
        let least_squares =
            || self.run(&methods::LEAST_SQUARES.estimator, f64::NAN, design.least_squares_fit(), &design.regression);
        runs.extend(settings.shows("ols").then(least_squares));
        Ok(runs)
    }

    /// `regression` is in the basis of `raw`.
    fn run(&self, estimator: &'static Estimator, tau: f64, raw: Uncertain, regression: &Regression) -> Run {
        let (key, name) = match self.taus.len() > 1 && tau.is_finite() {
            true => (format!("{}@{tau}", estimator.id), msg!("series.at-tau", estimator.name(), tau)),
            false => (estimator.id.to_owned(), estimator.name()),
        };
        let residuals = regression.residuals(raw.centre.as_slice()).iter().map(|r| r * self.design.unit).collect();
        let coefficients = raw.basis.raw(&raw.centre).data.into();
        Run {
            estimator,
            tau,
            key,
            name,
            coefficients,
            raw,
            sandwich: None,
            fallback: None,
            sigma: None,
            series: Vec::new(),
            residuals,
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
        let (cx, size) = (self.cx, model.size());
        let start =
            |index| start(State::dispersed(model, cx.streams.fast(Purpose::Chain, index)), &cx.settings, plan.warmup);
        let mut series = chains::run(cx, plan, (size + 1, model.regression.x.len()), progress, start).await;
        let (sigma, mut scatter) = (series[size].mean_and_sd(), Scatter::new(size));
        // Each draw goes into the covariance as δ, and is then turned into raw coefficients where it lies.
        let (mut delta, mut raw) = (DVector::zeros(size), DVector::zeros(size));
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
        let (sandwich, sigma) = (Some(model.adjusted(&posterior, sigma.0)), model.estimates_sigma().then_some(sigma));
        Ok(Run { sandwich, sigma, series, ..self.run(estimator, model.tau, posterior, &model.regression) })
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
