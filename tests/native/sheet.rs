//! What the sheet shows of a table, and what its tools do.

use estimator_lab::data::{ColumnCodes, Corrections, Document, Excerpt, Lines, Position, Standing, Supplied, Window};
use estimator_lab::engine::native;
use estimator_lab::scene::Scene;
use estimator_lab::text::Change;

use crate::reader::values;

use crate::support::*;

const TABLE: &str = "Survey\n\nsite,mass\na,1.5\nb,NA\nc,l2.5\nd,-999\ne,4\nf,7\nTotal,25";

fn excerpt(link: &str, text: &str, top: usize, row: usize, column: usize) -> Excerpt {
    let own = Supplied::new(Document::from_text(text.to_owned()).unwrap());
    let window = Window { rows: top..top + 12, cursor: Position { row, column } };
    native::block_on(native::client().excerpt(&Scene::parse(&format!("data=own&{link}")), &own, window)).unwrap()
}

fn standings(link: &str, text: &str, column: usize) -> Vec<Standing> {
    excerpt(link, text, 0, 0, 0).rows.iter().map(|row| row[column].standing).collect()
}

fn link(changes: impl IntoIterator<Item = Change>) -> String {
    Scene::default().with(changes).link()
}

#[test]
fn every_cell_is_marked_as_the_reader_takes_it() {
    use Standing::*;
    assert_eq!(standings("", TABLE, 1), [LeftOut, Header, Plain, Missing, Doubtful, Doubtful, Plain, Plain, LeftOut]);
    let settled = standings("missing=-999&skip=6&where=site:a|b|d|e", TABLE, 1);
    assert_eq!(settled[2..8], [Plain, Missing, LeftOut, Missing, Plain, Filtered]);
    assert_eq!(standings("", "1\n2\n3\n4\n5\n15", 0)[4..], [Plain, Doubtful]);
    assert_eq!(standings("", "x\n2.5\n1,234\n3.75", 0), [Header, Plain, Doubtful, Plain]);
    assert_eq!(standings("", "id,x\na,1.5\nb,2,5\nc,4", 2), [Header, Plain, Doubtful, Plain]);
}

#[test]
fn jumps_visit_every_mark_and_go_round() {
    let mut at = Position::default();
    let visited = [(); 5].map(|()| {
        at = excerpt("", TABLE, 0, at.row, at.column).next.unwrap();
        (at.row, at.column)
    });
    assert_eq!(visited, [(3, 1), (4, 1), (5, 1), (8, 0), (0, 0)]);
    assert_eq!(excerpt("", TABLE, 0, 0, 0).previous, Some(Position { row: 8, column: 0 }));
}

#[test]
fn only_the_rows_in_view_are_sent() {
    let text: String = (0..5000).map(|row| format!("{}.5\n", row % 97)).collect();
    let end = excerpt("", &text, 9000, 9000, 3);
    assert_eq!((end.height, end.top, end.rows.len(), end.current.unwrap().1.address.line), (5000, 4988, 12, 5000));
}

#[test]
fn a_correction_holds_for_its_own_cell_and_text_only() {
    let corrected = |text: &str, row, column, after| {
        let (_, cell) = excerpt("", text, 0, row, column).current.unwrap();
        link([
            Corrections::default().with(cell.address, &cell.text, after).written(),
            ColumnCodes::default().with("mass", "-999,0", Some(-999.0)),
        ])
    };
    let mended = corrected(TABLE, 4, 1, "12.5");
    assert_eq!(values(&mended, TABLE).unwrap(), [1.5, 12.5, 4.0, 7.0]);
    assert_eq!(values(&mended, &TABLE.replace("l2.5", "3")).unwrap_err(), "bad-setting");
    assert_eq!(values(&corrected("1 2 30 4", 2, 0, "3"), "1 2 30 4").unwrap(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(values(&corrected("1\n20\n4", 1, 0, ""), "1\n20\n4").unwrap(), [1.0, 4.0]);
    let shared = Scene::parse(&format!("{mended}&data=own&data.id=a")).to_share(false);
    assert!(mended.contains("12.5") && !shared.link().contains("12.5"));
}

#[test]
fn the_header_and_the_ends_can_be_any_rows() {
    let text = "a,b\n1,2\n2019,2020\n3,4.5\n5,6.5\n7,9\n8,1";
    let lines = Lines::default();
    assert_eq!(values(&format!("{}&x=2020", link(lines.headed_by(3))), text).unwrap(), [4.5, 6.5, 9.0, 1.0]);
    let lines = Lines { header: Some(3), last: Some(6), ..lines };
    assert_eq!(values(&format!("{}&header.row=3&x=2020", link(lines.starting_at(5))), text).unwrap(), [6.5, 9.0]);
    assert_eq!(values("header.row=7", text).unwrap_err(), "bad-setting");
}

#[test]
fn a_column_marked_as_a_category_is_no_measurement() {
    let text = "region,income\n3,1.5\n1,2.5\n3,4\n1,9\n99,2";
    let report = paste("categories=region&by=region&missing=99", text);
    assert_eq!([report.number("data.n"), report.number("data[3].mean")], [4.0, 2.75]);
    assert_eq!(paste("categories=region%0Aincome", text).code(), "no-numbers");
}

/// The files were saved by LibreOffice from one workbook.
#[test]
fn a_workbook_reads_the_same_in_every_format() {
    let open = |ending: &str| {
        let bytes = std::fs::read(path(&format!("tests/fixtures/formats.{ending}"))).unwrap();
        assert!(::reader::read(&bytes[..bytes.len() / 2], "us").is_err());
        ::reader::read(&bytes, "us").unwrap()
    };
    let document = open("xlsx");
    assert_eq!((&document.sheets[1].hidden.rows[..], &document.sheets[1].hidden.columns[..]), (&[4, 5][..], &[2][..]));
    assert!(document.sheets[1].text.contains("北区\t9\t2.5\t1:30:00\t2024-03-02\t5"), "{}", document.sheets[1].text);
    assert_eq!(open("xls"), document);
    assert_eq!(open("ods"), document);
}

#[test]
fn a_code_is_declared_as_its_column_reads_it() {
    let table = "a;b\n1,5;1\n-9,999;2\n2,25;3\n4,5;4\n";
    let (_, cell) = excerpt("", table, 0, 2, 0).current.unwrap();
    let declared = link([ColumnCodes::default().with("a", &cell.text, cell.value)]);
    assert_eq!(values(&format!("x=a&{declared}"), table).unwrap(), [1.5, 2.25, 4.5]);
}
