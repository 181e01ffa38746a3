//! A figure is two axes and a few marks.

use serde::{Deserialize, Serialize};

use super::{Datum, Field, Film, Knob, Mark, Pen, Scale, Shape, Sketch};
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::{Change, Message, Notation};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub label: Message,
    pub range: Interval,
    pub log: bool,
    /// Whether it runs downwards, as the rows of a matrix do.
    pub is_reversed: bool,
    /// Whether it counts something, so that only whole numbers mean anything on it.
    pub whole: bool,
    /// What stands at 1, 2, 3 and so on, where it shows categories.
    pub levels: Vec<String>,
    pub notation: Notation,
    /// The user's limits are the link key `view.<name>`. Axes that share a name move together.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The id starts with the figure's kind, which names its title and caption in the catalogue. Where there are
    /// several of a kind, `:` and a name follow.
    pub id: String,
    pub title: Message,
    pub caption: Message,
    /// Whether another figure shows the same, so that this one appears only where a link names it.
    pub is_duplicate: bool,
    pub x: Axis,
    pub y: Axis,
    /// Whether a step of 1 is as long on both axes.
    pub has_square_cells: bool,
    /// Whether it shows pictures side by side, and no axes.
    pub is_album: bool,
    /// Whether both axes are variables, so that its lines are no functions of x.
    pub is_map: bool,
    pub marks: Vec<Mark>,
    /// Entries of the legend that stand for several marks, and are not drawn themselves.
    pub keys: Vec<Mark>,
    pub toggles: Vec<Toggle>,
    /// The setting that dragging on the figure moves to the pointer's x or, if it is a range, spans.
    pub handle: Option<String>,
    pub knobs: Vec<Knob>,
    pub sketch: Option<Sketch>,
    pub film: Option<Film>,
    /// Whether its axes follow its marks even during a drag, as they must when the marks travel far.
    pub roams: bool,
    /// Whether the lab has more to show for a point on this figure.
    pub probed: bool,
    /// The mark that holds the data, row by row, where they can be edited.
    pub editable: Option<usize>,
}

/// An entry of the legend that hides or shows a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Toggle {
    pub name: String,
    pub pen: Pen,
    pub is_on: bool,
    pub change: Change,
}

impl Figure {
    /// A figure that has no labels or marks yet.
    pub fn blank(id: &str) -> Self {
        let axis = |side| Axis {
            label: Message::default(),
            range: Interval::UNDEFINED,
            log: false,
            is_reversed: false,
            whole: false,
            levels: Vec::new(),
            notation: Notation::Plain,
            name: format!("{id}.{side}"),
        };
        Self {
            id: id.to_owned(),
            title: msg!(format!("figure.{}", kind_of(id))),
            caption: msg!(format!("caption.{}", kind_of(id))),
            is_duplicate: false,
            x: axis('x'),
            y: axis('y'),
            has_square_cells: false,
            is_album: false,
            is_map: false,
            marks: Vec::new(),
            keys: Vec::new(),
            toggles: Vec::new(),
            handle: None,
            knobs: Vec::new(),
            sketch: None,
            film: None,
            roams: false,
            probed: false,
            editable: None,
        }
    }

    pub fn labelled(mut self, x_label: Message, y_label: Message) -> Self {
        self.x.label = x_label;
        self.y.label = y_label;
        self
    }

    pub fn roaming(self) -> Self {
        Self { roams: true, ..self }
    }

    pub fn with_probe(self) -> Self {
        Self { probed: true, ..self }
    }

    /// Whether `name` is its id or its kind.
    pub fn is_named(&self, name: &str) -> bool {
        self.id.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
    }

    pub fn kind(&self) -> &str {
        kind_of(&self.id)
    }

    pub fn captioned(self, caption: Message) -> Self {
        Self { caption, ..self }
    }

    /// Fills in the title's argument.
    pub fn of(mut self, subject: impl Into<crate::text::Arg>) -> Self {
        self.title.args.push(subject.into());
        self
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

    /// With a place on the x axis for each of these, if there are any.
    pub fn by_level(mut self, levels: &[String]) -> Self {
        self.x.levels = levels.to_vec();
        if levels.is_empty() { self } else { self.counted().over(Interval::counting(levels.len())) }
    }

    /// Sets the axes for a matrix or a picture, with row 1 at the top.
    pub fn over_cells(mut self, columns: usize, rows: usize) -> Self {
        self.y = Axis { range: Interval::counting(rows), whole: true, is_reversed: true, ..self.y };
        Self { has_square_cells: true, ..self }.counted().over(Interval::counting(columns))
    }

    pub fn album(self, pictures: Vec<Mark>) -> Self {
        Self { is_album: true, marks: pictures, ..self.labelled(msg!("axis.column"), msg!("axis.row")) }
    }

    pub fn raster(&self) -> Option<(&Mark, &Field)> {
        self.marks
            .iter()
            .find_map(|mark| if let Shape::Raster(field) = &mark.shape { Some((mark, field)) } else { None })
    }

    pub fn over(mut self, range: Interval) -> Self {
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
        let data: Vec<Datum> = self.marks.iter().flat_map(Mark::data).collect();
        self.x.fit(data.iter().map(|datum| datum.x), 0.03);
        let in_view = data.iter().filter(|datum| !datum.is_outside(self.x.range));
        self.y.fit(in_view.flat_map(|datum| [datum.y, datum.low, datum.high]), 0.07);
    }

    pub fn fitted(mut self) -> Self {
        self.fit();
        self
    }
}

pub fn kind_of(id: &str) -> &str {
    id.split(':').next().unwrap_or(id)
}

impl Axis {
    pub fn level_at(&self, place: f64) -> Option<&str> {
        self.levels.get((place.round() as usize).checked_sub(1)?).map(String::as_str)
    }

    /// The scale between the user's limits if they suit the axis, and otherwise over its own range.
    pub fn scale(&self, limits: Option<Interval>) -> Scale {
        let scale =
            limits.and_then(|limits| Scale::new(limits, self.log)).unwrap_or(Scale::or_unit(self.range, self.log));
        if self.is_reversed { scale.reversed() } else { scale }
    }

    /// Categories have no logarithm, and nor has an axis without a positive part.
    pub fn can_be_log(&self) -> bool {
        self.levels.is_empty() && self.range.high > 0.0
    }

    /// Where the range reaches 0, it now begins at the least positive one of `values`, within four decades.
    pub fn set_log(&mut self, log: bool, values: impl Iterator<Item = f64>) {
        self.log = log && self.can_be_log();
        if self.log && self.range.low <= 0.0 {
            let least = values.filter(|&value| value > 0.0).fold(self.range.high, f64::min);
            self.range.low = (0.8 * least).max(1e-4 * self.range.high);
        }
    }

    fn fit(&mut self, values: impl Iterator<Item = f64>, margin: f64) {
        if !self.range.low.is_nan() {
            return;
        }
        let Interval { low, high } =
            extent(values.map(|value| if self.log { value.ln() } else { value })).unwrap_or(Interval::UNIT);
        let pad = if high > low {
            margin * (high - low)
        } else if self.log || low == 0.0 {
            0.5
        } else {
            0.1 * low.abs()
        };
        self.range = match self.log {
            true => Interval::new((low - pad).exp(), (high + pad).exp()),
            false => Interval::new(if low == 0.0 { 0.0 } else { low - pad }, high + pad),
        };
    }
}
