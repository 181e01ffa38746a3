//! The groups' numbers, tables and notices as one report.

use super::{difference, in_detail, overlay};
use crate::figure::Style;
use crate::fitting::Context;
use crate::report::{Comparison, Completeness, Level, Report, Table, TableCell, TableColumn, series_of_some};
use crate::stats::numeric::distinct;
use crate::text::{Message, Note};
use crate::{msg, note};

#[derive(Clone, Copy)]
pub struct Fitted<'a> {
    pub level: &'a Level,
    pub report: &'a Report,
}

pub fn unfitted(level: &Level, error: &Note) -> Note {
    Note { fixes: error.fixes.clone(), ..note!("unfitted-group", level.name.as_str(), error.message.clone()) }
}

/// `fitted` is not empty.
pub fn reports(cx: &Context, fitted: &[Fitted], whole: &mut Report) {
    let wanted = in_detail(cx).map(|(level, _)| level);
    let detailed = *fitted.iter().find(|group| Some(group.level) == wanted).unwrap_or(&fitted[0]);
    let any_is = |completeness: &Completeness| fitted.iter().any(|group| group.report.completeness == *completeness);
    whole.completeness =
        [Completeness::Provisional, Completeness::Unfinished].into_iter().find(any_is).unwrap_or_default();
    whole.hints.clone_from(&detailed.report.hints);
    whole.figures = overlay::figures(cx, fitted, detailed);
    for &Fitted { level, report } in fitted {
        whole.values.extend(report.values.clone());
        whole.measures.extend(report.measures.clone());
        whole.curves.extend(report.curves.clone());
        for table in &report.tables {
            add_rows(&mut whole.tables, table, level);
        }
    }
    whole.notices.extend(notices(fitted));
    compare(fitted, whole);
    difference::add(cx, fitted, detailed, whole);
    whole.add_table(sizes(cx));
}

/// Makes one sentence of each thing that the groups have found, with each group's value in it.
fn compare(fitted: &[Fitted], whole: &mut Report) {
    const MOST_NAMED: usize = 6;
    let mut found: Vec<(&Comparison, &Level)> = Vec::new();
    for Fitted { level, report } in fitted {
        found.extend(report.findings.iter().filter_map(|finding| Some((finding.comparison.as_ref()?, *level))));
    }
    for frame in distinct(found.iter().map(|(comparison, _)| &comparison.frame)) {
        let own = found.iter().filter(|(comparison, _)| comparison.frame == *frame);
        let values = own.map(|(comparison, level)| msg!("answer.for", comparison.value.clone(), level.name.as_str()));
        let mut sentence = frame.clone();
        sentence.args.push(series_of_some(values.collect(), MOST_NAMED).into());
        whole.find(sentence);
    }
}

/// What holds of every group is said once.
fn notices(fitted: &[Fitted]) -> Vec<Note> {
    let mut notices = Vec::new();
    for group in fitted {
        for notice in &group.report.notices {
            let is_common = fitted.iter().all(|other| other.report.notices.contains(notice));
            let notice = if is_common { notice.clone() } else { notice.clone().in_group(&group.level.name) };

            if !notices.contains(&notice) {
                notices.push(notice);
            }
        }
    }
    notices
}

fn add_rows(tables: &mut Vec<Table>, own: &Table, level: &Level) {
    let table = match tables.iter().position(|table| table.id == own.id) {
        Some(place) => &mut tables[place],
        None => tables.push_mut(Table { columns: Vec::new(), rows: Vec::new(), ..own.clone() }),
    };
    for row in &own.rows {
        let style = Style { pen: level.colouring(row.style.pen), ..row.style };
        let mut joined = table.add_row(style, "group", Message::verbatim(&level.name));
        for (column, cell) in own.columns.iter().zip(&row.cells) {
            joined.set(column.clone(), cell.clone());
        }
    }
}

fn sizes(cx: &Context) -> Table {
    let mut table = Table::new("groups");
    for group in &cx.data.groups {
        let mut row =
            table.add_row(Style::data(overlay::pen(&group.level)), "group", Message::verbatim(&group.level.name));
        row.set(TableColumn::named("n"), TableCell::count(group.observations));
        if let Ok(data) = &group.data {
            row.set(TableColumn::named("mean"), TableCell::measured(data.mean, data.sd));
            row.set(TableColumn::named("sd"), TableCell::number(data.sd));
        }
    }
    table
}
