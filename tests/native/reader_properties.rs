//! Random tables in random dialects read back as they were written, and nothing at all makes the readers panic.

use estimator_lab::data::Document;
use estimator_lab::data::packing::{pack_document, unpack_document};
use estimator_lab::engine::native;
use estimator_lab::scene::Scene;
use estimator_lab::scene::SceneFile;
use proptest::prelude::*;
use proptest::sample::select;

use crate::reader::{open, values_in};
use crate::support::{path, read, seeded};

#[derive(Clone, Debug)]
struct Dialect {
    separator: &'static str,
    /// The decimal mark, and the thousands separator.
    marks: (&'static str, &'static str),
    minus: &'static str,
    decimals: usize,
    drops_zeros: bool,
    unit: (&'static str, &'static str),
    quotes_all: bool,
    line_end: &'static str,
    title: &'static str,
    encoding: usize,
}

fn dialects() -> impl Strategy<Value = Dialect> {
    let marks = select(vec![(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\u{A0}")]);
    let units = select(vec![("", ""), ("", ""), ("$", ""), ("", " €"), ("", "%")]);
    let numbers = (marks, select(vec!["-", "−"]), 0..5usize, any::<bool>(), units);
    let text = (
        select(vec![",", ";", "\t", "|"]),
        any::<bool>(),
        select(vec!["\n", "\r\n", "\r"]),
        select(vec!["", "Field notes\n\n", "Table 3\n"]),
        0..3usize,
    );
    (numbers, text).prop_map(
        |((marks, minus, decimals, drops_zeros, unit), (separator, quotes_all, line_end, title, encoding))| Dialect {
            separator,
            marks,
            minus,
            decimals,
            drops_zeros,
            unit,
            quotes_all,
            line_end,
            title,
            encoding,
        },
    )
}

impl Dialect {
    /// The cell, and the value that it stands for.
    fn number(&self, value: f64) -> (String, f64) {
        let plain = format!("{:.*}", self.decimals, value.abs());
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let fraction = if self.drops_zeros { fraction.trim_end_matches('0') } else { fraction };
        let groups: Vec<&str> =
            whole.as_bytes().rchunks(3).rev().map(|group| std::str::from_utf8(group).unwrap()).collect();
        let sign = if value < 0.0 { self.minus } else { "" };
        let mark = if fraction.is_empty() { "" } else { self.marks.0 };
        let cell = format!("{sign}{}{}{mark}{fraction}{}", self.unit.0, groups.join(self.marks.1), self.unit.1);
        (cell, plain.parse::<f64>().unwrap().copysign(value))
    }

    fn write(&self, rows: &[Vec<String>]) -> Vec<u8> {
        let cell = |cell: &String| {
            if self.quotes_all || cell.contains(self.separator) { format!("\"{cell}\"") } else { cell.clone() }
        };
        let body: String =
            rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(self.separator) + "\n").collect();
        let text = format!("{}{body}", self.title).replace('\n', self.line_end);
        match self.encoding {
            0 => text.into_bytes(),
            1 => format!("\u{FEFF}{text}").into_bytes(),
            _ => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// Pieces that mean something to one of the readers, so that random text gets past their first checks.
fn tokens(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

const OF_TABLES: &[&str] = &[
    "1", "23", "456", "0", "2020", ".", ",", ",", ";", "\t", " ", " ", "\n", "\n", "\n", "\r", "\"", "-", "−", "e",
    "x", "NA", "(", ")", "[", "]", "c(", "[1] ", "%", "€", "，", "；", "|", "#", "> ", "sep=;\n", "Total", "é", "中",
    "\u{A0}", "×10", "=", ":", "'",
];
const OF_LINKS: &[&str] = &[
    "&", "&", "&", "=", "lab=", "laplace", "inverse", "quantile", "show=", "kernel", "n=", "seed=", "law=", "normal(",
    "uniform(", ")", ",", "1", "5", "-", "e9", ".", "%", "%FF", "+", "v=", "table=", "edits=", "add(", "drop(", ";",
    "view.x=", "at=", "x=", "data=", "own", "nile", "tau=", "nan", "inf", "é", ":",
];

proptest! {
    #![proptest_config(seeded(1500))]

    /// A table is either read exactly or, if its column could mean two things, asked about.
    #[test]
    fn tables_read_back(dialect in dialects(), columns in 1..4usize, has_labels: bool, scale in select(vec![5.0, 900.0, 4e4, 3e7]), units in prop::collection::vec(-1.0..1.0f64, 24..60)) {
        let (cells, expected): (Vec<String>, Vec<f64>) = units.iter().map(|unit| dialect.number(unit * scale)).unzip();
        let label = |text: String| has_labels.then_some(text).into_iter();
        let header = label("site".to_owned()).chain(["größe", "b", "c"][..columns].iter().map(|name| name.to_string())).collect();
        let rows = cells.chunks_exact(columns).enumerate().map(|(i, row)| label(format!("plot {i}")).chain(row.iter().cloned()).collect());
        let expected: Vec<f64> = expected.chunks_exact(columns).map(|row| row[0]).collect();
        let document = open(&dialect.write(&std::iter::once(header).chain(rows).collect::<Vec<_>>())).unwrap();
        match values_in("x=größe", document.clone()) {
            // Dots alone are decimal marks, so 1.234 for a thousand and more is beyond telling.
            Ok(_) if dialect.marks == (",", ".") && dialect.decimals == 0 && scale < 1e6 => {}
            Ok(got) => prop_assert_eq!(got, expected),
            Err(error) => {
                prop_assert!(error.code() == "ambiguous-format" && [0, 3].contains(&dialect.decimals), "{:?}", error);
                let decimal = if dialect.marks.0 == "," { "comma" } else { "dot" };
                prop_assert_eq!(values_in(&format!("x=größe&decimal={decimal}"), document).unwrap(), expected);
            }
        }
    }

    #[test]
    fn no_text_makes_the_table_reader_panic(text in tokens(OF_TABLES), link in select(vec!["", "lab=quantile", "layout=rows", "layout=list", "header=true", "separator=spaces&skip-bad=true"])) {
        if let Ok(values) = values_in(link, Document::from_text(text).unwrap()) {
            prop_assert!(values.len() >= 2 && values.iter().all(|value| value.is_finite()));
        }
    }

    #[test]
    fn no_bytes_make_the_file_reader_panic(bytes in prop::collection::vec(any::<u8>(), 0..200), damage in prop::collection::vec((0..5017usize, any::<u8>()), 1..4)) {
        let mut workbook = std::fs::read(path("tests/cases/data/workbook.xlsx")).unwrap();
        damage.into_iter().for_each(|(at, byte)| workbook[at] = byte);
        for bytes in [bytes, workbook] {
            let outcome = open(&bytes).and_then(|document| values_in("", document));
            prop_assert!(outcome.map_or_else(|error| !error.code().is_empty(), |values| values.len() >= 2));
        }
    }

    #[test]
    fn any_link_is_read_or_refused_and_survives_being_written(link in tokens(OF_LINKS)) {
        let scene = Scene::parse(&link);
        prop_assert_eq!(&Scene::parse(&scene.link()), &scene);
        if let Ok(settings) = scene.settings() {
            prop_assert!(scene.spelled_out().settings().unwrap() == settings);
        } else {
            prop_assert!(native::run(&link, None).error.is_some());
        }
    }

    #[test]
    fn damaged_scene_files_and_packed_data_are_refused_by_name(cut in 0..2000usize, junk in "[ -~]{0,3}") {
        let damage = |text: String| format!("{}{junk}", &text[..text.floor_char_boundary(cut % (text.len() - 8))]);
        prop_assert_eq!(SceneFile::read(&damage(read("tests/fixtures/scene-v1.json"))).unwrap_err().code().to_owned(), "damaged-file");
        let packed = pack_document(&Document::from_text(read("tests/cases/data/mixture.csv")).unwrap());
        prop_assert_eq!(unpack_document(&damage(packed)).unwrap_err().code().to_owned(), "damaged-link");
    }
}
