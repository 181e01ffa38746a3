//! Settings name columns and levels. When a correction gives one another name, they follow it.

use serde::{Deserialize, Serialize};
use tables::cell;

use super::answers::LISTS;
use super::filter::Condition;
use super::keys::{AGAINST, BY, CATEGORIES, FOCUS, HIDDEN_LEVELS, IN_DETAIL, MISSING_IN, PREDICT, SLOPE_OF, VERSUS};
use super::keys::{STACK, WEIGHT, WHERE};
use super::stack::{names_in, stacking};
use super::{ColumnCodes, Filter, Formula, Predictor, Scenario, Table, Test};
use crate::setting::{Key, Settings};
use crate::text::Change;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Renaming {
    earlier_names: Vec<String>,
    /// For each earlier column, its place in the later table and its name there.
    columns: Vec<Option<(usize, String)>>,
    levels: Vec<VanishedLevel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct VanishedLevel {
    /// The column's name in the earlier table.
    column: String,
    level: String,
    /// What its cells hold now, unless that is missing.
    successor: Option<String>,
    /// Whether the successor was a level already.
    has_merged: bool,
}

impl Renaming {
    /// `follow` says which row of the later grid a row of the earlier one became.
    pub fn between(earlier: &Table, later: &Table, follow: impl Fn(usize) -> Option<usize>) -> Self {
        let successor = |(place, name): (usize, &String)| {
            let is_renamed = earlier.names.len() == later.names.len() && !earlier.names.contains(&later.names[place]);
            let place = later.names.iter().position(|other| other == name).or(is_renamed.then_some(place))?;
            Some((place, later.names[place].clone()))
        };
        let columns: Vec<_> = earlier.names.iter().enumerate().map(successor).collect();
        let mut levels = Vec::new();
        for (from, to) in columns.iter().enumerate().filter_map(|(from, to)| Some((from, to.as_ref()?.0))) {
            let known = &earlier.levels()[from];
            for level in known.iter().filter(|&level| later.cells(to).all(|text| text != level)) {
                let row = earlier.body.iter().copied().find(|&row| earlier.grid.cell(row, from) == level);
                let text = row.and_then(&follow).map(|row| later.grid.cell(row, to));
                let successor = text.filter(|text| !cell::is_missing(text)).map(str::to_owned);
                let has_merged = successor.as_ref().is_some_and(|successor| known.contains(successor));
                levels.push(VanishedLevel {
                    column: earlier.names[from].clone(),
                    level: level.clone(),
                    successor,
                    has_merged,
                });
            }
        }
        Self { earlier_names: earlier.names.clone(), columns, levels }
    }

    /// Where this column is in the later table. A cell beyond the columns stays where it is.
    pub(super) fn place(&self, column: usize) -> Option<usize> {
        self.columns.get(column).map_or(Some(column), |later| Some(later.as_ref()?.0))
    }

    fn column(&self, name: &str) -> String {
        let place = self.earlier_names.iter().position(|other| other == name);
        place.and_then(|place| self.columns[place].as_ref()).map_or(name, |(_, later)| later).to_owned()
    }

    fn vanished(&self, column: &str, level: &str) -> Option<&VanishedLevel> {
        self.levels.iter().find(|other| other.column == column && other.level == level)
    }

    fn level(&self, column: &str, level: &str) -> Option<String> {
        self.vanished(column, level).map_or(Some(level.to_owned()), |vanished| vanished.successor.clone())
    }

    fn has_merged(&self, column: &str, level: &str) -> bool {
        self.vanished(column, level).is_some_and(|vanished| vanished.has_merged)
    }

    /// A row that joins another level does not bring that level in, unless nothing else would be left.
    fn chosen_levels(&self, column: &str, levels: &[String]) -> Vec<String> {
        let unmerged = levels.iter().filter(|level| !self.has_merged(column, level));
        let own: Vec<String> = unmerged.filter_map(|level| self.level(column, level)).collect();
        if own.is_empty() { levels.iter().filter_map(|level| self.level(column, level)).collect() } else { own }
    }

    fn filter(&self, filter: Filter) -> Change {
        let renamed = |Condition { column, test }: Condition| {
            let test = match test {
                Test::Among(levels) => Test::Among(self.chosen_levels(&column, &levels)),
                range => range,
            };
            (test != Test::Among(Vec::new())).then(|| Condition { column: self.column(&column), test })
        };
        Filter { conditions: filter.conditions.into_iter().filter_map(renamed).collect() }.written()
    }

    fn terms(&self, text: &str) -> Option<String> {
        let renamed = |own: &Predictor| Predictor {
            column: self.column(&own.column),
            reference: own.reference.as_ref().and_then(|level| self.level(&own.column, level)),
            ..own.clone()
        };
        let formula = Formula::read(text, &self.earlier_names, |_| false).ok()?;
        Some(formula.map(renamed)).filter(|later| *later != formula).map(|later| later.to_string())
    }

    fn scenario(&self, Scenario(entries): Scenario) -> String {
        let renamed = |(column, value): &(String, String)| {
            let is_level = !cell::is_number(value);
            Some((self.column(column), if is_level { self.level(column, value)? } else { value.clone() }))
        };
        Scenario(entries.iter().filter_map(renamed).collect()).to_string()
    }

    /// The changes that keep the settings on the same columns and levels.
    pub fn changes(&self, settings: &Settings) -> Vec<Change> {
        let roles = settings.lab.roles;
        let by = settings.get(&BY);
        let each_line = |key: &Key<String>, renamed: &dyn Fn(&str) -> Option<String>| {
            key.to(settings.get(key).lines().filter_map(renamed).collect::<Vec<_>>().join("\n"))
        };
        let of_columns = [roles.variable, &BY, &WEIGHT, &FOCUS, &SLOPE_OF, &CATEGORIES]
            .into_iter()
            .chain(LISTS)
            .chain(roles.second)
            .chain(roles.exposures.iter().copied());
        let mut changes: Vec<Change> = of_columns.map(|key| each_line(key, &|name| Some(self.column(name)))).collect();
        changes.extend([&IN_DETAIL, &AGAINST].map(|key| each_line(key, &|level| self.level(&by, level))));
        let unless_merged = |level: &str| if self.has_merged(&by, level) { None } else { self.level(&by, level) };
        changes.push(each_line(&HIDDEN_LEVELS, &unless_merged));
        changes.extend(roles.terms.and_then(|key| Some(key.to(self.terms(&settings.get(key))?))));
        changes.extend(Filter::parse(&settings.get(&WHERE)).ok().map(|filter| self.filter(filter)));
        for key in [&PREDICT, &VERSUS] {
            changes.extend(Scenario::parse(&settings.get(key)).ok().map(|scenario| key.to(self.scenario(scenario))));
        }
        changes
            .push(stacking(&names_in(&settings.get(&STACK)).iter().map(|name| self.column(name)).collect::<Vec<_>>()));
        let ColumnCodes(codes) = ColumnCodes::parse(&settings.get(&MISSING_IN));
        changes.push(
            ColumnCodes(codes.into_iter().map(|(column, code)| (self.column(&column), code)).collect()).written(),
        );
        changes.retain(|change| settings.lab.setting(&change.key).is_some());
        changes
    }
}
