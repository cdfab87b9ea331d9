package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static tessera.dmat.Cases.INF;
import static tessera.dmat.Cases.NAN;
import static tessera.dmat.Cases.assertClose;
import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.byColumns;
import static tessera.dmat.Cases.column;
import static tessera.dmat.Cases.matrix;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.Op;
import tessera.comm.TesseraException;

class StatisticsTest {
    /** A column each of plain numbers, with a NaN, constant, and plain again. The values said to be R's are R 4.2's. */
    private static final SimpleMatrix SAMPLE = new SimpleMatrix(new double[][] {
                {2.5, -1, 7, 4, 4, 0.1, 12}, {3, NAN, 1, 8, -2, 5, 6}, {5, 5, 5, 5, 5, 5, 5}, {1, 4, 2, 8, 5, 7, -3}
            })
            .transpose();

    private record Named(
            Statistic statistic,
            ToDoubleFunction<DdMatrix> all,
            UnaryOperator<DdMatrix> cols,
            UnaryOperator<DdMatrix> rows) {}

    private static final List<Named> NAMED = List.of(
            new Named(Statistic.SUM, DdMatrix::elementSum, DdMatrix::colSums, DdMatrix::rowSums),
            new Named(Statistic.PRODUCT, DdMatrix::prod, DdMatrix::colProds, DdMatrix::rowProds),
            new Named(Statistic.MEAN, DdMatrix::mean, DdMatrix::colMeans, DdMatrix::rowMeans),
            new Named(Statistic.VARIANCE, DdMatrix::variance, DdMatrix::colVars, DdMatrix::rowVars),
            new Named(Statistic.SD, DdMatrix::sd, DdMatrix::colSds, DdMatrix::rowSds),
            new Named(Statistic.MIN, DdMatrix::elementMin, DdMatrix::colMins, DdMatrix::rowMins),
            new Named(Statistic.MAX, DdMatrix::elementMax, DdMatrix::colMaxs, DdMatrix::rowMaxs),
            new Named(Statistic.MEDIAN, DdMatrix::median, DdMatrix::colMedians, DdMatrix::rowMedians),
            new Named(Statistic.ANY, a -> a.any() ? 1 : 0, DdMatrix::colAnys, DdMatrix::rowAnys),
            new Named(Statistic.ALL, a -> a.all() ? 1 : 0, DdMatrix::colAlls, DdMatrix::rowAlls));

    /** The textbook definition, on finite numbers. */
    private static double expected(Statistic statistic, double[] x) {
        int n = x.length;
        double mean = Arrays.stream(x).sum() / n;
        return switch (statistic) {
            case COUNT -> n;
            case SUM -> Arrays.stream(x).sum();
            case PRODUCT -> Arrays.stream(x).reduce(1, (p, q) -> p * q);
            case MEAN -> mean;
            case VARIANCE ->
                n < 2 ? NAN : Arrays.stream(x).map(v -> (v - mean) * (v - mean)).sum() / (n - 1);
            case SD -> Math.sqrt(expected(Statistic.VARIANCE, x));
            case MIN -> Arrays.stream(x).min().orElse(INF);
            case MAX -> Arrays.stream(x).max().orElse(-INF);
            case MEDIAN -> quantile(x, 0.5);
            case ANY -> Arrays.stream(x).anyMatch(v -> v != 0) ? 1 : 0;
            case ALL -> Arrays.stream(x).allMatch(v -> v != 0) ? 1 : 0;
        };
    }

    private static double quantile(double[] x, double p) {
        double[] sorted = Arrays.stream(x).sorted().toArray();
        double h = (x.length - 1) * p;
        return x.length == 0 ? NAN : sorted[(int) h] + (h % 1) * (sorted[(int) Math.ceil(h)] - sorted[(int) h]);
    }

    private static double[] ofColumns(SimpleMatrix a, ToDoubleFunction<double[]> f) {
        return IntStream.range(0, a.getNumCols())
                .mapToDouble(j -> f.applyAsDouble(column(a, j)))
                .toArray();
    }

    /** With many ties, and some zeros. */
    private static SimpleMatrix coarse(SimpleMatrix a) {
        return matrix(a.getNumRows(), a.getNumCols(), (i, j) -> Math.rint(4 * at(a, i, j)) / 4);
    }

