//! Every measure of every cell of a study, one to a row.

use super::Tally;
use crate::report::csv::{Csv, number_cell, text_cell};

pub fn write(tally: &Tally) -> String {
    let plan = &tally.plan;
    let factors = [plan.sweep.factor, plan.by.factor].into_iter().flatten().map(|factor| factor.to_string());
    let mut file = Csv::new(factors.chain(["estimator", "measure", "mean", "se", "replications"].map(str::to_owned)));
    let all_series = tally.series();
    for (level, level_label) in plan.by.values.iter().enumerate() {
        for (cell, label) in tally.at_level(level).iter().zip(&plan.sweep.values) {
            let labels = [label, level_label].into_iter().filter(|label| !label.is_empty());
            let labels: Vec<String> =
                labels.map(|label| label.parse().map_or_else(|_| text_cell(label), number_cell)).collect();
            let measures = cell.measures();
            for series in &all_series {
                for &measure in &measures {
                    let Some(measured) = cell.measured(series, measure) else { continue };
                    let mut row = labels.clone();
                    row.extend([series.to_string(), measure.to_string()]);
                    row.extend([measured.value, measured.error, measured.replications as f64].map(number_cell));
                    file.row(row);
                }
            }
        }
    }
    file.finish()
}
