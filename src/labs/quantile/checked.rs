//! From terms to a design that can be fitted, or to a sentence on the term that stands in the way.

use super::terms::{Terms, Unusable};
use crate::estimators::quantile::design::{Design, Redundant};
use crate::fitting::Dataset;
use crate::note;

/// A design is held several times over while it is fitted.
const MOST_ENTRIES: usize = 10_000_000;

pub fn design(terms: &Terms, data: &Dataset) -> Result<Design, Unusable> {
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
    Design::new(&columns, data.values(), &data.weights, data.sample()).map_err(|redundant| {
        let (Redundant::Constant(slope) | Redundant::Collinear(slope)) = redundant;
        let name = terms.column_name(slope, &data.frame);
        let why = match redundant {
            Redundant::Constant(_) => note!("collinear.constant", name),
            Redundant::Collinear(_) => note!("collinear", name),
        };
        Unusable { term: terms.slopes[slope].term, why }
    })
}
