//! The row of views beneath the main figure: which of them a scene has, what each holds, and which is open.

use super::{Arrangement, Board};
use crate::data::keys::{AGAINST, PANELS, is_split};
use crate::figure::{Figure, kind_of};
use crate::groups::is_panel;
use crate::scene::PageKey;
use crate::setting::{Group, Offer, Setting, Settings, View};
use crate::stats::numeric::distinct;
use crate::study::keys::STUDY;
use crate::text::Change;

/// The lab's main figure goes here when a link puts another in its place.
pub static MAIN: View = View::single("main", &[]).offered(|_| Offer::IfDrawn);
static DIFFERENCE: View = View::single("difference", &["difference"])
    .with(&[&AGAINST.setting])
    .offered(|settings| Offer::when(is_split(settings) && settings.lab.has_posteriors));
static EACH_GROUP: View =
    View::new("groups", &[]).with(&[&PANELS.setting]).offered(|settings| match settings.get(&PANELS) {
        _ if !is_split(settings) => Offer::No,
        true => Offer::Asked,
        false => Offer::After(PANELS.to(true)),
    });
pub static NUMBERS: View = View::new("numbers", &[]);
pub static REPEAT: View = View::new("repeat", &[])
    .offered(|settings| if settings.get(&STUDY) { Offer::Asked } else { Offer::After(STUDY.to(true)) });

#[derive(Clone, PartialEq)]
pub struct Tab {
    pub view: &'static View,
    /// The ids of its figures.
    pub figures: Vec<String>,
    /// What choosing it changes in the scene, besides the view. It is empty if the view has something to show already.
    pub needs: Vec<Change>,
    /// Whether the scene asks for what it shows.
    pub is_asked: bool,
}

impl Tab {
    /// The figures that show at once, and those behind the fold.
    pub fn open_and_folded(&self) -> (&[String], &[String]) {
        self.figures.split_at(self.figures.len().min(self.view.most_open))
    }

    pub fn choice(&self) -> Vec<Change> {
        // A study has other figures, so those that the link names do not carry over.
        let leaves_figures = self.needs.iter().any(|change| change.key == STUDY.key).then(|| PageKey::Figure.reset());
        self.needs.iter().cloned().chain(leaves_figures).chain([PageKey::View.to(self.view.id)]).collect()
    }
}

fn offered(settings: &Settings) -> impl Iterator<Item = (&'static View, Offer)> {
    let views = [&MAIN, &DIFFERENCE].into_iter().chain(settings.lab.views).chain([&EACH_GROUP, &NUMBERS, &REPEAT]);
    views.map(|view| (view, (view.offer)(settings))).filter(|(_, offer)| *offer != Offer::No)
}

/// The view that has this setting's control beside its figures, if any has.
pub fn view_with(settings: &Settings, setting: &Setting) -> Option<&'static View> {
    if setting.group == Group::Study {
        return Some(&REPEAT);
    } else if settings.get(&STUDY) {
        // The other views are not to be had during a study, which their settings still shape.
        return None;
    }
    let lists_it = |view: &&View| view.settings.contains(&setting) && (view.offer)(settings) != Offer::No;
    [&DIFFERENCE, &EACH_GROUP].into_iter().chain(settings.lab.views).find(lists_it)
}

fn view_of(figure: &Figure, views: &[&'static View]) -> &'static View {
    let naming = |name: &str| views.iter().copied().find(|view| view.figures.contains(&name));
    if is_panel(&figure.id) { &EACH_GROUP } else { naming(&figure.id).or(naming(figure.kind())).unwrap_or(&NUMBERS) }
}

pub fn tabs(settings: &Settings, board: &Board, first: &Arrangement) -> Vec<Tab> {
    let is_study = settings.get(&STUDY);
    let views: Vec<&View> = offered(settings).map(|(view, _)| view).collect();
    let mut homes = Vec::new();
    for (place, placed) in board.figures.iter().enumerate().filter(|(_, placed)| !placed.figure.is_duplicate) {
        let id = placed.figure.id.as_str();
        match place {
            _ if is_study && !first.has(id) => homes.push((id, &REPEAT)),
            0 if !first.has(id) => homes.push((id, &MAIN)),
            1.. if !is_study => homes.push((id, view_of(&placed.figure, &views))),
            _ => {}
        }
    }
    let tab = |(view, offer): (&'static View, Offer)| {
        let own = || homes.iter().filter(|(_, home)| *home == view).map(|&(id, _)| id);
        let listed = view.figures.iter().flat_map(|&name| own().filter(move |&id| id == name || kind_of(id) == name));
        let figures: Vec<String> = distinct(listed.chain(own())).into_iter().map(str::to_owned).collect();
        let mut needs = Vec::from_iter((is_study && *view != REPEAT).then(|| STUDY.to(false)));
        let is_asked = offer == Offer::Asked;
        match offer {
            Offer::IfDrawn if figures.is_empty() => return None,
            Offer::After(change) => needs.push(change),
            _ => {}
        }
        Some(Tab { view, figures, needs, is_asked })
    };
    offered(settings).filter_map(tab).collect()
}

/// The view that the link names. Failing that, one that the scene asks for, or else the first with anything new in it.
pub fn open_tab<'t>(tabs: &'t [Tab], named: &str, first: &Arrangement) -> Option<&'t Tab> {
    let ready = || tabs.iter().filter(|tab| tab.needs.is_empty());
    let has_news = |tab: &&Tab| tab.figures.first().is_none_or(|id| !first.has(id));
    let unnamed = || ready().filter(has_news).find(|tab| tab.is_asked).or(ready().find(has_news));
    ready().find(|tab| tab.view.id == named).or_else(unnamed)
}
