# KernSmooth::locpoly does the same on a grid of its own.
bins <- max(400, ceiling(4 * diff(support) / h))
width <- diff(support) / bins
bin <- pmin(floor((values - support[1]) / width + 1e-9) + 1, bins)
heights <- c(tapply(each, factor(as.integer(bin), seq_len(bins)), sum, default = 0)) / (n * width)
centres <- support[1] + (seq_len(bins) - 0.5) * width
estimate <- function(r) sapply(at, function(t) {
  if (t < support[1] || t > support[2]) return(NA)
  u <- (centres - t) / h
  unname(lm.wfit(outer(u, 0:p, "^"), heights, dnorm(u))$coefficients[r + 1]) * factorial(r) / h^r
})
