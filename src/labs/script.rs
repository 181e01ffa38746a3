//! Writing R scripts. Users' text enters only as an escaped string, never as a name or in a comment.

use super::Context;
use super::chains::Plan;
use crate::stats::law::Law;
use crate::text::write_number;

/// Larger data are read from the file that "Data used" saves.
const MOST_INLINE_VALUES: usize = 20_000;

pub struct Script {
    text: String,
    label: String,
}

impl Script {
    /// Begins with the data: `x` for one variable, or the matrix `X` and the response `y`.
    pub fn new(cx: &Context) -> Self {
        let (data, text) = (&cx.data, "# Written by Estimator Lab. The numbers end up in `results`.\n".to_owned());
        let mut script = Self { text, label: r_string(&data.names[data.names.len() - 1]) };
        if data.columns.len() * data.values().len() > MOST_INLINE_VALUES {
            script.line("data <- as.matrix(read.csv(\"estimator-lab-data.csv\"))  # from Export, Data used");
        } else {
            script.line(format!(
                "data <- cbind(\n{})",
                data.columns.iter().map(|column| r_vector(column)).collect::<Vec<_>>().join(",\n")
            ));
        }
        script.line(format!(
            "colnames(data) <- c({})",
            data.names.iter().map(|name| r_string(name)).collect::<Vec<_>>().join(", ")
        ));
        script.line(match cx.settings.lab.is_regression {
            true => "y <- data[, ncol(data)]\nX <- cbind(1, data[, -ncol(data), drop = FALSE])",
            false => "x <- data[, 1]",
        });
        script.line("results <- list()");
        script
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref().trim_end();
        self.text.push('\n');
    }

    pub fn section(&mut self, title: &str, code: &str) {
        self.line(format!("\n# {title} ----\n{code}"));
    }

    pub fn printing_results(mut self) -> String {
        self.line("\nprint(unlist(results))");
        self.text
    }

    /// For a script whose results are curves over the R variable `x_name`.
    pub fn plotting_curves(mut self, x_name: &str) -> String {
        let label = self.label.clone();
        self.line(format!(
            "\nmatplot({x_name}, do.call(cbind, results), type = \"l\", xlab = {label}, ylab = \"estimate\")"
        ));
        self.line("legend(\"topright\", names(results), col = seq_along(results), lty = seq_along(results))");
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

fn r_string(text: &str) -> String {
    let escaped = |c: char| match c {
        ' '..='~' if !matches!(c, '"' | '\\') => c.to_string(),
        _ => format!("\\U{{{:x}}}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// JAGS lines that give `name` this prior. Its normal takes a precision, and it has no inverse gamma.
pub fn jags_prior(name: &str, law: &Law) -> String {
    match *law {
        Law::Normal { mean, sd } => format!("{name} ~ dnorm({}, pow({}, -2))", r_number(mean), r_number(sd)),
        Law::InverseGamma { shape, scale } => {
            format!("rate ~ dgamma({}, {})\n  {name} <- 1 / rate", r_number(shape), r_number(scale))
        }
        Law::ChiSquared { df } => format!("{name} ~ dchisqr({})", r_number(df)),
        _ => format!("{name} ~ dunif({}, {})", r_number(law.support().0), r_number(law.support().1)),
    }
}

/// R code that leaves the draws of a JAGS model in the matrix `draws`.
pub fn jags_run(model: &str, data: &str, monitored: &str, plan: Plan) -> String {
    let Plan { chains, warmup, draws } = plan;
    format!(
        "model <- \"{model}\"\nchains <- rjags::jags.model(textConnection(model), list({data}), n.chains = {chains}, quiet = TRUE)\n\
         update(chains, {}, progress.bar = \"none\")\n\
         draws <- as.matrix(rjags::coda.samples(chains, c({monitored}), {draws}, progress.bar = \"none\"))",
        warmup.max(1)
    )
}
