//! Taking in the user's data, by paste, file, drop or link, and putting the scene on them.

use estimator_lab::data::keys::{SOURCE, Source};
use estimator_lab::data::{Document, Supplied, packing};
use estimator_lab::labs::LABS;
use estimator_lab::later::later;
use estimator_lab::msg;
use estimator_lab::scene::lesson::Lesson;
use estimator_lab::scene::{Mode, PageKey, Scene, SceneFile};
use estimator_lab::text::{Change, Note, Outcome};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::host::client;
use super::lasting::State;
use super::scene_state::SceneState;
use super::shelf::Shelf;
use super::store::DataStore;
use super::widgets::is_typing;
use super::{address, files, rest, toast};

#[derive(Clone, Copy)]
pub struct Intake {
    scene: SceneState,
    store: DataStore,
    shelf: Shelf,
    /// Why the last data that were brought were not taken.
    pub refusal: State<Option<Note>>,
    /// The packed data or lesson that the last link to be opened held.
    pub carried: StoredValue<Vec<Change>>,
    /// Counts the user's choices of data. Reading takes time, and the last choice wins.
    choices: StoredValue<u64>,
}

/// Data on their way in.
struct Arrival {
    choice: u64,
    /// `None` for text.
    file_name: Option<String>,
    /// Whether they come from the text box, which showed the data in use.
    is_retyped: bool,
}

