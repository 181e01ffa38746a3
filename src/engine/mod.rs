//! How the page has work done. A job runs in a worker in steps of about 10 ms, and the page asks for each step,
//! so to stop is not to ask. Both ends are free of the browser, and are tested natively.

mod client;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
mod pool;
mod protocol;
mod worker;

pub use client::{Client, Transport, Unwatched, Watcher};
pub use worker::Worker;
