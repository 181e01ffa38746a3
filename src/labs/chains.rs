//! Running chains, summarising their draws and drawing them, for both Bayesian labs.

use super::report::Table;
use super::setting::{Quantity, Setting};
use super::{Context, Report, Settings};
use crate::estimators::density::kernel::gaussian_preview;
use crate::figure::export::{csv, number_cell, text_cell};
use crate::figure::{Figure, Ink, Mark, Pen, Shape};
use crate::stats::chain::Chain;
use crate::stats::diagnostics::{Diagnostics, LEAST_ESS, MOST_RHAT, autocorrelation};
use crate::stats::numeric::{cumulative, extent, extremes, linspace, thin};
use crate::stats::sample::{mean, sd};
use crate::text::{Message, Outcome};
use crate::{msg, note};

/// Eight bytes each, so 160 MB.
const MOST_NUMBERS: usize = 20_000_000;

pub const fn settings(applies: fn(&Settings) -> bool) -> [Setting; 3] {
    [
        Setting::number("chains", "4", Quantity::count(1.0, 8.0).within(1.0, 16.0)).folded().when(applies),
        Setting::number("draws", "2500", Quantity::count(50.0, 20_000.0).within(10.0, 100_000.0))
            .folded()
            .when(applies),
        Setting::number("warmup", "1000", Quantity::count(0.0, 5000.0).within(0.0, 100_000.0)).folded().when(applies),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub chains: usize,
    pub warmup: usize,
    pub draws: usize,
}

impl Plan {
    /// `series` is how many parameters all the scene's runs keep between them.
    pub fn new(settings: &Settings, series: usize) -> Outcome<Self> {
        let plan =
            Self { chains: settings.count("chains"), warmup: settings.count("warmup"), draws: settings.count("draws") };
        match plan.iterations().saturating_mul(series) {
            0..=MOST_NUMBERS => Ok(plan),
            numbers => Err(note!("too-large.draws", numbers, MOST_NUMBERS).beside("draws")),
        }
    }

    pub fn iterations(self) -> usize {
        self.chains * (self.warmup + self.draws)
    }

    /// A run of about this many iterations in all, to answer with while a slider moves. `None` if this one will do.
    pub fn shortened(self, iterations: usize) -> Option<Self> {
        let each = (iterations / self.chains).max(12);
        (self.iterations() > 2 * iterations).then_some(Self {
            chains: self.chains,
            warmup: each / 4,
            draws: each - each / 4,
        })
    }
}

/// Every iteration of every chain of one parameter, warm-up included.
#[derive(Clone)]
pub struct Series {
    pub chains: Vec<Vec<f64>>,
    pub warmup: usize,
}

/// Runs chains of `size` parameters, whose iterations each go over about `cost` numbers.
/// `progress` is the share of the whole job done before and after.
pub async fn run<'a>(
    cx: &Context,
    plan: Plan,
    (size, cost): (usize, usize),
    progress: (f64, f64),
    start: impl Fn(usize) -> Box<dyn Chain + 'a>,
) -> Vec<Series> {
    let length = plan.warmup + plan.draws;
    let batch = (20_000 / cost).max(1);
    let mut series = vec![Series { chains: Vec::new(), warmup: plan.warmup }; size];
    for index in 0..plan.chains {
        let mut chain = start(index);
        let mut rows = vec![0.0; length * size];
        for (done, block) in rows.chunks_mut(batch * size).enumerate() {
            for row in block.chunks_exact_mut(size) {
                chain.advance();
                chain.read(row);
            }
            let share = (index * length + done * batch) as f64 / plan.iterations() as f64;
            cx.pace.advance_to(progress.0 + share * (progress.1 - progress.0));
            cx.pace.breathe().await;
        }
        for (parameter, series) in series.iter_mut().enumerate() {
            series.chains.push(rows.iter().skip(parameter).step_by(size).copied().collect());
        }
    }
    series
}

impl Series {
    pub fn kept(&self) -> Vec<&[f64]> {
        self.chains.iter().map(|chain| &chain[self.warmup..]).collect()
    }

