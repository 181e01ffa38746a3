//! Which of a table's columns take a lab's roles: those that the link names, or else those that suit.

use serde::{Deserialize, Serialize};
use tables::cell::UNCALCULATED;

use super::formula_syntax::stated_terms;
use super::keys::{BY, RESPONSE, SOURCE, TERMS, WEIGHT, WHERE};
use super::{Filter, Formula, Table};
use crate::note;
use crate::setting::{DataKind, Key, Roles, Setting, Settings};
use crate::text::{Change, Outcome};

/// Columns by their places in the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub variable: usize,
    pub predictors: Vec<usize>,
    /// The predictors that are read as levels.
    pub categories: Vec<usize>,
    pub weight: Option<usize>,
    /// The column of trials or exposures.
    pub exposure: Option<usize>,
}

impl Selection {
    pub fn of_variable(variable: usize) -> Self {
        Self { variable, ..Self::default() }
    }

    /// Chooses the columns, and gives the formula that the predictors make.
    pub fn new(settings: &Settings, table: &Table) -> Outcome<(Self, Formula)> {
        let roles = settings.lab.roles;
        let weight = find_numbers(table, &WEIGHT, &settings.get(&WEIGHT))?.or(table.counts);
        if weight.is_some() && !settings.data_kind().is_sampled() {
            return Err(note!("bad-setting.weighted-equations").resetting(&WEIGHT));
        } else if settings.data_kind().is_whole_table() {
            return Ok((matrix(settings, table)?, Formula::default()));
        }
        let mut preferred = table.by_preference();
        let exposure_key = roles.exposure_in(settings);
        let exposure = exposure_key.map(|key| find_numbers(table, key, &settings.get(key))).transpose()?.flatten();
        let second = roles.second.map(|key| find_numbers(table, key, &settings.get(key))).transpose()?.flatten();
        preferred.retain(|&column| ![weight, exposure, second].contains(&Some(column)));
        preferred
            .extend(weight.into_iter().chain(exposure).chain(second).filter(|column| table.numeric.contains(column)));
        let (mut selection, formula) = if roles.is_regression {
            regression(settings, table, &preferred)?
        } else {
            with_stated_terms(settings, table, &preferred)?
        };
        if let Some(key) = exposure_key.filter(|_| exposure == Some(selection.variable)) {
            return Err(note!("bad-setting.own-exposure", settings.get(key)).resetting(key));
        }
        if let Some(key) = roles.second.filter(|_| second == Some(selection.variable)) {
            return Err(note!("collinear.itself", settings.get(key)).resetting(key));
        }
        selection.predictors.extend(second);
        Ok((Self { weight, exposure, ..selection }, formula))
    }

    pub fn contains(&self, column: usize) -> bool {
        column == self.variable
            || self.predictors.contains(&column)
            || [self.weight, self.exposure].contains(&Some(column))
    }
}

impl Roles {
    pub fn resetting(self) -> Vec<Change> {
        std::iter::once(self.variable)
            .chain(self.terms)
            .chain(self.second)
            .chain(self.exposures.iter().copied())
            .map(|key| key.reset())
            .collect()
    }

    pub fn naming(self, variable: &str, formula: &Formula) -> Vec<Change> {
        let mut changes = vec![self.variable.to(variable.to_owned())];
        changes.extend(self.terms.map(|_| self.stating(formula)));
        changes
    }

    pub fn terms_key(self) -> &'static Key<String> {
        self.terms.unwrap_or(&TERMS)
    }

    /// Where predictors are optional, having none is the default and needs no word.
    pub fn stating(self, formula: &Formula) -> Change {
        if formula.terms.is_empty() && !self.is_regression {
            self.terms_key().reset()
        } else {
            self.terms_key().to(formula.to_string())
        }
    }

    /// The setting that names the scene's trials or exposures, if any does.
    pub fn exposure_in(self, settings: &Settings) -> Option<&'static Key<String>> {
        self.exposures.iter().copied().find(|key| settings.has_effect(key) && !settings.get(key).is_empty())
    }
}

fn read_formula(settings: &Settings, table: &Table, text: &str) -> Outcome<Formula> {
    let formula = Formula::read(text, &table.names, |column| !table.numeric.contains(&column));
    formula.map_err(|error| error.resetting(settings.lab.roles.terms_key()))
}

/// The formula's columns, with the variable yet to be filled in.
fn of_predictors(settings: &Settings, table: &Table, formula: &Formula) -> Outcome<Selection> {
    let key = settings.lab.roles.terms_key();
    let mut selection = Selection::default();
    for predictor in formula.predictors() {
        let column = table.column_named(&predictor.column, key)?;
        refuse_formulas(table, key, column)?;
        selection.predictors.push(column);
        if predictor.is_category() {
            selection.categories.push(column);
        }
    }
    Ok(selection)
}

fn explaining(settings: &Settings, table: &Table, variable: usize, of_predictors: Selection) -> Outcome<Selection> {
    if of_predictors.predictors.contains(&variable) {
        return Err(
            note!("bad-setting.same-column", table.names[variable].as_str()).resetting(settings.lab.roles.terms_key())
        );
    }
    Ok(Selection { variable, ..of_predictors })
}

