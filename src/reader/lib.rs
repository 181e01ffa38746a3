//! The file reader as a wasm module of its own, so that the page loads it only when a file is opened.

mod cells;
mod columns;
mod file;
mod r_data;
mod spss;
mod stata;
mod workbook;

pub use file::read;

/// Takes the user's region on a line of its own, and then the file. Returns an `Outcome<Document>` in postcard's encoding.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(request: &[u8]) -> Vec<u8> {
    let line_end = request.iter().position(|&byte| byte == b'\n').expect("the page sends a region");
    let region = str::from_utf8(&request[..line_end]).unwrap_or_default();
    let document = read(&request[line_end + 1..], region);
    postcard::to_stdvec(&document).expect("a document serialises")
}
