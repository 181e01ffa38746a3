//! Turns the LaTeX in `assets/formulas.tex` into MathML, so that the page needs no typesetter. Also has the linker keep
//! the relocations that `scripts/splitter` reads.

use std::error::Error;
use std::path::Path;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

fn main() -> Result<(), Box<dyn Error>> {
    const SOURCE: &str = "assets/formulas.tex";
    println!("cargo::rerun-if-changed={SOURCE}");
    if std::env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    let converter = LatexToMathML::new(MathCoreConfig::default(), Vec::new()).map_err(|error| format!("{error:?}"))?;
    let mut table = Vec::new();
    let source = std::fs::read_to_string(SOURCE)?;
    for (name, latex) in source.lines().filter(|line| !line.starts_with('%')).filter_map(|line| line.split_once(": ")) {
        let mathml = converter
            .convert_with_local_state(latex, MathDisplay::Block)
            .map_err(|error| format!("{name}: {error:?}"))?
            .mathml;
        if mathml.contains("style=\"") && !mathml.contains("displaystyle=\"") {
            return Err(format!("{name} needs an inline style, which the Content-Security-Policy forbids").into());
        }
        table.push((name, mathml));
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("formulas.rs"), format!("&{table:?}"))?)
}
