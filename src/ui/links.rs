//! A link to pass on, with its QR code and its iframe.

use estimator_lab::scene::{Mode, Scene};
use leptos::prelude::*;
use qrcodegen::{QrCode, QrCodeEcc};

use super::address;
use super::files::copy;
use super::widgets::{button, group, paragraph, section};
use super::words::t;

/// Mail programs and course platforms cut longer links.
const LONGEST_LINK: usize = 8000;
/// Text beyond this never deflates to fit a link, so it is not tried.
pub const LONGEST_PACKED: usize = 300_000;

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

/// `scene` is `None` where it is known to be too long.
pub fn links(scene: Option<Scene>, frame_height: usize) -> AnyView {
    if address::is_local_file() {
        return paragraph("note", t("ui.no-links-from-file"));
    }
    let Some(scene) = scene.filter(|scene| scene.link().len() <= LONGEST_LINK) else {
        return paragraph("note", t("ui.too-long"));
    };
    let link = address::of(&scene);
    let source = address::of(&scene.with([Mode::Embed.enter()])).replace('&', "&amp;");
    let frame = format!(
        r#"<iframe src="{source}" title="Estimator Lab" width="100%" height="{frame_height}" allow="fullscreen"></iframe>"#
    );
    let embed = section("ui.embed", vec![copyable(frame, "ui.embed", "copy")]);
    group("controls", [copyable(link.clone(), "ui.link", "copy-link"), qr_code(&link), embed])
}
