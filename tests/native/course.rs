//! Lessons that users write: their files, their questions, and each student's own sample.

use estimator_lab::data::{Document, Sheet, Supplied, packing};
use estimator_lab::engine::{Grader, native};
use estimator_lab::scene::lesson::{Ask, AskKind, Homework, Lesson, Step, Verdict};
use estimator_lab::scene::{PageKey, Scene};
use estimator_lab::stats::numeric::logspace;
use estimator_lab::text::Catalogue;

use crate::support::*;

/// Never regenerate the fixtures: they stand for what users have stored.
fn pinned() -> Lesson {
    Lesson::read(&read("tests/fixtures/lesson-v1.json")).unwrap()
}

fn fault(text: &str) -> String {
    Catalogue::english().say(&Lesson::read(text).unwrap_err().message)
}

#[test]
fn a_version_1_lesson_opens_whole_from_its_file_and_its_link() {
    let link = Scene::parse(read("tests/fixtures/lesson-v1.link").trim());
    let mut lesson = Lesson::read(&packing::unpack(link.page(PageKey::LessonFile)).unwrap()).unwrap();
    assert_eq!(lesson, pinned());
    assert_eq!(Lesson::read(&lesson.write()).unwrap(), lesson);
    assert_eq!(lesson.title.in_language("en"), "身高 <b>与</b> 带宽");
    let kinds: Vec<AskKind> = lesson.steps.iter().map(|step| step.ask.as_ref().unwrap().kind).collect();
    assert_eq!(kinds, [AskKind::Number, AskKind::Eye, AskKind::Choice, AskKind::Text]);

    let data = lesson.unload();
    let first = lesson.scene("id", 1, "").unwrap();
    assert_eq!(first.own_data(), Some(data[0].id.as_str()));
    assert_eq!(first.pins()[0].name, "narrow");
    assert_eq!(paste(&first.link(), &data[0].document.sheets[0].text).number("data.n"), 40.0);
}

#[test]
fn version_1_answers_open_whole() {
    let homework: Homework = serde_json::from_str(&read("tests/fixtures/answers-v1.json")).unwrap();
    let verdicts: Vec<_> = homework.answers.values().map(|answer| answer.verdict).collect();
    let near = Verdict::Near { error: 0.06, best: 0.4, least: 0.003 };
    assert_eq!(verdicts, [Some(Verdict::Right), Some(near), Some(Verdict::Wrong), None]);
    assert_eq!((homework.name.as_str(), homework.answers[&4].text.as_str()), ("李", "因为"));
}

#[test]
fn a_title_and_a_step_in_one_language_are_enough() {
    let text = r#"{"steps": [{"link": "https://example.org/lab/#n=50", "question": {"de": "Wie?"}}], "title": {"de": "Kurz"}}"#;
    assert!(Lesson::is_one(text) && !Lesson::is_one("steps,question\n1,2"));
    assert_eq!(run(&Lesson::read(text).unwrap().scene("id", 1, "").unwrap().link()).number("data.n"), 50.0);
}

