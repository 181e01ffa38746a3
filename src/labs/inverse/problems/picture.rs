//! A picture seen through a Gaussian blur. What it computes is in [`pictures`], which loads apart.

use super::{Description, Problem};
use crate::data::keys::{generating, is_generated};
use crate::fitting::{Context, Dataset, Pattern, Truth, Work};
use crate::labs::inverse::equations::Equations;
use crate::labs::inverse::keys::{LAMBDA, Order, PROBLEM as NAME};
use crate::labs::inverse::pictures;
use crate::part::{Part, Pictures};
use crate::report::Report;
use crate::setting::{DataKind, Group, Key, Quantity, Scope, Settings, Words};
use crate::stats::law::Law;
use crate::stats::random::Streams;
use crate::text::{Change, Outcome};
use crate::words;

words! {
    pub enum Subject {
        Astronaut = "astronaut",
        Shapes = "shapes",
        Rings = "rings",
    }
}

words! {
    pub enum State {
        Sharp = "sharp",
        Blurred = "blurred",
    }
}

pub static DESCRIPTION: Description = Description {
    parameters: &[Quantity::positive(0.7, 8.0).within(0.1, 100.0).named("pixels", 2.0)],
    settings: &[&SUBJECT.setting, &STATE.setting],
    has_data_like_unknown: true,
    // A typed λ means the textbook's penalty on values. That darkens a noisy picture, so a rule penalises the gradient.
    default_order: |settings| if settings.get(&LAMBDA).given().is_some() { Order::Values } else { Order::Slopes },
    ..Description::new("picture", DataKind::Picture)
};
pub static PROBLEM: BlurredPicture = BlurredPicture;

pub static SUBJECT: Key<Subject> =
    generating(Key::choice("picture")).when(|settings| is_generated(settings) && DESCRIPTION.is_chosen(settings));
static STATE: Key<Option<State>> = Key::automatic_choice("picture.is")
    .under(Group::Source)
    .when(|settings| !is_generated(settings) && DESCRIPTION.is_chosen(settings))
    .replacing(Scope::Values);

/// Whether the lab blurs the picture itself, and so knows the truth.
pub fn is_sharp(settings: &Settings) -> bool {
    DESCRIPTION.is_chosen(settings) && (is_generated(settings) || settings.get(&STATE) == Some(State::Sharp))
}

/// The blur's SD, in pixels.
pub fn width(settings: &Settings) -> f64 {
    settings.get(&NAME).parameters[0]
}

/// A photograph is usually brought to be blurred, and a table of numbers to be restored.
pub fn resolve(settings: &Settings, data: &Dataset) -> Vec<Change> {
    let state = if data.is_photograph { State::Sharp } else { State::Blurred };
    Vec::from_iter(settings.has_effect(&STATE).then(|| STATE.to(Some(state))))
}

pub struct BlurredPicture;

impl Problem for BlurredPicture {
    /// A built-in picture is drawn with its equations, so these values only stand in for it.
    fn truth(&self, _: &Settings, _: Streams) -> Outcome<Truth> {
        Ok(Truth { law: Law::Normal { mean: 0.0, sd: 0.0 }, pattern: Pattern::Series(vec![0.0; 2]) })
    }

    fn equations<'a>(&'a self, cx: &'a Context) -> Work<'a, Equations<'a>> {
        Box::pin(Pictures::run(async { pictures::equations(cx) }))
    }

    fn describe_controls(&self, cx: &Context, report: &mut Report) {
        report.hint(&STATE).resolved_to(if is_sharp(&cx.settings) { State::Sharp } else { State::Blurred }.word());
    }
}