/// One variable, and only such predictors as the link names.
fn with_stated_terms(settings: &Settings, table: &Table, preferred: &[usize]) -> Outcome<(Selection, Formula)> {
    let formula = read_formula(settings, table, &stated_terms(settings))?;
    let selection = of_predictors(settings, table, &formula)?;
    let (used, others): (Vec<usize>, Vec<usize>) =
        preferred.iter().partition(|column| selection.predictors.contains(column));
    let variable = one_variable(settings, table, &[others, used].concat(), settings.lab.roles.variable)?.variable;
    Ok((explaining(settings, table, variable, selection)?, formula))
}

fn one_variable(settings: &Settings, table: &Table, preferred: &[usize], key: &Key<String>) -> Outcome<Selection> {
    let named = settings.get(key);
    let answers = match named.as_str() {
        "" if settings.data_kind() == DataKind::Answers => table.first_answers(),
        _ => table.answer_columns().into_iter().find(|&column| table.names[column] == named),
    };
    if let Some(column) = answers {
        return Ok(Selection::of_variable(column));
    }
    let name = match settings.get(&SOURCE).example() {
        Some(example) if named.is_empty() => example.variable,
        _ => &named,
    };
    let found = find_numbers(table, key, name)?;
    // A signal is often saved beside the times or wavelengths that it was measured at.
    let is_axis = |column: usize| settings.data_kind() == DataKind::Series && table.is_axis(column);
    let usual = || preferred.iter().copied().find(|&column| !is_axis(column)).unwrap_or(preferred[0]);
    Ok(Selection::of_variable(found.unwrap_or_else(usual)))
}

/// A first column may label the rows, any column may group or filter them, and a separator may end each line. Elsewhere, text is a fault in the matrix.
fn matrix(settings: &Settings, table: &Table) -> Outcome<Selection> {
    let filter = Filter::parse(&settings.get(&WHERE))?;
    let is_aside = |column: usize| {
        let name = &table.names[column];
        let is_text = !table.numeric.contains(&column);
        let labels_rows = column == 0 && (table.has_row_labels || is_text);
        let is_unnamed = table.header.is_none_or(|row| table.grid.cell(row, column).is_empty());
        let is_empty = is_unnamed && table.cells(column).all(str::is_empty);
        is_empty || labels_rows || *name == settings.get(&BY) || (is_text && filter.test_of(name).is_some())
    };
    let mut predictors: Vec<usize> = (0..table.names.len()).filter(|&column| !is_aside(column)).collect();
    let has_text = predictors.iter().any(|column| !table.numeric.contains(column));
    if settings.data_kind() == DataKind::Picture && (has_text || predictors.len() < 2) {
        return Err(note!("bad-cell.picture").beside(&SOURCE));
    } else if let Some(&column) = predictors.iter().find(|column| !table.numeric.contains(column)) {
        return Err(note!("bad-cell.matrix", table.names[column].as_str()).beside(&SOURCE));
    }
    if predictors.len() < 2 {
        return Err(note!("too-few-values.matrix").beside(&SOURCE));
    }
    let variable = predictors.remove(predictors.len() - 1);
    Ok(Selection { predictors, ..Selection::of_variable(variable) })
}

fn regression(settings: &Settings, table: &Table, preferred: &[usize]) -> Outcome<(Selection, Formula)> {
    let named = settings.get(&RESPONSE);
    let name = match settings.get(&SOURCE).example() {
        Some(example) if named.is_empty() && settings.get(&TERMS).is_empty() => example.response,
        _ => &named,
    };
    let response = find_numbers(table, &RESPONSE, name)?;
    let formula = match stated_terms(settings).as_str() {
        "" => {
            let taken = response.or_else(|| table.only_possible_response(preferred));
            let first_other = preferred.iter().find(|&&column| Some(column) != taken);
            Formula::of_lines(first_other.map(|&column| table.names[column].as_str()))
        }
        text => read_formula(settings, table, text)?,
    };
    let selection = of_predictors(settings, table, &formula)?;
    let predictors = selection.predictors.clone();
    let others: Vec<usize> = preferred.iter().copied().filter(|column| !predictors.contains(column)).collect();
    match response.or_else(|| table.likeliest_response(&others)) {
        Some(variable) => Ok((explaining(settings, table, variable, selection)?, formula)),
        None if predictors.len() == 1 => Ok((Selection::of_variable(predictors[0]), Formula::default())),
        None => Err(note!("bad-setting.no-response").beside(&TERMS)),
    }
}

fn refuse_formulas(table: &Table, setting: &Setting, column: usize) -> Outcome<()> {
    if !table.numeric.contains(&column) && table.cells(column).any(|cell| cell == UNCALCULATED) {
        return Err(note!("no-numbers.formulas").resetting(setting));
    }
    Ok(())
}

/// Returns `None` if the name is empty.
fn find_numbers(table: &Table, setting: &Setting, name: &str) -> Outcome<Option<usize>> {
    if name.is_empty() {
        return Ok(None);
    }
    let column = table.column_named(name, setting)?;
    refuse_formulas(table, setting, column)?;
    if table.numeric.contains(&column) {
        Ok(Some(column))
    } else {
        Err(note!("no-numbers.column", name).resetting(setting))
    }
}
