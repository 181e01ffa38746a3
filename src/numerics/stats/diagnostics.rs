//! Rank-normalised split R̂, effective sample sizes and Monte Carlo error, as in Vehtari et al. (2021).
//! A value that the draws do not define is `None`.

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};

use super::normal;
use super::order::{sort_key, sorted};
use super::sample::{mean, quantile, sd, variance};

pub const MOST_RHAT: f64 = 1.01;
pub const LEAST_ESS: f64 = 400.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Diagnostics {
    pub rhat: Option<f64>,
    pub ess_bulk: Option<f64>,
    pub ess_tail: Option<f64>,
    pub mcse: Option<f64>,
}

impl Diagnostics {
    /// There must be one chain or more, all of equal length.
    pub fn of(chains: &[&[f64]]) -> Self {
        let half = chains[0].len() / 2;
        if half < 3 {
            return Self::default();
        }
        let pooled = sorted(&chains.concat());
        let draws = split(chains);
        let transformed = |f: &dyn Fn(f64) -> f64| draws.iter().map(|&draw| f(draw)).collect::<Vec<_>>();

        let scores = NormalScores::new(draws.len());
        let median = quantile(&pooled, 0.5);
        let bulk = scores.of(&draws);
        let folded = scores.of(&transformed(&|draw| (draw - median).abs()));
        let lags = Lags::new(half);
        let [low, high] = [0.05, 0.95].map(|p| {
            let cut = quantile(&pooled, p);
            ess(&transformed(&|draw| f64::from(draw <= cut)), &lags)
        });
        Self {
            rhat: rhat(&bulk, half).zip(rhat(&folded, half)).map(|(a, b)| a.max(b)),
            ess_bulk: ess(&bulk, &lags),
            ess_tail: low.zip(high).map(|(a, b)| a.min(b)),
            mcse: Self::mcse(chains),
        }
    }

    /// The Monte Carlo error of the mean.
    pub fn mcse(chains: &[&[f64]]) -> Option<f64> {
        let half = Some(chains[0].len() / 2).filter(|&half| half >= 3)?;
        ess(&split(chains), &Lags::new(half)).map(|ess| sd(&chains.concat()) / ess.sqrt())
    }

    pub fn converged(&self) -> bool {
        let enough = |ess: Option<f64>| ess.is_some_and(|ess| ess >= LEAST_ESS);
        self.rhat.is_some_and(|rhat| rhat <= MOST_RHAT) && enough(self.ess_bulk) && enough(self.ess_tail)
    }
}

/// The classical R̂ of the second halves of the chains, which is quick enough to follow each iteration.
pub fn running_rhat(chains: &[&[f64]]) -> Option<f64> {
    let later: Vec<&[f64]> = chains.iter().map(|chain| &chain[chain.len() / 2..]).collect();
    rhat(&split(&later), Some(later[0].len() / 2).filter(|&half| half >= 2)?)
}

/// The two halves of each chain, end to end. An odd chain loses its middle draw.
fn split(chains: &[&[f64]]) -> Vec<f64> {
    chains
        .iter()
        .flat_map(|chain| [&chain[..chain.len() / 2], &chain[chain.len().div_ceil(2)..]])
        .collect::<Vec<_>>()
        .concat()
}

/// The autocorrelations at lags 0 to `last`, as R's `acf`.
pub fn autocorrelation(chain: &[f64], last: usize) -> Option<Vec<f64>> {
    let covariance = Lags::new(chain.len()).mean_autocovariance(chain);
    (covariance[0] > 0.0).then(|| covariance.iter().take(last + 1).map(|c| c / covariance[0]).collect())
}

/// Blom's normal score for each rank.
struct NormalScores(Vec<f64>);

impl NormalScores {
    fn new(count: usize) -> Self {
        Self((1..=count).map(|rank| Self::score(rank as f64, count)).collect())
    }

    fn score(rank: f64, count: usize) -> f64 {
        normal::quantile((rank - 0.375) / (count as f64 + 0.25))
    }

    /// Ties share their average rank.
    fn of(&self, draws: &[f64]) -> Vec<f64> {
        let mut order: Vec<(i64, u32)> = draws.iter().map(|&draw| sort_key(draw)).zip(0..).collect();
        order.sort_unstable_by_key(|entry| entry.0);
        let mut scores = vec![0.0; draws.len()];
        let mut before = 0;
        for tied in order.chunk_by(|a, b| a.0 == b.0) {
            let rank = before as f64 + (tied.len() + 1) as f64 / 2.0;
            let score = if tied.len() == 1 { self.0[before] } else { Self::score(rank, draws.len()) };
            for entry in tied.iter() {
                scores[entry.1 as usize] = score;
            }
            before += tied.len();
        }
        scores
    }
}

/// Autocovariances of chains of one length, by FFT.
struct Lags {
    length: usize,
    fft: Radix4<f64>,
}

impl Lags {
    fn new(length: usize) -> Self {
        Self { length, fft: Radix4::new((2 * length).next_power_of_two(), FftDirection::Forward) }
    }

    /// The mean over the chains that lie end to end in `draws`.
    fn mean_autocovariance(&self, draws: &[f64]) -> Vec<f64> {
        let size = rustfft::Length::len(&self.fft);
        let [mut power, mut signal] = [(); 2].map(|()| vec![Complex64::ZERO; size]);
        // Two chains share a transform: the real part of the result is the sum of their autocovariances.
        for pair in draws.chunks(2 * self.length) {
            signal.fill(Complex64::ZERO);
            for (chain, axis) in pair.chunks(self.length).zip([Complex64::ONE, Complex64::I]) {
                let centre = mean(chain);
                for (slot, draw) in signal.iter_mut().zip(chain) {
                    *slot += axis * (draw - centre);
                }
            }
            self.fft.process(&mut signal);
            for (sum, wave) in power.iter_mut().zip(&signal) {
                sum.re += wave.norm_sqr();
            }
        }
        self.fft.process(&mut power);
        power[..self.length].iter().map(|sum| sum.re / (size as f64 * draws.len() as f64)).collect()
    }
}

fn variance_between(draws: &[f64], length: usize) -> f64 {
    variance(&draws.chunks(length).map(mean).collect::<Vec<_>>())
}

fn rhat(draws: &[f64], length: usize) -> Option<f64> {
    let within = mean(&draws.chunks(length).map(variance).collect::<Vec<_>>());
    (within > 0.0).then(|| (variance_between(draws, length) / within + 1.0 - 1.0 / length as f64).sqrt())
}

/// Geyer's initial monotone sequence, with Stan's correction at the end of the sum.
fn ess(draws: &[f64], lags: &Lags) -> Option<f64> {
    let length = lags.length;
    let total = draws.len() as f64;
    let covariance = lags.mean_autocovariance(draws);
    let within = covariance[0] * length as f64 / (length - 1) as f64;
    let pooled = covariance[0] + variance_between(draws, length);
    let rho = |lag: usize| if lag == 0 { 1.0 } else { 1.0 - (within - covariance[lag]) / pooled };
    let pair = |lag: usize| rho(lag) + rho(lag + 1);

    let mut lag = 0;
    let mut sum = 0.0;
    let mut ceiling = f64::INFINITY;
    while lag + 5 < length && pair(lag) > 0.0 {
        ceiling = ceiling.min(pair(lag));
        sum += ceiling;
        lag += 2;
    }
    let last = if pair(lag) >= 0.0 { rho(lag) } else { rho(lag).max(0.0) };
    (pooled > 0.0).then(|| total / (2.0 * sum - 1.0 + last).max(1.0 / total.log10()))
}
