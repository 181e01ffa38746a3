//! How large a table may be.

use text::{Note, Outcome, note};

pub const MOST_ROWS: usize = 2_000_000;
pub const MOST_COLUMNS: usize = 520;
pub const MOST_BYTES: usize = 100_000_000;

pub fn too_many_rows() -> Note {
    note!("too-large.rows", MOST_ROWS)
}

pub fn too_many_columns() -> Note {
    note!("too-large.columns", MOST_COLUMNS)
}

pub fn check_size(bytes: usize) -> Outcome<()> {
    if bytes > MOST_BYTES { Err(note!("too-large.bytes", MOST_BYTES / 1_000_000)) } else { Ok(()) }
}
