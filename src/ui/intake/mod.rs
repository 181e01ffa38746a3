//! Taking in the user's data, by paste, file, drop or link, and putting the scene on them.

mod placing;

use estimator_lab::data::keys::Source;
use estimator_lab::data::packing::unpack_document;
use estimator_lab::data::{Document, Supplied, packing};
use estimator_lab::labs::LABS;
use estimator_lab::msg;
use estimator_lab::part::{Part, Screens};
use estimator_lab::scene::lesson::Lesson;
use estimator_lab::scene::{Mode, PageKey, Scene, SceneFile};
use estimator_lab::text::{Change, Code, Note, Outcome};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app_signal::State;
use super::class_files::ClassFiles;
use super::dialog::{Dialog, Dialogs};
use super::host::client;
use super::scene_state::SceneState;
use super::shelf::Shelf;
use super::store::DataStore;
use super::widgets::pasted_on_page;
use super::{address, files, loading, toast};

#[derive(Clone, Copy)]
pub struct Intake {
    scene: SceneState,
    store: DataStore,
    shelf: Shelf,
    class: ClassFiles,
    /// Why the last data that were brought were not taken.
    pub refusal: State<Option<Note>>,
    /// The packed data that the last link to be opened held.
    pub carried: StoredValue<String>,
    /// The ids of the data that were deleted in this tab, which Back can still name.
    deleted: StoredValue<Vec<String>>,
    /// Counts the user's choices of data. Reading takes time, and the last choice wins.
    choices: StoredValue<u64>,
}

/// Data on their way in.
struct Arrival {
    choice: u64,
    /// This is `None` for pasted text.
    file_name: Option<String>,
    /// Whether they come from the text box, which showed the data in use.
    is_retyped: bool,
}

fn pasted_picture(event: &web_sys::ClipboardEvent) -> Option<web_sys::FileList> {
    let data = event.clipboard_data().filter(|data| data.get_data("text/plain").is_ok_and(|text| text.is_empty()))?;
    data.files().filter(|files| files.get(0).is_some_and(|file| files::is_picture(&file)))
}

