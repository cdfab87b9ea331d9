# Forecasts each shop's next 14 days with the forecast package (Debian: r-cran-forecast):
#   ./tessera apply sales.csv --by shop --out forecast.csv -- Rscript examples/forecast/ets.R
horizon <- 14
sales <- read.csv(file("stdin"), colClasses = c(shop = "character", date = "Date"))

forecast_shop <- function(rows) {
  fit <- forecast::ets(ts(rows$customers, frequency = 7))
  data.frame(
    shop = rows$shop[1],
    date = max(rows$date) + seq_len(horizon),
    forecast = as.numeric(forecast::forecast(fit, h = horizon, PI = FALSE)$mean)
  )
}

# The shops arrive whole and in key order. Keeping that order makes the output the same on any number of ranks.
shops <- split(sales, factor(sales$shop, levels = unique(sales$shop)))
write.csv(do.call(rbind, lapply(shops, forecast_shop)), stdout(), row.names = FALSE)
