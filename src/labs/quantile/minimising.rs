//! Running the classical fit's solvers to their end, with pauses.

use nalgebra::DVector;

use crate::estimators::quantile::design::Design;
use crate::estimators::quantile::narrowing::Narrowing;
use crate::estimators::quantile::regression::Regression;
use crate::estimators::quantile::simplex::Simplex;
use crate::fitting::Pace;

/// The interior-point method takes about this many steps.
const USUAL_STEPS: f64 = 30.0;
/// Over fewer numbers than this, a pivot costs little more than a look at the clock.
const LEAST_TIMED: usize = 20_000;

/// The classical fit to the design's rows, or to some of them, in its basis.
pub async fn fit(design: &Design, rows: &Regression, tau: f64, accuracy: f64, pace: &Pace) -> DVector<f64> {
    if design.is_perfect {
        return design.least_squares.clone();
    }
    let mut narrowing = Narrowing::from_afar(rows, tau, &design.least_squares);
    let mut steps = 0.0;
    loop {
        let mut solver = narrowing.solver(accuracy);
        while solver.step() {
            steps += 1.0;
            pace.advance_to(steps / (steps + USUAL_STEPS / 3.0));
            pace.yield_if_due().await;
        }
        let fit = solver.coefficients;
        if narrowing.settles(&fit) {
            return fit;
        }
    }
}

/// The fit to a resample, from the `classical` fit of all the design's rows.
pub async fn refit(
    design: &Design,
    drawn: &Regression,
    tau: f64,
    classical: &DVector<f64>,
    pace: &Pace,
) -> DVector<f64> {
    if design.is_perfect {
        return classical.clone();
    }
    let mut narrowing = Narrowing::around(drawn, tau, classical);
    loop {
        let mut simplex = Simplex::new(narrowing.rows(), tau, &narrowing.centre);
        while simplex.step() {
            if narrowing.rows().x.stored.numbers() > LEAST_TIMED {
                pace.yield_if_due().await;
            }
        }
        let fit = simplex.coefficients;
        if narrowing.settles(&fit) {
            return fit;
        }
    }
}
