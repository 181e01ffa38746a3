g <- w <- numeric(M)
for (i in seq_len(steps)) {
  g <- g + b - cumsum(w)
  z <- diff(c(0, g))
  w <- alpha * sign(z) * pmax(abs(z) - threshold, 0)
}
