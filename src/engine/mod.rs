//! How the page has work done, and what it knows of the results. A job runs in a worker in steps of about 10 ms, and the
//! page asks for each step, so to stop is not to ask. All of it is free of the browser, and is tested natively.

mod board;
mod client;
mod ghosts;
mod gradebook;
mod job;
mod marking;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
mod pool;
mod protocol;
mod scheduler;
pub mod tabs;
mod watcher;
mod worker;

pub use board::{Arrangement, Board, Computed, Placed};
pub use client::Client;
pub use ghosts::PinnedResults;
pub use gradebook::{AnswersFile, Gradebook, Student};
pub use job::Transport;
pub use marking::Grader;
pub use scheduler::{Page, Scheduler, Status};
pub use watcher::{Unwatched, Wait, Watcher};
pub use worker::Worker;
