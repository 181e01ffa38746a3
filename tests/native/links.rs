//! Links and scene files: what is stored opens in every later release, and what is too much is refused.

use estimator_lab::data::Document;
use estimator_lab::data::packing::{pack_document, unpack_document};
use estimator_lab::engine::native;
use estimator_lab::labs::LABS;
use estimator_lab::scene::Scene;
use estimator_lab::scene::SceneFile;
use estimator_lab::setting::Kind;
use serde_json::Value;

use crate::support::*;

/// Never regenerate these fixtures. They pin the random streams, and so every sample behind a stored link.
#[test]
fn version_1_links_give_the_same_samples_and_numbers() {
    let fixtures: Vec<Value> = serde_json::from_str(&read("tests/fixtures/links-v1.json")).unwrap();
    assert!(fixtures.len() >= 15);
    for fixture in fixtures {
        let report = run(fixture["link"].as_str().unwrap());
        for (name, value) in fixture["values"].as_object().unwrap() {
            assert_near(report.number(name) / value.as_f64().unwrap(), 1.0, 1e-9);
        }
    }
}

#[test]
fn a_version_1_scene_file_opens_whole() {
    let file = SceneFile::read(&read("tests/fixtures/scene-v1.json")).unwrap();
    let report = native::run(&file.link, file.data);
    assert_eq!((report.number("data.n"), report.number("data.mean"), report.number("kernel.bw")), (5.0, 3.25, 0.7));
}

#[test]
fn newer_and_damaged_scenes_say_so() {
    assert_eq!(run("v=2&lab=whatever&new=1").code(), "newer-format");
    assert_eq!(SceneFile::read(r#"{"estimator-lab-scene": 2, "other": []}"#).unwrap_err().code(), "newer-format");
    assert_eq!(run("v=x").code(), "damaged-link");
    assert_eq!(run("table=AAAA").code(), "damaged-link");
    assert!(run("kernel.bandwidth=1").complaint().contains("kernel.bandwidth"));
    assert_eq!(run("data=own").code(), "no-data");
}

#[test]
fn a_copied_link_spells_out_its_settings() {
    let link = Scene::parse("x=größe %26 1%2B1&data=own&kernel.bw=1e+3").spelled_out().link();
    for part in [
        "v=1&lab=density&",
        "&x=gr%C3%B6%C3%9Fe%20%26%201%2B1&",
        "&deriv=0&",
        "&kernel.bw=1000&",
        "&kernel.shape=gaussian&",
    ] {
        assert!(link.contains(part), "{part} in {link}");
    }
    assert!(!link.contains("poly") && !link.contains("law"));
}

#[test]
fn every_count_has_a_limit() {
    for lab in LABS {
        assert_eq!(run(lab.opening).complaint(), "");
        for setting in
            lab.all_settings().filter(|setting| matches!(setting.kind, Kind::Number(quantity) if quantity.whole))
        {
            let report = run(&format!("lab={}&{}=1e10", lab.id, setting.key));
            assert!(report.complaint().contains("a whole number from"), "{}", setting.key);
        }
    }
    for link in [
        "study=true&study.sweep=n&study.values=10:1e-9:1e9",
        "study=true&study.reps=100000&study.sweep=n&study.values=10:1:100",
        "lab=quantile&chains=16&draws=100000&tau=0.1,0.2,0.3,0.4,0.5",
        &format!("edits={}", "add(1);".repeat(201)),
    ] {
        assert_eq!(run(link).code(), "too-large", "{link}");
    }
    assert_eq!(run(&format!("at={}", ["1"; 5001].join(","))).code(), "bad-setting");
    let bomb =
        Document { sheets: vec![estimator_lab::data::Sheet { text: "0".repeat(100_000_001), ..Default::default() }] };
    assert_eq!(unpack_document(&pack_document(&bomb)).unwrap_err().code(), "too-large");
}
