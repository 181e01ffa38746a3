# The splines that the app fitted. Each is a log density on its own map of x, and fades out past its span.
of_part <- function(part, t) {
  if (t < part$support[1] || t > part$support[2]) return(0)
  u <- (eval(part$map) - part$span[1]) / diff(part$span)
  end <- min(max(u, 0), 1)
  g <- splines::splineDesign(-4:60 / 56, rep(end, 3), ord = 5, derivs = 0:2) %*% part$beta
  log_density <- g[1] + min(0, g[2] * (u - end) + g[3] * (u - end)^2 / 2) - 20 * ((u - end) / 0.4)^4
  part$share * exp(log_density) * eval(D(part$map, "t")) / diff(part$span)
}
spline_density <- function(t) sum(sapply(parts, of_part, t))
# Derivatives by central differences.
estimate <- function(r, h = IQR(x) / 500) sapply(at, function(t) {
  if (t < lower || t > upper) NA else sum(choose(r, 0:r) * (-1)^(0:r) * sapply(t + (r / 2 - 0:r) * h, spline_density)) / h^r
})
