//! The quantile lab's estimators.

use crate::estimators::quantile::bugs::{Bugs, Trick};
use crate::estimators::quantile::gibbs::Gibbs;
use crate::estimators::quantile::metropolis::Metropolis;
use crate::estimators::quantile::model::State;
use crate::figure::{Dash, Pen};
use crate::labs::setting::{Quantity, Setting};
use crate::labs::{Estimator, Method, Settings};
use crate::stats::chain::Chain;

/// Starts a chain that will have this many iterations of warm-up.
pub type Start = for<'a> fn(State<'a>, &Settings, usize) -> Box<dyn Chain + 'a>;

#[derive(Clone, Copy)]
pub enum Route {
    Sampler(Start),
    Classical,
    LeastSquares,
}

pub static ALL: [&Method<Route>; 5] = [&GIBBS, &METROPOLIS, &BUGS, &CLASSICAL, &LEAST_SQUARES];

static GIBBS: Method<Route> = Method {
    estimator: Estimator { id: "gibbs", pen: Pen::series(2).dash(Dash::Solid), settings: &[] },
    fit: Route::Sampler(|state, _, _| Box::new(Gibbs::new(state))),
};

static METROPOLIS: Method<Route> = Method {
    estimator: Estimator { id: "metropolis", pen: Pen::series(5), settings: &[] },
    fit: Route::Sampler(|state, _, warmup| Box::new(Metropolis::new(state, warmup))),
};

static BUGS: Method<Route> = Method {
    estimator: Estimator {
        id: "bugs",
        pen: Pen::series(3),
        settings: &[Setting::choice("bugs.trick", &["ones", "zeros", "negbin"])],
    },
    fit: Route::Sampler(|state, settings, _| {
        let trick = settings.pick("bugs.trick", &[Trick::Ones, Trick::Zeros, Trick::NegativeBinomial]);
        Box::new(Bugs::new(state, trick.unwrap_or(Trick::Ones)))
    }),
};

pub static CLASSICAL: Method<Route> = Method {
    estimator: Estimator {
        id: "classical",
        pen: Pen::series(1),
        settings: &[Setting::number("classical.resamples", "200", Quantity::count(20.0, 2000.0)).folded()],
    },
    fit: Route::Classical,
};

pub static LEAST_SQUARES: Method<Route> =
    Method { estimator: Estimator { id: "ols", pen: Pen::series(4), settings: &[] }, fit: Route::LeastSquares };

pub fn samplers(settings: &Settings) -> usize {
    Method::shown(&ALL, settings).iter().filter(|method| matches!(method.fit, Route::Sampler(_))).count()
}

pub fn shows_sampler(settings: &Settings) -> bool {
    samplers(settings) > 0
}