    @Test
    void everyStatisticOfAllColumnsAndRowsMeetsItsDefinition() {
        Cases.forEach(c -> {
            SimpleMatrix a = coarse(c.random(1));
            for (Named named : NAMED) {
                DdMatrix x = c.spread(a);
                ToDoubleFunction<double[]> definition = values -> expected(named.statistic, values);
                assertClose(new double[] {named.all.applyAsDouble(x)}, definition.applyAsDouble(byColumns(a)));
                DdMatrix cols = named.cols.apply(x);
                DdMatrix rows = named.rows.apply(x);
                assertEquals(List.of(1L, 1L), List.of(cols.getNumRows(), rows.getNumCols()));
                assertClose(cols, ofColumns(a, definition));
                assertClose(rows, ofColumns(a.transpose(), definition));
            }
        });
    }

    @Test
    void quantilesAndPlacesAgreeWithSorting() {
        double[] ps = {0.75, 0, 0.125, 1, 0.75};
        Cases.forEach(c -> {
            SimpleMatrix a = coarse(c.random(2));
            SimpleMatrix t = a.transpose();
            DdMatrix x = c.spread(a);
            double[] all = byColumns(a);
            assertClose(
                    x.quantile(ps), Arrays.stream(ps).map(p -> quantile(all, p)).toArray());
            assertSameEntries(
                    matrix(ps.length, c.n, (k, j) -> quantile(column(a, j), ps[(int) k])), x.colQuantiles(ps));
            assertSameEntries(
                    matrix(c.m, ps.length, (i, k) -> quantile(column(t, i), ps[(int) k])), x.rowQuantiles(ps));
            assertClose(x.colWhichMax(), ofColumns(a, v -> first(v, Statistic.MAX)));
            assertClose(x.colWhichMin(), ofColumns(a, v -> first(v, Statistic.MIN)));
            assertClose(x.rowWhichMax(), ofColumns(t, v -> first(v, Statistic.MAX)));
            assertClose(x.rowWhichMin(), ofColumns(t, v -> first(v, Statistic.MIN)));
            assertEquals(
                    first(all, Statistic.MAX),
                    x.whichMax().map(p -> (double) (p.row() + p.col() * c.m)).orElse(NAN));
            assertEquals(
                    first(all, Statistic.MIN),
                    x.whichMin().map(p -> (double) (p.row() + p.col() * c.m)).orElse(NAN));
            assertEquals(Arrays.stream(all).map(Math::abs).min().orElse(INF), x.elementMinAbs());
        });
    }

    private static double first(double[] x, Statistic extreme) {
        double best = expected(extreme, x);
        return IntStream.range(0, x.length)
                .filter(k -> x[k] == best)
                .asDoubleStream()
                .findFirst()
                .orElse(NAN);
    }

    @Test
    void selectionCopesWithLongSortedTiedAndInfiniteData() {
        Sweep.on(3, 1, 64, grid -> {
            int n = 400_001;
            DdMatrix x = DdMatrix.of(grid, n, 4, (i, j) -> switch ((int) j) {
                        case 0 -> i;
                        case 1 -> i * 7919 % n;
                        case 2 -> i % 3;
                        default -> i % 3 == 0 ? -INF : INF;
                    })
                    .asRowBlock();
            assertClose(x.colQuantiles(0.25, 0.5), 1e5, 2e5, 1e5, 2e5, 0, 1, -INF, INF);
            assertEquals(
                    2.0 * 2000,
                    DdMatrix.of(grid, 4001, 3, (i, j) -> i * (j + 1))
                            .rowMedians()
                            .median());
            assertEquals(
                    1.5e308,
                    DdMatrix.of(grid, new double[] {1.25e308, 1.75e308}).median(),
                    1e293);
            assertThrows(TesseraException.class, () -> x.quantile(0.5, 1.01));
            assertThrows(TesseraException.class, () -> x.colQuantiles(NAN));
        });
    }

