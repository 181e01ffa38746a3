//! Writing R scripts. Users' text enters only as an escaped string, never as a name or as a comment's own words.

use crate::fitting::answers::{BETWEEN, SHARE};
use crate::fitting::chains::ChainPlan;
use crate::fitting::{Context, Dataset};
use crate::report::csv::text_cell;
use crate::stats::law::Law;
use crate::stats::weights::WeightKind;
use crate::study::keys::STUDY;
use crate::text::write_number;

/// Larger data are read from the file that "Data used" saves.
const MOST_INLINE_VALUES: usize = 20_000;

pub struct Script {
    text: String,
    label: String,
}

impl Script {
    /// Begins with the data in the matrix `data`, and the rows' weights in `weight`.
    fn new(cx: &Context, naming: &str) -> Self {
        let frame = &cx.data.frame;
        let text = "# Written by Estimator Lab. The numbers end up in `results`.\n".to_owned();
        let mut script = Self { text, label: r_string(&frame.variable.name) };
        if cx.get(&STUDY) {
            script.line("# It computes the scene once. There is no R code for the study that repeats it.");
        }
        if frame.columns().count() * frame.rows() > MOST_INLINE_VALUES {
            let part = cx.data.rows_in_whole.as_ref().map(|rows| format!("[{}:{}, -1]", rows.start + 1, rows.end));
            let part = part.unwrap_or_default();
            script.line("file <- \"estimator-lab-data.csv\"  # from Export, Data used");
            script.line(format!(
                "data <- as.data.frame(read.csv(file, colClasses = \"character\", encoding = \"UTF-8\"){part})"
            ));
            for (column, place) in frame.columns().zip(1..).filter(|(column, _)| column.is_category()) {
                let saved = r_strings(column.levels.iter().map(|level| text_cell(level)));
                script.line(format!("data[[{place}]] <- match(data[[{place}]], {saved}) - 1"));
            }
            script.line("data <- do.call(cbind, lapply(data, as.numeric))");
        } else {
            let columns: Vec<String> = frame.columns().map(|column| r_vector(&column.values)).collect();
            script.line(format!("data <- cbind(\n{})", columns.join(",\n")));
        }
        script.line(format!("colnames(data) <- {}", r_strings(frame.columns().map(|column| &column.name))));
        script.line(match &frame.weight {
            Some(_) => "weight <- data[, 1]\ndata <- data[, -1, drop = FALSE]",
            None => "weight <- rep(1, nrow(data))",
        });
        if cx.data.weights.kind() == Some(WeightKind::Survey) {
            script.line("weight <- weight * sum(weight) / sum(weight^2)  # now they add up to the effective size");
        }
        if frame.exposure.is_some() {
            script.line("exposure <- data[, 1]\ndata <- data[, -1, drop = FALSE]");
        }
        script.line(naming);
        script.line("results <- list()");
        script
    }

    /// Starts a script with the values in `x`.
    pub fn of_variable(cx: &Context) -> Self {
        Self::new(cx, "x <- data[, 1]")
    }

    /// Starts a script with the two variables in the matrix `pairs`.
    pub fn of_pairs(cx: &Context) -> Self {
        Self::new(cx, "pairs <- data[, 2:1]")
    }

    /// Starts a script with the response in `y`, and the data frame `predictors`.
    pub fn of_regression(cx: &Context) -> Self {
        let mut script = Self::new(cx, "y <- data[, ncol(data)]\npredictors <- as.data.frame(data)[-ncol(data)]");
        for (column, place) in cx.data.frame.predictors.iter().zip(1..).filter(|(column, _)| column.is_category()) {
            script.line(format!("predictors[[{place}]] <- {}[predictors[[{place}]] + 1]", r_strings(&column.levels)));
        }
        script
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref().trim_end();
        self.text.push('\n');
    }

    pub fn section(&mut self, title: &str, code: &str) {
        self.line(format!("\n# {title} ----\n{code}"));
    }

    pub fn section_without_code(&mut self, title: &str) {
        self.section(title, &format!("message(\"There is no R code for the estimator '{title}'.\")"));
    }

    /// Prints the data's own answers to what the scene asks.
    pub fn answer_from_data(&mut self, cx: &Context) {
        if let Some([low, high]) = cx.get(&BETWEEN).map(|range| range.ends().map(r_number)) {
            self.line(format!("print(c(probability = weighted.mean(x >= {low} & x <= {high}, weight)))"));
        }
        if let Some(p) = cx.get(&SHARE) {
            self.line(format!(
                "rank <- {} * (sum(weight) - 1)\n{}",
                r_number(p),
                include_str!("../assets/scripts/quantile.R")
            ));
        }
    }

