predicted <- design(settings) %*% do.call(cbind, results)
rownames(predicted) <- rownames(settings)
# Each estimator's quantiles are sorted, in case they cross.
for (fan in if (rearrange) split(seq_along(results), sub("@.*", "", names(results))))
  for (setting in 1:2) predicted[setting, fan] <- sort(predicted[setting, fan], na.last = TRUE)
print(t(predicted))
