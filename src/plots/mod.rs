//! Figures that several labs draw.

pub mod chains;
pub mod density;
pub mod histogram;
