//! A regression's terms: which columns are predictors, the shape of each, and their interactions.

use std::sync::Arc;

use estimator_lab::data::keys::{BY, FOCUS, WEIGHT};
use estimator_lab::data::{Form, Formula, Predictor, Term};
use estimator_lab::msg;
use estimator_lab::setting::{Quantity, Words};
use estimator_lab::text::Change;
use leptos::prelude::*;

use super::binding::Binding;
use super::slider::Slider;
use super::terms_state::TermsState;
use crate::ui::widgets::{
    Button, Choice, button, checkbox, each, focus, group, help_label, labelled, paragraph, select, unseen_label, when,
};
use crate::ui::words::{said, say, saying, t};

/// A wider table lists its further columns on request.
const MOST_LISTED: usize = 12;

/// One column that could be a predictor.
#[derive(Clone, Copy)]
struct Candidate {
    bound: Binding,
    model: TermsState,
    name: StoredValue<String>,
    /// This is `None` while the column is not ticked.
    predictor: Memo<Option<Predictor>>,
}

impl Candidate {
    fn id(self, part: &str) -> String {
        format!("{}-{part}-{}", self.bound.id(), self.name.get_value().replace(' ', "-"))
    }

    fn is_numeric(self) -> bool {
        self.model.preview.with(|preview| preview.is_numeric(&self.name.get_value()))
    }

    fn form(self) -> Option<Form> {
        self.predictor.get().map(|predictor| predictor.form)
    }

    fn changes(self, change: impl FnOnce(&Predictor) -> Predictor) -> Option<Vec<Change>> {
        let old = self.predictor.get_untracked()?;
        Some(self.model.changes(|formula| formula.replacing(&old, &change(&old))))
    }

    fn change(self, change: impl FnOnce(&Predictor) -> Predictor) {
        self.bound.scene.change(self.changes(change).unwrap_or_default());
    }

    fn tick(self) -> AnyView {
        let toggle = move |is_on: bool| {
            let name = self.name.get_value();
            let predictor = Predictor::new(&name, if self.is_numeric() { Form::Line } else { Form::Category });
            self.model.change(|formula| {
                if is_on { formula.with(Term(vec![predictor])) } else { formula.without(|term| term.uses(&name)) }
            });
        };
        checkbox(self.name.get_value().into_any(), Signal::derive(move || self.form().is_some()), toggle)
    }

    fn shape(self) -> AnyView {
        let options = Signal::derive(move || {
            let has_few_values = !self.model.levels(&self.name.get_value()).is_empty();
            let is_offered = |&&form: &&Form| form != Form::Category || has_few_values || self.form() == Some(form);
            Form::ALL
                .iter()
                .filter(is_offered)
                .map(|form| Choice::new(form.word(), say(&msg!(format!("form.{}", form.word())))))
                .collect()
        });
        let chosen = Signal::derive(move || self.form().map_or("", Form::word).to_owned());
        let choose = move |word: String| {
            self.change(|old| Predictor::new(&old.column, Form::from_word(&word).unwrap_or(old.form)))
        };
        let label = said(msg!("ui.shape-of", self.name.get_value()));
        [unseen_label(&self.id("shape"), label), select(&self.id("shape"), options, chosen, choose)].into_any()
    }

    fn reference(self) -> AnyView {
        let levels = move || self.model.levels(&self.name.get_value());
        let options = Signal::derive(move || levels().into_iter().map(Choice::plain).collect());
        let chosen = Signal::derive(move || self.predictor.get().and_then(|own| own.reference).unwrap_or_default());
        let choose = move |level: String| self.change(|old| Predictor { reference: Some(level), ..old.clone() });
        labelled(&self.id("reference"), t("ui.reference"), select(&self.id("reference"), options, chosen, choose))
    }

    /// What the lab chose, where the size is left to it.
    fn size(self) -> Option<usize> {
        let names = self.model.preview.with(|preview| preview.names.clone());
        let chosen = || {
            Formula::read(&self.bound.hint.get().resolved, &names, |_| false)
                .ok()?
                .predictor(&self.name.get_value())?
                .size
        };
        self.predictor.get()?.size.or_else(chosen)
    }

    fn size_slider(self, quantity: Quantity) -> AnyView {
        let value = Memo::new(move |_| self.size());
        let slider = Slider {
            bound: self.bound,
            id: self.id("size"),
            label: t(if self.form() == Some(Form::Spline) { "ui.spline-size" } else { "ui.degree" }),
            quantity,
            value: Signal::derive(move || value.get().map(|size| size as f64)),
            text: Signal::derive(move || value.get().map(|size| size.to_string()).unwrap_or_default()),
            write: Arc::new(move |size| self.changes(|old| old.sized(Some(size as usize)))),
        };
        let enter = move |text: String| {
            self.change(|old| {
                old.sized(text.parse().ok().map(|size: f64| quantity.limits.clamp(size.round()) as usize))
            });
        };
        let is_open = move || self.predictor.get().is_some_and(|own| own.has_open_size());
        let toggle =
            move || self.change(|old| old.sized(if old.has_open_size() { value.get_untracked() } else { None }));
        let automatic = Button::labelled(t("ui.automatic-size")).pressed(is_open).on(toggle);
        group("parameter sized", [slider.view(Box::new(enter), vec![group("chips", [automatic])], None)])
    }

    fn view(self) -> AnyView {
        let options = move |_| match self.form() {
            Some(Form::Category) => self.reference(),
            form => form.and_then(Form::sizes).map(|sizes| self.size_slider(sizes)).into_any(),
        };
        view! {
            <div class="term">
                {group("row", [self.tick(), when(move || self.form().is_some() && self.is_numeric(), move || self.shape())])}
                {each(move || self.form().map(|form| form.word().to_owned()).into_iter().collect(), options)}
            </div>
        }
        .into_any()
    }
}

