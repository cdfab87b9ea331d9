# Fits a Poisson regression to each shop on two cores. Prints the seconds, reading aside, and the sum of the deviances.
arguments <- commandArgs(trailingOnly = TRUE)
sales <- data.table::fread(arguments[1], data.table = FALSE, stringsAsFactors = TRUE, nThread = 2)
formula <- as.formula(arguments[2])

seconds <- system.time({
  fits <- parallel::mclapply(split(sales, sales$shop), mc.cores = 2, function(shop) {
    fit <- summary(glm(formula, poisson, shop))
    list(coefficients = fit$coefficients, deviance = fit$deviance)
  })
})[["elapsed"]]
cat(sprintf("%.4f %.17g\n", seconds, sum(vapply(fits, function(fit) fit$deviance, 0))))
