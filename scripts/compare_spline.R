# Prints the two tables of docs/methods.md that compare the log-spline with other estimators.
# Usage: Rscript scripts/compare_spline.R PATH-OF-RUN-SCENE

suppressPackageStartupMessages(library(mclust))
run_scene <- commandArgs(trailingOnly = TRUE)[1]

# Each law has its density as an expression in x, so that R can differentiate it.
law <- function(draw, density, range) list(draw = draw, density = density, range = range)

mixture <- function(weights, means, sds) {
  terms <- Map(function(w, m, s) bquote(.(w / s) * dnorm((x - .(m)) / .(s))), weights, means, sds)
  draw <- function(n) {
    component <- sample(length(weights), n, replace = TRUE, prob = weights)
    rnorm(n, means[component], sds[component])
  }
  law(draw, Reduce(function(a, b) bquote(.(a) + .(b)), terms), c(min(means - 4 * sds), max(means + 4 * sds)))
}

gamma_law <- function(shape) {
  law(function(n) rgamma(n, shape), bquote(x^.(shape - 1) * exp(-x) / .(gamma(shape))), c(0, qgamma(0.9999, shape)))
}

# The first ten normal mixtures of Marron and Wand (1992, table 1), their twelfth, and seven other laws.
laws <- list(
  normal = mixture(1, 0, 1),
  skewed = mixture(c(1, 1, 3) / 5, c(0, 1 / 2, 13 / 12), c(1, 2 / 3, 5 / 9)),
  `strongly skewed` = mixture(rep(1 / 8, 8), 3 * ((2 / 3)^(0:7) - 1), (2 / 3)^(0:7)),
  kurtotic = mixture(c(2, 1) / 3, c(0, 0), c(1, 0.1)),
  outlier = mixture(c(0.1, 0.9), c(0, 0), c(1, 0.1)),
  bimodal = mixture(c(0.5, 0.5), c(-1, 1), c(2, 2) / 3),
  separated = mixture(c(0.5, 0.5), c(-1.5, 1.5), c(0.5, 0.5)),
  `skewed bimodal` = mixture(c(0.75, 0.25), c(0, 1.5), c(1, 1 / 3)),
  trimodal = mixture(c(0.45, 0.45, 0.1), c(-1.2, 1.2, 0), c(0.6, 0.6, 0.25)),
  claw = mixture(c(0.5, rep(0.1, 5)), c(0, 0:4 / 2 - 1), c(1, rep(0.1, 5))),
  `asymmetric claw` = mixture(c(0.5, 2^(3:-1) / 31), c(0, -2:2 + 0.5), c(1, 2^(2:-2) / 10)),
  uniform = law(runif, quote(1 + 0 * x), c(0, 1)),
  exponential = law(rexp, quote(exp(-x)), c(0, 9)),
  gamma = gamma_law(3),
  `log-normal` = law(rlnorm, quote(dnorm(log(x)) / x), c(0, 20)),
  beta = law(function(n) rbeta(n, 2, 2), quote(6 * x * (1 - x)), c(0, 1)),
  t3 = law(function(n) rt(n, 3), quote(6 * sqrt(3) / pi / (3 + x^2)^2), c(-15, 15)),
  Laplace = law(function(n) rexp(n) - rexp(n), quote(exp(-sqrt(x^2)) / 2), c(-8, 8))
)
smooth_laws <- c(
  laws[c("uniform", "normal", "exponential", "gamma", "log-normal", "beta", "bimodal", "skewed bimodal")],
  list(`gamma(6)` = gamma_law(6))
)

midpoints <- function(range, count = 500) range[1] + diff(range) * (seq_len(count) - 0.5) / count

true_curve <- function(law, x, order = 0) {
  curve <- law$density
  for (step in seq_len(order)) curve <- D(curve, "x")
  ifelse(x > law$range[1] & x < law$range[2], eval(curve, list(x = x)), 0)
}

# The app's curves at these points, with 0 where it draws none.
app_curves <- function(link, values, at) {
  file <- tempfile(fileext = ".csv")
  writeLines(c("x", sprintf("%.17g", values)), file)
  link <- paste0("lab=density&", link, "&at=", paste(sprintf("%.8f", at), collapse = ","))
  curves <- jsonlite::fromJSON(system2(run_scene, shQuote(c(link, file)), stdout = TRUE))$curves
  lapply(curves, function(curve) replace(as.numeric(curve$y), is.na(curve$y), 0))
}

peers <- list(
  ks = function(values, at) ks::kde(values, eval.points = at)$estimate,
  mclust = function(values, at) predict(densityMclust(values, plot = FALSE, verbose = FALSE), at),
  logspline = function(values, at) logspline::dlogspline(at, logspline::logspline(values, error.action = 0)),
  kde1d = function(values, at) kde1d::dkde1d(at, kde1d::kde1d(values)),
  density = function(values, at) with(density(values), approx(x, y, at, yleft = 0, yright = 0)$y)
)

# Each estimator's squared error on one sample, and the share of the law that the spline's intervals cover.
score_density <- function(law, n) {
  values <- law$draw(n)
  at <- midpoints(law$range + c(-0.2, 0.2) * diff(law$range), 1500)
  truth <- true_curve(law, at)
  ours <- app_curves("show=spline&spline.band=pointwise", values, at)
  capture.output(estimates <- suppressWarnings(lapply(peers, function(peer) peer(values, at))))
  errors <- sapply(c(ours["spline"], estimates), function(estimate) mean((estimate - truth)^2))
  c(errors, coverage = weighted.mean(ours$spline.low <= truth & truth <= ours$spline.high, truth))
}

score_derivative <- function(law, n, order) {
  values <- law$draw(n)
  at <- midpoints(range(values))
  curves <- app_curves(paste0("show=spline,kernel,poly&deriv=", order), values, at)
  sapply(curves[c("spline", "kernel", "poly")], function(estimate) mean((estimate - true_curve(law, at, order))^2))
}

geometric_mean <- function(ratios) exp(mean(log(ratios)))
print_row <- function(...) cat("|", paste(c(...), collapse = " | "), "|\n")
named <- function(values, place) sprintf("%.2f (%s)", values[place], names(values)[place])

set.seed(1)
print_row("n", "spline", names(peers)[-1], "coverage", "least coverage", "greatest error")
for (n in c(100, 1000)) {
  means <- suppressWarnings(sapply(laws, function(law) rowMeans(replicate(12, score_density(law, n)))))
  ratios <- sapply(c("spline", names(peers)[-1]), function(name) means[name, ] / means["ks", ])
  coverage <- means["coverage", ]
  print_row(
    n, sprintf("%.2f", c(apply(ratios, 2, geometric_mean), mean(coverage))),
    named(coverage, which.min(coverage)), named(ratios[, "spline"], which.max(ratios[, "spline"]))
  )
}

print_row("order", "geometric mean", "at worst")
for (order in 1:2) {
  ratios <- unlist(lapply(c(`n = 300` = 300, `n = 2,000` = 2000), function(n) {
    means <- sapply(smooth_laws, function(law) rowMeans(replicate(16, score_derivative(law, n, order))))
    means["spline", ] / pmin(means["kernel", ], means["poly", ])
  }))
  print_row(order, sprintf("%.2f", geometric_mean(ratios)), named(ratios, which.max(ratios)))
}
