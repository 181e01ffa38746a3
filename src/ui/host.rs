//! What `src/web/boot.js` does for the page: workers, storage, files and later assets.

use std::cell::OnceCell;

use estimator_lab::engine::{Client, Scheduler, Transport};
use estimator_lab::fitting::Work;
use estimator_lab::note;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Host;

    #[wasm_bindgen(method, getter)]
    fn workers(this: &Host) -> usize;
    #[wasm_bindgen(method, getter, js_name = isSingleFile)]
    pub fn is_single_file(this: &Host) -> bool;
    #[wasm_bindgen(method, catch)]
    async fn send(this: &Host, worker: usize, request: Vec<u8>) -> Result<JsValue, JsValue>;
    /// Replaces any worker that is in the middle of a long step.
    #[wasm_bindgen(method)]
    pub fn interrupt(this: &Host);
    #[wasm_bindgen(method, catch, js_name = loadText)]
    async fn load_text(this: &Host, name: &str) -> Result<JsValue, JsValue>;
    /// Says whether a try has failed.
    #[wasm_bindgen(method, js_name = waitForPart)]
    pub async fn wait_for_part(this: &Host, name: &str) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = loadReader)]
    pub async fn load_reader(this: &Host) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readFile)]
    pub async fn read_file(this: &Host, reader: &JsValue, file: &JsValue) -> Result<JsValue, JsValue>;
    /// Gives the text of a [photograph](estimator_lab::data::photograph), or nothing if it has too many pixels.
    #[wasm_bindgen(method, catch, js_name = readPicture)]
    pub async fn read_picture(
        this: &Host,
        file: &JsValue,
        longest: usize,
        most_pixels: usize,
    ) -> Result<JsValue, JsValue>;
    /// `place` is the left and top edges, the width and the height.
    #[wasm_bindgen(method, js_name = paintPicture)]
    pub fn paint_picture(this: &Host, context: &JsValue, greys: &[u8], columns: usize, place: &[f64]);
    #[wasm_bindgen(method, catch)]
    pub async fn keep(
        this: &Host,
        id: &str,
        name: &str,
        file: &str,
        corrects: Option<&str>,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn rename(this: &Host, id: &str, name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn recall(this: &Host, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn forget(this: &Host, id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn kept(this: &Host) -> Result<JsValue, JsValue>;
    /// Asks the browser not to delete what is stored.
    #[wasm_bindgen(method)]
    pub fn persist(this: &Host);
    /// `listener` is called when another tab changes the stored data.
    #[wasm_bindgen(method, js_name = onChange)]
    pub fn on_change(this: &Host, listener: &JsValue);
    #[wasm_bindgen(method, catch, js_name = saveApp)]
    pub async fn save_app(this: &Host) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, name: &str, kind: &str, content: &str);
    #[wasm_bindgen(method, js_name = save)]
    pub fn save_bytes(this: &Host, name: &str, kind: &str, content: Vec<u8>);
    #[wasm_bindgen(method, js_name = saveCanvas)]
    pub fn save_canvas(this: &Host, name: &str, canvas: &web_sys::HtmlCanvasElement);
    #[wasm_bindgen(method, catch)]
    pub async fn copy(this: &Host, content: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = copyCanvas)]
    pub async fn copy_canvas(this: &Host, canvas: &web_sys::HtmlCanvasElement) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = fullScreen)]
    pub fn full_screen(this: &Host, on: bool);

    /// The time in milliseconds, on the page and in a worker alike.
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

pub fn now() -> f64 {
    performance_now()
}

struct Installed {
    host: Host,
    client: Client,
    scheduler: Scheduler,
}

thread_local!(static INSTALLED: OnceCell<&'static Installed> = const { OnceCell::new() });

struct WebWorker(usize);

impl Transport for WebWorker {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>> {
        Box::pin(async move { host().send(self.0, request).await.map(bytes).map_err(|_| note!("crashed")) })
    }
}

pub fn bytes(array: JsValue) -> Vec<u8> {
    array.unchecked_into::<Uint8Array>().to_vec()
}

/// The host lasts as long as the page, so it is leaked.
pub fn install(host: Host) {
    let workers = (0..host.workers()).map(|index| Box::new(WebWorker(index)) as Box<dyn Transport>).collect();
    let installed = Installed { host, client: Client::new(workers, now), scheduler: Scheduler::default() };
    INSTALLED.with(|cell| _ = cell.set(Box::leak(Box::new(installed))));
}

fn installed() -> &'static Installed {
    INSTALLED.with(|cell| *cell.get().expect("the page has started"))
}

pub fn host() -> &'static Host {
    &installed().host
}

pub fn client() -> &'static Client {
    &installed().client
}

pub fn scheduler() -> &'static Scheduler {
    &installed().scheduler
}

pub async fn load_text(name: &str) -> Option<String> {
    host().load_text(name).await.ok()?.as_string()
}

pub fn prefers_less_motion() -> bool {
    matches("(prefers-reduced-motion: reduce)")
}

pub fn matches(query: &str) -> bool {
    leptos::prelude::window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}
