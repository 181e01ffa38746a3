//! The Bayes lab with predictors, trials, exposures and reference priors.

use estimator_lab::figure::Role;
use estimator_lab::stats::interval::Interval;
use estimator_lab::stats::law::Law;
use estimator_lab::stats::random::{Purpose, Streams};
use estimator_lab::text::Catalogue;

use crate::support::*;

const BEETLES: &str = "lab=laplace&data=beetles&model=bernoulli&x=killed&trials=beetles&terms=log_dose";
const CARS: &str = "lab=laplace&data=cars&model=normal&terms=speed";

fn said(link: &str) -> String {
    Catalogue::english().say(&run(link).answer(false).unwrap())
}

#[test]
fn maximum_likelihood_gives_the_textbooks_numbers() {
    // Dobson and Barnett (2008), table 7.3, and R's lm and quantreg::rq.
    let beetles = run(&format!("{BEETLES}&show=mle"));
    for (name, printed) in [("mle.b0", -60.72), ("mle.b1", 34.27), ("mle.b0.sd", 5.18), ("mle.b1.sd", 2.91)] {
        assert_near(beetles.number(name), printed, 0.005);
    }
    assert_near(run(&format!("{CARS}&show=mle")).number("mle.b1"), 3.932409, 1e-6);
    assert_near(run(&format!("{CARS}&show=mle&model=laplace")).number("mle.b1"), 3.4, 1e-4);
}

#[test]
fn the_reference_prior_gives_students_intervals() {
    // R's confint(lm(dist ~ speed, cars)) and predict(…, interval = "prediction") at a speed of 20.
    let report = run(&format!("{CARS}&show=exact&beta.prior=flat&sigma.prior=jeffreys&predict=speed:20"));
    assert_near(report.number("exact.b1"), 3.932409, 1e-4);
    assert_near(report.number("exact.b1.low"), 3.096964, 0.006);
    assert_near(report.number("exact.b0.high"), -3.990340, 0.1);
    assert_near(report.number("exact.predicted.next_high"), 92.53507, 0.4);
    assert_eq!(run("lab=laplace&model=normal&mu.prior=flat&first=0").code(), "too-few-values");
}

#[test]
fn every_sampler_agrees_with_quadrature_under_every_model() {
    for model in ["normal&law=normal(1,2)", "laplace", "bernoulli&chance=0.2", "poisson&rate=0.5&slope=0.2"] {
        let link =
            format!("lab=laplace&model={model}&terms=x&n=25&show=exact,gibbs,walk,hmc&sigma.prior=uniform(0.5,2.2)");
        assert!(run(&link).noticed("converged"), "{model}");
        // A random walk needs more draws for its Monte Carlo error to be well within the slack.
        let report = run(&format!("{link}&draws=10000"));
        for parameter in ["b0", "b1", "sigma"].iter().filter(|own| report.values.contains_key(&format!("exact.{own}")))
        {
            let sd = report.number(&format!("exact.{parameter}.sd"));
            for (sampler, part, slack) in ["gibbs", "walk", "hmc"]
                .into_iter()
                .flat_map(|own| [(own, "", 0.1), (own, ".sd", 0.1), (own, ".low", 0.3)])
            {
                let [own, exact] = [sampler, "exact"].map(|own| report.number(&format!("{own}.{parameter}{part}")));
                assert!((own - exact).abs() < slack * sd, "{model}: {sampler}.{parameter}{part} is {own}, not {exact}");
            }
        }
    }
}

