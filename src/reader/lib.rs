//! The file reader as a wasm module of its own, so that the page loads it only when a file is opened.

/// Returns an `Outcome<Document>` in postcard's encoding.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(bytes: &[u8]) -> Vec<u8> {
    postcard::to_stdvec(&estimator_lab::data::file::read(bytes)).expect("a document serialises")
}
