# Prints `name value` for each R peer that is installed: milliseconds, or effective draws a second.
read <- function(name) scan(file.path(commandArgs(TRUE)[1], paste0(name, ".txt")), quiet = TRUE)
has <- function(...) all(vapply(c(...), requireNamespace, TRUE, quietly = TRUE))
say <- function(name, once) cat(name, median(replicate(3, once())), "\n")

if (has("ks")) {
  normal <- read("normal")
  say("ks", function() 1000 * system.time(ks::kdde(normal, h = 0.1, gridsize = 512))[["elapsed"]])
}

rate <- function(seconds, draws) min(apply(as.matrix(draws), 2, posterior::ess_bulk)) / seconds[["elapsed"]]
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
    seconds <- system.time(draws <- MCMCpack::MCMCquantreg(y ~ x, tau = 0.75, burnin = 1000, mcmc = 10000, B0 = 0.01))
    rate(seconds, draws)
  })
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
