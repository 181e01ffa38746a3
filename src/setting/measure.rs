//! What a number says of a fit. Results write it as `ise`, `mu` or `b1.mse`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Words;
use crate::text::Message;
use crate::{msg, words};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Parameter {
    Mu,
    Sigma,
    /// Any further parameter of a Bayesian model, by its [name](Self::named).
    Named([u8; 8]),
    /// The intercept is the 0th.
    Coefficient(usize),
    /// The probability of the range that the scene asks about.
    Probability,
    Quantile,
    /// The quantile at the scene's first setting of the predictors, at its second, and the second less the first.
    Predicted,
    Versus,
    Change,
    /// The next value to be observed.
    Next,
}

words! {
    #[derive(Serialize, Deserialize)]
    pub enum Statistic {
        Sd = "sd",
        AdjustedSd = "adjusted_sd",
        Low = "low",
        High = "high",
        Mcse = "mcse",
        Rhat = "rhat",
        BulkEss = "ess_bulk",
        TailEss = "ess_tail",
        SquaredBias = "bias2",
        Variance = "variance",
        Mse = "mse",
        Ise = "ise",
        L1 = "l1",
        L2 = "l2",
        LInfinity = "linf",
RelativeError = "relative_error",
        Distance = "distance",
        Loss = "loss",
        Coverage = "coverage",
        AdjustedCoverage = "adjusted_coverage",
        SandwichCoverage = "sandwich_coverage",
        Bandwidth = "bw",
        K = "k",
        Lambda = "lambda",
        Area = "area",
        Modes = "modes",
        Below = "below",
        Steps = "steps",
        Accepted = "accepted",
        Residual = "residual",
        Rejection = "rejection",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Measure {
    /// A measure of the fit as a whole.
    Overall(Statistic),
    Estimate(Parameter),
    Of(Parameter, Statistic),
}

impl Parameter {
    /// The name has at most 8 bytes.
    pub const fn named(name: &str) -> Self {
        let mut padded = [0; 8];
        padded.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        Self::Named(padded)
    }

    fn read(text: &str) -> Option<Self> {
        match text {
            "mu" => Some(Self::Mu),
            "sigma" => Some(Self::Sigma),
            "probability" => Some(Self::Probability),
            "quantile" => Some(Self::Quantile),
            "predicted" => Some(Self::Predicted),
            "versus" => Some(Self::Versus),
            "change" => Some(Self::Change),
            _ => match text.strip_prefix('b').and_then(|index| index.parse().ok()) {
                Some(index) => Some(Self::Coefficient(index)),
                None => (text.len() <= 8).then(|| Self::named(text)),
            },
        }
    }

    fn name(self, wording: &str) -> Message {
        match self {
            Self::Coefficient(index) => msg!("measure.coefficient", index),
            _ => msg!(format!("measure.{self}")).in_words_of(wording),
        }
    }
}

impl Statistic {
    /// Whether it says how far an estimate lies from the truth.
    pub fn is_error_from_truth(self) -> bool {
        matches!(self, Self::Ise | Self::L1 | Self::L2 | Self::LInfinity | Self::RelativeError | Self::Distance)
    }
}

impl Measure {
    /// Reads the words of a link.
    pub fn read(text: &str) -> Option<Self> {
        match text.split_once('.') {
            Some((parameter, word)) => Some(Self::Of(Parameter::read(parameter)?, Statistic::from_word(word)?)),
            None => Statistic::from_word(text).map(Self::Overall).or_else(|| Parameter::read(text).map(Self::Estimate)),
        }
    }

    pub fn new(parameter: Option<Parameter>, statistic: Statistic) -> Self {
        parameter.map_or(Self::Overall(statistic), |parameter| Self::Of(parameter, statistic))
    }

    pub fn parameter(self) -> Option<Parameter> {
        match self {
            Self::Overall(_) => None,
            Self::Estimate(parameter) | Self::Of(parameter, _) => Some(parameter),
        }
    }

    pub fn statistic(self) -> Option<Statistic> {
        match self {
            Self::Estimate(_) => None,
            Self::Overall(statistic) | Self::Of(_, statistic) => Some(statistic),
        }
    }

    pub fn name(self, wording: &str) -> Message {
        let named = |statistic: Statistic| msg!(format!("measure.{}", statistic.word())).in_words_of(wording);
        match self {
            Self::Overall(statistic) => named(statistic),
            Self::Estimate(parameter) => parameter.name(wording),
            Self::Of(parameter, statistic) => msg!("measure.of", parameter.name(wording), named(statistic)),
        }
    }

    pub fn is_error_from_truth(self) -> bool {
        self.statistic().is_some_and(Statistic::is_error_from_truth)
    }

    pub fn is_coverage(self) -> bool {
        use Statistic::{AdjustedCoverage, Coverage, SandwichCoverage};
        matches!(self.statistic(), Some(Coverage | AdjustedCoverage | SandwichCoverage))
    }

    /// Whether it falls as a power of n, and so has a rate.
    pub fn has_rate(self) -> bool {
        use Statistic::{Bandwidth, Distance, Ise, L1, L2, LInfinity, Loss, Mcse, Mse, Sd, SquaredBias, Variance};
        let errors = [Ise, Loss, Mse, SquaredBias, Variance, L1, L2, LInfinity, Distance, Sd, Mcse, Bandwidth];
        self.statistic().is_some_and(|statistic| errors.contains(&statistic))
    }
}

impl From<Statistic> for Measure {
    fn from(statistic: Statistic) -> Self {
        Self::Overall(statistic)
    }
}

impl From<Parameter> for Measure {
    fn from(parameter: Parameter) -> Self {
        Self::Estimate(parameter)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mu => out.write_str("mu"),
            Self::Sigma => out.write_str("sigma"),
            Self::Probability => out.write_str("probability"),
            Self::Quantile => out.write_str("quantile"),
            Self::Predicted => out.write_str("predicted"),
            Self::Versus => out.write_str("versus"),
            Self::Change => out.write_str("change"),
            Self::Next => out.write_str("next"),
            Self::Named(name) => out.write_str(String::from_utf8_lossy(name).trim_end_matches('\0')),
            Self::Coefficient(index) => write!(out, "b{index}"),
        }
    }
}

impl fmt::Display for Statistic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.word())
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Overall(statistic) => statistic.fmt(out),
            Self::Estimate(parameter) => parameter.fmt(out),
            Self::Of(parameter, statistic) => write!(out, "{parameter}.{statistic}"),
        }
    }
}
