//! Figures as data, and the one renderer that draws them on a canvas or as SVG. Nothing here fits anything.

mod clip;
pub mod export;
mod marks;
mod pen;
pub mod reading;
mod render;
mod scale;
mod theme;

pub use marks::{Axis, Figure, Mark, Shape, Size, Tile};
pub use pen::{Dash, Ink, Pen};
pub use render::{Drawing, OVERSAMPLING, Plot};
pub use scale::Scale;
pub use theme::Theme;
