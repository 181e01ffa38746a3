//! Every lab, over random settings and awkward data: never a panic or a NaN, and a result where the data are sound.

use estimator_lab::figure::{Scale, Theme, export};
use estimator_lab::labs::LABS;
use estimator_lab::report::Report;
use estimator_lab::scene::Scene;
use estimator_lab::setting::Lab;
use estimator_lab::setting::{Group, Kind, Quantity, Setting};
use estimator_lab::stats::law::Law;
use estimator_lab::text::Catalogue;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

/// Kept small, so that many scenes can be tried.
const QUICK: &str = "draws=60&warmup=40&chains=2";

/// Mostly on the slider, and sometimes at the very limits.
fn numbers(quantity: Quantity) -> BoxedStrategy<f64> {
    let least = quantity.limits.low;
    let most =
        if quantity.whole { quantity.limits.high.min(400.0).max(quantity.limits.low) } else { quantity.limits.high };
    let scale = Scale::or_unit(quantity.slider, quantity.log);
    let dragged = (0.0..=1.0).prop_map(move |share| scale.value(share));
    let tidy = move |number: f64| if quantity.whole { number.round() } else { number }.clamp(least, most);
    prop_oneof![6 => dragged, 1 => select(vec![least, most, 1e-9, 1e9, -1e9])].prop_map(tidy).boxed()
}

fn values(setting: &'static Setting) -> Option<BoxedStrategy<String>> {
    let words =
        setting.words().next().map(|_| select(setting.words().collect::<Vec<_>>()).prop_map(str::to_owned).boxed());
    let listed = |numbers: Vec<f64>| numbers.iter().map(|number| format!("{number:e}")).collect::<Vec<_>>().join(",");
    let others = match setting.kind {
        Kind::Number(quantity) => Some(numbers(quantity).prop_map(|number| format!("{number:e}")).boxed()),
        Kind::Numbers(quantity, _) => Some(prop::collection::vec(numbers(quantity), 1..3).prop_map(listed).boxed()),
        Kind::Family(families) => {
            let of_family = move |index: usize| {
                let parameters: Vec<_> =
                    families[index].parameters.iter().map(|&parameter| numbers(parameter)).collect();
                parameters.prop_map(move |numbers| format!("{}({})", families[index].name, listed(numbers)))
            };
            Some((0..families.len()).prop_flat_map(of_family).boxed())
        }
        _ => None,
    };
    let options: Vec<_> = words.into_iter().chain(others).collect();
    (!options.is_empty()).then(|| proptest::strategy::Union::new(options).boxed())
}

fn all_shown(lab: &Lab) -> String {
    let ids: Vec<&str> = lab.estimators.iter().map(|estimator| estimator.id).collect();
    let quick = if lab.all_settings().any(|setting| setting.key == "draws") { QUICK } else { "" };
    format!("lab={}&show={}&{quick}", lab.id, ids.join(","))
}

fn scenes() -> impl Strategy<Value = String> {
    (0..LABS.len()).prop_flat_map(|lab| {
        let varied = LABS[lab].all_settings().filter(|setting| {
            matches!(setting.group, Group::Source | Group::Model | Group::Question) || setting.key == "view.x"
        });
        let entries = varied.filter_map(|setting| {
            Some(prop::option::weighted(0.2, values(setting)?.prop_map(|value| format!("&{}={value}", setting.key))))
        });
        entries.collect::<Vec<_>>().prop_map(move |entries| {
            all_shown(LABS[lab]) + "&data=generated" + &entries.into_iter().flatten().collect::<String>()
        })
    })
}

/// A predictor and a response: smooth, tied, two-valued, with a far outlier, or nearly constant.
fn table(kind: usize, n: usize, offset: f64, scale: f64) -> String {
    let x = draws(&Law::Uniform { lower: 0.0, upper: 4.0 }, n, 1);
    let y = x.iter().zip(draws(&NORMAL, n, 2)).enumerate().map(|(i, (x, error))| match kind {
        0 => x + error,
        1 => (x + error).round(),
        2 => (i % 2) as f64,
        3 => x + error + if i == 1 { 1e9 } else { 0.0 },
        _ => f64::from(i == 0),
    });
    y.zip(&x).fold("y,x\n".to_owned(), |text, (y, x)| text + &format!("{:e},{x:e}\n", offset + scale * y))
}

