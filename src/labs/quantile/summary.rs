//! Each shown estimator at each τ, fitted. The tables, the figures, a study's trials and the saved draws all read these.

use std::rc::Rc;

use nalgebra::DVector;

use super::keys::{BETA_PRIOR, Intervals, LEVEL, SLOPE_PRIOR};
use super::methods::{self, CLASSICAL, LEAST_SQUARES, METHODS, Route};
use super::regressor::Regressor;
use super::sampling::{Sampled, sample};
use crate::estimators::quantile::design::Covariance;
use crate::fitting::Method;
use crate::fitting::chains::{ChainPlan, Trace};
use crate::part::{Inference, Part};
use crate::report::{SeriesId, Variant};
use crate::setting::{Estimator, Parameter};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::sample::MeanAndSd;
use crate::stats::vector::dot;
use crate::text::Outcome;

/// How much of the fitting to do.
#[derive(Clone, Copy)]
pub struct Effort {
    /// With `None`, the classical fit stands in for the samplers.
    pub plan: Option<ChainPlan>,
    pub bootstrap: bool,
    /// The share of the work that is left which this will take.
    pub share: f64,
}

/// The SD of a combination of coefficients is the widest that these give. NaN if there are none.
#[derive(Clone, Default)]
pub struct Spread(Vec<Covariance>);

/// One estimator at one τ.
pub struct FitAtTau {
    pub estimator: &'static Estimator,
    pub series: SeriesId,
    /// This is NaN for least squares.
    pub tau: f64,
    pub coefficients: Vec<f64>,
    pub truth: Option<Vec<f64>>,
    /// The posterior's, or for the others the only one.
    pub raw: Spread,
    pub sandwich: Option<Spread>,
    /// The spread that the default interval is made from.
    pub adjusted: Spread,
    /// How many SDs make half an interval.
    pub critical: f64,
    /// These take the place of the coefficients' intervals, where they are asked for.
    pub rank_intervals: Vec<Interval>,
    /// For each coefficient of the classical fit, the test that it is 0.
    pub p_values: Vec<f64>,
    /// The posterior's, where σ is estimated.
    pub sigma: Option<MeanAndSd>,
    pub traces: Vec<Trace>,
    /// The residuals are in the data's units.
    pub residuals: Vec<f64>,
}

impl Spread {
    pub fn sd(&self, row: &[f64]) -> f64 {
        self.0.iter().map(|covariance| covariance.sd(row)).fold(f64::NAN, f64::max)
    }
}

impl FitAtTau {
    /// The row that picks out one coefficient.
    pub fn unit_row(&self, index: usize) -> Vec<f64> {
        (0..self.coefficients.len()).map(|j| f64::from(j == index)).collect()
    }

    pub fn at(&self, row: &[f64]) -> f64 {
        dot(row, &self.coefficients)
    }

    pub fn interval(&self, spread: &Spread, row: &[f64]) -> Interval {
        Interval::around(self.at(row), self.reach(spread, row))
    }

    pub fn coefficient_interval(&self, spread: &Spread, index: usize) -> Interval {
        self.rank_intervals.get(index).copied().unwrap_or_else(|| self.interval(spread, &self.unit_row(index)))
    }

    /// The two-sided p-values, given the distribution function of an estimate over its standard error.
    pub fn test_coefficients(&self, cdf: impl Fn(f64) -> f64) -> Vec<f64> {
        let test = |(index, estimate): (usize, &f64)| {
            let ratio = estimate.abs() / self.adjusted.sd(&self.unit_row(index));
            if ratio.is_finite() { 2.0 * cdf(-ratio) } else { f64::NAN }
        };
        self.coefficients.iter().enumerate().map(test).collect()
    }

    /// Half the interval's width.
    pub fn reach(&self, spread: &Spread, row: &[f64]) -> f64 {
        self.critical * spread.sd(row)
    }

    pub fn spread(&self, kind: Intervals) -> &Spread {
        match kind {
            Intervals::Adjusted => &self.adjusted,
            Intervals::Raw => &self.raw,
        }
    }

    pub fn true_coefficient(&self, index: usize) -> Option<f64> {
        self.truth.as_ref().map(|truth| truth[index])
    }

    pub fn trace(&self, parameter: Parameter) -> Option<&Trace> {
        self.traces.iter().find(|trace| trace.parameter == parameter)
    }
}

pub fn all_traces(runs: &[FitAtTau]) -> Vec<Trace> {
    runs.iter().flat_map(|run| run.traces.iter().cloned()).collect()
}

