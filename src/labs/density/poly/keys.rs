//! The local polynomial's settings.

use crate::estimators::density::poly::{HIGHEST_DEGREE, Weighting};
use crate::figure::Pen;
use crate::fitting::laws::CONFIDENCE;
use crate::labs::density::bands::BandKind;
use crate::labs::density::cutoff::CUTOFF;
use crate::setting::{Estimator, Key, Quantity, Settings, Tuned, Unit};
use crate::words;

words! {
    pub enum PolyRule {
        Integrated = "imse",
        ByPoint = "mse",
    }
}

words!(impl Weighting { Triangular = "triangular", Epanechnikov = "epanechnikov", Uniform = "uniform" });

pub static POLY_BANDWIDTH: Key<Tuned<PolyRule>> =
    Key::tuned("poly.bw", Quantity::positive(0.05, 10.0).in_units(Unit::Scale));
pub static BAND: Key<Option<BandKind>> = Key::automatic_choice("poly.band");
pub static LEVEL: Key<f64> =
    Key::number("poly.level", "0.95", CONFIDENCE).when(|settings| band_kind(settings) != BandKind::None);
pub static DEGREE: Key<Option<usize>> =
    Key::automatic_count("poly.degree", Quantity::count(1.0, HIGHEST_DEGREE as f64)).folded();
pub static WEIGHTING: Key<Weighting> = Key::choice("poly.shape").folded();

pub static ESTIMATOR: Estimator = Estimator {
    id: "poly",
    pen: Pen::series(1),
    settings: &[
        &POLY_BANDWIDTH.setting,
        &CUTOFF.setting,
        &BAND.setting,
        &LEVEL.setting,
        &DEGREE.setting,
        &WEIGHTING.setting,
    ],
};

/// A jump means little without the bands on its two sides.
pub fn band_kind(settings: &Settings) -> BandKind {
    let usual = if settings.get(&CUTOFF).is_some() { BandKind::Pointwise } else { BandKind::None };
    settings.get(&BAND).unwrap_or(usual)
}
