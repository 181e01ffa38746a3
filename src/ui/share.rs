//! Sharing a scene: as a link, a QR code, an iframe or a file. The user's data go along only if asked to.

use estimator_lab::data::Document;
use estimator_lab::labs::scene_file::SceneFile;
use estimator_lab::labs::{Scene, Settings};
use leptos::prelude::*;
use leptos::task::spawn_local;
use qrcodegen::{QrCode, QrCodeEcc};

use super::app::{app, t};
use super::export::copy;
use super::host::host;
use super::widgets::{button, checkbox, dynamic, group, paragraph, section, when};
use super::{address, intake};

/// Mail programs and course platforms cut longer links.
const LONGEST_LINK: usize = 8000;
/// Text beyond this never deflates to fit a link, so it is not tried.
const LONGEST_PACKED: usize = 300_000;

/// The scene spelled out. Edited points are data too, so without the user's data they stay behind.
fn shared_scene(includes_data: bool) -> Scene {
    let mut scene = Settings::spell_out(&app().scene.get());
    let is_own = app().written("data") == "own";
    scene.retain(|key| {
        key != "mode" && !(key == "data.id" && includes_data) && !(key == "edits" && is_own && !includes_data)
    });
    scene
}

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

pub fn panel() -> AnyView {
    let app = app();
    let includes_data = RwSignal::new(false);
    let document = RwSignal::new(None);
    spawn_local(async move {
        let scene = app.scene.get_untracked();
        // Of a workbook, only the sheet in use.
        let own = intake::for_scene(app, &scene).await.ok().flatten();
        let sheet = own.and_then(|own| own.document.sheet(scene.get("sheet").unwrap_or_default()).ok().cloned());
        document.try_set(sheet.map(|sheet| Document { sheets: vec![sheet] }));
    });
    let included = move || includes_data.get().then(|| document.get()).flatten();
    let linked = Memo::new(move |_| {
        let scene = match included() {
            Some(data) if data.sheets[0].text.len() > LONGEST_PACKED => return None,
            Some(data) => shared_scene(true).with("table", &data.pack()),
            None => shared_scene(false),
        };
        (scene.link().len() <= LONGEST_LINK).then_some(scene)
    });
    let consent = move || {
        let choice =
            checkbox(t("ui.include-data").into_any(), includes_data.into(), Box::new(move |on| includes_data.set(on)));
        let meaning = Signal::derive(move || {
            app.say(&estimator_lab::msg!(if includes_data.get() { "ui.data-included" } else { "ui.data-left-out" }))
        });
        group("", [choice, paragraph("help", meaning)])
    };
    let links = dynamic(move || {
        let Some(scene) = linked.get() else { return paragraph("note", t("ui.too-long")) };
        let address = |scene: &Scene| format!("{}#{}", address::base(), scene.link());
        let source = address(&scene.clone().with("mode", "embed")).replace('&', "&amp;");
        let frame = format!(
            r#"<iframe src="{source}" title="Estimator Lab" width="100%" height="560" allow="fullscreen"></iframe>"#
        );
        let parts = [
            copyable(address(&scene), "ui.link", "copy-link"),
            qr_code(&address(&scene)),
            section("ui.embed", vec![copyable(frame, "ui.embed", "copy")]),
        ];
        group("controls", parts)
    });
    let save = button("save-scene").on(move || {
        host().save(
            "estimator-lab-scene.json",
            "application/json",
            &SceneFile::write(&shared_scene(included().is_some()), included()),
        );
    });
    let file = group("choice", [save, paragraph("help", t("ui.save-scene.about"))]);
    group("controls", [when(move || document.with(Option::is_some), consent), links, file])
}
