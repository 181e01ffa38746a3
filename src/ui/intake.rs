//! Taking in the user's data, by paste, file, drop or link, and keeping them in the browser.

use std::cell::RefCell;

use estimator_lab::data::{Document, check_size};
use estimator_lab::labs::scene_file::SceneFile;
use estimator_lab::labs::{Scene, Supplied};
use estimator_lab::text::Outcome;
use estimator_lab::{msg, note};
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};

use super::address;
use super::app::App;
use super::host::{self, host};

thread_local! {
    /// The data in use, and any that the browser would not store.
    static HELD: RefCell<Vec<(Supplied, bool)>> = RefCell::default();
}

fn hold(own: &Supplied, is_stored: bool) {
    HELD.with_borrow_mut(|held| {
        held.retain(|(other, is_stored)| !is_stored && other.id != own.id);
        held.push((own.clone(), is_stored));
    });
}

pub async fn recall(id: &str) -> Outcome<Supplied> {
    if let Some(held) = HELD.with_borrow(|held| held.iter().map(|entry| &entry.0).find(|own| own.id == id).cloned()) {
        return Ok(held);
    }
    let missing = || note!("no-data.elsewhere").beside("data");
    let text = host().recall(id).await.ok().and_then(|text| text.as_string()).ok_or_else(missing)?;
    let own = Supplied { id: id.to_owned(), document: SceneFile::read(&text)?.data.ok_or_else(missing)?.into() };
    hold(&own, true);
    Ok(own)
}

/// The user's data that a scene names. One that names none gets those brought last.
pub async fn for_scene(app: App, scene: &Scene) -> Outcome<Option<Supplied>> {
    if let Some(packed) = scene.get("table") {
        // Sound data have been taken out of the link by now, so this is to report what is wrong with them.
        return Document::unpack(packed).map(|document| Some(Supplied::new(document)));
    } else if scene.get("data") != Some("own") {
        return Ok(None);
    }
    if scene.get("data.id").is_none() {
        list_kept(app).await;
    }
    match scene
        .get("data.id")
        .map(str::to_owned)
        .or_else(|| app.kept.with_untracked(|kept| Some(kept.first()?.0.clone())))
    {
        Some(id) => recall(&id).await.map(Some),
        None => Ok(None),
    }
}

/// The data for `estimatorLab.run`: a string as if pasted, bytes as if opened, or those that the link names.
pub async fn for_script(scene: &Scene, data: JsValue) -> Outcome<Option<Supplied>> {
    let document = match (data.as_string(), data.dyn_ref::<Uint8Array>()) {
        (Some(text), _) => Document::from_text(text)?,
        (_, Some(bytes)) => read(&data, f64::from(bytes.length())).await?,
        _ if data.is_undefined() || data.is_null() => return for_scene(super::app::app(), scene).await,
        _ => return Err(note!("no-numbers.argument")),
    };
    Ok(Some(Supplied::new(document)))
}

async fn read(file: &JsValue, size: f64) -> Outcome<Document> {
    check_size(size as usize)?;
    let reader = host().load_reader().await.map_err(|_| note!("not-loaded"))?;
    let reply = host().read_file(&reader, file).await.map_err(|_| note!("unreadable-file"))?;
    postcard::from_bytes(&host::bytes(reply)).map_err(|_| note!("unreadable-file"))?
}

async fn list_kept(app: App) {
    if let Some(stored) =
        host().kept().await.ok().and_then(|json| serde_json::from_str::<Vec<(String, String)>>(&json.as_string()?).ok())
    {
        let is_unstored =
            |id: &str| HELD.with_borrow(|held| held.iter().any(|(own, is_stored)| own.id == id && !is_stored));
        app.kept.update(|kept| {
            kept.retain(|entry| is_unstored(&entry.0) && stored.iter().all(|other| other.0 != entry.0));
            kept.extend(stored);
        });
    }
}

/// Says whether the browser stored them.
async fn keep(app: App, own: &Supplied, name: String) -> bool {
    hold(own, false);
    app.kept.update(|kept| {
        kept.retain(|entry| entry.0 != own.id);
        kept.insert(0, (own.id.clone(), name.clone()));
    });
    let is_stored =
        host().keep(&own.id, &name, &SceneFile::write(&Scene::default(), Some((*own.document).clone()))).await.is_ok();
    hold(own, is_stored);
    if !is_stored && untrack(|| app.key("mode")) != "embed" {
        app.announce(msg!("ui.not-stored"));
    }
    is_stored
}

