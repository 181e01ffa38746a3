//! The kernel estimate in R.

use super::KernelScale;
use crate::estimators::density::kernel::{Kernel, Shape};
use crate::script::r_number;

/// `comment` follows the bandwidth.
pub fn code(kernel: Kernel, comment: &str) -> String {
    let h = r_number(kernel.h);
    format!(
        "h <- {h}{comment}\nmirrored <- {}\neach <- rep_len(weight, length(mirrored))\n{}",
        mirrors(kernel),
        sum(kernel.shape)
    )
}

/// Maps the `code` for this scale back to that of the data.
pub fn mapped_back(scale: KernelScale, code: &str) -> String {
    let frame = match scale {
        KernelScale::Linear => "ESTIMATE",
        KernelScale::Log => include_str!("../../../../assets/scripts/logarithms.R"),
        KernelScale::Probit => include_str!("../../../../assets/scripts/probits.R"),
    };
    frame.replace("ESTIMATE", code)
}

fn mirrors(kernel @ Kernel { bounds, reflect, .. }: Kernel) -> String {
    match (reflect && bounds.low.is_finite(), reflect && bounds.high.is_finite()) {
        (false, false) => "x".to_owned(),
        (true, false) => "c(x, 2 * lower - x)".to_owned(),
        (false, true) => "c(x, 2 * upper - x)".to_owned(),
        (true, true) => {
            let turns = kernel.turns();
            format!("c(outer(c(x, 2 * lower - x), 2 * (upper - lower) * (-{turns}:{turns}), \"+\"))")
        }
    }
}

fn sum(shape: Shape) -> String {
    let form = match shape {
        Shape::Gaussian => {
            return "estimate <- function(r) ks::kdde(mirrored, h = h, deriv.order = r, eval.points = at, binned = FALSE,\n  w = each / mean(each))\
                    $estimate * sum(each) / n"
                .to_owned();
        }
        Shape::Uniform => "1",
        Shape::Epanechnikov => "(1 - u^2)",
        Shape::Biweight => "(1 - u^2)^2",
        Shape::Triweight => "(1 - u^2)^3",
        Shape::Triangular => "(1 - abs(u))",
        Shape::Cosine => "cos(pi * u / 2)",
    };
    format!(
        "estimate <- function(r) {{\n  k <- quote({} * {form})\n  for (i in seq_len(r)) k <- D(k, \"u\")\n  \
         sapply(at, function(t) {{ u <- (t - mirrored) / h; sum(each * eval(k) * (abs(u) <= 1)) }}) / (n * h^(r + 1))\n}}",
        shape.derivative(0, 0.0)
    )
}
