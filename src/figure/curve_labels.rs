//! Naming curves on the curves themselves, where there is room, so that the eye need not go to a legend.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::axis_label::{shortened, text_width};
use super::occupancy::{Occupancy, Occupant, Rectangle};
use super::{Drawing, Figure, Ink, Mark, Plot, Point, Role, Shape};
use crate::stats::numeric::{interpolate, midpoints};
use crate::text::Catalogue;

/// So many places along the x axis are tried.
const PLACES: usize = 40;
/// The corners that a label can touch its curve with, as multiples of its reach. The last puts it on the curve.
const SIDES: [Point; 5] =
    [Point::new(1.0, -1.0), Point::new(-1.0, -1.0), Point::new(1.0, 1.0), Point::new(-1.0, 1.0), ON_CURVE];
const ON_CURVE: Point = Point::new(0.0, 0.0);
/// A place that costs this much hides a line or could be taken for another's. Only a tag goes there.
const CRAMPED: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
struct Anchor {
    /// The share of the way along the x axis.
    across: f64,
    side: Point,
}

#[derive(Clone, PartialEq)]
struct Label {
    /// The mark's place in the figure.
    mark: usize,
    text: String,
    anchor: Option<Anchor>,
}

/// A label for each line that has a tag or an entry in the legend.
#[derive(Clone, Default, PartialEq)]
pub struct CurveLabels {
    labels: Vec<Label>,
    font: f64,
}

impl Label {
    /// The point of the curve that the label belongs to, in pixels. `None` where the curve is not in the plot.
    fn foot(&self, figure: &Figure, plot: &Plot, across: f64) -> Option<Point> {
        let Shape::Line { x, y } = &figure.marks[self.mark].shape else { return None };
        let at = plot.x.value(across);
        let share = plot.place(at, interpolate(x, y, at));
        (x[0] <= at && at <= x[x.len() - 1] && share.is_in_unit_square()).then(|| plot.pixel(share))
    }

    fn area(&self, foot: Point, side: Point, font: f64) -> Rectangle {
        let reach = Point::new(0.48 * text_width(&self.text, font), 0.55 * font);
        let gap = 0.45 * font;
        Rectangle { middle: foot.moved(side.x * (reach.x + gap), side.y * (reach.y + gap)), reach }
    }

    /// How badly the label would stand there. `None` if it cannot.
    fn cost(&self, figure: &Figure, plot: &Plot, grid: &Occupancy, anchor: Anchor, font: f64) -> Option<f64> {
        let foot = self.foot(figure, plot, anchor.across)?;
        let area = self.area(foot, anchor.side, font);
        let is_on_curve = anchor.side == ON_CURVE;
        let is_other = |occupant| {
            matches!(occupant, Occupant::Line(_) | Occupant::SeveralLines) && occupant != Occupant::Line(self.mark)
        };
        let covered = grid.cost(area, &|occupant| match occupant {
            Occupant::Nothing => 0.0,
            Occupant::Dot => 3.0,
            Occupant::Label => f64::INFINITY,
            _ if is_on_curve && !is_other(occupant) => 0.0,
            _ => CRAMPED,
        });
        let others_in = |area: Rectangle| grid.cost(area, &|occupant| f64::from(is_other(occupant)));
        let doubt = CRAMPED * others_in(Rectangle { middle: foot, reach: Point::new(4.0, 4.0) }).min(1.0)
            + 2.0 * others_in(area.widened(0.7 * font))
            + 0.2 * others_in(area.widened(2.0 * font));
        // A fan is read at its right end, and any other curve near its top.
        let is_tag = figure.marks[self.mark].tag.is_some();
        let remoteness = 12.0 * (1.0 - plot.shares(foot).y) + if is_tag { 40.0 } else { 2.0 } * (1.0 - anchor.across);
        // A tag beside a crowded fan would be taken for the outermost line's, so it rather goes on its own line.
        let doubt = if is_tag && !is_on_curve { 20.0 * doubt } else { doubt };
        let cost = covered + doubt + remoteness + if is_on_curve { CRAMPED } else { 0.0 };
        let is_inside = area.corners().iter().all(|&corner| plot.shares(corner).is_in_unit_square());
        (is_inside && cost < if is_tag { f64::INFINITY } else { CRAMPED }).then_some(cost)
    }
}

