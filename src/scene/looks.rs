//! The keys of a link that dress a figure for a report, or hide the truth for a lesson.

use super::{PageKey, Scene};
use crate::figure::{Figure, Mark, Point, Role, export};
use crate::fitting::laws::LAW;
use crate::setting::Words;
use crate::text::{Change, Message};

const PREFIX: &str = "look.";
const HIDDEN: &str = "hidden";

/// Something of a figure that the user can set.
#[derive(Clone, Debug, PartialEq)]
pub enum LookSetting {
    Title,
    /// The label of the axis `x` or `y`.
    Label(char),
    Log(char),
    Width,
    Height,
    /// The name of the marks with this id.
    Name(String),
    Hidden(String),
}

#[derive(Clone, Default, PartialEq)]
pub struct Looks(Scene);

pub(super) fn is_look_key(key: &str) -> bool {
    key.starts_with(PREFIX)
}

impl LookSetting {
    pub fn key(&self, figure: &str) -> String {
        let part = match self {
            Self::Title => "title".to_owned(),
            Self::Label(side) => format!("{side}.label"),
            Self::Log(side) => format!("{side}.log"),
            Self::Width => "width".to_owned(),
            Self::Height => "height".to_owned(),
            Self::Name(marks) => format!("name.{marks}"),
            Self::Hidden(marks) => format!("hide.{marks}"),
        };
        format!("{PREFIX}{figure}.{part}")
    }

    /// "" gives the figure its own again.
    pub fn to(&self, figure: &str, value: &str) -> Change {
        Change { key: self.key(figure), value: value.to_owned() }
    }
}

impl Looks {
    pub fn of(scene: &Scene) -> Self {
        let mut looks = scene.clone();
        looks.retain(|key| is_look_key(key) || key == PageKey::Truth.word());
        Self(looks)
    }

    pub fn hiding_truth(is_hidden: bool) -> Change {
        PageKey::Truth.to(if is_hidden { HIDDEN } else { "" })
    }

    pub fn hides_truth(&self) -> bool {
        self.0.page(PageKey::Truth) == HIDDEN
    }

    pub fn is_empty(&self) -> bool {
        self.0.entries().is_empty()
    }

    pub fn get(&self, figure: &str, part: &LookSetting) -> Option<&str> {
        self.0.text(&part.key(figure)).filter(|text| !text.is_empty())
    }

    fn flag(&self, figure: &str, part: &LookSetting) -> Option<bool> {
        bool::from_word(self.get(figure, part)?)
    }

    pub fn hides(&self, figure: &str, marks: &str) -> bool {
        self.flag(figure, &LookSetting::Hidden(marks.to_owned())).unwrap_or_default()
    }

    /// The changes that give a figure all its own looks again.
    pub fn resets(&self, figure: &str) -> Vec<Change> {
        let own = self.0.entries().iter().filter(|entry| entry.key.starts_with(&format!("{PREFIX}{figure}.")));
        own.map(|entry| Change { key: entry.key.clone(), value: String::new() }).collect()
    }

    /// The size of the figure's files, in pixels.
    pub fn size(&self, figure: &str) -> Point {
        let side =
            |part: LookSetting| self.get(figure, &part)?.parse().ok().filter(|&side| export::SIDES.contains(side));
        Point::new(
            side(LookSetting::Width).unwrap_or(export::SIZE.x),
            side(LookSetting::Height).unwrap_or(export::SIZE.y),
        )
    }

    pub fn apply_to(&self, plain: &Figure) -> Figure {
        let id = plain.id.as_str();
        let worded = |part: LookSetting| self.get(id, &part).map(Message::verbatim);
        let mut figure = plain.clone();
        for series in plain.series() {
            let Some(name) = worded(LookSetting::Name(series.id)) else { continue };
            for tag in figure.marks.iter_mut().flat_map(|mark| &mut mark.tag).filter(|tag| **tag == series.label) {
                tag.clone_from(&name);
            }
        }
        figure.rework(|marks, mut mark| {
            mark.label = worded(LookSetting::Name(marks.to_owned())).or(mark.label);
            let is_hidden = self.hides(id, marks) || (self.hides_truth() && mark.role == Role::Truth);
            (!is_hidden).then_some(mark)
        });
        if self.hides_truth() {
            figure.knobs.retain(|knob| knob.setting.key != LAW.key);
            figure.sketch = None;
        }
        figure.title = worded(LookSetting::Title).unwrap_or(figure.title);
        for (side, axis) in [('x', &mut figure.x), ('y', &mut figure.y)] {
            axis.label = worded(LookSetting::Label(side)).unwrap_or(axis.label.clone());
            if let Some(log) = self.flag(id, &LookSetting::Log(side)) {
                let data = plain.marks.iter().flat_map(Mark::data);
                axis.set_log(log, data.map(|datum| if side == 'x' { datum.x } else { datum.y.max(datum.high) }));
            }
        }
        figure
    }
}
