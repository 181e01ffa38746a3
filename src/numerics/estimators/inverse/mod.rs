//! Density estimation as the inverse problem Kw = F, where K is the lower triangle of ones (Wu and Liu).

pub mod cells;
mod rules;
pub mod svd;
pub mod system;
