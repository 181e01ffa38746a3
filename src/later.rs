//! Code that the opening scene does not need. The build moves whatever is reached only through [`later`] or [`if_here`]
//! into a second wasm module, "the rest", which a first visit fetches once the page works. Natively it is always here.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;

use crate::text::Outcome;

/// Ends once the rest has [arrived](arrive), in the page and in its workers.
pub type Fetch = fn() -> Pin<Box<dyn Future<Output = Outcome<()>>>>;

thread_local! {
    static IS_HERE: Cell<bool> = const { Cell::new(!cfg!(target_arch = "wasm32")) };
    /// Only the page has one. A worker waits, and its reply tells the page.
    static FETCH: Cell<Option<Fetch>> = const { Cell::new(None) };
    static IS_AWAITED: Cell<bool> = const { Cell::new(false) };
}

pub fn fetch_with(fetch: Fetch) {
    FETCH.set(Some(fetch));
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

pub async fn arrival() -> Outcome<()> {
    if let Some(fetch) = FETCH.get().filter(|_| !is_here()) {
        return fetch().await;
    }
    poll_fn(|_| {
        IS_AWAITED.set(!is_here());
        if is_here() { Poll::Ready(Ok(())) } else { Poll::Pending }
    })
    .await
}

pub async fn later<T>(work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    arrival().await?;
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
