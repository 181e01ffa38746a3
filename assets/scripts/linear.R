statistic <- c(average(x), average((x - average(x))^2) * n / (n - 1) / variance_factor)
W <- diag(c(variance_factor * prior_mean[2], (kurtosis - (n - 3) / (n - 1)) * (C[2, 2] + prior_mean[2]^2)) / n)
theta <- statistic - W %*% solve(W + C, statistic - prior_mean, tol = 0)
estimate <- c(theta[1], sqrt(theta[2]))
