//! One task in one worker, from the page's end.

use std::cell::{Cell, RefCell};

use super::protocol::{Output, Reply, Request, Start, Task, decode, encode};
use crate::data::Supplied;
use crate::fitting::Work;
use crate::part;
use crate::scene::Scene;
use crate::text::Outcome;

/// The way to one worker. Requests are answered in order. A crash is an error, and an interruption an empty reply.
pub trait Transport {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>>;
}

pub(super) struct Connection {
    transport: Box<dyn Transport>,
    last_job: Cell<u32>,
    abandoned: RefCell<Vec<u32>>,
}

pub(super) struct Job<'a> {
    connection: &'a Connection,
    id: u32,
    start: Start,
    has_started: bool,
    own: Option<&'a Supplied>,
}

impl Connection {
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self { transport, last_job: Cell::new(0), abandoned: RefCell::default() }
    }

    pub fn job<'a>(&'a self, task: Task, scene: &Scene, own: Option<&'a Supplied>) -> Job<'a> {
        self.last_job.update(|id| id.wrapping_add(1));
        let start = Start { task, link: scene.link(), data: own.map(|own| own.id.clone()), document: None };
        Job { connection: self, id: self.last_job.get(), start, has_started: false, own }
    }
}

impl Job<'_> {
    async fn ask(&self, start: Option<Start>) -> Outcome<Reply> {
        let request = Request { job: self.id, start, abandoned: self.connection.abandoned.take() };
        let reply = self.connection.transport.send(encode(&request)).await?;
        Ok(if reply.is_empty() { Reply::NeedsStart } else { decode(&reply) })
    }

    pub async fn step(&mut self) -> Outcome<Reply> {
        let start = (!std::mem::replace(&mut self.has_started, true)).then(|| self.start.clone());
        let mut reply = self.ask(start.clone()).await?;
        if let (Reply::NeedsDocument, Some(start), Some(own)) = (&reply, start, self.own) {
            reply = self.ask(Some(Start { document: Some((*own.document).clone()), ..start })).await?;
        }
        match &reply {
            Reply::NeedsPart(name) => part::wait_briefly_for(name).await,
            Reply::NeedsStart => self.has_started = false,
            _ => {}
        }
        Ok(reply)
    }

    /// `goes_on` is given the share that is done. `None` if it said no.
    pub async fn finish(mut self, goes_on: impl Fn(f64) -> bool) -> Option<Outcome<Output>> {
        let mut done = 0.0;
        while goes_on(done) {
            match self.step().await {
                Ok(Reply::Done(output)) => return Some(output),
                Ok(Reply::Working { progress, .. }) => done = progress,
                Ok(Reply::NeedsDocument | Reply::NeedsPart(_) | Reply::NeedsStart) => {}
                Err(error) => return Some(Err(error)),
            }
        }
        None
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.connection.abandoned.borrow_mut().push(self.id);
    }
}
