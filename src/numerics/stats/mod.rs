//! General statistics that every lab draws on.

pub mod chain;
pub mod diagnostics;
pub mod interval;
pub mod law;
pub mod marron_wand;
pub mod matrix;
pub mod modes;
pub mod normal;
pub mod numeric;
pub mod order;
pub mod random;
pub mod ranks;
pub mod sample;
pub mod slice;
pub mod tabulated;
pub mod ties;
pub mod vector;
pub mod weights;
