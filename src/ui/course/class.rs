//! The answers of a class, as a table of students by questions.

use std::cell::RefCell;
use std::sync::Arc;

use estimator_lab::engine::{Gradebook, Grader, Student};
use estimator_lab::msg;
use estimator_lab::scene::lesson::{Lesson, Verdict};
use estimator_lab::scene::{PageKey, Scene};
use estimator_lab::text::{Message, Note, opening, write_number};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::app_state::AppState;
use crate::ui::class_files::AnswersFiles;
use crate::ui::data_panel::file_button;
use crate::ui::files;
use crate::ui::host::client;
use crate::ui::lessons::title_of;
use crate::ui::widgets::{button, dynamic, effect, group, paragraph, progress_bar, when};
use crate::ui::words::{catalogue, language, said, say, t};

thread_local! {
    /// The last table and what it was made from, so that coming back from a student's scene takes no time.
    static MARKED: RefCell<Option<(Arc<Lesson>, AnswersFiles, Gradebook)>> = const { RefCell::new(None) };
}

/// `goes_on` is given the share that is done. `None` if it said no.
async fn marked(
    app: AppState,
    lesson: Arc<Lesson>,
    pile: AnswersFiles,
    goes_on: impl Fn(f64) -> bool,
) -> Option<Gradebook> {
    let is_known = |(own, from, _): &(Arc<Lesson>, AnswersFiles, Gradebook)| {
        *own == lesson && Arc::ptr_eq(&from.files, &pile.files)
    };
    if let Some((.., book)) = MARKED.with_borrow(Clone::clone).filter(is_known) {
        return Some(book);
    }
    let marker = Grader::new(client(), app.store.of_lesson(&lesson).await);
    let mut book = Gradebook::new(&lesson, &pile.files, untrack(language));
    let count = book.students.len() as f64;
    for (done, student) in book.students.iter_mut().enumerate() {
        if !goes_on(done as f64 / count) {
            return None;
        }
        student.mark(&lesson, &marker).await;
    }
    MARKED.set(Some((lesson, pile, book.clone())));
    Some(book)
}

fn cell(app: AppState, lesson: &Lesson, student: &Student, number: usize) -> AnyView {
    let Some(answer) = student.homework.answers.get(&number) else { return view! { <td>"–"</td> }.into_any() };
    let given = say(&lesson.steps[number - 1].worded(answer, language()));
    let fault = student.faults.get(&number).map(|fault| fault.message.clone());
    let (class, sign) = match answer.verdict {
        Some(Verdict::Wrong) => ("wrong", "✗".to_owned()),
        Some(verdict) if verdict.score() == 1.0 => ("right", "✓".to_owned()),
        Some(verdict) => ("", format!("{:.0}%", 100.0 * verdict.score())),
        None if fault.is_some() => ("wrong", "?".to_owned()),
        None => ("", String::new()),
    };
    let said = fault.or(answer.judgement()).map_or(given.clone(), |verdict| format!("{given}\n{}", say(&verdict)));
    let scene = Scene::parse(&answer.link).by_itself().in_language_of(&app.scene.now());
    let shown = if class.is_empty() && sign.is_empty() { given } else { opening(&given) };
    view! { <td class=class><a href=format!("#{}", scene.link()) title=said><b>{sign}</b>" "{shown}</a></td> }
        .into_any()
}

fn row(app: AppState, lesson: &Lesson, book: &Gradebook, student: &Student) -> AnyView {
    let sample = if lesson.personal { student.homework.sample.as_ref() } else { None };
    let has_namesake = book.students.iter().filter(|other| other.name() == student.name()).count() > 1;
    let remarks = [
        has_namesake.then(|| Message::verbatim(&student.file)),
        sample.map(|name| msg!("ui.sample-of", name.as_str())),
        (student.unplaced > 0).then(|| msg!("ui.unplaced", student.unplaced)),
    ];
    let remarks = Message::list(remarks.into_iter().flatten()).map(|remarks| paragraph("help", said(remarks)));
    let cells = lesson.questions().into_iter().map(|number| cell(app, lesson, student, number)).collect_view();
    view! { <tr><th scope="row">{student.name().to_owned()}{remarks}</th><td>{write_number(student.total())}</td>{cells}</tr> }.into_any()
}

fn table(app: AppState, lesson: &Lesson, book: &Gradebook) -> AnyView {
    let heading = |number: usize| {
        let question = lesson.steps[number - 1].question.in_language(language());
        view! { <th scope="col">{format!("{number}. {question}")}</th> }
    };
    view! {
        <div class="card gradebook" role="region" tabindex="0" aria-label=t("ui.class")>
            <table>
                <thead><tr><th scope="col">{t("ui.student")}</th><th scope="col">{t("ui.total")}</th>{lesson.questions().into_iter().map(heading).collect_view()}</tr></thead>
                <tbody>{book.students.iter().map(|student| row(app, lesson, book, student)).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn left_out((file, why): &(String, Note)) -> AnyView {
    paragraph("note", said(msg!("ui.file-left-out", file.as_str(), why.message.clone())))
}

pub fn screen(app: AppState) -> AnyView {
    let AppState { scene, lessons, class, intake, .. } = app;
    let lesson = Memo::new(move |_| lessons.position().map(|at| at.lesson));
    let pile = move || Some(class.pile.get()).filter(|pile| pile.lesson == scene.page(PageKey::Lesson));
    let book = RwSignal::new(None::<Gradebook>);
    let done = RwSignal::new(0.0);
    // Each marking has its number, and gives up when a later one has begun.
    let markings = StoredValue::new(0);
    effect(move || {
        markings.update_value(|count| *count += 1);
        book.set(None);
        let (lesson, pile, own) = (lesson.get()?, pile()?, markings.get_value());
        let goes_on = move |share: f64| markings.try_get_value() == Some(own) && done.try_set(share).is_none();
        spawn_local(async move {
            if let Some(all) = marked(app, lesson, pile, goes_on).await
                && goes_on(1.0)
            {
                book.set(Some(all));
            }
        });
        Some(())
    });
    let csv = move || Some(book.get()?.csv(&*lesson.get()?, &catalogue(), language()));
    let is_empty = move || book.with(|book| book.as_ref().is_none_or(|book| book.students.is_empty()));
    let buttons = [
        button("save-gradebook")
            .class("primary")
            .disabled(is_empty)
            .on(move || _ = csv().map(|text| files::save_csv("class", &text))),
        file_button(intake),
        button("clear-class").disabled(move || pile().is_none()).on(move || class.pile.set(AnswersFiles::default())),
    ];
    let count = move || book.with(|book| Some(say(&msg!("ui.students", book.as_ref()?.students.len()))));
    let content = move || {
        let (book, lesson) = (book.get()?, lesson.get()?);
        let table = (!book.students.is_empty()).then(|| table(app, &lesson, &book));
        Some(group("controls", book.left_out.iter().map(left_out).chain(table)))
    };
    view! {
        <main class="class" tabindex="-1">
            <h2>{move || lesson.get().map(|lesson| title_of(&lesson))}</h2>
            {lessons.failure()}
            {paragraph("", t("ui.class.about"))}
            {group("buttons", buttons)}
            {when(move || pile().is_some() && book.with(Option::is_none), move || progress_bar(done.into()))}
            <p class="help" role="status">{count}</p>
            {dynamic(move || content().into_any())}
        </main>
    }
    .into_any()
}
