//! The table of the estimates at the points that the user types.

use super::keys::AT;
use super::summary::Summary;
use crate::figure::Style;
use crate::fitting::Context;
use crate::msg;
use crate::report::{Report, Table, TableCell, TableColumn};

/// More points than this are for a script, and not for reading.
pub const MOST_LISTED: usize = 50;

pub fn tabulate(cx: &Context, summary: &Summary, report: &mut Report) {
    let points = cx.get(&AT);
    if points.len() > MOST_LISTED {
        return;
    }
    let column =
        |order: usize| TableColumn::new(msg!(format!("axis.derivative.{order}")), "meaning.column.at-point".to_owned());
    let mut table = Table::new("points");
    for fit in &summary.fits {
        let curves: Vec<Vec<f64>> =
            (0..=summary.target.order).map(|order| fit.smoother.curve(order, &points)).collect();
        for (place, &x) in points.iter().enumerate() {
            let mut row = table.add_estimator(Style::estimate(fit.pen), fit.series.name());
            row.set(TableColumn::named("point"), TableCell::words(msg!("verbatim", x)));
            for (order, curve) in curves.iter().enumerate() {
                row.set(column(order), TableCell::number(curve[place]));
            }
        }
    }
    report.add_table(table);
}
