# The mean of the sorted values from one rank to the next. Without weights this is quantile(x, p).
covered <- diff(c(0, pmin(pmax(cumsum(weight[order(x)]) - rank, 0), 1)))
print(c(quantile = sum(covered * sort(x))))
