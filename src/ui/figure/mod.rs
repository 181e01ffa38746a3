//! A figure on the page: its title and legend in HTML, and its plot on a canvas.

mod card;
mod editor;
mod knobs;
mod looks;
mod options;
mod paint;
mod playback;
mod pointer;
mod view;

pub use card::{card, explanation, gallery};
pub use options::options;
pub use view::Role;
