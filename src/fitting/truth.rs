//! Where generated data come from.

use crate::data::{Column, Frame};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::{self, Purpose, Streams};

/// y = intercept + slope·x + (1 + fan·x)·error, with x uniform on [0, 10].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
    pub fan: f64,
}

impl Line {
    pub const X_RANGE: Interval = Interval::new(0.0, 10.0);
}

/// The law of the values or, with a line, of the errors around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    pub law: Law,
    pub line: Option<Line>,
}

impl Truth {
    /// Row by row, so that a larger sample begins with the smaller one.
    pub fn generate(&self, n: usize, streams: Streams) -> Frame {
        let rng = &mut streams.stream(Purpose::Data);
        let Some(line) = self.line else {
            return Frame::new(Column::new("x", (0..n).map(|_| self.law.draw(rng)).collect()), Vec::new());
        };
        let mut predictor = Vec::with_capacity(n);
        let mut response = Vec::with_capacity(n);
        for _ in 0..n {
            let x = Line::X_RANGE.high * random::uniform(rng);
            predictor.push(x);
            response.push(line.intercept + line.slope * x + (1.0 + line.fan * x) * self.law.draw(rng));
        }
        Frame::new(Column::new("y", response), vec![Column::new("x", predictor)])
    }

    /// The coefficients of the true τ-quantile.
    pub fn quantile_line(&self, tau: f64) -> Option<Vec<f64>> {
        let line = self.line?;
        let error = self.law.quantile(tau);
        Some(vec![line.intercept + error, line.slope + line.fan * error])
    }
}
