# Predictors far from 0, such as timestamps, would look collinear with the intercept, so they are standardised.
centre <- c(0, colMeans(X)[-1])
spread <- c(1, apply(X, 2, sd)[-1])
Z <- scale(X, centre, spread)
unstandardised <- function(b) b / spread - c(sum(b * centre / spread), numeric(length(b) - 1))
coefficients <- function(values) setNames(values, paste0("b", seq_along(values) - 1))
