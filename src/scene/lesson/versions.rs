//! Answers belong to their questions, and follow them into another version of the lesson.

use std::collections::BTreeMap;

use super::{Answer, AskKind, Homework, Lesson, Step, Wording};
use crate::scene::{PageKey, Scene};

/// Whether the two put the same question to the same scene, however it is worded.
fn is_same_task(one: &Step, other: &Step) -> bool {
    one.ask == other.ask && one.scene().agrees_with(&other.scene())
}

/// 0 for another question. It is the same one if it is worded alike and on the same source, or is put to the same scene.
fn likeness(one: &Step, other: &Step) -> usize {
    let (Some(ask), Some(other_ask)) = (&one.ask, &other.ask) else { return 0 };
    // A corrected table has another id.
    let [scene, other_scene] = [one, other].map(|step| step.scene().with([PageKey::DataId.reset()]));
    let is_worded_alike = one.question.agrees_with(&other.question) && scene.has_same_data(&other_scene);
    let is_put_alike = scene.agrees_with(&other_scene) && ask.value == other_ask.value;
    let signs = 2 * usize::from(is_worded_alike) + usize::from(is_put_alike) + usize::from(is_same_task(one, other));
    if ask.kind == other_ask.kind { signs } else { 0 }
}

/// How the questions of one lesson are found in another.
pub struct QuestionMatching<'a> {
    earlier: &'a Lesson,
    later: &'a Lesson,
    /// Maps from the numbers of the earlier steps to those of the later.
    numbers: BTreeMap<usize, usize>,
    /// The sum of their likenesses.
    pub likeness: usize,
}

impl<'a> QuestionMatching<'a> {
    /// Returns `None` unless they are versions of one lesson: by their title and some question, or by every question as
    /// it stood.
    pub fn between(earlier: &'a Lesson, later: &'a Lesson) -> Option<Self> {
        let mut pairs = Vec::new();
        for from in earlier.questions() {
            let pair = |to: usize| (likeness(&earlier.steps[from - 1], &later.steps[to - 1]), from, to);
            pairs.extend(later.questions().into_iter().map(pair).filter(|&(likeness, ..)| likeness > 0));
        }
        pairs.sort_by_key(|&(likeness, from, to)| (std::cmp::Reverse(likeness), from.abs_diff(to)));
        let mut own = Self { earlier, later, numbers: BTreeMap::new(), likeness: 0 };
        let mut unchanged = 0;
        for (likeness, from, to) in pairs {
            if !own.numbers.contains_key(&from) && own.numbers.values().all(|&taken| taken != to) {
                own.numbers.insert(from, to);
                own.likeness += likeness;
                unchanged += usize::from(likeness == 4);
            }
        }
        let is_version = earlier.title.agrees_with(&later.title) || unchanged == earlier.questions().len();
        (is_version && own.likeness > 0).then_some(own)
    }

    /// An answer to a changed question keeps its words and the student's controls, and has to be judged again.
    fn carry_answer(&self, from: usize, to: usize, answer: &Answer, student: &str) -> Option<Answer> {
        let (earlier, later) = (&self.earlier.steps[from - 1], &self.later.steps[to - 1]);
        if is_same_task(earlier, later) && self.earlier.personal == self.later.personal {
            return Some(answer.clone());
        }
        let link = self.later.asked_on(to, student, &Scene::parse(&answer.link))?.link();
        let (asked, ask) = (earlier.ask.as_ref()?, later.ask.as_ref()?);
        if ask.kind != AskKind::Choice {
            return Some(Answer { text: answer.text.clone(), link, verdict: None });
        }
        let chosen = asked.option(&answer.text)?;
        let place_of = |option: &Wording| ask.options.iter().position(|other| other.agrees_with(option));
        // An option that was reworded is still in its place, and so are the others.
        let is_in_place = |(place, option): (usize, &Wording)| place_of(option).is_none_or(|own| own == place);
        let has_same_places =
            asked.options.len() == ask.options.len() && asked.options.iter().enumerate().all(is_in_place);
        let number = match place_of(chosen) {
            Some(place) => place + 1,
            None if has_same_places => answer.text.parse().ok()?,
            None => return None,
        };
        Some(Answer { text: number.to_string(), link, verdict: ask.judge_choice(number) })
    }

    pub fn carry(&self, homework: &Homework) -> Homework {
        let carried = |(&from, &to): (&usize, &usize)| {
            Some((to, self.carry_answer(from, to, homework.answers.get(&from)?, homework.sample_name())?))
        };
        Homework {
            answers: self.numbers.iter().filter_map(carried).collect(),
            set_aside: homework.set_aside.iter().map(|other| self.carry(other)).collect(),
            ..homework.clone()
        }
    }
}
