//! Whose answers are whose, what they are checked on, and how they come back to the lecturer.

use estimator_lab::engine::{AnswersFile, Gradebook, Grader, native};
use estimator_lab::scene::Scene;
use estimator_lab::scene::lesson::{Answer, HandedIn, Homework, Lesson, QuestionMatching, Verdict};
use estimator_lab::text::Catalogue;

use crate::support::*;

fn pinned_lesson() -> Lesson {
    Lesson::read(&read("tests/fixtures/lesson-v1.json")).unwrap()
}

fn pinned_answers() -> Homework {
    serde_json::from_str(&read("tests/fixtures/answers-v1.json")).unwrap()
}

fn marked(mut lesson: Lesson, files: &[AnswersFile]) -> (Gradebook, String) {
    let client = native::client();
    let marker = Grader::new(&client, lesson.unload());
    let mut book = Gradebook::new(&lesson, files, "en");
    for student in &mut book.students {
        native::block_on(student.mark(&lesson, &marker));
    }
    let csv = book.csv(&lesson, &Catalogue::english(), "en");
    (book, csv)
}

#[test]
fn a_completed_name_keeps_its_sample_and_another_student_starts_afresh() {
    for (first, next, is_same) in [
        ("Ann", "Ann Lee", true),
        ("Lee", "ann lee", true),
        ("Li Na", "Li Nan", false),
        ("王伟", "王伟明", false),
        ("Ann Lee", "Ann", false),
        ("李", "李明", true),
        ("Ann", "Anna", false),
        ("Ann Lee", "Bo Lee", false),
        ("Ann", "", false),
    ] {
        let own = Homework { name: first.to_owned(), ..pinned_answers() };
        let mut homework = own.clone();
        homework.sign(next.to_owned());
        assert_eq!([homework.answers == own.answers, homework.sample_name() == first], [is_same; 2], "{next}");
        homework.sign(first.to_owned());
        assert_eq!(homework, own);
    }
    let mut homework = Homework { name: "Jhon".to_owned(), ..pinned_answers() };
    homework.sign("John".to_owned());
    homework.claim();
    assert_eq!((homework.name.as_str(), homework.sample_name(), homework.answers.len()), ("John", "Jhon", 4));
}

#[test]
fn answers_follow_their_questions_into_a_changed_lesson() {
    let earlier = pinned_lesson();
    let mut later = earlier.clone();
    later.steps[0].link += "&subsample=0.5";
    later.steps[1].question.set("zh", "改写的问题");
    later.steps[2].ask.as_mut().unwrap().options.swap(0, 1);
    later.steps.rotate_right(1);
    let answers = QuestionMatching::between(&earlier, &later).unwrap().carry(&pinned_answers()).answers;
    let texts: Vec<&str> = answers.values().map(|answer| answer.text.as_str()).collect();
    assert_eq!(texts, ["因为", "170", "0.05", "2"]);
    assert_eq!(
        [2, 3, 4].map(|step| answers[&step].verdict),
        [None, pinned_answers().answers[&2].verdict, Some(Verdict::Right)]
    );
    let mut next_week = earlier.clone();
    next_week.title.set("zh", "体重");
    next_week.steps[0].link = next_week.steps[0].link.replace("0123", "4567");
    assert!(QuestionMatching::between(&earlier, &next_week).is_none());
    assert!(lessons().iter().all(|other| QuestionMatching::between(&earlier, other).is_none()));
}

#[test]
fn a_question_is_checked_on_the_student_s_own_sample_and_at_the_settings_that_it_names() {
    let lesson = pinned_lesson();
    let own = lesson.scene("id", 1, "Ann").unwrap();
    let on_all_rows = Scene::parse(&format!("{}&subsample=none&seed=1", own.link()));
    assert!(lesson.asked_on(1, "Ann", &on_all_rows).unwrap().computes_as(&own));
    let coin = Lesson::read(&read("assets/lessons/03-first-posterior.json")).unwrap();
    assert_eq!(coin.asked_on(2, "", &Scene::parse("lab=laplace&first=7")).unwrap().text("first"), Some("100"));
    assert_eq!(coin.asked_on(3, "", &Scene::parse("lab=laplace&first=7")).unwrap().text("first"), Some("7"));
}

#[test]
fn a_lesson_that_cannot_be_answered_is_found_out() {
    let fault = |change: fn(&mut Lesson)| {
        let mut lesson = pinned_lesson();
        change(&mut lesson);
        let client = native::client();
        let fault = native::block_on(Grader::new(&client, lesson.unload()).rehearse(&lesson)).err();
        fault.map(|fault| Catalogue::english().say(&fault.message)).unwrap_or_default()
    };
    assert_eq!(fault(|_| {}), "");
    assert!(fault(|lesson| lesson.steps[1].link += "&controls=n").contains("not among"));
    assert!(fault(|lesson| lesson.steps[0].ask.as_mut().unwrap().value = "poly.ise".to_owned()).contains("Step 1"));
    let client = native::client();
    for lesson in lessons().iter().filter(|lesson| lesson.asks()) {
        native::block_on(Grader::new(&client, Vec::new()).rehearse(lesson)).unwrap();
    }
}

/// Never regenerate the fixture: it stands for what students have handed in.
#[test]
fn a_version_1_answers_file_is_marked_afresh() {
    let file = HandedIn::read(&read("tests/fixtures/handed-in-v1.json")).unwrap();
    assert_eq!(HandedIn::read(&file.write()).unwrap(), file);
    let (book, csv) = marked(pinned_lesson(), &[("a.json".to_owned(), Ok(file.clone()))]);
    let verdicts = |homework: &Homework| {
        homework.answers.values().map(|answer| answer.verdict.map(Verdict::score)).collect::<Vec<_>>()
    };
    assert_eq!(
        (book.students[0].name(), verdicts(&book.students[0].homework)),
        ("Student One", verdicts(&file.student))
    );
    assert!(csv.starts_with("Student,File,Total,Score 1,Answer 1,") && csv.contains("'=1+1"), "{csv}");
}

#[test]
fn a_faulty_repeated_or_foreign_file_is_named_and_harms_no_other() {
    let lesson = pinned_lesson();
    let file = |name: &str, changed: u64, choice: &str| {
        let answer = Answer { text: choice.to_owned(), link: String::new(), verdict: Some(Verdict::Right) };
        let homework =
            Homework { name: name.to_owned(), changed, answers: [(3, answer)].into(), ..Homework::default() };
        HandedIn::new(&lesson, &homework).write()
    };
    let foreign = HandedIn::new(&lessons()[0], &pinned_answers()).write();
    let texts = [
        file("Ann", 2, "2"),
        file("ann", 1, "1"),
        file("Bo", 1, "1"),
        foreign,
        "x,y".to_owned(),
        file("Cy", 1, "1")[..99].to_owned(),
    ];
    let files: Vec<AnswersFile> =
        (0..).zip(&texts).map(|(place, text)| (format!("{place}"), HandedIn::read(text))).collect();
    let (book, _) = marked(lesson.clone(), &files);
    assert_eq!(
        book.students.iter().map(|student| (student.name(), student.total())).collect::<Vec<_>>(),
        [("Ann", 1.0), ("Bo", 0.0)]
    );
    assert_eq!(book.left_out.iter().map(|(file, _)| file.as_str()).collect::<Vec<_>>(), ["3", "4", "5", "1"]);
}
