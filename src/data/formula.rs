//! The terms of a regression, and the changes that users make to them.

use serde::{Deserialize, Serialize};

use super::Scenario;
use super::keys::{EDITS, FOCUS, PREDICT, SLOPE_OF, VERSUS, is_generated};
use crate::setting::{Quantity, Scope, Setting, Settings};
use crate::text::Change;
use crate::words;

/// The intercept is not counted.
pub const MOST_SLOPES: usize = 60;

words! {
    #[derive(Serialize, Deserialize)]
    pub enum Form {
        Line = "line",
        Log = "log",
        Polynomial = "poly",
        Spline = "spline",
        Category = "category",
    }
}

/// A column in the form in which it enters a term.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    pub column: String,
    pub form: Form,
    /// How many coefficients a curve has. `None` leaves that to the lab.
    pub size: Option<usize>,
    /// The level that a category's others are compared with. `None` is the first.
    pub reference: Option<String>,
}

/// One predictor, or the two that interact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term(pub Vec<Predictor>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub terms: Vec<Term>,
}

impl Form {
    /// The sizes that it can have, if it is a curve.
    pub fn sizes(self) -> Option<Quantity> {
        match self {
            Self::Polynomial => Some(Quantity::count(1.0, 10.0)),
            Self::Spline => Some(Quantity::count(1.0, 20.0).within(1.0, MOST_SLOPES as f64)),
            _ => None,
        }
    }
}

impl Predictor {
    pub fn new(column: &str, form: Form) -> Self {
        Self { column: column.to_owned(), form, size: None, reference: None }
    }

    pub fn is_category(&self) -> bool {
        self.form == Form::Category
    }

    pub fn has_open_size(&self) -> bool {
        self.form.sizes().is_some() && self.size.is_none()
    }

    pub fn sized(&self, size: Option<usize>) -> Self {
        Self { size, ..self.clone() }
    }
}

impl Term {
    pub fn uses(&self, column: &str) -> bool {
        self.0.iter().any(|predictor| predictor.column == column)
    }

    pub fn is_interaction(&self) -> bool {
        self.0.len() > 1
    }
}

fn following(scope: Scope, settings: &Settings) -> impl Iterator<Item = &'static Setting> + use<> {
    settings.lab.all_settings().filter(move |setting| setting.follows == Some(scope))
}

impl Formula {
    pub fn of_lines<'a>(columns: impl IntoIterator<Item = &'a str>) -> Self {
        Self { terms: columns.into_iter().map(|column| Term(vec![Predictor::new(column, Form::Line)])).collect() }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Predictor> + Clone {
        self.terms.iter().flat_map(|term| &term.0)
    }

    /// The first predictor that is made from this column.
    pub fn predictor(&self, column: &str) -> Option<&Predictor> {
        self.parts().find(|predictor| predictor.column == column)
    }

    /// One predictor for each column that the formula uses.
    pub fn predictors(&self) -> Vec<&Predictor> {
        let is_first = |&own: &&Predictor| self.predictor(&own.column).is_some_and(|first| std::ptr::eq(first, own));
        self.parts().filter(is_first).collect()
    }

    /// The one that the figures show: the named one, else the first that holds numbers, else the first.
    pub fn focus(&self, named: &str) -> Option<&Predictor> {
        self.predictor(named).or(self.parts().find(|predictor| !predictor.is_category())).or(self.parts().next())
    }

    pub fn map(&self, change: impl Fn(&Predictor) -> Predictor) -> Self {
        Self { terms: self.terms.iter().map(|term| Term(term.0.iter().map(&change).collect())).collect() }
    }

    /// Replaces a predictor wherever it occurs, also in interactions.
    pub fn replacing(&self, old: &Predictor, new: &Predictor) -> Self {
        self.map(|own| if own == old { new.clone() } else { own.clone() })
    }

    /// Interactions stay last, as in R.
    pub fn with(mut self, term: Term) -> Self {
        let before = if term.is_interaction() { None } else { self.terms.iter().position(Term::is_interaction) };
        self.terms.insert(before.unwrap_or(self.terms.len()), term);
        self
    }

    pub fn without(&self, is_dropped: impl Fn(&Term) -> bool) -> Self {
        Self { terms: self.terms.iter().filter(|term| !is_dropped(term)).cloned().collect() }
    }

    /// The changes that show another predictor in the figures. A prior for the slope stays with the one that had it.
    pub fn focusing(&self, column: &str, settings: &Settings) -> Vec<Change> {
        let has_prior =
            following(Scope::Slope, settings).any(|setting| settings.value(setting) != Some(&setting.default_value()));
        let with_prior = self.predictor(&settings.get(&SLOPE_OF)).or(self.focus(&settings.get(&FOCUS)));
        let elsewhere = with_prior.filter(|predictor| has_prior && predictor.column != column);
        vec![
            FOCUS.to(column.to_owned()),
            SLOPE_OF.to(elsewhere.map(|predictor| predictor.column.clone()).unwrap_or_default()),
        ]
    }

    /// The changes that put `next` in this one's place, and take back only what no longer has a meaning.
    pub fn changes_to(&self, next: &Self, response: &str, settings: &Settings) -> Vec<Change> {
        let roles = settings.lab.roles;
        let mut changes = vec![roles.stating(next)];
        if !is_generated(settings) {
            changes.push(roles.variable.to(response.to_owned()));
        }
        if self.terms.is_empty() != next.terms.is_empty() {
            changes.extend((settings.lab.on_terms)(!next.terms.is_empty()));
        }
        let columns =
            |formula: &Self| formula.predictors().iter().map(|predictor| predictor.column.clone()).collect::<Vec<_>>();
        if columns(self) != columns(next) {
            changes.push(EDITS.reset());
        }
        let named = settings.get(&FOCUS);
        match (self.focus(&named), next.focus(&named)) {
            (Some(old), Some(new)) if old.column != new.column => changes.extend(self.focusing(&new.column, settings)),
            (old, new) if old != new => changes.extend(following(Scope::Focus, settings).map(Setting::reset)),
            _ => {}
        }
        let with_prior = self.predictor(&settings.get(&SLOPE_OF)).or(self.focus(&named));
        if with_prior != with_prior.and_then(|old| next.predictor(&old.column)) {
            changes.extend(following(Scope::Slope, settings).map(Setting::reset));
        }
        let kind = |formula: &Self, column: &str| formula.predictor(column).map(Predictor::is_category);
        for key in [&PREDICT, &VERSUS] {
            let mut scenario = Scenario::parse(&settings.get(key)).unwrap_or_default();
            scenario.retain(|column| kind(self, column) == kind(next, column));
            changes.push(key.to(scenario.to_string()));
        }
        changes
    }
}
