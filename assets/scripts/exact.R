deviation <- sapply(mu, function(m) sum(abs(x - m)))
log_posterior <- log_prior - outer(deviation, sigma, function(a, s) n * log(s) + a / s)
weight <- exp(log_posterior - max(log_posterior))
estimate <- c(sum(rowSums(weight) * mu), sum(colSums(weight) * sigma)) / sum(weight)
