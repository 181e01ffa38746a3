log_posterior <- log_prior - do.call(rbind, lapply(mu, misfit))
mass <- exp(log_posterior - max(log_posterior))
mass <- mass / sum(mass)
estimate <- c(sum(rowSums(mass) * mu), if (length(sigma)) sum(colSums(mass) * sigma))
shares <- cumsum(rowSums(mass)) - rowSums(mass) / 2
below <- approxfun(mu, shares, yleft = 0, yright = 1)
inverse <- approxfun(shares, mu, ties = mean, rule = 2)
