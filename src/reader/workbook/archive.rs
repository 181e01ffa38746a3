//! The ZIP archives of XML that .xlsx and .ods files are.

use std::io::{BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::unreadable;
use tables::{MOST_BYTES, check_size};
use text::Outcome;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// An archive's stated sizes refuse most at once; unpacking catches one that understates them.
pub fn open(bytes: &[u8]) -> Outcome<Archive<'_>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    check_size(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(MOST_BYTES as u64 + 1);
        total += std::io::copy(&mut part, &mut std::io::sink()).map_err(unreadable)? as usize;
        check_size(total)?;
    }
    Ok(archive)
}

pub fn each_element(archive: &mut Archive, part: &str, mut visit: impl FnMut(&str, &BytesStart)) -> Outcome<()> {
    // Some programs spell the names of parts in another case, or with backslashes.
    let is_part = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(part);
    let place = (0..archive.len())
        .find(|&place| archive.name_for_index(place).is_some_and(|name| name.is_ok_and(|name| is_part(&name))));
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(
        archive.by_index(place.ok_or_else(|| unreadable(part))?).map_err(unreadable)?,
    ));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(element) | Event::Empty(element) => visit(element.local_name().as_ref(), &element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

pub fn number(element: &BytesStart, name: &str) -> Option<usize> {
    attribute(element, name)?.parse().ok()
}
