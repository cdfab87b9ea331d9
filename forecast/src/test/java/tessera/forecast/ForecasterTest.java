package tessera.forecast;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tessera.comm.TesseraException;

/** One series at a time, as an array. */
class ForecasterTest {
    static final double[] WEEK = {80, 85, 90, 100, 125, 160, 60};

    private final SplittableRandom random = new SplittableRandom(1);

    private static double[] series(int length, IntToDoubleFunction value) {
        return IntStream.range(0, length).mapToDouble(value).toArray();
    }

    private static Forecaster weekly(ForecastMethod method) {
        return Forecaster.of(14).withPeriod(7).withMethod(method);
    }

    @ParameterizedTest
    @EnumSource
    void gapsNeverShiftTheSeason(ForecastMethod method) {
        double[] values = series(
                150,
                t -> t < 2 || t > 146 || (t > 60 && t < 71) || random.nextInt(8) == 0
                        ? Double.NaN
                        : WEEK[t % 7] + random.nextGaussian());
        assertArrayEquals(
                series(14, h -> WEEK[(150 + h) % 7]),
                weekly(method).forecast(values).mean(),
                2);
    }

    @ParameterizedTest
    @EnumSource
    void closedDaysAreZeroOrUnknown(ForecastMethod method) {
        double[] values =
                series(70, t -> t % 7 == 6 ? 0 : t % 7 == 2 ? Double.NaN : WEEK[t % 7] + random.nextGaussian());
        Forecast forecast = weekly(method).forecast(values);
        assertArrayEquals(series(14, h -> h % 7 == 6 ? 0 : h % 7 == 2 ? Double.NaN : WEEK[h % 7]), forecast.mean(), 2);
        assertEquals(0, forecast.high()[6]);
    }

    @ParameterizedTest
    @EnumSource
    void theUnitDoesNotMatter(ForecastMethod method) {
        double[] values = series(50, t -> WEEK[t % 7] + t + 3 * random.nextGaussian());
        Forecast plain = weekly(method).forecast(values);
        for (double unit : new double[] {1e-300, 1e300}) {
            Forecast scaled = weekly(method).forecast(series(50, t -> unit * values[t]));
            assertEquals(plain.model(), scaled.model());
            assertArrayEquals(plain.high(), series(14, h -> scaled.high()[h] / unit), 1e-3);
        }
        Forecast raised = weekly(method).forecast(series(50, t -> 1e10 + values[t]));
        assertArrayEquals(series(14, h -> WEEK[(50 + h) % 7] + 50 + h), series(14, h -> raised.mean()[h] - 1e10), 12);
    }

