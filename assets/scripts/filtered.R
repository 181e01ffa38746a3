filtered <- function(keep) {
  coefficients <- ifelse(parts$d > 0, crossprod(parts$u, b) / parts$d, 0)
  constant <- colSums(parts$v)
  left <- (1 - keep) * constant
  height <- if (baseline && any(keep < 1)) sum(left * coefficients) / sum(left * constant) else 0
  drop(parts$v %*% (keep * coefficients + height * left))
}
