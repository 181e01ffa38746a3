//! The inverse lab's settings.

use super::problems::{ProblemName, description, distribution, picture};
use crate::data::keys::{SIZE, SOURCE, VARIABLE, generating, is_generated, is_picture};
use crate::estimators::inverse::convolution::Edges;
use crate::estimators::inverse::picture::MOST_PIXELS;
use crate::fitting::answers::{BETWEEN, SHARE};
use crate::fitting::laws::{LAW, NamedLaw};
use crate::fitting::plugin::{BANDWIDTH, OnlyPlugin};
use crate::fitting::ties::{MASSES, Masses};
use crate::plots::density::BINS;
use crate::setting::{
    Control, DataKind, Group, Key, LARGEST, Parametric, Quantity, SHOW, Scope, Setting, Settings, Tuned, Unit, Words,
};
use crate::stats::interval::Interval;
use crate::text::Message;
use crate::{msg, words};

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
        Morozov = "morozov",
Discrepancy = "discrepancy",
PredictiveRisk = "upre",
        Corner = "lcurve",
        Best = "best",
    }
}

words! {
    pub enum Stop {
        Automatic = "auto",
        Morozov = "morozov",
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

pub static PROBLEM: Key<ProblemName> =
    Key::family("problem", "cdf").under(Group::Source).replacing_when(Scope::Values, is_other_problem);
pub static SIGNAL: Key<Signal> = generating(Key::choice("signal")).when(generates_signal);
/// A drawn signal or, beside given data, the true x.
pub static HEIGHTS: Key<Vec<f64>> =
    generating(Key::optional_list("signal.heights", "", Quantity::real(0.0, 1.0).within(-1e30, 1e30), 5000))
        .when(|settings| {
            takes_truth(settings) || (generates_signal(settings) && settings.get(&SIGNAL) == Signal::Drawn)
        })
        .folded_unless(is_generated)
        .following(Scope::Source);
/// The noise's SD, as a share of the root mean square of Kx.
pub static NOISE_LEVEL: Key<f64> =
    generating(Key::number("noise.level", "0.01", Quantity::positive(1e-6, 0.3).within(0.0, 10.0)))
        .when(|settings| generates_signal(settings) || picture::is_sharp(settings));
pub static NOISE_SD: Key<Option<f64>> =
    Key::automatic("noise.sd", Quantity::positive(1e-5, 0.3).within(0.0, 1e30).in_units(Unit::Scale))
        .under(Group::Source)
        .when(takes_truth);
pub static BANDS: Key<Option<bool>> =
    Key::automatic_choice("bands").under(Group::Question).when(|settings| !is_picture(settings));
pub static PROJECT: Key<bool> = Key::flag("project", true).when(is_density);
pub static CELLS: Key<usize> = Key::count("cells", "100", Quantity::count(10.0, 2000.0))
    .folded()
    .when(|settings| is_density(settings) || (is_generated(settings) && !is_picture(settings)));
/// The unknowns of a pasted matrix may lie in rows of so many cells.
pub static CELLS_ACROSS: Key<Option<f64>> = Key::optional("cells.across", Quantity::count(1.0, 700.0))
    .shown_as(Control::TextBox)
    .under(Group::Source)
    .when(|settings| data_kind(settings) == DataKind::Matrix)
    .offered_as_factor(false)
    .following(Scope::Sheet);
pub static LOWER: Key<Option<f64>> = Key::automatic("lower", END).folded().when(is_density);
pub static UPPER: Key<Option<f64>> = Key::automatic("upper", END).folded().when(is_density);
pub static EDGES: Key<Option<Edges>> =
    Key::automatic_choice("edges").folded().when(|settings| (description(settings).has_edges)(settings));
pub static THINNING: Key<usize> = Key::count("thin", "1", Quantity::count(1.0, 20.0).within(1.0, 1e6))
    .folded()
    .when(|settings| !is_generated(settings) && data_kind(settings) == DataKind::Series)
    .following(Scope::Values);

static OWN_LAW: Key<NamedLaw> = LAW.copied().when(generates_sample);
static OWN_SIZE: Key<usize> = SIZE.defaulting("100").when(generates_sample);
static OWN_VARIABLE: Key<String> =
    VARIABLE.copied().when(|settings| !is_generated(settings) && !data_kind(settings).is_whole_table());
static SHOWN: Key<String> = SHOW.defaulting("tsvd");
static OWN_BETWEEN: Key<Option<Interval>> = BETWEEN.copied().when(is_density);
static OWN_SHARE: Key<Option<f64>> = SHARE.copied().when(is_density);
static OWN_MASSES: Key<Masses> = MASSES.copied().when(|settings| is_density(settings) && !is_generated(settings));
static OWN_BINS: Key<Option<usize>> = BINS.copied().when(is_density);

pub static CUT: Key<Tuned<Rule>> =
    Key::tuned("tsvd.k", Quantity::count(1.0, MOST_PIXELS as f64).sliding(0.0, 1.0).in_units(Unit::Scale));
pub static LAMBDA: Key<Tuned<Rule>> =
    Key::tuned("tikhonov.lambda", Quantity::positive(0.001, 0.5).within(0.0, LARGEST).in_units(Unit::Scale))
        .holding(|settings| is_picture(settings).then(|| ORDER.to(Some(order(settings)))));
pub static ORDER: Key<Option<Order>> = Key::automatic_choice("tikhonov.order").offered_as_factor(true);
pub static SPARSITY: Key<f64> =
    Key::number("bregman.sparsity", "100", Quantity::positive(0.1, 1000.0).within(0.0, 1e4))
        .when(|settings| !distribution::is_chosen(settings));
pub const MOST_CGLS_STEPS: usize = 1000;
pub static CGLS_STEPS: Key<Tuned<Stop>> =
    Key::tuned("cgls.steps", Quantity::count(1.0, MOST_CGLS_STEPS as f64).in_units(Unit::Scale));
pub static TV_LAMBDA: Key<Option<f64>> =
    Key::automatic("tv.lambda", Quantity::positive(0.02, 200.0).in_units(Unit::Scale));
pub static KERNEL_BANDWIDTH: Key<Tuned<OnlyPlugin>> = Key::tuned("kernel.bw", BANDWIDTH);

/// Each problem's own settings come between these two lists, and each estimator brings its own.
pub const BEFORE_PROBLEMS: &[&Setting] = &[&SOURCE.setting, &PROBLEM.setting];
pub const AFTER_PROBLEMS: &[&Setting] = &[
    &SIGNAL.setting,
    &HEIGHTS.setting,
    &NOISE_LEVEL.setting,
    &OWN_LAW.setting,
    &OWN_SIZE.setting,
    &OWN_VARIABLE.setting,
    &SHOWN.setting,
    &NOISE_SD.setting,
    &OWN_BETWEEN.setting,
    &OWN_SHARE.setting,
    &PROJECT.setting,
    &CELLS.setting,
    &CELLS_ACROSS.setting,
    &BANDS.setting,
    &LOWER.setting,
    &UPPER.setting,
    &EDGES.setting,
    &THINNING.setting,
    &OWN_MASSES.setting,
    &OWN_BINS.setting,
];

pub fn data_kind(settings: &Settings) -> DataKind {
    description(settings).data_kind
}

/// A generated signal really is 0 beyond its window. A given one goes on, and a density must keep its area.
pub fn edges(settings: &Settings) -> Edges {
    settings.get(&EDGES).unwrap_or(if generates_signal(settings) { Edges::Zero } else { Edges::Mirror })
}

/// How many rows of a given signal are averaged into one cell.
pub fn thinning(settings: &Settings) -> usize {
    if settings.has_effect(&THINNING) { settings.get(&THINNING) } else { 1 }
}

pub fn order(settings: &Settings) -> Order {
    settings.get(&ORDER).unwrap_or_else(|| (description(settings).default_order)(settings))
}

pub fn is_density(settings: &Settings) -> bool {
    data_kind(settings) == DataKind::Sample
}

/// Whether the data are b as they stand, so that only the user can know x and the noise.
pub fn takes_truth(settings: &Settings) -> bool {
    !is_generated(settings) && !is_density(settings) && !picture::is_sharp(settings)
}

fn generates_sample(settings: &Settings) -> bool {
    is_generated(settings) && is_density(settings)
}

fn generates_signal(settings: &Settings) -> bool {
    is_generated(settings) && data_kind(settings) == DataKind::Series
}

/// A wider blur is still the same problem, for which k and λ stay as they are.
fn is_other_problem(settings: &Settings, text: &str) -> bool {
    let next = PROBLEM.read(text).ok().as_ref().and_then(ProblemName::from_value);
    next.is_none_or(|next| next.place != settings.get(&PROBLEM).place)
}

/// Whether a tomography has a truth or another solution to show beside its first.
pub fn has_several_lattices(settings: &Settings) -> bool {
    let is_lattice = settings.has_effect(&CELLS_ACROSS) && settings.get(&CELLS_ACROSS).is_some();
    is_lattice && (settings.estimators().len() > 1 || !settings.get(&HEIGHTS).is_empty())
}
