below <- cumsum(weight[order(x)])
middle <- mean(sort(x)[c(match(TRUE, below >= n / 2), match(TRUE, below > n / 2))])  # the median
estimate <- c(middle, average(abs(x - middle)))
