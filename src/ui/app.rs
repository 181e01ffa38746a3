//! The page's state, and the ways in which controls change its scene.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use estimator_lab::figure::Figure;
use estimator_lab::labs::lesson::Lesson;
use estimator_lab::labs::report::Hint;
use estimator_lab::labs::setting::Group;
use estimator_lab::labs::{Lab, Overlay, Report, Scene, Settings};
use estimator_lab::msg;
use estimator_lab::text::{Catalogue, Message, Note};
use leptos::prelude::*;

use super::address;
use super::dialog::Dialog;
use super::lasting::Lasting;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Lab,
    Lesson,
    /// The list of them.
    Lessons,
    Present,
    Embed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done,
    /// With the share that is done.
    Working(f64),
    Stopped,
}

/// A figure on the page. A stale one is left over from an earlier scene, and keeps its place until it is replaced.
#[derive(Clone)]
pub struct Placed {
    pub figure: Arc<Figure>,
    pub is_stale: bool,
}

type State<T> = Lasting<RwSignal<T>>;

#[derive(Clone, Copy)]
pub struct App {
    pub scene: State<Scene>,
    pub settings: Lasting<Memo<Settings>>,
    /// The latest report, without its figures.
    pub report: State<Report>,
    pub figures: State<Vec<Placed>>,
    pub status: State<Status>,
    /// Whether a slider or a point is being moved, during which axes hold still.
    pub is_moving: State<bool>,
    /// The slider that plays by itself.
    pub playing: State<Option<String>>,
    pub overlays: State<Vec<Overlay>>,
    pub pinned: State<Vec<Overlay>>,
    /// The ids and names of the data sets in this browser, the newest first.
    pub kept: State<Vec<(String, String)>>,
    /// Why the last data that were brought were not taken.
    pub refusal: State<Option<Note>>,
    pub lessons: State<Vec<Lesson>>,
    pub words: State<Arc<Catalogue>>,
    pub language: State<&'static str>,
    pub is_dark: State<bool>,
    pub pixel_ratio: State<f64>,
    pub dialog: State<Option<Dialog>>,
    pub toast: State<Option<Message>>,
    /// Where each lab was left, the latest last.
    left_at: StoredValue<Vec<Scene>>,
}

thread_local!(static APP: OnceCell<App> = const { OnceCell::new() });

pub fn app() -> App {
    APP.with(|cell| *cell.get().expect("the page has started"))
}

/// A message without arguments, in the current language.
pub fn t(key: impl Into<String>) -> Signal<String> {
    let message = msg!(key.into());
    Signal::derive(move || app().say(&message))
}

impl App {
    pub fn install() -> Self {
        let scene = Lasting(RwSignal::new(Scene::default()));
        let app = Self {
            scene,
            settings: Lasting(Memo::new(move |_| scene.with(|scene| Settings::read_leniently(scene).0))),
            report: State::default(),
            figures: State::default(),
            status: Lasting(RwSignal::new(Status::Working(0.0))),
            is_moving: State::default(),
            playing: State::default(),
            overlays: State::default(),
            pinned: State::default(),
            kept: State::default(),
            refusal: State::default(),
            lessons: State::default(),
            words: Lasting(RwSignal::new(Arc::new(Catalogue::english()))),
            language: Lasting(RwSignal::new("en")),
            is_dark: State::default(),
            pixel_ratio: Lasting(RwSignal::new(1.0)),
            dialog: State::default(),
            toast: State::default(),
            left_at: StoredValue::default(),
        };
        APP.with(|cell| *cell.get_or_init(|| app))
    }

    pub fn say(self, message: &Message) -> String {
        self.words.with(|words| words.say(message))
    }

