//! The Laplace lab's priors: stated, scaled to the data, or bootstrapped from a part of them.

use std::rc::Rc;

use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::linear::PriorMoments;
use crate::estimators::laplace::simple::maximum_likelihood;
use crate::labs::families::{self, CENTRE, INVERSE_GAMMA_PRIOR, NORMAL_PRIOR, SPREAD};
use crate::labs::setting::{Family, Kind, LARGEST, Quantity, Setting};
use crate::labs::{Context, Dataset, Settings};
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::{self, Purpose};
use crate::stats::sample::Sample;
use crate::text::{Note, Outcome, write_number};
use crate::{msg, note};

const LOCATION_PRIORS: &[Family] =
    &[NORMAL_PRIOR, Family { name: "uniform", parameters: &[CENTRE.named("from", -1.0), CENTRE.named("to", 1.0)] }];
const SCALE_LIMIT: Quantity = Quantity { slider: (0.05, 8.0), ..SPREAD }.within(0.0, LARGEST);
const SCALE_PRIORS: &[Family] = &[
    INVERSE_GAMMA_PRIOR,
    Family { name: "uniform", parameters: &[SCALE_LIMIT.named("from", 0.5), SCALE_LIMIT.named("to", 1.5)] },
];

fn is_bootstrapped(settings: &Settings) -> bool {
    settings.text("prior") == "bootstrap"
}

const fn stated(key: &'static str, families: &'static [Family]) -> Setting {
    Setting::new(key, "auto", Kind::Family(families))
        .or(&["auto"])
        .when(|settings| !is_bootstrapped(settings))
        .tied_to_data()
}

pub const SETTINGS: &[Setting] = &[
    stated("mu.prior", LOCATION_PRIORS),
    stated("sigma.prior", SCALE_PRIORS),
    Setting::choice("prior", &["given", "bootstrap"]).folded(),
    Setting::automatic("prior.part", Quantity::count(3.0, 200.0).within(3.0, 5000.0))
        .folded()
        .when(is_bootstrapped)
        .tied_to_data(),
    Setting::automatic("prior.size", Quantity::count(2.0, 200.0).within(2.0, 2000.0))
        .folded()
        .when(is_bootstrapped)
        .tied_to_data(),
    Setting::number("prior.resamples", "500", Quantity::count(20.0, 2000.0)).folded().when(is_bootstrapped),
];

#[derive(Clone)]
pub struct Priors {
    pub mu: Law,
    pub sigma: Law,
    /// `None` where σ has no fourth moment.
    pub moments: Option<PriorMoments>,
}

/// A prior as it is written in a link.
pub fn written(law: &Law) -> String {
    let (name, first, second) = match *law {
        Law::Uniform { lower, upper } => ("uniform", lower, upper),
        Law::Normal { mean, sd } => ("normal", mean, sd),
        Law::InverseGamma { shape, scale } => ("invgamma", shape, scale),
        _ => return String::new(),
    };
    format!("{name}({},{})", write_number(first), write_number(second))
}

impl Priors {
    pub fn stated(settings: &Settings, mle: Estimate) -> Self {
        let mu = families::law(settings, "mu.prior").unwrap_or(Law::Normal { mean: mle.mu, sd: 10.0 * mle.sigma });
        let given = families::law(settings, "sigma.prior");
        // Linear Bayes shrinks towards Eσ², so it cannot use as vague a default as the posterior can.
        let for_linear = given.clone().unwrap_or(Law::InverseGamma { shape: 5.0, scale: 3.5 * mle.sigma });
        let sigma = given.unwrap_or(Law::InverseGamma { shape: 1.0, scale: mle.sigma });
        Self { moments: PriorMoments::of_laws(&mu, &for_linear), mu, sigma }
    }

    /// A notice for the first prior that all but rules out what the data say.
    pub fn conflict(&self, mle: Estimate, n: f64) -> Option<Note> {
        let margin = 3.29 / n.sqrt();
        let plausible = [
            ("mu", &self.mu, (mle.mu - margin * mle.sigma, mle.mu + margin * mle.sigma)),
            ("sigma", &self.sigma, (mle.sigma * (-margin).exp(), mle.sigma * margin.exp())),
        ];
        plausible.into_iter().find_map(|(name, prior, (low, high))| {
            let (from, to) = prior.central(0.0005);
            (high < from || low > to)
                .then(|| note!("prior-conflict", msg!(format!("parameter.{name}")), low, high, from, to))
        })
    }
}

/// Priors worth as much as the data, so that dragging them visibly pulls the estimates.
pub fn tight(mle: Estimate, n: f64) -> [String; 2] {
    let shape = n.clamp(5.0, 1e6);
    let round = |number: f64| crate::text::rounded(number, 3);
    let centre = crate::text::rounded(mle.mu, crate::text::digits_to_resolve(mle.mu, mle.mu_sd));
    [
        Law::Normal { mean: centre, sd: round(mle.mu_sd) },
        Law::InverseGamma { shape, scale: round((shape - 1.0) * mle.sigma) },
    ]
    .map(|law| written(&law))
}

/// How many values go into a bootstrapped prior, and how many make a resample of them.
pub fn bootstrap_sizes(cx: &Context) -> (usize, usize) {
    let part = cx.settings.given("prior.part").map_or((cx.data.values().len() / 2).clamp(3, 200), |part| part as usize);
    (part, cx.settings.given("prior.size").map_or((3 * part / 4).clamp(2, 2000), |size| size as usize))
}

/// The data to estimate from and, if a random part of them is set aside for it, the priors that part gives.
pub fn split(cx: &Context) -> Outcome<(Rc<Dataset>, Option<Priors>)> {
    if !is_bootstrapped(&cx.settings) {
        return Ok((Rc::clone(&cx.data), None));
    }
    let (part, size) = bootstrap_sizes(cx);
    let resamples = cx.settings.count("prior.resamples");
    if cx.data.values().len() < part + 2 {
        return Err(note!("too-few-values.part", part, cx.data.values().len()).beside("prior.part"));
    }
    let mut values = cx.data.values().to_vec();
    let rng = &mut cx.streams.stream(Purpose::Prior);
    random::shuffle_front(&mut values, part, rng);
    let mut rest = Dataset::new(vec![values.split_off(part)], cx.data.names.clone())?;
    rest.truth = cx.data.truth.clone();
    rest.transform = cx.data.transform;
    let refit = |_| {
        let estimate =
            maximum_likelihood(&Sample::new(&(0..size).map(|_| values[random::index(part, rng)]).collect::<Vec<_>>()));
        (estimate.mu, estimate.sigma)
    };
    let (mus, sigmas): (Vec<f64>, Vec<f64>) = (0..resamples).map(refit).unzip();
    let range = |draws: &[f64]| match extent(draws.iter().copied()) {
        Some((lower, upper)) if lower < upper => Ok(Law::Uniform { lower, upper }),
        _ => Err(note!("constant-data.part", part).beside("prior.part")),
    };
    let priors =
        Priors { mu: range(&mus)?, sigma: range(&sigmas)?, moments: Some(PriorMoments::of_draws(&mus, &sigmas)) };
    Ok((Rc::new(rest), Some(priors)))
}
