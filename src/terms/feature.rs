//! One function of one predictor. A column of the design is such a feature, or the product of two.

use std::rc::Rc;

use super::expansion::place_of;
use crate::data::{Column, Form, Formula, Predictor};
use crate::estimators::quantile::natural_spline::NaturalSpline;
use crate::fitting::Dataset;
use crate::script::{r_number, r_string, r_vector};
use crate::stats::numeric::linspace;
use crate::stats::sample::{Sample, quantile};
use crate::text::{Arg, Message, Outcome, digits_to_resolve, rounded};
use crate::{cache_key, msg, note};

cache_key!(struct Sorted { place: usize } -> Sample);

pub struct Feature {
    /// The predictor's, in the frame.
    pub place: usize,
    function: Function,
}

enum Function {
    Same,
    Log,
    Power {
        centre: f64,
        exponent: i32,
    },
    /// 1 at this knot and 0 at the others, so its coefficient is the fit there less that at the first.
    Knot {
        spline: NaturalSpline,
        knot: usize,
    },
    /// `reference` is `None` where every level has a feature.
    Level {
        level: f64,
        reference: Option<f64>,
    },
}

/// Counts stand for repeated rows, but survey weights move no knot, as in R.
pub fn sorted(data: &Dataset, place: usize) -> Rc<Sample> {
    let values = &data.frame.predictors[place].values;
    data.memo.get(Sorted { place }, || Sample::weighted(values, &data.weights.observations()))
}

/// Ascending. Of a category, the levels that occur.
pub fn distinct_values(data: &Dataset, place: usize) -> Vec<f64> {
    let mut values = sorted(data, place).sorted.clone();
    values.dedup();
    values
}

/// The rows that a design is for, and those that fix its knots, centres and references. For a group the second are the
/// rows of all the groups, so that a coefficient means the same in each.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub own: &'a Dataset,
    pub shared: &'a Dataset,
}

impl<'a> Rows<'a> {
    pub fn alone(data: &'a Dataset) -> Self {
        Self { own: data, shared: data }
    }

    /// A category's levels that occur in these rows. Those that every group has come first.
    pub fn levels(self, place: usize) -> Vec<f64> {
        let groups = self.shared.groups.iter().filter_map(|group| group.data.as_deref().ok());
        let of_groups: Vec<Vec<f64>> = groups.map(|group| distinct_values(group, place)).collect();
        let (common, others): (Vec<f64>, Vec<f64>) = distinct_values(self.own, place)
            .into_iter()
            .partition(|level| of_groups.iter().all(|levels| levels.contains(level)));
        [common, others].concat()
    }

    /// Whether every shared inner knot of a spline lies among these rows.
    pub fn reaches_knots(self, sized: &Formula) -> bool {
        let reaches = |part: &Predictor| {
            let place = place_of(&self.own.frame, &part.column)?;
            let knots = knots(&sorted(self.shared, place), &distinct_values(self.shared, place), part.size?);
            let range = sorted(self.own, place).range();
            Some(knots[1..knots.len() - 1].iter().all(|&knot| range.contains(knot)))
        };
        sized.parts().filter(|part| part.form == Form::Spline).all(|part| reaches(part) != Some(false))
    }

    /// The level that is named, if it occurs, or else the first.
    pub fn reference(self, place: usize, predictor: &Predictor) -> f64 {
        let column = &self.own.frame.predictors[place];
        let levels = self.levels(place);
        levels.iter().copied().find(|&level| column.level(level) == predictor.reference.as_deref()).unwrap_or(levels[0])
    }
}

/// The knots lie at evenly spaced quantiles, as R's `ns` has them. Where ties would join two, the quantiles are those
/// of the distinct values.
fn knots(sample: &Sample, distinct: &[f64], size: usize) -> Vec<f64> {
    let shares = linspace(0.0, 1.0, size + 1);
    let usual: Vec<f64> = shares.iter().map(|&share| sample.quantile(share)).collect();
    if usual.is_sorted_by(|a, b| a < b) {
        usual
    } else {
        shares.iter().map(|&share| quantile(distinct, share)).collect()
    }
}

