# This takes the covariance from estimated densities, as the app does unless its errors come from the bootstrap.
slopes <- Z[rows, -1, drop = FALSE]
try(print(anova(quantreg::rq(response ~ slopes, tau = taus, weights = each))))
