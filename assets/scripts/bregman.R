z <- ahead <- numeric(ncol(K))
for (i in seq_len(steps) - 1) {
  w <- sign(ahead) * pmax(abs(ahead) - threshold, 0)
  z_next <- ahead + drop(crossprod(K, b - K %*% w)) / parts$d[1]^2
  ahead <- z_next + i / (i + 3) * (z_next - z)
  z <- z_next
}
