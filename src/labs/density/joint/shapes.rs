//! The true densities that pairs are generated from. Each is a mixture of normal components.

use super::keys::PairShape;
use crate::estimators::joint::{Blob, Ellipse, Pair};

const fn blob(weight: f64, mean: Pair, sds: Pair, rho: f64) -> Blob {
    Blob { weight, mean, spread: Ellipse { sds, rho } }
}

static TILTED: [Blob; 1] = [blob(1.0, [0.0, 0.0], [1.0, 1.0], 0.7)];
static CLUSTERS: [Blob; 3] = [
    blob(0.4, [-2.0, 0.0], [0.7, 0.7], 0.5),
    blob(0.35, [2.0, -0.5], [0.7, 0.6], -0.4),
    blob(0.25, [0.3, 2.6], [0.5, 0.45], 0.0),
];
static BANANA: [Blob; 5] = [
    blob(0.1, [-1.9, 2.1], [0.45, 0.8], -0.8),
    blob(0.23, [-1.0, 0.65], [0.55, 0.6], -0.75),
    blob(0.34, [0.0, 0.1], [0.6, 0.35], 0.0),
    blob(0.23, [1.0, 0.65], [0.55, 0.6], 0.75),
    blob(0.1, [1.9, 2.1], [0.45, 0.8], 0.8),
];
static CROSS: [Blob; 2] = [blob(0.5, [0.0, 0.0], [1.0, 1.0], 0.93), blob(0.5, [0.0, 0.0], [1.0, 1.0], -0.93)];

impl PairShape {
    pub fn blobs(self) -> Option<&'static [Blob]> {
        match self {
            Self::None => None,
            Self::Tilted => Some(&TILTED),
            Self::Clusters => Some(&CLUSTERS),
            Self::Banana => Some(&BANANA),
            Self::Cross => Some(&CROSS),
        }
    }
}
