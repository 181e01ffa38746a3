//! What else a change does to a scene: settings that made sense only for the earlier data go back to their defaults.

use super::looks::is_look_key;
use super::page::is_axis_key;
use super::pins::is_pin_key;
use super::{PageKey, Scene};
use crate::data::keys::{CORRECTIONS, EDITS, SHEET, SOURCE, Source, TRANSFORM, is_generated, is_picture};
use crate::data::{Document, edit, photograph};
use crate::setting::{DataKind, Scope};
use crate::study::keys::STUDY;
use crate::text::Change;

impl Scene {
    /// `in_use` are the sheet and the columns that the lab took where the link names none. Naming those changes nothing.
    pub fn changed(&self, changes: Vec<Change>, in_use: &[Change]) -> Self {
        let mut widest = None;
        for change in &changes {
            let Some(setting) = self.lab_or_first().setting(&change.key) else { continue };
            let written = self.written(setting);
            let is_same = written == change.value || (written == setting.default && in_use.contains(change));
            if !is_same && setting.replaces > widest && (setting.replaces_when)(&self.lenient_settings(), &change.value)
            {
                widest = setting.replaces;
            }
        }
        let held = changes
            .iter()
            .filter_map(|change| (self.lab_or_first().setting(&change.key)?.holds?)(&self.lenient_settings()));
        let held: Vec<Change> = held.collect();
        widest
            .map_or_else(|| self.clone(), |scope| self.reset_for(scope))
            .with(held)
            .with(changes)
            .holding_pins_of(self)
    }

    /// How much of the data must be replaced for this key to be reset.
    pub(super) fn follows(&self, key: &str) -> Option<Scope> {
        if is_axis_key(key) || is_look_key(key) {
            Some(Scope::Focus)
        } else if is_pin_key(key) {
            Some(Scope::Values)
        } else {
            self.lab_or_first().setting(key)?.follows
        }
    }

    pub(super) fn reset_for(&self, scope: Scope) -> Self {
        let mut scene = self.clone();
        scene.retain(|key| self.follows(key).is_none_or(|follows| follows > scope));
        scene
    }

    /// Whether the two have the same kinds of figures and controls.
    pub fn is_like(&self, other: &Self) -> bool {
        self.lab_or_first() == other.lab_or_first() && self.written(&STUDY) == other.written(&STUDY)
    }

    /// Whether the two are in one lab, on one sheet of one source.
    pub fn has_same_data(&self, other: &Self) -> bool {
        let agree = |setting| self.written(setting) == other.written(setting);
        self.lab_or_first() == other.lab_or_first()
            && agree(&SOURCE)
            && agree(&SHEET)
            && self.own_data() == other.own_data()
    }

    /// The id of the user's data, if the scene is on them and names them.
    pub fn own_data(&self) -> Option<&str> {
        let is_own = self.written(&SOURCE).trim() == SOURCE.to(Source::Own).value;
        Some(self.page(PageKey::DataId)).filter(|id| is_own && !id.is_empty())
    }

    /// The same scene on the user's data with this id, and nothing reset.
    pub fn naming_data(self, id: &str) -> Self {
        self.with([SOURCE.to(Source::Own), PageKey::DataId.to(id), PageKey::Table.reset()])
    }

    /// On generated data or an example or, with [`Self::naming_data`] to follow, on the user's.
    pub fn on_source(&self, source: Source) -> Self {
        let mut changes = vec![SOURCE.to(source), PageKey::DataId.reset(), PageKey::Table.reset()];
        if !self.mode().has_scene() {
            changes.extend([PageKey::Lesson, PageKey::Step, PageKey::Mode].map(PageKey::reset));
        } else if !self.page(PageKey::Lesson).is_empty() {
            // A lesson's transform is part of its method.
            changes.push(TRANSFORM.written_as(self.written(&TRANSFORM)));
        }
        self.reset_for(Scope::Source).with(changes).with(self.suiting(source))
    }

