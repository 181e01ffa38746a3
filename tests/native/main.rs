//! Everything that can be tested without a browser. One program, so the library is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod answers;
mod awkward;
mod bayes;
mod calibration;
mod cases;
mod density;
mod doubts;
mod engine;
mod experiments;
mod figures;
mod filters;
mod groups;
mod inverse;
mod lessons;
mod links;
mod models;
mod operators;
mod predictions;
mod printed;
mod quantile;
mod r_scripts;
mod reader;
mod reader_properties;
mod scenes;
mod scheduler;
mod sheet;
mod spline;
mod structure;
mod studies;
mod support;
mod terms;
mod ties;
mod weights;
mod wording;
