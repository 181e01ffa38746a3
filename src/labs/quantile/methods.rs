//! The quantile lab's estimators.

use crate::estimators::quantile::bugs::{Bugs, MadeUp, Trick};
use crate::estimators::quantile::gibbs::Gibbs;
use crate::estimators::quantile::metropolis::Metropolis;
use crate::estimators::quantile::model::{Model, State};
use crate::figure::{Dash, Pen};
use crate::labs::setting::{Quantity, Setting, Unit};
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

pub static BUGS: Method<Route> = Method {
    estimator: Estimator {
        id: "bugs",
        pen: Pen::series(3),
        settings: &[
            Setting::choice("bugs.trick", &["ones", "zeros", "negbin"]),
            Setting::automatic("bugs.c", Quantity::real(-4.0, 8.0).within(-500.0, 500.0).in_units(Unit::Location)),
        ],
    },
    fit: Route::Sampler(|state, settings, _| {
        let made_up = made_up(settings, state.model);
        Box::new(Bugs::new(state, made_up))
    }),
};

/// By default, C is large enough for a σ a thousand times smaller than the data suggest.
pub fn made_up(settings: &Settings, model: &Model) -> MadeUp {
    let trick = settings.pick("bugs.trick", &[Trick::Ones, Trick::Zeros, Trick::NegativeBinomial]);
    let ample = MadeUp::least_constant(model.tau, model.expected_sigma() / 1000.0).ceil();
    MadeUp { trick: trick.unwrap_or(Trick::Ones), constant: settings.given("bugs.c").unwrap_or(ample) }
}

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
