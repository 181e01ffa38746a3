//! The families of priors for coefficients.

use crate::families;
use crate::fitting::laws::{CENTRE, SPREAD};

families! {
    pub enum BetaPrior {
        Flat = "flat" {},
        Normal = "normal" { mean: CENTRE.named("mean", 0.0), sd: SPREAD.sliding(0.001, 50.0).named("sd", 10.0) },
    }
}

families! {
    pub enum SlopePrior {
        Normal = "normal" { mean: CENTRE.sliding(-2.0, 2.0).named("mean", 0.0), sd: SPREAD.sliding(0.002, 20.0).named("sd", 1.0) },
    }
}
