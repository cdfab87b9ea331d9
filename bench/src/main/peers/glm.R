# Rscript glm.R FILE.csv: a logistic fit of y on all other columns. Prints its seconds, then the coefficients.
data <- data.table::fread(commandArgs(trailingOnly = TRUE)[1], nThread = 2)
seconds <- system.time(table <- coef(summary(glm(y ~ ., binomial, data))))[["elapsed"]]
cat(seconds, sprintf("%.17g", table[, "Estimate"]), "\n")