/// The candidates are the columns in use, and those of numbers or of a few levels that have no other role.
fn candidates(bound: Binding, model: TermsState) -> Vec<String> {
    let exposure = bound.scene.settings.with(|settings| Some(settings.get(settings.lab.roles.exposure_in(settings)?)));
    let taken = [model.response(), bound.scene.value(&BY), bound.scene.value(&WEIGHT), exposure.unwrap_or_default()];
    let preview = model.preview.get();
    let has_levels = |name: &str| (2..preview.rows).contains(&preview.levels_of(name).len());
    let suits = |name: &String| !taken.contains(name) && (preview.is_numeric(name) || has_levels(name));
    let is_used = |name: &str| model.formula.with(|formula| formula.predictor(name).is_some());
    preview.names.iter().filter(|name| suits(name) || is_used(name)).cloned().collect()
}

fn pair_name(term: &Term) -> String {
    term.0.iter().map(|part| part.column.as_str()).collect::<Vec<_>>().join(" × ")
}

/// The pairs that do not interact yet.
fn further_pairs(formula: &Formula) -> Vec<Term> {
    let predictors = formula.predictors();
    let mut pairs = Vec::new();
    for (place, &first) in predictors.iter().enumerate() {
        for &second in &predictors[place + 1..] {
            if !formula.terms.iter().any(|term| term.uses(&first.column) && term.uses(&second.column)) {
                pairs.push(Term(vec![first.clone(), second.clone()]));
            }
        }
    }
    pairs
}

fn interactions(bound: Binding, model: TermsState) -> AnyView {
    let id = StoredValue::new(format!("{}-interaction", bound.id()));
    let further = Memo::new(move |_| model.formula.with(further_pairs));
    let options = Signal::derive(move || {
        let pairs = further.get().into_iter().map(|pair| Choice::plain(pair_name(&pair)));
        [Choice::new("", say(&msg!("ui.add-pair")))].into_iter().chain(pairs).collect()
    });
    let add = move |name: String| {
        if let Some(pair) = further.get_untracked().into_iter().find(|pair| pair_name(pair) == name) {
            model.change(|formula| formula.with(pair));
        }
    };
    let present =
        move || model.formula.get().terms.iter().filter(|term| term.is_interaction()).map(pair_name).collect();
    let entry = move |name: String| {
        let name = StoredValue::new(name);
        let remove = button("close").label(said(msg!("fix.leave-out", name.get_value()))).class("bare").on(move || {
            focus(&format!("#{}", id.get_value()));
            model.change(|formula| formula.without(|term| pair_name(term) == name.get_value()));
        });
        group("condition", [group("row", [paragraph("", name.get_value()), remove])])
    };
    let menu = move || {
        labelled(
            &id.get_value(),
            t("ui.interaction"),
            select(&id.get_value(), options, Signal::derive(String::new), add),
        )
    };
    group("controls", [when(move || model.formula.get().predictors().len() > 1, menu), each(present, entry)])
}

pub fn control(bound: Binding) -> AnyView {
    let model = TermsState::new(bound);
    let candidate = move |name: String| {
        let name = StoredValue::new(name);
        let predictor =
            Memo::new(move |_| model.formula.with(|formula| formula.predictor(&name.try_get_value()?).cloned()));
        Candidate { bound, model, name, predictor }.view()
    };
    let names = Memo::new(move |_| candidates(bound, model));
    let shows_all = RwSignal::new(false);
    // A column that is unticked stays in the list, so that it does not vanish from under the pointer.
    let listed = Memo::new(move |earlier: Option<&Vec<String>>| {
        let is_listed = |(place, name): &(usize, String)| {
            *place < MOST_LISTED
                || shows_all.get()
                || model.formula.with(|formula| formula.predictor(name).is_some())
                || earlier.is_some_and(|earlier| earlier.contains(name))
        };
        names.get().into_iter().enumerate().filter(is_listed).map(|(_, name)| name).collect()
    });
    let show_all = move || {
        Button::labelled(saying(move || msg!("ui.all-columns", names.with(Vec::len))))
            .class("link")
            .on(move || shows_all.set(true))
    };
    let formula = saying(move || msg!("verbatim", model.formula.get().explaining(&model.response())));
    view! {
        <div class="controls terms" role="group" aria-label=bound.label hidden=move || names.with(Vec::is_empty)>
            <div class="row">{help_label(bound.label, bound.shows_help)}</div>
            {group("columns", [each(move || listed.get(), candidate), when(move || listed.get() != names.get(), show_all)])}
            {interactions(bound, model)}
            {when(move || !model.formula.get().terms.is_empty() || bound.scene.lab.get().roles.is_regression, move || paragraph("model", formula))}
        </div>
    }
    .into_any()
}

/// One of the predictors in use.
pub fn focus_menu(bound: Binding) -> AnyView {
    let model = TermsState::new(bound);
    let options = Signal::derive(move || {
        model.formula.get().predictors().iter().map(|predictor| Choice::plain(predictor.column.clone())).collect()
    });
    let shown = Signal::derive(move || {
        model.formula.get().focus(&bound.written.get()).map(|own| own.column.clone()).unwrap_or_default()
    });
    let choose = move |name: String| {
        if *bound.setting == *FOCUS {
            bound.scene.change(untrack(|| model.formula.get().focusing(&name, &bound.scene.settings.get())));
        } else {
            bound.set(&name);
        }
    };
    select(&bound.id(), options, shown, choose)
}
