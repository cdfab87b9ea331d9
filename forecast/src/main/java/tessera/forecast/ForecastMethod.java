package tessera.forecast;

/** How a series is forecast. Each method chooses its own form and estimates its own parameters. */
public enum ForecastMethod {
    /** The mean of {@link #ETS}, {@link #ARIMA} and {@link #THETA}, without any that fits far worse than another. It sets outliers aside. */
    AUTO,
    /** Exponential smoothing, with its kinds of error, trend and season chosen by AICc. */
    ETS,
    /** Seasonal ARIMA, with its differences chosen by tests and its orders by AICc. */
    ARIMA,
    /** Simple exponential smoothing with half the linear trend, after seasonal adjustment. */
    THETA,
    /** The season by STL, and exponential smoothing of the rest. */
    STL
}
