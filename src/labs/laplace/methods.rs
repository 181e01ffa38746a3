//! The Laplace lab's estimators.

use super::{Fit, Problem, true_parameters};
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::Shape;
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::linear::{LinearBayes, PriorMoments};
use crate::estimators::laplace::simple::{empirical_bayes, moments};
use crate::figure::{Dash, Pen};
use crate::labs::families::{CENTRE, SPREAD};
use crate::labs::setting::{Quantity, Setting, Unit};
use crate::labs::{Estimator, Method, Settings};
use crate::stats::law::Law;
use crate::stats::random::Purpose;
use crate::stats::sample::Sample;
use crate::text::{Note, Outcome};
use crate::{msg, note};

pub type Fitter = fn(&Fit) -> Outcome<Estimate>;

pub static ALL: [&Method<Fitter>; 6] = [&LINEAR, &GIBBS, &EXACT, &MLE, &MOMENTS, &EMPIRICAL];

/// The link keys of the mean and SD of μ, and of σ².
pub const MOMENT_KEYS: [&str; 4] = ["linear.mu.mean", "linear.mu.sd", "linear.sigma2.mean", "linear.sigma2.sd"];
const SQUARE: Quantity = Quantity::positive(0.02, 50.0).within(1e-70, 1e70).in_units(Unit::Scale);

const fn moment(index: usize, quantity: Quantity) -> Setting {
    Setting::automatic(MOMENT_KEYS[index], quantity).folded()
}

pub static LINEAR: Method<Fitter> = Method {
    estimator: Estimator {
        id: "linear",
        pen: Pen::series(1),
        settings: &[moment(0, CENTRE), moment(1, SPREAD), moment(2, SQUARE), moment(3, SQUARE)],
    },
    fit: |fit| match prior_moments(fit.problem) {
        Some(prior) => Ok(LinearBayes::new(fit.problem.data.sample(), &prior).estimate),
        // Beside the posterior, a slider that passes through such priors costs only this one row.
        None if has_other_bayes(&fit.problem.cx.settings) => Ok(Estimate::UNDEFINED),
        None => Err(no_fourth_moment(fit.problem, note!("bad-setting.fourth-moment"))),
    },
};

pub static GIBBS: Method<Fitter> = Method {
    estimator: Estimator { id: "gibbs", pen: Pen::series(2).dash(Dash::Solid), settings: &[] },
    fit: |fit| {
        let [(mu, mu_sd), (sigma, sigma_sd)] = [0, 1].map(|parameter| fit.draws[parameter].mean_and_sd());
        Ok(Estimate { mu, sigma, mu_sd, sigma_sd })
    },
};

pub static EXACT: Method<Fitter> = Method {
    estimator: Estimator { id: "exact", pen: Pen::series(0).dash(Dash::DashDot), settings: &[] },
    fit: |fit| Ok(fit.exact.estimate()),
};

static MLE: Method<Fitter> = Method {
    estimator: Estimator { id: "mle", pen: Pen::series(3), settings: &[] },
    fit: |fit| Ok(fit.problem.deviations.mle),
};

static MOMENTS: Method<Fitter> = Method {
    estimator: Estimator { id: "moments", pen: Pen::series(4), settings: &[] },
    fit: |fit| Ok(moments(fit.problem.data.sample())),
};

static EMPIRICAL: Method<Fitter> = Method {
    estimator: Estimator {
        id: "empirical",
        pen: Pen::series(5),
        settings: &[Setting::number("empirical.past", "sample", Quantity::count(5.0, 5000.0)).or(&["sample"])],
    },
    fit: |fit| Ok(empirical(fit.problem)),
};

fn has_other_bayes(settings: &Settings) -> bool {
    settings.shows("exact") || settings.shows("gibbs")
}

pub fn no_fourth_moment(problem: &Problem, note: Note) -> Note {
    let usable = Law::InverseGamma { shape: 5.0, scale: crate::text::rounded(3.5 * problem.deviations.mle.sigma, 3) };
    note.beside("sigma.prior").offer(msg!("fix.shape-five"), &[("sigma.prior", &super::priors::written(&usable))])
}

/// The priors' moments, with any that the user typed in their place.
pub fn prior_moments(problem: &Problem) -> Option<PriorMoments> {
    let typed = MOMENT_KEYS.map(|key| problem.cx.settings.given(key));
    if typed.iter().all(Option::is_none) {
        return problem.priors.moments;
    }
    let implied = problem.priors.moments.map(means_and_sds);
    let [mu, mu_sd, square, square_sd] = std::array::from_fn(|i| typed[i].or(implied.map(|implied| implied[i])));
    Some(PriorMoments::independent((mu?, mu_sd?.powi(2)), (square?, square_sd?.powi(2))))
}

pub fn means_and_sds(prior: PriorMoments) -> [f64; 4] {
    [prior.mean.x, prior.covariance.m11.sqrt(), prior.mean.y, prior.covariance.m22.sqrt()]
}

/// The last observation is the present one. The past is the rest of the sample, or is simulated with μ from its prior.
fn empirical(problem: &Problem) -> Estimate {
    let cx = problem.cx;
    let values = problem.data.values();
    let sigma = true_parameters(&cx.data).map_or(problem.deviations.mle.sigma, |truth| truth[1]);
    let rng = &mut cx.streams.stream(Purpose::Past);
    let past = match cx.settings.given("empirical.past") {
        Some(count) => {
            (0..count as usize).map(|_| Law::laplace(problem.priors.mu.draw(rng), sigma).draw(rng)).collect()
        }
        None => crate::stats::numeric::thin(&values[..values.len() - 1], 5000),
    };
    let past = Sample::new(&past);
    if past.min() == past.max() {
        return Estimate::UNDEFINED;
    }
    let h = Choice::new(&past, Rule::Normal, 0).bandwidth(Shape::Gaussian);
    empirical_bayes(values[values.len() - 1], sigma, &past, h)
}
