w <- numeric(M)
residual <- b
direction <- descent <- back(residual)
for (step in seq_len(steps)) {
  moved <- times(direction)
  earlier <- sum(descent^2)
  w <- w + earlier / sum(moved^2) * direction
  residual <- residual - earlier / sum(moved^2) * moved
  descent <- back(residual)
  direction <- descent + sum(descent^2) / earlier * direction
}
