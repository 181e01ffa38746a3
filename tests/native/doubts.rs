//! A doubtful number is neither dropped nor used on a guess: the reader asks, and each answer gives its own reading.

use estimator_lab::data::Document;
use estimator_lab::data::packing::{pack_document, unpack_document};
use estimator_lab::engine::native;
use estimator_lab::scene::Scene;

use crate::reader::{all_read_as, all_refused, open, values, values_in, workbook};
use crate::support::*;

/// The values under each of the answers that are offered.
#[track_caller]
fn readings_of(link: &str, document: &Document) -> Vec<Vec<f64>> {
    let question = native::run(link, Some(document.clone())).error.expect("a question");
    assert_eq!(question.code(), "ambiguous-format");
    let answered = question.fixes.into_iter().map(|fix| Scene::parse(link).with(fix.changes).link());
    answered.map(|link| values_in(&link, document.clone()).unwrap()).collect()
}

#[track_caller]
fn readings(link: &str, text: &str) -> Vec<Vec<f64>> {
    readings_of(link, &Document::from_text(text.to_owned()).unwrap())
}

#[test]
fn a_row_that_may_sum_up_the_others() {
    let parts = [10.0, 12.0, 15.0, 11.0, 9.0];
    for text in ["x\n10\n12\n15\n11\n9\n\n57", "a,10\nb,12\nc,15\nd,11\ne,9\nAll cities,57"] {
        assert_eq!(readings("", text), [parts.to_vec(), [&parts[..], &[57.0]].concat()]);
    }
    assert_eq!(readings("", "place,n\nWorld,57\na,10\nb,12\nc,15\nd,11\ne,9")[0], parts);
    assert_eq!(readings("", "x\n10\n12\n15\n11\n9\n\n11.4\n2.3")[0], parts);
    assert_eq!(readings("", "place,n\na,10\nb,12\nSubtotal,22\nc,15\nd,11\ne,9\nTotal,57")[0], parts);
    all_read_as(&parts, &["place,n\nTotal,57\na,10\nb,12\nc,15\nd,11\ne,9"]);
}

#[test]
fn stated_rows_override_the_reader() {
    let text = "Survey\nplace,n\na,10\nb,12\nc,15\nd,11\nTotal,48";
    assert_eq!(values("rows=4..7&x=n", text).unwrap(), [12.0, 15.0, 11.0, 48.0]);
    assert_eq!(values("rows=4..", text).unwrap(), [12.0, 15.0, 11.0]);
    assert_eq!(values("rows=..5&skip=4", text).unwrap(), [10.0, 15.0]);
    assert_eq!(values("rows=7..9&x=b", "a\n1\n2\n3\n\nb\n7\n9\n4").unwrap(), [7.0, 9.0, 4.0]);
    for link in ["rows=5..3", "rows=x", "rows=90..99", "skip=3,x", "skip=0"] {
        assert_eq!(values(link, text).unwrap_err(), "bad-setting", "{link}");
    }
}

#[test]
fn a_value_that_may_be_a_code() {
    let text = "age,mass\n31,99\n999,75\n45,82\n28,-9\n999,61";
    assert!(paste("x=age", text).complaint().contains("999, far from its other values, in these rows: 3, 6."));
    assert_eq!(readings("x=age", text), [vec![31.0, 45.0, 28.0], vec![31.0, 999.0, 45.0, 28.0, 999.0]]);
    assert_eq!(readings("x=mass&missing.columns=age", text)[0], [99.0, 75.0, 82.0, 61.0]);
    assert_eq!(values("missing=-999,n.d.", "x\n1,5\n-999,0\nn.d.\n2,5\n4").unwrap(), [1.5, 2.5, 4.0]);
    all_read_as(&[12.0, 99.0, 140.0, -9.0, -30.0], &["12\n99\n140\n-9\n-30"]);
}

#[test]
fn a_lone_other_mark() {
    for text in ["x\n2.99\n1,234\n3.775", "x\n2,99\n1.234\n3,775"] {
        assert_eq!(readings("", text), [[2.99, 1.234, 3.775], [2.99, 1234.0, 3.775]]);
    }
    all_read_as(&[950.5, 1234.0, 80.25], &["x\n950.5\n1,234\n80.25"]);
}

