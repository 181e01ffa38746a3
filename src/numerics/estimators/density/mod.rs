//! Estimators of a density and its derivatives. A point where an estimate is undefined is NaN.

pub mod band;
pub mod bandwidth;
pub mod binned;
pub mod condensed;
pub mod histogram;
pub mod jump;
pub mod kernel;
pub mod poly;
pub mod poly_bandwidth;
pub mod poly_reach;
pub mod sizer;
pub mod spline;
pub mod tree;
pub mod trends;