impl Intake {
    /// Opens the address, and from then on takes pastes and drops anywhere on the page.
    pub fn start(scene: SceneState, store: DataStore, shelf: Shelf, class: ClassFiles, dialogs: Dialogs) -> Self {
        let intake = Self {
            scene,
            store,
            shelf,
            class,
            deleted: StoredValue::default(),
            refusal: State::default(),
            carried: StoredValue::default(),
            choices: StoredValue::default(),
        };
        intake.open_address();
        // It fires for Back, Forward and a typed fragment alike.
        window_event_listener(leptos::ev::popstate, move |_| intake.open_address());
        window_event_listener(leptos::ev::paste, move |event| {
            if dialogs.current() == Some(Dialog::Sheet) {
                return;
            }
            // Spreadsheets put a picture of the cells beside their text, so text comes first.
            if let Some(text) = pasted_on_page(&event) {
                intake.paste(text);
            } else if let Some(files) = pasted_picture(&event) {
                intake.open_files(&files);
            }
        });
        window_event_listener(leptos::ev::dragover, |event| event.prevent_default());
        window_event_listener(leptos::ev::drop, move |event| {
            if let Some(files) = event.data_transfer().and_then(|data| data.files()).filter(|files| files.length() > 0)
            {
                event.prevent_default();
                intake.open_files(&files);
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
        self.carried.set_value(scene.page(PageKey::Table).to_owned());
        self.scene.playing.set(None);
        self.scene.is_moving.set(false);
        if !scene.page(PageKey::LessonFile).is_empty() {
            loading::fetch_screens();
            loading::with_screens(move || {
                if self.is_last(choice) {
                    self.open_linked_lesson(scene);
                }
            });
        } else if !scene.page(PageKey::Table).is_empty() {
            self.unload(scene);
        } else {
            self.scene.follow_address(scene);
        }
    }

    /// Data in a link move to the browser's store, and out of the address, so that they are not passed on by accident.
    fn unload(self, scene: Scene) {
        // Data that cannot be unpacked stay in the scene, for it to report what is wrong with them.
        let Some(Ok(document)) = scene.lab().is_ok().then(|| unpack_document(scene.page(PageKey::Table))) else {
            return self.scene.show(scene);
        };
        let own = Supplied::new(document);
        self.store.hold(&own, false);
        let scene = scene.naming_data(&own.id);
        self.add_corrections(&scene);
        self.scene.show(scene);
        spawn_local(async move {
            if self.keep(&own, &own.document.nickname(), None).await {
                address::replace(&self.scene.now());
            }
        });
    }

    fn open_linked_lesson(self, scene: Scene) {
        let packed = scene.page(PageKey::LessonFile);
        let received = packing::unpack(packed).and_then(|text| self.receive_lesson(&text));
        if let Ok(place) = &received {
            address::carry_lesson(&place.value, packed.to_owned());
        }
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

    /// Chooses the data that were used last, or else the newest, if there are any.
    pub fn choose_last_used(self) {
        let choice = self.choices.get_value();
        spawn_local(Screens::run(async move {
            if untrack(|| self.store.listed()).is_empty() {
                self.store.refresh().await;
            }
            let listed = untrack(|| self.store.listed());
            let last_used = self.scene.places().last_data().and_then(|id| listed.iter().find(|kept| kept.id == id));
            if self.is_last(choice)
                && let Some(kept) = last_used.or(listed.first())
            {
                self.choose_kept(kept.id.clone());
            }
        }));
    }

    pub fn choose_kept(self, id: String) {
        let choice = self.next_choice();
        spawn_local(Screens::run(async move {
            match self.store.recall(&id).await {
                Ok(own) => self.place(&own, choice, self.placing(&own, None, false).await).await,
                Err(error) => self.refuse(error),
            }
        }));
    }

    pub fn forget(self, id: &str) {
        self.choose_source(Source::Generated);
        for id in self.store.forget(id) {
            self.scene.edit_places(|places| places.forget_data(&id));
            self.deleted.update_value(|deleted| deleted.push(id));
        }
    }

    pub fn paste(self, text: String) {
        self.take(None, false, async { Document::from_text(text) });
    }

    pub fn retype(self, text: String) {
        self.take(None, true, async { Document::from_text(text) });
    }

    /// The answers of a class come many at a time. Of anything else, the first file is opened.
    pub fn open_files(self, list: &web_sys::FileList) {
        let all: Vec<web_sys::File> = (0..list.length()).filter_map(|place| list.get(place)).collect();
        let Some(first) = all.first().cloned() else { return };
        let choice = self.next_choice();
        toast::show(msg!("ui.reading"));
        spawn_local(Screens::run(async move {
            if self.class.wants(&all).await {
                self.finish(choice, self.class.take(all).await);
            } else if self.is_last(choice) {
                self.take(Some(first.name()), false, files::read(first.into()));
            }
        }));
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
            let outcome = Screens::run(async { self.adopt(reading.await?, &arrival).await }).await;
            self.finish(arrival.choice, outcome);
        });
    }

    fn finish(self, choice: u64, outcome: Outcome<()>) {
        if self.is_last(choice) {
            toast::withdraw(&msg!("ui.reading"));
            if let Err(error) = outcome {
                self.refuse(error);
            }
        }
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
        let plain = Scene::default().with([PageKey::Lab.to(self.scene.lab.get_untracked().id)]);
        let plain = plain.ready_for(&own.document).naming_data(&own.id);
        let is_hopeless = |error: &Note| {
            error.is(Code::TooLarge)
                || error.is(Code::Crashed)
                || (error.is(Code::NoNumbers) && own.document.sheets.len() < 2)
        };
        if let Some(error) = client().check(&plain, &own).await.filter(is_hopeless) {
            return Err(error);
        }
        let revised = self.revised(&own, arrival).await;
        // A nickname quotes the text, and so changes with it.
        let inherited = revised.as_ref().and_then(|revised| untrack(|| self.store.name_of(&revised.earlier)));
        let inherited = inherited.filter(|name| !name.ends_with('…'));
        let name = arrival.file_name.clone().or(inherited).unwrap_or_else(|| own.document.nickname());
        if self.is_last(arrival.choice) {
            let placing = self.placing(&own, revised.as_ref(), arrival.is_retyped).await;
            let superseded = revised.as_ref().filter(|revised| revised.earlier != own.id);
            self.keep(&own, &name, superseded.map(|revised| revised.earlier.as_str())).await;
            if let Some(revised) = superseded {
                self.move_over(revised, &own.id);
            }
            self.place(&own, arrival.choice, placing).await;
        }
        Ok(())
    }

    async fn open_scene_file(self, file: SceneFile, arrival: &Arrival) -> Outcome<()> {
        let mut scene = Scene::parse(&file.link);
        scene.lab()?;
        if let Some(own) = file.data.map(Supplied::new) {
            self.keep(&own, &arrival.file_name.clone().unwrap_or_else(|| own.document.nickname()), None).await;
            scene = scene.naming_data(&own.id);
            self.add_corrections(&scene);
        }
        if self.is_last(arrival.choice) {
            self.scene.open(scene);
            self.store.arrivals.notify();
        }
        Ok(())
    }
}
