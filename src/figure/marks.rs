//! A figure is two axes and a few marks. A missing value (NaN) breaks a line or a band.

use serde::{Deserialize, Serialize};

use super::Pen;
use crate::msg;
use crate::stats::numeric::extent;
use crate::text::Message;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub x: (f64, f64),
    pub y: (f64, f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Line {
        x: Vec<f64>,
        y: Vec<f64>,
    },
    Points {
        x: Vec<f64>,
        y: Vec<f64>,
    },
    Band {
        x: Vec<f64>,
        low: Vec<f64>,
        high: Vec<f64>,
    },
    Whiskers {
        x: Vec<f64>,
        low: Vec<f64>,
        high: Vec<f64>,
    },
    /// Histogram bars and the cells of a map. A dash other than solid hatches them.
    Tiles(Vec<Tile>),
    /// Ticks along the bottom edge.
    Rug(Vec<f64>),
    /// A point mass. It has no density, so it stands to this share of the plot's height, and says so.
    Stem {
        x: f64,
        share: f64,
    },
    Vertical(f64),
    Horizontal(f64),
    /// A range of x, shaded from top to bottom.
    Span(f64, f64),
    /// A path that the page reveals step by step.
    Walk {
        x: Vec<f64>,
        y: Vec<f64>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub shape: Shape,
    pub pen: Pen,
    /// A mark with a label appears in the read-out, the table and, unless it is minor, the legend.
    pub label: Option<Message>,
    pub is_minor: bool,
}

impl Mark {
    pub fn new(shape: Shape, pen: Pen) -> Self {
        Self { shape, pen, label: None, is_minor: false }
    }

    pub fn line(x: &[f64], y: &[f64], pen: Pen) -> Self {
        Self::new(Shape::Line { x: x.to_vec(), y: y.to_vec() }, pen)
    }

    pub fn function(x: &[f64], f: impl Fn(f64) -> f64, pen: Pen) -> Self {
        Self::new(Shape::Line { x: x.to_vec(), y: x.iter().map(|&x| f(x)).collect() }, pen)
    }

    pub fn points(x: &[f64], y: &[f64], pen: Pen) -> Self {
        Self::new(Shape::Points { x: x.to_vec(), y: y.to_vec() }, pen)
    }

    pub fn band(x: &[f64], low: Vec<f64>, high: Vec<f64>, pen: Pen) -> Self {
        Self::new(Shape::Band { x: x.to_vec(), low, high }, pen.dash(super::Dash::Solid).opacity(0.15))
    }

    pub fn vertical(x: f64, pen: Pen) -> Self {
        Self::new(Shape::Vertical(x), pen)
    }

    pub fn horizontal(y: f64, pen: Pen) -> Self {
        Self::new(Shape::Horizontal(y), pen)
    }

    pub fn named(self, label: Message) -> Self {
        Self { label: Some(label), ..self }
    }

    /// The mark's numbers, each as x, y, low and high, with NaN where it has none. A tile is its middle and extent.
    pub fn rows(&self) -> Vec<[f64; 4]> {
        const NONE: f64 = f64::NAN;
        match &self.shape {
            Shape::Line { x, y } | Shape::Points { x, y } | Shape::Walk { x, y } => {
                x.iter().zip(y).map(|(&x, &y)| [x, y, NONE, NONE]).collect()
            }
            Shape::Band { x, low, high } | Shape::Whiskers { x, low, high } => {
                (0..x.len()).map(|i| [x[i], NONE, low[i], high[i]]).collect()
            }
            Shape::Tiles(tiles) => {
                tiles.iter().map(|tile| [tile.x.0.midpoint(tile.x.1), NONE, tile.y.0, tile.y.1]).collect()
            }
            Shape::Rug(x) => x.iter().map(|&x| [x, NONE, NONE, NONE]).collect(),
            Shape::Vertical(x) | Shape::Stem { x, .. } => vec![[*x, NONE, NONE, NONE]],
            Shape::Horizontal(y) => vec![[NONE, *y, NONE, NONE]],
            Shape::Span(from, to) => vec![[*from, NONE, NONE, NONE], [*to, NONE, NONE, NONE]],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub label: Message,
    pub range: (f64, f64),
    pub log: bool,
    /// Whether it counts something, so that only whole numbers mean anything on it.
    pub whole: bool,
    /// The user's limits are the link key `view.<name>`. Axes that share a name move together.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Size {
    Main,
    /// As wide as the main figure, directly beneath it.
    Beneath,
    Small,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Its kind, which names its title and caption in the catalogue, then `:` and a part where there are several.
    pub id: String,
    pub title: Message,
    pub size: Size,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    /// The setting that dragging on the figure moves to the pointer's x.
    pub handle: Option<String>,
    /// Whether its axes follow its marks even during a drag, as they must when the marks travel far.
    pub roams: bool,
    /// Whether the lab has more to show for a point on this figure.
    pub probed: bool,
    /// The mark that holds the data, row by row, where they can be edited.
    pub editable: Option<usize>,
}

impl Figure {
    pub fn new(id: &str, x_label: Message, y_label: Message) -> Self {
        let axis = |label, side| Axis {
            label,
            range: (f64::NAN, f64::NAN),
            log: false,
            whole: false,
            name: format!("{id}.{side}"),
        };
        let x = axis(x_label, 'x');
        let y = axis(y_label, 'y');
        let marks = Vec::new();
        let title = msg!(format!("figure.{}", kind_of(id)));
        Self {
            id: id.to_owned(),
            title,
            size: Size::Small,
            x,
            y,
            marks,
            handle: None,
            roams: false,
            probed: false,
            editable: None,
        }
    }

    pub fn caption(&self) -> Message {
        msg!(format!("caption.{}", kind_of(&self.id)))
    }

    /// Fills in the title's argument.
    pub fn of(mut self, subject: impl Into<crate::text::Arg>) -> Self {
        self.title.args.push(subject.into());
        self
    }

    pub fn sized(self, size: Size) -> Self {
        Self { size, ..self }
    }

    pub fn logarithmic(mut self, x: bool, y: bool) -> Self {
        self.x.log = x;
        self.y.log = y;
        self
    }

    pub fn counted(mut self) -> Self {
        self.x.whole = true;
        self
    }

    pub fn over(mut self, range: (f64, f64)) -> Self {
        self.x.range = range;
        self
    }

    pub fn dragging(self, setting: &str) -> Self {
        Self { handle: Some(setting.to_owned()), ..self }
    }

    pub fn add(&mut self, mark: Mark) {
        self.marks.push(mark);
    }

    /// Gives each axis that has no range yet one that shows the marks so far. Later marks may run off the edge.
    pub fn fit(&mut self) {
        let rows = self.marks.iter().map(Mark::rows).collect::<Vec<_>>().concat();
        self.x.fit(rows.iter().map(|row| row[0]), 0.03);
        let (from, to) = self.x.range;
        let in_view = rows.iter().filter(|row| !(row[0] < from || row[0] > to));
        self.y.fit(in_view.flat_map(|row| [row[1], row[2], row[3]]), 0.07);
    }

    pub fn fitted(mut self) -> Self {
        self.fit();
        self
    }
}

fn kind_of(id: &str) -> &str {
    id.split(':').next().unwrap_or(id)
}

impl Axis {
    fn fit(&mut self, values: impl Iterator<Item = f64>, margin: f64) {
        if !self.range.0.is_nan() {
            return;
        }
        let (low, high) = extent(values.map(|value| if self.log { value.ln() } else { value })).unwrap_or((0.0, 1.0));
        let pad = if high > low {
            margin * (high - low)
        } else if self.log || low == 0.0 {
            0.5
        } else {
            0.1 * low.abs()
        };
        self.range = match self.log {
            true => ((low - pad).exp(), (high + pad).exp()),
            false => (if low == 0.0 { 0.0 } else { low - pad }, high + pad),
        };
    }
}
