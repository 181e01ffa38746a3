//! The files that a class has handed in, as a table of students by questions. No verdict in a file is trusted.

use std::collections::BTreeMap;

use super::Grader;
use crate::report::csv::{Csv, number_cell, text_cell};
use crate::scene::Scene;
use crate::scene::lesson::{Answer, HandedIn, Homework, Lesson, QuestionMatching, plain_name};
use crate::text::{Catalogue, Note, Outcome, rounded};
use crate::{msg, note};

/// A file's name, and what it holds.
pub type AnswersFile = (String, Outcome<HandedIn>);

#[derive(Clone, PartialEq)]
pub struct Student {
    pub file: String,
    pub homework: Homework,
    /// How many of their answers are to questions that the lesson no longer has.
    pub unplaced: usize,
    /// Why an answer could not be judged, by step.
    pub faults: BTreeMap<usize, Note>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Gradebook {
    /// The students are sorted by name.
    pub students: Vec<Student>,
    /// The files that are not in the table, each with the reason.
    pub left_out: Vec<(String, Note)>,
}

impl Student {
    /// Whoever gave no name goes by their file.
    pub fn name(&self) -> &str {
        if self.homework.name.is_empty() { &self.file } else { &self.homework.name }
    }

    pub fn total(&self) -> f64 {
        let verdicts = self.homework.answers.values().filter_map(|answer| answer.verdict);
        rounded(verdicts.fold(0.0, |total, verdict| total + verdict.score()), 6)
    }

    pub async fn mark(&mut self, lesson: &Lesson, marker: &Grader<'_>) {
        let sample = self.homework.sample_name().to_owned();
        self.homework.answers.retain(|_, answer| !answer.text.trim().is_empty());
        for (&number, answer) in &mut self.homework.answers {
            let Some(ask) = &lesson.steps[number - 1].ask else { continue };
            let scene = lesson.asked_on(number, &sample, &Scene::parse(&answer.link)).unwrap_or_default();
            let verdict = marker.verdict(ask, &answer.text, &scene).await;
            answer.verdict = verdict.clone().ok().flatten();
            self.faults.extend(verdict.err().map(|fault| (number, fault)));
            if ask.kind.is_numeric() || answer.link.is_empty() {
                answer.link = scene.link();
            }
        }
    }
}

impl Gradebook {
    /// Makes a book in which nobody is marked yet. Of two files of one student, the one with the later answers counts.
    pub fn new(lesson: &Lesson, files: &[AnswersFile], language: &str) -> Self {
        let mut book = Self::default();
        let mut students = Vec::new();
        for (name, file) in files {
            let carried = file.as_ref().map_err(Clone::clone).and_then(|file| {
                let foreign = || note!("damaged-file.other-lesson", file.lesson.title.in_language(language));
                let homework =
                    QuestionMatching::between(&file.lesson, lesson).ok_or_else(foreign)?.carry(&file.student);
                let unplaced = file.student.answers.len() - homework.answers.len();
                Ok(Student { file: name.clone(), homework, unplaced, faults: BTreeMap::new() })
            });
            match carried {
                Ok(student) => students.push(student),
                Err(fault) => book.left_out.push((name.clone(), fault)),
            }
        }
        let identity = |own: &Student| (plain_name(own.name()), own.homework.begun);
        students.sort_by_cached_key(|student| (identity(student), std::cmp::Reverse(student.homework.changed)));
        for student in students {
            match book.students.last().filter(|last| identity(last) == identity(&student)) {
                Some(kept) => {
                    book.left_out.push((student.file, note!("repeated-file", kept.name(), kept.file.as_str())))
                }
                None => book.students.push(student),
            }
        }
        book
    }

    /// A row for each student: the total, then each question's score and answer.
    pub fn csv(&self, lesson: &Lesson, words: &Catalogue, language: &str) -> String {
        let questions = lesson.questions();
        let of_questions =
            questions.iter().flat_map(|&number| [msg!("ui.score-of", number), msg!("ui.answer-to", number)]);
        let header = [msg!("ui.student"), msg!("ui.file"), msg!("ui.total")].into_iter().chain(of_questions);
        let mut file = Csv::new(header.map(|name| words.say(&name)));
        for student in &self.students {
            let cells = questions.iter().flat_map(|&number| {
                let Some(answer) = student.homework.answers.get(&number) else { return Default::default() };
                let Answer { text, verdict, .. } = answer;
                let step = &lesson.steps[number - 1];
                let is_numeric = step.ask.as_ref().is_some_and(|ask| ask.kind.is_numeric());
                let given = match text.parse() {
                    Ok(number) if is_numeric => number_cell(number),
                    _ => text_cell(&words.say(&step.worded(answer, language))),
                };
                [verdict.map(|verdict| number_cell(verdict.score())).unwrap_or_default(), given]
            });
            file.row(
                [text_cell(student.name()), text_cell(&student.file), number_cell(student.total())]
                    .into_iter()
                    .chain(cells),
            );
        }
        file.finish()
    }
}
