//! Figures as data, and the one renderer that draws them on a canvas or as SVG. Nothing here fits anything.

mod axis_label;
mod calendar;
mod clip;
mod curve_labels;
pub mod export;
mod field;
mod film;
mod knob;
mod layout;
mod marks;
mod occupancy;
mod pen;
mod point;
mod raster;
pub mod reading;
mod render;
mod scale;
mod series;
mod sketch;
mod strip;
mod style;
mod theme;

pub use curve_labels::CurveLabels;
pub use field::Field;
pub use film::{Attempt, Fate, Film, Shot};
pub use knob::{DragMap, Knob};
pub use layout::{Axis, Figure, Toggle, kind_of};
pub use marks::{Datum, Mark, Shape, Tile};
pub use pen::{Dash, Ink, Pen};
pub use point::Point;
pub use render::{Drawing, OVERSAMPLING, Plot};
pub use scale::{Scale, Scales};
pub use series::Series;
pub use sketch::Sketch;
pub use style::{Role, Style};
pub use theme::Theme;
