//! A small store of results that are dear to compute again.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// A key that holds all that its answer depends on, and knows the answer's type.
pub trait Question: PartialEq + 'static {
    type Answer: 'static;
}

/// Declares a [`Question`]: a struct, then `->` and the type of its answer.
#[macro_export]
macro_rules! question {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $type:ty),* $(,)? } -> $answer:ty) => {
        $(#[$doc])*
        #[derive(PartialEq)]
        $visibility struct $name { $($field: $type),* }

        impl $crate::fitting::Question for $name {
            type Answer = $answer;
        }
    };
}

struct Entry {
    question: Box<dyn Any>,
    answer: Rc<dyn Any>,
}

/// Keeps the entries used most recently, so memory levels off however long a slider is dragged.
pub struct Memo {
    capacity: usize,
    entries: RefCell<Vec<Entry>>,
}

impl Memo {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: RefCell::default() }
    }

    pub fn peek<Q: Question>(&self, question: &Q) -> Option<Rc<Q::Answer>> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.iter().position(|entry| entry.question.downcast_ref() == Some(question))?;
        entries[index..].rotate_left(1);
        Rc::clone(&entries.last()?.answer).downcast().ok()
    }

    pub fn keep<Q: Question>(&self, question: Q, answer: Q::Answer) -> Rc<Q::Answer> {
        let answer = Rc::new(answer);
        let mut entries = self.entries.borrow_mut();
        entries.retain(|entry| entry.question.downcast_ref() != Some(&question));
        if entries.len() == self.capacity {
            entries.remove(0);
        }
        entries.push(Entry { question: Box::new(question), answer: Rc::clone(&answer) as Rc<dyn Any> });
        answer
    }

    pub fn get<Q: Question>(&self, question: Q, compute: impl FnOnce() -> Q::Answer) -> Rc<Q::Answer> {
        self.peek(&question).unwrap_or_else(|| self.keep(question, compute()))
    }

    pub async fn get_slowly<Q: Question>(
        &self,
        question: Q,
        compute: impl Future<Output = Q::Answer>,
    ) -> Rc<Q::Answer> {
        match self.peek(&question) {
            Some(known) => known,
            None => self.keep(question, compute.await),
        }
    }
}
