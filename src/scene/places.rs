//! Where the user left each lab and each of their data sets, so that coming back loses nothing.
//!
//! A sheet owns its reading. Only an edit changes that, and never a visit with an older link, in this tab or another.

use super::{Mode, Scene};
use crate::data::Revision;
use crate::data::keys::{SHEET, SOURCE, Source, is_picture};
use crate::setting::{Lab, Scope};
use crate::text::Change;

/// Places that hold corrections are kept beyond this.
const MOST_ON_DATA: usize = 200;

#[derive(Clone, Default)]
pub struct Places {
    /// There is one scene for each lab, the latest last.
    in_labs: Vec<Scene>,
    /// There is one scene for each lab on each sheet of the user's data, the latest last.
    on_data: Vec<Scene>,
}

fn is_on(scene: &Scene, id: &str, sheet: &str) -> bool {
    scene.own_data() == Some(id) && scene.written(&SHEET) == sheet
}

/// The entries of `scene` that `keep` picks by the scope they follow, and by whether they travel with the table.
fn entries(scene: Option<&Scene>, keep: impl Fn(Scope, bool) -> bool) -> Vec<Change> {
    let Some(scene) = scene else { return Vec::new() };
    let travels = |key: &str| scene.lab_or_first().setting(key).is_some_and(|setting| setting.travels);
    let is_kept = |entry: &&Change| scene.follows(&entry.key).is_some_and(|scope| keep(scope, travels(&entry.key)));
    scene
        .entries()
        .iter()
        .filter(is_kept)
        .filter(|entry| entry.value != scene.default_of(&entry.key))
        .cloned()
        .collect()
}

/// The columns that the scene names, as far as `lab` has settings for them.
fn columns(scene: Option<&Scene>, lab: &Lab) -> Vec<Change> {
    let mut columns = entries(scene, |scope, travels| scope >= Scope::Sheet && !travels);
    columns.retain(|entry| lab.setting(&entry.key).is_some());
    columns.sort_by(|a, b| a.key.cmp(&b.key));
    columns
}

impl Places {
    /// Lessons, presentations and links that cannot be read leave no trace. `in_use` has the sheet that the lab took.
    pub fn note(&mut self, scene: &Scene, in_use: &[Change]) {
        let (Ok(lab), Mode::Lab) = (scene.lab(), scene.mode()) else { return };
        self.in_labs.retain(|other| other.lab_or_first() != lab);
        self.in_labs.push(scene.clone());
        if let Some(id) = scene.own_data() {
            self.note_on_data(id, scene, in_use);
        }
    }

    fn note_on_data(&mut self, id: &str, scene: &Scene, in_use: &[Change]) {
        let lab = scene.lab_or_first();
        let taken = in_use.iter().find(|change| change.key == SHEET.key && scene.written(&SHEET).is_empty());
        let stated = scene.clone().with(taken.cloned());
        let is_replaced = |other: &Scene| [scene, &stated].iter().any(|own| is_on(other, id, own.written(&SHEET)));
        let visit = stated.clone().reading_as(self.on_data.iter().rfind(|other| is_replaced(other)).unwrap_or(scene));
        self.on_data.retain(|other| other.lab_or_first() != lab || !is_replaced(other));
        self.on_data.push(visit);
        let oldest_plain = self.on_data.iter().position(|other| !other.has_own_reading());
        if self.on_data.len() > MOST_ON_DATA
            && let Some(place) = oldest_plain
        {
            self.on_data.remove(place);
        }
    }

    /// Changes every place on the sheet that `scene` is on. One that names no sheet is on the only one.
    pub fn revise(&mut self, scene: &Scene, revise: &dyn Fn(Scene) -> Scene) {
        let sheet = scene.written(&SHEET);
        let is_meant = |other: &Scene| {
            other.own_data() == scene.own_data() && (sheet.is_empty() || other.written(&SHEET) == sheet)
        };
        for place in self.on_data.iter_mut().filter(|other| is_meant(other)) {
            *place = revise(place.clone());
        }
    }

    /// The scene in which the data with this id were last in use, in any lab.
    pub fn last_on(&self, id: &str) -> Option<&Scene> {
        self.on_data.iter().rfind(|other| other.own_data() == Some(id))
    }

