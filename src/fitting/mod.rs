//! What every lab fits with: its data, its pace, its chains, and the shape of its computing.

pub mod answers;
pub mod chains;
mod computation;
mod context;
pub mod convergence;
mod dataset;
mod distribution;
mod gallery;
pub mod laws;
mod loader;
mod memo;
mod pace;
pub mod peaks;
pub mod plugin;
mod preparation;
pub mod ties;
mod truth;

pub use computation::{Computation, Method, Overlay, Probe, Work};
pub use context::Context;
pub use dataset::{Dataset, GroupData};
pub use distribution::Distribution;
pub use gallery::Gallery;
pub use loader::Loader;
pub use memo::{CacheKey, Memo};
pub use pace::{Detail, Pace};
pub use preparation::generate;
pub use truth::{Bend, Line, Pattern, Truth};
