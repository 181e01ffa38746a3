//! From a scene's data settings to a [`Dataset`]: generated, an example, or the user's own.

use std::rc::Rc;

use super::preparation::{Adjustments, Request, generate, select};
use super::{Computation, Dataset, Memo, Truth};
use crate::data::examples::Example;
use crate::data::keys::{self, LAYOUT, SIZE, SOURCE, STACK, Source, WHERE};
use crate::data::{
    Answers, Dialect, Excerpt, Filter, Hidden, Layout, Renaming, Selection, Sheet, Supplied, Table, TableStanding,
    Transform, Typing, Window, photograph,
};
use crate::part::{Examples, Part, Tables};
use crate::report::{Preview, Report, SeriesId, Statistics};
use crate::setting::{DataKind, Roles, Settings};
use crate::stats::random::Streams;
use crate::text::{Change, Note, Outcome};
use crate::{cache_key, msg, note};

#[derive(Clone, PartialEq)]
struct TableSource {
    id: String,
    sheet: String,
    dialect: Dialect,
}

impl TableSource {
    fn of(own: &Supplied, sheet: &Sheet, settings: &Settings) -> Outcome<Self> {
        Ok(Self { id: own.id.clone(), sheet: sheet.name.clone(), dialect: keys::dialect(settings)? })
    }
}

cache_key!(struct Parsed { source: TableSource } -> Outcome<Table>);
cache_key!(struct Stacked { source: TableSource, stack: String, answers: Answers, roles: Roles } -> Outcome<Table>);
cache_key!(struct Surveyed { source: TableSource, filter: Filter, answers: Answers } -> TableStanding);
cache_key!(struct Photographed { id: String } -> Outcome<Rc<Dataset>>);
cache_key!(struct Described {} -> Statistics);
cache_key!(struct Generated { truth: Truth, streams: Streams, n: usize, adjustments: Adjustments } -> Outcome<Rc<Dataset>>);
cache_key!(struct Selected { source: TableSource, stack: String, request: Request, roles: Roles } -> Outcome<Rc<Dataset>>);

/// Remembers the last tables and data sets, so that moving a slider neither reads nor sorts again.
pub struct Loader {
    tables: Memo,
    datasets: Memo,
    surveys: Memo,
}

impl Default for Loader {
    fn default() -> Self {
        Self { tables: Memo::new(2), datasets: Memo::new(2), surveys: Memo::new(1) }
    }
}

impl Loader {
    /// Begins `report` with what is known of the data. Its preview is filled in as far as the reading gets, since it
    /// matters most when the reading fails.
    pub async fn load(
        &self,
        computation: &Computation,
        settings: &Settings,
        own: Option<&Supplied>,
        report: &mut Report,
    ) -> Outcome<Rc<Dataset>> {
        let data = match settings.get(&SOURCE) {
            Source::Generated => self.generated(computation, settings)?,
            Source::Example(example) => {
                Examples::run(async { self.example(settings, example, report.preview.insert(Preview::default())) })
                    .await?
            }
            Source::Own => {
                Tables::run(async { self.own(settings, own, report.preview.insert(Preview::default())) }).await?
            }
        };
        record_summary(&data, report);
        // A regression's sentence names its response anyway.
        report.scale = (data.transform != Transform::None && data.frame.predictors.is_empty()).then(|| data.label());
        report.notices.clone_from(&data.notices);
        if let Some(preview) = &report.preview {
            report.notices.extend(mention_other_columns(settings, preview, &data));
        }
        Ok(data)
    }

    fn example(&self, settings: &Settings, example: &Example, preview: &mut Preview) -> Outcome<Rc<Dataset>> {
        let source = TableSource { id: example.id.to_owned(), sheet: String::new(), dialect: Dialect::default() };
        let table = self.tables.get(Parsed { source: source.clone() }, || Ok(Table::of_plain_csv(example.csv())));
        self.read(settings, source, table, preview)
    }

    fn own(&self, settings: &Settings, own: Option<&Supplied>, preview: &mut Preview) -> Outcome<Rc<Dataset>> {
        let own = own.ok_or_else(|| note!("no-data").beside(&SOURCE))?;
        preview.sheets = own.document.sheets.iter().map(|sheet| sheet.name.clone()).collect();
        let sheet = own.chosen_sheet(settings)?;
        preview.sheet.clone_from(&sheet.name);
        if photograph::is_one(&sheet.text) {
            return self.photograph(settings, &own.id, &sheet.text, preview);
        }
        let source = TableSource::of(own, sheet, settings)?;
        let table = self.table(&source, &sheet.text, &sheet.hidden);
        self.read(settings, source, table, preview)
    }

    fn photograph(&self, settings: &Settings, id: &str, text: &str, preview: &mut Preview) -> Outcome<Rc<Dataset>> {
        let read = || {
            let frame = photograph::read(text).ok_or_else(|| note!("unreadable-file.picture").beside(&SOURCE))?;
            Ok(Rc::new(Dataset { is_photograph: true, ..Dataset::new(frame, DataKind::Picture)? }))
        };
        let data = (*self.datasets.get(Photographed { id: id.to_owned() }, read)).clone()?;
        preview.photograph = Some([data.frame.columns().count(), data.frame.rows()]);
        if keys::is_picture(settings) { Ok(data) } else { Err(note!("no-numbers.photograph").beside(&SOURCE)) }
    }