    pub fn pooled(&self) -> Vec<f64> {
        self.kept().concat()
    }

    pub fn mean_and_sd(&self) -> (f64, f64) {
        let pooled = self.pooled();
        (mean(&pooled), sd(&pooled))
    }
}

/// One parameter of one sampler's run.
pub struct Traced<'a> {
    /// As in `gibbs@0.25`, and `b1`.
    pub run: String,
    pub parameter: String,
    pub run_name: Message,
    pub parameter_name: Message,
    pub pen: Pen,
    pub series: &'a Series,
}

/// Adds the table of diagnostics and their values, and says so if the chains cannot be trusted yet.
pub async fn diagnose(cx: &Context, traced: &[Traced<'_>], report: &mut Report) {
    let mut table =
        Table::new("chains", &["sampler", "parameter", "mean", "sd", "mcse", "rhat", "ess_bulk", "ess_tail"]);
    let mut unconverged: Vec<(&str, Message)> = Vec::new();
    for item in traced {
        let diagnostics = Diagnostics::of(&item.series.kept());
        let (mean, sd) = item.series.mean_and_sd();
        let Diagnostics { rhat, ess_bulk, ess_tail, mcse } = diagnostics;
        let [mcse, rhat, bulk, tail] = [mcse, rhat, ess_bulk, ess_tail].map(|value| value.unwrap_or(f64::NAN));
        for (name, value) in [("mcse", mcse), ("rhat", rhat), ("ess_bulk", bulk), ("ess_tail", tail)] {
            report.value(format!("{}.{}.{name}", item.run, item.parameter), value);
        }
        // Rounded towards failing, so that a number never seems to meet the limit that it misses.
        let rhat = (1000.0 * rhat).ceil() / 1000.0;
        let bulk = bulk.floor();
        let tail = tail.floor();
        let names =
            [item.run_name.clone().into(), item.parameter_name.clone().into(), crate::text::Arg::Measured(mean, sd)];
        table.add(
            Some(item.pen),
            names.into_iter().chain([sd, crate::text::rounded(mcse, 2), rhat, bulk, tail].map(Into::into)).collect(),
        );
        if !diagnostics.converged() && unconverged.iter().all(|(run, _)| *run != item.run) {
            let run = item.run_name.clone();
            let parameter = item.parameter_name.clone();
            let reason = match () {
                _ if rhat > MOST_RHAT => msg!("unconverged.rhat", run, parameter, rhat),
                _ if bulk.min(tail) < LEAST_ESS => msg!("unconverged.ess", run, parameter, bulk.min(tail)),
                _ => msg!("unconverged.stuck", run, parameter),
            };
            unconverged.push((&item.run, reason));
        }
        cx.pace.breathe().await;
    }
    if let Some(runs) = Message::list(unconverged.into_iter().map(|run| run.1)).filter(|_| !report.is_provisional) {
        let more = (4 * cx.settings.count("draws")).min(100_000).to_string();
        report.notice(note!("not-converged", runs).offer(msg!("fix.more-draws"), &[("draws", &more)]));
    }
    report.tables.push(table);
}

/// For one parameter: a trace for each sampler, then densities and autocorrelations.
/// With one sampler those compare its chains; with several, the samplers.
pub fn figures(traced: &[&Traced]) -> Vec<Figure> {
    let Some(first) = traced.first() else { return Vec::new() };
    let compared: Vec<(Message, Pen, Vec<&[f64]>)> = match traced {
        [only] => only
            .series
            .kept()
            .into_iter()
            .enumerate()
            .map(|(i, chain)| (chain_name(i), Pen::series(i).width(1.6), vec![chain]))
            .collect(),
        _ => traced.iter().map(|item| (item.run_name.clone(), item.pen.width(2.0), item.series.kept())).collect(),
    };
    let name = first.parameter_name.clone();
    let mut densities =
        Figure::new(&format!("draws:{}", first.parameter), name.clone(), msg!("axis.derivative.0")).of(name.clone());
    let mut correlations =
        Figure::new(&format!("acf:{}", first.parameter), msg!("axis.lag"), msg!("axis.autocorrelation"))
            .counted()
            .of(name);
    correlations.y.range = (-0.25, 1.05);
    correlations.add(Mark::horizontal(0.0, Pen::DATA.faint(0.8)));
    for (label, pen, chains) in compared {
        let draws = chains.concat();
        let h = 1.06 * sd(&draws) * (draws.len() as f64).powf(-0.2);
        let range = extent(draws.iter().copied()).unwrap_or_default();
        let grid = linspace(range.0, range.1, 100);
        if let Some(curve) = (h > 0.0).then(|| gaussian_preview(&draws, h, &grid)).flatten() {
            densities.add(Mark::line(&grid, &curve(0), pen).named(label.clone()));
        }
        if let Some(values) = autocorrelation(chains[0], 30) {
            correlations
                .add(Mark::line(&linspace(0.0, (values.len() - 1) as f64, values.len()), &values, pen).named(label));
        }
    }
    traced
        .iter()
        .map(|item| trace(item))
        .chain([densities, correlations])
        .map(|figure| Figure { roams: true, ..figure.fitted() })
        .collect()
}

fn chain_name(index: usize) -> Message {
    msg!("series.chain", index + 1)
}

fn trace(item: &Traced) -> Figure {
    const BUCKETS: usize = 450;
    const MEAN_POINTS: usize = 60;
    let Series { chains, warmup } = item.series;
    // Without the τ, so that the figure keeps its place while τ is dragged.
    let id = format!("trace:{}:{}", item.run.split('@').next().unwrap_or_default(), item.parameter);
    let mut figure = Figure::new(&id, msg!("axis.iteration"), item.parameter_name.clone())
        .counted()
        .of(item.parameter_name.clone())
        .of(item.run_name.clone());
    figure.x.range = (0.0, chains[0].len() as f64);
    figure.add(
        Mark::new(Shape::Span(0.0, *warmup as f64), Pen::new(Ink::Muted).opacity(0.16)).named(msg!("series.warmup")),
    );
    let all_iterations = linspace(1.0, chains[0].len() as f64, chains[0].len());
    for (index, chain) in chains.iter().enumerate() {
        // Every so-manyth draw would make a slow chain look like a quick one.
        let (x, y): (Vec<f64>, Vec<f64>) =
            extremes(chain, BUCKETS).into_iter().map(|i| (all_iterations[i], chain[i])).unzip();
        let draws = Mark::line(&x, &y, Pen::series(index).faint(0.55));
        figure.add(Mark { is_minor: true, ..draws.named(chain_name(index)) });
    }
    let x = thin(&all_iterations[*warmup..], MEAN_POINTS);
    // Dashes would be lost in the draws, so it is the running means that tell the chains apart without colour.
    for (index, chain) in chains.iter().enumerate() {
        let sums = thin(&cumulative(&chain[*warmup..]), MEAN_POINTS);
        let y: Vec<f64> = sums.iter().zip(&x).map(|(sum, at)| sum / (at - *warmup as f64)).collect();
        figure.add(Mark::line(&x, &y, Pen::series(index).width(2.2)).named(msg!("series.mean-of", chain_name(index))));
    }
    figure
}

/// One row an iteration, with the warm-up marked.
pub fn draws_csv(traced: &[Traced]) -> Outcome<String> {
    let Series { chains, warmup } = traced.first().ok_or_else(|| note!("bad-setting.no-sampler"))?.series;
    let names = traced.iter().map(|item| text_cell(&format!("{}.{}", item.run, item.parameter)));
    let header = ["chain", "iteration", "warmup"].map(str::to_owned).into_iter().chain(names).collect();
    let row = |chain: usize, iteration: usize| {
        let place = [chain + 1, iteration + 1, usize::from(iteration < *warmup)].map(|number| number.to_string());
        place.into_iter().chain(traced.iter().map(|item| number_cell(item.series.chains[chain][iteration]))).collect()
    };
    let rows = (0..chains.len()).flat_map(|chain| (0..chains[chain].len()).map(move |iteration| (chain, iteration)));
    Ok(csv(std::iter::once(header).chain(rows.map(|(chain, iteration)| row(chain, iteration)))))
}
