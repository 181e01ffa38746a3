//! Splits the app's wasm where `src/part.rs` says: `splitter LINKED BOUND FOLDER`.
//!
//! LINKED is the linker's output, whose relocations tell what refers to what. BOUND is wasm-bindgen's, which has the same
//! function names and addresses. FOLDER gets `app.wasm`, and a module for each part that needs only that one.
//! Leptos's own splitter needs ES modules, which the workers cannot be.

mod bound;
mod encode;
mod linked;
mod plan;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use bound::Bound;
use linked::Linked;
use plan::Plan;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [linked, bound, folder] = &arguments[..] else { return Err("usage: splitter LINKED BOUND FOLDER".into()) };
    let [linked, bound] = [fs::read(linked)?, fs::read(bound)?];
    let (linked, bound) = (Linked::read(&linked)?, Bound::read(&bound)?);
    let plan = Plan::new(&linked, &bound);
    fs::write(Path::new(folder).join("app.wasm"), encode::app(&bound, &plan)?)?;
    for (name, part) in &plan.parts {
        fs::write(Path::new(folder).join(format!("{name}.wasm")), encode::part(&bound, &plan, part)?)?;
    }
    Ok(())
}
