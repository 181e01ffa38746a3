//! Text and files as people bring them. A misread number is the worst fault, so values are compared exactly.

use std::io::{Cursor, Write};

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::data::{Document, MOST_BYTES, Supplied, Table};
use estimator_lab::engine::native;
use estimator_lab::scene::Scene;
use estimator_lab::setting::Export;
use estimator_lab::text::Outcome;

use crate::support::*;

/// The columns that the scene uses, row after row.
pub fn values_in(link: &str, document: Document) -> Outcome<Vec<f64>> {
    let scene = Scene::parse(&format!("{link}&data=own"));
    let csv = native::block_on(native::client().export(&scene, Some(&Supplied::new(document)), Export::Data, |_| true))
        .unwrap()?;
    Ok(csv.lines().skip(1).flat_map(|line| line.split(',')).map(|cell| cell.parse().unwrap()).collect())
}

pub fn open(bytes: &[u8]) -> Outcome<Document> {
    ::reader::read(bytes, "us")
}

pub fn values(link: &str, text: &str) -> Result<Vec<f64>, String> {
    values_in(link, Document::from_text(text.to_owned()).unwrap()).map_err(|error| error.code().to_owned())
}

#[track_caller]
pub fn all_read_as(expected: &[f64], texts: &[&str]) {
    let wrong: Vec<_> =
        texts.iter().map(|text| (text, values("", text))).filter(|(_, got)| got.as_deref() != Ok(expected)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
pub fn all_refused(code: &str, texts: &[&str]) {
    let wrong: Vec<_> = texts
        .iter()
        .map(|text| (text, values("", text)))
        .filter(|(_, got)| got.as_ref().err().is_none_or(|got| got != code))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn lists_from_programs_and_keyboards() {
    all_read_as(
        &[1.5, -2.0, 30.25, 4.0],
        &[
            "1.5 -2 30.25 4",
            "1.5,-2,30.25,4,",
            "1,5; -2; 30,25; 4",
            "1,5 -2 30,25 4",
            "1.5、-2、30.25、4",
            "１．５，－２，３０．２５，４",
            "height, 1.5, -2, 30.25, 4",
            "height: 1.5, -2, 30.25, 4",
            "height\t1.5\t-2\t30.25\t4",
            "x <- c(1.5, -2,\n  30.25, 4L)",
            "> x\n[1]  1.50 -2.00\n[3] 30.25  4.00\n> ",
            "## [1] 1.5 -2 30.25 4",
            "array([ 1.5 , -2.  , 30.25,  4.  ], dtype=float32)",
            "[ 1.5  -2.   30.25  4.  ]",
            "[np.float64(1.5), np.float64(-2.0), np.float64(30.25), np.float64(4.0)]",
            "data = (1.5, -2, 30.25, 4)",
            "[[1.5], [-2], [30.25], [4]]",
            "1.5\r-2\r30.25\r4\r",
            "\n\n  1.5  \n\n-2\n30.25\n4\n\n",
            "1.5,\n-2,\n30.25,\n4",
        ],
    );
}

#[test]
fn tables_with_all_that_surrounds_them() {
    all_read_as(
        &[1.5, -2.0, 30.25, 4.0],
        &[
            "```csv\nmass\n1.5\n-2\n30.25\n4\n```",
            "site,mass\na,1.5\nb,-2\nc,30.25\nMax,4",
            "site,mass\na,1.5\nb,-2\nc,30.25\nd,4\nMean,8.44\nSD,14.8",
            "Student No,mass\n20231045,1.5\n20230312,-2\n20232871,30.25\n20230099,4",
            "body mass\n1.5\n-2\n30.25\n4",
            "Weight, kg\n1,5\n-2\n30,25\n4",
            "My study\n\nmass\n(kg)\n1.5\n-2\n30.25\n4",
            "id,mass\n1,1.5\n2,-2\n3,30.25\n4,4",
            "year;mass\n1990;1,5\n1995;-2\n2000;30,25\n2005;4",
            "date,mass\n20240105,1.5\n20240301,-2\n20240207,30.25\n20241231,4",
            "when,mass\n2024-01-05 10:00,1.5\n2024-01-06 11:30,-2\n2024-01-07 09:00,30.25\n2024-01-08 08:00,4",
            "Survey, 2024\nAuthor,Ann\n\nsite,mass\na,1.5\nb,-2\nc,30.25\nd,4\nTotal,33.75\n\nSource: own work",
            ",,\n,site,mass,\n,a,1.5,\n,,,\n,b,-2,\n,c,30.25,\n,d,4,",
            "sep=;\nsite;mass\na;1.5\nb;-2\nc;30.25\nd;4",
            "site,mass\n\"a, \"\"big\"\"\nplace\",1.5\nb,-2\nc,30.25\nd,4",
            "tags,mass\na;1,1.5\nb;2,-2\nc;3,30.25\nd;4,4",
            "地点,重量\n北京，海淀,1.5\n上海,-2\n广州,30.25\n深圳,4",
            "| site | mass |\n|---|---:|\n| a | 1.5 |\n| b | -2 |\n| c | 30.25 |\n| d | 4 |",
            "   mass\n1  1.50\n2 -2.00\n3 30.25\n4  4.00",
            "  site  mass\n1    a  1.50\n2    b -2.00\n3    c 30.25\n4    d  4.00",
            "# A tibble: 4 × 2\n  site   mass\n  <chr> <dbl>\n1 a       1.5\n2 b      -2\n3 c      30.25\n4 d       4",
            "0     1.50\n1    -2.00\n2    30.25\n3     4.00\nName: mass, dtype: float64",
            "city mass\nNew York 1.5\nRome -2\nSan Luis Obispo 30.25\nOslo 4",
            "Year;2024\nRun;7\n\nsite;mass\na;1,5\nb;-2\nc;30,25\nd;4",
            "Run,7,,\nDepth,12,,\nsite,mass,b,c\na,1.5,1,7\nb,-2,5,2\nc,30.25,3,4\nd,4,2,9",
            "Source: a, b\nland,2021,2020\n,(t),(t)\nA,1.5,7\nB,-2,9\nC,30.25,1\nD,4,3",
            "land,2020-01-22,2020-01-23\nA,1.5,7\nB,-2,9\nC,30.25,1\nD,4,3",
            "Anna 1,5\nLe Mans -2,0\nCy 30,25\nDee 4,0",
            "name, score\nStudent 101, 1.5\nStudent 105, -2\nStudent 111, 30.25\nStudent 120, 4",
            ",0\n0,1.5\n1,-2\n2,30.25\n3,4",
            "country,2019,2020\nA,1.5,7\nB,-2,9\nC,30.25,1\nD,4,3",
            "\"\",\"x\"\n\"1\",1.5\n\"2\",-2\n\"3\",30.25\n\"4\",4",
            "\"x\"\n\"1\" 1.5\n\"2\" -2\n\"3\" 30.25\n\"4\" 4",
        ],
    );
}

#[test]
fn numbers_in_every_dress() {
    all_read_as(
        &[1234.5, -0.25, 7.0],
        &[
            "x\n1,234.5\n-0.25\n7",
            "x\n1.234,5\n−0,25\n7",
            "x\n1 234,5\n–0,25\n7",
            "x\n1\u{202F}234,5\n-,25\n+7",
            "x\n1'234.5\n-.25\n7.",
            "x\n$1,234.50\n($0.25)\n$7.00",
            "x\n1.234,50 €\n-0,25 €\n7,00 €",
            "x\n1234.5%\n-0.25%\n7%",
            "x\n1,2345E+03\n-2,5e-1\n7E0",
            "x\n1.2345 × 10³\n-2.5×10⁻¹\n7",
            "x\n'1234.5\n0.25-\n\u{200B}7",
        ],
    );
    all_read_as(&[1.2, 0.435, 3.25], &["x\n1,2\n0,435\n3,25", "1,2\n0,435\n3,25"]);
    all_read_as(&[1.234, 2.345, 7.125], &["1.234\n2.345\n7.125", "a;b\n1,234;0,5\n2,345;1,5\n7,125;9"]);
    all_read_as(&[1234567.0, 950.0, 12000.0], &["x\n1,234,567\n950\n12,000", "x\n12,34,567\n950\n12,000"]);
}

#[test]
fn two_readings_are_both_offered_and_either_can_be_taken() {
    all_refused(
        "ambiguous-format",
        &[
            "x\n1,234\n2,345\n950",
            "170,65\n182,80\n165,59",
            "Weight, kg\n70,5\n80,2\n65,1",
            "1 234\n2 345\n7 125",
            "Preis\n1.234 €\n2.500 €\n987 €",
            "1,5, 2,5, 3,75",
            "a;b\n1.234;0,5\n12.500;1,5\n950;2",
            "1 2 3\n4 5\n6 7 8",
            "2020\n1.5\n2.5\n7.25",
            "Ann,2000,2010\nBob,1995,2004\nCy,1987,2001\nDee,2003,2012",
            "Ann,2000,2005\nBob,1450,1600\nCy,3100,3250\nDee,2700,4100",
            "[1] 1 2 3\n[1] 4 5 6",
            "Student 1,85\nStudent 2,90\nStudent 3,71",
            "12,5\n13,O\n14,2",
            "a,l2.5\nb,13.1\nc,11.8",
        ],
    );
    let text = "1,234\n2,345\n7,125";
    let fixes = paste("", text).error.unwrap().fixes;
    let readings: Vec<f64> =
        fixes.iter().map(|fix| values(&Scene::default().with(fix.changes.clone()).link(), text).unwrap()[0]).collect();
    assert_eq!(readings, [1.234, 1234.0, 1.0]);
    assert_eq!(values("decimal=comma", text).unwrap()[2], 7.125);
    assert_eq!(values("header=true", "2020\n1.5\n2.5\n7.25").unwrap().len(), 3);
    assert_eq!(values("layout=list", "1 5 3\n4 9 6").unwrap(), [1.0, 5.0, 3.0, 4.0, 9.0, 6.0]);
    assert_eq!(values("layout=rows&x=b", "a,1,5,3\nb,4,9,6").unwrap(), [4.0, 9.0, 6.0]);
}

#[test]
fn unreadable_cells_are_named_and_never_guessed() {
    all_refused(
        "bad-cell",
        &[
            "x\n1.5\nabc\n2.5\n3",
            "12.5 kg\n13\n14.2\n11",
            "x\nabout 12\n2.5\n3\n4",
            "1.5\n2.5\n3\n4O",
            "x\n1.5.1\n2.5\n3\n4",
            "id,x\na,abc\nb,2.5\nc,3\nd,4",
            "x\n1.5\n2,5\n3.25\n4.75",
            "x\n0.1\n12%\n0.3",
            "x\n$5\n€6\n$7",
            "x\n1\nInf\n3",
            "x\n#DIV/0!\n2\n3\n7",
            "id,x\na,12.5\nb,1,234.5\nc,7\nd,9",
            "id,x\na,12,5\nb,3,25\nc,7,1",
            "id,x\na,1\n\"b,2\nc,3\nd,4",
            "a b\n1.5 2\n3.5\n4.5 6\n7.5 8",
        ],
    );
    let text = "Title\r\n\r\nid,x\r\na,1.5\r\n\r\nb,oops\r\nc,2.5\r\nd,4";
    assert!(paste("", text).complaint().starts_with("Row 6 of column x holds “oops”"));
    assert_eq!(values("skip-bad=true", text).unwrap(), [1.5, 2.5, 4.0]);
}

#[test]
fn regression_leaves_out_whole_rows() {
    let text = "a,b,c\n1.5,2,NA\nNaN,4,1\n5,,1\n7,8,1\n9.5,3,1";
    assert_eq!(values("lab=quantile&x=a&y=b", text).unwrap(), [1.5, 2.0, 7.0, 8.0, 9.5, 3.0]);
    assert_eq!(paste("lab=quantile&x=a&y=b&show=classical", text).notices[0].message.args, [2usize.into()]);
    assert_eq!(values("lab=quantile&x=size, cm&y=b", "\"size, cm\",b\n1.5,2\n7,8").unwrap(), [1.5, 2.0, 7.0, 8.0]);
}

#[test]
fn transforms_and_edits() {
    let text = "x\n1\n4\n2";
    assert_eq!(values("transform=diff", text).unwrap(), [3.0, -2.0]);
    assert_curves_agree(&values("transform=log-returns", text).unwrap(), &[4f64.ln(), 0.5f64.ln()], 1e-15);
    assert_near(paste("transform=standardise", text).number("data.sd"), 1.0, 1e-15);
    assert_eq!(values("transform=log", "x\n1\n0\n2").unwrap_err(), "bad-setting");
    assert_eq!(values("edits=add(9);move(0,-1);drop(1)", text).unwrap(), [-1.0, 2.0, 9.0]);
    assert_eq!(values("edits=drop(3)", text).unwrap_err(), "bad-setting");
}

pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &str| {
        archive.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    };
    let each = |part: &dyn Fn(usize, &str) -> String| {
        sheets.iter().enumerate().map(|(i, sheet)| part(i + 1, sheet.0)).collect::<String>()
    };
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    add(
        "_rels/.rels",
        &format!(
            r#"<Relationships><Relationship Id="r" Type="{KINDS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
        ),
    );
    let listed = each(&|i, name| format!(r#"<sheet name="{name}" sheetId="{i}" r:id="r{i}"/>"#));
    add("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{KINDS}"><sheets>{listed}</sheets></workbook>"#));
    let linked =
        each(&|i, _| format!(r#"<Relationship Id="r{i}" Type="{KINDS}/worksheet" Target="worksheets/{i}.xml"/>"#));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{linked}</Relationships>"));
    for (i, (_, content)) in sheets.iter().enumerate() {
        add(&format!("xl/worksheets/{}.xml", i + 1), &format!("<worksheet>{content}</worksheet>"));
    }
    archive.finish().unwrap().into_inner()
}

fn cells(column: &str, values: &[&str]) -> String {
    let cell = |(value, row): (&&str, u32)| match value.parse::<f64>() {
        Ok(_) => format!(r#"<row r="{row}"><c r="{column}{row}"><v>{value}</v></c></row>"#),
        Err(_) => format!(r#"<row r="{row}"><c r="{column}{row}" t="inlineStr"><is><t>{value}</t></is></c></row>"#),
    };
    format!("<sheetData>{}</sheetData>", values.iter().zip(3..).map(cell).collect::<String>())
}

#[test]
fn workbooks_offer_their_sheets_and_keep_their_row_numbers() {
    let sheets = [
        ("Cover", cells("A", &["Notes"])),
        ("First", cells("C", &["x", "1.234", "2.345", "7"])),
        ("Second", cells("A", &["x", "5", "oops", "6", "8"])),
    ];
    let document = open(&workbook(&sheets.each_ref().map(|(name, rows)| (*name, rows.as_str())))).unwrap();
    assert_eq!(values_in("", document.clone()).unwrap(), [1.234, 2.345, 7.0]);
    assert!(native::run("sheet=Second", Some(document.clone())).complaint().starts_with("Row 5 "));
    assert_eq!(native::run("sheet=Third", Some(document)).code(), "bad-setting");
}

#[test]
fn each_limit_is_refused_by_name() {
    let wide = format!("{}\n", ["1.5"; 521].join(",")).repeat(3);
    assert!(paste("", &wide).complaint().contains("520 columns"));
    assert!(paste("", &"1\n2\n".repeat(1_000_001)).complaint().contains("2,000,000 rows"));
    assert_eq!(paste("", &"1.5, 2.5, ".repeat(600)).number("data.n"), 1200.0);
    let blank = " ".repeat(MOST_BYTES + 1);
    assert_eq!(open(blank.as_bytes()).unwrap_err().code(), "too-large");
    assert_eq!(open(&workbook(&[("Bomb", &blank)])).unwrap_err().code(), "too-large");
}

#[test]
fn a_workbook_s_parts_may_be_spelt_in_other_ways() {
    let whole = workbook(&[("Data", &cells("A", &["x", "1.5", "4", "7"]))]);
    for respell in [str::to_uppercase, |name: &str| name.replace('/', "\\")] {
        let mut original = zip::ZipArchive::new(Cursor::new(&whole)).unwrap();
        let mut respelt = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..original.len() {
            let name = respell(&original.name_for_index(index).unwrap().unwrap());
            respelt.raw_copy_file_rename(original.by_index(index).unwrap(), name).unwrap();
        }
        let document = open(&respelt.finish().unwrap().into_inner()).unwrap();
        assert_eq!(values_in("", document).unwrap(), [1.5, 4.0, 7.0]);
    }
}

#[test]
fn the_examples_shortcut_reads_what_the_whole_reader_does() {
    for example in EXAMPLES {
        let whole = Table::read(example.csv(), &Default::default(), &Default::default()).unwrap();
        let short = Table::of_plain_csv(example.csv());
        assert_eq!((&short.names, &short.numeric), (&whole.names, &whole.numeric), "{}", example.id);
        for name in whole.numeric.iter().map(|&column| &whole.names[column]) {
            let built_in = export(&format!("data={}&x={name}", example.id), None, Export::Data);
            assert!(built_in == export(&format!("data=own&x={name}"), Some(example.csv()), Export::Data), "{name}");
        }
    }
}
