# The bin at a bound ends there, and takes in any piece of under half a bin.
first <- floor((lower - origin) / h + 0.5 + 1e-9)
last <- max(first, floor((upper - origin) / h + 0.5 + 1e-9) - 1)
bin <- function(t) pmin(pmax(floor((t - origin) / h + 1e-9), first), last)
edge <- function(j) if (j == first) lower else if (j > last) upper else origin + j * h
height <- function(t) sum(weight[bin(x) == bin(t)]) / (n * (edge(bin(t) + 1) - edge(bin(t))))
estimate <- function(r) sapply(at, function(t) if (r == 0 && t >= lower && t <= upper) height(t) else NA)
