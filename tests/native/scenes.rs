//! What a change does to a scene, and what comes back on returning to a lab, a data set or a sheet.

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::data::keys::Source;
use estimator_lab::data::{Document, Sheet};
use estimator_lab::engine::native;
use estimator_lab::labs::{LABS, bayes, density, quantile};
use estimator_lab::scene::{Places, Scene};
use estimator_lab::text::Change;

use crate::support::*;

fn changes(link: &str) -> Vec<Change> {
    Scene::parse(link).entries().to_vec()
}

#[track_caller]
fn assert_scene(scene: &Scene, expected: &str) {
    let sorted = |scene: &Scene| {
        let mut entries: Vec<String> = scene.link().split('&').map(str::to_owned).collect();
        entries.sort();
        entries
    };
    assert_eq!(sorted(scene), sorted(&Scene::parse(expected)));
}

#[test]
fn another_variable_resets_what_was_in_its_units_and_nothing_else() {
    let scene = Scene::parse("data=nile&kernel.bw=30&kernel.shape=biweight&lower=0&view.x=0,9&edits=add(1)&deriv=1");
    assert_scene(&scene.changed(changes("x=year"), &[]), "data=nile&kernel.shape=biweight&deriv=1&x=year");
    assert_scene(
        &scene.changed(changes("transform=log"), &[]),
        "data=nile&kernel.shape=biweight&deriv=1&transform=log",
    );
    assert_eq!(scene.changed(changes("deriv=0"), &[]).link(), scene.link().replace("&deriv=1", ""));
}

#[test]
fn ticking_a_predictor_keeps_the_priors() {
    let scene = Scene::parse("lab=quantile&data=stackloss&beta.prior=normal(0,2)");
    let in_use = changes("y=stackloss&x=airflow,watertemp,acidconc");
    let fewer = scene.changed(changes("y=stackloss&x=airflow"), &in_use);
    assert_scene(&fewer, "lab=quantile&data=stackloss&beta.prior=normal(0,2)&y=stackloss&x=airflow");
    assert_eq!(scene.changed(changes("y=airflow&x=stackloss"), &in_use).text("beta.prior"), None);
}

#[test]
fn edits_do_not_outlast_their_points() {
    let scene = Scene::parse("edits=move(3,7)&kernel.bw=0.3");
    for change in ["seed=2", "n=50", "law=t(3)"] {
        assert_scene(&scene.changed(changes(change), &[]), &format!("kernel.bw=0.3&{change}"));
    }
    assert_scene(&scene.changed(changes("seed=1"), &[]), &scene.link());
}

#[test]
fn new_data_reset_the_reading_and_the_columns_but_not_a_lesson_s_transform() {
    let link = "data=own&data.id=a&sheet=B&decimal=comma&skip-bad.columns=h&x=h&transform=log&kernel.bw=2&deriv=1";
    let example = Source::Example(&EXAMPLES[2]);
    assert_scene(&Scene::parse(link).on_source(example), "data=nile&deriv=1");
    assert_scene(
        &Scene::parse(&format!("{link}&lesson=x")).on_source(example),
        "data=nile&deriv=1&transform=log&lesson=x",
    );
}

fn visited(links: &[&str]) -> Places {
    let mut places = Places::default();
    for link in links {
        places.note(&Scene::parse(link), &[]);
    }
    places
}

#[test]
fn a_lab_opens_where_it_was_left_and_in_the_link_s_language() {
    let places =
        visited(&["lab=laplace&n=33", "lab=laplace&n=5&mode=present", "lab=laplace&n=6&lesson=x", "lab=density"]);
    assert_scene(&places.in_lab(&bayes::LAB, &Scene::parse("lang=zh"), |_| true), "lab=laplace&n=33&lang=zh");
    assert_scene(&places.in_lab(&quantile::LAB, &Scene::default(), |_| true), quantile::LAB.opening);
}

