//! The inverse lab's settings.

use crate::data::keys::{SIZE, SOURCE, VARIABLE, generating, is_generated};
use crate::estimators::inverse::convolution::Edges;
use crate::fitting::answers::{BETWEEN, SHARE};
use crate::fitting::laws::{LAW, NamedLaw};
use crate::fitting::plugin::{BANDWIDTH, OnlyPlugin};
use crate::fitting::ties::{MASSES, Masses};
use crate::plots::density::BINS;
use crate::setting::{
    DataKind, Group, Key, LARGEST, Parametric, Quantity, SHOW, Scope, Setting, Settings, Tuned, Unit, Words,
};
use crate::stats::interval::Interval;
use crate::text::Message;
use crate::{families, msg, words};

families! {
    pub enum Problem {
        Distribution = "cdf" {},
        Blur = "blur" { width: Quantity::positive(0.005, 0.2).within(1e-4, 10.0).named("width", 0.03) },
        Gravity = "gravity" { depth: Quantity::positive(0.03, 1.0).within(1e-3, 100.0).named("depth", 0.25) },
        Shaw = "shaw" {},
        Integral = "integral" {},
        Deconvolution = "deconvolve" {},
        Own = "own" {},
    }
}

const ERROR_SD: Quantity = Quantity::positive(0.03, 1.0).within(1e-30, 1e30).in_units(Unit::Scale).named("sd", 0.5);

families! {
    pub enum Measurement {
        Normal = "normal" { sd: ERROR_SD },
        Laplace = "laplace" { sd: ERROR_SD },
    }
}

words! {
    pub enum Signal {
        Smooth = "smooth",
        Steps = "steps",
        Spikes = "spikes",
        Drawn = "drawn",
    }
}

words! {
    pub enum Rule {
        Automatic = "auto",
        CrossValidation = "gcv",
        Discrepancy = "discrepancy",
        Corner = "lcurve",
        Best = "best",
    }
}

words! {
    pub enum Order {
        Values = "0",
        Slopes = "1",
        Bends = "2",
    }
}

words!(impl Edges { Zero = "zero", Mirror = "mirror" });

impl Rule {
    pub fn name(self) -> Message {
        msg!(format!("word.{}", self.word()))
    }
}

const END: Quantity = Quantity::real(-0.6, 0.6).in_units(Unit::Location);

pub static PROBLEM: Key<Problem> =
    Key::family("problem", "cdf").under(Group::Source).replacing_when(Scope::Values, is_other_problem);
pub static MEASUREMENT: Key<Option<Measurement>> = Key::scaled_family("measurement")
    .under(Group::Source)
    .when(is_deconvolution)
    .replacing_when(Scope::Points, |settings, _| is_generated(settings));
pub static SIGNAL: Key<Signal> = generating(Key::choice("signal")).when(generates_signal).watched_on("truth");
pub static HEIGHTS: Key<Vec<f64>> =
    generating(Key::list("signal.heights", "0,1,0", Quantity::real(0.0, 1.0).within(-1e6, 1e6), 400))
        .when(|settings| generates_signal(settings) && settings.get(&SIGNAL) == Signal::Drawn);
/// As a share of the root mean square of Kx.
pub static NOISE_LEVEL: Key<f64> =
    generating(Key::number("noise.level", "0.01", Quantity::positive(1e-6, 0.3).within(0.0, 10.0)))
        .under(Group::Model)
        .when(generates_signal);
pub static NOISE_SD: Key<Option<f64>> =
    Key::automatic("noise.sd", Quantity::positive(1e-5, 0.3).within(0.0, 1e30).in_units(Unit::Scale))
        .when(|settings| !is_density(settings) && !is_generated(settings));
pub static NOISE: Key<f64> =
    Key::number("noise", "0", Quantity::positive(1e-6, 0.1).within(0.0, 10.0)).when(is_paper).following(Scope::Values);
pub static BANDS: Key<Option<bool>> = Key::automatic_choice("bands").folded();
pub static PROJECT: Key<bool> = Key::flag("project", true).when(is_density);
pub static CELLS: Key<usize> = Key::count("cells", "100", Quantity::count(10.0, 2000.0))
    .folded()
    .when(|settings| is_density(settings) || is_generated(settings));
pub static LOWER: Key<Option<f64>> = Key::automatic("lower", END).folded().when(is_density);
pub static UPPER: Key<Option<f64>> = Key::automatic("upper", END).folded().when(is_density);
pub static EDGES: Key<Option<Edges>> = Key::automatic_choice("edges").folded().when(has_edges);
pub static THINNING: Key<usize> = Key::count("thin", "1", Quantity::count(1.0, 20.0).within(1.0, 1e6))
    .folded()
    .when(|settings| !is_generated(settings) && data_kind(settings) == DataKind::Series)
    .following(Scope::Values);
pub static BASELINE: Key<Option<bool>> = Key::automatic_choice("baseline").folded().when(is_paper);

static OWN_LAW: Key<NamedLaw> = LAW.copied().when(generates_sample);
static OWN_SIZE: Key<usize> = SIZE.defaulting("100").when(generates_sample);
static OWN_VARIABLE: Key<String> =
    VARIABLE.copied().when(|settings| !is_generated(settings) && data_kind(settings) != DataKind::Matrix);
