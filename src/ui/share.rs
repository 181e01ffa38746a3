//! Sharing a scene: as a link, a QR code, an iframe or a file. The user's data go along only if asked to.

use estimator_lab::data::Document;
use estimator_lab::data::keys::SHEET;
use estimator_lab::data::packing::pack_document;
use estimator_lab::msg;
use estimator_lab::scene::{PageKey, Scene, SceneFile};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::host::host;
use super::links::{LONGEST_PACKED, links};
use super::scene_state::SceneState;
use super::shelf;
use super::store::DataStore;
use super::widgets::{button, checkbox, dynamic, group, paragraph, when};
use super::words::{saying, t};

const FRAME_HEIGHT: usize = 560;

/// Returns `None` if the data are too large for a link.
pub fn linked(scene: &Scene, data: Option<&Document>) -> Option<Scene> {
    let fits = data.is_none_or(|data| data.sheets[0].text.len() <= LONGEST_PACKED);
    fits.then(|| scene.to_share(data.is_some()).with(data.map(|data| PageKey::Table.to(&pack_document(data)))))
}

pub fn panel(scene: SceneState, store: DataStore) -> AnyView {
    let includes_data = RwSignal::new(false);
    let document = RwSignal::new(None);
    spawn_local(async move {
        let scene = scene.now();
        let own = store.for_scene(&scene).await.ok().flatten();
        document.try_set(own.and_then(|own| own.document.of_sheet(scene.written(&SHEET))));
    });
    let included = move || if includes_data.get() { document.get() } else { None };
    // Without its columns' names, a link would put its priors on the first column of any table.
    let stated = move || scene.get().stating(&if document.with(Option::is_some) { scene.in_use() } else { Vec::new() });
    // Nobody else has the lessons that this browser keeps.
    let shared = move || if shelf::is_own(&scene.page(PageKey::Lesson)) { stated().by_itself() } else { stated() };
    let consent = move || {
        let choice =
            checkbox(t("ui.include-data").into_any(), includes_data.into(), move |is_on| includes_data.set(is_on));
        let meaning = saying(move || msg!(if includes_data.get() { "ui.data-included" } else { "ui.data-left-out" }));
        let loses_edits = move || !includes_data.get() && !scene.get().private_edits().is_empty();
        group("", [choice, paragraph("help", meaning), when(loses_edits, || paragraph("note", t("ui.edits-left-out")))])
    };
    let save = button("save-scene").on(move || {
        let file = SceneFile::write(&untrack(shared).to_share(included().is_some()), included());
        host().save("estimator-lab-scene.json", "application/json", &file);
    });
    let parts = [
        when(move || document.with(Option::is_some), consent),
        dynamic(move || links(linked(&shared(), included().as_ref()), FRAME_HEIGHT)),
        group("choice", [save, paragraph("help", t("ui.save-scene.about"))]),
    ];
    group("controls", parts)
}
