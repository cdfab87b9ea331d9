package tessera.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tessera.forecast.Backtest;
import tessera.forecast.Forecasts;
import tessera.forecast.SeriesChart;
import tessera.glm.text.Digits;
import tessera.io.OutputFile;

/**
 * Forecasts as one web page: the backtest's scores, and a plot for each of the first series. The page has no script and
 * nothing to fetch, and its size does not depend on the number of series. All methods are collective.
 */
public final class ForecastReport {
    private static final int MOST_SERIES = 24;
    private static final int LONGEST_LIST = 400;

    private ForecastReport() {}

    /** Writes the page, which appears whole or not at all. */
    public static void write(Forecasts forecasts, Path path) {
        String page = html(forecasts);
        OutputFile.writeOnRoot(forecasts.communicator(), path, out -> out.write(page.getBytes(UTF_8)));
    }

    /** The page as text, on every rank. */
    public static String html(Forecasts forecasts) {
        String level = BigDecimal.valueOf(forecasts.forecaster().level())
                        .movePointRight(2)
                        .toPlainString() + "%";
        List<SeriesChart> charts = forecasts.charts(MOST_SERIES);
        var facts = new LinkedHashMap<String, String>();
        facts.put("Title", "Forecast of " + forecasts.value());
        facts.put("Series", Digits.count(forecasts.count()) + " in all, " + charts.size() + " drawn");
        facts.put("Method", forecasts.forecaster().method().name().toLowerCase(Locale.ROOT));
        facts.put("Band", "the " + level + " prediction interval");
        Optional<String> alarm = forecasts.failures().stream()
                .findFirst()
                .map(first -> Digits.count(forecasts.failures().size()) + " series failed. The first is " + first);
        var tables = new LinkedHashMap<String, List<List<String>>>();
        forecasts.backtest().ifPresent(scores -> tables.put("Backtest", table(scores, level)));
        List<Html> figures =
                charts.stream().map(chart -> figure(chart, forecasts.value())).toList();
        return ModelPage.of(facts, alarm, forecasts.notes(), tables, figures);
    }

    private static List<List<String>> table(Backtest scores, String level) {
        return List.of(
                List.of(
                        Digits.count(scores.origins()) + " forecasts from earlier origins",
                        "MASE",
                        "Within the " + level + " interval"),
                List.of("This method", Digits.fixed(scores.mase(), 3), percent(scores.coverage())),
                List.of("Seasonal naive", Digits.fixed(scores.naiveMase(), 3), percent(scores.naiveCoverage())));
    }

    private static Html figure(SeriesChart chart, String value) {
        Backtest scores = chart.backtest();
        String caption = chart.forecast().model()
                + "."
                + (scores.origins() == 0
                        ? ""
                        : " MASE " + Digits.fixed(scores.mase(), 2) + ", against the seasonal naive forecast's "
                                + Digits.fixed(scores.naiveMase(), 2) + ".")
                + (chart.outliers().isEmpty()
                        ? ""
                        : " Set aside: " + Svg.shorten(String.join("; ", chart.outliers()), LONGEST_LIST) + ".");
        return new ForecastPlot(chart).figure(chart.key().isEmpty() ? value : chart.key(), caption, value);
    }

    private static String percent(double share) {
        return Digits.fixed(100 * share, 1) + "%";
    }
}
