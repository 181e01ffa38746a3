//! Tables as programs export them: what stands around the data, dates and times, and the files of R, Stata and SPSS.

use estimator_lab::figure::{Theme, export};
use estimator_lab::scene::Scene;
use estimator_lab::stats::law::Law;
use estimator_lab::text::Catalogue;
use proptest::prelude::*;

use crate::reader::values;
use crate::support::*;

/// A table in Finnish, of which the reader knows no word.
#[derive(Debug)]
struct Export {
    separator: char,
    rows: usize,
    seed: u64,
    prose: [usize; 2],
    under_header: usize,
    summaries: usize,
    has_gap: bool,
}

impl Export {
    fn text_and_values(&self) -> (String, Vec<f64>) {
        let written = |value: f64| format!("{value:.1}").replace('.', if self.separator == ';' { "," } else { "." });
        let column = |place: u64| {
            let all = draws(&Law::Gamma { shape: 30.0, rate: 0.3 }, self.rows, 3 * self.seed + place);
            let rounded = |(row, value): (usize, f64)| {
                (!self.has_gap || place > 0 || row != 4).then_some((10.0 * value).round() / 10.0)
            };
            all.into_iter().enumerate().map(rounded).collect::<Vec<_>>()
        };
        let columns = [0, 1, 2].map(column);
        let row = |labels: [&str; 2], cell: &dyn Fn(&[Option<f64>]) -> String| -> Vec<String> {
            labels.map(str::to_owned).into_iter().chain(columns.iter().map(|column| cell(column))).collect()
        };
        let sum = |column: &[Option<f64>]| column.iter().flatten().sum::<f64>();
        let mut rows = vec![["vuosi", "kk", "pituus", "paino", "leveys"].map(str::to_owned).to_vec()];
        if self.under_header == 1 {
            rows.push(row(["", ""], &|_| "cm".to_owned()));
        }
        if self.under_header == 2 {
            rows.push(row(["Enintään", ""], &|_| written(250.0)));
        }
        for place in 0..self.rows {
            let [year, month] = [2001 + place / 12, 1 + place % 12].map(|part| part.to_string());
            rows.push(row([&year, &month], &|column| column[place].map(written).unwrap_or_default()));
        }
        if self.summaries % 2 == 1 {
            rows.push(row(["Yhteensä", ""], &|column| written(sum(column))));
        }
        let mean = |column: &[Option<f64>]| written(sum(column) / column.iter().flatten().count() as f64);
        if self.summaries >= 2 {
            rows.push(row(["Keskiarvo", ""], &mean));
        }
        let line = |cells: &Vec<String>| match self.separator {
            ' ' => cells.iter().map(|cell| format!("{cell:>11}")).collect(),
            separator => cells.join(&separator.to_string()),
        };
        let [above, below] =
            self.prose.map(|count| vec!["Lähde: kenttämittaukset, osa 12 ja liite".to_owned(); count]);
        let lines: Vec<String> = above.into_iter().chain(rows.iter().map(line)).chain(below).collect();
        (lines.join("\n"), columns[0].iter().flatten().copied().collect())
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_messy_table_is_read_back(
        separator in prop::sample::select(vec![',', ';', '\t', ' ']),
        (rows, seed) in (12..80usize, 0..10_000u64),
        prose in [0..25usize, 0..3usize],
        (under_header, summaries, has_gap) in (0..3usize, 0..4usize, any::<bool>()),
    ) {
        let (text, written) = Export { separator, rows, seed, prose, under_header, summaries, has_gap }.text_and_values();
        prop_assert_eq!(values("", &text), Ok(written), "{}", text);
    }
}

#[test]
fn plain_rows_are_seldom_taken_for_summaries() {
    let laws = [Law::Poisson { mean: 3.0 }, Law::Normal { mean: 0.0, sd: 4.0 }, Law::Gamma { shape: 0.5, rate: 0.1 }];
    let mut asked = 0;
    for (seed, law) in (0..900).zip(laws.iter().cycle()) {
        let (width, height) = (1 + seed / 3 % 12, 8 + seed % 40);
        let cells: Vec<String> = draws(law, width * height, seed as u64).iter().map(|x| format!("{x:.0}")).collect();
        let rows: Vec<String> = cells.chunks(width).map(|row| row.join("\t")).collect();
        let text =
            format!("{}\n{}", ('a'..).take(width).map(String::from).collect::<Vec<_>>().join("\t"), rows.join("\n"));
        match values("x=a&missing=none", &text) {
            Ok(read) => assert_eq!(read.len(), height, "{text}"),
            Err(_) => asked += 1,
        }
    }
    assert!(asked <= 9, "{asked}");
}

#[test]
fn dates_are_days_and_times_are_seconds_and_what_could_be_either_is_asked() {
    let column =
        |cells: &str| format!("who,when\n{}", cells.split('|').map(|cell| format!("a,{cell}\n")).collect::<String>());
    for (link, cells, expected) in [
        ("", "1970-01-02|1970-02-01 12:00|1969-12-31T18:00:00Z", Ok(vec![1.0, 31.5, -0.25])),
        ("", "13/1/1970|2/1/1970|1/2/1970", Ok(vec![12.0, 1.0, 31.0])),
        ("", "1/13/1970|1/2/1970 12:00 PM|2/1/1970", Ok(vec![12.0, 1.5, 31.0])),
        ("", "2 Jan 1970|13 January 1970|01-Feb-1970", Ok(vec![1.0, 12.0, 31.0])),
        ("", "1/13/70|1/2/70|1/1/00", Ok(vec![12.0, 1.0, 10_957.0])),
        ("", "2-Jan-70|13.01.70|01-Feb-70", Ok(vec![1.0, 12.0, 31.0])),
        ("", "1.2.10|1.3.11|2.1.12", Err("no-numbers")),
        ("", "3.1.1970|2.1.1970|1.2.1970", Ok(vec![2.0, 1.0, 31.0])),
        ("", "3/1/1970|2/1/1970|1/2/1970", Err("ambiguous-format")),
        ("dates=month-first", "3/1/1970|2/1/1970|1/2/1970", Ok(vec![59.0, 31.0, 1.0])),
        ("", "1970-01-02|1970-02-30|1970-01-04", Err("bad-cell")),
        ("", "1:00:01|59:30|19:05.5", Ok(vec![3601.0, 3570.0, 1145.5])),
        ("", "9:30|12:15|8:00", Err("ambiguous-format")),
        ("times=hours", "9:30|12:15|8:00", Ok(vec![34_200.0, 44_100.0, 28_800.0])),
    ] {
        assert_eq!(values(link, &column(cells)), expected.map_err(str::to_owned), "{cells}");
    }
}

#[test]
fn ordinary_tables_that_resemble_others_are_read_as_they_are_and_doubtful_ones_are_asked_about() {
    for (text, expected) in [
        ("arrival,wait\n09:15:00,12\n08:40:00,7\n13:05:00,22", Some(vec![12.0, 7.0, 22.0])),
        ("time,age\n0:19:15,31\n0:20:40,57\n0:23:05,22", Some(vec![1155.0, 1240.0, 1385.0])),
        ("Name;Note\nA;1,3\nB;2,3\nC;1,7\nD;2", Some(vec![1.3, 2.3, 1.7, 2.0])),
        ("day,height\n0,12\n1,15\n2,19\n3,24", Some(vec![12.0, 15.0, 19.0, 24.0])),
        ("region,sales,staff\nUK,765,31\nN,120,5\nS,340,12\nE,210,8\nW,95,6", None),
        ("Name,HW\nPoints Possible,25\nAnn,12\nBen,15\nCy,9\nDi,22\nEd,18", None),
        ("Name,HW\nAnn,12\nBen,15\nCy,9\nDi,22\nEd,18\nÁtlag,15.2", None),
        ("Name,HW\nAnn,12\nBen,15\nCy,9\nDi,22\nEd,18\nSt. dev.,5.07", None),
        ("Name,HW\nAnn,25\nBen,15\nCy,9\nDi,22\nEd,18", Some(vec![25.0, 15.0, 9.0, 22.0, 18.0])),
        ("Weights:\n- 12.4\n- 15.1\n- 9.8", None),
        ("Name,Matrícula,HW\nAnn,3035538,12\nBen,3036035,15\nCy,3034402,9", Some(vec![12.0, 15.0, 9.0])),
        ("ID,Name,n\nCode,Area,Estimate!!Total\nA1,x,12\nA2,y,15\nA4,z,9", Some(vec![12.0, 15.0, 9.0])),
        ("rating,score\nExcellent,90\nGood,75\nPoor,30\nAverage,55", None),
    ] {
        assert_eq!(values("", text), expected.ok_or("ambiguous-format".to_owned()), "{text}");
    }
}

#[test]
fn a_layout_that_leaves_no_rows_is_refused() {
    assert_eq!(paste("layout=named", "5 6 7 8").code(), "no-numbers");
}

#[test]
fn axes_show_dates_and_times() {
    let rows: String = (1..=12).map(|month| format!("2024-{month:02}-15,1:{:02}:07\n", month * month % 59)).collect();
    let report = paste_with_figures("lab=quantile&show=classical", &format!("day,time\n{rows}"));
    let figure = &report.figures[0];
    let svg = export::svg(figure, own_scales(figure), export::SIZE, Theme::PRINTED, &Catalogue::english());
    assert!(svg.contains("2024-07") && svg.contains("1:30:00"), "{svg}");
}

#[test]
fn samples_side_by_side_are_offered_as_groups() {
    let text = "\"before, kg\",after\n71.5,70\n80,77.5\n66,99\n74,";
    let offer = paste("missing.in=after:99&show=kernel", text)
        .notices
        .into_iter()
        .find(|notice| notice.code() == "side-by-side");
    let link = Scene::parse("missing.in=after:99&show=kernel").with(offer.unwrap().fixes.remove(0).changes).link();
    let report = paste(&link, text);
    assert_eq!([report.number("data[before, kg].n"), report.number("data[after].mean")], [4.0, 73.75]);
    assert!(!paste("", "height,mass\n170,60\n181,82\n165,58").noticed("side-by-side"));
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path(&format!("tests/fixtures/{name}"))).unwrap()
}

