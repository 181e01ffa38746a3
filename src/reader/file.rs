//! A file's bytes as a [`Document`].

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use tables::{Document, check_size};
use text::Outcome;
use text::note;

use crate::{r_data, spss, stata, workbook};

const MOST_DETECTED: usize = 200_000;
/// Formats that are not read, by how their files begin.
const OTHERS: [(&str, &str); 10] = [
    ("<!doctype html", "HTML"),
    ("<html", "HTML"),
    ("<table", "HTML"),
    ("<?xml", "XML"),
    ("%pdf-", "PDF"),
    ("$fl3", "SPSS .zsav"),
    ("header record*", "SAS"),
    ("par1\u{15}", "Parquet"),
    ("matlab 5", "MATLAB"),
    ("sqlite format", "SQLite"),
];

fn refuse_other_formats(bytes: &[u8]) -> Outcome<()> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).to_lowercase();
    let format =
        OTHERS.iter().find(|(opening, _)| start.trim_start_matches('\u{FEFF}').trim_start().starts_with(opening));
    format.map_or(Ok(()), |(_, name)| Err(note!("unreadable-file.format", *name)))
}

/// `region` is the user's, in small letters such as `cn`. It decides between encodings that short texts fit equally.
pub fn read(bytes: &[u8], region: &str) -> Outcome<Document> {
    check_size(bytes.len())?;
    match bytes {
        [b'P', b'K', 3, 4, ..] => workbook::read_archive(bytes),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => workbook::read_compound_file(bytes),
        _ if r_data::is_one(bytes) => r_data::read(bytes),
        _ if spss::is_one(bytes) => spss::read(bytes),
        _ if stata::is_one(bytes) => stata::read(bytes),
        _ => {
            refuse_other_formats(bytes)?;
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            // It is slow, and ASCII tells it nothing.
            let telling = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..];
            detector.feed(&telling[..telling.len().min(MOST_DETECTED)], telling.len() <= MOST_DETECTED);
            let encoding = detector.guess(Some(region.as_bytes()), Utf8Detection::Allow);
            Document::from_text(encoding.decode(bytes).0.into_owned())
        }
    }
}
