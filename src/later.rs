//! Code that the opening scene does not need. The build moves whatever is reached only through [`later`] or [`if_here`]
//! into a second wasm module, "the rest", which a first visit fetches once the page works. Natively it is always here.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;

/// Has the rest fetched, however many tries that takes. It ends on [arrival](arrive), or else after a moment.
pub type Wait = fn() -> Pin<Box<dyn Future<Output = ()>>>;

thread_local! {
    static IS_HERE: Cell<bool> = const { Cell::new(!cfg!(target_arch = "wasm32")) };
    /// Only the page has one. A worker's job pauses, and its reply tells the page.
    static WAIT: Cell<Option<Wait>> = const { Cell::new(None) };
    static IS_AWAITED: Cell<bool> = const { Cell::new(false) };
}

pub fn wait_with(wait: Wait) {
    WAIT.set(Some(wait));
}

pub fn arrive() {
    IS_HERE.set(true);
}

pub fn is_here() -> bool {
    IS_HERE.get()
}

/// Whether a worker's job has paused for the rest since this was last asked.
pub fn is_awaited() -> bool {
    IS_AWAITED.take()
}

/// For a caller that may lose interest before the rest comes.
pub async fn wait_a_moment() {
    match WAIT.get() {
        Some(wait) => wait().await,
        None => {
            poll_fn(|_| {
                IS_AWAITED.set(!is_here());
                if is_here() { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
        }
    }
}

pub async fn later<T>(work: impl Future<Output = T>) -> T {
    while !is_here() {
        wait_a_moment().await;
    }
    let mut work = pin!(work);
    poll_fn(|context| cut_here(|| work.as_mut().poll(context))).await
}

pub fn if_here<T>(work: impl FnOnce() -> T) -> Option<T> {
    is_here().then(|| cut_here(work))
}

/// `scripts/splitter` knows it by its name. The assertion also keeps the compiler from merging it with a like function.
#[inline(never)]
fn cut_here<T>(work: impl FnOnce() -> T) -> T {
    assert!(is_here());
    work()
}