/// The same with a category whose last level is rare, and a column of counts that has zeros.
fn wider_table(kind: usize, n: usize) -> String {
    let further = |row: usize| match row {
        0 => "site,count".to_owned(),
        _ => format!("{},{}", if row % 29 == 5 { "rare" } else { ["north", "south"][row % 3 / 2] }, row * row % 7),
    };
    table(kind, n, 0.0, 1.0).lines().enumerate().map(|(row, line)| format!("{line},{}\n", further(row))).collect()
}

/// What an analyst does with such a table, besides choosing a variable.
fn uses() -> impl Strategy<Value = String> {
    let any_of = |entries: &'static [&'static str]| prop::option::of(select(entries));
    let entries = vec![
        any_of(&["&by=site", "&by=count", "&by=site&by.detail=rare"]),
        any_of(&["&weight=count", "&weight=count&weight.kind=survey"]),
        any_of(&["&where=x:1..", "&where=site:north|rare", "&where=x:3.9.."]),
        any_of(&["&subsample=0.1", "&subsample=0.8"]),
    ];
    entries.prop_map(|entries| entries.into_iter().flatten().collect())
}

/// Offsets and scales. The least scale would be lost in rounding beside the large offset.
const UNITS: &[(f64, f64)] = &[(0.0, 1e-12), (0.0, 1.0), (0.0, 1e12), (1e12, 1.0), (1e12, 1e12)];

const TERMS: &[&str] =
    &["x", "", "site", "spline(x),site", "poly(x,3)", "log(x),count", "x,site,x:site", "spline(x,6)"];

fn on_table(link: &str, table: &str) -> Report {
    paste_with_figures(&format!("{link}&{}", if link.contains("lab=quantile") { "y=y&x=x" } else { "x=y" }), table)
}

fn check(report: &Report) -> Result<(), TestCaseError> {
    let words = Catalogue::english();
    for note in report.error.iter().chain(&report.notices) {
        prop_assert!(
            words.get(&note.message.key).is_some() && !words.say(&note.message).contains(['{', '}']),
            "{:?}",
            note
        );
    }
    if report.error.is_some() {
        return Ok(());
    }
    // The estimates themselves must exist. What may be undefined is null in the results and a dash on the page.
    let is_estimate = |name: &str| {
        [".bw", ".k", ".lambda", ".b0", ".mu", ".mean"].iter().any(|ending| name.ends_with(ending))
            && !name.starts_with("empirical")
            && (report.values.get("data.used") != Some(&0.0)
                || !["mle", "moments"].iter().any(|id| name.starts_with(id)))
    };
    for (name, value) in
        report.values.iter().filter(|value| is_estimate(value.0) && !report.noticed("no-fourth-moment"))
    {
        prop_assert!(value.is_finite(), "{} = {}", name, value);
    }
    for figure in &report.figures {
        let svg = export::svg(figure, own_scales(figure), export::SIZE, Theme { dark: false, zoom: 1.0 }, &words);
        // A picture is in base 64, which can spell anything.
        let svg = svg.split("<image").next().unwrap_or_default();
        prop_assert!(!svg.contains("NaN") && !svg.contains("\ninf"), "{}", figure.id);
    }
    Ok(())
}

/// Sound data must give a result. An error may only blame a key that the link sets, and must go when that key does.
fn demand_result(link: &str, compute: impl Fn(&str) -> Report) -> Result<(), TestCaseError> {
    let mut scene = Scene::parse(link);
    loop {
        let report = compute(&scene.link());
        check(&report)?;
        let Some(error) = &report.error else { return Ok(()) };
        // A law may be narrower than floating point can tell at its place, and its draws are then no sound data.
        prop_assume!(error.message.key != "note.constant-data" || !link.contains("law="));
        prop_assert!(CAUSED_BY_SETTINGS.contains(&error.message.key.as_str()), "{}", report.complaint());
        let changes = error.fixes.iter().flat_map(|fix| &fix.changes).map(|change| change.key.as_str());
        let blamed: Vec<&str> = changes
            .chain(error.setting.as_deref())
            .chain(ALSO_TO_BLAME.iter().filter(|pair| pair.0 == error.message.key).flat_map(|pair| pair.1).copied())
            .collect();
        let before = scene.clone();
        scene.retain(|key| !blamed.contains(&key));
        prop_assert!(scene != before, "{} in {}", report.complaint(), scene.link());
    }
}

