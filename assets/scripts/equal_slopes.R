# This takes the covariance from estimated densities, and the app from a bootstrap, so the two p-values differ a little.
slopes <- Z[, -1, drop = FALSE]
try(print(anova(quantreg::rq(y ~ slopes, tau = taus, weights = weight))))
