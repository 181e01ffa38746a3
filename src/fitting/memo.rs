//! A small store of results that are slow to compute again.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// A key that holds all that its value depends on, and knows the value's type.
pub trait CacheKey: PartialEq + 'static {
    type Value: 'static;
}

/// Declares a [`CacheKey`]: a struct, then `->` and the type of its value.
#[macro_export]
macro_rules! cache_key {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $type:ty),* $(,)? } -> $value:ty) => {
        $(#[$doc])*
        #[derive(PartialEq)]
        $visibility struct $name { $($field: $type),* }

        impl $crate::fitting::CacheKey for $name {
            type Value = $value;
        }
    };
}

struct Entry {
    key: Box<dyn Any>,
    value: Rc<dyn Any>,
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

    pub fn peek<K: CacheKey>(&self, key: &K) -> Option<Rc<K::Value>> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.iter().position(|entry| entry.key.downcast_ref() == Some(key))?;
        entries[index..].rotate_left(1);
        Rc::clone(&entries.last()?.value).downcast().ok()
    }

    pub fn keep<K: CacheKey>(&self, key: K, value: K::Value) -> Rc<K::Value> {
        let value = Rc::new(value);
        let mut entries = self.entries.borrow_mut();
        entries.retain(|entry| entry.key.downcast_ref() != Some(&key));
        if entries.len() == self.capacity {
            entries.remove(0);
        }
        entries.push(Entry { key: Box::new(key), value: Rc::clone(&value) as Rc<dyn Any> });
        value
    }

    pub fn get<K: CacheKey>(&self, key: K, compute: impl FnOnce() -> K::Value) -> Rc<K::Value> {
        self.peek(&key).unwrap_or_else(|| self.keep(key, compute()))
    }

    pub async fn get_async<K: CacheKey>(&self, key: K, compute: impl Future<Output = K::Value>) -> Rc<K::Value> {
        match self.peek(&key) {
            Some(known) => known,
            None => self.keep(key, compute.await),
        }
    }
}