    @ParameterizedTest
    @EnumSource
    void anySeriesGetsOrderedFiniteLimitsAndKeepsItsSign(ForecastMethod method) {
        for (int k = 0; k < 150; k++) {
            int kind = k % 5;
            double gaps = k % 3 * 0.35;
            double[] values = series(
                    2 + k / 3,
                    t -> t > 1 && random.nextDouble() < gaps
                            ? Double.NaN
                            : switch (kind) {
                                case 0 -> random.nextInt(6) == 0 ? random.nextInt(9) : 0;
                                case 1 -> Math.max(0, 30 - t + random.nextGaussian());
                                case 2 -> Math.exp(5 * random.nextGaussian());
                                case 3 -> t % 4 + t / 9;
                                default -> Math.pow(0.5, t);
                            });
            Forecast forecast =
                    Forecaster.of(9).withPeriod(1 + k % 7).withMethod(method).forecast(values);
            for (int h = 0; h < 9; h++) {
                double mean = forecast.mean()[h];
                assertTrue(
                        (gaps > 0 && Double.isNaN(mean))
                                || (0 <= forecast.low()[h]
                                        && forecast.low()[h] <= mean
                                        && mean <= forecast.high()[h]
                                        && Double.isFinite(forecast.high()[h])),
                        k + ": " + forecast.model() + " of " + Arrays.toString(values));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AUTO", "ETS", "ARIMA"})
    void exactPatternsContinue(ForecastMethod method) {
        Forecaster forecaster = weekly(method);
        assertArrayEquals(
                series(14, h -> -0.1 * (40 + h)),
                forecaster.forecast(series(40, t -> -0.1 * t)).low(),
                1e-6);
        assertArrayEquals(
                series(14, h -> WEEK[h % 7]),
                forecaster.forecast(series(21, t -> WEEK[t % 7])).high(),
                1e-6);
    }

    @Test
    void shortAndConstantSeriesRepeatTheirLastValue() {
        Forecaster two = Forecaster.of(2).withPeriod(7);
        Forecast single = two.forecast(new double[] {5});
        assertArrayEquals(new double[] {5, 5}, single.mean());
        assertArrayEquals(new double[] {Double.NaN, Double.NaN}, single.high());
        // A random walk with one change of 2, and the t quantile for one degree of freedom.
        assertArrayEquals(
                new double[] {7 + 2 * 12.7062, 7 + 2 * 12.7062 * Math.sqrt(2)},
                two.forecast(new double[] {5, 7}).high(),
                1e-3);
        assertArrayEquals(
                new double[] {-3, -3}, two.forecast(series(30, _ -> -3)).low());
        assertArrayEquals(new double[] {0, 0}, two.forecast(new double[30]).high());
        assertThrows(TesseraException.class, () -> two.forecast(new double[] {Double.NaN}));
    }

    @ParameterizedTest
    @CsvSource({"100000, 0", "100000, 40", "100000, 82", "100000, 83", "-9999, 70", "100000, 20 21 60"})
    void grossOutliersAreSetAside(double outlier, String places) {
        double[] values = series(84, t -> WEEK[t % 7] + random.nextGaussian());
        int[] spoiled = Stream.of(places.split(" ")).mapToInt(Integer::parseInt).toArray();
        IntStream.of(spoiled).forEach(t -> values[t] = outlier);
        assertArrayEquals(spoiled, weekly(ForecastMethod.AUTO).outliers(values));
        assertArrayEquals(
                series(14, h -> WEEK[h % 7]),
                weekly(ForecastMethod.AUTO).forecast(values).high(),
                4);
        assertEquals(0, weekly(ForecastMethod.ETS).outliers(values).length);
    }

    @Test
    void outliersStandOutFromConstantsAndFromRareDemand() {
        Forecaster one = Forecaster.of(1);
        assertEquals(100, one.forecast(series(30, t -> t == 9 ? 1e5 : 100)).mean()[0]);
        assertArrayEquals(new int[] {50}, one.outliers(series(200, t -> t == 50 ? 1e5 : t % 13 == 0 ? 1 + t % 4 : 0)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shift", "late shift", "last value", "growing peak", "payday", "rare demand", "one sale"})
    void realPatternsAreNoOutliers(String pattern) {
        double[] values = series(120, t -> switch (pattern) {
            case "shift" -> (t < 60 ? 100 : 5000) + random.nextGaussian();
            case "late shift" -> (t < 118 ? 100 : 5000) + random.nextGaussian();
            case "last value" -> (t < 119 ? 100 : 300) + random.nextGaussian();
            case "growing peak" -> (t % 52 == 30 ? 1000 + 10 * t : 100) + random.nextGaussian();
            case "payday" -> (t % 30 == 5 ? 1000 : 100) + random.nextGaussian();
            case "rare demand" -> random.nextInt(15) == 0 ? 1 + random.nextInt(20) : 0;
            default -> t == 70 ? 5 : 0;
        });
        assertArrayEquals(new int[0], Forecaster.of(1).withPeriod(52).outliers(values));
    }

    @Test
    void intermittentDemandIsForecastByItsRate() {
        double[] values = series(300, _ -> random.nextInt(10) == 0 ? 5 : 0);
        assertEquals(
                0.5,
                Arrays.stream(weekly(ForecastMethod.AUTO).forecast(values).mean())
                        .average()
                        .orElseThrow(),
                0.25);
    }

    @ParameterizedTest
    @EnumSource
    void longPeriodsAreFollowed(ForecastMethod method) {
        IntToDoubleFunction truth = t -> 100 + 20 * Math.sin(2 * Math.PI * t / 52) + (t % 52 == 5 ? 40 : 0);
        double[] values = series(208, t -> t % 17 == 3 ? Double.NaN : truth.applyAsDouble(t) + random.nextGaussian());
        assertArrayEquals(
                series(30, truth),
                Forecaster.of(30)
                        .withPeriod(52)
                        .withMethod(method)
                        .forecast(values)
                        .mean(),
                3);
    }

    /** The level moves by α of each error, and the rest of the error decays by φ. Theta and STL have no form for that decay. */
    @ParameterizedTest
    @CsvSource({
        "AUTO, 0, 0",
        "AUTO, 0.3, 0",
        "AUTO, 0, 0.6",
        "ETS, 0.3, 0",
        "ARIMA, 0.3, 0",
        "ARIMA, 0, 0.6",
        "THETA, 0.3, 0",
        "STL, 0.3, 0"
    })
    void intervalsCoverWhatTheyClaim(ForecastMethod method, double alpha, double phi) {
        int length = 160;
        int count = 120;
        int covered = 0;
        for (int k = 0; k < count; k++) {
            var values = new double[length + 14];
            double level = 500;
            double noise = 0;
            for (int t = 0; t < values.length; t++) {
                noise = phi * noise + 5 * random.nextGaussian();
                values[t] = level + WEEK[t % 7] + noise;
                level += alpha * noise;
            }
            Forecast forecast = weekly(method).forecast(Arrays.copyOf(values, length));
            for (int h = 0; h < 14; h++) {
                covered += forecast.low()[h] <= values[length + h] && values[length + h] <= forecast.high()[h] ? 1 : 0;
            }
        }
        assertEquals(0.95, covered / (14.0 * count), 0.03);
    }

    @Test
    void aBacktestScoresOriginsOneHorizonApart() {
        // Origin 2: the scale is 2, and the naive errors are 1 and 97. Origin 4: the scale is 33, and they are 1 and 5.
        Backtest scores = Forecaster.of(2).withBacktest(5).backtest(new double[] {1, 3, 4, 100, 99, 105});
        assertEquals(2, scores.origins());
        assertEquals((49.0 / 2 + 3.0 / 33) / 2, scores.naiveMase(), 1e-12);
        assertEquals(scores.naiveMase(), scores.mase());
        assertEquals(0.75, scores.coverage());
    }
}
