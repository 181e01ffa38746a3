//! Runs the exported scripts in R and compares their numbers with the app's. It needs R with ks, quantreg, rjags
//! and jsonlite, so it runs only by `./lab check-r`.

use std::collections::BTreeMap;
use std::process::Command;

use estimator_lab::report::Report;
use estimator_lab::setting::Export;
use estimator_lab::stats::law::Law;
use serde_json::Value;

use crate::support::*;

/// Each of the script's results, with NaN for R's NA.
fn in_r(link: &str, data: Option<&str>) -> BTreeMap<String, Vec<f64>> {
    // One folder a test, since they run side by side.
    let test = std::thread::current().name().unwrap().replace(':', "-");
    let folder = &std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(folder).unwrap();
    let finish = "if (exists('jump')) results$jump <- jump\n\
                  jsonlite::write_json(lapply(results, unname), 'results.json', digits = NA, na = 'null')";
    std::fs::write(folder.join("scene.R"), format!("pdf(NULL)\n{}\n{finish}", export(link, data, Export::R))).unwrap();
    std::fs::write(folder.join("estimator-lab-data.csv"), export(link, data, Export::Data)).unwrap();
    let output = Command::new("Rscript").arg("scene.R").current_dir(folder).output().expect("Rscript is installed");
    assert!(output.status.success(), "{link}: {}", String::from_utf8_lossy(&output.stderr));
    assert!(!String::from_utf8_lossy(&output.stderr).contains("not converged"), "{link}");
    let results: BTreeMap<String, Vec<Value>> =
        serde_json::from_str(&std::fs::read_to_string(folder.join("results.json")).unwrap()).unwrap();
    println!("{link}: {:?}", results.keys());
    assert!(!results.is_empty());
    results
        .into_iter()
        .map(|(name, values)| (name, values.iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect()))
        .collect()
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_give_the_same_curves() {
    for link in [
        "lab=density&show=kernel,poly,binned&deriv=1&at=-1,0,0.5,2",
        "lab=density&show=kernel,poly&poly.bw=mse&data=strikes&at=0,10,50,120",
        "lab=density&kernel.shape=triweight&deriv=2&law=uniform(0,1)&lower=0&upper=1&kernel.reflect=true&at=0,0.3,0.9",
        "lab=density&show=spline,histogram,kernel&law=lognormal&kernel.compare=true&between=1,none&p=0.9&at=0.1,1,4,30",
        "lab=density&show=spline&at=-4.2,-1,0.5,2",
        "lab=density&kernel.scale=probit&deriv=3&law=uniform(1,4)&lower=1&upper=4&kernel.bw=scv&at=1.2,2,3.5",
        "lab=density&kernel.shape=cosine&kernel.bw=bcv&at=-1,0,0.5,2",
        "lab=density&kernel.shape=triangular&at=-1,0,0.5,2",
        "lab=density&pairs=clusters&at=-2,0,2&at.y=0,2,-1",
        "lab=density&kernel.scale=log&deriv=2&law=gamma&at=0.5,2,6",
        "lab=inverse&show=tsvd,plain,tikhonov,bregman,kernel&noise=0.001",
        "lab=inverse&show=tsvd,bregman&bregman.steps=2&data=penguins&project=false",
        "lab=inverse&show=tsvd,tikhonov,kernel&law=uniform(0,1)",
    ] {
        let report = run(link);
        let results = in_r(link, None);
        assert_eq!(results.contains_key("kernel.density"), link.contains("deriv"));
        results.iter().for_each(|(name, curve)| assert_curves_agree(curve, report.y(name), 1e-5));
    }
    let counts = draws(&Law::Normal { mean: 12.0, sd: 4.0 }, 200, 1).into_iter().map(|x| x.round().max(0.0));
    let data = column(&counts.chain([0.0; 150]).collect::<Vec<_>>());
    for link in [
        "data=own&show=kernel,poly,binned&deriv=1&at=6,9.3,12,17",
        "data=own&lab=inverse&show=tsvd,tikhonov,plain,kernel",
    ] {
        let report = paste(link, &data);
        in_r(link, Some(&data)).iter().for_each(|(name, curve)| assert_curves_agree(curve, report.y(name), 1e-5));
    }
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_restore_the_same_pictures_and_edges() {
    let picture = read("tests/cases/data/picture.csv");
    for (link, data) in [
        ("lab=inverse&problem=blur&signal=steps&show=tv,cgls,tikhonov&tikhonov.order=1&cgls.steps=5", None),
        ("lab=inverse&problem=picture(2)&show=tsvd,tikhonov,cgls&cgls.steps=8", None),
        ("lab=inverse&data=own&problem=picture(1.5)&show=tsvd,tikhonov,tv&tikhonov.lambda=0.1", Some(picture.as_str())),
    ] {
        let report = data.map_or_else(|| run(link), |data| paste(link, data));
        for (name, curve) in in_r(link, data) {
            assert_curves_agree(&curve, report.y(&name), if name == "tv" { 0.02 } else { 1e-5 });
        }
    }
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_cope_with_timestamps_and_a_wild_response() {
    let row = |(i, error): (usize, &f64)| {
        format!("{},{}\n", 1_700_000_000 + i, if i == 9 { 1e6 } else { 0.1 * i as f64 + error })
    };
    let data = format!("t,y\n{}", draws(&NORMAL, 80, 1).iter().enumerate().map(row).collect::<String>());
    let link = "data=own&lab=quantile&x=t&y=y&show=gibbs,classical,ols&tau=0.7";
    assert_estimates_agree(link, &paste(link, &data), in_r(link, Some(&data)));
}

/// Samplers agree to a fifth of the posterior SD, and the rest to rounding or to the script's grid.
#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_give_the_same_estimates() {
    for link in [
        "lab=laplace&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)",
        "lab=laplace&data=gdp",
        "lab=laplace&model=normal&data=nile&show=linear,walk,exact,mle",
        "lab=laplace&model=normal&first=4&mu.prior=uniform(-1,1)",
        "lab=laplace&model=bernoulli&data=anes96&mu.prior=beta(20,5)",
        "lab=laplace&model=bernoulli&mu.prior=uniform(0.2,0.6)",
        "lab=laplace&model=poisson&data=randhie",
        "lab=laplace&model=poisson&mu.prior=uniform(0,3)",
        "lab=laplace&data=nile&prior=bootstrap",
        "lab=laplace&model=normal&data=nile&mu.prior=flat&sigma.prior=jeffreys&show=exact,gibbs",
        "lab=quantile&show=gibbs,classical,ols&tau=0.25,0.9",
        "lab=quantile&data=stackloss&show=gibbs,classical&tau=0.4&beta.prior=flat&draws=10000",
        "lab=quantile&data=generated&show=bugs&tau=0.75&beta.prior=normal(0,10)&sigma.prior=chisq(4)",
        "lab=quantile&data=generated&show=bugs&bugs.trick=negbin&beta.prior=normal(0,10)&sigma.prior=fixed(1)",
        "lab=quantile&data=generated&show=bugs&bugs.c=-4&sigma.prior=fixed(1)",
        "lab=quantile&data=nile&x=year&y=volume&beta.prior=normal(0,10000)&show=gibbs",
        "lab=quantile&beta.prior=normal(0,10)&sigma.prior=fixed(1)&tau=0.1,0.5",
        "lab=quantile&beta.prior=normal(0,10)&sigma.prior=chisq(4)&show=bugs",
        "lab=quantile&beta.prior=normal(0,10)&sigma.prior=fixed(1)&show=bugs",
    ] {
        assert_estimates_agree(link, &run(link), in_r(link, None));
    }
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_fit_the_same_regressions() {
    for scene in [
        "data=cars&model=normal&terms=speed",
        "data=cars&model=laplace&terms=poly(speed,2)&beta.prior=flat",
        "data=beetles&model=bernoulli&terms=log_dose&trials=beetles",
        "data=beetles&model=poisson&terms=log_dose&exposure=beetles&slope.prior=normal(0,5)",
    ] {
        let link = format!("lab=laplace&show=gibbs,mle&{scene}");
        assert_estimates_agree(&link, &run(&link), in_r(&link, None));
    }
}

fn assert_estimates_agree(link: &str, report: &Report, results: BTreeMap<String, Vec<f64>>) {
    for (name, estimates) in results {
        let name = name.replace("posterior", if link.contains("show=bugs") { "bugs" } else { "gibbs" });
        for (index, estimate) in estimates.into_iter().enumerate() {
            let key = if link.contains("laplace") && !link.contains("terms=") {
                format!("{name}.{}", ["mu", "sigma"][index])
            } else {
                format!("{name}.b{index}")
            };
            let share = if name.starts_with("gibbs") || name == "bugs" || name == "walk" { 0.2 } else { 1e-3 };
            assert_near(estimate, report.number(&key), share * report.number(&format!("{key}.sd")));
        }
    }
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_use_the_weights() {
    let data = read("tests/cases/data/survey.csv");
    for weights in ["data=own&weight=times", "data=own&weight=share&weight.kind=survey"] {
        for lab in [
            "x=wage&show=kernel,poly,binned&deriv=1&at=8,14,22",
            "x=age&show=kernel,poly&kernel.shape=biweight&at=30,41.5",
            "lab=inverse&x=wage&show=tsvd,tikhonov,kernel",
        ] {
            let link = format!("{weights}&{lab}");
            let report = paste(&link, &data);
            in_r(&link, Some(&data)).iter().for_each(|(name, curve)| assert_curves_agree(curve, report.y(name), 1e-5));
        }
        for lab in [
            "lab=laplace&x=wage",
            "lab=laplace&model=normal&x=wage",
            "lab=laplace&model=poisson&x=times",
            "lab=quantile&y=wage&x=age&show=gibbs,classical,ols&tau=0.75",
        ] {
            let link = format!("{weights}&{lab}");
            assert_estimates_agree(&link, &paste(&link, &data), in_r(&link, Some(&data)));
        }
    }
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_build_the_same_terms() {
    let data = read("tests/cases/data/survey.csv");
    for terms in [
        "spline(age,4),category(region,West)&show=gibbs,classical,ols&predict=age:30&predict.versus=region:North",
        "poly(age,2),sex,poly(age,2):sex&show=gibbs,classical&slope.prior=normal(0,0.02)",
        "log(age),category(code):log(age)&show=classical&tau=0.23,0.71&predict=code:2&weight=times",
    ] {
        // With n·τ a whole number, a category's fit need not be unique.
        let link = format!("data=own&lab=quantile&y=wage&tau=0.713&x={terms}");
        assert_estimates_agree(&link, &paste(&link, &data), in_r(&link, Some(&data)));
    }
    let link = "lab=quantile&data=elnino&show=classical&tau=0.9";
    assert_estimates_agree(link, &run(link), in_r(link, None));
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_read_large_data_with_their_levels() {
    let row = |(row, error): (usize, &f64)| format!("{},{row},{error}\n", ["+1", "Zürich", "007"][row % 3]);
    let data = format!("kind,x,y\n{}", draws(&NORMAL, 9001, 1).iter().enumerate().map(row).collect::<String>());
    let link = "data=own&lab=quantile&y=y&x=x,category(kind)&show=ols";
    assert_estimates_agree(link, &paste(link, &data), in_r(link, Some(&data)));
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_solve_the_other_inverse_problems() {
    let own = read("tests/cases/data/own-data.csv");
    for (link, data) in [
        ("problem=blur&signal=spikes&show=tsvd,tikhonov,bregman", None),
        ("problem=gravity&show=tsvd,tikhonov&tikhonov.order=1", None),
        ("problem=shaw&show=tsvd,tikhonov&tikhonov.order=2&cells=41", None),
        ("problem=integral&show=tsvd,plain", None),
        ("problem=deconvolve&show=tsvd,tikhonov,kernel&n=500", None),
        ("problem=deconvolve&measurement=laplace(5)&data=penguins&show=tsvd,tikhonov&tikhonov.order=2", None),
        ("problem=blur&data=elnino&thin=4&show=tsvd,tikhonov", None),
        ("problem=deconvolve&measurement=normal(0.001)&data=nile&show=tsvd,tikhonov", None),
        ("show=tikhonov&tikhonov.order=1&noise=0.001", None),
        ("problem=own&data=own&show=tsvd,plain,tikhonov&tikhonov.order=1", Some(own.as_str())),
    ] {
        let link = format!("lab=inverse&{link}");
        let report = data.map_or_else(|| run(&link), |data| paste(&link, data));
        in_r(&link, data).iter().for_each(|(name, curve)| assert_curves_agree(curve, report.y(name), 1e-5));
    }
}

#[test]
#[ignore = "needs R: ./lab check-r"]
fn r_scripts_test_the_same_jump_and_give_the_same_errors() {
    for link in [
        "lab=density&show=poly&n=900&cutoff=1&at=0,0.99,1,2",
        "lab=density&show=poly&data=penguins&cutoff=200&at=190,199,200",
    ] {
        let (report, results) = (run(link), in_r(link, None));
        assert_curves_agree(&results["poly"], report.y("poly"), 1e-5);
        assert_curves_agree(&results["jump"], &[report.number("jump.z"), report.number("jump.p")], 1e-5);
    }
    for (method, parts) in [("nid", ["sd", "p"]), ("rank", ["low", "high"])] {
        let link =
            format!("lab=quantile&data=generated&n=150&x=poly(x,2)&show=classical&tau=0.7&classical.errors={method}");
        let (report, results) = (run(&link), in_r(&link, None));
        for part in parts {
            let own = [0, 1, 2].map(|index| report.number(&format!("classical.b{index}.{part}")));
            assert_curves_agree(&results[&format!("classical.{part}")], &own, 1e-4);
        }
    }
}
