//! The kernel estimate in R.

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

/// Maps the `code` for the logarithms back to the scale of the data.
pub fn mapped_back(code: &str) -> String {
    include_str!("../../../../assets/scripts/logarithms.R").replace("ESTIMATE", code)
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
    let power = match shape {
        Shape::Gaussian => {
            return "estimate <- function(r) ks::kdde(mirrored, h = h, deriv.order = r, eval.points = at, binned = FALSE,\n  w = each / mean(each))\
                    $estimate * sum(each) / n"
                .to_owned();
        }
        Shape::Uniform => 0,
        Shape::Epanechnikov => 1,
        Shape::Biweight => 2,
        Shape::Triweight => 3,
    };
    format!(
        "estimate <- function(r) {{\n  k <- quote({} * (1 - u^2)^{power})\n  for (i in seq_len(r)) k <- D(k, \"u\")\n  \
         sapply(at, function(t) {{ u <- (t - mirrored) / h; sum(each * eval(k) * (abs(u) <= 1)) }}) / (n * h^(r + 1))\n}}",
        shape.derivative(0, 0.0)
    )
}
