# Prints the effective draws a second of MCMCpack's logistic regression, with the warm-up in the time.
read <- function(name) scan(file.path(commandArgs(TRUE)[1], paste0(name, ".txt")), quiet = TRUE)
x <- read("x")
y <- read("y")
rate <- function(seed) {
  seconds <- system.time(draws <- MCMCpack::MCMClogit(y ~ x, burnin = 1000, mcmc = 10000, seed = seed))
  min(apply(as.matrix(draws), 2, posterior::ess_bulk)) / seconds[["elapsed"]]
}
cat("MCMClogit", median(sapply(1:9, rate)), "\n")
