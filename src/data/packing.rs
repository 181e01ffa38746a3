//! Text for a link: deflated, in URL-safe base 64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::{Document, MOST_BYTES, check_size};
use crate::note;
use crate::text::Outcome;

pub fn pack(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 9))
}

pub fn unpack(packed: &str) -> Outcome<String> {
    let damaged = || note!("damaged-link");
    let deflated = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    match decompress_to_vec_with_limit(&deflated, MOST_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| damaged()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => check_size(usize::MAX).and(Err(damaged())),
        Err(_) => Err(damaged()),
    }
}

pub fn pack_document(document: &Document) -> String {
    pack(&serde_json::to_string(document).expect("strings always serialise"))
}

pub fn unpack_document(packed: &str) -> Outcome<Document> {
    serde_json::from_str(&unpack(packed)?).map_err(|_| note!("damaged-link"))
}
