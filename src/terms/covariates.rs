//! A scene's terms, and which of them its figures and its prior are about.

use std::rc::Rc;

use super::checked;
use super::expansion::{Slope, Terms, Unusable, place_of};
use super::feature::Rows;
use crate::data::Formula;
use crate::data::keys::{FOCUS, SLOPE_OF};
use crate::estimators::standardised::Standardised;
use crate::fitting::Context;
use crate::setting::Parameter;
use crate::stats::numeric::distinct;
use crate::text::{Change, Message, Note};
use crate::{cache_key, msg};

cache_key!(struct Expanded { formula: Formula } -> Result<Rc<Terms>, Unusable>);

#[derive(Clone, Copy)]
pub struct Covariates<'a> {
    pub cx: &'a Context,
    /// The formula as the scene has it, with any sizes left open.
    pub stated: &'a Formula,
    pub terms: &'a Terms,
}

/// The changes that put other terms in place of the `stated` ones.
pub fn restating(cx: &Context, stated: &Formula, next: &Formula) -> Vec<Change> {
    stated.changes_to(next, &cx.data.frame.variable.name, &cx.settings)
}

pub fn refuse(cx: &Context, stated: &Formula, Unusable { term, why }: Unusable) -> Note {
    let mut error = why.beside(cx.settings.lab.roles.terms_key());
    let Some(culprit) = stated.terms.get(term) else { return error };
    if culprit.0.iter().any(|part| part.size.is_some()) {
        let open = stated.map(|own| if culprit.0.contains(own) { own.sized(None) } else { own.clone() });
        error = error.offer(msg!("fix.automatic-size"), restating(cx, stated, &open));
    }
    let mut rest = stated.clone();
    rest.terms.remove(term);
    error.offer(msg!("fix.leave-out", culprit.to_string()), restating(cx, stated, &rest))
}

/// A resample keeps the knots and levels of the data that it was drawn from, so its coefficients mean the same. A group
/// that lies beside most of the shared knots has no sound fit on them, and takes its own.
pub fn expanded(cx: &Context, sized: &Formula) -> Result<Rc<Terms>, Unusable> {
    let own = cx.original();
    let rows = Rows { own, shared: cx.split_from.as_deref().unwrap_or(own) };
    let expand = || {
        let shared = Terms::new(sized.clone(), rows)?;
        let has_shared_curve = !rows.shared.groups.is_empty() && sized.parts().any(|part| part.size.is_some());
        let is_singular = || checked::design(&shared, own, |columns| Standardised::new(columns, &own.weights)).is_err();
        if has_shared_curve && (!rows.reaches_knots(sized) || is_singular()) {
            Terms::new(sized.clone(), Rows::alone(own))
        } else {
            Ok(shared)
        }
    };
    (*own.memo.get(Expanded { formula: sized.clone() }, || expand().map(Rc::new))).clone()
}

impl Covariates<'_> {
    pub fn name(&self, parameter: Parameter) -> Message {
        match parameter {
            Parameter::Coefficient(index) => self.terms.coefficient_name(index, &self.cx.data.frame),
            _ => msg!("parameter.sigma"),
        }
    }

    /// The place in the frame of the predictor that the figures show.
    pub fn focus(&self) -> Option<usize> {
        place_of(&self.cx.data.frame, &self.stated.focus(&self.cx.get(&FOCUS))?.column)
    }

    /// The coefficient that the figures show: that predictor's first, or else the intercept.
    pub fn slope_in_focus(&self) -> usize {
        self.focus().and_then(|place| self.terms.first_coefficient_of(place)).unwrap_or(0)
    }

    /// Whether the predictor in focus enters as a straight line, and in no interaction.
    pub fn has_one_slope_in_focus(&self) -> bool {
        let uses_focus = |slope: &&Slope| slope.features.iter().any(|feature| Some(feature.place) == self.focus());
        let own: Vec<&Slope> = self.terms.slopes.iter().filter(uses_focus).collect();
        matches!(own[..], [Slope { features, .. }] if features.len() == 1 && features[0].is_straight())
    }

    /// The one category that the slope in focus differs by, if that predictor is a line and interacts with nothing else.
    pub fn category_of_slopes(&self) -> Option<usize> {
        let focus = self.focus()?;
        let with_focus = self.terms.slopes.iter().filter(|slope| slope.features.iter().any(|own| own.place == focus));
        let partners =
            with_focus.flat_map(|slope| &slope.features).filter(|own| !(own.place == focus && own.is_straight()));
        match distinct(partners.map(|feature| feature.place))[..] {
            [other] if other != focus && !self.terms.levels[other].is_empty() => Some(other),
            _ => None,
        }
    }

    /// The coefficient that the slope's own prior is for. `None` if its predictor is not in the formula.
    pub fn slope_with_prior(&self) -> Option<usize> {
        match self.cx.get(&SLOPE_OF).as_str() {
            "" => Some(self.slope_in_focus()),
            name => self.terms.first_coefficient_of(place_of(&self.cx.data.frame, name)?),
        }
    }

    /// An R function from a data frame of predictors to the design's rows.
    pub fn r_design(&self) -> String {
        let predictors = &self.cx.data.frame.predictors;
        let column = |slope: &Slope| {
            let features: Vec<String> =
                slope.features.iter().map(|feature| feature.r_code(&predictors[feature.place])).collect();
            format!(",\n  {}", features.join(" * "))
        };
        format!(
            "design <- function(d) cbind(rep(1, nrow(d)){})",
            self.terms.slopes.iter().map(column).collect::<String>()
        )
    }
}
