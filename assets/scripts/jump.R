# The test of rddensity::rddensity(values, cutoff, h = width): a cubic on each side, with jackknife errors.
limit <- function(is_on_side) {
  rows <- which(is_on_side & abs(values - cutoff) < width)
  rows <- rows[order(values[rows], decreasing = TRUE)]
  u <- (values[rows] - cutoff) / width
  powers <- outer(u, 0:3, "^")
  weighted <- powers * each[rows] * (1 - abs(u))
  terms <- cumsum(solve(crossprod(weighted, powers), t(weighted))[2, ] / width)[findInterval(-u, -u)]
  c(sum(each[rows] * terms) / n, sum(each[rows] * terms^2) / n^2)
}
left <- limit(values < cutoff)
right <- limit(values >= cutoff)
z <- (right[1] - left[1]) / sqrt(left[2] + right[2])
jump <- print(c(z = z, p = 2 * pnorm(-abs(z))))
