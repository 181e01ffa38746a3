//! The groups' numbers, tables and notices as one report.

use super::{difference, in_detail, overlay};
use crate::fitting::Context;
use crate::report::{Completeness, Level, Report, Table};
use crate::text::{Arg, Message, Note};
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
        whole.curves.extend(report.curves.clone());
        for table in &report.tables {
            add_rows(&mut whole.tables, table, level);
        }
    }
    whole.notices.extend(notices(fitted));
    difference::add(cx, fitted, detailed, whole);
    whole.tables.push(sizes(cx));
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
    let header = [vec![msg!("column.group")], own.header.clone()].concat();
    let table = match tables.iter().position(|table| table.id == own.id && table.header == header) {
        Some(place) => &mut tables[place],
        None => {
            // A column that has no value in this group was dropped, so its table stands apart.
            let is_apart = tables.iter().any(|table| table.id == own.id);
            let id = if is_apart { format!("{}-{}", own.id, level.place) } else { own.id.clone() };
            tables.push_mut(Table { id, header, rows: Vec::new(), ..own.clone() })
        }
    };
    for row in &own.rows {
        table.add(level.colouring(row.pen), Message::verbatim(&level.name), row.cells.iter().cloned());
    }
}

fn sizes(cx: &Context) -> Table {
    let mut table = Table::new("groups", &["group", "n", "mean", "sd"]);
    for group in &cx.data.groups {
        let (mean, sd) = group.data.as_ref().map_or((f64::NAN, f64::NAN), |data| (data.mean, data.sd));
        let cells = [group.observations.into(), Arg::Measured(mean, sd), sd.into()];
        table.add(overlay::pen(&group.level), Message::verbatim(&group.level.name), cells);
    }
    table
}
