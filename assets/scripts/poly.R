# The package where it is installed, and otherwise the same regression in base R.
estimate <- if (requireNamespace("lpdensity", quietly = TRUE)) {
  lpdensity::lpdensity(x, grid = at, bw = h, p = p, v = r + 1, kernel = shape, regularize = FALSE)$Estimate[, "f_p"]
} else {
  distribution <- ecdf(x)(x)
  mapply(function(t, h) {
    u <- (x - t) / h
    weight <- (abs(u) <= 1) * switch(shape, triangular = 1 - abs(u), epanechnikov = 1 - u^2, uniform = 1)
    if (!any(weight > 0)) return(NA)
    unname(lm.wfit(outer(u, 0:p, "^"), distribution, weight)$coefficients[r + 2]) * factorial(r + 1) / h^(r + 1)
  }, at, h)
}
