//! A file's bytes as a [`Document`]. In the browser only the `reader` program holds this code.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Document, check_size, workbook};
use crate::text::Outcome;

/// `region` is the user's, in small letters such as `cn`. It decides between encodings that short texts fit equally.
pub fn read(bytes: &[u8], region: &str) -> Outcome<Document> {
    check_size(bytes.len())?;
    match bytes {
        [b'P', b'K', 3, 4, ..] => workbook::read_archive(bytes),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => workbook::read_compound_file(bytes),
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            let encoding = detector.guess(Some(region.as_bytes()), Utf8Detection::Allow);
            Document::from_text(encoding.decode(bytes).0.into_owned())
        }
    }
}
