//! Caps the memory of the reader's wasm. A parser that trusts a damaged file's lengths then fails at once, its worker is
//! discarded, and the page says that the file is unreadable.

/// This is about ten times the largest file that is read.
const MOST_MEMORY: usize = 1 << 30;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=--max-memory={MOST_MEMORY}");
        // The names of the functions are a sixth of the download. wasm-bindgen needs the other two sections.
        for argument in ["--strip-all", "--keep-section=target_features", "--keep-section=__wasm_bindgen_unstable"] {
            println!("cargo::rustc-link-arg-cdylib={argument}");
        }
    }
}
