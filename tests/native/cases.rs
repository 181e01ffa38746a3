//! The conformance cases in `tests/cases`, whose expected values come from R, Python and closed forms.

use estimator_lab::engine::native;
use estimator_lab::stats::diagnostics::{Diagnostics, autocorrelation};
use estimator_lab::text::Catalogue;
use serde_json::Value;

use crate::support::{assert_near, path, read};

fn faults(expect: &Value, report: &Value) -> Vec<String> {
    if expect["or_asks"] == true && report["error"]["code"] == "ambiguous-format" {
        return Vec::new();
    } else if expect["error"] != report["error"]["code"] {
        return vec![format!("expected {}, got {}", expect["error"], report["error"])];
    }
    let mut found = Vec::new();
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    for (key, range) in expect["values"].as_object().into_iter().flatten() {
        if !(number(&range[0])..=number(&range[1])).contains(&number(&report["values"][key])) {
            found.push(format!("{key} = {}, outside {range}", report["values"][key]));
        }
    }
    for (key, curve) in expect["curves"].as_object().into_iter().flatten() {
        let got = list(&report["curves"][key]["y"]);
        let wanted = list(&curve["y"]);
        let is_near = |(got, wanted): (&Value, &Value)| (number(got) - number(wanted)).abs() <= number(&curve["tol"]);
        if got.len() != wanted.len() || !got.iter().zip(&wanted).all(is_near) {
            found.push(format!("{key} is {got:?}"));
        }
    }
    let noticed = |code: &Value| list(&report["notices"]).iter().any(|notice| notice["code"] == *code);
    found.extend(list(&expect["notices"]).iter().filter(|code| !noticed(code)).map(|code| format!("no notice {code}")));
    found.extend(
        list(&expect["absent"]).iter().filter(|code| noticed(code)).map(|code| format!("needless notice {code}")),
    );
    found
}

fn check(suite: &str) {
    let cases: Vec<Value> = serde_json::from_str(&read(&format!("tests/cases/{suite}.json"))).unwrap();
    let failures = cases.iter().flat_map(|case| {
        let bytes = std::fs::read(path("tests/cases/data").join(case["file"].as_str().unwrap())).unwrap();
        let report = native::run(case["link"].as_str().unwrap(), Some(::reader::read(&bytes, "us").unwrap()));
        faults(&case["expect"], &report.results(&Catalogue::english()))
            .into_iter()
            .map(|fault| format!("{}: {fault}\n", case["name"]))
    });
    let failures: String = failures.collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{failures}");
}

#[test]
fn awkward() {
    check("awkward");
}

#[test]
fn edges() {
    check("edges");
}

#[test]
fn density() {
    check("density");
}

#[test]
fn input() {
    check("input");
}

#[test]
fn files() {
    check("files");
}

#[test]
fn groups() {
    check("groups");
}

#[test]
fn shapes() {
    check("shapes");
}

#[test]
fn sheet() {
    check("sheet");
}

#[test]
fn inverse() {
    check("inverse");
}

#[test]
fn laplace() {
    check("laplace");
}

#[test]
fn models() {
    check("models");
}

#[test]
fn pictures() {
    check("pictures");
}

#[test]
fn regression() {
    check("regression");
}

#[test]
fn quantile() {
    check("quantile");
}

#[test]
fn terms() {
    check("terms");
}

#[test]
fn operators() {
    check("operators");
}

#[test]
fn faults_found_on_other_data() {
    check("faults");
}

#[test]
fn bins() {
    check("bins");
}

#[test]
fn chain_diagnostics_match_r() {
    for case in serde_json::from_str::<Vec<Value>>(&read("tests/cases/data/chain-diagnostics.json")).unwrap() {
        let chains: Vec<Vec<f64>> = serde_json::from_value(case["chains"].clone()).unwrap();
        let agrees = |got: f64, expected: &Value| assert_near(got / expected.as_f64().unwrap(), 1.0, 1e-6);
        let got = Diagnostics::of(&chains.iter().map(Vec::as_slice).collect::<Vec<_>>());
        for (name, value) in
            [("rhat", got.rhat), ("ess_bulk", got.ess_bulk), ("ess_tail", got.ess_tail), ("mcse_mean", got.mcse)]
        {
            agrees(value.unwrap(), &case["expect"][name]);
        }
        for (lag, value) in autocorrelation(&chains[0], 5).unwrap().into_iter().enumerate() {
            agrees(value, &case["expect"]["acf_first_chain"][lag]);
        }
    }
}

#[test]
fn exports() {
    check("exports");
}

#[test]
fn formats() {
    check("formats");
}

#[test]
fn textbook() {
    check("textbook");
}

#[test]
fn joint() {
    check("joint");
}
