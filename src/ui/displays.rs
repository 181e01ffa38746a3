//! Formulas and tables.

use estimator_lab::figure::Pen;
use estimator_lab::labs::report::Table;
use estimator_lab::text::{Arg, show_number};
use leptos::prelude::*;

use super::app::app;
use super::widgets::swatch;

/// A cell's text and its class.
pub type Cell = (String, &'static str);

/// A formula from `assets/formulas.tex`, with these numbers in its slots.
pub fn formula(names: &[&str], numbers: &[f64]) -> AnyView {
    const FORMULAS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/formulas.rs"));
    let markup = names
        .iter()
        .find_map(|name| FORMULAS.iter().find(|formula| formula.0 == *name))
        .map_or("", |formula| formula.1);
    let fill = |markup: String, (slot, number): (usize, &f64)| {
        markup.replace(&format!("<mtext>@{slot}</mtext>"), &format!("<mn>{}</mn>", show_number(*number, 3)))
    };
    view! { <div class="formula" tabindex="0" inner_html=numbers.iter().enumerate().fold(markup.to_owned(), fill)></div> }.into_any()
}

/// A table of text. It scrolls sideways by itself, so it takes the keyboard's focus.
pub fn grid(label: Signal<String>, header: Vec<Cell>, rows: Vec<(Option<Pen>, Vec<Cell>)>) -> AnyView {
    let heading = |(text, class): Cell| view! { <th scope="col" class=class>{text}</th> };
    let row = |(mut pen, cells): (Option<Pen>, Vec<Cell>)| {
        let cell = |(text, class): Cell| view! { <td class=class>{pen.take().map(|pen| swatch(pen, None))}{text}</td> };
        view! { <tr>{cells.into_iter().map(cell).collect_view()}</tr> }
    };
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=label>
            <table>
                <thead><tr>{header.into_iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn table(table: &Table, title: Signal<String>) -> AnyView {
    let words = app().words.get();
    let is_name = |cell: &Arg| matches!(cell, Arg::Message(message) if !["interval", "plus-minus"].contains(&message.key.as_str()));
    let class = |column: usize| if table.rows.iter().any(|row| is_name(&row.cells[column])) { "" } else { "number" };
    let header = table.header.iter().enumerate().map(|(column, name)| (words.say(name), class(column))).collect();
    let cells =
        |cells: &[Arg]| cells.iter().enumerate().map(|(column, cell)| (words.show(cell), class(column))).collect();
    grid(title, header, table.rows.iter().map(|row| (row.pen, cells(&row.cells))).collect())
}
