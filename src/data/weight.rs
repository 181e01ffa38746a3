//! A column as the weights of the rows.

use super::cell::count_up;
use super::keys::{WEIGHT, WEIGHT_KIND};
use super::{Answers, Frame, Table, Weight, lines};
use crate::setting::Roles;
use crate::stats::weights::WeightKind;
use crate::text::{Note, Outcome, write_number};
use crate::{msg, note};

/// Beyond this, a log-likelihood would lose the digits that decide a posterior.
const MOST_OBSERVATIONS: f64 = 1e12;
const NAMES_OF_COUNTS: &[&str] = &[
    "count",
    "counts",
    "freq",
    "frequency",
    "f",
    "n",
    "number",
    "times",
    "anzahl",
    "häufigkeit",
    "频数",
    "次数",
    "人数",
];

impl Table {
    /// Refuses what cannot be a weight of its kind. `weight` has a value, or NaN, for each of the table's rows.
    pub(super) fn check_weights(&self, Weight { column, kind }: &Weight) -> Outcome<()> {
        let name = column.name.as_str();
        let lines_with = |is_wrong: fn(f64) -> bool| {
            let first = column.values.iter().copied().find(|&weight| is_wrong(weight))?;
            Some((write_number(first), self.lines_where(|row| is_wrong(column.values[row]))))
        };
        if let Some((first, lines)) = lines_with(|weight| weight < 0.0) {
            return Err(note!("bad-cell.negative-weight", name, first, lines::listed(&lines)).resetting(&WEIGHT));
        } else if *kind == WeightKind::Survey {
            return Ok(());
        }
        let as_survey = |error: Note| {
            error.beside(&WEIGHT_KIND).offer(msg!("fix.survey-weights"), [WEIGHT_KIND.to(WeightKind::Survey)])
        };
        if let Some((first, lines)) = lines_with(|weight| weight.fract() > 0.0) {
            return Err(as_survey(note!("bad-cell.count", name, first, lines::listed(&lines))));
        } else if column.values.iter().filter(|count| !count.is_nan()).sum::<f64>() > MOST_OBSERVATIONS {
            return Err(as_survey(note!("too-large.counts", name, MOST_OBSERVATIONS as u64)));
        }
        Ok(())
    }

    /// Distinct values beside whole numbers, which are named as counts or else stand to the right of sorted values.
    fn is_frequency_table(&self, values: usize, counts: usize) -> Option<bool> {
        let read = |column: usize| self.read_cells(column, &vec![true; self.rows()], &Answers::default()).ok();
        let is_named = NAMES_OF_COUNTS.contains(&self.names[counts].to_lowercase().as_str());
        let has_labels = self.has_row_labels || self.is_named_as_bookkeeping(values);
        // Without names, 1, 2, 3 is more often an index than a list of values.
        let is_index = self.header.is_none() && self.cell(0, values) == "1" && count_up(self.cells(values).take(200));
        if !is_named && (has_labels || is_index || counts < values) {
            return None;
        }
        let are_whole = read(counts)?.column.values.iter().all(|&count| count >= 0.0 && count.fract() == 0.0);
        Some(are_whole && (is_named || read(values)?.column.values.is_sorted_by(|a, b| a < b)))
    }

    /// The offer to read a table of two columns as values and their counts.
    pub fn offer_counts(&self, roles: Roles) -> Option<Note> {
        if self.names.len() != 2 || self.numeric.len() != 2 || roles.terms.is_some() {
            return None;
        }
        let counts = [1, 0].into_iter().find(|&counts| self.is_frequency_table(1 - counts, counts) == Some(true))?;
        let [values, counts] = [1 - counts, counts].map(|column| self.names[column].as_str());
        let changes = [roles.variable.to(values.to_owned()), WEIGHT.to(counts.to_owned()), WEIGHT_KIND.reset()];
        Some(note!("frequency-table", counts, values).offer(msg!("fix.as-counts"), changes))
    }
}

/// Says what the weights come to, if there are any.
pub fn mention(frame: &Frame) -> Option<Note> {
    let Weight { column, kind } = frame.weight.as_ref()?;
    let size = frame.weights().total().round() as u64;
    Some(match kind {
        WeightKind::Counts => note!("weighted.counts", column.name.as_str(), frame.rows(), size),
        WeightKind::Survey => note!("weighted.survey", column.name.as_str(), frame.rows(), size),
    })
}