pub fn forget(app: App, id: String) {
    HELD.with_borrow_mut(|held| held.retain(|(own, _)| own.id != id));
    app.kept.update(|kept| kept.retain(|entry| entry.0 != id));
    app.open(app.on_source("generated", None));
    spawn_local(async move { _ = host().forget(&id).await });
}

/// The first words of the data, as they have no file name.
fn nickname(document: &Document) -> String {
    let words: Vec<&str> = document.sheets.iter().flat_map(|sheet| sheet.text.split_whitespace()).take(6).collect();
    words.join(" ").chars().take(28).chain(['…']).collect()
}

fn with_data(mut scene: Scene, own: &Supplied) -> Scene {
    scene.remove("table");
    scene.with("data", "own").with("data.id", &own.id)
}

/// Data in a link move to the browser's store, and out of the address, so that they are not passed on by accident.
pub fn open_link(app: App, scene: Scene) {
    let Some(Ok(document)) = scene.get("table").filter(|_| scene.lab().is_ok()).map(Document::unpack) else {
        return app.scene.set(scene);
    };
    let name = nickname(&document);
    let own = Supplied::new(document);
    hold(&own, false);
    app.scene.set(with_data(scene, &own));
    spawn_local(async move {
        if keep(app, &own, name).await {
            address::replace(app, app.scene.get_untracked());
        }
    });
}

/// Data that cannot be used at all are refused, and the earlier ones stay. Those that raise a question are taken.
async fn adopt(app: App, document: Document, name: Option<String>) -> Outcome<()> {
    if let Some(text) = document.sheets.first().map(|sheet| &sheet.text).filter(|text| SceneFile::is_one(text)) {
        let SceneFile { link, data, .. } = SceneFile::read(text)?;
        let mut scene = Scene::parse(&link);
        scene.lab()?;
        if let Some(own) = data.map(Supplied::new) {
            keep(app, &own, name.unwrap_or_else(|| nickname(&own.document))).await;
            scene = with_data(scene, &own);
        }
        app.open(scene);
        return Ok(());
    }
    let own = Supplied::new(document);
    let mut plain = Scene::default().with("data", "own");
    plain.set("lab", untrack(|| app.lab().id));
    let is_hopeless = |code: &str| {
        ["too-large", "crashed"].contains(&code) || (code == "no-numbers" && own.document.sheets.len() < 2)
    };
    if let Some(error) = host::client().check(&plain, &own).await.filter(|error| is_hopeless(error.code())) {
        return Err(error);
    }
    keep(app, &own, name.unwrap_or_else(|| nickname(&own.document))).await;
    app.open(app.on_source("own", Some(&own.id)));
    Ok(())
}

fn take(app: App, name: Option<String>, document: impl Future<Output = Outcome<Document>> + 'static) {
    app.refusal.set(None);
    let waiting = msg!("ui.reading");
    app.toast.set(Some(waiting.clone()));
    spawn_local(async move {
        let outcome = async { adopt(app, document.await?, name).await }.await;
        app.toast.update(|toast| _ = toast.take_if(|shown| *shown == waiting));
        app.refusal.set(outcome.err());
    });
}

pub fn paste(app: App, text: String) {
    take(app, None, async { Document::from_text(text) });
}

pub fn open(app: App, file: web_sys::File) {
    take(app, Some(file.name()), async move {
        // A scene file can be larger than the data in it, and is always UTF-8.
        let text_of =
            async |blob: &web_sys::Blob| wasm_bindgen_futures::JsFuture::from(blob.text()).await.ok()?.as_string();
        let start = async { text_of(&file.slice_with_i32_and_i32(0, 200).ok()?).await }.await;
        if start.is_some_and(|start| SceneFile::is_one(&start)) {
            check_size((file.size() / 2.0) as usize)?;
            let text = text_of(&file).await.ok_or_else(|| note!("unreadable-file"))?;
            return Ok(Document { sheets: vec![estimator_lab::data::Sheet { name: String::new(), text }] });
        }
        read(&file, file.size()).await
    });
}

pub fn is_typing(event: &web_sys::Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|element| element.matches("textarea, input[type=text], select").unwrap_or_default())
}

/// Pasting and dropping work anywhere on the page.
pub fn listen(app: App) {
    spawn_local(list_kept(app));
    window_event_listener(leptos::ev::paste, move |event| {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        text.filter(|text| !text.is_empty() && !is_typing(&event)).into_iter().for_each(|text| paste(app, text));
    });
    window_event_listener(leptos::ev::dragover, |event| event.prevent_default());
    window_event_listener(leptos::ev::drop, move |event| {
        if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
            event.prevent_default();
            open(app, file);
        }
    });
}
