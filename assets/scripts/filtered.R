filtered <- function(keep) {
  coefficients <- ifelse(parts$d > 0, crossprod(parts$u, b) / parts$d, 0)
  constant <- colSums(parts$v)
  left <- (1 - keep) * constant
  height <- if (baseline && any(keep < 1)) sum(left * coefficients) / sum(left * constant) else 0
  drop(parts$v %*% (keep * coefficients + height * left))
}
times <- function(x) drop(K %*% x)
back <- function(x) drop(crossprod(K, x))
damped <- function(lambda, order) {
  L <- diff(diag(ncol(K)), differences = order)
  qr.coef(qr(rbind(K, lambda * L), LAPACK = TRUE), c(b, numeric(nrow(L))))
}
smoother <- function(rho) {
  inverse <- solve(crossprod(K) + rho * apply(diag(ncol(K)), 2, function(x) spread(gradient(x))))
  function(x) drop(inverse %*% x)
}
