# This takes the covariance from estimated densities, and the app from a bootstrap, so the two p-values differ a little.
# quantreg takes a weighted row for one observation, so a row with a count is repeated.
rows <- if (has_counts) rep(seq_along(y), weight) else seq_along(y)
each <- if (has_counts) rep(1, length(rows)) else weight
response <- y[rows]
slopes <- Z[rows, -1, drop = FALSE]
try(print(anova(quantreg::rq(response ~ slopes, tau = taus, weights = each))))
