//! A regression's terms: how they are written, what they span, and what is said of those that cannot be used.

use estimator_lab::data::Formula;
use estimator_lab::estimators::quantile::natural_spline::NaturalSpline;
use estimator_lab::report::{Report, csv};
use estimator_lab::scene::Scene;
use estimator_lab::setting::Export;
use estimator_lab::stats::law::Law;
use estimator_lab::text::Catalogue;

use crate::support::*;

fn on_survey(link: &str) -> Report {
    paste(&format!("lab=quantile&y=wage&show=classical&{link}"), &read("tests/cases/data/survey.csv"))
}

fn coefficients_csv(report: &Report) -> String {
    csv::of_table(report.tables.iter().find(|table| table.id == "coefficients").unwrap(), &Catalogue::english())
}

#[test]
fn a_natural_spline_is_what_r_draws() {
    // splinefun(c(0, 1, 3, 7), c(2, -1, 4, 0), "natural")(c(-2, 0.5, 2, 5, 9))
    let spline = NaturalSpline::through(&[0.0, 1.0, 3.0, 7.0], vec![2.0, -1.0, 4.0, 0.0]);
    for (x, expected) in
        [-2.0, 0.5, 2.0, 5.0, 9.0].into_iter().zip([10.147_059, 0.097_426, 0.595_588, 4.823_529, -5.764_706])
    {
        assert_near(spline.at(x), expected, 1e-6);
    }
}

#[test]
fn a_columns_own_name_wins_over_the_syntax() {
    let names = ["a", "b", "a:b", "log(a)", "pay, net (€)", "kind"].map(str::to_owned);
    let columns = |text: &str| {
        let formula = Formula::read(text, &names, |column| column == 5).unwrap();
        assert_eq!(Formula::read(&formula.to_string(), &names, |_| false).unwrap(), formula);
        formula.parts().map(|part| part.column.clone()).collect::<Vec<_>>()
    };
    assert_eq!(columns("a:b, log(a),log(b), b : a"), ["a:b", "log(a)", "b", "b", "a"]);
    assert_eq!(columns(r"spline(pay, net (€), 3):kind,category(kind,x\),y)"), ["pay, net (€)", "kind", "kind"]);
}

#[test]
fn another_reference_gives_the_same_fit_in_other_words() {
    let first = on_survey("x=age,region");
    let west = on_survey("x=age,category(region,West)");
    assert_near(west.number("classical.loss"), first.number("classical.loss"), 1e-6);
    assert!(
        coefficients_csv(&first).contains("West − North (region)")
            && coefficients_csv(&west).contains("North − West (region)")
    );
    let by_mean = |link: &str, name: &str| {
        paste(&format!("lab=quantile&y=wage&show=ols&{link}"), &read("tests/cases/data/survey.csv")).number(name)
    };
    assert_near(by_mean("x=category(sex,m)", "ols.b1"), -by_mean("x=sex", "ols.b1"), 1e-9);
}

#[test]
fn interactions_span_the_same_however_they_are_coded() {
    let loss = |terms: &str| on_survey(&format!("x={terms}")).number("classical.loss");
    assert_near(loss("sex,age:sex"), loss("age,sex,age:sex"), 1e-6);
    assert_near(loss("region:sex"), loss("region,sex,region:sex"), 1e-6);
    let apart = on_survey("x=poly(age,2)&by=sex");
    assert_near(
        loss("poly(age,2),sex,poly(age,2):sex"),
        apart.number("classical[f].loss") + apart.number("classical[m].loss"),
        1e-6,
    );
}

