//! Running chains and keeping their draws, for both Bayesian labs.

use std::rc::Rc;

use super::Context;
use crate::figure::Pen;
use crate::report::SeriesId;
use crate::report::csv::{Csv, number_cell};
use crate::setting::{Key, Parameter, Quantity, Settings};
use crate::stats::chain::Chain;
use crate::stats::sample::MeanAndSd;
use crate::text::{Message, Outcome};
use crate::{cache_key, note};

/// Eight bytes each, so 160 MB.
const MOST_NUMBERS: usize = 20_000_000;
pub const MOST_DRAWS: usize = 100_000;

pub static CHAINS: Key<usize> = Key::count("chains", "4", Quantity::count(1.0, 8.0).within(1.0, 16.0)).folded();
pub static DRAWS: Key<usize> =
    Key::count("draws", "2500", Quantity::count(50.0, 20_000.0).within(10.0, MOST_DRAWS as f64)).folded();
pub static WARMUP: Key<usize> =
    Key::count("warmup", "1000", Quantity::count(0.0, 5000.0).within(0.0, MOST_DRAWS as f64)).folded();

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChainPlan {
    pub chains: usize,
    pub warmup: usize,
    pub draws: usize,
}

/// Every iteration of every chain of one parameter, warm-up included.
#[derive(Clone)]
pub struct Draws {
    pub chains: Vec<Vec<f64>>,
    pub warmup: usize,
}

/// One parameter of one sampler's run.
#[derive(Clone)]
pub struct Trace {
    pub series: SeriesId,
    pub pen: Pen,
    pub parameter: Parameter,
    pub parameter_name: Message,
    pub draws: Rc<Draws>,
}

impl ChainPlan {
    /// `traces` is how many parameters all the scene's runs keep between them.
    pub fn new(settings: &Settings, traces: usize) -> Outcome<Self> {
        let plan = Self { chains: settings.get(&CHAINS), warmup: settings.get(&WARMUP), draws: settings.get(&DRAWS) };
        match plan.iterations().saturating_mul(traces) {
            0..=MOST_NUMBERS => Ok(plan),
            numbers => Err(note!("too-large.draws", numbers, MOST_NUMBERS).beside(&DRAWS)),
        }
    }

    pub fn length(self) -> usize {
        self.warmup + self.draws
    }

    pub fn iterations(self) -> usize {
        self.chains * self.length()
    }

    /// A run of about this many iterations in all, to answer with while a slider moves. `None` if this one will do.
    pub fn shortened(self, iterations: usize) -> Option<Self> {
        let each = (iterations / self.chains).max(12);
        let short = Self { chains: self.chains, warmup: each / 4, draws: each - each / 4 };
        (self.iterations() > 2 * iterations).then_some(short)
    }

    /// Runs chains of so many `parameters`, whose iterations each go over about `cost` numbers.
    pub async fn run<'a>(
        self,
        cx: &Context,
        parameters: usize,
        cost: usize,
        start: impl Fn(usize) -> Box<dyn Chain + 'a>,
    ) -> Vec<Draws> {
        let batch = (20_000 / cost).max(1);
        let mut all = vec![Draws { chains: Vec::new(), warmup: self.warmup }; parameters];
        for index in 0..self.chains {
            let mut chain = start(index);
            let mut rows = vec![0.0; self.length() * parameters];
            for (done, block) in rows.chunks_mut(batch * parameters).enumerate() {
                for row in block.chunks_exact_mut(parameters) {
                    chain.advance();
                    chain.read(row);
                }
                cx.pace.advance_to((index * self.length() + done * batch) as f64 / self.iterations() as f64);
                cx.pace.yield_if_due().await;
            }
            for (parameter, draws) in all.iter_mut().enumerate() {
                draws.chains.push(rows.iter().skip(parameter).step_by(parameters).copied().collect());
            }
        }
        all
    }
}

impl Draws {
    pub fn kept(&self) -> Vec<&[f64]> {
        self.chains.iter().map(|chain| &chain[self.warmup..]).collect()
    }

    pub fn pooled(&self) -> Vec<f64> {
        self.kept().concat()
    }

    pub fn mean_and_sd(&self) -> MeanAndSd {
        MeanAndSd::of(&self.pooled())
    }
}

cache_key!(struct FullRun { settings: Rc<Settings> } -> Vec<Trace>);

/// Keeps a full run, so that saving its draws need not repeat it.
pub fn keep(cx: &Context, traces: &[Trace]) {
    cx.data.last_draws.keep(FullRun { settings: Rc::clone(&cx.settings) }, traces.to_vec());
}

/// One row an iteration, with the warm-up marked. `rerun` is for a worker that no longer has the draws.
pub async fn csv(cx: &Context, rerun: impl Future<Output = Outcome<Vec<Trace>>>) -> Outcome<String> {
    let traces = match cx.data.last_draws.peek(&FullRun { settings: Rc::clone(&cx.settings) }) {
        Some(kept) => kept,
        None => Rc::new(rerun.await?),
    };
    let Draws { chains, warmup } = &*traces.first().ok_or_else(|| note!("bad-setting.no-sampler"))?.draws;
    let names = traces.iter().map(|trace| format!("{}.{}", trace.series, trace.parameter));
    let mut file = Csv::new(["chain", "iteration", "warmup"].map(str::to_owned).into_iter().chain(names));
    cx.pace.begin_stage(1.0);
    for (chain, iterations) in chains.iter().enumerate() {
        for iteration in 0..iterations.len() {
            let place = [chain + 1, iteration + 1, usize::from(iteration < *warmup)].map(|number| number.to_string());
            let values = traces.iter().map(|trace| number_cell(trace.draws.chains[chain][iteration]));
            file.row(place.into_iter().chain(values));
            if iteration % 100 == 0 {
                cx.pace.advance_to((chain as f64 + iteration as f64 / iterations.len() as f64) / chains.len() as f64);
                cx.pace.yield_if_due().await;
            }
        }
    }
    Ok(file.finish())
}
