# Each tie is spread evenly over its rounding step, on at most 1,000 points.
tied <- unique(x)
count <- c(rowsum(weight, match(x, tied)))
pieces <- pmin(ceiling(count), 1000)
from <- pmax(tied - step / 2, lower)
to <- pmin(tied + step / 2, upper)
values <- rep(from, pieces) + rep((to - from) / pieces, pieces) * (sequence(pieces) - 0.5)
each <- rep(count / pieces, pieces)
