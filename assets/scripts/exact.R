deviation <- sapply(mu, function(m) sum(weight * abs(x - m)))
log_posterior <- log_prior - outer(deviation, sigma, function(a, s) n * log(s) + a / s)
mass <- exp(log_posterior - max(log_posterior))
estimate <- c(sum(rowSums(mass) * mu), sum(colSums(mass) * sigma)) / sum(mass)