#[test]
fn an_unusable_term_is_named_and_can_be_left_out() {
    for (terms, code, culprit) in [
        ("age,spline(code,5)", "collinear", "spline(code,5) needs at least 6"),
        ("age,poly(age,2)", "collinear", "age at 4"),
        ("age,log(region)", "bad-setting", "log(region) needs numbers"),
        ("age,id", "bad-setting", "id has more than 61"),
        ("age,id&rows=2..30", "bad-setting", "id is different in every row"),
        ("age,category(sex,x)", "bad-setting", "sex holds no “x”"),
        ("age,sex&where=sex:f", "collinear", "sex has the same value"),
        ("region,spline(age,20):region", "bad-setting", "With spline(age,20):category(region) there are"),
        ("spline(age,0)", "bad-setting", "size of spline(age)"),
        ("age:sex:region", "bad-setting", "“age:sex:region” is not a term"),
        ("spline(aeg,3)", "bad-setting", "aeg"),
    ] {
        let report = on_survey(&format!("x={terms}"));
        assert!(report.code() == code && report.complaint().contains(culprit), "{}", report.complaint());
        let fix = report.error.unwrap().fixes.pop().unwrap();
        assert_eq!(on_survey(&Scene::parse(&format!("x={terms}")).with(fix.changes).link()).complaint(), "");
    }
    let report = paste("lab=quantile&y=y&x=log(x)", "x,y\n0,1\n1,3\n2,2\n4,8");
    assert!(report.complaint().contains("log(x) needs positive values"));
}

fn table(rows: impl Iterator<Item = String>, header: &str) -> String {
    rows.fold(format!("{header}\n"), |text, row| text + &row + "\n")
}

#[test]
fn default_priors_leave_an_interaction_with_years_alone() {
    let row = |(row, error): (usize, f64)| {
        let year = (row / 2 % 10) as f64;
        format!("{},{},{}", 2010.0 + year, ["a", "b"][row % 2], (row % 2) as f64 * year + error)
    };
    let data = table(draws(&NORMAL, 200, 1).into_iter().enumerate().map(row), "year,kind,y");
    let report = paste("lab=quantile&y=y&x=year,kind,year:kind&show=gibbs,metropolis,classical", &data);
    for sampler in ["gibbs", "metropolis"] {
        assert_near(
            report.number(&format!("{sampler}.b3")),
            report.number("classical.b3"),
            0.5 * report.number("classical.b3.sd"),
        );
    }
}

#[test]
fn rare_levels_keep_their_intervals() {
    // Twelve levels of one row each leave hardly a resample whole.
    let row = |(row, error): (usize, f64)| format!("k{:02},{error}", if row < 12 { row + 2 } else { row % 2 });
    let data = table(draws(&NORMAL, 212, 1).into_iter().enumerate().map(row), "kind,y");
    let sd = paste("lab=quantile&y=y&x=kind&show=classical", &data).number("classical.b1.sd");
    // The median's SD is 1.25/√n.
    assert_near(sd / (1.25 * (2.0f64 / 100.0).sqrt()), 1.0, 0.35);
}

#[test]
fn the_automatic_size_follows_the_curve_and_not_a_wild_response() {
    let size = |bend: fn(f64) -> f64, wild: f64| {
        let x = draws(&Law::Uniform { lower: 0.0, upper: 10.0 }, 400, 1);
        let row = |(row, (x, error)): (usize, (&f64, f64))| {
            format!("{x},{}", bend(*x) + error + if row == 5 { wild } else { 0.0 })
        };
        let data = table(x.iter().zip(draws(&NORMAL, 400, 2)).enumerate().map(row), "x,y");
        let report = paste("lab=quantile&y=y&x=spline(x)&show=classical&classical.resamples=20", &data);
        assert!(!report.noticed("poor-fit"));
        (1..).take_while(|index| report.values.contains_key(&format!("classical.b{index}"))).count()
    };
    assert_eq!(size(|x| x, 0.0), 1);
    assert!((4..=8).contains(&size(|x| 3.0 * x.sin(), 0.0)) && (4..=8).contains(&size(|x| 3.0 * x.sin(), 1e9)));
}

