# Rscript commands.R COMMAND IN [OUT [PROGRAM...]]: does with data.table what a command of Tessera does.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "sales.R"))
arguments <- commandArgs(trailingOnly = TRUE)
d <- read_csv(arguments[2])
out <- arguments[3]

switch(arguments[1],
  describe = cat(described(d), "\n"),
  convert = fwrite(d, out),
  run = fwrite(d[items > 0, mean(price, na.rm = TRUE), keyby = .(region, shop)], out),
  apply = {
    sorted <- tempfile()
    fwrite(setorder(d, day), sorted)
    fwrite(fread(cmd = paste(c(arguments[-(1:3)], "<", sorted), collapse = " ")), out)
  },
  forecast = {
    thetaf <- suppressMessages(forecast::thetaf)
    means <- parallel::mclapply(split(d$sales, d$shop), mc.cores = 2, function(sales) {
      thetaf(ts(sales, frequency = 7), h = 14, level = 95)$mean
    })
    cat(sum(unlist(means)), "\n")
  }
)