#[test]
fn a_faulty_lesson_names_its_fault() {
    let sound = read("tests/fixtures/lesson-v1.json");
    for (from, to, said) in [
        ("\"title\"", "\"titel\"", "titel"),
        ("\"personal\": true,", "\"personal\": true", "line 7"),
        ("lesson\": 1", "lesson\": 2", "format 2"),
        ("n=100", "n=many", "Step 2 of the lesson has a fault. Sample size"),
        ("\"right\": 2", "\"right\": 3", "Step 3 of the lesson has a fault. A choice"),
        ("\"setting\": \"kernel.bw\"", "\"setting\": \"law\"", "a slider"),
        ("data.id=0", "data.id=9", "Its data are missing"),
    ] {
        let fault = fault(&sound.replacen(from, to, 1));
        assert!(fault.contains(said), "{fault}");
    }
    assert!(fault(r#"{"title": {}, "steps": []}"#).contains("0 steps"));
}

#[test]
fn a_name_gives_the_same_sample_however_it_is_typed_and_another_name_another() {
    let lesson = pinned();
    let table = &lesson.data.values().next().unwrap().sheets[0].text;
    let mean = |step: usize, name: &str| {
        let link = lesson.scene("id", step, name).unwrap().link();
        if step == 1 { paste(&link, table) } else { run(&link) }.number("data.mean")
    };
    for step in [1, 2] {
        assert_eq!(mean(step, "Student One"), mean(step, " student  one"));
        assert!(mean(step, "Student One") != mean(step, "Student Two") && mean(step, "Student One") != mean(step, ""));
    }
    // FNV-1a of "a" ends in these 32 bits. Marked homework depends on it.
    assert_eq!(lesson.scene("id", 2, "A").unwrap().text("seed"), Some((0x8601_ec8c_u32 + 1).to_string().as_str()));
}

#[test]
fn a_subsample_thins_rows_and_counts_alike_after_the_transform() {
    let rows = column(&(0..2000).map(f64::from).collect::<Vec<_>>());
    assert_near(paste("subsample=0.5&show=kernel", &rows).number("data.n"), 1000.0, 80.0);
    assert_near(
        paste("subsample=0.5&lab=laplace&x=x&weight=w", "x,w\n1,700\n2,600\n4,700\n").number("data.n"),
        1000.0,
        80.0,
    );
    let rising = column(&(0..200).map(|row| f64::from(row) + 0.01 * f64::from(row % 7)).collect::<Vec<_>>());
    assert_near(paste("subsample=0.3&transform=diff&show=kernel", &rising).number("data.mean"), 1.0, 0.02);
}

#[test]
fn only_the_sheets_that_the_steps_use_travel() {
    let sheet = |name: &str| Sheet { name: name.to_owned(), text: "x\n1\n2\n4\n".to_owned(), ..Sheet::default() };
    let own = Supplied::new(Document { sheets: vec![sheet("marks"), sheet("heights")] });
    let mut lesson = Lesson::beginning_with(Step::of(&Scene::parse("sheet=heights").naming_data(&own.id)));
    assert_eq!(lesson.data_ids(), [own.id.as_str()]);
    lesson.enclose(&own);
    assert!(lesson.check().is_ok() && !lesson.write().contains("marks"));
}

#[test]
fn a_number_is_judged_against_the_result() {
    let ask = Ask { value: "data.mean".to_owned(), ..Ask::of_kind(AskKind::Number) };
    let report = paste("show=kernel", "x\n1\n2\n3\n4\n");
    let judged = |typed: &str| ask.judge_number(typed, ask.value_in(&report).unwrap()).ok();
    let (right, wrong) = (Some(Verdict::Right), Some(Verdict::Wrong));
    assert_eq!(
        ["2.5", "2,54", "2.6", "-2.5", "two", "", "NaN"].map(judged),
        [right, right, wrong, wrong, None, None, None]
    );
}

#[test]
fn the_best_place_of_a_slider_is_as_good_as_a_fine_search() {
    let step = &pinned().steps[1];
    let scene = step.scene().to_compute().unwrap();
    let report = run(&scene.link());
    let client = native::client();
    let marker = Grader::new(&client, Vec::new());
    let judge = |answer: &str| native::block_on(marker.verdict(step.ask.as_ref().unwrap(), answer, &scene));
    assert!(judge("best").is_err() && judge("plugin").is_err());
    let verdict = judge("0.05").unwrap();
    let Some(Verdict::Near { error, least, .. }) = verdict else { panic!("{verdict:?}") };
    let errors = logspace(0.02, 3.0, 200)
        .into_iter()
        .map(|h| run(&format!("{}&kernel.bw={h}", scene.link())).number("kernel.ise"));
    assert_near(least / errors.fold(f64::INFINITY, f64::min), 1.0, 0.01);
    assert_eq!(error, report.number("kernel.ise"));
}