fn functions(rows: Rows, place: usize, predictor: &Predictor, has_every_level: bool) -> Outcome<Vec<Function>> {
    if predictor.form == Form::Line {
        return Ok(vec![Function::Same]);
    }
    let name = predictor.column.as_str();
    let data = rows.own;
    let sample = sorted(data, place);
    let distinct = distinct_values(data, place);
    let size = predictor.size.unwrap_or(1);
    Ok(match predictor.form {
        _ if distinct.len() == 1 => return Err(note!("collinear.constant", name)),
        _ if distinct.len() <= size => {
            return Err(note!("collinear.few-values", predictor.to_string(), size + 1, name, distinct.len()));
        }
        Form::Log if sample.min() <= 0.0 => {
            return Err(note!("bad-setting.log-term", predictor.to_string(), name, sample.min()));
        }
        Form::Category if distinct.len() as u64 == data.observations() => {
            return Err(note!("bad-setting.label-column", name));
        }
        Form::Line => vec![Function::Same],
        Form::Log => vec![Function::Log],
        Form::Polynomial => {
            let shared = sorted(rows.shared, place);
            let centre = rounded(shared.median(), digits_to_resolve(shared.median(), shared.range().width()));
            (1..=size as i32).map(|exponent| Function::Power { centre, exponent }).collect()
        }
        Form::Spline => {
            let knots = knots(&sorted(rows.shared, place), &distinct_values(rows.shared, place), size);
            let spline =
                |knot| NaturalSpline::through(&knots, (0..=size).map(|other| f64::from(other == knot)).collect());
            (1..=size).map(|knot| Function::Knot { spline: spline(knot), knot }).collect()
        }
        Form::Category => {
            let reference = (!has_every_level).then(|| rows.reference(place, predictor));
            let others = rows.levels(place).into_iter().filter(|&level| Some(level) != reference);
            others.map(|level| Function::Level { level, reference }).collect()
        }
    })
}

impl Feature {
    pub fn all(rows: Rows, place: usize, predictor: &Predictor, has_every_level: bool) -> Outcome<Vec<Rc<Self>>> {
        let levels = &rows.own.frame.predictors[place].levels;
        if let Some(level) = predictor.reference.as_ref().filter(|level| !levels.contains(level)) {
            return Err(note!("bad-setting.level", predictor.column.as_str(), level.as_str()));
        }
        let functions = functions(rows, place, predictor, has_every_level)?;
        Ok(functions.into_iter().map(|function| Rc::new(Self { place, function })).collect())
    }

    pub fn at(&self, x: f64) -> f64 {
        match &self.function {
            Function::Same => x,
            Function::Log => x.ln(),
            Function::Power { centre, exponent } => (x - centre).powi(*exponent),
            Function::Knot { spline, .. } => spline.at(x),
            Function::Level { level, .. } => f64::from(x == *level),
        }
    }

    pub fn is_straight(&self) -> bool {
        matches!(self.function, Function::Same)
    }

    /// Whether a coefficient of it alone is a slope, and not a difference.
    pub fn has_slope(&self) -> bool {
        matches!(self.function, Function::Same | Function::Log | Function::Power { exponent: 1, .. })
    }

    pub fn name(&self, column: &Column) -> Message {
        let name = column.name.as_str();
        let level_name = |level: f64| column.level(level).unwrap_or_default();
        match self.function {
            Function::Same => Message::verbatim(name),
            Function::Log => msg!("feature.log", name),
            Function::Power { centre, exponent: 1 } => msg!("feature.at", name, centre),
            Function::Power { centre, exponent } => {
                msg!(
                    if centre < 0.0 { "feature.power-plus" } else { "feature.power" },
                    name,
                    centre.abs(),
                    exponent as usize
                )
            }
            Function::Knot { ref spline, knot } => {
                let knots = spline.knots();
                let [own, first] = [knot, 0].map(|knot| Arg::Measured(knots[knot], knots[1] - knots[0]));
                msg!("feature.knot", name, own, first)
            }
            Function::Level { level, reference: None } => msg!("feature.level", name, level_name(level)),
            Function::Level { level, reference: Some(reference) } => {
                msg!("feature.contrast", name, level_name(level), level_name(reference))
            }
        }
    }

    /// R code that makes the feature from the data frame `d`.
    pub fn r_code(&self, column: &Column) -> String {
        let x = format!("d[[{}]]", r_string(&column.name));
        match &self.function {
            Function::Same => x,
            Function::Log => format!("log({x})"),
            Function::Power { centre, exponent } => format!("({x} - {})^{exponent}", r_number(*centre)),
            Function::Knot { spline, knot } => {
                let knots = spline.knots();
                format!("splinefun({}, 1:{} == {}, \"natural\")({x})", r_vector(knots), knots.len(), knot + 1)
            }
            Function::Level { level, .. } => format!("({x} == {})", r_string(column.level(*level).unwrap_or_default())),
        }
    }
}