static SHOWN: Key<String> = SHOW.defaulting("tsvd");
static OWN_BETWEEN: Key<Option<Interval>> = BETWEEN.copied().when(is_density);
static OWN_SHARE: Key<Option<f64>> = SHARE.copied().when(is_density);
static OWN_MASSES: Key<Masses> = MASSES.copied().when(|settings| is_density(settings) && !is_generated(settings));
static OWN_BINS: Key<Option<usize>> = BINS.copied().when(is_density);

pub static CUT: Key<Tuned<Rule>> =
    Key::tuned("tsvd.k", Quantity::count(1.0, 2000.0).sliding(0.0, 1.0).in_units(Unit::Scale));
pub static LAMBDA: Key<Tuned<Rule>> =
    Key::tuned("tikhonov.lambda", Quantity::positive(0.001, 0.5).within(0.0, LARGEST).in_units(Unit::Scale));
pub static ORDER: Key<Option<Order>> = Key::automatic_choice("tikhonov.order").offered_as_factor(true);
pub static STEPS: Key<usize> = Key::count("bregman.steps", "50", Quantity::count(1.0, 500.0)).when(is_paper);
/// From 2 on, the iteration diverges.
pub static ALPHA: Key<f64> =
    Key::number("bregman.alpha", "0.8", Quantity::real(0.05, 1.9).within(0.001, 1.99)).when(is_paper);
pub static THRESHOLD: Key<f64> =
    Key::number("bregman.mu", "0.005", Quantity::positive(1e-4, 1.0).within(0.0, 100.0)).when(is_paper);
pub static SPARSITY: Key<f64> =
    Key::number("bregman.sparsity", "100", Quantity::positive(0.1, 1000.0).within(0.0, 1e4))
        .when(|settings| !is_paper(settings));
pub static KERNEL_BANDWIDTH: Key<Tuned<OnlyPlugin>> = Key::tuned("kernel.bw", BANDWIDTH);

/// Besides those of the estimators.
pub const ALL: &[&Setting] = &[
    &SOURCE.setting,
    &PROBLEM.setting,
    &MEASUREMENT.setting,
    &SIGNAL.setting,
    &HEIGHTS.setting,
    &NOISE_LEVEL.setting,
    &OWN_LAW.setting,
    &OWN_SIZE.setting,
    &OWN_VARIABLE.setting,
    &SHOWN.setting,
    &NOISE.setting,
    &NOISE_SD.setting,
    &OWN_BETWEEN.setting,
    &OWN_SHARE.setting,
    &PROJECT.setting,
    &CELLS.setting,
    &BANDS.setting,
    &LOWER.setting,
    &UPPER.setting,
    &EDGES.setting,
    &THINNING.setting,
    &BASELINE.setting,
    &OWN_MASSES.setting,
    &OWN_BINS.setting,
];

pub fn data_kind(settings: &Settings) -> DataKind {
    match settings.get(&PROBLEM) {
        Problem::Distribution {} | Problem::Deconvolution {} => DataKind::Sample,
        Problem::Own {} => DataKind::Matrix,
        _ => DataKind::Series,
    }
}

pub fn is_paper(settings: &Settings) -> bool {
    settings.get(&PROBLEM) == Problem::Distribution {}
}

pub fn is_deconvolution(settings: &Settings) -> bool {
    settings.get(&PROBLEM) == Problem::Deconvolution {}
}

fn has_edges(settings: &Settings) -> bool {
    match settings.get(&PROBLEM) {
        Problem::Blur { .. } | Problem::Deconvolution {} => true,
        Problem::Integral {} => !is_generated(settings),
        _ => false,
    }
}

/// A generated signal really is 0 beyond its window. A given one goes on, and a density must keep its area.
pub fn edges(settings: &Settings) -> Edges {
    settings.get(&EDGES).unwrap_or(if generates_signal(settings) { Edges::Zero } else { Edges::Mirror })
}

/// How many rows of a given signal are averaged into one cell.
pub fn thinning(settings: &Settings) -> usize {
    if settings.has_effect(&THINNING) { settings.get(&THINNING) } else { 1 }
}

/// A slight measurement error leaves K near the identity, and then only a penalty on differences can smooth. A given
/// signal may lie on a baseline, which a penalty on values would pull down.
pub fn order(settings: &Settings) -> Order {
    settings.get(&ORDER).unwrap_or(match settings.get(&PROBLEM) {
        Problem::Deconvolution {} => Order::Bends,
        Problem::Blur { .. } if edges(settings) == Edges::Mirror => Order::Slopes,
        _ => Order::Values,
    })
}

pub fn is_density(settings: &Settings) -> bool {
    data_kind(settings) == DataKind::Sample
}

fn generates_sample(settings: &Settings) -> bool {
    is_generated(settings) && is_density(settings)
}

fn generates_signal(settings: &Settings) -> bool {
    is_generated(settings) && data_kind(settings) == DataKind::Series
}

/// A wider blur is still the same problem, for which k and λ stay as they are.
fn is_other_problem(settings: &Settings, text: &str) -> bool {
    let next = PROBLEM.read(text).ok().as_ref().and_then(Problem::from_value);
    next.is_none_or(|next| std::mem::discriminant(&next) != std::mem::discriminant(&settings.get(&PROBLEM)))
}
