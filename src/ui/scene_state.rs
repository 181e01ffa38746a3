//! The current scene as signals, and the ways in which controls change it. What a change means is up to `scene/`.

use std::collections::HashMap;

use estimator_lab::data::keys::SEED;
use estimator_lab::scene::{Looks, Mode, PageKey, Pin, Places, Scene};
use estimator_lab::setting::{Key, Lab, Setting, Settings, Words};
use estimator_lab::stats::interval::Interval;
use estimator_lab::text::{Change, Message};
use leptos::prelude::*;

use super::app_signal::{Derived, GlobalSignal, State, derived};
use super::homes::{self, Housed};
use super::words::saying;
use super::{address, host, storage, theme};

/// The sheet and the columns that a lab took for a scene.
#[derive(Clone, Default, PartialEq)]
struct InUse {
    scene: Scene,
    changes: Vec<Change>,
}

#[derive(Clone, Copy)]
pub struct SceneState {
    whole: State<Scene>,
    /// One signal a key, so that a slider wakes only those who read it.
    by_key: StoredValue<HashMap<String, GlobalSignal<()>>>,
    pub settings: Derived<Settings>,
    /// What the lab last chose for the settings that are left to it.
    resolved: State<Vec<Change>>,
    /// These four have hundreds of readers. As memos they would have each one checked at every move of a slider, so
    /// [`Self::refresh`] sets them.
    pub lab: State<&'static Lab>,
    pub mode: State<Mode>,
    pub looks: State<Looks>,
    /// The prefix of the catalogue's entries that come first.
    wording: State<&'static str>,
    /// What results must belong to, to be current.
    pub to_compute: Derived<Option<Scene>>,
    pub pins: Derived<Vec<Pin>>,
    /// Whether a slider or a point is being moved, during which axes hold still.
    pub is_moving: State<bool>,
    /// The id of the slider that plays by itself.
    pub playing: State<Option<String>>,
    /// The settings that have a control, each with its place on the page.
    pub housed: Derived<Vec<Housed>>,
    /// The key of the slider that a student is to set by eye, with no rule to show the way.
    pub set_by_eye: State<String>,
    in_use: State<InUse>,
    /// The scene before and after each change that this tab has made to the reading of a table.
    corrections: StoredValue<Vec<[Scene; 2]>>,
    places: StoredValue<Places>,
}

const STORED_PLACES: &str = "places";

impl SceneState {
    pub fn new() -> Self {
        let whole = State::<Scene>::default();
        let resolved = State::<Vec<Change>>::default();
        let settings = derived(move || resolved.with(|choices| whole.with(Scene::lenient_settings).resolving(choices)));
        let mode = State::new(whole.with_untracked(Scene::mode));
        let state = Self {
            whole,
            by_key: StoredValue::default(),
            settings,
            resolved,
            lab: State::new(whole.with_untracked(Scene::lab_or_first)),
            mode,
            to_compute: derived(move || whole.with(Scene::to_compute)),
            looks: State::new(whole.with_untracked(Looks::of)),
            pins: derived(move || whole.with(Scene::pins)),
            is_moving: State::default(),
            playing: State::default(),
            housed: derived(move || settings.with(|settings| homes::housed(settings, mode.get(), theme::is_narrow()))),
            wording: State::new(settings.with_untracked(Settings::wording)),
            set_by_eye: State::default(),
            in_use: State::default(),
            corrections: StoredValue::default(),
            places: StoredValue::default(),
        };
        Effect::new(move || {
            if !state.is_moving.get() {
                let scene = whole.get();
                let in_use = state.in_use();
                state.edit_places(|places| places.note(&scene, &in_use));
            }
        });
        state
    }

    pub fn get(self) -> Scene {
        self.whole.get()
    }

    /// Reads the scene without subscribing to it.
    pub fn now(self) -> Scene {
        self.whole.get_untracked()
    }

    fn read<T>(self, key: &str, read: impl FnOnce(&Scene) -> T) -> T {
        let signal = self.by_key.write_value().entry(key.to_owned()).or_default().clone();
        signal.get();
        self.whole.with_untracked(read)
    }

    /// The setting as the link has it, valid or not, or else its default.
    pub fn written(self, setting: &Setting) -> String {
        self.lab.get();
        self.read(setting.key, |scene| scene.written(setting).to_owned())
    }

    pub fn value<T>(self, key: &Key<T>) -> T {
        self.written(key);
        self.settings.with_untracked(|settings| settings.get(key))
    }

