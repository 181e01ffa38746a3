//! Running scenes without a browser, for tests and the command line.

use std::cell::RefCell;
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use super::{Client, Transport, Worker};
use crate::data::{Document, Supplied};
use crate::fitting::{Detail, Work};
use crate::report::Report;
use crate::scene::Scene;

pub fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    1000.0 * START.elapsed().as_secs_f64()
}

/// A worker on the caller's own thread.
pub struct InProcess(RefCell<Worker>);

impl InProcess {
    pub fn new(clock: fn() -> f64) -> Self {
        Self(RefCell::new(Worker::new(clock)))
    }
}

impl Default for InProcess {
    fn default() -> Self {
        Self::new(clock)
    }
}

impl Transport for InProcess {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>> {
        Box::pin(async move { Ok(self.0.borrow_mut().answer(&request)) })
    }
}

pub fn client() -> Client {
    Client::new(vec![Box::new(InProcess::default())], clock)
}

/// Nothing here waits on the outside world, so polling in a loop is all the executor that is needed.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = std::pin::pin!(future);
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return value;
        }
    }
}

/// Does what `estimatorLab.run` does.
pub fn run(link: &str, data: Option<Document>) -> Report {
    run_in_detail(link, data, Detail::Numbers)
}

pub fn run_in_detail(link: &str, data: Option<Document>, detail: Detail) -> Report {
    block_on(client().run(Scene::parse(link), data.map(Supplied::new), detail))
}
