# Reads a CSV file on two threads, and prints the sum of its last column and the seconds that fread took.
library(data.table)
file <- commandArgs(trailingOnly = TRUE)[1]
seconds <- system.time(table <- fread(file, nThread = 2, showProgress = FALSE))[["elapsed"]]
cat(sprintf("%.17g %.4f\n", sum(table[[ncol(table)]]), seconds))
