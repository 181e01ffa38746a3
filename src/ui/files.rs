//! Reading the files that users open, and saving those that they take away.

use estimator_lab::data::photograph::{LONGEST_SIDE, MOST_DECODED};
use estimator_lab::data::{Document, Sheet, Supplied, check_size};
use estimator_lab::scene::SceneFile;
use estimator_lab::text::Outcome;
use estimator_lab::{msg, note};
use js_sys::Uint8Array;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::host::{self, host};
use super::toast;

/// The data for `estimatorLab.run`: a string as if pasted, or bytes or a file as if opened.
pub async fn passed(data: JsValue) -> Outcome<Supplied> {
    let document = match (data.as_string(), data.dyn_ref::<Uint8Array>()) {
        (Some(text), _) => Document::from_text(text)?,
        (_, Some(bytes)) => read_table(&data, f64::from(bytes.length())).await?,
        _ => match data.dyn_ref::<web_sys::Blob>() {
            Some(file) => read(file.clone()).await?,
            None => return Err(note!("no-numbers.argument")),
        },
    };
    Ok(Supplied::new(document))
}

async fn read_table(file: &JsValue, size: f64) -> Outcome<Document> {
    check_size(size as usize)?;
    let reader = host().load_reader().await.map_err(|_| note!("not-loaded"))?;
    let reply = host().read_file(&reader, file).await.map_err(|_| note!("unreadable-file"))?;
    postcard::from_bytes(&host::bytes(reply)).map_err(|_| note!("unreadable-file"))?
}

pub fn is_picture(file: &web_sys::Blob) -> bool {
    file.type_().starts_with("image/")
}

async fn read_picture(file: &web_sys::Blob) -> Outcome<Document> {
    check_size(file.size() as usize)?;
    let text =
        host().read_picture(file, LONGEST_SIDE, MOST_DECODED).await.map_err(|_| note!("unreadable-file.picture"))?;
    Document::from_text(text.as_string().ok_or_else(|| note!("too-large.photograph", MOST_DECODED / 1_000_000))?)
}

pub async fn text_of(blob: &web_sys::Blob) -> Option<String> {
    JsFuture::from(blob.text()).await.ok()?.as_string()
}

/// Reads enough of the file to tell the app's own files from others.
pub async fn start_of(file: &web_sys::Blob) -> String {
    let Ok(start) = file.slice_with_i32_and_i32(0, 200) else { return String::new() };
    text_of(&start).await.unwrap_or_default()
}

/// A scene file comes as its one sheet. It can be larger than the data in it, and is always UTF-8.
pub async fn read(file: web_sys::Blob) -> Outcome<Document> {
    if is_picture(&file) {
        return read_picture(&file).await;
    } else if !SceneFile::is_one(&start_of(&file).await) {
        return read_table(&file, file.size()).await;
    }
    check_size((file.size() / 2.0) as usize)?;
    let text = text_of(&file).await.ok_or_else(|| note!("unreadable-file"))?;
    Ok(Document { sheets: vec![Sheet { text, ..Sheet::default() }] })
}

/// The byte-order mark makes Excel read names in any script.
pub fn save_csv(name: &str, text: &str) {
    let mark = if text.is_ascii() { "" } else { "\u{FEFF}" };
    host().save(&format!("estimator-lab-{name}.csv"), "text/csv", &format!("{mark}{text}"));
}

fn announce_copy(has_copied: bool) {
    toast::announce(msg!(if has_copied { "ui.copied" } else { "ui.not-copied" }));
}

pub fn copy(text: String) {
    spawn_local(async move { announce_copy(host().copy(&text).await.is_ok()) });
}

pub fn copy_canvas(canvas: web_sys::HtmlCanvasElement) {
    spawn_local(async move { announce_copy(host().copy_canvas(&canvas).await.is_ok()) });
}
