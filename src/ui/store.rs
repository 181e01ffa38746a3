//! The user's data sets, as this browser keeps them.

use estimator_lab::data::Supplied;
use estimator_lab::data::keys::SOURCE;
use estimator_lab::data::packing::unpack_document;
use estimator_lab::note;
use estimator_lab::scene::lesson::Lesson;
use estimator_lab::scene::{PageKey, Scene, SceneFile};
use estimator_lab::text::Outcome;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::app_signal::State;
use super::host::host;

#[derive(Clone, PartialEq, Deserialize)]
pub struct StoredData {
    pub id: String,
    pub name: String,
    /// The id of its correction, which takes its place in the list. Links to it go on working.
    #[serde(default, rename = "correctedBy")]
    corrected_by: Option<String>,
}

struct LoadedData {
    own: Supplied,
    is_stored: bool,
}

#[derive(Clone, Copy)]
pub struct DataStore {
    /// The newest come first.
    kept: State<Vec<StoredData>>,
    /// The data in use, and any that the browser would not store.
    held: StoredValue<Vec<LoadedData>, LocalStorage>,
    /// Notified when data arrive, which a scene may have been waiting for.
    pub arrivals: State<()>,
}

impl DataStore {
    pub fn start() -> Self {
        let store =
            Self { kept: State::default(), held: StoredValue::new_local(Vec::new()), arrivals: State::default() };
        let refresh = move || spawn_local(store.refresh());
        refresh();
        host().on_change(&Closure::<dyn Fn()>::new(refresh).into_js_value());
        store
    }

    /// The data sets that the user can choose from.
    pub fn listed(self) -> Vec<StoredData> {
        self.kept.with(|kept| kept.iter().filter(|entry| entry.corrected_by.is_none()).cloned().collect())
    }

    pub fn name_of(self, id: &str) -> Option<String> {
        self.kept.with(|kept| Some(kept.iter().find(|entry| entry.id == id)?.name.clone()))
    }

    pub fn is_superseded(self, id: &str) -> bool {
        self.kept.with(|kept| kept.iter().any(|entry| entry.id == id && entry.corrected_by.is_some()))
    }

    /// Holds data for this visit, before or without storing them.
    pub fn hold(self, own: &Supplied, is_stored: bool) {
        self.held.update_value(|held| {
            held.retain(|other| !other.is_stored && other.own.id != own.id);
            held.push(LoadedData { own: own.clone(), is_stored });
        });
    }

    pub async fn recall(self, id: &str) -> Outcome<Supplied> {
        if let Some(own) = self.held.with_value(|held| Some(held.iter().find(|held| held.own.id == id)?.own.clone())) {
            return Ok(own);
        }
        let missing = || note!("no-data.elsewhere").beside(&SOURCE);
        let text = host().recall(id).await.ok().and_then(|text| text.as_string()).ok_or_else(missing)?;
        let own = Supplied { id: id.to_owned(), document: SceneFile::read(&text)?.data.ok_or_else(missing)?.into() };
        self.hold(&own, true);
        Ok(own)
    }

    /// The user's data that a scene names.
    pub async fn for_scene(self, scene: &Scene) -> Outcome<Option<Supplied>> {
        match (scene.page(PageKey::Table), scene.own_data()) {
            ("", None) => Ok(None),
            ("", Some(id)) => self.recall(id).await.map(Some),
            (packed, _) => Ok(Some(Supplied::new(unpack_document(packed)?))),
        }
    }

    /// Those of the lesson's data sets that this browser has.
    pub async fn of_lesson(self, lesson: &Lesson) -> Vec<Supplied> {
        let mut all = Vec::new();
        for id in lesson.data_ids() {
            all.extend(self.recall(&id).await);
        }
        all
    }

    /// The lesson with its data in it.
    pub async fn enclosed(self, lesson: &Lesson) -> Lesson {
        let mut whole = lesson.clone();
        for own in self.of_lesson(lesson).await {
            whole.enclose(&own);
        }
        whole
    }

    pub async fn refresh(self) {
        let listed =
            host().kept().await.ok().and_then(|json| serde_json::from_str::<Vec<StoredData>>(&json.as_string()?).ok());
        let Some(stored) = listed else { return };
        let is_unstored =
            |id: &str| self.held.with_value(|held| held.iter().any(|held| held.own.id == id && !held.is_stored));
        self.kept.update(|kept| {
            kept.retain(|entry| is_unstored(&entry.id) && stored.iter().all(|other| other.id != entry.id));
            kept.extend(stored);
        });
    }

    /// `corrects` is the id of the data that these take the place of. Says whether the browser stored them.
    pub async fn keep(self, own: &Supplied, name: &str, corrects: Option<&str>) -> bool {
        self.hold(own, false);
        self.kept.update(|kept| {
            kept.retain(|entry| entry.id != own.id);
            if let Some(corrected) = kept.iter_mut().find(|entry| Some(entry.id.as_str()) == corrects) {
                corrected.corrected_by = Some(own.id.clone());
            }
            kept.insert(0, StoredData { id: own.id.clone(), name: name.to_owned(), corrected_by: None });
        });
        let file = SceneFile::write(&Scene::default(), Some((*own.document).clone()));
        let is_stored = host().keep(&own.id, name, &file, corrects).await.is_ok();
        self.hold(own, is_stored);
        is_stored
    }

    pub async fn rename(self, id: String, name: String) {
        if name.is_empty() {
            return;
        }
        self.kept.update(|kept| {
            if let Some(entry) = kept.iter_mut().find(|entry| entry.id == id) {
                entry.name.clone_from(&name);
            }
        });
        _ = host().rename(&id, &name).await;
    }

    /// Deletes the data with their earlier versions, and returns the ids of all.
    pub fn forget(self, id: &str) -> Vec<String> {
        let mut ids = vec![id.to_owned()];
        self.kept.update(|kept| {
            kept.retain(|entry| entry.id != id);
            while let Some(place) =
                kept.iter().position(|entry| entry.corrected_by.as_ref().is_some_and(|by| ids.contains(by)))
            {
                ids.push(kept.remove(place).id);
            }
        });
        self.held.update_value(|held| held.retain(|held| !ids.contains(&held.own.id)));
        for id in ids.clone() {
            spawn_local(async move { _ = host().forget(&id).await });
        }
        ids
    }
}