    pub fn wording(self) -> &'static str {
        self.wording.get()
    }

    /// A message in the words of the scene's lab or model, where the catalogue has any.
    pub fn worded(self, message: Message) -> Signal<String> {
        saying(move || message.clone().in_words_of(self.wording()))
    }

    /// Whether the setting is neither at its default nor as the lab opens.
    pub fn has_set(self, setting: &Setting) -> bool {
        let written = setting.tidied(&self.written(setting));
        written != setting.default && Some(written.as_str()) != Scene::opening(self.lab.get()).text(setting.key)
    }

    pub fn page(self, key: PageKey) -> String {
        self.read(key.word(), |scene| scene.page(key).to_owned())
    }

    pub fn limits(self, axis: &str) -> Option<Interval> {
        self.read(&Scene::axis_key(axis), |scene| scene.limits(axis))
    }

    fn refresh(self) {
        self.lab.set_if_changed(self.whole.with_untracked(Scene::lab_or_first));
        self.mode.set_if_changed(self.whole.with_untracked(Scene::mode));
        self.looks.set_if_changed(self.whole.with_untracked(Looks::of));
        self.wording.set_if_changed(self.settings.with_untracked(Settings::wording));
    }

    pub fn set_resolved(self, choices: &[Change]) {
        if self.resolved.with_untracked(|known| known != choices) {
            self.resolved.set(choices.to_vec());
            self.refresh();
        }
    }

    /// Leaves the address as it is.
    pub fn show(self, scene: Scene) {
        let earlier = self.now();
        self.whole.set(scene.clone());
        self.refresh();
        for entry in earlier.entries().iter().chain(scene.entries()) {
            let signal = self.by_key.with_value(|signals| signals.get(&entry.key).cloned());
            if earlier.text(&entry.key) != scene.text(&entry.key)
                && let Some(signal) = signal
            {
                signal.notify();
            }
        }
    }

    /// Puts the scene in place of the current step of the history.
    pub fn replace(self, scene: Scene) {
        address::replace(&scene);
        self.show(scene);
    }

    fn step_to(self, scene: Scene) {
        self.playing.set(None);
        self.show(scene);
        self.settle(None);
    }

    /// Another scene, as a step that Back undoes. A language that the link names goes along.
    pub fn open(self, scene: Scene) {
        self.step_to(if scene.page(PageKey::Language).is_empty() { scene.in_language_of(&self.now()) } else { scene });
    }

    pub fn change(self, changes: impl IntoIterator<Item = Change>) {
        self.edit(self.changed(changes.into_iter().collect()));
    }

    /// The same scene, as the user has changed it. A change to the reading of their table is kept with the table.
    pub fn edit(self, scene: Scene) {
        let before = self.now();
        if !before.reads_as(&scene) {
            self.keep_reading(&before, &scene);
            self.corrections.update_value(|made| made.push([before, scene.clone()]));
        }
        self.step_to(scene);
    }

    fn keep_reading(self, before: &Scene, after: &Scene) {
        let [before, after] = [before, after].map(|scene| scene.stating(&untrack(|| self.in_use())));
        if before.mode() == Mode::Lab && before.is_on_sheet_of(&after) {
            self.edit_places(|places| places.revise(&after, &|place| place.amended(&before, &after)));
        }
    }

    /// Follows a change of the address. Over one of this tab's own corrections, Back and Forward undo and redo it.
    pub fn follow_address(self, scene: Scene) {
        let from = self.now();
        let is_at = |end: &Scene, other: &Scene| end.own_data() == other.own_data() && end.reads_as(other);
        let joins = |[one, other]: &[Scene; 2]| {
            (is_at(one, &from) && is_at(other, &scene)) || (is_at(other, &from) && is_at(one, &scene))
        };
        if from.is_like(&scene) && self.corrections.with_value(|made| made.iter().any(joins)) {
            self.keep_reading(&from, &scene);
        }
        self.show(scene);
    }

    pub fn changed(self, changes: Vec<Change>) -> Scene {
        self.now().changed(changes, &untrack(|| self.in_use()))
    }

    /// A change in passing. [`Self::settle`] ends the movement.
    pub fn slide(self, changes: impl IntoIterator<Item = Change>) {
        if !self.is_moving.get_untracked() {
            self.is_moving.set(true);
        }
        let scene = self.changed(changes.into_iter().collect());
        if self.whole.with_untracked(|current| *current != scene) {
            self.show(scene);
        }
    }

    /// Settling on one `setting` again and again makes a single step in the history.
    pub fn settle(self, setting: Option<&Setting>) {
        self.is_moving.set(false);
        address::record(&self.now(), setting.map(|setting| setting.key));
    }

    pub fn new_sample(self) {
        self.change([SEED.to(getrandom::u32().unwrap_or_default() as usize % 1_000_000)]);
    }

    pub fn toggle_pin(self) {
        self.change(self.now().pin_toggle());
    }

    pub fn present(self, figure: Option<&str>) {
        self.change([Some(Mode::Present.enter()), figure.map(|id| PageKey::Figure.to(id))].into_iter().flatten());
        host::host().full_screen(true);
    }

    /// The sheet and the columns that the lab took, if they are known for the current data.
    pub fn in_use(self) -> Vec<Change> {
        let is_current = |in_use: &InUse| self.whole.with_untracked(|scene| scene.has_same_data(&in_use.scene));
        self.in_use.with(|in_use| if is_current(in_use) { in_use.changes.clone() } else { Vec::new() })
    }

    /// The scene with its sheet and columns named, since on other data the lab might take others.
    pub fn stated(self) -> Scene {
        self.now().stating(&untrack(|| self.in_use()))
    }

    pub fn set_in_use(self, scene: &Scene, changes: Vec<Change>) {
        if self.in_use.with_untracked(|known| known.changes != changes || !known.scene.has_same_data(scene)) {
            self.in_use.set(InUse { scene: scene.clone(), changes });
        }
    }

    /// The places on the user's data are read from the browser's store each time, since another tab may have changed
    /// them.
    pub fn places(self) -> Places {
        let mut places = self.places.get_value();
        if let Some(stored) = storage::stored(STORED_PLACES) {
            places.restore(&stored);
        }
        places
    }

    pub fn edit_places(self, edit: impl FnOnce(&mut Places)) {
        let mut places = self.places();
        let before = places.stored();
        edit(&mut places);
        if places.stored() != before {
            storage::store(STORED_PLACES, &places.stored());
        }
        self.places.set_value(places);
    }
}
