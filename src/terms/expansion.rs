//! A formula's terms as columns of a design, for the rows that fixed their knots and levels or for any others.

use std::rc::Rc;

use super::feature::{Feature, Rows, distinct_values};
use crate::data::{Form, Formula, Frame, MOST_SLOPES, Predictor, Term};
use crate::stats::sample::MeanAndSd;
use crate::text::{Message, Note, Outcome};
use crate::{msg, note};

/// A column of the design besides the intercept's: the product of its features.
pub struct Slope {
    /// The term's place in the formula.
    pub term: usize,
    pub features: Vec<Rc<Feature>>,
}

pub struct Terms {
    /// The formula, with every size filled in.
    pub formula: Formula,
    pub slopes: Vec<Slope>,
    /// Each predictor's mean, or its reference level.
    pub typical: Vec<f64>,
    /// The levels that occur in each category. A column of numbers has none.
    pub levels: Vec<Vec<f64>>,
}

#[derive(Clone)]
pub struct Unusable {
    /// The term's place in the formula.
    pub term: usize,
    pub why: Note,
}

pub fn place_of(frame: &Frame, column: &str) -> Option<usize> {
    frame.predictors.iter().position(|predictor| predictor.name == column)
}

/// Whether the formula has a term of this predictor alone, or of a curve that includes it.
fn stands_alone(formula: &Formula, wanted: &Predictor) -> bool {
    let includes =
        |own: &Predictor| own.form == wanted.form || (wanted.form == Form::Line && own.form.sizes().is_some());
    formula.terms.iter().any(|term| matches!(&term.0[..], [own] if own.column == wanted.column && includes(own)))
}

/// As in R, a category in an interaction keeps its reference level too, unless the other part stands alone.
fn products(formula: &Formula, term: &Term, rows: Rows) -> Outcome<Vec<Vec<Rc<Feature>>>> {
    let features = |predictor: &Predictor, has_every_level: bool| {
        let place = place_of(&rows.own.frame, &predictor.column).expect("the formula was read against this frame");
        Feature::all(rows, place, predictor, has_every_level)
    };
    let [first, second] = &term.0[..] else {
        return Ok(features(&term.0[0], false)?.into_iter().map(|feature| vec![feature]).collect());
    };
    let [is_first_full, is_second_full] =
        [(first, second), (second, first)].map(|(own, other)| own.is_category() && !stands_alone(formula, other));
    let firsts = features(first, is_first_full)?;
    let mut products = Vec::new();
    for other in features(second, is_second_full)? {
        products.extend(firsts.iter().map(|first| vec![Rc::clone(first), Rc::clone(&other)]));
    }
    // Every pair of levels together would add up to the intercept.
    Ok(products.split_off(usize::from(is_first_full && is_second_full)))
}

impl Terms {
    pub fn new(formula: Formula, rows: Rows) -> Result<Self, Unusable> {
        let mut slopes = Vec::new();
        for (place, term) in formula.terms.iter().enumerate() {
            let products = products(&formula, term, rows).map_err(|why| Unusable { term: place, why })?;
            slopes.extend(products.into_iter().map(|features| Slope { term: place, features }));
            if slopes.len() > MOST_SLOPES {
                let why = note!("bad-setting.many-coefficients", term.to_string(), slopes.len(), MOST_SLOPES);
                return Err(Unusable { term: place, why });
            }
        }
        let mut typical = Vec::new();
        let mut levels = Vec::new();
        for (place, column) in rows.shared.frame.predictors.iter().enumerate() {
            let category = formula.predictor(&column.name).filter(|predictor| predictor.is_category());
            let reference = category.map(|predictor| rows.reference(place, predictor));
            typical.push(reference.unwrap_or_else(|| MeanAndSd::weighted(&column.values, &rows.shared.weights).mean));
            levels.push(category.map(|_| distinct_values(rows.own, place)).unwrap_or_default());
        }
        Ok(Self { formula, slopes, typical, levels })
    }

    /// The count includes the intercept.
    pub fn coefficients(&self) -> usize {
        self.slopes.len() + 1
    }

    pub fn columns(&self, frame: &Frame) -> Vec<Vec<f64>> {
        let column = |slope: &Slope| {
            let at = |row: usize| slope.features.iter().map(move |own| own.at(frame.predictors[own.place].values[row]));
            (0..frame.rows()).map(|row| at(row).product()).collect()
        };
        self.slopes.iter().map(column).collect()
    }

    /// The design's row for a value of each predictor. It starts with the intercept's 1, and is undefined at a level
    /// that does not occur.
    pub fn row(&self, values: &[f64]) -> Vec<f64> {
        let is_known =
            self.levels.iter().zip(values).all(|(levels, value)| levels.is_empty() || levels.contains(value));
        let entry = |slope: &Slope| slope.features.iter().map(|feature| feature.at(values[feature.place])).product();
        std::iter::once(if is_known { 1.0 } else { f64::NAN }).chain(self.slopes.iter().map(entry)).collect()
    }

    /// What a coefficient multiplies.
    pub fn column_name(&self, slope: usize, frame: &Frame) -> Message {
        let names = self.slopes[slope].features.iter().map(|feature| feature.name(&frame.predictors[feature.place]));
        names.reduce(|first, second| msg!("feature.product", first, second)).unwrap_or_default()
    }

    pub fn coefficient_name(&self, index: usize, frame: &Frame) -> Message {
        let Some(slope) = index.checked_sub(1) else { return msg!("parameter.intercept") };
        let name = self.column_name(slope, frame);
        if matches!(&self.slopes[slope].features[..], [own] if own.has_slope()) {
            msg!("parameter.slope", name)
        } else {
            name
        }
    }

    /// The first coefficient that this predictor has a part in.
    pub fn first_coefficient_of(&self, place: usize) -> Option<usize> {
        self.slopes
            .iter()
            .position(|slope| slope.features.iter().any(|feature| feature.place == place))
            .map(|slope| slope + 1)
    }
}
