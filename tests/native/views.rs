//! What stands beneath the main figure, and what a scene leaves out.

use estimator_lab::engine::tabs::{Tab, open_tab, tabs};
use estimator_lab::engine::{Board, Computed};
use estimator_lab::labs::LABS;
use estimator_lab::report::name_of_value;
use estimator_lab::scene::{PageKey, Scene};
use estimator_lab::text::Catalogue;

use crate::support::*;

const PENGUIN_FAN: &str = "lab=quantile&data=penguins&y=body_mass_g&x=flipper_length_mm,species&tau=0.1,0.5,0.9";

struct Page {
    board: Board,
    leading: Vec<String>,
    tabs: Vec<Tab>,
    open: &'static str,
}

fn page(link: &str) -> Page {
    let scene = Scene::parse(link);
    let report = run_with_figures(link);
    assert_eq!(report.complaint(), "", "{link}");
    let mut board = Board::default();
    board.show(Computed { scene: scene.clone(), report });
    let first = board.arranged(scene.page(PageKey::Figure));
    let tabs = tabs(&scene.settings().unwrap(), &board, &first);
    let open = open_tab(&tabs, scene.page(PageKey::View), &first).unwrap().view.id;
    Page { board, leading: first.leading, tabs, open }
}

fn rich_scenes() -> Vec<String> {
    let of_labs = LABS.into_iter().flat_map(|lab| {
        let ids: Vec<&str> = lab.estimators.iter().map(|estimator| estimator.id).collect();
        let all = format!("{}&show={}", lab.opening, ids.join(","));
        let grouped = format!("lab={}&data=penguins&x=bill_length_mm&by=sex", lab.id);
        [lab.paper_scene.to_owned(), format!("{}&study=true&study.reps=3", lab.opening), all, grouped]
    });
    of_labs.chain([format!("{PENGUIN_FAN}&predict=species:Gentoo"), "lab=laplace&model=poisson".to_owned()]).collect()
}

#[test]
fn each_lab_opens_on_the_picture_of_its_subject_over_one_view() {
    let opened = LABS.map(|lab| page(lab.opening)).map(|page| (page.leading.join(","), page.open));
    let expected =
        [("density", "derivative"), ("solution", "spectrum"), ("marginal:mu", "chains"), ("scatter", "chains")];
    assert_eq!(opened, expected.map(|(figure, view)| (figure.to_owned(), view)));
}

#[test]
fn every_figure_is_the_main_one_or_in_one_view_that_suits_it() {
    for link in rich_scenes() {
        let page = page(&link);
        for id in page.board.ids().iter().skip(1) {
            let homes: Vec<&str> =
                page.tabs.iter().filter(|tab| tab.figures.contains(id)).map(|tab| tab.view.id).collect();
            assert!(homes.len() == 1 && homes != ["numbers"], "{id} is in {homes:?} of {link}");
        }
    }
}

#[test]
fn a_figure_that_a_link_names_leads_and_the_main_one_becomes_a_view() {
    let page = page("lab=density&figure=cdf");
    assert_eq!((page.leading, page.open), (vec!["cdf".to_owned()], "main"));
}

#[test]
fn figures_show_only_what_applies() {
    let has = |link: &str, id: &str| page(link).board.find(id).is_some();
    assert!(
        has("lab=inverse&problem=blur", "error-by-k") && !has("lab=inverse&problem=blur&show=tikhonov", "error-by-k")
    );
    let has_bars = |link: &str| {
        let marks = &run_with_figures(link).figures[0].marks;
        marks.iter().any(|mark| matches!(mark.shape, estimator_lab::figure::Shape::Tiles(_)))
    };
    assert!(!has_bars("data=nile") && has_bars("data=nile&bins=12"));
}

#[test]
fn a_fan_has_each_tau_labelled_each_level_drawn_and_its_terms_down() {
    let words = Catalogue::english();
    let report = run_with_figures(&format!("{PENGUIN_FAN}&show=classical"));
    let tags = report.figures[0].marks.iter().filter_map(|mark| Some(words.say(mark.tag.as_ref()?)));
    assert_eq!(tags.collect::<Vec<_>>(), ["τ = 0.1", "τ = 0.5", "τ = 0.9"]);
    let levels = report.figures.iter().filter(|figure| figure.kind() == "level").map(|figure| words.say(&figure.title));
    assert_eq!(levels.collect::<Vec<_>>(), ["species = Adelie", "species = Chinstrap", "species = Gentoo"]);

    let table = report.tables.iter().find(|table| table.across.is_some()).unwrap().pivoted();
    let headings: Vec<String> = table.columns.iter().map(|column| words.say(&column.heading)).collect();
    assert_eq!(headings[2..], ["Statistic", "τ = 0.1", "τ = 0.5", "τ = 0.9"]);
    let slope_row = table.rows.iter().filter(|row| row.cells[1].is_some()).nth(1).unwrap();
    let shown: f64 = words.show(&slope_row.cells[5].clone().unwrap().into()).parse().unwrap();
    assert_near(shown, report.number("classical@0.9.b1"), 0.005);
}

#[test]
fn every_result_has_a_name_in_words_and_no_two_share_one() {
    let words = Catalogue::english();
    for link in rich_scenes() {
        let wording = Scene::parse(&link).settings().unwrap().wording();
        let mut names = std::collections::BTreeMap::new();
        for code in run(&link).values.keys() {
            let name = words.say(&name_of_value(code, wording, &words));
            let has_code =
                name.as_bytes().array_windows().any(|&[dot, next]| dot == b'.' && next.is_ascii_alphabetic());
            assert!(!has_code && !name.contains(['@', '[']), "{code} is {name}");
            assert_eq!(names.insert(name, code.clone()), None, "{code} in {link}");
        }
    }
}
