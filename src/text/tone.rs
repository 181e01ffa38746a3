//! Whether a notice is a warning. Colour is kept for those, so that it still means something.

use crate::Note;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// It says which rows are in use and how, mostly as the user has asked.
    OfData,
    /// It says what the method did, and nothing is amiss.
    Remark,
    /// The result may mislead.
    Warning,
}

impl Note {
    pub fn tone(&self) -> Tone {
        match (self.code(), self.key()) {
            (
                "edited" | "filtered" | "first-of-groups" | "in-days" | "in-seconds" | "missing-values" | "percent"
                | "skipped-rows" | "stacked" | "subsampled" | "weighted",
                _,
            ) => Tone::OfData,
            (_, "ties.quartiles" | "ties.masses-smoothed") => Tone::Warning,
            (_, "crossing.sorted")
            | (
                "bootstrapped-prior" | "chosen-model" | "converged" | "default-priors" | "no-quadrature"
                | "earlier-total" | "flat-at-bound" | "long-tail" | "no-derivative" | "other-target" | "out-of-view"
                | "side-by-side" | "skipped-lines" | "smoothed-target" | "ties" | "wild-response",
                _,
            ) => Tone::Remark,
            _ => Tone::Warning,
        }
    }
}
