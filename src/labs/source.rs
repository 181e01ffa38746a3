//! From a scene's data settings to a [`Dataset`]: generated, an example, or the user's own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::memo::Memo;
use super::report::Preview;
use super::setting::{Group, Kind, Quantity, Setting};
use super::{Dataset, Settings, Truth};
use crate::data::examples::{EXAMPLES, Example};
use crate::data::{DecimalMark, Dialect, Document, Layout, MOST_ROWS, Separator, Table, edit, transform};
use crate::stats::random::Streams;
use crate::text::{Note, Outcome};
use crate::{msg, note};

const MOST_PREDICTORS: usize = 20;
const SOURCES: &[&str] = &["generated", "own", "penguins", "strikes", "nile", "engel", "stackloss", "gdp"];

const fn reading(setting: Setting) -> Setting {
    setting.under(Group::Reading).when(|settings| settings.text("data") == "own")
}

/// The settings that every lab has.
pub const SETTINGS: &[Setting] = &[
    Setting::choice("transform", transform::NAMES).under(Group::Source).folded(),
    Setting::number("seed", "1", Quantity::count(0.0, 100.0).within(0.0, 4_294_967_295.0))
        .under(Group::Source)
        .folded(),
    Setting::new("edits", "", Kind::Text).under(Group::Unlisted).tied_to_data(),
    reading(Setting::new("sheet", "", Kind::Text)).under(Group::Unlisted),
    reading(Setting::choice("separator", &["auto", "comma", "semicolon", "tab", "pipe", "spaces", "none"])),
    reading(Setting::choice("decimal", &["auto", "dot", "comma"])),
    reading(Setting::choice("header", &["auto", "true", "false"])),
    reading(Setting::choice("layout", &["auto", "columns", "rows", "list", "named"])),
    reading(Setting::flag("skip-bad", false)),
];

pub const fn data_setting(default: &'static str) -> Setting {
    Setting::new("data", default, Kind::Choice).or(SOURCES).under(Group::Unlisted)
}

pub const fn size_setting(default: &'static str) -> Setting {
    let size = Quantity::count(5.0, 1e6).within(2.0, MOST_ROWS as f64);
    Setting::number("n", default, size).under(Group::Source).when(Settings::is_generated)
}

pub const fn column_setting(key: &'static str, kind: Kind) -> Setting {
    Setting::new(key, "", kind).under(Group::Source).when(|settings| !settings.is_generated())
}

/// The user's data, under an id that changes when they do.
#[derive(Clone)]
pub struct Supplied {
    pub id: String,
    pub document: Rc<Document>,
}

impl Supplied {
    /// The id is a hash, so the same data brought twice are stored once.
    pub fn new(document: Document) -> Self {
        let mut hasher = DefaultHasher::new();
        document.hash(&mut hasher);
        Self { id: format!("{:016x}", hasher.finish()), document: Rc::new(document) }
    }
}

/// Remembers the last tables and data sets, so that moving a slider neither reads nor sorts again.
pub struct Loader {
    tables: Memo,
    datasets: Memo,
}

impl Default for Loader {
    fn default() -> Self {
        Self { tables: Memo::new(2), datasets: Memo::new(2) }
    }
}