    /// Leaves in `x` the values that are in no point mass, and in `n` the number of all.
    pub fn set_masses_apart(&mut self, whole: &Dataset, rest: &Dataset) {
        self.line("n <- sum(weight)");
        for mass in &rest.masses {
            let least = r_number(whole.sample().sorted[mass.places.start]);
            let greatest = r_number(whole.sample().sorted[mass.places.end - 1]);
            self.line(format!("keep <- x < {least} | x > {greatest}  # a point mass has no density"));
            self.line("x <- x[keep]\nweight <- weight[keep]");
        }
    }

    pub fn printing_results(mut self) -> String {
        self.line("\nprint(unlist(results))");
        self.text
    }

    /// Plots the R list `curves` over the R variable `x_name`.
    pub fn plot(&mut self, x_name: &str, curves: &str, y_label: &str) {
        let label = self.label.clone();
        self.line(format!("\ncurves <- {curves}"));
        self.line(format!(
            "matplot({x_name}, do.call(cbind, curves), type = \"l\", xlab = {label}, ylab = \"{y_label}\")"
        ));
        self.line("legend(\"topright\", names(curves), col = seq_along(curves), lty = seq_along(curves))");
    }

    pub fn finished(self) -> String {
        self.text
    }
}

pub fn r_number(number: f64) -> String {
    write_number(number).replace("inf", "Inf")
}

/// In short lines, since R's console refuses one of more than about 4,000 characters.
pub fn r_vector(numbers: &[f64]) -> String {
    let line = |numbers: &[f64]| numbers.iter().map(|&number| r_number(number)).collect::<Vec<_>>().join(", ");
    format!("c({})", numbers.chunks(5).map(line).collect::<Vec<_>>().join(",\n  "))
}

pub fn r_logical(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}

pub fn r_string(text: &str) -> String {
    let escaped = |c: char| match c {
        ' '..='~' if !matches!(c, '"' | '\\') => c.to_string(),
        _ => format!("\\U{{{:x}}}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn r_strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("c({})", texts.into_iter().map(|text| r_string(text.as_ref())).collect::<Vec<_>>().join(",\n  "))
}

/// JAGS lines that give `name` this prior. Its normal takes a precision, and it has no inverse gamma.
pub fn jags_prior(name: &str, law: &Law) -> String {
    match *law {
        Law::Normal { mean, sd } => format!("{name} ~ dnorm({}, pow({}, -2))", r_number(mean), r_number(sd)),
        Law::InverseGamma { shape, scale } => {
            format!("rate ~ dgamma({}, {})\n  {name} <- 1 / rate", r_number(shape), r_number(scale))
        }
        Law::Beta { a, b } => format!("{name} ~ dbeta({}, {})", r_number(a), r_number(b)),
        Law::Gamma { shape, rate } => format!("{name} ~ dgamma({}, {})", r_number(shape), r_number(rate)),
        Law::ChiSquared { df } => format!("{name} ~ dchisqr({})", r_number(df)),
        _ => format!("{name} ~ dunif({}, {})", r_number(law.support().low), r_number(law.support().high)),
    }
}

/// R code that gives the JAGS node behind σ this starting value.
pub fn jags_sigma_start(prior: &Law, sigma: &str) -> String {
    if matches!(prior, Law::InverseGamma { .. }) { format!("rate = 1 / ({sigma})") } else { format!("sigma = {sigma}") }
}

pub struct JagsRun<'a> {
    pub model: &'a str,
    /// These three are the insides of R lists. The starting values are drawn afresh for each chain.
    pub data: &'a str,
    pub start: &'a str,
    pub monitored: &'a str,
    pub plan: ChainPlan,
    pub seed: u64,
}

impl JagsRun<'_> {
    /// R code that leaves the draws in the matrix `draws`, and warns if the chains have not converged.
    pub fn code(&self) -> String {
        let Self { model, data, start, monitored, plan: ChainPlan { chains, warmup, draws }, seed } = self;
        format!(
            "model <- \"{model}\"\nmodel_data <- list({data})\nmonitored <- c({monitored})\nstart <- function() list({start})\n\
             chain_count <- {chains}\nwarmup <- {}\nkept <- {draws}\nset.seed({})\n{}",
            warmup.max(&1),
            seed % i32::MAX as u64,
            include_str!("../assets/scripts/jags.R").trim_end()
        )
    }
}
