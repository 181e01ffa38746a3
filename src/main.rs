//! In a browser, the page and its workers. Elsewhere, a command that prints a scene's results.

#[cfg(target_arch = "wasm32")]
mod ui;

/// The page calls `start_page`, and a worker calls `answer`.
#[cfg(target_arch = "wasm32")]
fn main() {
    console_error_panic_hook::set_once();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<std::process::ExitCode, Box<dyn std::error::Error>> {
    use estimator_lab::report::Report;
    use estimator_lab::{data, engine, text};

    let mut arguments = std::env::args_os().skip(1);
    let link = arguments.next().ok_or("usage: estimator-lab LINK [DATA-FILE]")?;
    let document =
        arguments.next().map(std::fs::read).transpose()?.map(|bytes| data::file::read(&bytes, "us")).transpose();
    let report =
        document.map_or_else(Report::failed, |document| engine::native::run(&link.to_string_lossy(), document));
    println!("{}", report.results(&text::Catalogue::english()));
    Ok(u8::from(report.error.is_some()).into())
}
