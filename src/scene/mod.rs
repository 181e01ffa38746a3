//! The link is the whole state. Here it is read, written, changed and stored.

mod changes;
mod file;
mod format;
pub mod lesson;
mod link;
mod looks;
mod page;
mod pins;
mod places;
mod reading;

pub use file::SceneFile;
pub use link::Scene;
pub use looks::{LookSetting, Looks};
pub use page::{Mode, NEW_SAMPLE, PageKey};
pub use pins::Pin;
pub use places::Places;
