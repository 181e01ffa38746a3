//! Minimising Σρ(y − x'β) by the Frisch–Newton interior point method (Portnoy and Koenker 1997).
//!
//! The residual is split as `above − below`, both positive, and each row has a dual value a in (0, 1) with
//! X'a = (1 − τ)X'1. Predictor–corrector steps drive a·below and (1 − a)·above to 0.

use nalgebra::{Cholesky, DVector};

use super::regression::Regression;

const MOST_STEPS: usize = 100;

/// How far the dual and the primal values move along a direction.
#[derive(Clone, Copy)]
struct Lengths {
    dual: f64,
    primal: f64,
}

/// One number for each part of a row's residual.
struct ResidualParts {
    below: f64,
    above: f64,
}

/// The variables of one row.
#[derive(Clone, Copy, Default)]
struct Variables {
    dual: f64,
    /// 1 − dual, kept apart so that it can come as near 0 as the dual can.
    slack: f64,
    below: f64,
    above: f64,
}

pub struct Solver<'a> {
    regression: &'a Regression,
    pub coefficients: DVector<f64>,
    rows: Vec<Variables>,
    tolerance: f64,
    steps: usize,
}

impl<'a> Solver<'a> {
    /// The rows are [scaled](Regression::scaled) ones. `accuracy` is the duality gap to stop at, as a share of the loss.
    pub fn new(regression: &'a Regression, tau: f64, start: &DVector<f64>, accuracy: f64) -> Self {
        let residuals = regression.residuals(start.as_slice());

        let size = residuals.iter().map(|r| r.abs()).sum::<f64>();
        let margin = 0.25 * size / residuals.len() as f64;
        let row = |r: &f64| Variables {
            dual: 1.0 - tau,
            slack: tau,
            below: (-r).max(0.0) + margin,
            above: r.max(0.0) + margin,
        };
        // The response has robust scale 1, so the cap keeps one far outlier from loosening the rest.
        let tolerance = accuracy * size.min(regression.weights.total()) * tau.min(1.0 - tau);
        Self { regression, coefficients: start.clone(), rows: residuals.iter().map(row).collect(), tolerance, steps: 0 }
    }

    /// Takes one step, and says whether another is needed.
    pub fn step(&mut self) -> bool {
        let n = self.rows.len();
        let gap = gap(self.rows.iter().copied());
        if gap <= self.tolerance || self.steps == MOST_STEPS {
            return false;
        }
        let weights: Vec<f64> =
            self.rows.iter().map(|row| row.dual * row.slack / (row.below * row.slack + row.above * row.dual)).collect();
        // Near the solution nearly all weights vanish, and the matrix may stop being positive definite.
        let Some(gram) = Cholesky::new(self.regression.x.gram(&weights)) else { return false };

        let direction = |targets: &dyn Fn(usize) -> ResidualParts| {
            let aims: Vec<ResidualParts> = (self.rows.iter().enumerate())
                .map(|(i, row)| ResidualParts {
                    below: targets(i).below / row.dual - row.below,
                    above: targets(i).above / row.slack - row.above,
                })
                .collect();
            let pull: Vec<f64> = aims.iter().map(|aim| aim.below - aim.above).collect();
            let change = gram
                .solve(&self.regression.x.project(&pull.iter().zip(&weights).map(|(g, q)| g * q).collect::<Vec<_>>()));
            let pull = self.regression.x.remainder(&pull, change.as_slice());
            let moves = (0..n).map(|i| {
                let row = self.rows[i];
                let dual = weights[i] * pull[i];
                Variables {
                    dual,
                    slack: -dual,
                    below: aims[i].below - row.below * dual / row.dual,
                    above: aims[i].above + row.above * dual / row.slack,
                }
            });
            (change, moves.collect::<Vec<Variables>>())
        };
        let (_, affine) = direction(&|_| ResidualParts { below: 0.0, above: 0.0 });
        let lengths = step_lengths(&self.rows, &affine);
        let predicted = self::gap(self.rows.iter().zip(&affine).map(|(row, change)| row.moved(change, lengths)));
        let target = gap * (predicted / gap).powi(3) / (2 * n) as f64;
        let (change, moves) = direction(&|i| ResidualParts {
            below: target - affine[i].dual * affine[i].below,
            above: target - affine[i].slack * affine[i].above,
        });
        if !change.iter().all(|value| value.is_finite()) {
            return false;
        }
        let lengths = step_lengths(&self.rows, &moves);
        for (row, change) in self.rows.iter_mut().zip(&moves) {
            *row = row.moved(change, lengths);
        }
        self.coefficients += change * lengths.primal;
        self.steps += 1;
        true
    }
}

impl Variables {
    fn moved(&self, change: &Self, Lengths { dual, primal }: Lengths) -> Self {
        Self {
            dual: self.dual + dual * change.dual,
            slack: self.slack + dual * change.slack,
            below: self.below + primal * change.below,
            above: self.above + primal * change.above,
        }
    }
}

fn gap(rows: impl Iterator<Item = Variables>) -> f64 {
    rows.map(|row| row.dual * row.below + row.slack * row.above).sum()
}

/// How far the dual and the primal values can move and stay positive, at most a full step.
fn step_lengths(rows: &[Variables], changes: &[Variables]) -> Lengths {
    const SHORT_OF_EDGE: f64 = 0.9995;
    let shorten =
        |length: f64, value: f64, change: f64| if value + length * change < 0.0 { -value / change } else { length };
    let mut dual = SHORT_OF_EDGE.recip();
    let mut primal = SHORT_OF_EDGE.recip();
    for (row, change) in rows.iter().zip(changes) {
        dual = shorten(shorten(dual, row.dual, change.dual), row.slack, change.slack);
        primal = shorten(shorten(primal, row.below, change.below), row.above, change.above);
    }
    Lengths { dual: SHORT_OF_EDGE * dual, primal: SHORT_OF_EDGE * primal }
}
