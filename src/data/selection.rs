//! Which of a table's columns take a lab's roles: those that the link names, or else those that suit.

use serde::{Deserialize, Serialize};

use super::Table;
use super::cell::UNCALCULATED;
use super::keys::{SOURCE, WEIGHT};
use crate::note;
use crate::setting::{Key, Roles, Setting, Settings};
use crate::text::{Change, Outcome};

const MOST_TERMS: usize = 20;
const NO_TERMS: &str = "none";

/// Columns by their places in the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub variable: usize,
    pub terms: Vec<usize>,
    pub weight: Option<usize>,
}

impl Selection {
    pub fn of_variable(variable: usize) -> Self {
        Self { variable, ..Self::default() }
    }

    pub fn new(settings: &Settings, table: &Table) -> Outcome<Self> {
        let Roles { variable, terms } = settings.lab.roles;

        let weight = find_columns(table, &WEIGHT, &settings.get(&WEIGHT), 1)?.pop();
        let mut preferred = table.by_preference();
        preferred.sort_by_key(|&column| Some(column) == weight);
        let selection = match terms {
            Some(terms) => regression(settings, table, &preferred, variable, terms)?,
            None => {
                let named = settings.get(variable);
                let example = settings.get(&SOURCE).example();
                let named = example.filter(|_| named.is_empty()).map_or(named.as_str(), |example| example.variable);
                let found = find_columns(table, variable, named, 1)?.pop();
                Self::of_variable(found.unwrap_or(preferred[0]))
            }
        };
        Ok(Self { weight, ..selection })
    }

    pub fn contains(&self, column: usize) -> bool {
        column == self.variable || self.terms.contains(&column) || self.weight == Some(column)
    }

    /// The changes that choose these columns of a table with these names.
    pub fn stated(&self, roles: Roles, names: &[String]) -> Vec<Change> {
        let terms: Vec<&str> = self.terms.iter().map(|&column| names[column].as_str()).collect();
        roles.naming(&names[self.variable], &terms)
    }
}

impl Roles {
    pub fn resetting(self) -> Vec<Change> {
        std::iter::once(self.variable).chain(self.terms).map(|key| key.reset()).collect()
    }

    pub fn naming(self, variable: &str, terms: &[&str]) -> Vec<Change> {
        let listed = if terms.is_empty() { NO_TERMS.to_owned() } else { terms.join(",") };
        let mut changes = vec![self.variable.to(variable.to_owned())];
        changes.extend(self.terms.map(|key| key.to(listed)));
        changes
    }
}

fn regression(
    settings: &Settings,
    table: &Table,
    preferred: &[usize],
    response_key: &Key<String>,
    terms_key: &Key<String>,
) -> Outcome<Selection> {
    let mut named_response = settings.get(response_key);
    let mut named_terms = settings.get(terms_key);
    if let Some(example) =
        settings.get(&SOURCE).example().filter(|_| named_response.is_empty() && named_terms.is_empty())
    {
        example.response.clone_into(&mut named_response);
        example.terms.clone_into(&mut named_terms);
    }
    let response = find_columns(table, response_key, &named_response, 1)?.pop();
    let terms = if named_terms == NO_TERMS && !table.names.contains(&named_terms) {
        Vec::new()
    } else if named_terms.is_empty() {
        // With one measured column, that is the response, and an index or a year the predictor.
        let has_one = preferred.len() == 1 || table.measured_columns().len() == 1;
        let taken = response.or(has_one.then(|| preferred[0]));
        preferred.iter().copied().filter(|&column| Some(column) != taken).take(1).collect()
    } else {
        find_columns(table, terms_key, &named_terms, MOST_TERMS)?
    };
    match response.or_else(|| preferred.iter().copied().find(|column| !terms.contains(column))) {
        Some(variable) if terms.contains(&variable) => {
            Err(note!("bad-setting.same-column", table.names[variable].as_str()).resetting(terms_key))
        }
        Some(variable) => Ok(Selection { variable, terms, weight: None }),
        None if terms.len() == 1 => Ok(Selection::of_variable(terms[0])),
        None => Err(note!("bad-setting.no-response").beside(terms_key)),
    }
}

/// A name may itself hold commas, so the longest name that fits is taken first.
fn find_columns(table: &Table, setting: &Setting, mut list: &str, most: usize) -> Outcome<Vec<usize>> {
    let mut columns = Vec::new();
    while !list.is_empty() {
        let fits = |&column: &usize| {
            let rest = list.strip_prefix(table.names[column].as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with(','))
        };
        let Some(column) = (0..table.names.len()).filter(fits).max_by_key(|&column| table.names[column].len()) else {
            return Err(table.lacks(list.split(',').next().unwrap_or(list)).resetting(setting));
        };
        if !table.numeric.contains(&column) && table.cells(column).any(|cell| cell == UNCALCULATED) {
            return Err(note!("no-numbers.formulas").resetting(setting));
        } else if !table.numeric.contains(&column) {
            return Err(note!("no-numbers.column", table.names[column].as_str()).resetting(setting));
        } else if columns.len() == most {
            return Err(note!("bad-setting.many-columns", most).resetting(setting));
        }
        columns.push(column);
        list = list[table.names[column].len()..].trim_start_matches([',', ' ']);
    }
    Ok(columns)
}
