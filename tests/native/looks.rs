//! What a link does to a figure for a report or a lesson: its looks, its pins, and the hidden truth.

use estimator_lab::figure::{Figure, Mark, Role, Shape, Theme, export};
use estimator_lab::report::Table;
use estimator_lab::scene::{Looks, Pin, Scene};
use estimator_lab::setting::Export;
use estimator_lab::text::{Catalogue, Change, Message};

use crate::support::*;

fn styled(link: &str) -> Vec<Figure> {
    run_with_figures(link).figures.iter().map(|figure| Looks::of(&Scene::parse(link)).apply_to(figure)).collect()
}

fn svg(link: &str, figure: &Figure) -> String {
    let size = Looks::of(&Scene::parse(link)).size(&figure.id);
    export::svg(figure, own_scales(figure), size, Theme::PRINTED, &Catalogue::english())
}

fn after(scene: &Scene, changes: &str) -> Scene {
    scene.changed(Scene::parse(changes).entries().to_vec(), &[])
}

fn pinned(scene: &Scene) -> Scene {
    scene.changed(scene.pin_toggle().into_iter().collect(), &[])
}

#[test]
fn words_marks_and_size_come_from_the_link_and_stay_text() {
    let link = "show=kernel,poly&look.density.title=<A> %26 {0}&look.density.x.label=cm&look.density.name.kernel=Mine\
        &look.density.hide.poly=true&look.density.width=500&look.density.height=1e9";
    let svg = svg(link, &styled(link)[0]);
    assert!(["&lt;A&gt; &amp; {0}", "cm", "Mine", r#"width="500" height="560""#].iter().all(|part| svg.contains(part)));
    assert!(!svg.contains("Local polynomial") && !svg.contains("Kernel"));
}

#[test]
fn every_figure_can_be_drawn_on_logarithmic_axes_and_has_distinct_series() {
    for lab in
        ["show=kernel,spline", "lab=inverse&problem=blur", "lab=laplace&show=exact,walk", "lab=quantile&tau=0.2,0.8"]
    {
        for plain in run_with_figures(lab).figures {
            let link = format!("look.{0}.x.log=true&look.{0}.y.log=true", plain.id);
            let figure = Looks::of(&Scene::parse(&link)).apply_to(&plain);
            assert_eq!(figure.y.log, plain.y.range.high > 0.0, "{}", plain.id);
            assert!(
                !svg(&link, &figure).contains("NaN") && figure.y.scale(None).range() == figure.y.range,
                "{}",
                plain.id
            );
            let ids: std::collections::BTreeSet<String> = plain.series().into_iter().map(|series| series.id).collect();
            assert_eq!(ids.len(), plain.series().len());
        }
    }
}

/// The same values, once as a generated sample and once as pasted data, which have no truth to give away.
#[test]
fn a_hidden_truth_leaves_no_mark_and_no_number_that_pasted_data_would_not_have() {
    let labels = |figure: &Figure| {
        figure.marks.iter().map(|mark| (mark.role, mark.label.clone().map(|label| label.key))).collect::<Vec<_>>()
    };
    let outline = |table: &Table| {
        (table.rows.len(), table.columns.iter().map(|column| column.heading.key.clone()).collect::<Vec<_>>())
    };
    for lab in
        ["between=0,1", "law=bimodal(3,0.6,0.4)", "lab=inverse&problem=blur", "lab=laplace", "lab=quantile&tau=0.3,0.7"]
    {
        let generated = format!("{lab}&data=generated");
        let has_truth =
            |figures: &[Figure]| figures.iter().flat_map(|figure| &figure.marks).any(|mark| mark.role == Role::Truth);
        let hidden = styled(&format!("{generated}&truth=hidden"));
        assert!(has_truth(&styled(&generated)) && !has_truth(&hidden), "{lab}");

        let pasted = paste_with_figures(lab, &export(&generated, None, Export::Data));
        for (own, of_pasted) in
            hidden.iter().filter_map(|own| Some((own, pasted.figures.iter().find(|other| other.id == own.id)?)))
        {
            let allowed = labels(of_pasted);
            let extra: Vec<_> = labels(own).into_iter().filter(|mark| !allowed.contains(mark)).collect();
            assert!(extra.is_empty(), "{lab}, {}: {extra:?}", own.id);
        }
        for (table, of_pasted) in run_with_figures(&generated).tables.iter().zip(&pasted.tables) {
            assert_eq!(outline(&table.without_truth()), outline(of_pasted), "{lab}");
        }
    }
}

#[test]
fn pins_stay_where_they_were_through_changes_and_through_the_link() {
    let first = Scene::parse("show=kernel&kernel.bw=0.1");
    let second = after(&pinned(&first), "kernel.bw=0.3");
    let last = after(&after(&pinned(&second), "kernel.bw=1&n=50"), "seed=4");
    let named = last.changed(last.naming_pin(2, "a&b=c").into_iter().collect(), &[]);
    let pins = Scene::parse(&named.to_address().link()).pins();
    assert_eq!([&pins[0].scene, &pins[1].scene], [&first.to_compute().unwrap(), &second.to_compute().unwrap()]);
    assert_eq!(pins[1].name, "a&b=c");
    assert_eq!(Catalogue::english().say(&second.pins()[0].label()), "Bandwidth h = 0.1, pinned");
    assert!(pinned(&pinned(&first)).pins().is_empty());
    assert!(after(&named, "transform=standardise").pins().is_empty());
    let full = (1..=Pin::MOST).fold(first, |scene, step| after(&pinned(&scene), &format!("kernel.bw={step}")));
    assert_eq!(full.pin_toggle(), None::<Change>);
}

#[test]
fn a_pin_that_holds_moved_points_is_not_shared_without_the_data() {
    let scene = after(&pinned(&Scene::parse("data=own&data.id=a&edits=add(73.25)")), "edits=drop(0)");
    assert!(scene.to_share(true).link().contains("73.25") && !scene.to_share(false).link().contains("73.25"));
}

#[test]
fn a_pin_is_labelled_in_the_reader_s_words() {
    let chinese: Catalogue = serde_json::from_str(&read("assets/languages/zh.json")).unwrap();
    for (link, change) in [
        ("show=kernel,poly", "show=kernel"),
        ("show=kernel&kernel.bw=silverman&law=normal(0,1)", "kernel.bw=1&law=uniform(0,1)"),
        ("show=kernel&kernel.shape=uniform&edits=drop(1)", "kernel.shape=biweight&edits="),
    ] {
        let label = chinese.say(&after(&pinned(&Scene::parse(link)), change).pins()[0].label());
        assert!(
            ["kernel", "silverman", "normal", "uniform", "drop"].iter().all(|word| !label.contains(word)),
            "{label}"
        );
    }
}

#[test]
fn a_hidden_truth_takes_a_mixture_s_components_along() {
    let report = run_with_figures("lab=density&law=mixture&show=kernel");
    let styled = Looks::of(&Scene::parse("truth=hidden")).apply_to(&report.figures[0]);
    let is_curve = |mark: &&Mark| matches!(mark.shape, Shape::Line { .. });
    assert!(report.figures[0].marks.iter().filter(is_curve).count() > 3);
    assert_eq!(styled.marks.iter().filter(is_curve).count(), 1);
}

#[test]
fn a_long_title_is_wrapped_whole() {
    let mut figure = run_with_figures("show=kernel").figures.remove(0);
    let words: Vec<String> = (0..30).map(|word| format!("word{word}")).collect();
    figure.title = Message::verbatim(&words.join(" "));
    let svg = export::svg(&figure, own_scales(&figure), export::SIZE, Theme::PRINTED, &Catalogue::english());
    let lines: Vec<&str> = svg.lines().filter(|line| line.contains("word")).collect();
    assert!(lines.len() > 1 && lines.join(" ") == words.join(" "), "{lines:?}");
}
