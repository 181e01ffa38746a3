//! Words without a language: computing code names messages, and the page puts them into words.

mod catalogue;
mod message;
mod notation;
mod number;
mod tone;

pub use catalogue::{Catalogue, Phrase, is_explanation};
pub use message::{Arg, Change, Code, Fix, LinkKey, Message, Note, Outcome, opening};
pub use notation::{Notation, SECONDS_A_DAY};
pub use number::{digits_to_resolve, rounded, show_count, show_infinite, show_number, write_number};
pub use tone::Tone;
