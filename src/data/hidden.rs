//! The rows and columns that an .xlsx workbook hides, which calamine does not report.

use std::collections::HashMap;
use std::error::Error;
use std::io::{BufReader, Cursor};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Hidden, MOST_COLUMNS};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
type Read<T> = Result<T, Box<dyn Error>>;

fn each_element(archive: &mut Archive, part: &str, mut visit: impl FnMut(&str, &BytesStart)) -> Read<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part)?));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => visit(element.local_name().as_ref(), &element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn in_part(archive: &mut Archive, part: &str) -> Read<Hidden> {
    let mut hidden = Hidden::default();
    let mut row: usize = 0;
    each_element(archive, part, |tag, element| {
        let number = |name: &str| attribute(element, name)?.parse::<usize>().ok();
        let is_hidden = || matches!(attribute(element, "hidden").as_deref(), Some("1" | "true"));
        if tag == "row" {
            row = number("r").unwrap_or(row.saturating_add(1));
            hidden.rows.extend(is_hidden().then_some(row));
        } else if tag == "col" && is_hidden() {
            let first = number("min").unwrap_or(1).max(hidden.columns.last().map_or(1, |last| last + 1));
            hidden.columns.extend(first..=number("max").unwrap_or(0).min(MOST_COLUMNS));
        }
    })?;
    Ok(hidden)
}

/// By the sheets' names.
pub fn by_sheet(bytes: &[u8]) -> Read<HashMap<String, Hidden>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut targets = HashMap::new();
    each_element(&mut archive, "xl/_rels/workbook.xml.rels", |_, element| {
        targets.extend(attribute(element, "Id").zip(attribute(element, "Target")));
    })?;
    let mut sheets = Vec::new();
    each_element(&mut archive, "xl/workbook.xml", |tag, element| {
        let target = attribute(element, "id").filter(|_| tag == "sheet").and_then(|id| targets.remove(&id));
        sheets.extend(attribute(element, "name").zip(target));
    })?;
    let read = |(name, target): (String, String)| {
        let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
        Ok((name, in_part(&mut archive, &part)?))
    };
    sheets.into_iter().map(read).collect()
}
