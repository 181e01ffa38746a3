//! Shared ways of running a scene and reading its report.

use std::path::PathBuf;

use estimator_lab::data::Document;
use estimator_lab::engine::native;
use estimator_lab::figure::{Figure, Scales};
use estimator_lab::fitting::Detail;
use estimator_lab::report::Report;
use estimator_lab::scene::lesson::Lesson;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::text::Catalogue;

pub fn path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

pub fn run(link: &str) -> Report {
    native::run(link, None)
}

pub fn paste(link: &str, text: &str) -> Report {
    native::run(link, Some(Document::from_text(text.to_owned()).unwrap()))
}

pub fn run_with_figures(link: &str) -> Report {
    native::run_in_detail(link, None, Detail::Figures)
}

pub fn paste_with_figures(link: &str, text: &str) -> Report {
    native::run_in_detail(link, Some(Document::from_text(text.to_owned()).unwrap()), Detail::Figures)
}

pub fn column(values: &[f64]) -> String {
    values.iter().fold("x\n".to_owned(), |text, value| text + &format!("{value:e}\n"))
}

pub fn draws(law: &Law, n: usize, seed: u64) -> Vec<f64> {
    let rng = &mut Streams { seed, replication: 0 }.stream(Purpose::Data);
    (0..n).map(|_| law.draw(rng)).collect()
}

pub const NORMAL: Law = Law::Normal { mean: 0.0, sd: 1.0 };

pub trait Reading {
    fn number(&self, name: &str) -> f64;
    fn y(&self, curve: &str) -> &[f64];
    fn noticed(&self, code: &str) -> bool;
    /// The text of the notices with this code.
    fn says(&self, code: &str) -> String;
    /// "" for a result.
    fn code(&self) -> &str;
    fn complaint(&self) -> String;
}

impl Reading for Report {
    #[track_caller]
    fn number(&self, name: &str) -> f64 {
        assert_eq!(self.complaint(), "");
        *self.values.get(name).unwrap_or_else(|| panic!("no value {name}"))
    }

    #[track_caller]
    fn y(&self, name: &str) -> &[f64] {
        assert_eq!(self.complaint(), "");
        &self.curves.get(name).unwrap_or_else(|| panic!("no curve {name}")).y
    }

    fn noticed(&self, code: &str) -> bool {
        self.notices.iter().any(|notice| notice.code() == code)
    }

    fn says(&self, code: &str) -> String {
        let notices = self.notices.iter().filter(|notice| notice.code() == code);
        notices.map(|notice| Catalogue::english().say(&notice.message)).collect()
    }

    fn code(&self) -> &str {
        self.error.as_ref().map_or("", |error| error.code())
    }

    fn complaint(&self) -> String {
        self.error.as_ref().map_or(String::new(), |error| Catalogue::english().say(&error.message))
    }
}

#[track_caller]
pub fn assert_near(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "{got} is not {expected} ± {tolerance}");
}

/// Within `share` of the expected curve's peak, with gaps in the same places.
#[track_caller]
pub fn assert_curves_agree(got: &[f64], expected: &[f64], share: f64) {
    let peak = expected.iter().map(|y| y.abs()).fold(0.0, f64::max);
    assert!(got.len() == expected.len() && peak > 0.0);
    for (&got, &expected) in got.iter().zip(expected).filter(|pair| !(pair.0.is_nan() && pair.1.is_nan())) {
        assert_near(got, expected, share * peak);
    }
}

/// The same cases on every run, and no file of past failures.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2026);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

pub fn lessons() -> Vec<Lesson> {
    let files = std::fs::read_dir(path("assets/lessons")).unwrap().map(|entry| entry.unwrap().path());
    files.map(|file| Lesson::read(&std::fs::read_to_string(file).unwrap()).unwrap()).collect()
}

pub fn export(link: &str, data: Option<&str>, kind: estimator_lab::setting::Export) -> String {
    let own = data.map(|text| estimator_lab::data::Supplied::new(Document::from_text(text.to_owned()).unwrap()));
    native::block_on(native::client().export(&estimator_lab::scene::Scene::parse(link), own.as_ref(), kind, |_| true))
        .unwrap()
        .unwrap()
}

/// Every file under a folder of the project.
pub fn files_in(folder: &std::path::Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(path("").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|entry| if entry.is_dir() { files_in(&entry) } else { vec![entry] }).collect()
}

pub fn own_scales(figure: &Figure) -> Scales {
    let [x, y] = [&figure.x, &figure.y].map(|axis| axis.scale(None));
    Scales { x, y }
}
