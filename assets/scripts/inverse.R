width <- (upper - lower) / M
centres <- lower + (seq_len(M) - 0.5) * width
position <- (x - lower) / width
observed <- sapply(seq_len(M), function(j) mean(position > -1e-9 & position <= j + 1e-9)) + noise
parts <- svd(lower.tri(diag(M), diag = TRUE) * 1)
filtered <- function(keep) drop(parts$v %*% (keep * crossprod(parts$u, observed) / parts$d))
as_density <- function(w) {
  if (!project) return(w / width)
  w <- w / mean(x >= lower & x <= upper)
  pmax(w - max((cumsum(sort(w, decreasing = TRUE)) - 1) / seq_len(M)), 0) / width
}
