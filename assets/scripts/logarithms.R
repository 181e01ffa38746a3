of_logs <- local({
x <- log(x)
at <- log(at)
lower <- log(max(lower, 0))
upper <- log(upper)
ESTIMATE
estimate
})
# The chain rule, as the operator (D - 1)(D - 2)...(D - r).
estimate <- function(r) {
  operator <- Reduce(function(terms, k) c(0, terms) - k * c(terms, 0), seq_len(r), 1)
  Reduce("+", Map(function(term, k) term * of_logs(k), operator, 0:r)) / at^(r + 1)
}
