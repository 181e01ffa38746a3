//! Figures that several labs draw.

pub mod answers;
pub mod chains;
pub mod density;
pub mod histogram;
mod mixture;
