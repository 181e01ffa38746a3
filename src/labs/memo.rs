//! A small store of results that are dear to compute again.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// Keeps the entries used most recently, so memory levels off however long a slider is dragged.
pub struct Memo {
    capacity: usize,
    entries: RefCell<Vec<(String, Rc<dyn Any>)>>,
}

impl Memo {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: RefCell::default() }
    }

    pub fn peek<T: 'static>(&self, key: &str) -> Option<Rc<T>> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.iter().position(|entry| entry.0 == key)?;
        entries[index..].rotate_left(1);
        Rc::clone(&entries.last()?.1).downcast().ok()
    }

    pub fn keep<T: 'static>(&self, key: &str, value: T) -> Rc<T> {
        let value = Rc::new(value);
        let mut entries = self.entries.borrow_mut();
        entries.retain(|entry| entry.0 != key);
        if entries.len() == self.capacity {
            entries.remove(0);
        }
        entries.push((key.to_owned(), Rc::clone(&value) as Rc<dyn Any>));
        value
    }

    pub fn get<T: 'static>(&self, key: &str, compute: impl FnOnce() -> T) -> Rc<T> {
        self.peek(key).unwrap_or_else(|| self.keep(key, compute()))
    }
}
