//! A signal that outlasts its readers.
//!
//! Leptos leaves a disposed effect or memo on the list of each signal that it read. On a signal that lasts as long as
//! the page those pile up, and every change walks the whole list, so drags would get slower with every lab switch.

use leptos::prelude::*;
use leptos::reactive::graph::{AnySource, Observer, Source, ToAnySource};

#[derive(Clone, Copy, Default)]
pub struct AppSignal<S>(pub S);

pub type State<T> = AppSignal<RwSignal<T>>;
pub type Derived<T> = AppSignal<Memo<T>>;
/// A signal for a `thread_local`, which no component owns.
pub type GlobalSignal<T> = AppSignal<ArcRwSignal<T>>;

pub fn derived<T: PartialEq + Send + Sync + 'static>(compute: impl Fn() -> T + Send + Sync + 'static) -> Derived<T> {
    AppSignal(Memo::new(move |_| compute()))
}

impl<T: PartialEq + Send + Sync + 'static> State<T> {
    pub fn new(value: T) -> Self {
        Self(RwSignal::new(value))
    }

    pub fn set_if_changed(self, value: T) {
        if self.with_untracked(|known| *known != value) {
            self.set(value);
        }
    }
}

pub trait Readable {
    fn source(&self) -> AnySource;
}

impl<T: Send + Sync + 'static> Readable for RwSignal<T> {
    fn source(&self) -> AnySource {
        self.to_any_source()
    }
}

impl<T: Send + Sync + 'static> Readable for ArcRwSignal<T> {
    fn source(&self) -> AnySource {
        self.to_any_source()
    }
}

impl<T: Send + Sync + 'static> Readable for Memo<T> {
    fn source(&self) -> AnySource {
        ArcMemo::from(*self).to_any_source()
    }
}

impl<S: Readable> AppSignal<S> {
    pub fn with<T>(&self, read: impl FnOnce(&S::Value) -> T) -> T
    where
        S: With,
    {
        unsubscribe_on_cleanup(self.0.source());
        self.0.with(read)
    }

    pub fn get(&self) -> S::Value
    where
        S: Get,
    {
        unsubscribe_on_cleanup(self.0.source());
        self.0.get()
    }
}

/// Writing, and reading without subscribing, need no care.
impl<S> std::ops::Deref for AppSignal<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}

fn unsubscribe_on_cleanup(source: AnySource) {
    if let Some(reader) = Observer::get() {
        on_cleanup(move || source.remove_subscriber(&reader));
    }
}
