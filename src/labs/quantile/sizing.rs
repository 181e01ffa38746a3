//! How the quantile lab judges the size of a curve.

use super::keys::SIZE_OF_CURVES;
use super::minimising;
use crate::cache_key;
use crate::data::Formula;
use crate::estimators::quantile::residuals::Fence;
use crate::fitting::{Context, Dataset, Pace};
use crate::stats::random::{Purpose, Streams};
use crate::terms::Terms;
use crate::terms::feature::Rows;
use crate::terms::sizing::{LEAST_ROWS_A_COEFFICIENT, PRICE_OF_COEFFICIENT, Sizes, choose};

const SIZES: [usize; 13] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20];
/// Sizes are chosen at these τ and not at the scene's own, so that a fan shares one size, which holds still while τ
/// moves.
const TAUS: [f64; 3] = [0.25, 0.5, 0.75];
const MOST_ROWS: usize = 5000;

cache_key!(struct Sized { formula: Formula } -> Formula);

pub async fn sized(cx: &Context, stated: &Formula) -> Sizes {
    if cx.settings.has_effect(&SIZE_OF_CURVES)
        && let Some(size) = cx.get(&SIZE_OF_CURVES)
    {
        return Sizes::fixed(
            stated.map(|own| own.sized(own.form.sizes().map(|sizes| size.min(sizes.limits.high as usize)))),
        );
    }
    Sizes::among_groups(cx, stated, async |data| sized_for(cx, stated, data).await).await
}

async fn sized_for(cx: &Context, stated: &Formula, data: &Dataset) -> Formula {
    let choice = async {
        let rng = &mut Streams::default().stream(Purpose::Data);
        let fewer = (data.frame.rows() > MOST_ROWS).then(|| data.with_frame(data.subsample(MOST_ROWS, rng)));
        let fewer = fewer.and_then(Result::ok);
        choose(stated, &SIZES, async |formula| criterion(formula, fewer.as_ref().unwrap_or(data), &cx.pace).await).await
    };
    (*data.memo.get_async(Sized { formula: stated.clone() }, choice).await).clone()
}

/// log(loss) + [`PRICE_OF_COEFFICIENT`]·p/n, averaged over the quartiles. `None` where the data cannot bear so many coefficients.
async fn criterion(formula: Formula, data: &Dataset, pace: &Pace) -> Option<f64> {
    let n = data.weights.total();
    let terms = Terms::new(formula, Rows::alone(data))
        .ok()
        .filter(|terms| LEAST_ROWS_A_COEFFICIENT * terms.coefficients() as f64 <= n)?;
    let design = super::regressor::checked_design(&terms, data).ok()?;
    if design.is_perfect {
        return Some(f64::NEG_INFINITY);
    }
    let mut score = terms.coefficients() as f64 * PRICE_OF_COEFFICIENT / n;
    for tau in TAUS {
        let fit = minimising::fit(&design, &design.regression, tau, 1e-5, pace).await;
        let mut residuals = design.regression.residuals(fit.as_slice());
        // One wild response would make every loss look alike.
        if let Some(fence) = Fence::find(&residuals, &data.weights) {
            residuals = residuals.iter().map(|residual| residual.clamp(fence.low, fence.high)).collect();
        }
        score += design.regression.weighted_loss(&residuals, tau).ln() / TAUS.len() as f64;
    }
    Some(score)
}