    @Test
    void nanSpreadsOrIsSkippedAsInR() {
        double[] present = {3, 1, 8, -2, 5, 6};
        Sweep.someGrids(grid -> {
            DdMatrix x = distribute(grid, SAMPLE, grid.blockSize());
            for (Statistic statistic : Statistic.values()) {
                double spread = statistic == Statistic.COUNT ? 7 : statistic == Statistic.ANY ? 1 : NAN;
                double[] columns = x.colAggregate(statistic, Missing.SPREAD).toArray();
                assertClose(Arrays.copyOf(columns, 2), expected(statistic, column(SAMPLE, 0)), spread);
                double skipped = expected(statistic, present);
                assertEquals(skipped, x.colAggregate(statistic, Missing.SKIP).get(1), 1e-14);
                assertEquals(
                        skipped,
                        x.transpose().rowAggregate(statistic, Missing.SKIP).get(1),
                        1e-14);
                assertEquals(skipped, x.getColumn(1).aggregate(statistic, Missing.SKIP), 1e-14);
            }
            assertClose(
                    x.colQuantiles(Missing.SKIP, 0, 0.1, 1 / 3.0, 0.75, 1).cols(0, 2),
                    -1,
                    -0.34,
                    2.5,
                    5.5,
                    12,
                    -2,
                    -0.5,
                    7 / 3.0,
                    5.75,
                    8);
            assertClose(x.quantile(0.5), NAN);
            assertClose(x.colWhichMax(), 6, 3, 0, 3);
            assertEquals(Optional.of(new Position(6, 3)), x.whichMin());
            assertEquals(Optional.empty(), x.scale(NAN).whichMax());
            assertClose(
                    DdMatrix.of(grid, new double[][] {{NAN, NAN}, {NAN, -INF}}).colWhichMax(), NAN, 1);
            DdMatrix infinite = DdMatrix.of(grid, new double[][] {{INF, INF}, {0, -INF}, {1, 1}});
            assertClose(
                    infinite.colSums()
                            .rbind(infinite.colMeans(), infinite.colVars(), infinite.colProds())
                            .transpose(),
                    INF,
                    NAN,
                    INF,
                    NAN,
                    NAN,
                    NAN,
                    NAN,
                    -INF);
        });
    }

    @Test
    void aRankThatOwnsNothingAddsNothingAndNegativeNumbersHaveANegativeMaximum() {
        Sweep.on(2, 3, 64, grid -> {
            DdMatrix x = DdMatrix.of(grid, new double[][] {{-1, -2}, {-3, -4}});
            assertClose(x.colSums(), -4, -6);
            assertClose(x.colMaxs(), -1, -2);
            assertEquals(-1, x.elementMax());
            assertEquals(1, x.negative().elementMin());
            assertEquals(24, x.prod());
        });
    }

    @Test
    void sumsAndProductsSurviveCancellationAndOverflow() {
        SimpleMatrix wild = matrix(3001, 1, (i, _) -> Math.sin((double) i) * Math.pow(10, (double) (i % 13)));
        SimpleMatrix cancelling = wild.concatRows(matrix(1, 1, (_, _) -> 0.1), wild.negative());
        Sweep.someGrids(grid -> {
            DdMatrix x = distribute(grid, cancelling, grid.blockSize());
            assertEquals(0.1, x.elementSum(), 1e-15);
            assertEquals(0.1, x.transpose().rowSums().get(0), 1e-15);
            assertEquals(0.1, x.dot(DdMatrix.ones(grid, 1, 6003)), 1e-15);
            assertEquals(0.1, DdMatrix.filled(grid, 3001, 3, 0.1).mean());
            assertEquals(0, DdMatrix.filled(grid, 3001, 3, 0.1).variance());
            assertEquals(
                    1e308,
                    DdMatrix.of(grid, new double[] {1e308, 1e308, -1e308}).elementSum());
            assertEquals(1e308, DdMatrix.filled(grid, 9, 2, 1e308).mean());
            assertEquals(INF, DdMatrix.filled(grid, 9, 2, 1e308).elementSum());
            assertEquals(
                    -1,
                    DdMatrix.of(grid, 9, 1, (i, _) -> i < 4 ? 0x1p1000 : i < 8 ? 0x1p-1000 : -1)
                            .prod());
            assertEquals(0, DdMatrix.filled(grid, 9, 2, 1e-300).prod());
        });
    }

    @Test
    void spreadsKeepTheirDigitsAtAnyMeanAndScale() {
        // Whole numbers, which a shift by 2⁵² leaves exact although their mean is not.
        SimpleMatrix a = matrix(41, 3, (i, j) -> (double) ((i * i + i * j + j) % 7));
        SimpleMatrix cov = covariance(a, a);
        SimpleMatrix cor = matrix(3, 3, (i, j) -> at(cov, i, j) / Math.sqrt(at(cov, i, i) * at(cov, j, j)));
        double[] sds = ofColumns(a, v -> expected(Statistic.SD, v));
        Sweep.someGrids(grid -> {
            DdMatrix x = distribute(grid, a, grid.blockSize());
            DdMatrix shifted = x.plus(0x1p52);
            assertClose(shifted.colSds(), sds);
            assertClose(shifted.cov(), byColumns(cov));
            assertClose(shifted.cov(shifted.asColBlock()), byColumns(cov));
            assertClose(shifted.scale(), byColumns(x.scale().toEjml()));
            for (double scale : new double[] {0x1p1000, 0x1p-1000}) {
                assertClose(x.scale(scale).colSds().divide(scale), sds);
                assertClose(x.scale(scale).cor(), byColumns(cor));
                assertClose(x.scale(scale).cov(x.divide(scale)), byColumns(cov));
            }
        });
    }

