//! From a sheet's cells to the numbers that a lab fits, and the built-in examples.
//!
//! The `reader` crate makes a [`Document`] of text from a file, and the `tables` crate finds the [`Table`] in a sheet's
//! text. Only then are the chosen columns read as numbers, into a [`Frame`]. `docs/data.md` states the rules.

mod answers;
mod body;
mod column;
mod corrections;
mod decimal;
pub mod edit;
pub mod escape;
pub mod examples;
mod excerpt;
mod filter;
mod formula;
mod formula_syntax;
mod frame;
pub mod keys;
mod levels;
mod lines;
mod missing;
mod moment;
mod order;
pub mod packing;
pub mod photograph;
mod preference;
mod questions;
mod renaming;
mod revision;
mod scenario;
mod selection;
mod stack;
mod subsample;
mod supplied;
mod table;
mod transform;
mod weight;
mod yes_no;

pub use answers::Answers;
pub use corrections::{Corrections, Typing};
pub use excerpt::{Excerpt, Position, SheetCell, Standing, TableStanding, Window};
pub use filter::{Filter, Test};
pub use formula::{Form, Formula, MOST_SLOPES, Predictor, Term};
pub use frame::{Column, Frame, Weight};
pub use levels::{MOST_GROUPS, mention_alike};
pub use lines::{Lines, listed};
pub use missing::ColumnCodes;
pub use order::Order;
pub use renaming::Renaming;
pub use revision::Revision;
pub use scenario::Scenario;
pub use selection::Selection;
pub use subsample::Subsample;
pub use supplied::Supplied;
pub use table::{Dialect, Table};
pub use tables::{DecimalMark, Document, Hidden, Layout, MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Separator, Sheet};
pub use tables::{check_size, too_many_rows};
pub use transform::Transform;
