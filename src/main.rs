//! The page and its workers, which exist only in a browser.

#[cfg(target_arch = "wasm32")]
mod ui;

/// The page calls `start_page`, and a worker calls `answer`.
fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
