//! Choosing the size of the curves that leave it open.

use super::keys::SIZE_OF_CURVES;
use super::minimising;
use crate::cache_key;
use crate::data::{Formula, Predictor};
use crate::estimators::quantile::residuals::Fence;
use crate::fitting::{Context, Dataset, Pace};
use crate::stats::numeric::{argmin, distinct};
use crate::stats::random::{Purpose, Streams};
use crate::terms::feature::Rows;
use crate::terms::{LEAST_ROWS_A_COEFFICIENT, PRICE_OF_COEFFICIENT, Terms};

const SIZES: [usize; 13] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20];
/// Sizes are chosen at these τ and not at the scene's own, so that a fan shares one size, which holds still while τ
/// moves.
const TAUS: [f64; 3] = [0.25, 0.5, 0.75];
const MOST_ROWS: usize = 5000;

cache_key!(struct Sized { formula: Formula } -> Formula);

/// A formula with every size filled in.
pub struct Sizes {
    /// The formula with the greatest sizes that any group asks for.
    pub shared: Formula,
    /// The formula for a group that cannot bear the shared sizes.
    pub own: Formula,
}

pub async fn sized(cx: &Context, stated: &Formula) -> Sizes {
    let for_all = |formula: Formula| Sizes { shared: formula.clone(), own: formula };
    if cx.settings.has_effect(&SIZE_OF_CURVES)
        && let Some(size) = cx.get(&SIZE_OF_CURVES)
    {
        return for_all(
            stated.map(|own| own.sized(own.form.sizes().map(|sizes| size.min(sizes.limits.high as usize)))),
        );
    } else if !stated.parts().any(Predictor::has_open_size) {
        return for_all(stated.clone());
    }
    let own = sized_for(cx, stated, cx.original()).await;
    let mut shared = own.clone();
    for group in cx.all_rows().groups.iter().filter_map(|group| group.data.as_deref().ok()) {
        let wanted = sized_for(cx, stated, group).await;
        for (part, wanted) in shared.terms.iter_mut().flat_map(|term| &mut term.0).zip(wanted.parts()) {
            part.size = part.size.max(wanted.size);
        }
    }
    Sizes { shared, own }
}

async fn sized_for(cx: &Context, stated: &Formula, data: &Dataset) -> Formula {
    let choice = async {
        let rng = &mut Streams::default().stream(Purpose::Data);
        let fewer = (data.frame.rows() > MOST_ROWS).then(|| data.with_frame(data.subsample(MOST_ROWS, rng)));
        choose(stated, fewer.and_then(Result::ok).as_ref().unwrap_or(data), &cx.pace).await
    };
    (*data.memo.get_async(Sized { formula: stated.clone() }, choice).await).clone()
}

/// One curve at a time, with the others as they stand. Several are gone through twice.
async fn choose(stated: &Formula, data: &Dataset, pace: &Pace) -> Formula {
    let open = distinct(stated.parts().filter(|part| part.has_open_size()));
    let filled = |sizes: &[usize]| {
        stated.map(|own| {
            open.iter().position(|part| *part == own).map_or(own.clone(), |place| own.sized(Some(sizes[place])))
        })
    };
    let mut sizes = vec![1; open.len()];
    for place in (0..open.len()).cycle().take(2 * open.len() - 1) {
        let allowed = |&size: &usize| open[place].form.sizes().is_some_and(|sizes| sizes.limits.contains(size as f64));
        let mut scores = Vec::new();
        for size in SIZES.into_iter().take_while(allowed) {
            sizes[place] = size;
            let Some(score) = criterion(filled(&sizes), data, pace).await else { break };
            scores.push(score);
        }
        sizes[place] = SIZES[argmin(&scores).unwrap_or(0)];
    }
    filled(&sizes)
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
