# The regression of lpdensity::lpdensity(values, at, h, p = p, v = r + 1, kernel = shape, regularize = FALSE).
distribution <- cumsum(each[order(values)])[findInterval(values, sort(values))] / n
estimate <- function(r) mapply(function(t, h) {
  u <- (values - t) / h
  nearness <- (abs(u) <= 1 & (values < cutoff) == (t < cutoff)) * switch(shape, triangular = 1 - abs(u), epanechnikov = 1 - u^2, uniform = 1)
  if (is.na(h) || !any(nearness > 0)) return(NA)
  unname(lm.wfit(outer(u, 0:p, "^"), distribution, each * nearness)$coefficients[r + 2]) * factorial(r + 1) / h^(r + 1)
}, at, h)
