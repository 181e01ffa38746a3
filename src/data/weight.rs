//! A column as the weights of the rows.

use tables::cell::{count_from_zero, count_up};

use super::keys::{BY, SOURCE, WEIGHT, WEIGHT_KIND};
use super::{Answers, Formula, Frame, Table, Weight, lines};
use crate::setting::{Roles, Settings};
use crate::stats::weights::WeightKind;
use crate::text::{Note, Outcome, write_number};
use crate::{msg, note};

/// Beyond this, a log-likelihood would lose the digits that decide a posterior.
const MOST_OBSERVATIONS: f64 = 1e12;
/// A longer table is not taken for one of frequencies.
const MOST_DISTINCT_VALUES: usize = 10_000;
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

    fn column_of_numbers(&self, column: usize) -> Option<Vec<f64>> {
        Some(self.read_cells(column, &vec![true; self.rows()], &Answers::default()).ok()?.column.values)
    }

    /// Whether the column is the counts again, as shares of 1 or of 100.
    fn gives_shares(&self, column: usize, counts: &[f64]) -> bool {
        let total: f64 = counts.iter().sum();
        let is_in = |whole: f64, shares: &[f64]| {
            shares.iter().zip(counts).all(|(share, count)| (share / whole - count / total).abs() < 0.0051)
        };
        self.column_of_numbers(column).is_some_and(|shares| is_in(1.0, &shares) || is_in(100.0, &shares))
    }

    /// Distinct values beside whole numbers, and nothing else but their shares. Says how likely they are to be counts.
    fn as_frequencies(&self, values: usize, counts: usize) -> Option<Likelihood> {
        let is_named = NAMES_OF_COUNTS.contains(&self.names[counts].to_lowercase().as_str());
        let has_labels = self.has_row_labels || self.is_named_as_bookkeeping(values);
        // Without names, 1, 2, 3 is more often an index than a list of values.
        let is_index = self.header.is_none() && self.cell(0, values) == "1" && count_up(self.cells(values).take(200));
        if !self.numeric.contains(&counts) || (!is_named && (has_labels || is_index || counts < values)) {
            return None;
        }
        let are_whole = |counts: &Vec<f64>| counts.iter().all(|&count| count >= 0.0 && count.fract() == 0.0);
        let tallies = self.column_of_numbers(counts).filter(are_whole)?;
        let has_shares = self.names.len() > 2;
        if has_shares && !self.gives_shares(2, &tallies) {
            return None;
        } else if self.answer_columns().contains(&values) {
            return (self.rows() == 2).then_some(Likelihood::Likely);
        }
        let is_sorted = self.numeric.contains(&values) && self.column_of_numbers(values)?.is_sorted_by(|a, b| a < b);
        // Counts die away towards the last value, as a series in time seldom does.
        let dies_away = tallies.iter().any(|&count| count > 3.0 * tallies[tallies.len() - 1]);
        let is_from_zero =
            self.header.is_some() && self.rows() <= 20 && dies_away && count_from_zero(self.cells(values));
        match is_sorted && !has_labels && (is_named || has_shares || is_from_zero) {
            true => Some(Likelihood::Likely),
            false => (is_sorted || (is_named && self.numeric.contains(&values))).then_some(Likelihood::Possible),
        }
    }

    /// The names of the values and of their counts.
    fn frequency_table(&self, roles: Roles) -> Option<([&str; 2], Likelihood)> {
        let could_be =
            (2..=3).contains(&self.names.len()) && self.rows() <= MOST_DISTINCT_VALUES && !roles.is_regression;
        let read = |counts: usize| {
            Some((
                [1 - counts, counts].map(|column| self.names[column].as_str()),
                self.as_frequencies(1 - counts, counts)?,
            ))
        };
        if could_be { [1, 0].into_iter().find_map(read) } else { None }
    }

    /// A table that is likely to be one of frequencies is not fitted until the link names a column.
    pub fn ask_about_counts(&self, settings: &Settings) -> Outcome<()> {
        let roles = settings.lab.roles;
        let is_open = [roles.variable, &WEIGHT].iter().all(|key| settings.get(key).is_empty())
            && self.counts.is_none()
            && roles.exposure_in(settings).is_none()
            && roles.second.is_none_or(|key| settings.get(key).is_empty())
            && !Formula::is_stated(settings);
        match (is_open && settings.data_kind().is_sampled() && self.doubt.is_none())
            .then(|| self.frequency_table(roles))
        {
            Some(Some(([values, counts], Likelihood::Likely))) => {
                let question = note!("ambiguous-format.counts", counts, values).beside(&SOURCE);
                let once = [roles.variable.to(counts.to_owned())];
                Err(offering_counts(question, roles, [values, counts]).offer(msg!("fix.as-rows", counts), once))
            }
            _ => Ok(()),
        }
    }

    pub fn is_tally(&self) -> bool {
        self.counts.is_some()
    }

    /// Several tallies are pooled until the rows are split by them.
    pub fn offer_tallies_apart(&self, settings: &Settings) -> Option<Note> {
        let group = self.names.get(2).filter(|_| settings.get(&BY).is_empty())?;
        Some(note!("pooled-tallies", self.rows() / 2).offer(msg!("fix.stack"), [BY.to(group.clone())]))
    }

    /// The offer to read a table as values and their counts.
    pub fn offer_counts(&self, roles: Roles) -> Option<Note> {
        let ([values, counts], _) = self.frequency_table(roles)?;
        Some(offering_counts(note!("frequency-table", counts, values), roles, [values, counts]))
    }
}

#[derive(Clone, Copy)]
enum Likelihood {
    Possible,
    Likely,
}

fn offering_counts(note: Note, roles: Roles, [values, counts]: [&str; 2]) -> Note {
    let changes = [roles.variable.to(values.to_owned()), WEIGHT.to(counts.to_owned()), WEIGHT_KIND.reset()];
    note.offer(msg!("fix.as-counts"), changes)
}

impl Frame {
    /// Says what the weights come to, if there are any.
    pub fn mention_weights(&self) -> Option<Note> {
        let Weight { column, kind } = self.weight.as_ref()?;
        let size = self.weights().total().round() as u64;
        Some(match kind {
            WeightKind::Counts => note!("weighted.counts", column.name.as_str(), self.rows(), size),
            WeightKind::Survey => note!("weighted.survey", column.name.as_str(), self.rows(), size),
        })
    }
}
