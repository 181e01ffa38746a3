//! Which parts of a plot are taken, on a coarse grid, so that labels can keep clear of them.

use super::clip::inside_unit_square;
use super::{Figure, Plot, Point, Shape};

/// The side of a cell, in pixels.
const CELL: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Occupant {
    Nothing,
    /// A point of the data, which a label may cover if it must.
    Dot,
    /// The line of the mark with this place in the figure.
    Line(usize),
    SeveralLines,
    Label,
}

/// A rectangle in pixels.
#[derive(Clone, Copy)]
pub struct Rectangle {
    pub middle: Point,
    /// Half its width and half its height.
    pub reach: Point,
}

impl Rectangle {
    pub fn widened(self, margin: f64) -> Self {
        Self { reach: self.reach.moved(margin, margin), ..self }
    }

    pub fn corners(self) -> [Point; 2] {
        [-1.0, 1.0].map(|side| self.middle.moved(side * self.reach.x, side * self.reach.y))
    }
}

pub struct Occupancy {
    origin: Point,
    columns: usize,
    cells: Vec<Occupant>,
}

impl Occupancy {
    pub fn of(figure: &Figure, plot: &Plot) -> Self {
        let [columns, rows] = [plot.width, plot.height].map(|side| (side / CELL) as usize + 1);
        let mut grid =
            Self { origin: Point::new(plot.left, plot.top), columns, cells: vec![Occupant::Nothing; columns * rows] };
        for (place, mark) in figure.marks.iter().enumerate() {
            let placed = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(&x, &y)| plot.place(x, y)).collect::<Vec<_>>();
            let line = match &mark.shape {
                Shape::Line { x, y } => placed(x, y),
                Shape::Vertical(x) | Shape::Stem { x, .. } => {
                    vec![Point::new(plot.x.share(*x), 0.0), Point::new(plot.x.share(*x), 1.0)]
                }
                Shape::Horizontal(y) => vec![Point::new(0.0, plot.y.share(*y)), Point::new(1.0, plot.y.share(*y))],
                Shape::Points { x, y } => {
                    for dot in placed(x, y).into_iter().filter(|dot| dot.is_in_unit_square()) {
                        grid.enter(plot.pixel(dot), Occupant::Dot);
                    }
                    continue;
                }
                _ => continue,
            };
            for run in inside_unit_square(&line) {
                for pair in run.windows(2) {
                    grid.add_segment(plot.pixel(pair[0]), plot.pixel(pair[1]), Occupant::Line(place));
                }
            }
        }
        for knob in &figure.knobs {
            grid.add_label(Rectangle { middle: plot.pixel(plot.place(knob.x, knob.y)), reach: Point::new(8.0, 8.0) });
        }
        grid
    }

    fn add_segment(&mut self, from: Point, to: Point, line: Occupant) {
        let steps = (from.distance_to(to) / CELL) as u32 + 1;
        for step in 0..=steps {
            self.enter(from.towards(to, f64::from(step) / f64::from(steps)), line);
        }
    }

    fn enter(&mut self, at: Point, newcomer: Occupant) {
        let Some(place) = self.places(Rectangle { middle: at, reach: Point::default() }).next() else { return };
        self.cells[place] = match (self.cells[place], newcomer) {
            (Occupant::Nothing | Occupant::Dot, _) => newcomer,
            (known, _) if known == newcomer || newcomer == Occupant::Dot => known,
            _ => Occupant::SeveralLines,
        };
    }

    fn places(&self, area: Rectangle) -> impl Iterator<Item = usize> + use<> {
        let (columns, rows) = (self.columns, self.cells.len() / self.columns);
        let [first, last] = area
            .corners()
            .map(|corner| [corner.x - self.origin.x, corner.y - self.origin.y].map(|offset| (offset / CELL) as usize));
        (first[1]..rows.min(last[1] + 1))
            .flat_map(move |row| (first[0]..columns.min(last[0] + 1)).map(move |column| row * columns + column))
    }

    pub fn add_label(&mut self, area: Rectangle) {
        for place in self.places(area) {
            self.cells[place] = Occupant::Label;
        }
    }

    /// The sum of what `cost` asks for each cell of the area.
    pub fn cost(&self, area: Rectangle, cost: &dyn Fn(Occupant) -> f64) -> f64 {
        self.places(area).map(|place| cost(self.cells[place])).sum()
    }
}
