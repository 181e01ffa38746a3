//! Corrections stay with their data, their rows and their columns.

use estimator_lab::data::{Document, Position, Revision, Sheet, Supplied, Typing};
use estimator_lab::engine::native;
use estimator_lab::scene::{Places, Scene};
use estimator_lab::text::Outcome;
use proptest::prelude::*;

use crate::reader::values;
use crate::support::*;

const TABLE: &str = "site,age,score\nnorth,31,99\nnrth,99,71\nsouth,45,6o\nsouth,52,99\nnorth,28,80\neast,33,75";

fn scene(link: &str) -> Scene {
    Scene::parse(&format!("data=own&data.id=a&{link}"))
}

fn revised(link: &str, earlier: &str, later: &str) -> (String, Vec<usize>) {
    let [earlier, later] = [earlier, later].map(|text| Sheet { text: text.to_owned(), ..Sheet::default() });
    let revision = Revision::between(&earlier, &later, &scene(link).lenient_settings()).unwrap();
    let (scene, lost) = scene(link).revised(&revision, "b");
    (scene.link(), lost)
}

fn mended(link: &str, row: usize, column: usize, text: &str) -> Outcome<Scene> {
    let own = Supplied::new(Document::from_text(TABLE.to_owned()).unwrap());
    let typing = Typing::pasted(Position { row, column }, text);
    let (corrections, renaming) = native::block_on(native::client().mend(&scene(link), &own, typing))?;
    Ok(scene(link).with([corrections]).renamed(&renaming))
}

#[test]
fn a_code_is_missing_in_its_own_column_only() {
    let link = "missing.in=age:99&corrections=4:3:6o:60";
    assert_eq!(values(&format!("{link}&x=age"), TABLE).unwrap(), [31.0, 45.0, 52.0, 28.0, 33.0]);
    assert_eq!(values(&format!("{link}&x=score"), TABLE).unwrap(), [99.0, 71.0, 60.0, 99.0, 80.0, 75.0]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn corrections_follow_their_rows_wherever_lines_are_added_or_moved(
        order in Just((1..=9usize).collect::<Vec<_>>()).prop_shuffle(),
        is_shuffled: bool,
        // Nearer the end, a blank line would raise a question about the rows under it.
        blank in 1..6usize,
    ) {
        let mut lines: Vec<&str> = TABLE.lines().chain(["west,40,1", "west,41,2", "west,42,3"]).collect();
        let scores = [0.0, 99.0, f64::NAN, 60.0, 99.0, 80.0, 75.0, 1.0, 2.0, 3.0];
        let mut kept = 1..;
        let order: Vec<usize> = order.into_iter().map(|row| if is_shuffled || row > 6 { row } else { kept.next().unwrap() }).collect();
        lines = std::iter::once(0).chain(order.iter().copied()).map(|row| lines[row]).collect();
        lines.insert(blank, "");
        let (link, lost) = revised("x=score&skip=3&corrections=4:3:6o:60", TABLE, &lines.join("\n"));
        let expected: Vec<f64> = order.iter().map(|&row| scores[row]).filter(|score| !score.is_nan()).collect();
        prop_assert_eq!((values(&link, &lines.join("\n")).unwrap(), lost), (expected, vec![]));
    }
}

#[test]
fn a_correction_follows_its_column_and_one_without_a_row_is_reported() {
    let link = "x=score&skip=3&corrections=4:3:6o:60";
    let without_sites: Vec<&str> = TABLE.lines().map(|line| line.split_once(',').unwrap().1).collect();
    let (followed, lost) = revised(link, TABLE, &without_sites.join("\n"));
    assert_eq!(
        (values(&followed, &without_sites.join("\n")).unwrap(), lost),
        (vec![99.0, 60.0, 99.0, 80.0, 75.0], vec![])
    );
    assert_eq!(revised(link, TABLE, &TABLE.replace("nrth,99,71\n", "")).1, [3]);
    assert_eq!(revised(link, TABLE, &TABLE.replace("6o", "65")).1, [4]);
    let (retyped, lost) = revised(link, TABLE, &TABLE.replace("6o", "60").replace("score", "points"));
    assert!(lost.is_empty() && retyped.contains("x=points") && !retyped.contains("corrections"), "{retyped}");
}

#[test]
fn settings_follow_a_mended_header_or_level() {
    let link = "lab=quantile&y=age&x=category(site,nrth)&by=site&where=site:nrth|south&missing.in=age:99";
    let keys = |scene: Scene| ["y", "x", "by", "where", "missing.in"].map(|key| scene.text(key).unwrap().to_owned());
    let headed = keys(mended(link, 0, 0, "place\tyears").unwrap());
    assert_eq!(headed, ["years", "category(place,nrth)", "place", "place:nrth|south", "years:99"]);
    assert_eq!(keys(mended(link, 2, 0, "north").unwrap())[1..4], ["category(site,north)", "site", "site:south"]);
    assert_eq!(keys(mended(link, 2, 0, "west").unwrap())[3], "site:west|south");
    assert_eq!(mended("where=site:nrth", 2, 0, "north").unwrap().text("where"), Some("site:north"));
}

#[test]
fn a_block_is_pasted_into_the_table_and_not_past_it() {
    let pasted = mended("x=score&missing=none", 2, 1, "20\t70\r\n21\t\r\n").unwrap();
    assert_eq!(values(&pasted.link(), TABLE).unwrap(), [99.0, 70.0, 99.0, 80.0, 75.0]);
    for (row, column) in [(6, 0), (1, 2)] {
        assert_eq!(mended("", row, column, "1\t2\n3\t4").unwrap_err().code(), "too-large");
    }
}

#[test]
fn a_visit_with_an_older_link_erases_nothing_and_the_edits_of_two_tabs_add_up() {
    let mut places = Places::default();
    let mut edit = |before: &str, after: &str| {
        places.note(&scene(before), &[]);
        places.revise(&scene(after), &|place| place.amended(&scene(before), &scene(after)));
        places.note(&scene(after), &[]);
        let left = places.on_data(&Scene::default(), "a");
        ["skip", "corrections"].map(|key| left.text(key).unwrap_or_default().to_owned())
    };
    assert_eq!(edit("", "skip=3&corrections=4:3:6o:60"), ["3", "4:3:6o:60"]);
    assert_eq!(edit("", "kernel.bw=2"), ["3", "4:3:6o:60"]);
    assert_eq!(edit("", "skip=5&corrections=4:3:6o:66;2:2:31:13"), ["3,5", "4:3:6o:66;2:2:31:13"]);
    assert_eq!(edit("skip=3", ""), ["5", "4:3:6o:66;2:2:31:13"]);
    for other in 0..300 {
        places.note(&Scene::parse(&format!("data=own&data.id={other}")), &[]);
    }
    assert!(places.last_on("a").is_some() && places.last_on("0").is_none());
}