impl Loader {
    /// Fills in `preview` as far as the reading gets, since it matters most when the reading fails.
    pub fn load(
        &self,
        settings: &Settings,
        own: Option<&Supplied>,
        preview: &mut Option<Preview>,
    ) -> Outcome<Rc<Dataset>> {
        let key_of = |keys: &[&str]| format!("{:?}", keys.iter().map(|key| settings.text(key)).collect::<Vec<_>>());
        if settings.is_generated() {
            let streams = Streams { seed: settings.number("seed") as u64, replication: 0 };
            let truth = (settings.lab.truth)(settings, streams)?;
            let key = format!("{truth:?} {streams:?} {} {}", settings.count("n"), key_of(&["transform", "edits"]));
            return (*self.datasets.get(&key, || generate(settings, truth, streams).map(Rc::new))).clone();
        }
        let example = EXAMPLES.iter().find(|example| example.id == settings.text("data"));
        let preview = preview.insert(Preview::default());
        let (id, text) = match (example, own) {
            (Some(example), _) => (example.id, example.csv),
            (None, None) => return Err(note!("no-data").beside("data")),
            (None, Some(own)) => {
                preview.sheets = own.document.sheets.iter().map(|sheet| sheet.name.clone()).collect();
                let sheet = own.document.sheet(settings.text("sheet"))?;
                preview.sheet.clone_from(&sheet.name);
                (own.id.as_str(), sheet.text.as_str())
            }
        };
        let dialect = if example.is_some() { Dialect::default() } else { dialect(settings) };
        let table_key = format!("{id} {:?} {dialect:?}", preview.sheet);
        let table = self.tables.get(&table_key, || Table::read(text, dialect));
        let table = table
            .as_ref()
            .as_ref()
            .map_err(|error| Note { setting: error.setting.clone().or(Some("data".into())), ..error.clone() })?;
        preview.show(table);
        preview.chosen = choose_columns(settings, table, example)?;

        let key = format!(
            "{table_key} {:?} {} {}",
            preview.chosen,
            settings.lab.is_regression,
            key_of(&["skip-bad", "transform", "edits"])
        );
        let dataset =
            (*self.datasets.get(&key, || select(settings, table, &preview.chosen, example).map(Rc::new))).clone()?;
        preview.used = dataset.rows_read;
        Ok(dataset)
    }
}

fn dialect(settings: &Settings) -> Dialect {
    fn after_auto<T: Copy>(settings: &Settings, key: &str, options: &[T]) -> Option<T> {
        settings.pick(key, &std::iter::once(None).chain(options.iter().copied().map(Some)).collect::<Vec<_>>())?
    }
    Dialect {
        separator: after_auto(settings, "separator", &Separator::ALL),
        decimal: after_auto(settings, "decimal", &[DecimalMark::Dot, DecimalMark::Comma]),
        header: after_auto(settings, "header", &[true, false]),
        layout: after_auto(settings, "layout", &[Layout::Columns, Layout::Rows, Layout::List, Layout::Named]),
    }
}

pub fn generate(settings: &Settings, truth: Truth, streams: Streams) -> Outcome<Dataset> {
    let columns = truth.generate(settings.count("n"), streams);
    let names = ["x", "y"][..columns.len()].iter().map(|&name| name.to_owned()).collect();
    let mut dataset = adjusted(settings, columns, names)?;
    dataset.truth = (dataset.transform == "none").then_some(truth);
    Ok(dataset)
}

fn select(settings: &Settings, table: &Table, chosen: &[usize], example: Option<&Example>) -> Outcome<Dataset> {
    let (columns, notices) = table.numbers(chosen, settings.is_on("skip-bad"))?;
    let names: Vec<String> = chosen.iter().map(|&column| table.names[column].clone()).collect();
    let is_bounded = example.is_some_and(|example| example.bounded_by_zero.contains(&names[names.len() - 1].as_str()));
    let mut dataset = adjusted(settings, columns, names).map_err(|error| match table.rows() {
        1 if table.numeric.len() > 1 => error.offer(msg!("fix.list"), &[("layout", "list")]),
        _ => error,
    })?;
    let stays_positive = dataset.transform == "none" && dataset.values().iter().all(|&value| value >= 0.0);
    dataset.natural_lower = (is_bounded && stays_positive).then_some(0.0);
    dataset.notices.extend(table.notices.iter().cloned().chain(notices));
    if !table.has_header && table.numeric.len() > 1 && !settings.lab.is_regression {
        let notice = note!("several-columns", table.numeric.len(), dataset.names[0].as_str());
        dataset.notices.push(notice.offer(msg!("fix.list"), &[("layout", "list"), ("x", "")]));
    }
    Ok(dataset)
}

