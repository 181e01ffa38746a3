//! A random part of a table, so that each student can have data of their own.

use super::Frame;
use super::keys::{SUBSAMPLE, is_given_sample, streams};
use crate::setting::Settings;
use crate::stats::random::{self, Purpose, Streams};
use crate::stats::weights::WeightKind;
use crate::text::Note;
use crate::{msg, note};

#[derive(Clone, Copy, PartialEq)]
pub struct Subsample {
    /// The chance that each observation is kept.
    chance: f64,
    streams: Streams,
}

impl Subsample {
    pub fn of(settings: &Settings) -> Option<Self> {
        let chance = settings.get(&SUBSAMPLE).filter(|&chance| chance < 1.0 && is_given_sample(settings))?;
        Some(Self { chance, streams: streams(settings, 0) })
    }

    pub fn draw(self, frame: &Frame) -> Frame {
        let rng = &mut self.streams.stream(Purpose::Subsample);
        let weights = frame.weights();
        if weights.kind() == Some(WeightKind::Counts) {
            return frame.recounted(weights.iter().map(|count| random::binomial(count, self.chance, rng)).collect());
        }
        frame.select(&(0..frame.rows()).filter(|_| random::uniform(rng) < self.chance).collect::<Vec<_>>())
    }

    pub fn notice(self) -> Note {
        offer_all(note!("subsampled", 100.0 * self.chance))
    }

    /// Says so, where an error may come of the rows that were left out.
    pub fn explain(settings: &Settings, error: Note) -> Note {
        let is_for_want_of_rows =
            ["too-few-values", "constant-data", "collinear", "perfect-fit"].contains(&error.code());
        if Self::of(settings).is_none() || !is_for_want_of_rows {
            return error;
        }
        offer_all(Note { message: note!("too-few-values.subsample", error.message).message, ..error })
    }
}

fn offer_all(note: Note) -> Note {
    note.offer(msg!("fix.whole-table"), [SUBSAMPLE.reset()])
}
