//! The link is the whole state. Here it is read, written, changed and stored.

mod changes;
mod file;
pub mod lesson;
mod link;
mod page;
mod places;

pub use file::SceneFile;
pub use link::Scene;
pub use page::{Mode, PageKey};
pub use places::Places;