impl Regressor<'_> {
    /// Least squares alone does not.
    pub fn fits_quantiles(&self) -> bool {
        self.cx.settings.shows(&CLASSICAL) || methods::shows_sampler(&self.cx.settings)
    }

    pub fn least_squares(&self) -> FitAtTau {
        self.run(&LEAST_SQUARES, f64::NAN, &self.design.least_squares, vec![self.design.least_squares_covariance()])
    }

    pub async fn runs(&self, effort: Effort) -> Outcome<Vec<FitAtTau>> {
        let settings = &self.cx.settings;
        let needs_bootstrap = effort.bootstrap && methods::needs_bootstrap(settings);
        let mut stages = Stages::new(self, effort.share);
        let mut runs = Vec::new();
        for &tau in &self.taus {
            stages.begin(Stages::BOOTSTRAP);
            let classical = self.classical(tau).await;
            let bootstrap =
                if needs_bootstrap { self.bootstrap(tau, &classical).await } else { self.known_bootstrap(tau) };
            if effort.plan.is_none() && methods::shows_sampler(settings) && !settings.shows(&CLASSICAL) {
                runs.push(self.run(&CLASSICAL, tau, &classical, Vec::new()));
            }
            for method in Method::shown(METHODS, settings) {
                match (method.fit, effort.plan) {
                    (Route::Classical, _) if methods::has_errors_as_in_r(settings) => {
                        runs.push(Inference::run(self.run_as_in_r(tau, &classical)).await?);
                    }
                    (Route::Classical, _) => {
                        let run = self.run(method.estimator, tau, &classical, bootstrap.covariances.clone());
                        runs.push(FitAtTau { p_values: run.test_coefficients(normal::cdf), ..run });
                    }
                    (Route::Sampler(start), Some(plan)) => {
                        stages.begin(Stages::SAMPLER);
                        let model = self.posterior(tau, &classical).model;
                        let sampled = sample(self.cx, start, &model, plan).await?;
                        // The default priors only keep the posterior proper, and must not make it look surer.
                        let is_informed = self.cx.get(&BETA_PRIOR).is_some() || self.cx.get(&SLOPE_PRIOR).is_some();
                        let informed = |own: &Covariance| if is_informed { model.with_prior(own) } else { own.clone() };
                        let bootstraps = bootstrap.covariances.iter().map(informed).collect();
                        let is_tied = self.tie(&classical).is_some();
                        runs.push(self.sampler_run(method.estimator, tau, sampled, bootstraps, is_tied));
                    }
                    _ => {}
                }
            }
        }
        if settings.shows(&LEAST_SQUARES) {
            runs.push(self.least_squares());
        }
        Ok(runs)
    }

    /// `fit` is in the design's basis.
    pub fn run(
        &self,
        estimator: &'static Estimator,
        tau: f64,
        fit: &DVector<f64>,
        covariances: Vec<Covariance>,
    ) -> FitAtTau {
        let is_one_of_several = self.taus.len() > 1 && tau.is_finite();
        FitAtTau {
            estimator,
            series: SeriesId::new(estimator, if is_one_of_several { Variant::Tau(tau) } else { Variant::Only }),
            tau,
            coefficients: self.raw(fit),
            truth: self.true_coefficients(tau),
            raw: Spread(covariances.clone()),
            sandwich: None,
            adjusted: Spread(covariances),
            critical: normal::critical(self.cx.get(&LEVEL)),
            rank_intervals: Vec::new(),
            p_values: Vec::new(),
            sigma: None,
            traces: Vec::new(),
            residuals: self.residuals(fit),
        }
    }

    fn sampler_run(
        &self,
        estimator: &'static Estimator,
        tau: f64,
        sampled: Sampled,
        bootstraps: Vec<Covariance>,
        is_tied: bool,
    ) -> FitAtTau {
        let mut adjusted = bootstraps;
        adjusted.push(sampled.sandwich.clone());
        // The sandwich needs a density at the line. On a tie it shrinks to nothing.
        if is_tied {
            adjusted.push(sampled.posterior.clone());
        }
        let mut run = self.run(estimator, tau, &sampled.mean, vec![sampled.posterior]);
        run.sandwich = Some(Spread(vec![sampled.sandwich]));
        run.adjusted = Spread(adjusted);
        run.sigma = sampled.sigma.as_ref().map(|draws| draws.mean_and_sd());
        let coefficients = (0..).map(Parameter::Coefficient).zip(sampled.coefficients);
        for (parameter, draws) in coefficients.chain(sampled.sigma.map(|draws| (Parameter::Sigma, draws))) {
            let series = run.series.clone();
            run.traces.push(Trace {
                series,
                pen: estimator.pen,
                parameter,
                parameter_name: self.covariates().name(parameter),
                draws: Rc::new(draws),
            });
        }
        run
    }
}

/// Shares the progress out among the bootstraps and the samplers, by what each usually costs.
struct Stages<'a> {
    regressor: &'a Regressor<'a>,
    cost_left: f64,
}

impl<'a> Stages<'a> {
    const BOOTSTRAP: f64 = 1.0;
    const SAMPLER: f64 = 5.0;

    fn new(regressor: &'a Regressor<'a>, share: f64) -> Self {
        let cost = Self::BOOTSTRAP * regressor.taus.len() as f64 + Self::SAMPLER * regressor.sampler_runs() as f64;
        Self { regressor, cost_left: cost / share }
    }

    fn begin(&mut self, cost: f64) {
        self.regressor.cx.pace.begin_stage(cost / self.cost_left);
        self.cost_left -= cost;
    }
}
