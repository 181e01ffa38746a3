//! Turns the LaTeX in `assets/formulas.tex` into MathML, so that the page needs no typesetter, and sets the English
//! explanations apart, so that no first figure waits for them. Also has the linker keep the relocations that
//! `scripts/splitter` reads.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    write_formulas()?;
    write_english()
}

fn write(name: &str, text: String) -> Result<(), Box<dyn Error>> {
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join(name), text)?)
}

fn write_english() -> Result<(), Box<dyn Error>> {
    const SOURCE: &str = "assets/languages/en.json";
    println!("cargo::rerun-if-changed={SOURCE}");
    let all: BTreeMap<String, String> = serde_json::from_str(&std::fs::read_to_string(SOURCE)?)?;
    let (explanations, first): (BTreeMap<_, _>, BTreeMap<_, _>) =
        all.into_iter().partition(|(key, _)| text::is_explanation(key));
    write("first-words.json", serde_json::to_string(&first)?)?;
    write("explanations.json", serde_json::to_string(&explanations)?)
}

fn write_formulas() -> Result<(), Box<dyn Error>> {
    const SOURCE: &str = "assets/formulas.tex";
    println!("cargo::rerun-if-changed={SOURCE}");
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
    write("formulas.rs", format!("&{table:?}"))
}
