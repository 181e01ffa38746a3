//! A student's answers as a file to hand in.

use serde::{Deserialize, Serialize};

use super::{Homework, Lesson, Step};
use crate::note;
use crate::scene::format;
use crate::text::Outcome;

/// How every such file begins.
const OPENING: &str = "\"estimator-lab-answers\"";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandedIn {
    #[serde(rename = "estimator-lab-answers")]
    version: u32,
    pub student: Homework,
    /// The questions as they were put, by which they are found in the lecturer's version of the lesson.
    pub lesson: Lesson,
}

impl HandedIn {
    pub const VERSION: u32 = 1;
    pub const MOST_BYTES: usize = 2_000_000;

    /// The file holds neither the lesson's data nor the work of other students.
    pub fn new(lesson: &Lesson, homework: &Homework) -> Self {
        let asked = |step: &Step| match &step.ask {
            Some(_) => Step {
                question: step.question.clone(),
                link: step.link.clone(),
                ask: step.ask.clone(),
                ..Step::default()
            },
            None => Step::default(),
        };
        let steps = lesson.steps.iter().map(asked).collect();
        let Lesson { version, personal, .. } = *lesson;
        let lesson = Lesson { version, title: lesson.title.clone(), personal, steps, ..Lesson::default() };
        Self { version: Self::VERSION, student: Homework { set_aside: Vec::new(), ..homework.clone() }, lesson }
    }

    pub fn write(&self) -> String {
        serde_json::to_string_pretty(self).expect("strings always serialise")
    }

    /// The start of the text is enough to tell.
    pub fn is_one(text: &str) -> bool {
        format::opens_with(text, OPENING)
    }

    pub fn read(text: &str) -> Outcome<Self> {
        if !Self::is_one(text) {
            return Err(note!("damaged-file.not-answers"));
        }
        let file: Self = format::read(text, Self::VERSION, |_| note!("damaged-file.answers"))?;
        if file.lesson.steps.len() > Lesson::MOST_STEPS { Err(note!("damaged-file.answers")) } else { Ok(file) }
    }
}
