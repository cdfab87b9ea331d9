# Writes the r-*.csv files beside it.
table <- data.frame(
  x = c(1.234, -0.5, NA, 1e-20),
  n = c(1L, NA, 100000L, 4L),
  ok = c(TRUE, FALSE, NA, TRUE),
  town = c("Zürich", "say \"hi\", then; go", NA, "two\nlines"),
  day = as.Date(c("2024-02-29", NA, "1969-12-31", "2000-01-01")),
  at = as.POSIXct(c("2024-02-29 12:00:01", "1970-01-01 00:00:00", NA, "1999-12-31 23:59:59"), tz = "UTC")
)
write.csv(table, "r-write-csv.csv")
write.csv2(table, "r-write-csv2.csv")
write.table(table, "r-write-table.csv", sep = "\t")
data.table::fwrite(table, "r-fwrite.csv", bom = TRUE, eol = "\r\n")
