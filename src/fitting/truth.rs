//! Where generated data come from.

use crate::data::{Column, Frame};
use crate::estimators::bayes::marginal::Link;
use crate::estimators::joint::{Blob, moved};
use crate::families;
use crate::setting::Quantity;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::{self, Purpose, Rng, Streams};

families! {
    /// What is added to the line.
    pub enum Bend {
        None = "straight" {},
        Wave = "wave" {
            height: Quantity::real(0.0, 20.0).within(-1e15, 1e15).named("height", 6.0),
            period: Quantity::positive(1.0, 20.0).within(0.01, 1e6).named("period", 6.0),
        },
        Growth = "growth" {
            height: Quantity::real(0.0, 100.0).within(-1e15, 1e15).named("height", 40.0),
            rate: Quantity::positive(0.1, 5.0).within(1e-6, 1e6).named("rate", 0.8),
        },
    }
}

/// y = intercept + slope·x + bend(x) + (1 + fan·x)·error, with x uniform on [0, 10].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
    pub bend: Bend,
    pub fan: f64,
}

impl Line {
    pub const X_RANGE: Interval = Interval::new(0.0, 10.0);
    pub const PREDICTOR: &str = "x";
    pub const RESPONSE: &str = "y";

    fn at(self, x: f64, error: f64) -> f64 {
        let bend = match self.bend {
            Bend::None {} => 0.0,
            Bend::Wave { height, period } => height * (std::f64::consts::TAU * x / period).sin(),
            Bend::Growth { height, rate } => -height * (-rate * x).exp_m1(),
        };
        self.intercept + self.slope * x + bend + (1.0 + self.fan * x) * error
    }
}

/// How the law makes the data.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// The values are its draws.
    Draws,
    /// The law's draws are recorded with errors from this other law.
    Measured(Law),
    /// The law's draws are the errors around a line.
    Line(Line),
    /// The law, of yes and no or of counts, holds at x = 0. Its log odds or its log mean then rise by this slope.
    Linked(f64),
    /// One draw is added to each of these values.
    Series(Vec<f64>),
    /// Two of the law's draws make a point of one of these components.
    Pairs(&'static [Blob]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    pub law: Law,
    pub pattern: Pattern,
}

fn along_x<R: Rng>(n: usize, rng: &mut R, response_at: impl Fn(f64, &mut R) -> f64) -> Frame {
    let row = |_| {
        let x = Line::X_RANGE.high * random::uniform(rng);
        (x, response_at(x, rng))
    };
    let (predictor, response) = (0..n).map(row).unzip();
    Frame::new(Column::new(Line::RESPONSE, response), vec![Column::new(Line::PREDICTOR, predictor)])
}

impl Truth {
    pub fn of(law: Law) -> Self {
        Self { law, pattern: Pattern::Draws }
    }

    /// Draws row by row, so that a larger sample begins with the smaller one.
    pub fn generate(&self, n: usize, streams: Streams) -> Frame {
        let rng = &mut streams.stream(Purpose::Data);
        let alone = |name: &str, values: Vec<f64>| Frame::new(Column::new(name, values), Vec::new());
        match &self.pattern {
            Pattern::Draws => alone("x", (0..n).map(|_| self.law.draw(rng)).collect()),
            Pattern::Measured(error) => {
                let error_rng = &mut streams.stream(Purpose::Noise);
                alone("x", (0..n).map(|_| self.law.draw(rng) + error.draw(error_rng)).collect())
            }
            Pattern::Series(exact) => alone("b", exact.iter().map(|value| value + self.law.draw(rng)).collect()),
            Pattern::Pairs(blobs) => {
                let row = |_| -> (f64, f64) {
                    let mut left = random::uniform(rng);
                    let is_drawn = |blob: &&Blob| {
                        left -= blob.weight;
                        left <= 0.0
                    };
                    let blob = blobs.iter().find(is_drawn).unwrap_or(&blobs[0]);
                    moved(blob.mean, blob.spread.coloured([self.law.draw(rng), self.law.draw(rng)])).into()
                };
                let (x, y): (Vec<f64>, Vec<f64>) = (0..n).map(row).unzip();
                Frame::new(Column::new("x", x), vec![Column::new("y", y)])
            }
            Pattern::Line(line) => along_x(n, rng, |x, rng| line.at(x, self.law.draw(rng))),
            Pattern::Linked(slope) => along_x(n, rng, |x, rng| {
                let moved = |link: Link, mean: f64| link.backward(link.forward(mean) + slope * x);
                match self.law {
                    Law::Bernoulli { chance } => Law::Bernoulli { chance: moved(Link::Logit, chance) },
                    _ => Law::Poisson { mean: moved(Link::Log, self.law.mean_and_sd().mean) },
                }
                .draw(rng)
            }),
        }
    }

    /// What the predictor's coefficient truly is, in a regression on a straight line.
    pub fn slope(&self) -> Option<f64> {
        if let Pattern::Linked(slope) = self.pattern { Some(slope) } else { Some(self.line()?.slope) }
    }

    fn line(&self) -> Option<Line> {
        if let Pattern::Line(line) = self.pattern { Some(line) } else { None }
    }

    /// The true τ-quantile as a function of x.
    pub fn quantile_curve(&self, tau: f64) -> Option<impl Fn(f64) -> f64 + use<>> {
        let line = self.line()?;
        let error = self.law.quantile(tau);
        Some(move |x| line.at(x, error))
    }

    /// The coefficients of the true τ-quantile, if that is a straight line.
    pub fn quantile_line(&self, tau: f64) -> Option<Vec<f64>> {
        let line = self.line().filter(|line| line.bend == Bend::None {})?;
        let error = self.law.quantile(tau);
        Some(vec![line.intercept + error, line.slope + line.fan * error])
    }
}
