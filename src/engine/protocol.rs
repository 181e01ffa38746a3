//! The messages between the page and a worker.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::data::{Document, Excerpt, Renaming, Typing, Window};
use crate::fitting::{Detail, Overlay, Probe};
use crate::report::{Report, Trial};
use crate::setting::Export;
use crate::text::{Change, Outcome};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Reads the data, and fits nothing.
    Check,
    /// Asks for some rows of the user's sheet.
    Excerpt(Window),
    /// Corrects cells of it.
    Mend(Typing),
    /// What there is to say of the data, whatever is fitted to them.
    Warnings,
    Report(Detail),
    Probe(Probe),
    Export(Export),
    Trials(Range<usize>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub task: Task,
    pub link: String,
    /// The id of the user's data. The data themselves are sent only to a worker that lacks them.
    pub data: Option<String>,
    pub document: Option<Document>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub job: u32,
    pub start: Option<Start>,
    /// Jobs that will not be asked for again.
    pub abandoned: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Output {
    Report(Box<Report>),
    Excerpt(Excerpt),
    /// The corrections, and the names that they change.
    Mended(Change, Renaming),
    Overlays(Vec<Overlay>),
    Text(String),
    Trials(Vec<Outcome<Trial>>),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    NeedsDocument,
    /// The worker has been replaced since the job began.
    NeedsStart,
    /// The job can go on once the worker has this [part](crate::part) of the app.
    NeedsPart(String),
    Working {
        progress: f64,
        interim: Option<Box<Report>>,
    },
    Done(Outcome<Output>),
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every message serialises")
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect("page and worker are the same program")
}
