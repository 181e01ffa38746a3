//! The parts of the app that load apart, so that a link to one lab does not wait for the code of the others.
//!
//! `scripts/splitter` moves the code that is reached only through a [`Part`] into a wasm module of its own. Natively every
//! part is always loaded.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::hint::black_box;
use std::pin::{Pin, pin};
use std::task::Poll;

/// Has the named part fetched, however many tries that takes. It ends when the part arrives, or else after a moment.
pub type Loader = fn(String) -> Pin<Box<dyn Future<Output = ()>>>;

thread_local! {
    static LOADED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// Only the page has a loader. A worker's job pauses, and its reply names the part.
    static LOADER: Cell<Option<Loader>> = const { Cell::new(None) };
    static AWAITED: Cell<Option<String>> = const { Cell::new(None) };
}

pub trait Part {
    const NAME: &str;

    /// The splitter knows this function by its name.
    fn entry_point<T, Work: FnOnce() -> T>(work: Work) -> T;

    fn is_loaded() -> bool {
        is_loaded(Self::NAME)
    }

    fn run_if_loaded<T>(work: impl FnOnce() -> T) -> Option<T> {
        // The call goes through the table of functions, whose slot is filled when the part loads.
        Self::is_loaded().then(|| black_box(Self::entry_point as fn(_) -> T)(work))
    }

    /// Loads the part first, if it is missing.
    fn run<T>(work: impl Future<Output = T>) -> impl Future<Output = T> {
        async {
            while !Self::is_loaded() {
                wait_briefly_for(Self::NAME).await;
            }
            let mut work = pin!(work);
            poll_fn(|context| Self::run_if_loaded(|| work.as_mut().poll(context)).expect("a part stays loaded")).await
        }
    }
}

macro_rules! parts {
    ($($(#[$doc:meta])* $part:ident),* $(,)?) => {$(
        $(#[$doc])*
        pub struct $part;

        impl Part for $part {
            const NAME: &str = stringify!($part);

            fn entry_point<T, Work: FnOnce() -> T>(work: Work) -> T {
                // This keeps the compiler from merging the entry points of two parts.
                black_box(Self::NAME);
                work()
            }
        }
    )*};
}

// A lab's part is named as its link names the lab, so that the page can fetch it before any Rust has run.
parts! {
    Density,
    Inverse,
    Laplace,
    Quantile,
    /// Predictors in the Bayes lab.
    Regression,
    /// Two variables in the density lab.
    Joint,
    /// Pictures in the inverse lab.
    Pictures,
    /// The quantile lab's errors other than the bootstrap's, and its exports.
    Inference,
    Examples,
    /// Reading the user's data.
    Tables,
    Groups,
    Study,
    /// Lessons, presentations, dialogs and the taking in of files.
    Screens,
}

pub fn set_loader(loader: Loader) {
    LOADER.set(Some(loader));
}

pub fn mark_loaded(name: String) {
    LOADED.with_borrow_mut(|loaded| loaded.push(name));
}

pub fn is_loaded(name: &str) -> bool {
    !cfg!(target_arch = "wasm32") || LOADED.with_borrow(|loaded| loaded.iter().any(|own| own == name))
}

/// The part that a worker's job has paused for since this was last asked.
pub fn take_awaited() -> Option<String> {
    AWAITED.take()
}

/// It may return before the part has come, so that the caller can lose interest.
pub async fn wait_briefly_for(name: &str) {
    if let Some(loader) = LOADER.get() {
        return loader(name.to_owned()).await;
    }
    let poll = |_: &mut std::task::Context| {
        if is_loaded(name) {
            return Poll::Ready(());
        }
        AWAITED.set(Some(name.to_owned()));
        Poll::Pending
    };
    poll_fn(poll).await;
}