/// The errors that settings can rightly cause on sound data.
const CAUSED_BY_SETTINGS: &[&str] = &[
    "note.bad-setting.probit",
    "note.bad-setting.nid",
    "note.bad-setting.ellipse",
    "note.bad-setting.narrow-ellipse",
    "note.bad-setting",
    "note.bad-setting.bounds",
    "note.bad-setting.degree",
    "note.bad-setting.log",
    "note.bad-setting.log-axis",
    "note.bad-setting.needs-truth",
    "note.bad-setting.needs-white-noise",
    "note.bad-setting.no-corner",
    "note.bad-setting.order",
    "note.bad-setting.prior-family",
    "note.bad-setting.prior-scale",
    "note.bad-setting.range",
    "note.bad-setting.reflect",
    "note.bad-setting.rough-kernel",
    "note.outside-bounds",
    "note.outside-bounds.bernoulli",
    "note.outside-bounds.poisson",
    "note.no-data.matrix",
    "note.perfect-fit",
    "note.too-few-values",
    "note.too-few-values.interval",
    "note.too-few-values.part",
    "note.too-few-values.subsample",
    "note.constant-data",
    "note.constant-data.part",
    "note.constant-data.rest",
];

const ALSO_TO_BLAME: &[(&str, &[&str])] = &[
    ("note.bad-setting.reflect", &["lower", "upper"]),
    ("note.constant-data.part", &["prior"]),
    ("note.bad-setting.bounds", &["upper"]),
    ("note.bad-setting.order", &["thin"]),
    ("note.no-data.matrix", &["problem"]),
    ("note.too-few-values.part", &["prior"]),
    // Differences and subsamples of a few values can leave too few, or equal ones.
    ("note.too-few-values", &["transform", "subsample"]),
    ("note.constant-data", &["transform", "subsample"]),
    // Two points lie on a line, and so do any whose errors are lost in rounding.
    ("note.perfect-fit", &["transform", "subsample", "n", "slope", "intercept", "errors"]),
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sound_data_give_a_result(link in scenes(), kind in select(vec![0, 1, 3]), offset in select(vec![0.0, 1e3])) {
        demand_result(&link, |link| on_table(link, &table(kind, 60, offset, 1.0)))?;
    }

    #[test]
    fn any_settings_on_generated_data(link in scenes()) {
        demand_result(&link, run_with_figures)?;
    }

    #[test]
    fn any_settings_on_awkward_data(link in scenes(), kind in 0..5usize, n in select(vec![2, 3, 7, 60]), (offset, scale) in select(UNITS)) {
        // A line through two points leaves nothing to estimate.
        prop_assume!(n > 2 || !link.contains("lab=quantile"));
        demand_result(&link, |link| on_table(link, &table(kind, n, offset, scale)))?;
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// From 1,000 rows on, quantile regression narrows them.
    #[test]
    fn any_use_of_an_awkward_table(lab in 0..LABS.len(), uses in uses(), terms in select(TERMS), kind in 0..5usize, n in select(vec![7, 60, 1200])) {
        let link = all_shown(LABS[lab]);
        let roles = if link.contains("lab=quantile") { format!("y=y&x={terms}&show=gibbs,metropolis,classical,ols") } else { "x=y".to_owned() };
        let report = paste_with_figures(&format!("{link}&{roles}{uses}"), &wider_table(kind, n));
        check(&report)?;
        let has_rows_enough = n == 1200 && !uses.contains("3.9") && !uses.contains("0.1");
        // A column is constant within its own groups, and empirical Bayes rightly refuses survey weights.
        let may_be_refused = (uses.contains("by=") && (terms.contains("site") || terms.contains("count"))) || (link.contains("empirical") && uses.contains("survey"));
        prop_assert!(kind > 1 || !has_rows_enough || may_be_refused || report.error.is_none(), "{}", report.complaint());
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_bayesian_regression_on_an_awkward_table(
        model in select(vec!["x=y&model=normal", "x=y&model=laplace", "x=count&model=poisson", "x=count&exposure=size", "x=count&trials=size"]),
        prior in select(vec!["", "&beta.prior=flat", "&beta.prior=flat&sigma.prior=jeffreys", "&slope.prior=normal(0,1)"]),
        uses in uses(), terms in select(TERMS), kind in 0..5usize, n in select(vec![7, 60]),
    ) {
        let with_sizes = |(row, line): (usize, &str)| format!("{line},{}\n", if row == 0 { "size".to_owned() } else { (9 + row % 4).to_string() });
        let table: String = wider_table(kind, n).lines().enumerate().map(with_sizes).collect();
        let link = format!("lab=laplace&show=exact,hmc,mle&draws=200&warmup=200&{model}&terms={terms}{prior}{uses}");
        check(&paste_with_figures(&link, &table))?;
    }
}

#[test]
fn defaults_give_a_result_on_any_varying_data() {
    for (lab, kind, n) in LABS.iter().flat_map(|lab| (0..5).flat_map(move |kind| [3, 60].map(|n| (lab, kind, n)))) {
        let report = on_table(&all_shown(lab), &table(kind, n, 0.0, 1.0));
        assert_eq!(report.complaint(), "", "{} on kind {kind}, n = {n}", lab.id);
        check(&report).unwrap();
    }
}

#[test]
fn a_change_of_units_changes_only_the_units() {
    // Each name, and whether it moves with the offset and with the scale.
    let expectations = [
        (
            "density",
            vec![
                ("kernel.bw", 0, 1),
                ("poly.bw", 0, 1),
                ("kernel.area", 0, 0),
                ("poly.area", 0, 0),
                ("binned.area", 0, 0),
            ],
        ),
        ("inverse", vec![("tsvd.k", 0, 0), ("tikhonov.lambda", 0, 0), ("tsvd.modes", 0, 0)]),
        (
            "laplace",
            vec![
                ("linear.mu", 1, 1),
                ("linear.sigma", 0, 1),
                ("exact.mu", 1, 1),
                ("exact.sigma.sd", 0, 1),
                ("gibbs.sigma", 0, 1),
                ("ks.p", 0, 0),
            ],
        ),
        ("quantile", vec![("classical.b0", 1, 1), ("classical.loss", 0, 1), ("gibbs.b1", 0, 1), ("ols.b1.sd", 0, 1)]),
    ];
    for (lab, (id, names)) in LABS.iter().zip(expectations) {
        assert_eq!(lab.id, id);
        // Long enough chains that a draw which rounding sends another way does not matter.
        let link = all_shown(lab).replace(QUICK, "draws=4000");
        let plain = on_table(&link, &table(0, 60, 0.0, 1.0));
        for (offset, scale) in [(0.0, 1e-12), (0.0, 1e12), (1e12, 1e3), (-5.0, 0.37)] {
            let moved = on_table(&link, &table(0, 60, offset, scale));
            for &(name, shifts, power) in &names {
                let got = (moved.number(name) - f64::from(shifts) * offset) / scale.powi(power);
                let expected = plain.number(name);
                let tolerance = if name.starts_with("gibbs") { 0.02 } else { 1e-4 };
                assert!(
                    (got - expected).abs() <= tolerance * expected.abs(),
                    "{name} is {got}, not {expected}, at {offset} + {scale}·y"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn two_variables_a_cutoff_and_the_errors_of_r_on_an_awkward_table(
        link in select(vec![
            "lab=density&x=y&with=x&joint.arrows=true&joint.colour=true&at=1&at.y=2",
            "lab=density&x=count&with=y&joint.bw=normal&joint.size=0.3",
            "lab=density&x=y&show=poly,kernel&cutoff=1",
            "lab=density&x=y&show=kernel,histogram&kernel.bw=scv&kernel.shape=cosine",
            "lab=quantile&y=y&x=x,site&show=classical&classical.errors=nid&tau=0.25,0.75",
            "lab=quantile&y=y&x=x&show=classical&classical.errors=rank",
        ]),
        uses in uses(), kind in 0..5usize, n in select(vec![7, 60, 1200])
    ) {
        let report = paste_with_figures(&format!("{link}{uses}"), &wider_table(kind, n));
        check(&report)?;
        prop_assert!(kind > 0 || n < 1200 || !uses.is_empty() || report.error.is_none(), "{}", report.complaint());
    }
}
