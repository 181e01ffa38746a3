//! The labs. Each has a description, and apart from that a computation that turns a scene into a report.

pub mod bayes;
pub mod density;
pub mod inverse;
pub mod quantile;

use crate::fitting::Computation;
use crate::later::later;
use crate::setting::Lab;

pub static LABS: [&Lab; 4] = [&density::LAB, &inverse::LAB, &bayes::LAB, &quantile::LAB];

pub async fn computation(lab: &Lab) -> &'static Computation {
    if density::COMPUTATION.lab == lab {
        return &density::COMPUTATION;
    }
    later(async {
        let others = [&inverse::COMPUTATION, &bayes::COMPUTATION, &quantile::COMPUTATION];
        others.into_iter().find(|computation| computation.lab == lab).expect("every lab has its computation")
    })
    .await
}
