H <- outer(h[1:2], h[1:2]) * matrix(c(1, h[3], h[3], 1), 2)  # compare ks::Hpi(pairs) and ks::Hns(pairs)
each <- weight / mean(weight)
results$joint <- ks::kde(pairs, H = H, eval.points = at, binned = FALSE, w = each)$estimate
gradient <- ks::kdde(pairs, H = H, deriv.order = 1, eval.points = at, binned = FALSE, w = each)$estimate
results$joint.dx <- matrix(gradient, ncol = 2)[, 1]
results$joint.dy <- matrix(gradient, ncol = 2)[, 2]
print(results)
plot(ks::kde(pairs, H = H, w = each), cont = c(25, 50, 75, 95), drawpoints = TRUE, cex = 0.3)
