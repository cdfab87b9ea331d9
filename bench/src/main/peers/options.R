# Rscript options.R FOLDER EXPRESSION: evaluates the expression with the folder's data.csv as d, and prints the sum of the
# magnitudes in the result. Like tessera, it reads only the columns that are named.
args <- commandArgs(trailingOnly = TRUE)
setwd(args[1])
job <- str2lang(args[2])
library(data.table)
setDTthreads(2)

header <- strsplit(readLines("data.csv", 1), ",")[[1]]
named <- intersect(header, strsplit(args[2], "\\W+")[[1]])
d <- fread("data.csv", select = if ("." %in% all.vars(job)) header else named, stringsAsFactors = TRUE)

# fixest is the faster from some thousands of rows on. Below that, loading it takes longer than the fit.
large <- function() nrow(d) > 10000
fit <- function(formula, family = gaussian(), ...) {
  call <- match.call()
  call$data <- quote(d)
  absorbs <- "|" %in% all.names(formula)
  if (!large() && !absorbs) {
    call[[1]] <- quote(glm)
  } else {
    call[[1]] <- if (missing(family)) quote(fixest::feols) else quote(fixest::feglm)
    names(call)[2] <- "fml"
    call$nthreads <- 2
    call$notes <- FALSE
    for (name in intersect(names(call), c("weights", "offset", "subset"))) call[[name]] <- eval(call[[name]], d)
  }
  eval(call, globalenv())
}
errors <- function(model, kind = "iid") {
  if (inherits(model, "fixest")) return(fixest::se(model, vcov = kind, ssc = fixest::ssc(adj = !identical(kind, "iid"))))
  sqrt(diag(
    if (identical(kind, "iid")) vcov(model)
    else if (identical(kind, "hetero")) sandwich::vcovHC(model, "HC1")
    else sandwich::vcovCL(model, kind, type = "HC1", cadjust = FALSE) / (1 - 1 / min(sapply(model.frame(kind, d), uniqueN)))
  ))
}

# The deviances without each term, or with the terms up to each.
deviances <- function(formula, family, sequential) {
  terms <- labels(terms(formula))
  with <- function(k) deviance(eval(bquote(fit(.(reformulate(terms[k], formula[[2]])), .(family)))))
  if (!sequential) with(TRUE)
  vapply(seq_along(terms), function(k) with(if (sequential) 1:k else -k), 0)
}

# Average marginal effects of a logit, with errors by the delta method. Each variable is a term of its own.
margins <- function(formula, model) {
  x <- model.matrix(formula, d)
  beta <- coef(model)
  covariance <- vcov(model)
  eta <- drop(x %*% beta)
  term <- attr(x, "assign")
  vapply(which(term > 0), function(j) {
    own <- which(term == term[j])
    if (length(own) == 1) {
      slope <- dlogis(eta)
      gradient <- beta[j] * crossprod(x, slope * (1 - 2 * plogis(eta))) / nrow(x)
      gradient[j] <- gradient[j] + mean(slope)
    } else {
      base <- eta - drop(x[, own] %*% beta[own])
      gradient <- crossprod(x, dlogis(base + beta[j]) - dlogis(base)) / nrow(x)
      gradient[own] <- 0
      gradient[j] <- mean(dlogis(base + beta[j]))
    }
    estimate <- if (length(own) == 1) beta[j] * mean(slope) else mean(plogis(base + beta[j]) - plogis(base))
    c(estimate, sqrt(drop(crossprod(gradient, covariance %*% gradient))))
  }, c(0, 0))[1, ]
}

diagnostics <- function(model) {
  leverage <- hatvalues(model)
  pearson <- residuals(model, "pearson")
  written(
    fitted = fitted(model), link = predict(model, type = "link"), deviance = residuals(model, "deviance"), pearson = pearson,
    response = residuals(model, "response"), working = residuals(model, "working"),
    cook = (pearson / (1 - leverage))^2 * leverage / length(coef(model)), leverage = leverage
  )
}

# Writes a table, and gives its last column.
written <- function(...) {
  table <- data.table(...)
  fwrite(table, "peer.csv")
  table[[ncol(table)]]
}

# Draws the ROC curve, the calibration and the binned residuals of some probabilities.
plots <- function(y, p) {
  ranked <- y[order(-p)]
  steps <- seq(1, length(y), length.out = 500)
  bins <- data.table(y, p)[, .(y = mean(y), p = mean(p)), by = ceiling(50 * frank(p) / length(p))]
  plot(cumsum(1 - ranked)[steps], cumsum(ranked)[steps], type = "l")
  plot(bins$p, bins$y)
  plot(bins$p, bins$y - bins$p)
}

scores <- function(y, p) {
  events <- as.numeric(sum(y))
  auc <- (sum(frank(p)[y == 1]) - events * (events + 1) / 2) / events / (length(y) - events)
  c(auc, -mean(log(ifelse(y == 1, p, 1 - p))))
}

# The held-out deviance at the best lambda, with each fold solved at the path's values as tessera does.
path <- function(formula, family, alpha, folds) {
  x <- (if (ncol(d) > 100) model.matrix else Matrix::sparse.model.matrix)(formula, d)[, -1]
  y <- d[[all.vars(formula)[1]]]
  min(glmnet::cv.glmnet(x, y, family = family, alpha = alpha, foldid = folds, type.measure = "deviance")$cvm)
}

by_group <- function(key, work) unlist(parallel::mclapply(split(d, by = key), work, mc.cores = 2))

# A model is fitted and saved by the first run that asks for it.
saved <- function(name, model) {
  file <- paste0(name, ".rds")
  if (!file.exists(file)) saveRDS(model, file, compress = FALSE)
  model <- readRDS(file)
  if (inherits(model, c("fixest", "multinom"))) loadNamespace(if (inherits(model, "fixest")) "fixest" else "nnet")
  model
}

cat(sprintf("%.17g\n", sum(abs(eval(job)))))
