//! Formulas and tables.

use estimator_lab::figure::{Ink, Pen, Theme};
use estimator_lab::report::{Table, TableCell, TableColumn, TableRow};
use estimator_lab::text::{Arg, rounded};
use leptos::prelude::*;

use super::theme;
use super::widgets::swatch;
use super::words::catalogue;

/// A phone has room for so many columns. The style sheet lays a wider table's rows out as small cards.
const MOST_NARROW_COLUMNS: usize = 4;

pub struct GridColumn {
    pub name: String,
    pub class: &'static str,
}

pub struct GridRow {
    pub pen: Option<Pen>,
    pub cells: Vec<String>,
}

/// The first of these formulas that `assets/formulas.tex` has, with the numbers in its slots in this ink.
pub fn formula(names: &[&str], numbers: &[Arg], ink: Ink) -> AnyView {
    const FORMULAS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/formulas.rs"));
    let found = names.iter().find_map(|name| FORMULAS.iter().find(|(own, _)| own == name));
    let mut markup = found.map_or("", |(_, markup)| markup).to_owned();
    for (slot, number) in numbers.iter().enumerate() {
        markup = markup.replace(
            &format!("<mtext>@{slot}</mtext>"),
            &format!("<mn class=\"current\">{}</mn>", catalogue().show(number)),
        );
    }
    view! { <div class="formula" tabindex="0" style=("--ink", move || Theme { dark: theme::is_dark(), zoom: 1.0 }.css(ink)) inner_html=markup></div> }.into_any()
}

/// A table of text. It scrolls sideways by itself, so it takes the keyboard's focus.
pub fn grid(label: Signal<String>, columns: &[GridColumn], rows: Vec<GridRow>) -> AnyView {
    let heading = |column: &GridColumn| view! { <th scope="col" class=column.class>{column.name.clone()}</th> };
    let row = |GridRow { mut pen, cells }: GridRow| {
        let continues = cells[0].is_empty();
        let cell = |(text, column): (String, &GridColumn)| {
            view! { <td class=column.class data-column=column.name.clone()>{pen.take().map(|pen| swatch(pen, None))}{text}</td> }
        };
        view! { <tr class:continued=continues>{cells.into_iter().zip(columns).map(cell).collect_view()}</tr> }
    };
    let is_broad = columns.len() > MOST_NARROW_COLUMNS;
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=label>
            <table class:broad=is_broad>
                <thead><tr>{columns.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn table(table: &Table, title: Signal<String>) -> AnyView {
    let words = catalogue();
    let column = |(place, column): (usize, &TableColumn)| GridColumn {
        name: words.say(&column.heading),
        class: if table.holds_numbers(place) { "number" } else { "" },
    };
    let columns: Vec<GridColumn> = table.columns.iter().enumerate().map(column).collect();
    let text = |(cell, column): (&Option<TableCell>, &GridColumn)| match cell.clone() {
        // A result has four digits, however large it is.
        Some(TableCell::Number(Arg::Number(large))) if large.abs() >= 1e7 => words.show(&rounded(large, 4).into()),
        Some(cell) => words.show(&cell.into()),
        None if column.class.is_empty() => String::new(),
        None => "–".to_owned(),
    };
    let row = |row: &TableRow| GridRow {
        pen: row.cells[0].is_some().then_some(row.style.pen),
        cells: row.cells.iter().zip(&columns).map(text).collect(),
    };
    let rows = table.rows.iter().map(row);
    grid(title, &columns, rows.collect())
}
