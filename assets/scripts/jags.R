starts <- replicate(chain_count, simplify = FALSE,
  c(start(), .RNG.name = "base::Mersenne-Twister", .RNG.seed = sample.int(1e9, 1)))
sampler <- rjags::jags.model(textConnection(model), model_data, starts, chain_count, quiet = TRUE)
update(sampler, warmup, progress.bar = "none")
chains <- rjags::coda.samples(sampler, monitored, kept, progress.bar = "none")
draws <- as.matrix(chains)
# coda takes a small spread for none, so the draws are standardised for it.
standard <- coda::mcmc.list(lapply(chains, function(chain) coda::mcmc(scale(chain, colMeans(draws), apply(draws, 2, sd)))))
rhat <- if (chain_count > 1) coda::gelman.diag(standard, autoburnin = FALSE, multivariate = FALSE)$psrf[, 1] else NA
ess <- coda::effectiveSize(standard)
print(cbind(mean = colMeans(draws), sd = apply(draws, 2, sd), rhat, ess))
if (any(rhat > 1.01, ess < 400, na.rm = TRUE)) warning("The chains have not converged. Raise `kept` and `warmup`.")
