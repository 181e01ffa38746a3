//! Answers belong to their questions, and follow them into another version of the lesson.

use std::collections::BTreeMap;

use super::{Answer, AskKind, Homework, Lesson, Step};
use crate::scene::{PageKey, Scene};

/// Whether the two put the same question to the same scene, however it is worded. Data have other ids elsewhere.
fn is_same_task(one: &Step, other: &Step) -> bool {
    let [scene, other_scene] = [one, other].map(|step| step.scene().with([PageKey::DataId.reset()]));
    one.ask == other.ask && scene.agrees_with(&other_scene)
}

/// 3 for the same step, less if its scene or its wording has changed, and 0 for another one.
fn likeness(one: &Step, other: &Step) -> usize {
    let [kind, other_kind] = [one, other].map(|step| step.ask.as_ref().map(|ask| ask.kind));
    let is_worded_alike = one.question.agrees_with(&other.question);
    if kind.is_some() && kind == other_kind {
        2 * usize::from(is_worded_alike) + usize::from(is_same_task(one, other))
    } else {
        0
    }
}

/// How the questions of one lesson are found in another.
pub struct Succession<'a> {
    earlier: &'a Lesson,
    later: &'a Lesson,
    /// From the numbers of the earlier steps to those of the later.
    numbers: BTreeMap<usize, usize>,
    /// The sum of their likenesses.
    pub likeness: usize,
}

impl<'a> Succession<'a> {
    /// `None` unless they are versions of one lesson: by their title and some question, or by half of the questions.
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
                unchanged += usize::from(likeness == 3);
            }
        }
        let is_version = earlier.title.agrees_with(&later.title) || 2 * unchanged >= earlier.questions().len();
        (is_version && own.likeness > 0).then_some(own)
    }

    /// An answer to a changed question keeps its words and the student's controls, and has to be judged again.
    fn carry_answer(&self, from: usize, to: usize, answer: &Answer, student: &str) -> Option<Answer> {
        let (earlier, later) = (&self.earlier.steps[from - 1], &self.later.steps[to - 1]);
        let has_same_data = earlier.scene().own_data() == later.scene().own_data();
        if is_same_task(earlier, later) && has_same_data && self.earlier.personal == self.later.personal {
            return Some(answer.clone());
        }
        let link = self.later.asked_on(to, student, &Scene::parse(&answer.link))?.link();
        let (asked, ask) = (earlier.ask.as_ref()?, later.ask.as_ref()?);
        if ask.kind != AskKind::Choice {
            return Some(Answer { text: answer.text.clone(), link, verdict: None });
        }
        let chosen = asked.option(&answer.text)?;
        let number = 1 + ask.options.iter().position(|option| option.agrees_with(chosen))?;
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
