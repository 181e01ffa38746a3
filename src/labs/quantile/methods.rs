//! The quantile lab's estimators.

use crate::estimators::quantile::bugs::{Bugs, Trick, TrickLikelihood};
use crate::estimators::quantile::gibbs::Gibbs;
use crate::estimators::quantile::metropolis::Metropolis;
use crate::estimators::quantile::model::{QuantileModel, State};
use crate::figure::{Dash, Pen};
use crate::setting::{Estimator, Key, Quantity, Settings, Unit};
use crate::stats::chain::Chain;
use crate::words;

/// Starts a chain that will have this many iterations of warm-up.
pub type Start = for<'a> fn(State<'a>, &Settings, usize) -> Box<dyn Chain + 'a>;

#[derive(Clone, Copy)]
pub enum Route {
    Sampler(Start),
    Classical,
    LeastSquares,
}

crate::methods! { Route;
    GIBBS => Route::Sampler(|state, _, _| Box::new(Gibbs::new(state))),
    METROPOLIS => Route::Sampler(|state, _, warmup| Box::new(Metropolis::new(state, warmup))),
    BUGS => Route::Sampler(|state, settings, _| {
        let trick_likelihood = trick_likelihood(settings, state.model);
        Box::new(Bugs::new(state, trick_likelihood))
    }),
    CLASSICAL => Route::Classical,
    LEAST_SQUARES => Route::LeastSquares,
}

words!(impl Trick { Ones = "ones", Zeros = "zeros", NegativeBinomial = "negbin" });

words! {
    pub enum ErrorMethod {
        Bootstrap = "bootstrap",
        Nid = "nid",
        Rank = "rank",
    }
}

pub static ERROR_METHOD: Key<ErrorMethod> = Key::choice("classical.errors").folded();
static TRICK: Key<Trick> = Key::choice("bugs.trick");
pub static CONSTANT: Key<Option<f64>> =
    Key::automatic("bugs.c", Quantity::real(-4.0, 8.0).within(-500.0, 500.0).in_units(Unit::Location));
pub static RESAMPLES: Key<usize> =
    Key::count("classical.resamples", "200", Quantity::count(20.0, 2000.0)).folded().when(needs_bootstrap);

static GIBBS: Estimator = Estimator { id: "gibbs", pen: Pen::series(2).dash(Dash::Solid), settings: &[] };
static METROPOLIS: Estimator = Estimator { id: "metropolis", pen: Pen::series(5), settings: &[] };
pub static BUGS: Estimator =
    Estimator { id: "bugs", pen: Pen::series(3), settings: &[&TRICK.setting, &CONSTANT.setting] };
pub static CLASSICAL: Estimator =
    Estimator { id: "classical", pen: Pen::series(1), settings: &[&ERROR_METHOD.setting, &RESAMPLES.setting] };
pub static LEAST_SQUARES: Estimator = Estimator { id: "ols", pen: Pen::series(4), settings: &[] };

/// By default, C is large enough for a σ a thousand times smaller than the data suggest.
pub fn trick_likelihood(settings: &Settings, model: &QuantileModel) -> TrickLikelihood {
    let ample = TrickLikelihood::least_constant(model.tau, model.expected_sigma() / 1000.0).ceil();
    TrickLikelihood { trick: settings.get(&TRICK), constant: settings.get(&CONSTANT).unwrap_or(ample) }
}

/// The samplers that are shown. The page asks this, so it keeps clear of [`METHODS`], whose code loads later.
pub fn samplers(settings: &Settings) -> Vec<&'static Estimator> {
    [&GIBBS, &METROPOLIS, &BUGS].into_iter().filter(|sampler| settings.shows(sampler)).collect()
}

pub fn shows_sampler(settings: &Settings) -> bool {
    !samplers(settings).is_empty()
}

/// Whether the classical fit is shown with one of the kinds of error that R has.
pub fn has_errors_as_in_r(settings: &Settings) -> bool {
    settings.shows(&CLASSICAL) && settings.get(&ERROR_METHOD) != ErrorMethod::Bootstrap
}

pub fn needs_bootstrap(settings: &Settings) -> bool {
    shows_sampler(settings) || (settings.shows(&CLASSICAL) && !has_errors_as_in_r(settings))
}