#[test]
fn default_intervals_cover_on_skewed_predictors_in_any_units() {
    const REPLICATIONS: u64 = 1000;
    let skewed = Law::LogNormal { mean: 0.0, sd: 1.0 };
    for (model, predictor, n, [intercept, slope], [origin, unit]) in [
        ("normal", &skewed, 12, [500.0, -30.0], [0.0, 1e-4]),
        ("laplace", &NORMAL, 30, [0.0, 8.0], [2000.0, 10.0]),
        ("bernoulli", &skewed, 80, [-1.5, 1.0], [0.0, 1e5]),
        ("bernoulli", &NORMAL, 40, [0.5, 2.0], [-300.0, 1.0]),
        ("poisson", &skewed, 30, [-0.5, 0.2], [0.0, 0.01]),
        ("poisson", &NORMAL, 20, [6.0, -0.5], [1e6, 3.0]),
    ] {
        let covers = |&seed: &u64| {
            let rng = &mut Streams { seed, replication: 0 }.stream(Purpose::Data);
            let row = |_| {
                let x = predictor.draw(rng);
                let eta: f64 = intercept + slope * x;
                let law = match model {
                    "normal" => Law::Normal { mean: eta, sd: 1.0 },
                    "laplace" => Law::laplace(eta, 1.0),
                    "bernoulli" => Law::Bernoulli { chance: 1.0 / (1.0 + (-eta).exp()) },
                    _ => Law::Poisson { mean: eta.exp() },
                };
                format!("\n{:e},{:e}", origin + unit * x, law.draw(rng))
            };
            let table = format!("u,v{}", (0..n).map(row).collect::<String>());
            let link = format!(
                "lab=laplace&model={model}&x=v&terms=u&show=hmc&chains=1&warmup=100&draws=1000&header=true&rows=2..&missing=none"
            );
            let report = paste(&link, &table);
            Interval::new(report.number("hmc.b1.low"), report.number("hmc.b1.high")).contains(slope / unit)
        };
        let coverage = (0..REPLICATIONS).filter(covers).count() as f64 / REPLICATIONS as f64;
        println!("{model}, n = {n}: {coverage:.3}");
        assert!(coverage >= 0.92, "{model}, n = {n}: {coverage}");
    }
}

#[test]
fn counts_are_repeated_rows_and_trials_are_single_answers() {
    let link = "lab=laplace&model=bernoulli&terms=dose&show=exact,mle";
    let of_trials = paste(&format!("{link}&x=dead&trials=n"), "dose,dead,n\n1,1,4\n2,2,5\n3,4,5\n4,0,0");
    let of_counts = paste(&format!("{link}&x=dead&weight=n"), "dose,dead,n\n1,1,1\n1,0,3\n2,1,2\n2,0,3\n3,1,4\n3,0,1");
    assert_near(of_trials.number("mle.b1"), of_counts.number("mle.b1"), 1e-8);
    let repeated = paste(
        &format!("{link}&x=dead"),
        &format!(
            "dose,dead\n1,1\n{}{}{}{}3,0",
            "1,0\n".repeat(3),
            "2,1\n".repeat(2),
            "2,0\n".repeat(3),
            "3,1\n".repeat(4)
        ),
    );
    assert_near(repeated.number("exact.b1"), of_counts.number("exact.b1"), 0.01);
}

#[test]
fn awkward_designs_get_a_sound_answer_or_a_sentence() {
    let link = "lab=laplace&model=bernoulli&x=y&terms=u&show=hmc,exact,mle";
    let separated = "u,y\n1,0\n2,0\n3,0\n4,1\n5,1\n6,1";
    let report = paste(link, separated);
    assert!(report.noticed("separation") && !report.values.contains_key("mle.b1"));
    assert!(report.number("exact.b1.low") > 0.0);
    assert_near(report.number("hmc.b1"), report.number("exact.b1"), 0.1 * report.number("exact.b1.sd"));
    for (more, table, cause) in [
        ("&beta.prior=flat", separated, "separate the outcomes"),
        ("", "u,y\n1,0\n1,1\n1,0", "u"),
        ("&trials=n", "u,y,n\n1,3,5\n2,7,5\n3,1,5", "Row 2 has y = 7 out of n = 5"),
        ("&model=poisson&exposure=n", "u,y,n\n1,3,5\n2,7,0\n3,1,5", "y = 7 over n = 0"),
        ("&model=normal", "u,y\n1,2\n2,4\n3,6\n5,10", "exactly"),
        ("&terms=y", separated, "y"),
        ("&terms=&show=exact&by=u&by.prior=c:beta(2,2)", "u,y\na,0\na,1\nb,1\nb,1", "no group has that name"),
    ] {
        let report = paste(&format!("{link}{more}"), table);
        assert!(report.complaint().contains(cause), "{more}: {}", report.complaint());
        assert!(
            report.error.is_some_and(|error| error
                .fixes
                .iter()
                .flat_map(|fix| &fix.changes)
                .all(|change| change.key != "y"))
        );
    }
    assert_eq!(run("lab=laplace&data=stackloss&terms=airflow,watertemp&show=exact").code(), "bad-setting");
}

