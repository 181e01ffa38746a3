# Prints `name value` for each R peer that is installed: milliseconds, or effective draws a second.
read <- function(name) scan(file.path(commandArgs(TRUE)[1], paste0(name, ".txt")), quiet = TRUE)
has <- function(...) all(vapply(c(...), requireNamespace, TRUE, quietly = TRUE))
say <- function(name, once, rounds = 3) cat(name, median(replicate(rounds, once()), na.rm = TRUE), "\n")
# The mean of several, since the clock counts whole milliseconds.
timed <- function(work, times = 1) function() 1000 * system.time(for (i in 1:times) work())[["elapsed"]] / times

if (has("ks")) {
  normal <- read("normal")
  say("ks", timed(function() ks::kdde(normal, h = 0.1, gridsize = 512)), 9)
}

if (has("logspline")) {
  few <- read("normal")[1:1000]
  say("logspline-Normal", timed(function() logspline::logspline(few), 10), 9)
  say("logspline-Log-normal", timed(function() logspline::logspline(exp(few)), 10), 9)
}

if (has("quantreg")) {
  design <- cbind(1, read("x"))
  response <- read("y")
  say("quantreg", timed(function() suppressWarnings(quantreg::rq.fit(design, response, tau = 0.75, method = "pfn")), 3), 9)
}

# MCMCpack's draws are NaN for some seeds, and such a run is left out.
rate <- function(seconds, draws) {
  if (anyNA(as.matrix(draws))) NA else min(apply(as.matrix(draws), 2, posterior::ess_bulk)) / seconds[["elapsed"]]
}
ones <- "model {
  for (i in 1:length(y)) {
    r[i] <- y[i] - b[1] - b[2] * x[i]
    one[i] ~ dbern(0.1875 * exp(-r[i] * (0.75 - step(-r[i]))))
  }
  for (j in 1:2) { b[j] ~ dnorm(0, 0.01) }
}"

for (n in c(75, 2000)) {
  x <- read("x")[1:n]
  y <- read("y")[1:n]
  if (has("MCMCpack", "posterior")) say(paste0("MCMCpack-", n), function() {
    seconds <- system.time(draws <- MCMCpack::MCMCquantreg(y ~ x, tau = 0.75, burnin = 1000, mcmc = 10000, B0 = 0.01, seed = sample(1e6, 1)))
    rate(seconds, draws)
  }, 5)
  # Shorter at the larger size, where JAGS is slow.
  kept <- if (n > 100) 2000 else 10000
  if (has("rjags", "posterior")) say(paste0("JAGS-", n), function() {
    model <- rjags::jags.model(textConnection(ones), list(x = x, y = y, one = rep(1, n)), list(b = c(1, 2)), n.adapt = 0, quiet = TRUE)
    seconds <- system.time({
      rjags::adapt(model, kept / 10, end.adaptation = TRUE, progress.bar = "none")
      draws <- rjags::coda.samples(model, "b", kept, progress.bar = "none")
    })
    rate(seconds, draws)
  })
}
