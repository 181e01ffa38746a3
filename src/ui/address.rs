//! The address's fragment, which holds the scene so that reload and Back work.

use std::cell::RefCell;

use estimator_lab::scene::{Mode, PageKey, Scene};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::host;

const SAME_STEP_MS: f64 = 1000.0;

struct HistoryEntry {
    key: Option<String>,
    time: f64,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

thread_local!(static CARRIED_LESSON: RefCell<[String; 2]> = RefCell::default());

/// From now on, an address in the lesson with this id holds the whole lesson, and so works in any browser.
pub fn carry_lesson(id: &str, packed: String) {
    CARRIED_LESSON.set([id.to_owned(), packed]);
}

pub fn carries_lesson(id: &str) -> bool {
    CARRIED_LESSON.with_borrow(|[carried, _]| carried == id)
}

fn with_lesson(scene: Scene) -> Scene {
    let file = CARRIED_LESSON.with_borrow(|[id, packed]| {
        (!id.is_empty() && id == scene.page(PageKey::Lesson)).then(|| PageKey::LessonFile.to(packed))
    });
    scene.with(file)
}

fn of_page() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

/// The page's own address with this scene.
pub fn of(scene: &Scene) -> String {
    format!("{}#{}", of_page(), with_lesson(scene.clone()).link())
}

/// Browsers take a link that differs from the page's address only in its fragment for a place on that page, and leave
/// it out of a PDF. This one differs in its query.
pub fn to_print(scene: &Scene) -> String {
    let page = of_page();
    let apart = page.split_once('?').map_or(format!("{page}?printed"), |(plain, _)| plain.to_owned());
    format!("{apart}#{}", scene.link())
}

/// Whether the page is inside another one, such as a course page.
pub fn is_in_frame() -> bool {
    window().parent().ok().flatten().is_some_and(|parent| parent != window())
}

/// Whether the page was opened from a disk, where nobody else can follow a link to it.
pub fn is_local_file() -> bool {
    window().location().protocol().is_ok_and(|protocol| protocol == "file:")
}

/// Makes a step that Back undoes. Quick changes of one `key`, as by an arrow key, make a single one.
pub fn record(scene: &Scene, key: Option<&str>) {
    thread_local!(static LAST: RefCell<HistoryEntry> = const { RefCell::new(HistoryEntry { key: None, time: 0.0 }) });
    let last = LAST.replace(HistoryEntry { key: key.map(str::to_owned), time: host::now() });
    let continues = key.is_some() && last.key.as_deref() == key && host::now() - last.time < SAME_STEP_MS;
    // A frame shares its history with the page around it.
    write(scene, continues || scene.mode() == Mode::Embed || is_in_frame());
}

/// Writes the scene in place of the current step.
pub fn replace(scene: &Scene) {
    write(scene, true);
}

fn write(scene: &Scene, replaces: bool) {
    let link = with_lesson(scene.to_address()).link();
    if link != fragment()
        && let Some(history) = window().history().ok()
    {
        let write =
            if replaces { web_sys::History::replace_state_with_url } else { web_sys::History::push_state_with_url };
        // Browsers refuse changes that come too fast; the next one catches up.
        _ = write(&history, &JsValue::NULL, "", Some(&format!("#{link}")));
    }
}
