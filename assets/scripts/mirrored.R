# The signal is mirrored half a cell beyond each end. The singular vectors are then cosine waves.
wrapped <- c(tapply(smear, offset %% (2 * M), sum)) / sum(smear)
K <- matrix(wrapped[abs(outer(1:M, 1:M, "-")) + 1] + wrapped[outer(1:M, 1:M, "+")], M)
waves <- cos(pi * outer(1:M - 0.5, 1:M - 1) / M)
waves <- sweep(waves, 2, sqrt(colSums(waves^2)), "/")
parts <- list(u = waves, d = abs(colSums(waves * (K %*% waves))), v = waves)
