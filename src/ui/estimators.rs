//! The rail's second step: the chosen estimator, any that it is compared with, and their settings.

use std::ops::Range;

use estimator_lab::msg;
use estimator_lab::setting::{Estimator, SHOW, Settings};
use leptos::prelude::*;

use super::controls::{folded_controls, more, open_controls};
use super::displays::formula;
use super::homes::Home;
use super::notes::error_beside;
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{
    Choice, button, dynamic, each, focus, group, help_label, paragraph, select, swatch, unseen_label, when,
};
use super::words::{said, say, t};

#[derive(Clone, Copy)]
struct Estimators {
    scene: SceneState,
    results: Results,
    /// The chosen one comes first.
    shown: Memo<Vec<&'static Estimator>>,
    offered: Memo<Vec<&'static Estimator>>,
}

fn option(estimator: &Estimator) -> Choice {
    Choice::new(estimator.id, say(&estimator.name()))
}

impl Estimators {
    fn new(scene: SceneState, results: Results) -> Self {
        let offered = |settings: &Settings| {
            settings
                .lab
                .estimators
                .iter()
                .copied()
                .filter(|estimator| (settings.lab.offers)(settings, estimator))
                .collect()
        };
        Self {
            scene,
            results,
            shown: Memo::new(move |_| scene.settings.with(Settings::estimators)),
            offered: Memo::new(move |_| scene.settings.with(offered)),
        }
    }

    fn chosen(self) -> Option<&'static Estimator> {
        self.shown.with(|shown| shown.first().copied())
    }

    fn named(self, id: &str) -> Option<&'static Estimator> {
        self.offered.with(|offered| offered.iter().copied().find(|estimator| estimator.id == id))
    }

    fn swap(self, hidden: Option<&Estimator>, shown: Option<&Estimator>) {
        self.scene.change([self.scene.settings.with_untracked(|settings| settings.swapping(hidden, shown))]);
    }

    /// A view for each shown estimator in these places of their list.
    fn each(self, places: Range<usize>, build: fn(Self, &'static Estimator) -> AnyView) -> AnyView {
        let ids =
            move || self.shown.get().iter().take(places.end).skip(places.start).map(|own| own.id.to_owned()).collect();
        each(ids, move |id| self.named(&id).map(|estimator| build(self, estimator)).into_any())
    }

    fn menus(self) -> AnyView {
        let all = Signal::derive(move || {
            let none = self.chosen().is_none().then(|| Choice::new("", say(&msg!("ui.none"))));
            none.into_iter().chain(self.offered.get().into_iter().map(option)).collect()
        });
        let chosen = Signal::derive(move || self.chosen().map_or("", |chosen| chosen.id).to_owned());
        let others = Signal::derive(move || {
            let unshown = self.offered.get().into_iter().filter(|own| !self.shown.get().contains(own));
            std::iter::once(Choice::new("", say(&msg!("ui.compare")))).chain(unshown.map(option)).collect()
        });
        let compare = move || {
            let menu =
                select("compare", others, Signal::derive(String::new), move |id| self.swap(None, self.named(&id)));
            (unseen_label("compare", t("ui.compare-with")), menu).into_any()
        };
        let parts = [
            dynamic(move || self.chosen().map(|chosen| swatch(chosen.pen, None)).into_any()),
            unseen_label("estimator", t("ui.estimator")),
            select("estimator", all, chosen, move |id| self.swap(self.chosen(), self.named(&id))),
            when(move || self.offered.get().len() > 1, compare),
        ];
        group("row chosen-estimator", parts)
    }

    fn compared(self, estimator: &'static Estimator) -> AnyView {
        let remove =
            button("close").label(said(msg!("ui.remove-estimator", estimator.name()))).class("bare").on(move || {
                focus("#compare");
                self.swap(Some(estimator), None);
            });
        let row = group("row", [swatch(estimator.pen, None), paragraph("", said(estimator.name())), remove]);
        group("compared", [row, open_controls(self.scene, self.results, Home::Of(estimator))])
    }

    fn explanation(self, estimator: &'static Estimator) -> AnyView {
        let of_lab = format!("{}.{}", self.scene.lab.get().id, estimator.id);
        let parts = [
            paragraph("name", said(estimator.name())),
            formula(&[&of_lab, estimator.id], &[], estimator.pen.ink),
            paragraph("", self.scene.worded(msg!(format!("about.{}", estimator.id)))),
        ];
        group("help boxed", parts)
    }

    /// The style sheet hides the name where no controls follow it.
    fn folded(self, estimator: &'static Estimator) -> AnyView {
        group(
            "of-estimator",
            [paragraph("name", said(estimator.name())), folded_controls(self.scene, self.results, Home::Of(estimator))],
        )
    }
}

pub fn step(scene: SceneState, results: Results) -> AnyView {
    const ALL: Range<usize> = 0..usize::MAX;
    let estimators = Estimators::new(scene, results);
    let explains = RwSignal::new(false);
    let folded =
        group("controls", [estimators.each(ALL, Estimators::folded), folded_controls(scene, results, Home::Method)]);
    let parts = [
        when(move || explains.get(), move || estimators.each(ALL, Estimators::explanation)),
        estimators.menus(),
        estimators.each(0..1, |all, chosen| open_controls(all.scene, all.results, Home::Of(chosen))),
        estimators.each(1..usize::MAX, Estimators::compared),
        error_beside(scene, results, &SHOW),
        open_controls(scene, results, Home::Method),
        more(scene, results, t("ui.more"), |home| matches!(home, Home::Method | Home::Of(_)), folded),
    ];
    view! { <section class="panel estimators"><h2 aria-label=t("ui.estimator")>{help_label(t("ui.estimator"), explains)}</h2>{parts}</section> }
        .into_any()
}
