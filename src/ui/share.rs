//! Sharing a scene: as a link, a QR code, an iframe or a file. The user's data go along only if asked to.

use estimator_lab::data::Document;
use estimator_lab::data::keys::SHEET;
use estimator_lab::msg;
use estimator_lab::scene::{Mode, PageKey, Scene, SceneFile};
use leptos::prelude::*;
use leptos::task::spawn_local;
use qrcodegen::{QrCode, QrCodeEcc};

use super::address;
use super::files::copy;
use super::host::host;
use super::scene_state::SceneState;
use super::store::DataStore;
use super::widgets::{button, checkbox, dynamic, group, paragraph, section, when};
use super::words::{saying, t};

/// Mail programs and course platforms cut longer links.
const LONGEST_LINK: usize = 8000;
/// Text beyond this never deflates to fit a link, so it is not tried.
const LONGEST_PACKED: usize = 300_000;

fn qr_code(link: &str) -> AnyView {
    let Ok(code) = QrCode::encode_text(link, QrCodeEcc::Low) else { return paragraph("help", t("ui.too-long-for-qr")) };
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let path: String =
        modules.filter(|&(x, y)| code.get_module(x, y)).map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    view! { <svg class="qr" role="img" aria-label=t("ui.qr") viewBox=format!("-4 -4 {0} {0}", code.size() + 8)><path d=path /></svg> }.into_any()
}

fn copyable(text: String, label: &'static str, name: &'static str) -> AnyView {
    let shown =
        view! { <textarea readonly rows="2" aria-label=t(label) prop:value=text.clone()></textarea> }.into_any();
    group("copyable", [shown, button(name).on(move || copy(text.clone()))])
}

/// `None` if its link would be too long.
fn linked(scene: &Scene, data: Option<&Document>) -> Option<Scene> {
    if data.is_some_and(|data| data.sheets[0].text.len() > LONGEST_PACKED) {
        return None;
    }
    let scene = scene.to_share(data.is_some()).with(data.map(|data| PageKey::Table.to(&data.pack())));
    (scene.link().len() <= LONGEST_LINK).then_some(scene)
}

fn links(scene: &Scene, data: Option<&Document>) -> AnyView {
    if address::is_local_file() {
        return paragraph("note", t("ui.no-links-from-file"));
    }
    let Some(scene) = linked(scene, data) else { return paragraph("note", t("ui.too-long")) };
    let link = address::of(&scene);
    let source = address::of(&scene.with([Mode::Embed.enter()])).replace('&', "&amp;");
    let frame = format!(
        r#"<iframe src="{source}" title="Estimator Lab" width="100%" height="560" allow="fullscreen"></iframe>"#
    );
    let embed = section("ui.embed", vec![copyable(frame, "ui.embed", "copy")]);
    group("controls", [copyable(link.clone(), "ui.link", "copy-link"), qr_code(&link), embed])
}

pub fn panel(scene: SceneState, store: DataStore) -> AnyView {
    let includes_data = RwSignal::new(false);
    let document = RwSignal::new(None);
    spawn_local(async move {
        let scene = scene.now();
        // Of a workbook, only the sheet in use.
        let own = store.for_scene(&scene).await.ok().flatten();
        let sheet = own.and_then(|own| own.document.sheet(scene.written(&SHEET)).ok().cloned());
        document.try_set(sheet.map(|sheet| Document { sheets: vec![sheet] }));
    });
    let included = move || if includes_data.get() { document.get() } else { None };
    // Without its columns' names, a link would put its priors on the first column of any table.
    let shared = move || scene.get().stating(&if document.with(Option::is_some) { scene.in_use() } else { Vec::new() });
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
        dynamic(move || links(&shared(), included().as_ref())),
        group("choice", [save, paragraph("help", t("ui.save-scene.about"))]),
    ];
    group("controls", parts)
}
