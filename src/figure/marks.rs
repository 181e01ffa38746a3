//! What a figure is drawn with. A missing value (NaN) breaks a line or a band.

use serde::{Deserialize, Serialize};

use super::{Dash, Field, Pen, Picture, Point, Role, Style};
use crate::stats::interval::Interval;
use crate::text::Message;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub x: Interval,
    pub y: Interval,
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
    /// Cells shaded by their values. The figure gets a colour scale.
    Raster(Field),
    /// One of an album's pictures or, in a figure with axes, an inset.
    Picture(Picture),
    /// The lines along which a field has this level.
    Contour {
        field: Field,
        level: f64,
    },
    /// Each goes from its first point to its second.
    Arrows(Vec<[Point; 2]>),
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
    Span(Interval),
    /// A labelled point with its interval, on a row of its own under the plot.
    Estimate {
        x: f64,
        interval: Interval,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub shape: Shape,
    pub role: Role,
    pub pen: Pen,
    /// A mark with a label appears in the read-out, the table and, unless it is minor, the legend.
    pub label: Option<Message>,
    pub is_minor: bool,
    /// What a line must say on itself, however little room there is, since no legend could tell it from its neighbours.
    pub tag: Option<Message>,
}

/// One point of a mark, with NaN for what it lacks.
#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
    /// The value of a raster's cell.
    pub value: f64,
}

impl Datum {
    const EMPTY: Self = Self { x: f64::NAN, y: f64::NAN, low: f64::NAN, high: f64::NAN, value: f64::NAN };

    /// The numbers in the order of a table's columns. A raster's value stands in the column of the low ends.
    pub fn cells(self) -> [f64; 4] {
        [self.x, self.y, if self.value.is_nan() { self.low } else { self.value }, self.high]
    }

    pub fn is_outside(self, range: Interval) -> bool {
        self.x < range.low || self.x > range.high
    }
}

impl Mark {
    pub fn new(shape: Shape, style: Style) -> Self {
        Self { shape, role: style.role, pen: style.pen, label: None, is_minor: false, tag: None }
    }

    pub fn line(x: &[f64], y: &[f64], style: Style) -> Self {
        Self::new(Shape::Line { x: x.to_vec(), y: y.to_vec() }, style)
    }

    pub fn function(x: &[f64], f: impl Fn(f64) -> f64, style: Style) -> Self {
        Self::new(Shape::Line { x: x.to_vec(), y: x.iter().map(|&x| f(x)).collect() }, style)
    }

    pub fn points(x: &[f64], y: &[f64], style: Style) -> Self {
        Self::new(Shape::Points { x: x.to_vec(), y: y.to_vec() }, style)
    }

    pub fn band(x: &[f64], limits: &[Interval], style: Style) -> Self {
        let low = limits.iter().map(|at| at.low).collect();
        let high = limits.iter().map(|at| at.high).collect();
        Self::new(Shape::Band { x: x.to_vec(), low, high }, style.dash(Dash::Solid).opacity(0.15))
    }

    /// The region between a curve and 0.
    pub fn area(x: &[f64], y: &[f64], style: Style) -> Self {
        let from_zero = |&y: &f64| if y > 0.0 { Interval::new(0.0, y) } else { Interval::new(y, 0.0) };
        Self::band(x, &y.iter().map(from_zero).collect::<Vec<_>>(), style)
    }

    pub fn whiskers(x: &[f64], limits: &[Interval], style: Style) -> Self {
        let low = limits.iter().map(|at| at.low).collect();
        let high = limits.iter().map(|at| at.high).collect();
        Self::new(Shape::Whiskers { x: x.to_vec(), low, high }, style)
    }

    pub fn vertical(x: f64, style: Style) -> Self {
        Self::new(Shape::Vertical(x), style)
    }

    pub fn horizontal(y: f64, style: Style) -> Self {
        Self::new(Shape::Horizontal(y), style)
    }

    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { pen: self.pen.opacity(opacity), ..self }
    }

    pub fn named(self, label: Message) -> Self {
        Self { label: Some(label), ..self }
    }

    pub fn tagged(self, tag: Message) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Gives the mark a label that the legend leaves out.
    pub fn named_quietly(self, label: Message) -> Self {
        Self { is_minor: true, ..self.named(label) }
    }

    /// The mark's numbers. A tile is its middle and its extent.
    pub fn data(&self) -> Vec<Datum> {
        let at = |x: f64| Datum { x, ..Datum::EMPTY };
        match &self.shape {
            Shape::Line { x, y } | Shape::Points { x, y } => {
                x.iter().zip(y).map(|(&x, &y)| Datum { y, ..at(x) }).collect()
            }
            Shape::Band { x, low, high } | Shape::Whiskers { x, low, high } => {
                (0..x.len()).map(|i| Datum { low: low[i], high: high[i], ..at(x[i]) }).collect()
            }
            Shape::Tiles(tiles) => {
                let of_tile = |&Tile { x, y }| Datum { low: y.low, high: y.high, ..at(x.low.midpoint(x.high)) };
                tiles.iter().map(of_tile).collect()
            }
            Shape::Raster(field) => {
                let of_cell = |(column, row)| {
                    let (Point { x, y }, value) = (field.middle(column, row), field.value(column, row));
                    Datum { x, y, value, ..Datum::EMPTY }
                };
                field.places().map(of_cell).collect()
            }
            Shape::Picture(Picture { columns, greys }) => {
                let of_pixel = |(place, &grey): (usize, &u8)| {
                    let [x, y] = [place % columns, place / columns].map(|count| count as f64 + 1.0);
                    Datum { x, y, value: grey.into(), ..Datum::EMPTY }
                };
                greys.iter().enumerate().map(of_pixel).collect()
            }
            Shape::Contour { field, level } => {
                field.contour(*level).into_iter().flatten().map(|Point { x, y }| Datum { y, ..at(x) }).collect()
            }
            Shape::Arrows(arrows) => arrows.as_flattened().iter().map(|&Point { x, y }| Datum { y, ..at(x) }).collect(),
            Shape::Rug(x) => x.iter().copied().map(at).collect(),
            Shape::Vertical(x) | Shape::Stem { x, .. } => vec![at(*x)],
            Shape::Estimate { x, interval } => vec![Datum { low: interval.low, high: interval.high, ..at(*x) }],
            Shape::Horizontal(y) => vec![Datum { y: *y, ..Datum::EMPTY }],
            Shape::Span(range) => range.ends().map(at).to_vec(),
        }
    }
}