    /// Settings belong to their lab, but the user's own data come along, as long as they are still to be had.
    pub fn in_lab(&self, lab: &Lab, current: &Scene, is_available: impl Fn(&str) -> bool) -> Scene {
        let left_at = self.in_labs.iter().find(|scene| scene.lab_or_first() == lab);
        let scene = left_at.cloned().unwrap_or_else(|| Scene::opening(lab));
        self.with_own_data(scene, current, is_available).in_language_of(current)
    }

    fn with_own_data(&self, scene: Scene, current: &Scene, is_available: impl Fn(&str) -> bool) -> Scene {
        // No other lab has a use for a picture.
        let on_table = self.latest().filter(|latest| !is_picture(&latest.lenient_settings()));
        let carried = on_table.and_then(Scene::own_data).filter(|id| is_available(id));
        let scene = match (carried, scene.own_data()) {
            (Some(id), _) => self.on_data(&scene.ready_for_sample(), id),
            (None, Some(id)) if !is_available(id) => scene.on_source(usual_source(scene.lab_or_first())),
            _ => scene,
        };
        // What the link on the screen corrects stays corrected.
        if scene.is_on_sheet_of(current) { scene.amended(&Scene::default(), current) } else { scene }
    }

    /// `scene` on the user's data with this id, at the sheet that was open last.
    pub fn on_data(&self, scene: &Scene, id: &str) -> Scene {
        self.on_sheet(scene, id, self.last_on(id).map_or("", |latest| latest.written(&SHEET)))
    }

    /// The sheet is read as it was last in any lab. Its columns are those chosen last in a lab with the same roles, and
    /// if this lab was left on those columns, its bandwidths, priors and edits come back too.
    pub fn on_sheet(&self, scene: &Scene, id: &str, sheet: &str) -> Scene {
        let lab = scene.lab_or_first();
        let visits = || self.on_data.iter().rev().filter(|other| is_on(other, id, sheet));
        let chooser = visits().find(|other| other.lab_or_first().roles == lab.roles);
        let chosen = columns(chooser, lab);
        let agrees =
            |visit: &&Scene| columns(Some(visit), chooser.map_or(lab, |chooser| chooser.lab_or_first())) == chosen;
        let own_visit = visits().find(|other| other.lab_or_first() == lab).filter(agrees);
        let of_table = Scene::parse(lab.on_each_table);
        let as_left = of_table.entries().iter().filter_map(|entry| {
            let setting = lab.setting(&entry.key)?;
            Some(setting.written_as(own_visit?.written(setting)))
        });
        scene
            .on_source(Source::Own)
            .naming_data(id)
            .with([SHEET.to(sheet.to_owned())])
            .with(entries(visits().next(), |_, travels| travels))
            .with(chosen)
            .with(columns(own_visit, lab))
            .with(as_left)
            .with(entries(own_visit, |scope, _| scope < Scope::Sheet))
    }

    /// The scene that the user was last on, in any lab.
    pub fn latest(&self) -> Option<&Scene> {
        self.in_labs.last()
    }

    /// The id of the user's data that were in use last.
    pub fn last_data(&self) -> Option<&str> {
        self.on_data.last()?.own_data()
    }

    /// A corrected text takes over where every lab was left on the earlier one.
    pub fn follow_correction(&mut self, earlier: &str, corrected: &str, revision: &Revision) {
        let on_earlier = self.on_data.iter().filter(|scene| scene.own_data() == Some(earlier));
        let moved: Vec<Scene> = on_earlier.map(|scene| scene.clone().revised(revision, corrected).0).collect();
        self.forget_data(corrected);
        self.on_data.extend(moved);
    }

    pub fn forget_data(&mut self, id: &str) {
        self.on_data.retain(|scene| scene.own_data() != Some(id));
    }

    /// What outlasts a visit: the places on the user's data, one link a line.
    pub fn stored(&self) -> String {
        self.on_data.iter().map(Scene::link).collect::<Vec<_>>().join("\n")
    }

    pub fn restore(&mut self, stored: &str) {
        self.on_data = stored.lines().map(Scene::parse).filter(|scene| scene.lab().is_ok()).collect();
    }
}

fn usual_source(lab: &Lab) -> Source {
    Scene::opening(lab).lenient_settings().get(&SOURCE)
}
