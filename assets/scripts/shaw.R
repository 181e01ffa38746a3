local({
  angle <- pi * ((seq_len(M) - 0.5) / M - 0.5)
  u <- pi * outer(sin(angle), sin(angle), "+")
  pi / M * (outer(cos(angle), cos(angle), "+") * ifelse(u == 0, 1, sin(u) / u))^2
})
