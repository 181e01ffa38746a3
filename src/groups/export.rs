//! The groups' data, draws and scripts, one group after another.

use std::rc::Rc;

use super::{detailed, on_data, usable};
use crate::data::Column;
use crate::data::keys::{BY, is_picture};
use crate::fitting::{Computation, Context, Dataset};
use crate::report::csv::{Csv, number_cell, text_cell};
use crate::script::r_string;
use crate::setting::Export;
use crate::text::Outcome;

pub async fn export(computation: &Computation, cx: &Context, kind: Export) -> Outcome<String> {
    match kind {
        // The lab may have blurred a picture itself.
        Export::Data if !is_picture(&cx.settings) => Ok(data_as_csv(cx)),
        Export::R if !cx.data.groups.is_empty() => Ok(r_script(&of_each(computation, cx, kind).await?)),
        Export::Draws if !cx.data.groups.is_empty() => Ok(draws(cx, &of_each(computation, cx, kind).await?)),
        _ => (computation.export)(&detailed(cx), kind).await,
    }
}

/// Each group's export, with its name. A group that cannot be fitted has none, as the page has said.
async fn of_each(computation: &Computation, cx: &Context, kind: Export) -> Outcome<Vec<(String, String)>> {
    let mut texts = Vec::new();
    let mut failure = None;
    for (level, data) in usable(&cx.data) {
        match (computation.export)(&on_data(cx, data, Rc::clone(&cx.pace)), kind).await {
            Ok(text) => texts.push((level.name.clone(), text)),
            Err(error) => failure = Some(error),
        }
    }
    match failure {
        Some(failure) if texts.is_empty() => Err(failure),
        _ => Ok(texts),
    }
}

/// The lines of CSV `rows`, each after the one cell `first`.
fn led_by<'a>(first: &str, rows: impl Iterator<Item = &'a str>) -> String {
    let cell = Csv::new([first]).finish();
    rows.map(|row| format!("{},{row}\n", cell.trim_end_matches('\n'))).collect()
}

pub fn data_as_csv(cx: &Context) -> String {
    let Dataset { frame, groups, .. } = &*cx.data;
    let by = (!groups.is_empty()).then(|| cx.get(&BY));
    let mut file = Csv::new(by.iter().chain(frame.columns().map(|column| &column.name)));
    let mut levels = groups.iter().flat_map(|group| std::iter::repeat_n(text_cell(&group.level.name), group.rows));
    let cell = |column: &Column, value: f64| column.level(value).map_or_else(|| number_cell(value), text_cell);
    for row in 0..frame.rows() {
        file.row(levels.next().into_iter().chain(frame.columns().map(|column| cell(column, column.values[row]))));
    }
    file.finish()
}

fn draws(cx: &Context, files: &[(String, String)]) -> String {
    let header = files.iter().take(1).map(|(_, text)| led_by(&cx.get(&BY), text.lines().take(1)));
    header.chain(files.iter().map(|(name, text)| led_by(name, text.lines().skip(1)))).collect()
}

fn r_script(scripts: &[(String, String)]) -> String {
    let parts = scripts.iter().map(|(name, script)| format!("\n{script}\nby_group[[{}]] <- results\n", r_string(name)));
    format!(
        "# One script for each group. Their results end up in `by_group`.\nby_group <- list()\n{}",
        parts.collect::<String>()
    )
}