impl CurveLabels {
    /// The labels without places yet. Tags come first, and so get the best.
    pub fn of(figure: &Figure, plot: &Plot, font: f64, words: &Catalogue) -> Self {
        let mut labels: Vec<Label> = Vec::new();
        for is_tag in [true, false] {
            for (place, mark) in figure.marks.iter().enumerate().filter(|(_, mark)| mark.tag.is_some() == is_tag) {
                let is_function = matches!(&mark.shape, Shape::Line { x, .. } if x.len() > 1 && x.is_sorted());
                let name = mark.tag.as_ref().or(mark.label.as_ref().filter(|_| !mark.is_minor));
                let Some(text) = name.filter(|_| is_function).map(|name| words.say(name)) else { continue };
                if is_tag {
                    labels.push(Label { mark: place, text: shortened(text, font, plot.width / 2.0), anchor: None });
                } else if labels.iter().all(|label| label.text != text) {
                    labels.push(Label { mark: place, text, anchor: None });
                }
            }
        }
        Self { labels, font }
    }

    /// Keeps only the tags, for a figure whose legend is drawn whole.
    pub fn of_tags(mut self, figure: &Figure) -> Self {
        self.labels.retain(|label| figure.marks[label.mark].tag.is_some());
        self
    }

    /// Puts the labels where the `earlier` ones were, so that they ride along with their curves during a drag.
    pub fn following(mut self, earlier: &Self) -> Self {
        if self.labels.len() == earlier.labels.len() {
            for (label, before) in self.labels.iter_mut().zip(&earlier.labels) {
                label.anchor = before.anchor;
            }
        }
        self
    }

    /// Gives each label the clearest place, or none. One that has a place keeps it unless another is much clearer.
    pub fn placed(mut self, figure: &Figure, plot: &Plot) -> Self {
        if self.labels.is_empty() {
            return self;
        }
        let mut grid = Occupancy::of(figure, plot);
        for label in &mut self.labels {
            let held = label.anchor.take();
            let mut least = f64::INFINITY;
            for anchor in
                midpoints(0.0, 1.0, PLACES).into_iter().flat_map(|across| SIDES.map(|side| Anchor { across, side }))
            {
                let bonus = if held == Some(anchor) { 5.0 } else { 0.0 };
                if let Some(cost) =
                    label.cost(figure, plot, &grid, anchor, self.font).filter(|cost| cost - bonus < least)
                {
                    least = cost - bonus;
                    label.anchor = Some(anchor);
                }
            }
            if let Some(area) = area_of(label, figure, plot, self.font) {
                grid.add_label(area);
            }
        }
        self
    }

    /// The labels that have a place, and so need no entry in the legend.
    pub fn texts(&self) -> Vec<String> {
        self.labels.iter().filter(|label| label.anchor.is_some()).map(|label| label.text.clone()).collect()
    }
}

fn area_of(label: &Label, figure: &Figure, plot: &Plot, font: f64) -> Option<Rectangle> {
    let Anchor { across, side } = label.anchor?;
    Some(label.area(label.foot(figure, plot, across)?, side, font))
}

impl<B: DrawingBackend> Drawing<B> {
    pub fn curve_labels(&mut self, figure: &Figure, plot: &Plot, CurveLabels { labels, font }: &CurveLabels) {
        for label in labels {
            let Some(area) = area_of(label, figure, plot, *font) else { continue };
            if figure.marks[label.mark].tag.is_some() {
                let [from, to] = area.corners();
                self.rectangle(from, to, self.theme.background());
            }
            let Mark { role, pen, .. } = figure.marks[label.mark];
            let colour = self.theme.colour(if role == Role::Truth { Ink::Muted } else { pen.ink });
            self.text(&label.text, area.middle, *font, HPos::Center, colour, FontTransform::None);
        }
    }
}