#[test]
fn the_checks_find_an_outlier_a_bend_and_too_much_spread() {
    let table = |y: &dyn Fn(f64, f64) -> f64| {
        let rows =
            draws(&NORMAL, 60, 3).into_iter().zip(0..).map(|(error, x)| format!("\n{x},{}", y(f64::from(x), error)));
        format!("u,y{}", rows.collect::<String>())
    };
    let p = |model: &str, check: &str, table: String| {
        paste(&format!("lab=laplace&model={model}&x=y&terms=u&show=exact"), &table).number(&format!("check.{check}.p"))
    };
    assert!(
        p("normal", "outlier", table(&|x, error| x + error)) > 0.05
            && p("normal", "shape", table(&|x, error| x + error)) > 0.05
    );
    assert!(p("normal", "outlier", table(&|x, error| x + if x == 30.0 { 9.0 } else { error })) < 0.01);
    assert!(p("normal", "shape", table(&|x, error| (x - 30.0).powi(2) / 100.0 + error)) < 0.01);
    assert!(p("poisson", "dispersion", table(&|_, error| (2.0 + error).exp().round())) < 0.01);
}

#[test]
fn survey_weights_do_not_make_a_true_model_fail_its_check() {
    for seed in 1..=6 {
        let [x, noise, weight] = [0, 10, 20].map(|stream| draws(&NORMAL, 400, seed + stream));
        let row = |i: usize| format!("\n{},{},{}", x[i], u8::from(0.5 * x[i] + noise[i] > 0.0), weight[i].exp());
        let table = format!("u,y,w{}", (0..400).map(row).collect::<String>());
        let report = paste("lab=laplace&model=bernoulli&x=y&terms=u&show=exact&weight=w&weight.kind=survey", &table);
        assert!(report.number("check.shape.p") > 0.01, "seed {seed}");
    }
}

#[test]
fn only_a_stated_prior_is_said_to_conflict_with_the_data() {
    assert!(run(&format!("{CARS}&show=exact&slope.prior=normal(0,0.1)")).noticed("prior-conflict"));
    assert!(!run(&format!("{CARS}&show=exact&slope.prior=normal(3,1)")).noticed("prior-conflict"));
    let rare =
        paste("lab=laplace&model=poisson&x=cases&exposure=years", "cases,years\n3,9000\n7,21000\n1,5000\n4,8000");
    assert!(rare.number("exact.mu") < 0.001 && !rare.noticed("prior-conflict"));
}

#[test]
fn thousands_of_single_answers_give_the_fit_of_their_tallies() {
    let tallies = [(1, 300), (2, 700), (3, 900), (4, 1300)];
    let tallied: String = tallies.iter().map(|(dose, dead)| format!("\n{dose},{dead},1501")).collect();
    let of_dose =
        |&(dose, dead): &(i32, i32)| (0..1501).map(move |place| format!("\n{dose},{}", u8::from(place < dead)));
    let single: String = tallies.iter().flat_map(of_dose).collect();
    let link = "lab=laplace&model=bernoulli&x=dead&terms=dose&show=exact";
    let by_dose = paste(&format!("{link}&trials=tested&rows=2.."), &format!("dose,dead,tested{tallied}"));
    let by_answer = paste(link, &format!("dose,dead{single}"));
    for key in ["exact.b1", "exact.b1.sd"] {
        assert_near(by_answer.number(key) / by_dose.number(key), 1.0, 1e-3);
    }
}

#[test]
fn an_outlier_moves_the_normal_line_and_hardly_the_laplace_one() {
    let [before, after] =
        ["", "&edits=add(25,400)"].map(|edit| run(&format!("{CARS}&show=exact&other.errors=true{edit}")));
    assert!(after.number("exact.b1") - before.number("exact.b1") > 1.5);
    assert!((after.number("other_errors.b1") - before.number("other_errors.b1")).abs() < 0.4);
}

