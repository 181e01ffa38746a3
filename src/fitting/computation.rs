//! How a lab computes. What the page needs to know of it is apart, in its [`Lab`].

use std::pin::Pin;

use serde::{Deserialize, Serialize};

use super::{Context, Dataset, Truth};
use crate::figure::Mark;
use crate::report::{Report, Trial};
use crate::setting::{Estimator, Export, Lab, Settings};
use crate::stats::random::Streams;
use crate::text::{Change, Outcome};

/// Work that pauses whenever its [`Pace`](super::Pace) says so.
pub type Work<'a, T> = Pin<Box<dyn Future<Output = Outcome<T>> + 'a>>;

pub struct Computation {
    pub lab: &'static Lab,
    /// The law that generated data are drawn from.
    pub truth: fn(&Settings, Streams) -> Outcome<Truth>,
    /// Chooses, from all the rows, the settings that are left to the lab and that other settings depend on.
    pub resolve: fn(&Settings, &Dataset) -> Vec<Change>,
    /// Adds what there is to say of the data themselves, which holds for a study too.
    pub warn: fn(&Context, &mut Report),
    pub report: for<'a> fn(&'a Context, &'a mut Report) -> Work<'a, ()>,
    pub trial: for<'a> fn(&'a Context) -> Work<'a, Trial>,
    pub probe: for<'a> fn(&'a Context, &'a Probe) -> Work<'a, Vec<Overlay>>,
    pub export: for<'a> fn(&'a Context, Export) -> Work<'a, String>,
}

/// The pointer at x on a figure, about which the lab has more to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub figure: String,
    pub x: f64,
    pub y: f64,
}

/// Marks to lay over a figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    pub figure: String,
    pub marks: Vec<Mark>,
}

impl Overlay {
    pub fn new(figure: &str, marks: Vec<Mark>) -> Self {
        Self { figure: figure.to_owned(), marks }
    }
}

/// An estimator with the lab's way of fitting it.
pub struct Method<F> {
    pub estimator: &'static Estimator,
    pub fit: F,
}

impl<F> Method<F> {
    pub fn shown<'m>(methods: &'m [Self], settings: &Settings) -> Vec<&'m Self> {
        methods.iter().filter(|method| settings.shows(method.estimator)).collect()
    }
}

/// A lab's one list of estimators. It makes `ESTIMATORS` for the lab's description, and `METHODS` for its computing.
#[macro_export]
macro_rules! methods {
    ($fitter:ty; $($estimator:expr => $fit:expr),* $(,)? $(; $($other:expr),*)?) => {
        pub(super) static ESTIMATORS: &[&$crate::setting::Estimator] = &[$(&$estimator,)* $($(&$other),*)?];
        pub(super) static METHODS: &[$crate::fitting::Method<$fitter>] =
            &[$($crate::fitting::Method { estimator: &$estimator, fit: $fit }),*];
    };
}
