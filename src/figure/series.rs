//! A figure's marks in the sets that a user can rename or hide, under ids that hold in any language and through a drag.

use super::{Figure, Mark, Shape};
use crate::msg;
use crate::text::{Arg, Message};

#[derive(Clone, PartialEq)]
pub struct Series {
    pub id: String,
    pub label: Message,
    /// The first of them.
    pub mark: Mark,
}

/// Marks without a label go by their shape.
fn label(mark: &Mark) -> Message {
    mark.label.clone().unwrap_or_else(|| match mark.shape {
        Shape::Points { .. } => msg!("series.other.points"),
        Shape::Band { .. } | Shape::Span(_) => msg!("series.other.bands"),
        Shape::Whiskers { .. } => msg!("series.other.intervals"),
        Shape::Tiles(_) => msg!("series.other.bars"),
        Shape::Rug(_) => msg!("series.other.ticks"),
        _ => msg!("series.other.lines"),
    })
}

/// A label without its numbers.
fn stem(label: &Message) -> String {
    let mut words = vec![label.key.rsplit('.').next().unwrap_or_default().to_owned()];
    words.extend(label.args.iter().filter_map(|arg| match arg {
        Arg::Text(text) => Some(text.clone()),
        Arg::Message(inner) => Some(stem(inner)),
        _ => None,
    }));
    words.join("-")
}

/// The id of the series with this label, which is added if it is new.
fn enter(known: &mut Vec<Series>, mark: &Mark) -> String {
    let label = label(mark);
    if let Some(series) = known.iter().find(|series| series.label == label) {
        return series.id.clone();
    }
    let own = stem(&label);
    let id = match known.iter().filter(|series| stem(&series.label) == own).count() {
        0 => own,
        alike => format!("{own}.{}", alike + 1),
    };
    known.push(Series { id: id.clone(), label, mark: mark.clone() });
    id
}

impl Figure {
    pub fn series(&self) -> Vec<Series> {
        let mut known = Vec::new();
        for mark in self.keys.iter().chain(&self.marks) {
            enter(&mut known, mark);
        }
        known
    }

    /// `change` is given each mark with the id of its series, and may drop it.
    pub fn rework(&mut self, change: impl Fn(&str, Mark) -> Option<Mark>) {
        let mut known = Vec::new();
        let mut reworked = |mark: Mark| change(&enter(&mut known, &mark), mark);
        self.keys = self.keys.drain(..).filter_map(&mut reworked).collect();
        let marks: Vec<Option<Mark>> = self.marks.drain(..).map(reworked).collect();
        let editable = self.editable.filter(|&place| marks[place].is_some());
        self.editable = editable.map(|place| marks[..place].iter().flatten().count());
        self.marks = marks.into_iter().flatten().collect();
    }
}
