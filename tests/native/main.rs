//! Everything that can be tested without a browser. One program, so the library is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod cases;
mod support;
