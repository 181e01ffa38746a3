//! A sampler's first iterations, which the page plays one by one. Each frame is made of ordinary marks.

use serde::{Deserialize, Serialize};

use super::{Dash, Figure, Ink, Mark, Pen, Point, Shape, Style, Tile};
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::Message;

const BARS: usize = 30;
/// A histogram along an edge grows to this share of the plot.
const MARGIN: f64 = 0.16;
/// So many of the latest moves keep their line.
const TAIL: usize = 8;
const GAP: Point = Point::new(f64::NAN, f64::NAN);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Film {
    pub pen: Pen,
    /// Each chain's start, and then its place after each iteration.
    pub chains: Vec<Vec<Point>>,
    pub shot: Shot,
    /// What there is to say after each iteration.
    pub commentary: Vec<Message>,
    /// How many of the figure's last marks show the present frame.
    pub shown: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shot {
    /// The draws over the contours of two parameters, with what the first chain tried in each iteration.
    Joint(Vec<Attempt>),
    /// The same along the density of a single parameter.
    Along(Vec<Attempt>),
    /// The chains' x against the iteration.
    Trace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub path: Vec<Point>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Moved,
    Rejected,
    Diverged,
}

fn coordinates(points: impl IntoIterator<Item = Point>) -> (Vec<f64>, Vec<f64>) {
    points.into_iter().map(|point| (point.x, point.y)).unzip()
}

fn dots(points: impl IntoIterator<Item = Point>, pen: Pen) -> Mark {
    let (x, y) = coordinates(points);
    Mark::points(&x, &y, Style::data(pen))
}

fn line(points: impl IntoIterator<Item = Point>, pen: Pen) -> Mark {
    let (x, y) = coordinates(points);
    Mark::line(&x, &y, Style::data(pen))
}

impl Film {
    pub fn length(&self) -> usize {
        self.commentary.len()
    }

    fn draws(&self, frame: usize) -> impl Iterator<Item = Point> {
        self.chains.iter().flat_map(move |chain| chain[1..=frame].iter().copied())
    }

    /// Each bar's range, and its share of all the draws that the film will have.
    fn histogram(&self, frame: usize, range: Interval, of: fn(Point) -> f64) -> Vec<(Interval, f64)> {
        let bar = |&[low, high]: &[f64; 2]| {
            let count = self.draws(frame).filter(|&draw| (low..high).contains(&of(draw))).count();
            (Interval::new(low, high), count as f64 / (self.chains.len() * self.length()) as f64)
        };
        range.points(BARS + 1).array_windows().map(bar).filter(|&(_, share)| share > 0.0).collect()
    }

    /// Each bar's range along one edge, and its extent `across` the plot.
    fn margin(
        &self,
        frame: usize,
        along: Interval,
        across: Interval,
        of: fn(Point) -> f64,
    ) -> impl Iterator<Item = [Interval; 2]> {
        let tallest =
            self.histogram(self.length(), along, of).into_iter().fold(0.0, |most, (_, share)| share.max(most));
        let extent =
            move |share: f64| Interval::new(across.low, across.low + MARGIN * across.width() * share / tallest);
        self.histogram(frame, along, of).into_iter().map(move |(range, share)| [range, extent(share)])
    }

    fn first_chain(&self, frame: usize, attempts: &[Attempt]) -> Vec<Mark> {
        let so_far = &attempts[..frame];
        let recent = &so_far[frame.saturating_sub(TAIL)..];
        let ends = |attempts: &[Attempt], fate: Fate| {
            attempts
                .iter()
                .filter(|own| own.fate == fate)
                .filter_map(|own| own.path.last().copied())
                .collect::<Vec<_>>()
        };
        let taken =
            recent.iter().filter(|own| own.fate == Fate::Moved).flat_map(|own| own.path.iter().copied().chain([GAP]));
        let mut marks = vec![line(taken, Pen::STRONG.faint(0.35))];
        if attempts.iter().any(|own| own.fate == Fate::Rejected) {
            marks.push(
                dots(ends(recent, Fate::Rejected), Pen::MUTED.width(3.0).opacity(0.7)).named(msg!("series.rejected")),
            );
        }
        if attempts.iter().any(|own| own.fate == Fate::Diverged) {
            let origins = so_far
                .iter()
                .zip(&self.chains[0])
                .filter(|(own, _)| own.fate == Fate::Diverged)
                .map(|(_, &origin)| origin);
            marks.push(dots(origins, Pen::new(Ink::Alert).width(4.5)).named(msg!("series.diverged")));
        }
        if let Some(Attempt { path, fate }) = so_far.last() {
            let pen = if *fate == Fate::Moved { Pen::STRONG } else { Pen::MUTED.dash(Dash::Short).width(1.8) };
            marks.extend([line(path.iter().copied(), pen), dots(path.iter().copied(), pen.width(2.2))]);
        }
        marks.push(dots([self.chains[0][frame]], Pen::STRONG.width(5.0)));
        marks
    }

    fn marks(&self, frame: usize, Tile { x, y }: Tile) -> Vec<Mark> {
        let bars =
            |tiles: Vec<Tile>| Mark::new(Shape::Tiles(tiles), Style::backdrop(self.pen.dash(Dash::Solid).opacity(0.3)));
        let (mut marks, attempts) = match &self.shot {
            Shot::Trace => {
                let trace = |(index, chain): (usize, &Vec<Point>)| {
                    let points = (0..=frame).map(|iteration| Point::new(iteration as f64, chain[iteration].x));
                    line(points, Pen::series(index).dash(Dash::Solid).width(1.2))
                        .named_quietly(msg!("series.chain", index + 1))
                };
                return self.chains.iter().enumerate().map(trace).collect();
            }
            Shot::Along(attempts) => {
                let bar = |(x, share): (Interval, f64)| Tile { x, y: Interval::new(0.0, share / x.width()) };
                (
                    vec![
                        bars(self.histogram(frame, x, |draw| draw.x).into_iter().map(bar).collect())
                            .named(msg!("series.draws")),
                    ],
                    attempts,
                )
            }
            Shot::Joint(attempts) => {
                let below = self.margin(frame, x, y, |draw| draw.x).map(|[x, y]| Tile { x, y });
                let beside = self.margin(frame, y, x, |draw| draw.y).map(|[y, x]| Tile { x, y });
                let cloud = dots(self.draws(frame), self.pen.width(2.0).opacity(0.5)).named(msg!("series.draws"));
                (vec![bars(below.chain(beside).collect()), cloud], attempts)
            }
        };
        marks.extend(self.first_chain(frame, attempts));
        marks
    }
}

impl Figure {
    /// The figure after so many iterations of its film, or after all of them if there are fewer.
    pub fn at_frame(mut self, frame: usize) -> Self {
        if let Some(film) = &mut self.film {
            let marks = film.marks(frame.min(film.length()), Tile { x: self.x.range, y: self.y.range });
            self.marks.truncate(self.marks.len() - std::mem::replace(&mut film.shown, marks.len()));
            self.marks.extend(marks);
        }
        self
    }
}