impl Intake {
    /// Opens the address, and from then on takes pastes and drops anywhere on the page.
    pub fn start(scene: SceneState, store: DataStore, shelf: Shelf) -> Self {
        let intake = Self {
            scene,
            store,
            shelf,
            refusal: State::default(),
            carried: StoredValue::default(),
            choices: StoredValue::default(),
        };
        intake.open_address();
        // It fires for Back, Forward and a typed fragment alike.
        window_event_listener(leptos::ev::popstate, move |_| intake.open_address());
        window_event_listener(leptos::ev::paste, move |event| {
            let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
            if !text.is_empty() && !is_typing(&event) {
                intake.paste(text);
            }
        });
        window_event_listener(leptos::ev::dragover, |event| event.prevent_default());
        window_event_listener(leptos::ev::drop, move |event| {
            if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
                event.prevent_default();
                intake.open_file(file);
            }
        });
        intake
    }

    fn next_choice(self) -> u64 {
        self.refusal.set(None);
        toast::withdraw(&msg!("ui.reading"));
        self.choices.update_value(|choices| *choices += 1);
        self.choices.get_value()
    }

    fn open_address(self) {
        let link = address::fragment();
        let scene = if link.is_empty() { Scene::opening(LABS[0]) } else { Scene::parse(&link) };
        let choice = self.next_choice();
        self.carried.set_value([PageKey::Table, PageKey::LessonFile].map(|key| key.to(scene.page(key))).into());
        self.scene.playing.set(None);
        self.scene.is_moving.set(false);
        if scene.page(PageKey::LessonFile).is_empty() && scene.page(PageKey::Table).is_empty() {
            return self.scene.show(scene);
        }
        rest::soon(move || {
            if self.is_last(choice) {
                self.unload(scene);
            }
        });
    }

    /// Data in a link move to the browser's store, and out of the address, so that they are not passed on by accident.
    fn unload(self, scene: Scene) {
        if !scene.page(PageKey::LessonFile).is_empty() {
            return self.open_linked_lesson(scene);
        }
        // Data that cannot be unpacked stay in the scene, for it to report what is wrong with them.
        let Some(Ok(document)) = scene.lab().is_ok().then(|| Document::unpack(scene.page(PageKey::Table))) else {
            return self.scene.show(scene);
        };
        let own = Supplied::new(document);
        self.store.hold(&own, false);
        self.scene.show(scene.naming_data(&own.id));
        spawn_local(async move {
            if self.keep(&own, &own.document.nickname(), None).await {
                address::replace(&self.scene.now());
            }
        });
    }

    fn open_linked_lesson(self, scene: Scene) {
        let received = packing::unpack(scene.page(PageKey::LessonFile)).and_then(|text| self.receive_lesson(&text));
        let place = received.unwrap_or_else(|fault| {
            self.refusal.set(Some(fault));
            Mode::Lessons.enter()
        });
        let mode = (place == Mode::Lessons.enter()).then(|| PageKey::Mode.reset());
        self.scene.replace(scene.with([PageKey::LessonFile.reset(), place]).with(mode));
    }

    /// Puts a lesson on the shelf and its data in the store. Returns the change that opens it.
    fn receive_lesson(self, text: &str) -> Outcome<Change> {
        let mut lesson = Lesson::read(text)?;
        for own in lesson.unload() {
            self.store.hold(&own, false);
            let name = untrack(|| self.store.name_of(&own.id)).unwrap_or_else(|| own.document.nickname());
            spawn_local(async move { _ = self.keep(&own, &name, None).await });
        }
        Ok(PageKey::Lesson.to(&self.shelf.receive(lesson)))
    }

    /// Generated data or an example.
    pub fn choose_source(self, source: Source) {
        self.next_choice();
        self.scene.open(self.scene.now().choosing(source));
    }

    pub fn choose_kept(self, id: String) {
        let choice = self.next_choice();
        spawn_local(later(async move {
            match self.store.recall(&id).await {
                Ok(own) => self.show(&own, choice, false).await,
                Err(error) => self.refuse(error),
            }
        }));
    }

    pub fn forget(self, id: &str) {
        self.choose_source(Source::Generated);
        for id in self.store.forget(id) {
            self.scene.edit_places(|places| places.forget_data(&id));
        }
    }

    pub fn paste(self, text: String) {
        self.take(None, false, async { Document::from_text(text) });
    }

    pub fn retype(self, text: String) {
        self.take(None, true, async { Document::from_text(text) });
    }

    pub fn open_file(self, file: web_sys::File) {
        self.take(Some(file.name()), false, files::read(file));
    }

    fn take(
        self,
        file_name: Option<String>,
        is_retyped: bool,
        reading: impl Future<Output = Outcome<Document>> + 'static,
    ) {
        let arrival = Arrival { choice: self.next_choice(), file_name, is_retyped };
        toast::show(msg!("ui.reading"));
        spawn_local(async move {
            let outcome = later(async { self.adopt(reading.await?, &arrival).await }).await;
            if self.is_last(arrival.choice) {
                toast::withdraw(&msg!("ui.reading"));
                if let Err(error) = outcome {
                    self.refuse(error);
                }
            }
        });
    }

    fn is_last(self, choice: u64) -> bool {
        self.choices.get_value() == choice
    }

    /// Only a lab and the list of lessons are sure to have a place for a refusal.
    fn refuse(self, error: Note) {
        if !matches!(self.scene.mode.get_untracked(), Mode::Lab | Mode::Lessons) {
            toast::announce(error.message.clone());
        }
        self.refusal.set(Some(error));
    }

    async fn keep(self, own: &Supplied, name: &str, corrects: Option<&str>) -> bool {
        let is_stored = self.store.keep(own, name, corrects).await;
        if !is_stored && self.scene.mode.get_untracked() != Mode::Embed {
            toast::announce(msg!("ui.not-stored"));
        }
        is_stored
    }

    /// Data that cannot be used at all are refused, and the earlier ones stay. Those that raise a question are taken.
    async fn adopt(self, document: Document, arrival: &Arrival) -> Outcome<()> {
        if !self.is_last(arrival.choice) {
            return Ok(());
        } else if let Some(sheet) = document.sheets.first().filter(|sheet| SceneFile::is_one(&sheet.text)) {
            return self.open_scene_file(SceneFile::read(&sheet.text)?, arrival).await;
        } else if let Some(sheet) = document.sheets.first().filter(|sheet| Lesson::is_one(&sheet.text)) {
            self.scene.open(Scene::default().with([self.receive_lesson(&sheet.text)?]));
            return Ok(());
        }
        let own = Supplied::new(document);
        let plain = Scene::default().with([PageKey::Lab.to(self.scene.lab.get_untracked().id)]).naming_data(&own.id);
        let is_hopeless = |code: &str| {
            ["too-large", "crashed"].contains(&code) || (code == "no-numbers" && own.document.sheets.len() < 2)
        };
        if let Some(error) = client().check(&plain, &own).await.filter(|error| is_hopeless(error.code())) {
            return Err(error);
        }
        let current =
            if arrival.is_retyped { self.store.for_scene(&self.scene.now()).await.ok().flatten() } else { None };
        let corrected = current.filter(|current| own.document.is_correction_of(&current.document));
        let corrected = corrected.as_ref().map(|corrected| corrected.id.as_str());
        // A nickname quotes the text, and so changes with it.
        let inherited = corrected.and_then(|id| untrack(|| self.store.name_of(id))).filter(|name| !name.ends_with('…'));
        let name = arrival.file_name.clone().or(inherited).unwrap_or_else(|| own.document.nickname());
        if self.is_last(arrival.choice) {
            let is_awaited = self.awaits_data().await;
            let superseded = corrected.filter(|&id| id != own.id);
            self.keep(&own, &name, superseded).await;
            if let Some(earlier) = superseded {
                self.scene.edit_places(|places| places.follow_correction(earlier, &own.id));
            }
            self.show(&own, arrival.choice, is_awaited || corrected.is_some()).await;
        }
        Ok(())
    }

    /// Whether the scene is on data that this browser lacks, as after a link that was shared without them.
    async fn awaits_data(self) -> bool {
        let scene = self.scene.now();
        scene.lenient_settings().get(&SOURCE) == Source::Own
            && !matches!(self.store.for_scene(&scene).await, Ok(Some(_)))
    }

    /// Data that stand in for the scene's own take over its columns, priors and bandwidths, if they have those columns.
    async fn show(self, own: &Supplied, choice: u64, stands_in: bool) {
        let stands_in = stands_in || self.awaits_data().await;
        let current = self.scene.now();
        let mut fitting = None;
        if stands_in {
            for candidate in current.on_same_table(&own.id, &untrack(|| self.scene.in_use())) {
                let error = client().check(&candidate, own).await;
                if error.is_none_or(|error| !["bad-setting", "no-numbers"].contains(&error.code())) {
                    fitting = Some(candidate);
                    break;
                }
            }
        }
        if !self.is_last(choice) {
            return;
        } else if stands_in && fitting.is_none() {
            toast::announce(msg!("ui.other-columns"));
        } else if current.mode() == Mode::Lesson {
            toast::announce(msg!("ui.lesson-on-own-data"));
        }
        self.scene.open(fitting.unwrap_or_else(|| self.scene.places().on_data(&self.scene.now(), &own.id)));
        self.store.arrivals.notify();
    }

    async fn open_scene_file(self, file: SceneFile, arrival: &Arrival) -> Outcome<()> {
        let mut scene = Scene::parse(&file.link);
        scene.lab()?;
        if let Some(own) = file.data.map(Supplied::new) {
            self.keep(&own, &arrival.file_name.clone().unwrap_or_else(|| own.document.nickname()), None).await;
            scene = scene.naming_data(&own.id);
        }
        if self.is_last(arrival.choice) {
            self.scene.open(scene);
            self.store.arrivals.notify();
        }
        Ok(())
    }
}
