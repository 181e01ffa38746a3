//! The labs. Each describes its settings, fits its estimators, and turns the fits into a [`Report`].

mod chains;
mod checked;
mod context;
mod dataset;
pub mod density;
mod families;
pub mod inverse;
pub mod laplace;
pub mod lesson;
pub(crate) mod memo;
mod pace;
mod pictures;
pub mod quantile;
pub mod report;
mod scene;
pub mod scene_file;
mod script;
pub mod setting;
mod source;
pub mod study;
mod ties;

use std::pin::Pin;

pub use checked::Settings;
pub use context::Context;
pub use dataset::{Dataset, Truth};
pub use pace::Pace;
pub use report::Report;
pub use scene::Scene;
use serde::{Deserialize, Serialize};
use setting::Setting;
pub use source::{Loader, Supplied};

use crate::figure::{Mark, Pen};
use crate::stats::random::Streams;
use crate::text::{Message, Outcome};

pub static LABS: [&Lab; 4] = [&density::LAB, &inverse::LAB, &laplace::LAB, &quantile::LAB];

/// Work that pauses whenever its [`Pace`] says so.
pub type Work<'a, T> = Pin<Box<dyn Future<Output = Outcome<T>> + 'a>>;

/// Marks to lay over the figure with this id.
pub type Overlay = (String, Vec<Mark>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    R,
    Jags,
    Draws,
    Data,
}

pub struct Lab {
    pub id: &'static str,
    /// The scene that the lab's tab opens on.
    pub opening: &'static str,
    pub settings: &'static [&'static [Setting]],
    /// Buttons that change several settings at once: a name in the catalogue, and the changes as a link.
    pub presets: &'static [(&'static str, &'static str)],
    pub estimators: fn() -> Vec<&'static Estimator>,
    /// What a study tabulates unless told otherwise, and what else it can. It charts the first.
    pub measures: [&'static [&'static str]; 2],
    pub is_regression: bool,
    /// What it can write besides the data.
    pub exports: &'static [Export],
    truth: fn(&Settings, Streams) -> Outcome<Truth>,
    /// Adds what there is to say of the data themselves, which holds for a study too.
    warn: fn(&Context, &mut Report),
    report: for<'a> fn(&'a Context, &'a mut Report) -> Work<'a, ()>,
    trial: for<'a> fn(&'a Context) -> Work<'a, study::Trial>,
    /// More to show for the pointer at x on the figure with this id.
    probe: fn(&Context, &str, f64) -> Outcome<Vec<Overlay>>,
    export: for<'a> fn(&'a Context, Export) -> Work<'a, String>,
}

impl Lab {
    pub fn all_settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        let own = self.settings.iter().copied().flatten();
        let of_estimators = (self.estimators)().into_iter().flat_map(|estimator| estimator.settings);
        own.chain(source::SETTINGS).chain(of_estimators).chain(study::SETTINGS)
    }
}

impl PartialEq for Lab {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// What the page needs to know of an estimator. The catalogue holds its name and description.
pub struct Estimator {
    pub id: &'static str,
    pub pen: Pen,
    pub settings: &'static [Setting],
}

impl Estimator {
    pub fn name(&self) -> Message {
        Message::estimator(self.id)
    }
}

/// An estimator with the lab's way of fitting it.
struct Method<F> {
    estimator: Estimator,
    fit: F,
}

impl<F> Method<F> {
    fn estimators(methods: &[&'static Self]) -> Vec<&'static Estimator> {
        methods.iter().map(|method| &method.estimator).collect()
    }

    fn shown(methods: &[&'static Self], settings: &Settings) -> Vec<&'static Self> {
        methods.iter().copied().filter(|method| settings.shows(method.estimator.id)).collect()
    }
}
