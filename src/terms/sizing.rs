//! Choosing the size of the curves that leave it open. Each lab has a criterion of its own.

use crate::data::{Formula, Predictor};
use crate::fitting::{Context, Dataset};
use crate::stats::numeric::{argmin, distinct};

/// What each coefficient must add to the log-likelihood. Schwarz's log(n)/2 gives curves so stiff that their intervals
/// miss the bends.
pub const PRICE_OF_COEFFICIENT: f64 = 1.6;
pub const LEAST_ROWS_A_COEFFICIENT: f64 = 4.0;

/// A formula with every size filled in.
pub struct Sizes {
    /// The formula with the greatest sizes that any group asks for.
    pub shared: Formula,
    /// The formula for a group that cannot bear the shared sizes.
    pub own: Formula,
}

impl Sizes {
    pub fn fixed(formula: Formula) -> Self {
        Self { shared: formula.clone(), own: formula }
    }

    pub async fn among_groups(cx: &Context, stated: &Formula, sized_for: impl AsyncFn(&Dataset) -> Formula) -> Self {
        if !stated.parts().any(Predictor::has_open_size) {
            return Self::fixed(stated.clone());
        }
        let own = sized_for(cx.original()).await;
        let mut shared = own.clone();
        for group in cx.all_rows().groups.iter().filter_map(|group| group.data.as_deref().ok()) {
            let wanted = sized_for(group).await;
            for (part, wanted) in shared.terms.iter_mut().flat_map(|term| &mut term.0).zip(wanted.parts()) {
                part.size = part.size.max(wanted.size);
            }
        }
        Self { shared, own }
    }
}

/// One curve at a time gets the size with the least `criterion`, with the others as they stand. Several are gone
/// through twice. The criterion is `None` where the data cannot bear so many coefficients.
pub async fn choose(
    stated: &Formula,
    candidates: &[usize],
    criterion: impl AsyncFn(Formula) -> Option<f64>,
) -> Formula {
    let open = distinct(stated.parts().filter(|part| part.has_open_size()));
    let filled = |sizes: &[usize]| {
        stated.map(|own| {
            open.iter().position(|part| *part == own).map_or(own.clone(), |place| own.sized(Some(sizes[place])))
        })
    };
    let mut sizes = vec![1; open.len()];
    for place in (0..open.len()).cycle().take(2 * open.len() - 1) {
        let allowed =
            |&&size: &&usize| open[place].form.sizes().is_some_and(|sizes| sizes.limits.contains(size as f64));
        let mut scores = Vec::new();
        for &size in candidates.iter().take_while(allowed) {
            sizes[place] = size;
            let Some(score) = criterion(filled(&sizes)).await else { break };
            scores.push(score);
        }
        sizes[place] = candidates[argmin(&scores).unwrap_or(0)];
    }
    filled(&sizes)
}
