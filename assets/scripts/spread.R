# Each tie is spread evenly over its rounding step.
from <- pmax(x - step / 2, lower)
to <- pmin(x + step / 2, upper)
values <- from + (to - from) * ave(x, match(x, x), FUN = function(tied) (seq_along(tied) - 0.5) / length(tied))