    /// Some rows of the user's data, even while the reader has a question about them.
    pub fn excerpt(&self, settings: &Settings, own: &Supplied, window: &Window) -> Outcome<Excerpt> {
        let sheet = own.chosen_sheet(settings)?;
        let source = TableSource::of(own, sheet, settings)?;
        let table = self.table(&source, &sheet.text, &sheet.hidden);
        let table = table.as_ref().as_ref().map_err(Clone::clone)?;
        let filter = Filter::parse(&settings.get(&WHERE))?;
        let answers = Answers::of(settings);
        let key = Surveyed { source, filter: filter.clone(), answers: answers.clone() };
        Ok(table.excerpt(&self.surveys.get(key, || table.survey(&filter, &answers)), window))
    }

    /// The corrections once this has been typed into the sheet, and the names that it changes.
    pub fn mend(&self, settings: &Settings, own: &Supplied, typing: &Typing) -> Outcome<(Change, Renaming)> {
        let sheet = own.chosen_sheet(settings)?;
        let mut source = TableSource::of(own, sheet, settings)?;
        let earlier = self.table(&source, &sheet.text, &sheet.hidden);
        let earlier = earlier.as_ref().as_ref().map_err(Clone::clone)?;
        source.dialect.corrections = source.dialect.corrections.with_typing(earlier, typing)?;
        let later = self.table(&source, &sheet.text, &sheet.hidden);
        let later = later.as_ref().as_ref().map_err(Clone::clone)?;
        Ok((source.dialect.corrections.written(), Renaming::between(earlier, later, Some)))
    }

    fn table(&self, source: &TableSource, text: &str, hidden: &Hidden) -> Rc<Outcome<Table>> {
        self.tables.get(Parsed { source: source.clone() }, || Table::read(text, hidden, &source.dialect))
    }

    fn generated(&self, computation: &Computation, settings: &Settings) -> Outcome<Rc<Dataset>> {
        let streams = keys::streams(settings, 0);
        let truth = (computation.truth)(settings, streams)?;
        let key =
            Generated { truth: truth.clone(), streams, n: settings.get(&SIZE), adjustments: Adjustments::of(settings) };
        (*self.datasets.get(key, || generate(settings, truth, streams).map(Rc::new))).clone()
    }

    fn read(
        &self,
        settings: &Settings,
        source: TableSource,
        mut table: Rc<Outcome<Table>>,
        preview: &mut Preview,
    ) -> Outcome<Rc<Dataset>> {
        let stack = settings.get(&STACK);
        if !stack.is_empty()
            && let Ok(wide) = &*table
        {
            let (answers, roles) = (Answers::of(settings), settings.lab.roles);
            let key = Stacked { source: source.clone(), stack: stack.clone(), answers: answers.clone(), roles };
            table = self.tables.get(key, || wide.stacked(&stack, &answers, roles));
        }
        let table = match &*table {
            Ok(table) => table,
            Err(error) if error.setting.is_none() => return Err(error.clone().beside(&SOURCE)),
            Err(error) => return Err(error.clone()),
        };
        preview.show(table);
        table.ask_about_counts(settings)?;
        let (selection, formula) = Selection::new(settings, table)?;
        preview.selection = Some(selection.clone());
        preview.formula = formula;
        let request = Request {
            selection,
            filter: Filter::parse(&settings.get(&WHERE))?,
            answers: Answers::of(settings),
            adjustments: Adjustments::of(settings),
        };
        let key = Selected { source, stack, request: request.clone(), roles: settings.lab.roles };
        let data = (*self.datasets.get(key, || select(settings, table, &request).map(Rc::new))).clone()?;
        preview.used = data.rows_read;
        preview.groups = data.groups.iter().map(|group| group.level.name.clone()).collect();
        let statistics = || *data.memo.get(Described {}, || Statistics::of(data.values(), &data.weights));
        preview.statistics = (!keys::is_picture(settings)).then(statistics);
        Ok(data)
    }
}

fn record_summary(data: &Dataset, report: &mut Report) {
    let all = SeriesId::named("data");
    report.record_detail(&all, "n", data.observations() as f64);
    report.record_detail(&all, "mean", data.mean);
    report.record_detail(&all, "sd", data.sd);
    for group in &data.groups {
        let series = all.in_level(&group.level);
        report.record_detail(&series, "n", group.observations as f64);
        if let Ok(own) = &group.data {
            report.record_detail(&series, "mean", own.mean);
            report.record_detail(&series, "sd", own.sd);
        }
    }
}

/// Columns without names may be one variable that was written several values to a line.
fn mention_other_columns(settings: &Settings, preview: &Preview, data: &Dataset) -> Option<Note> {
    let roles = settings.lab.roles;
    let changes = [LAYOUT.to(Some(Layout::List)), roles.variable.reset()];
    let notice = note!("several-columns", preview.numeric.len(), data.frame.variable.name.as_str());
    (!preview.has_header
        && settings.get(&STACK).is_empty()
        && preview.numeric.len() > 1
        && !roles.is_regression
        && data.frame.predictors.is_empty())
    .then(|| notice.offer(msg!("fix.list"), changes))
}
