# Prints the milliseconds that ks takes for its plug-in matrix, by the number of rows.
read <- function(name) scan(file.path(commandArgs(TRUE)[1], paste0(name, ".txt")), quiet = TRUE)
pairs <- cbind(read("x"), read("y"))
for (n in c(300, 20000)) cat(n, 1000 * median(replicate(5, system.time(ks::Hpi(pairs[1:n, ]))[["elapsed"]])), "\n")
