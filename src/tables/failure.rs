//! Why a text gave no table. The app words these, and offers the settings that would settle them.

use text::Note;

use crate::{DecimalMark, Separator};

pub enum Failure {
    /// No setting would help.
    Refused(Note),
    /// The stated layout leaves no values.
    EmptyLayout,
    NoRowsBelowHeader {
        last_line: usize,
    },
    NoRowsInRange {
        last_line: usize,
    },
    /// The line, as in `170,65`, can be cut in more than one way.
    SeparatorInDoubt {
        line: usize,
        text: String,
        choices: Vec<SeparatorChoice>,
    },
    /// The row could hold the names of the columns, or their first values.
    HeaderInDoubt {
        line: usize,
        cells: Vec<String>,
    },
    /// The rows are of uneven length, and could be one list or a table with gaps.
    ListOrTable {
        line: usize,
    },
    /// The row could be the labels that R prints over a vector's values.
    LabelsOrValues {
        line: usize,
    },
}

pub struct SeparatorChoice {
    /// What the line in doubt then holds.
    pub cells: Vec<String>,
    pub separator: Separator,
    pub decimal: Option<DecimalMark>,
}

impl From<Note> for Failure {
    fn from(refusal: Note) -> Self {
        Self::Refused(refusal)
    }
}