    pub fn lab(self) -> &'static Lab {
        self.settings.with(|settings| settings.lab)
    }

    /// A key's value in the link, or "".
    pub fn key(self, key: &str) -> String {
        self.scene.with(|scene| scene.get(key).unwrap_or_default().to_owned())
    }

    /// A setting as it is written: in the link, valid or not, or else as its default.
    pub fn written(self, key: &str) -> String {
        let default = self.settings.with(|settings| settings.setting(key).map_or("", |setting| setting.default));
        self.scene.with(|scene| scene.get(key).unwrap_or(default).to_owned())
    }

    pub fn hint(self, key: &str) -> Option<Hint> {
        self.report.with(|report| report.hints.iter().find(|hint| hint.key == key).cloned())
    }

    pub fn mode(self) -> Mode {
        match (self.key("mode").as_str(), self.key("lesson").as_str()) {
            ("present", _) => Mode::Present,
            ("embed", _) => Mode::Embed,
            (_, "") => Mode::Lab,
            (_, "all") => Mode::Lessons,
            _ => Mode::Lesson,
        }
    }

    /// Shows a scene as a step that Back undoes.
    pub fn open(self, scene: Scene) {
        self.playing.set(None);
        self.scene.set(scene);
        self.settle(None);
    }

    /// Changes one key in passing. [`Self::settle`] ends the movement.
    pub fn slide(self, key: &str, value: &str) {
        if !self.is_moving.get_untracked() {
            self.is_moving.set(true);
        }
        if self.scene.with_untracked(|scene| scene.get(key) != Some(value)) {
            self.scene.update(|scene| scene.set(key, value));
        }
    }

    /// Quick changes of one `key`, as by an arrow key, make a single step in the history.
    pub fn settle(self, key: Option<&str>) {
        self.is_moving.set(false);
        self.scene.with_untracked(|scene| address::record(scene, key));
    }

    /// An empty value takes a key out, unless that would bring back a default.
    pub fn change(self, changes: &[(&str, &str)]) {
        let mut scene = self.scene.get_untracked();
        let settings = self.settings.get_untracked();
        if changes.iter().any(|change| ["x", "y", "transform", "sheet"].contains(&change.0)) {
            scene = for_other_values(scene);
        }
        for &(key, value) in changes {
            let is_default = settings.setting(key).map_or("", |setting| setting.default) == value;
            if is_default { scene.remove(key) } else { scene.set(key, value) }
        }
        self.open(scene);
    }

    pub fn set(self, key: &str, value: &str) {
        self.change(&[(key, value)]);
    }

    pub fn new_sample(self) {
        self.set("seed", &(getrandom::u32().unwrap_or_default() % 1_000_000).to_string());
    }

    /// The current scene on another source of data.
    pub fn on_source(self, source: &str, id: Option<&str>) -> Scene {
        let mut scene = for_other_values(self.scene.get_untracked());
        let settings = self.settings.get_untracked();
        let is_reading = |key: &str| settings.setting(key).is_some_and(|setting| setting.group == Group::Reading);
        // A lesson's transform is part of its method.
        let keeps_transform = scene.get("lesson").is_some();
        scene.retain(|key| {
            !is_reading(key)
                && !["x", "y", "focus", "sheet", "data.id"].contains(&key)
                && (key != "transform" || keeps_transform)
        });
        if scene.get("lesson") == Some("all") {
            scene.remove("lesson");
        }
        id.into_iter().for_each(|id| scene.set("data.id", id));
        scene.with("data", source)
    }

    /// Notes where the current lab stands. Lessons and presentations leave no trace.
    pub fn remember_place(self) {
        if self.mode() == Mode::Lab && !self.is_moving.get() {
            let scene = self.scene.get();
            self.left_at.update_value(|scenes| {
                scenes.retain(|other| other.lab().is_ok() && other.lab() != scene.lab());
                scenes.push(scene);
            });
        }
    }

    /// Settings belong to their lab, but the user's own data come along, read in the same way.
    pub fn switch_to(self, lab: &'static Lab) {
        let visited = self.left_at.get_value();
        let mut scene =
            visited.iter().find(|scene| scene.lab() == Ok(lab)).cloned().unwrap_or_else(|| Scene::parse(lab.opening));
        if let Some(latest) = visited.last().filter(|latest| latest.get("data") == Some("own")) {
            let has_same_data =
                |other: &Scene| ["data", "data.id", "sheet"].iter().all(|key| other.get(key) == latest.get(key));
            // The columns are those chosen last in a lab of the same kind: of one variable, or of regression.
            let alike = visited.iter().rfind(|other| {
                has_same_data(other) && other.lab().is_ok_and(|other| other.is_regression == lab.is_regression)
            });
            let columns = ["x", "y", "transform"].map(|key| (key, alike.and_then(|alike| alike.get(key))));
            if !has_same_data(&scene) || columns.iter().any(|&(key, value)| scene.get(key) != value) {
                scene = for_other_values(scene);
            }
            let reading =
                lab.all_settings().filter(|setting| setting.group == Group::Reading).map(|setting| setting.key);
            for (key, value) in
                reading.chain(["data", "data.id", "sheet"]).map(|key| (key, latest.get(key))).chain(columns)
            {
                scene.remove(key);
                value.into_iter().for_each(|value| scene.set(key, value));
            }
        }
        self.open(scene);
    }

    /// Says something for a few seconds.
    pub fn announce(self, message: Message) {
        self.toast.set(Some(message.clone()));
        set_timeout(
            move || self.toast.update(|toast| _ = toast.take_if(|shown| *shown == message)),
            Duration::from_secs(6),
        );
    }
}

/// Without the settings that made sense only for the values that it had: bandwidths, bounds, priors, axis limits.
fn for_other_values(mut scene: Scene) -> Scene {
    let settings = Settings::read_leniently(&scene).0;
    scene.retain(|key| {
        !key.starts_with("view.") && !settings.setting(key).is_some_and(|setting| setting.follows_data())
    });
    scene
}
