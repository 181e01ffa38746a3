width <- (upper - lower) / M
centres <- lower + (seq_len(M) - 0.5) * width
position <- (x - lower) / width
is_inside <- position > -1e-9 & position <= M + 1e-9
position <- position[is_inside]
# A rounded value is spread evenly over its step, as far as the interval goes.
from <- pmax(position - step / width / 2, 0)
to <- pmin(position + step / width / 2, M)
up_to <- function(j) if (step > 0) punif(j, from, to) else position <= j + 1e-9
b <- sapply(seq_len(M), function(j) sum(weight[is_inside] * up_to(j))) / sum(weight)
shown <- function(w) {
  if (project) {
    w <- w / weighted.mean(x >= lower & x <= upper, weight)
    w <- pmax(w - max((cumsum(sort(w, decreasing = TRUE)) - 1) / seq_len(M)), 0)
  }
  w / width * sum(weight) / n
}
