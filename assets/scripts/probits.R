of_probits <- local({
x <- qnorm((x - lower) / (upper - lower))
at <- qnorm((at - lower) / (upper - lower))
ESTIMATE
estimate
})
# The chain rule.
estimate <- function(r) {
  t <- qnorm((at - lower) / (upper - lower))
  factors <- switch(r + 1, list(1), list(t, 1), list(1 + 2 * t^2, 3 * t, 1), list(7 * t + 6 * t^3, 4 + 11 * t^2, 6 * t, 1))
  Reduce("+", Map(function(factor, k) factor * of_probits(k), factors, 0:r)) / ((upper - lower) * dnorm(t))^(r + 1)
}
