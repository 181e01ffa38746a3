statistic <- c(average(x), average((x - average(x))^2) * n / (n - 1) / 2)
W <- diag(c(2 * prior_mean[2] / n, (5 * n - 3) * (C[2, 2] + prior_mean[2]^2) / (n * (n - 1))))
theta <- statistic - W %*% solve(W + C, statistic - prior_mean, tol = 0)
estimate <- c(theta[1], sqrt(theta[2]))