#[test]
fn a_missed_curve_is_noticed_and_mended_and_a_line_is_left_in_peace() {
    let scene = "lab=quantile&data=generated&show=classical&classical.resamples=20&n=200&errors=hetero&tau=0.1,0.5,0.9";
    assert!((0..100).filter(|seed| run(&format!("{scene}&seed={seed}")).noticed("poor-fit")).count() <= 1);
    let wave = Scene::parse(&format!("{scene}&curve=wave&edits=drop(0)"));
    let notice = run(&wave.link()).notices.into_iter().find(|notice| notice.code() == "poor-fit").unwrap();
    let mended = wave.changed(notice.fixes[0].changes.clone(), &[]);
    assert!(mended.text("edits").is_some() && !run(&mended.link()).noticed("poor-fit"));
}

#[test]
fn a_change_of_terms_undoes_only_what_has_lost_its_meaning() {
    let names = ["age", "sex", "height"].map(str::to_owned);
    let formula = |text: &str| Formula::read(text, &names, |column| column == 1).unwrap();
    let scene = Scene::parse(
        "lab=quantile&data=own&y=y&x=age,sex&beta.prior=flat&slope.prior=normal(1,2)&predict=age:40;sex:m&view.scatter.x=0,9",
    );
    let kept = |terms: &str| {
        let changes = formula("age,sex").changes_to(&formula(terms), "y", &scene.lenient_settings());
        let next = scene.changed(changes, &[]);
        assert_eq!(next.text("beta.prior"), Some("flat"));
        ["slope.prior", "view.scatter.x", "predict"].map(|key| next.text(key).unwrap_or_default().to_owned())
    };
    assert_eq!(kept("age,height"), ["normal(1,2)", "0,9", "age:40"]);
    assert_eq!(kept("log(age),sex"), ["", "0,9", "age:40;sex:m"]);
    assert_eq!(kept("sex"), ["", "", "sex:m"]);
}

#[test]
fn a_dose_is_not_the_default_response() {
    let rows = || draws(&NORMAL, 60, 1).into_iter().enumerate();
    for (header, row) in [
        ("growth,dose", (|growth, dose| format!("{growth},{dose}")) as fn(f64, usize) -> String),
        ("dose,growth", |growth, dose| format!("{dose},{growth}")),
        ("dose,batch,growth", |growth, dose| format!("{dose},{},{growth}", u8::from(growth > 0.0))),
    ] {
        let data = table(rows().map(|(place, growth)| row(growth, place % 3)), header);
        assert!(export("lab=quantile&data=own", Some(&data), Export::Data).starts_with("dose,growth\n"), "{header}");
    }
}

#[test]
fn tables_save_numbers_and_data_save_levels() {
    let saved = coefficients_csv(&on_survey("x=age&level=0.9"));
    let lines: Vec<&str> = saved.lines().collect();
    assert_eq!(lines[0], "Estimator,τ,Parameter,Estimate,SD,\"90% interval, from\",\"90% interval, to\",p-value");
    assert!(lines[2].split(',').skip(3).all(|cell| cell.parse::<f64>().is_ok()), "{saved}");
    let data =
        export("lab=quantile&data=own&y=wage&x=region", Some(&read("tests/cases/data/survey.csv")), Export::Data);
    assert!(data.starts_with("region,wage\nWest,14.989\n"));
}

#[test]
fn a_study_finds_the_best_size_of_a_spline() {
    let report = run(
        "lab=quantile&data=generated&curve=wave&errors=normal(2)&n=150&x=spline(x)&show=classical&study=true&study.reps=30&study.columns=mse&study.sweep=x.size&study.values=2,7,25",
    );
    let error = |size: usize| report.number(&format!("classical.mse@{size}"));
    assert!(error(7) < error(2) / 5.0 && error(7) < error(25) / 1.5);
}

#[test]
fn levels_that_look_like_one_are_pointed_out() {
    let table = |odd: &str| format!("y,g\n1,North\n2,North\n4,{odd}\n3,{odd}\n7,West\n9,West\n");
    for link in ["lab=quantile&y=y&x=g&show=ols", "by=g&show=kernel"] {
        for odd in ["north", "North.", "Ｎorth"] {
            assert!(paste(link, &table(odd)).says("alike-levels").contains(odd), "{link} {odd}");
        }
        assert!(!paste(link, &table("South")).noticed("alike-levels"));
    }
}
