//! The catalogues and the lessons: nothing is missing, in either language.

use std::collections::BTreeSet;

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::labs::LABS;
use estimator_lab::scene::Scene;
use estimator_lab::setting::Kind;
use estimator_lab::text::{Arg, Catalogue, Message};

use crate::support::*;

fn keys_in(message: &Message, keys: &mut BTreeSet<String>) {
    keys.insert(message.key.clone());
    for arg in &message.args {
        if let Arg::Message(inner) = arg {
            keys_in(inner, keys);
        }
    }
}

#[track_caller]
fn assert_worded(keys: impl IntoIterator<Item = String>) {
    let words = Catalogue::english();
    let keys: Vec<String> = keys.into_iter().collect();
    let missing: Vec<&String> = keys.iter().filter(|key| words.get(key).is_none()).collect();
    assert!(!keys.is_empty() && missing.is_empty(), "{missing:?}");
}

#[test]
fn chinese_has_every_message_with_the_same_arguments() {
    let outline = |words: Catalogue| {
        let slots = |text: &str| {
            (0..10)
                .filter(|slot| ["}", "|"].iter().any(|end| text.contains(&format!("{{{slot}{end}"))))
                .collect::<Vec<_>>()
        };
        words.0.iter().map(|(key, text)| (key.clone(), slots(text))).collect::<BTreeSet<_>>()
    };
    let english = outline(Catalogue::english());
    let chinese = outline(serde_json::from_str(&read("assets/languages/zh.json")).unwrap());
    assert_eq!(english.symmetric_difference(&chinese).collect::<Vec<_>>(), Vec::<&(String, Vec<i32>)>::new());
}

#[test]
fn every_key_in_the_source_is_worded() {
    let sources: String = files_in(&path("src")).iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let code: String = sources.split_whitespace().collect();
    let after = |opening: &str, prefix: &str| -> Vec<String> {
        code.split(opening)
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .filter(|key| !key.is_empty())
            .map(|key| format!("{prefix}{key}"))
            .collect()
    };
    let by_prefix = ["ui.", "series.", "axis.", "fix."].map(|prefix| after(&format!("\"{prefix}"), prefix));
    let all = [after("msg!(\"", ""), after("note!(\"", "note."), after("button(\"", "ui.")]
        .into_iter()
        .chain(by_prefix)
        .flatten();
    assert_worded(all.filter(|key| !key.contains('{')));
}

#[test]
fn every_setting_estimator_and_example_is_worded() {
    let mut keys: BTreeSet<String> = EXAMPLES
        .iter()
        .flat_map(|example| ["example", "credit"].map(|kind| format!("{kind}.{}", example.id)))
        .collect();
    for lab in LABS {
        for setting in lab.all_settings() {
            keys.extend(["setting", "help"].map(|kind| format!("{kind}.{}", setting.key)));
            let is_named = |word: &&str| word.len() > 1 && !["data", "empirical.past"].contains(&setting.key);
            keys.extend(setting.words().filter(is_named).map(|word| format!("word.{word}")));
            for family in if let Kind::Family(families) = setting.kind { families } else { &[] } {
                keys.extend(
                    family
                        .parameters
                        .iter()
                        .map(|parameter| format!("parameter.{}", parameter.name))
                        .chain([format!("family.{}", family.name)]),
                );
            }
        }
        keys.extend(
            lab.estimators
                .iter()
                .flat_map(|estimator| ["estimator", "about"].map(|kind| format!("{kind}.{}", estimator.id))),
        );
        keys.insert(format!("intro.{}", lab.id));
        keys.extend(lab.presets.iter().map(|preset| format!("preset.{}", preset.name)));
        for measure in lab.all_measures() {
            keys_in(&measure.name(lab.id), &mut keys);
        }
        let formulas = read("assets/formulas.tex");
        assert!(lab.estimators.iter().all(|estimator| formulas.contains(&format!("{}: ", estimator.id))));
    }
    assert_worded(keys);
}

#[test]
fn every_lesson_step_runs_in_words_with_the_figures_and_controls_that_it_names() {
    let mut keys = BTreeSet::new();
    let lessons = lessons();
    let steps = || lessons.iter().flat_map(|lesson| &lesson.steps);
    for lesson in &lessons {
        // One language is enough, but a translation must be whole.
        let options = lesson.steps.iter().flat_map(|step| &step.ask).flat_map(|ask| &ask.options);
        let texts = lesson.steps.iter().flat_map(|step| [&step.question, &step.notice, &step.printed]).chain(options);
        assert!(texts.filter(|text| !text.0.is_empty()).all(|text| text.0.keys().eq(lesson.title.0.keys())));
    }
    for link in steps().map(|step| step.link.as_str()).chain(LABS.map(|lab| lab.opening)).chain([
        "lab=inverse&data=nile&show=bregman,tikhonov,kernel",
        "show=spline,histogram&between=0,1&p=0.5",
        "lab=quantile&data=penguins&y=body_mass_g&x=poly(bill_depth_mm,2),sex&tau=0.3,0.7&predict=sex:male&draws=50",
    ]) {
        let scene = Scene::parse(&format!("{link}&study.reps=3"));
        let report = run_with_figures(&scene.link());
        let settings = scene.settings().unwrap();
        assert_eq!(report.complaint(), "", "{link}");
        for name in scene.text("figure").into_iter().flat_map(|names| names.split(',')) {
            assert!(report.figures.iter().any(|figure| figure.id.starts_with(name)), "{name} in {link}");
        }
        for key in scene
            .text("controls")
            .into_iter()
            .flat_map(|keys| keys.split(','))
            .filter(|key| !["sample", "data"].contains(key))
        {
            assert!(settings.has_effect(settings.lab.setting(key).unwrap()), "{key} in {link}");
        }
        for figure in &report.figures {
            let labels = figure.marks.iter().filter_map(|mark| mark.label.as_ref());
            labels
                .chain([&figure.title, &figure.x.label, &figure.y.label, &figure.caption])
                .for_each(|message| keys_in(message, &mut keys));
        }
        report.tables.iter().flat_map(|table| &table.columns).for_each(|column| keys_in(&column.heading, &mut keys));
        for table in &report.tables {
            let of_numbers = table.columns.iter().enumerate().filter(|&(place, _)| table.holds_numbers(place));
            keys.extend(of_numbers.map(|(_, column)| column.meaning.clone()));
        }
        keys.extend(report.tables.iter().map(|table| format!("table.{}", table.id)));
    }
    assert_worded(keys);
}