#[test]
fn dates_that_run_backwards() {
    let tables = [
        ["2025-02-03", "2025-01-31", "2024-12-30"],
        ["02/03/2025", "01/31/2025", "12/30/2024"],
        ["03.02.2025", "31.01.2025", "30.12.2024"],
        ["\"Feb 3, 2025\"", "\"Jan 31, 2025\"", "\"Dec 30, 2024\""],
        ["20250203", "20250131", "20241230"],
        ["2025", "2024", "2023"],
    ];
    for [last, middle, first] in tables {
        let backwards = format!("date,close\n{last},17.5\n{middle},12\n{first},10");
        assert_eq!(readings("transform=diff", &backwards), [[2.0, 5.5], [-5.5, -2.0]]);
        assert_eq!(values("", &backwards).unwrap(), [17.5, 12.0, 10.0]);
        let forwards = format!("date,close\n{first},10\n{middle},12\n{last},17.5");
        assert_eq!(values("transform=diff", &forwards).unwrap(), [2.0, 5.5]);
    }
}

#[test]
fn one_unit_on_every_cell_is_no_part_of_the_values() {
    all_read_as(
        &[1.5, -2.0, 30.25, 4.0],
        &[
            "mass\n1.5 kg\n-2 kg\n30.25 kg\n4 kg",
            "id,temp\np1,1.5°C\np2,-2°C\np3,30.25°C\np4,4°C",
            "site;dust\nward 1;1,5 mg/m3\nward 5;-2 mg/m3\nward 3;30,25 mg/m3\nward 9;4 mg/m3",
            "price\n₴1.5\n₴-2\n₴30.25\n₴4",
            "class,mass\n3rd,1.5\n3rd,-2\n1st,30.25\n3rd,4",
            "mass\n1.5\u{A0}kg\n-2 kg\n30.25kg\n4 kg",
            "O3\n1.5\n-2\n30.25\n4",
        ],
    );
    all_refused("bad-cell", &["mass\n1.5 kg\n500 g\n30.25 kg\n4 kg", "O.5\n1.5\n2.5\n4", "x\n1.5\n50 p\n2.5\n4"]);
    assert!(values("", "a,pay\nb,5k\nc,900\nd,12k\ne,7k").is_err());
    assert_eq!(values("header=true&x=O.5", "O.5\n1.5\n2.5\n4").unwrap(), [1.5, 2.5, 4.0]);
}

#[test]
fn the_region_decides_between_encodings() {
    let header = |bytes: &[u8], region| ::reader::read(bytes, region).unwrap().sheets[0].text.clone();
    for name in ["身高", "体重", "成绩", "价格", "温度", "收入", "年龄", "时间"] {
        let text = format!("{name}\n170\n165\n");
        assert_eq!(header(&encoding_rs::GBK.encode(&text).0, "cn"), text);
    }
    assert_eq!(header(b"Pay\n\xA315\n\xA38\n", "gb"), "Pay\n£15\n£8\n");
}

fn sheet(before: &str, rows: &[(&str, &str)]) -> Document {
    let row =
        |(&(attributes, cells), place): (&(&str, &str), u32)| format!(r#"<row r="{place}" {attributes}>{cells}</row>"#);
    let rows: String = rows.iter().zip(1..).map(row).collect();
    open(&workbook(&[("A &amp; B", &format!("{before}<sheetData>{rows}</sheetData>"))])).unwrap()
}

#[test]
fn what_a_workbook_hides() {
    let cells =
        ["<c><v>8</v></c><c><v>1.5</v></c>", "<c><v>3</v></c><c><v>7</v></c>", "<c><v>5</v></c><c><v>4</v></c>"];
    let rows = [("", cells[0]), (r#"hidden="1""#, cells[1]), (r#"hidden="0""#, cells[2])];
    let document = sheet(r#"<cols><col min="1" max="1" hidden="true"/></cols>"#, &rows);
    assert_eq!(readings_of("", &document), [vec![1.5, 4.0], vec![1.5, 7.0, 4.0]]);
    assert_eq!(unpack_document(&pack_document(&document)).unwrap(), document);
}

#[test]
fn a_formula_without_its_result_is_named_as_such() {
    let formula = ("", "<c><f>A1*2</f><v/></c>");
    let [one, two, four] = ["<c><v>1</v></c>", "<c><v>2</v></c>", "<c><f>A1*4</f><v>4</v></c>"].map(|cell| ("", cell));
    for rows in [&[one, two, formula, four][..], &[formula, formula]] {
        assert!(native::run("", Some(sheet("", rows))).complaint().contains("saved without"));
    }
}