#[test]
fn a_prior_pulls_its_own_slope_and_its_lines_are_drawn_on_request() {
    let link = "lab=laplace&data=stackloss&model=normal&terms=airflow,watertemp&show=hmc&focus=watertemp&slope.prior=normal(3,0.01)";
    assert_near(run(link).number("hmc.b2"), 3.0, 0.01);
    let has_prior = |link: &str| run_with_figures(link).figures[0].marks.iter().any(|mark| mark.role == Role::Prior);
    assert!(!has_prior(link) && has_prior(&format!("{link}&prior.lines=true")));
}

#[test]
fn the_sentence_gives_a_slope_an_odds_ratio_or_a_prediction() {
    let flat = "&show=exact&beta.prior=flat&sigma.prior=jeffreys";
    assert_eq!(
        said(&format!("{CARS}{flat}")),
        "For each unit of speed, the mean of distance changes by 3.9 (95% credible interval 3.1 to 4.8)."
    );
    assert_eq!(
        said(&format!("{BEETLES}&show=mle")),
        "For each 0.01 of log_dose, the odds of killed are multiplied by 1.41 (95% interval 1.33 to 1.49)."
    );
    assert!(
        said(&format!("{CARS}{flat}&predict=speed:10&predict.versus=speed:20"))
            .starts_with("The mean of distance is 22 at speed = 10 and 61 at speed = 20, a change of 39")
    );
}

#[test]
fn two_groups_have_priors_of_their_own_a_ratio_an_odds_ratio_and_next_values() {
    let report =
        paste("lab=laplace&model=bernoulli&show=exact&by=group&by.prior=b:beta(20,20)", "a: 30 of 100\nb: 10 of 60");
    let (a, b) = (31.0 / 102.0, 30.0 / 100.0);
    assert_near(report.number("exact[a].mu"), a, 1e-9);
    assert_near(report.number("exact[b].mu"), b, 1e-9);
    assert_near(report.number("difference.next_above"), a * (1.0 - b), 0.005);
    let [own, other] = [(31.0, 71.0, 1), (30.0, 70.0, 2)].map(|(a, b, seed)| draws(&Law::Beta { a, b }, 200_000, seed));
    for (name, scale) in [("ratio", (|p| p) as fn(f64) -> f64), ("odds_ratio", |p| p / (1.0 - p))] {
        let high = report.number(&format!("{name}.mu.high"));
        let above = own.iter().zip(&other).filter(|&(&own, &other)| scale(own) / scale(other) > high).count();
        assert_near(above as f64 / 200_000.0, 0.025, 0.002);
    }
}

#[test]
fn groups_share_the_size_of_a_curve() {
    let noise = draws(&Law::Normal { mean: 0.0, sd: 0.2 }, 400, 3);
    let row = |row: usize| {
        let (u, is_wavy) = ((row / 2) as f64 / 20.0, row.is_multiple_of(2));
        format!(
            "{u},{},{}\n",
            noise[row] + if is_wavy { u.sin() } else { u },
            if is_wavy { "wavy" } else { "straight" }
        )
    };
    let table = format!("u,y,g\n{}", (0..400).map(row).collect::<String>());
    let report = paste("lab=laplace&model=normal&x=y&terms=spline(u)&by=g&show=mle", &table);
    let coefficients =
        |level: &str| report.values.keys().filter(|name| name.starts_with(&format!("mle[{level}].b"))).count();
    assert!(report.values.contains_key("mle[wavy].b4"));
    assert_eq!(coefficients("straight"), coefficients("wavy"));
}

#[test]
fn the_quick_exponential_has_eleven_digits() {
    for x in Interval::new(-600.0, 600.0).points(10_001) {
        let (numerator, denominator) = estimator_lab::stats::vector::exp_as_fraction(x.into());
        assert_near((numerator / denominator).to_array()[0] / x.exp(), 1.0, 1e-11);
    }
}
