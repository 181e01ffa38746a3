//! A control for any setting, made from its description.

mod binding;
mod columns;
mod control;
mod family;
mod filter;
mod lists;
mod number;
mod scenarios;
mod slider;
mod study;
mod terms;
mod terms_state;

pub use lists::{controls, folded_controls, more, open_and_folded, open_controls};