#[test]
fn own_data_come_along_with_their_reading_and_the_columns_of_like_labs() {
    const DATA: &str = "data=own&data.id=a&sheet=S&decimal.comma=h";
    let laplace = format!("lab=laplace&{DATA}&x=h&mu.prior=normal(1,2)");
    let here = Scene::default();
    let places = visited(&[&laplace, &format!("lab=quantile&{DATA}&y=h&x=w")]);
    assert_scene(&places.in_lab(&bayes::LAB, &here, |_| true), &laplace);
    let density = places.in_lab(&density::LAB, &here, |_| true);
    assert_scene(&density, &format!("lab=density&law=bimodal(3,0.6,0.4)&show=spline&{DATA}&x=h"));

    let places = visited(&[&laplace, &format!("lab=density&{DATA}&x=w")]);
    assert_scene(&places.in_lab(&bayes::LAB, &here, |_| true), &format!("lab=laplace&model=auto&{DATA}&x=w"));
}

#[test]
fn no_lab_opens_on_data_that_are_gone() {
    let links = LABS.map(|lab| format!("lab={}&data=own&data.id=a&x=h", lab.id));
    let places = visited(&links.each_ref().map(String::as_str));
    for lab in LABS {
        assert_eq!(run(&places.in_lab(lab, &Scene::default(), |_| false).link()).complaint(), "");
    }
}

#[test]
fn each_sheet_and_data_set_keeps_its_own_answers_also_over_a_reload() {
    let first = "data=own&data.id=a&sheet=One&x=h&decimal.comma=h&kernel.bw=2";
    let second = "data=own&data.id=a&sheet=Two&skip-bad=true";
    let mut places = Places::default();
    places.restore(&visited(&[first, second, "data=own&data.id=b&header=false", "data=nile"]).stored());
    let example = Scene::parse("data=nile&x=year");
    assert_scene(&places.on_data(&example, "a"), second);
    assert_scene(&places.on_sheet(&Scene::parse(second), "a", "One"), first);
    assert_scene(&places.on_sheet(&Scene::parse(first), "a", "Three"), "data=own&data.id=a&sheet=Three");
    places.forget_data("a");
    assert!(!places.stored().contains("data.id=a"));
}

#[test]
fn data_that_stand_in_keep_the_columns_and_priors() {
    let shared =
        Scene::parse("lab=laplace&data=own&data.id=a&sheet=S&separator=tab&mu.prior=normal(1,2)&edits=drop(0)");
    let [same, saved_otherwise] = shared.stating(&changes("x=h")).on_same_table("b");
    assert_scene(&same, "lab=laplace&data=own&data.id=b&sheet=S&separator=tab&mu.prior=normal(1,2)&x=h");
    assert_scene(&saved_otherwise, "lab=laplace&data=own&data.id=b&mu.prior=normal(1,2)&x=h");
}

#[test]
fn dropped_points_are_shared_without_the_data_and_other_edits_are_not() {
    let shared = |edits: &str| Scene::parse(&format!("data=own&data.id=a&edits={edits}")).to_share(false);
    assert_eq!(shared("drop(3)").on_same_table("a")[0].text("edits"), Some("drop(3)"));
    assert_eq!(shared("drop(3);add(58)").text("edits"), None);
}

#[test]
fn another_seed_keeps_the_edits_of_given_data() {
    let scene = Scene::parse("data=nile&edits=move(3,9)");
    assert_scene(&scene.changed(changes("seed=2"), &[]), "data=nile&edits=move(3,9)&seed=2");
}

#[test]
fn a_correction_keeps_the_settings_of_the_other_labs() {
    let mut places = visited(&["data=own&data.id=a&x=h&kernel.bw=2", "lab=laplace&data=own&data.id=a&x=h"]);
    places.follow_correction("a", "b", &estimator_lab::data::Revision::default());
    places.note(&Scene::parse("lab=laplace&data=own&data.id=b&x=h"), &[]);
    assert_scene(&places.in_lab(&density::LAB, &Scene::default(), |_| true), "data=own&data.id=b&x=h&kernel.bw=2");
}

