# quantreg takes a weighted row for one observation, so a row with a count is repeated.
rows <- if (has_counts) rep(seq_along(y), weight) else seq_along(y)
each <- if (has_counts) rep(1, length(rows)) else weight
response <- y[rows]
