# What tables.R and commands.R share.
library(data.table)
setDTthreads(2)
options(datatable.showProgress = FALSE, datatable.auto.index = FALSE)

read_csv <- function(path) {
  if (endsWith(path, ".gz")) fread(cmd = paste("gzip -dc", shQuote(path)), na.strings = "") else fread(path, na.strings = "")
}

# Finds each column's range or first levels, and returns the number of missing values and levels in all.
described <- function(d) {
  sum(vapply(d, FUN.VALUE = 0, function(column) {
    if (!is.character(column)) {
      range(column, na.rm = TRUE)
      return(sum(is.na(column)))
    }
    levels <- sort(unique(column), method = "radix")
    sum(is.na(column)) + length(levels)
  }))
}
