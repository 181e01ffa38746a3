//! From terms to a design that can be fitted, or to a sentence on the term that stands in the way.

use super::expansion::{Terms, Unusable, place_of};
use super::naming;
use crate::data::Frame;
use crate::estimators::standardised::Redundant;
use crate::fitting::Dataset;
use crate::note;
use crate::stats::numeric::set_of;
use crate::text::Note;

/// A design is held several times over while it is fitted.
const MOST_ENTRIES: usize = 10_000_000;

/// For an interaction of two categories, the first pair of their levels that no row has.
fn empty_cell(terms: &Terms, term: usize, frame: &Frame) -> Option<Note> {
    let [first, second] = &terms.formula.terms[term].0[..] else { return None };
    let places = [place_of(frame, &first.column)?, place_of(frame, &second.column)?];
    let columns = places.map(|place| &frame.predictors[place]);
    let filled = set_of((0..frame.rows()).map(|row| columns.map(|own| own.values[row] as u64)));
    let mut cells = terms.levels[places[0]].iter().flat_map(|&a| terms.levels[places[1]].iter().map(move |&b| [a, b]));
    let empty = cells.find(|cell| !filled.contains(&cell.map(|level| level as u64)))?;
    let [first, second] = [0, 1].map(|side| naming::values([(columns[side], empty[side])].into_iter()));
    Some(note!("collinear.empty-cell", first?, second?))
}

/// `build` makes the design from the terms' columns.
pub fn design<Design>(
    terms: &Terms,
    data: &Dataset,
    build: impl FnOnce(&[&[f64]]) -> Result<Design, Redundant>,
) -> Result<Design, Unusable> {
    let n = data.frame.rows();
    let p = terms.coefficients();
    let last = terms.formula.terms.len().saturating_sub(1);
    if n < p {
        return Err(Unusable { term: last, why: note!("too-few-values.rows", n, p) });
    } else if n * p > MOST_ENTRIES {
        return Err(Unusable { term: last, why: note!("too-large.design", n, p, MOST_ENTRIES) });
    }
    let columns = terms.columns(&data.frame);
    let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
    build(&columns).map_err(|redundant| {
        let (Redundant::Constant(slope) | Redundant::Collinear(slope)) = redundant;
        let term = terms.slopes[slope].term;
        if let Some(why) = empty_cell(terms, term, &data.frame) {
            return Unusable { term, why };
        }
        let name = terms.column_name(slope, &data.frame);
        let why = match redundant {
            Redundant::Constant(_) => note!("collinear.constant", name),
            Redundant::Collinear(_) => note!("collinear", name),
        };
        Unusable { term, why }
    })
}
