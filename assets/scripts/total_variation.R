# The unknowns lie in rows of `across`, and the gradient has a column for each direction.
right <- ifelse(seq_len(M) %% across == 0, seq_len(M), seq_len(M) + 1)
below <- ifelse(seq_len(M) + across > M, seq_len(M), seq_len(M) + across)
gradient <- function(x) cbind(x[right] - x, x[below] - x)
spread <- function(g) c(0, g[-M, 1]) - g[, 1] + c(numeric(across), g[, 2])[seq_len(M)] - g[, 2]
fit <- smoother(rho)
from_data <- back(b)
shrunk <- missed <- matrix(0, M, 2)
for (step in seq_len(if (M > 5000) 200 else 3000)) {
  w <- fit(from_data + rho * spread(shrunk - missed))
  sums <- gradient(w) + missed
  shrunk <- sums * pmax(0, 1 - lambda / rho / sqrt(rowSums(sums^2)))
  missed <- sums - shrunk
}
