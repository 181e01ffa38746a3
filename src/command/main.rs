//! A command that prints a scene's results.

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<std::process::ExitCode, Box<dyn std::error::Error>> {
    use estimator_lab::report::Report;
    use estimator_lab::{engine, text};

    let mut arguments = std::env::args_os().skip(1);
    let link = arguments.next().ok_or("usage: run-scene LINK [DATA-FILE]")?;
    let document = arguments.next().map(std::fs::read).transpose()?.map(|bytes| reader::read(&bytes, "us")).transpose();
    let report =
        document.map_or_else(Report::failed, |document| engine::native::run(&link.to_string_lossy(), document));
    println!("{}", report.results(&text::Catalogue::english()));
    Ok(u8::from(report.error.is_some()).into())
}