#[test]
fn a_result_belongs_to_the_scene_however_that_is_spelled_or_shown() {
    let computed = |link: &str| Scene::parse(link).to_compute();
    assert_eq!(computed("n=200&mode=present&lang=zh&view.density.y=0,1"), computed("v=1&lab=density"));
    assert_ne!(computed("view.x=0,1"), computed(""));
    assert_eq!((computed("lesson=all"), computed("lesson=smoothing")), (None, None));
}

#[test]
fn an_answer_holds_for_its_own_column_only() {
    let table = "income;height;note\n1,250;1.725;1\n2,500;1.650;x\n3,750;1.810;3\n4,125;1.5;4";
    let answered =
        |link: &str, table: &str| Scene::parse(link).with(paste(link, table).error.unwrap().fixes.remove(0).changes);
    let note = answered("x=note", table);
    assert_eq!(paste(&note.link(), table).number("data.n"), 3.0);
    let other_column = paste(&note.changed(changes("x=height"), &[]).link(), &table.replace("1.650", "tall"));
    assert_eq!(other_column.code(), "bad-cell");

    let table = "income;height\n1,250;1.725\n2,500;1.650\n3,750;1.810";
    let income = answered("x=income", table);
    assert_eq!(paste(&income.link(), table).number("data.mean"), 2.5);
    assert_near(paste(&income.changed(changes("x=height"), &[]).link(), table).number("data.mean"), 1.7283, 1e-4);
}

#[test]
fn a_sheet_s_name_may_end_in_a_space() {
    let sheet = |name: &str, text: &str| Sheet { name: name.to_owned(), text: text.to_owned(), ..Sheet::default() };
    let workbook = Document { sheets: vec![sheet("Data", "1\n2\n6"), sheet("Data ", "10\n20\n60")] };
    let mean = |link: &str| native::run(link, Some(workbook.clone())).number("data.mean");
    assert_eq!((mean("sheet=Data"), mean("sheet=Data%20")), (3.0, 30.0));
}

#[test]
fn a_correction_keeps_most_of_the_text() {
    let text = |text: &str| Document::from_text(text.to_owned()).unwrap();
    assert!(text("a,b\n1,20\n3,4\n5,6").is_correction_of(&text("a,b\n1,2o\n3,4\n5,6")));
    assert!(text("x 1 2 3 9 4 5 6 7 8").is_correction_of(&text("x 1 2 3 4 5 6 7 8")));
    assert!(!text("rating 5 4 4 3 1 2 3 5 2 3").is_correction_of(&text("score 1 2 3 4 5 3 2 4 3 3")));
    assert!(!text("a,b\n7,8\n9,10").is_correction_of(&text("a,b\n1,2\n3,4\n5,6")));
}

#[test]
fn settings_are_read_as_people_type_them() {
    let same = |typed: &str, usual: &str| assert_eq!(run(typed).values, run(usual).values, "{typed}");
    let classical = |tau: &str| format!("lab=quantile&show=classical&tau={tau}");
    same(&classical("0,9"), &classical("0.9"));
    same(&classical("0,25;0,75"), &classical("0.25，0.75"));
    let sweep = |values: &str| run(&format!("study=true&study.reps=2&study.sweep=kernel.bw&study.values={values}"));
    assert_eq!(sweep("Plug-in，0.5").number("kernel.bw@Plug-in"), sweep("plugin").number("kernel.bw@plugin"));
    assert_eq!(run("n=1,000").code(), "bad-setting");
}

#[test]
fn given_data_open_on_the_spline_and_generated_ones_as_the_lab_does() {
    let shown = |scene: &Scene| ["show", "deriv"].map(|key| scene.text(key).unwrap_or_default().to_owned());
    let opening = Scene::opening(LABS[0]);
    let own = opening.on_source(Source::Own).naming_data("a");
    assert_eq!(shown(&own), ["spline", ""]);
    assert_eq!(shown(&own.on_source(Source::Generated)), shown(&opening));
    assert_eq!(shown(&Scene::parse("data=nile&show=binned").on_source(Source::Own)), ["binned", ""]);
}
