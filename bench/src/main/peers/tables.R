# Rscript tables.R CALLS.tsv: times data.table expressions.
# Each line starts with a folder, a name and an expression. For each, this prints the seconds and the checksum of TableInputs.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "sales.R"))

checksum <- function(result) {
  if (is.function(result)) return(checksum(result()))
  if (is.factor(result)) return(nlevels(result) + as.integer(result[1]))
  if (is.null(dim(result))) return(result)
  weights <- 1 + (seq_len(nrow(result)) - 1) %% 7
  sum(vapply(as.data.table(result), FUN.VALUE = 0, function(column) {
    sizes <- if (is.character(column)) nchar(column, keepNA = TRUE) else abs(as.numeric(column))
    log1p(sum(weights * sizes, na.rm = TRUE))
  }))
}

coded <- function(text) {
  levels <- sort(unique(text), method = "radix")
  structure(chmatch(text, levels), levels = levels, class = "factor")
}

read <- function(extension) read_csv(file.path(folder, paste0("data.", extension)))

write <- function(extension) {
  path <- file.path(folder, paste0("theirs.", extension))
  fwrite(d, path)
  function() read_csv(path)
}

batch <- function(call, repeats) {
  start <- Sys.time()
  for (k in seq_len(repeats)) eval(call, globalenv())
  as.numeric(Sys.time()) - as.numeric(start)
}

folder <- ""
for (fields in strsplit(readLines(commandArgs(trailingOnly = TRUE)[1]), "\t")) {
  if (fields[1] != folder) {
    folder <- fields[1]
    d <- read("csv")
    delayedAssign("m", as.matrix(d))
    delayedAssign("sorted", list(shop = setkey(copy(d), shop), user = setkey(copy(d), user)))
  }
  delayedAssign("work", copy(d))
  call <- str2lang(fields[3])
  sum <- checksum(eval(call))
  repeats <- 1
  while ((first <- batch(call, repeats)) < 0.01) repeats <- 2 * repeats
  cat(sprintf("%.9g\t%.17g\n", median(c(first, batch(call, repeats), batch(call, repeats))) / repeats, as.numeric(sum)))
}