    /// The scene on a source that the user picks. An example brings its own split, and the model that suits it.
    pub fn choosing(&self, source: Source) -> Self {
        let opening = Self::parse(source.example().map_or("", |example| example.opening));
        let is_known = |change: &&Change| self.lab_or_first().setting(&change.key).is_some();
        let scene = if source.example().is_some() { self.ready_for_sample() } else { self.clone() };
        scene.on_source(source).with(opening.entries().iter().filter(is_known).cloned())
    }

    /// An example, or data from another lab, are a sample. They would be misread as the series that a lab generates,
    /// or as a picture.
    pub(super) fn ready_for_sample(&self) -> Self {
        let settings = self.lenient_settings();
        let is_series = is_generated(&settings) && settings.data_kind() == DataKind::Series;
        let would_misread = (is_series || is_picture(&settings)) && !self.mode().is_step();
        self.changed(Self::parse(if would_misread { settings.lab.on_sample } else { "" }).entries().to_vec(), &[])
    }

    /// A photograph opens where it can be restored, whatever the scene was.
    pub fn ready_for(self, document: &Document) -> Self {
        let is_photograph = document.sheets.iter().any(|sheet| photograph::is_one(&sheet.text));
        if is_photograph && !is_picture(&self.lenient_settings()) {
            Self::parse(photograph::SCENE).in_language_of(&self)
        } else {
            self
        }
    }

    /// A lab may show other things of generated data than of given ones. A lesson or a study keeps its own.
    fn suiting(&self, source: Source) -> Vec<Change> {
        let settings = self.lenient_settings();
        if self.mode().is_step() || settings.get(&STUDY) {
            return Vec::new();
        }
        let lab = settings.lab;
        let [on_given_data, on_each_table] =
            [lab.on_given_data, lab.on_each_table].map(|link| Self::parse(link).entries().to_vec());
        let opening = Self::opening(lab);
        let as_on_opening = |entry: Change| Change {
            value: opening.text(&entry.key).unwrap_or(opening.default_of(&entry.key)).to_owned(),
            ..entry
        };
        match (is_generated(&settings), source == Source::Generated) {
            (true, true) => Vec::new(),
            (true, false) => [on_given_data, on_each_table].concat(),
            (false, false) => on_each_table,
            (false, true) => on_given_data.into_iter().chain(on_each_table).map(as_on_opening).collect(),
        }
    }

    /// The scene with the sheet and the columns that the lab took written out.
    pub fn stating(&self, in_use: &[Change]) -> Self {
        self.clone().with(in_use.iter().filter(|change| self.text(&change.key).is_none()).cloned())
    }

    /// The scenes to try on data that stand in for the scene's own, such as a corrected text. The one that keeps the
    /// most comes first.
    pub fn on_same_table(&self, id: &str) -> [Self; 2] {
        // Edits count rows, which may have moved unless the text is the very same.
        let edits = (self.own_data() != Some(id)).then(|| EDITS.reset());
        let same = self.clone().with(edits).naming_data(id);
        let saved_otherwise = same.clone().with([SHEET.reset()]).reading_as(&Self::default());
        [same, saved_otherwise]
    }

    /// The changes that take out corrected cells and added or moved points, which are the user's data too.
    pub fn private_edits(&self) -> Vec<Change> {
        if self.own_data().is_none() {
            return Vec::new();
        }
        let points = edit::hold_values(self.written(&EDITS)).then(|| EDITS.reset());
        let cells = (!self.written(&CORRECTIONS).is_empty()).then(|| CORRECTIONS.reset());
        points.into_iter().chain(cells).chain(self.unpinning(&[&EDITS, &CORRECTIONS])).collect()
    }

    pub fn to_share(&self, includes_data: bool) -> Self {
        let left_out = if includes_data { vec![PageKey::DataId.reset()] } else { self.private_edits() };
        self.spelled_out().with([PageKey::Mode.reset()]).with(left_out)
    }
}