/// The files were written by R, by pandas and by pyreadstat.
#[test]
fn the_files_of_r_stata_and_spss_keep_their_labels_dates_and_missing_values() {
    let sheets = |name: &str| ::reader::read(&fixture(name), "us").unwrap().sheets;
    let frame = sheets("frame.rds").remove(0).text;
    let lines: Vec<&str> = frame.lines().skip(1).collect();
    assert_eq!(
        lines[..2],
        ["id\tday\tsite\tmass\tok\tnote\tsex\tsorted", "1\t2024-02-27\tb\t1.2340\tTRUE\tx y\tmale\t1"]
    );
    assert_eq!(
        [lines[3], lines[5]],
        ["3\t2024-02-29\tNA\t3\tNA\tNA\tfemale\t3", "5\t2024-03-08\t北区\tNA\tTRUE\tz\tmale\t5.5"]
    );
    let workspace = sheets("frames.rda");
    assert_eq!(workspace.iter().map(|sheet| sheet.name.as_str()).collect::<Vec<_>>(), ["heights", "d"]);
    assert_eq!(workspace[1].text, frame);
    let stata = sheets("frame.dta").remove(0).text;
    assert!(stata.contains("day\tsite\tmass\n2024-02-27\tb\t1.2340\n2024-02-28\ta\tNA\n2024-02-29\tNA\t3"), "{stata}");
    let spss = sheets("frame.sav").remove(0).text;
    let expected = [
        "id\tday\tsite\tmass\tsex\tmood\tlap",
        "1\t2024-02-27\tb\t1.2340\tmale\t1\t0:19:15",
        "2\t2024-02-28\ta\tNA\tfemale\t2\t1:02:03",
        "3\t2024-02-29\t\t3\tNA\t5\t0:20:00",
        "4\tNA\ta\tNA\tfemale\t3\t0:21:00",
        "5\t2024-03-08\t北区\t5.5\tmale\t4\t0:22:00",
    ];
    assert_eq!(spss.lines().skip(1).collect::<Vec<_>>(), expected);
}

#[test]
fn a_foreign_file_is_refused_by_name() {
    let refusal = ::reader::read(b"\n<HTML><table><tr><td>1</td></tr>", "us").unwrap_err();
    assert!(Catalogue::english().say(&refusal.message).contains("HTML"));
}