/// Transforms the last column, then applies the user's edits to what they see.
fn adjusted(settings: &Settings, mut columns: Vec<Vec<f64>>, names: Vec<String>) -> Outcome<Dataset> {
    let name = settings.pick("transform", transform::NAMES).unwrap_or("none");
    let rows_read = columns[0].len();
    let values = transform::apply(name, columns.pop().unwrap_or_default())?;
    columns.iter_mut().for_each(|predictor| _ = predictor.drain(..predictor.len() - values.len()));
    columns.push(values);
    let edits = edit::apply(settings.text("edits"), &mut columns)?;
    let undo = |note: Note| if edits > 0 { note.offer(msg!("fix.undo-all"), &[("edits", "")]) } else { note };
    let mut dataset = Dataset::new(columns, names).map_err(undo)?;
    dataset.transform = name;
    dataset.is_edited = edits > 0;
    dataset.rows_read = rows_read;
    dataset.notices.extend((edits > 0).then(|| undo(note!("edited", edits))));
    Ok(dataset)
}

/// The predictors, if any, and last the variable or response.
fn choose_columns(settings: &Settings, table: &Table, example: Option<&Example>) -> Outcome<Vec<usize>> {
    let (measured, bookkeeping) = table.by_preference();
    let preferred = || measured.iter().chain(&bookkeeping).copied();
    let x = settings.text("x");
    let y = settings.text("y");
    if !settings.lab.is_regression {
        let named =
            find_columns(table, "x", if x.is_empty() { example.map_or("", |example| example.variable) } else { x }, 1)?;
        return Ok(named.into_iter().chain(preferred()).take(1).collect());
    }
    let (y, x) = match example {
        Some(example) if x.is_empty() && y.is_empty() => example.regression,
        _ => (y, x),
    };
    let response = find_columns(table, "y", y, 1)?.pop();
    let mut predictors = match x {
        "none" if !table.names.iter().any(|name| name == x) => Vec::new(),
        // With one measured column, that is the response, and an index or a year the predictor.
        "" => {
            let taken =
                response.or_else(|| preferred().next().filter(|_| measured.len() == 1 || table.numeric.len() == 1));
            preferred().filter(|&column| Some(column) != taken).take(1).collect()
        }
        _ => find_columns(table, "x", x, MOST_PREDICTORS)?,
    };
    match response.or_else(|| preferred().find(|column| !predictors.contains(column))) {
        Some(response) if predictors.contains(&response) => {
            return Err(note!("bad-setting.same-column", table.names[response].as_str())
                .beside("x")
                .offer(msg!("fix.reset"), &[("x", "")]));
        }
        Some(response) => predictors.push(response),
        None if predictors.len() == 1 => {}
        None => return Err(note!("bad-setting.no-response").beside("x")),
    }
    Ok(predictors)
}

/// A name may itself hold commas, so the longest name that fits is taken first.
fn find_columns(table: &Table, key: &str, mut list: &str, most: usize) -> Outcome<Vec<usize>> {
    let refusal = |error: Note| error.beside(key).offer(msg!("fix.reset"), &[(key, "")]);
    let mut columns = Vec::new();
    while !list.is_empty() {
        let fits = |&column: &usize| {
            let rest = list.strip_prefix(table.names[column].as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with(','))
        };
        let known = || table.names.iter().take(12).cloned().collect::<Vec<_>>().join(", ");
        let column = (0..table.names.len()).filter(fits).max_by_key(|&column| table.names[column].len());
        let column = column
            .ok_or_else(|| refusal(note!("bad-setting.column", list.split(',').next().unwrap_or(list), known())))?;
        if !table.numeric.contains(&column) {
            return Err(refusal(note!("no-numbers.column", table.names[column].as_str())));
        } else if columns.len() == most {
            return Err(refusal(note!("bad-setting.many-columns", most)));
        }
        columns.push(column);
        list = list[table.names[column].len()..].trim_start_matches([',', ' ']);
    }
    Ok(columns)
}