    private static SimpleMatrix covariance(SimpleMatrix a, SimpleMatrix b) {
        int n = a.getNumRows();
        double[] p = ofColumns(a, v -> expected(Statistic.MEAN, v));
        double[] q = ofColumns(b, v -> expected(Statistic.MEAN, v));
        return matrix(
                a.getNumCols(),
                b.getNumCols(),
                (i, j) -> n < 2
                        ? NAN
                        : IntStream.range(0, n)
                                        .mapToDouble(k -> (at(a, k, i) - p[(int) i]) * (at(b, k, j) - q[(int) j]))
                                        .sum()
                                / (n - 1));
    }

    @Test
    void covariancesMeetTheirDefinition() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            SimpleMatrix b = random(c.m, 3, 2);
            DdMatrix x = c.spread(a);
            SimpleMatrix own = covariance(a, a);
            SimpleMatrix cross = covariance(a, b);
            SimpleMatrix other = covariance(b, b);
            assertClose(x.cov(), byColumns(own));
            assertClose(x.cov(c.spread(b)), byColumns(cross));
            assertClose(
                    x.cor(b),
                    byColumns(matrix(c.n, 3, (i, j) -> at(cross, i, j) / Math.sqrt(at(own, i, i) * at(other, j, j)))));
            DdMatrix cor = x.cor();
            assertSameEntries(cor.toEjml().transpose(), cor);
        });
    }

    @Test
    void covCorScaleAndSummaryAreRs() {
        double cov = -11.476190476190476;
        double cor = -0.6923143928241405;
        Sweep.someGrids(grid -> {
            DdMatrix x = distribute(grid, SAMPLE, grid.blockSize());
            x.setColnames(List.of("plain", "gap", "flat", "last"));
            assertClose(
                    x.cov(), 19.234761904761903, NAN, 0, cov, NAN, NAN, NAN, NAN, 0, NAN, 0, 0, cov, NAN, 0, 100 / 7.0);
            assertClose(x.cor(), 1, NAN, NAN, cor, NAN, 1, NAN, NAN, NAN, NAN, 1, NAN, cor, NAN, NAN, 1);
            assertClose(x.scale().getRow(0), -0.3615609604368448, -0.1381447409988844, NAN, -0.6425396041156862);
            assertClose(
                    x.scale(false, true).getRow(0),
                    0.40181710747357996,
                    0.5689824313581612,
                    0.9258200997725515,
                    0.1889822365046136);
            assertClose(x.scale(true, false).getRow(0), -1.5857142857142854, -0.5, 0, -2.4285714285714284);
            assertEquals(x.colnames(), x.scale().cor().colMeans().colnames());
            assertEquals("""
                           Min.  1st Qu.  Median     Mean  3rd Qu.  Max.  NaN
                    plain    -1      1.3       4  4.08571      5.5    12    0
                      gap    -2      1.5       4      3.5     5.75     8    1
                     flat     5        5       5        5        5     5    0
                     last    -3      1.5       4  3.42857        6     8    0""", x.summary().toString());
        });
    }

    @Test
    void functionsSeeEachWholeRowOrColumnOnce() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            DdMatrix x = c.spread(a);
            int[] calls = {0};
            ToDoubleFunction<double[]> horner = v -> Arrays.stream(v).reduce(1, (sum, term) -> sum / 2 + term);
            assertClose(x.applyCols(horner), ofColumns(a, horner));
            assertClose(
                    x.applyRows(row -> horner.applyAsDouble(row) + 0 * calls[0]++), ofColumns(a.transpose(), horner));
            assertEquals(c.m, c.grid.world().allreduce(calls[0], Op.SUM));
            if (c.m > 0 && c.n > 0) {
                assertSameEntries(
                        a.concatColumns(new SimpleMatrix(c.m, 2)), x.mapRows(row -> Arrays.copyOf(row, c.n + 2)));
                assertSameEntries(a.getRow(0), x.mapCols(col -> Arrays.copyOf(col, 1)));
            }
        });
    }

    @Test
    void resultsOfUnequalLengthAreThrownOnAllRanks() {
        Sweep.someGrids(grid -> {
            DdMatrix x = DdMatrix.of(grid, 13, 4, (i, _) -> i == 12 ? 2 : 1);
            assertThrows(TesseraException.class, () -> x.mapRows(row -> new double[(int) row[0]]));
            assertEquals(56, x.elementSum());
        });
    }
}
