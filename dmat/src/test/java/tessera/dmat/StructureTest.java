package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tessera.dmat.Cases.INF;
import static tessera.dmat.Cases.NAN;
import static tessera.dmat.Cases.assertClose;
import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.byColumns;
import static tessera.dmat.Cases.column;
import static tessera.dmat.Cases.matrix;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Sweep.random;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import tessera.comm.TesseraException;
import tessera.comm.Traffic;

class StructureTest {
    /** Indices below a length, in no order and with repeats. */
    private static long[] indices(int count, int length) {
        return length == 0
                ? new long[0]
                : new Random(count).longs(count, 0, length).toArray();
    }

    private static SimpleMatrix crossings(SimpleMatrix a, long[] rows, long[] cols) {
        return matrix(rows.length, cols.length, (i, j) -> at(a, rows[(int) i], cols[(int) j]));
    }

    private static long[] all(int length) {
        return LongStream.range(0, length).toArray();
    }

    private static SimpleMatrix asColumn(long[] indices) {
        return matrix(indices.length, 1, (i, _) -> (double) indices[(int) i]);
    }

    @Test
    void rangesAndJoinsAgreeWithEjml() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            SimpleMatrix b = random(3, 2, 2);
            DdMatrix x = c.spread(a);
            DdMatrix y = c.spread(b);
            assertSameEntries(matrix(2 * c.m, c.n, (i, j) -> at(a, i % c.m, j)), x.rbind(c.spread(a)));
            assertSameEntries(crossings(a, all(Math.min(6, c.m)), all(c.n)), x.head());
            assertSameEntries(matrix(Math.max(0, c.m - 2), c.n, (i, j) -> at(a, i + 2, j)), x.tail(-2));
            if (a.getNumElements() == 0) {
                return;
            }
            assertSameEntries(
                    a.extractMatrix(c.m / 3, c.m, c.n / 2, c.n),
                    x.extractMatrix(c.m / 3, DdMatrix.END, c.n / 2, SimpleMatrix.END));
            assertSameEntries(a.getRow(c.m / 2), x.extractVector(true, c.m / 2));
            assertSameEntries(a.getColumn(c.n - 1), x.colsUpper(1));
            assertSameEntries(a.rowsUpper(Math.min(6, c.m)), x.tail());
            assertEquals(a.get(c.m * c.n / 2), x.get(c.m * c.n / 2));
            assertSameEntries(a.concatColumns(b, a), x.concatColumns(y, x));
            assertSameEntries(a.concatRows(b, a), x.concatRows(y, x));
            assertSameEntries(a.combine(SimpleMatrix.END, 2, b), x.combine(DdMatrix.END, 2, y));
            assertSameEntries(a.kron(b), x.kron(y));
            assertSameEntries(a.diag(), x.diag());
            assertEquals(a.trace(), x.trace(), 1e-14);
        });
    }

    @Test
    void listsPickRowsAndColumns() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            DdMatrix x = c.spread(a);
            for (int count : new int[] {3, 90}) {
                long[] rows = indices(count, c.m);
                long[] cols = indices(count + 1, c.n);
                assertSameEntries(crossings(a, rows, cols), x.extractMatrix(rows, cols));
                assertSameEntries(crossings(a, rows, all(c.n)), x.selectRows(c.spread(asColumn(rows))));
                assertSameEntries(
                        crossings(a, all(c.m), cols),
                        x.selectCols(c.spread(asColumn(cols).transpose())));
            }
            long[] rows = indices(7, c.m);
            long[] cols = indices(2, c.n);
            assertSameEntries(
                    crossings(a, without(rows, c.m), without(cols, c.n)),
                    x.dropRows(rows).dropCols(cols));
        });
    }

    private static long[] without(long[] dropped, int length) {
        return LongStream.range(0, length)
                .filter(i -> Arrays.stream(dropped).noneMatch(d -> d == i))
                .toArray();
    }

    @Test
    void masksPickInRsOrder() {
        Cases.forEach(c -> {
            SimpleMatrix a =
                    matrix(c.m, c.n, (i, j) -> i % 4 == 1 && j == i % c.n ? NAN : Math.sin((double) (i + 50 * j)));
            DdMatrix x = c.spread(a);
            DdMatrix mask = c.spread(a).greaterThan(0);
            double[] entries = byColumns(a);
            assertClose(
                    x.select(mask),
                    Arrays.stream(entries).filter(v -> !(v <= 0)).toArray());
            int[] places = IntStream.range(0, entries.length)
                    .filter(k -> entries[k] > 0)
                    .toArray();
            assertSameEntries(
                    matrix(
                            places.length,
                            2,
                            (k, j) -> j == 0 ? places[(int) k] % c.m : Math.floorDiv(places[(int) k], c.m)),
                    mask.which());
            long[] complete =
                    LongStream.range(0, c.m).filter(i -> i % 4 != 1 || c.n == 0).toArray();
            assertSameEntries(crossings(a, complete, all(c.n)), x.naOmit());
            assertSameEntries(
                    matrix(c.m, (c.n + 2) / 3, (i, j) -> at(a, i, 3 * j)),
                    x.filterCols(c.spread(matrix(1, c.n, (_, j) -> j % 3 == 0 ? -2 : j % 3 == 1 ? 0 : NAN))));

            SimpleMatrix expected = a.copy();
            for (int k = 0; k < places.length; k++) {
                expected.set(places[k] % c.m, places[k] / c.m, k + 2);
            }
            x.setWhere(mask, c.spread(matrix(places.length, 1, (k, _) -> k + 2.0)));
            assertSameEntries(expected, x);
            x.setWhere(mask, 9);
            assertSameEntries(matrix(c.m, c.n, (i, j) -> at(a, i, j) > 0 ? 9 : at(a, i, j)), x);
        });
    }

    @Test
    void assignmentsAgreeWithEjml() {
        Cases.forEach(c -> {
            if (c.m == 0 || c.n == 0) {
                return;
            }
            SimpleMatrix a = c.random(1);
            DdMatrix x = c.spread(a);
            SimpleMatrix block = random((c.m + 1) / 2, (c.n + 1) / 2, 2);
            a.insertIntoThis(c.m / 2, c.n / 3, block);
            x.insertIntoThis(c.m / 2, c.n / 3, c.spread(block));
            a.setRow(c.m / 3, random(c.n, 1, 3));
            x.setRow(c.m / 3, c.spread(random(c.n, 1, 3)));
            a.setColumn(c.n / 2, random(c.m, 1, 4));
            x.setColumn(c.n / 2, c.spread(random(c.m, 1, 4)));
            assertSameEntries(a, x);
            a.setRow(c.m - 1, c.n / 2, column(block.transpose(), 0));
            x.setRow(c.m - 1, c.n / 2, column(block.transpose(), 0));
            a.setColumn(0, c.m / 2, column(block, 0));
            x.setColumn(0, c.m / 2, column(block, 0));
            a.set(c.m * c.n / 3, 5);
            x.set(c.m * c.n / 3, 5);
            a.insertIntoThis(0, 0, SimpleMatrix.filled(c.m / 4, c.n / 4, 6));
            x.fill(0, c.m / 4, 0, c.n / 4, 6);
            assertSameEntries(a, x);
            a.reshape(c.n, (c.m + 1) / 2);
            x.reshape(c.n, (c.m + 1) / 2);
            assertSameEntries(a, x);
            x.setTo(c.spread(block));
            assertSameEntries(block, x);
            x.zero();
            assertSameEntries(block.createLike(), x.plus(x.createLike()));
        });
    }

    @Test
    void ofRepeatedIndicesTheLastCounts() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            DdMatrix x = c.spread(a);
            long[] rows = indices(9, c.m);
            long[] cols = indices(5, c.n);
            x.setRows(rows, c.spread(put(a, rows, all(c.n), random(rows.length, c.n, 2))));
            x.setCols(cols, c.spread(put(a, all(c.m), cols, random(c.m, cols.length, 3))));
            assertSameEntries(a, x);
            x.set(rows, cols, c.spread(put(a, rows, cols, random(rows.length, cols.length, 4))));
            assertSameEntries(a, x);
            x.setRows(rows, 1);
            x.setCols(cols, 2);
            x.set(rows, cols, 3);
            put(a, rows, all(c.n), matrix(rows.length, c.n, (_, _) -> 1));
            put(a, all(c.m), cols, matrix(c.m, cols.length, (_, _) -> 2));
            put(a, rows, cols, matrix(rows.length, cols.length, (_, _) -> 3));
            assertSameEntries(a, x);
        });
    }

    /** Assigns one entry after the other, and returns the values. */
    private static SimpleMatrix put(SimpleMatrix a, long[] rows, long[] cols, SimpleMatrix values) {
        for (int j = 0; j < cols.length; j++) {
            for (int i = 0; i < rows.length; i++) {
                a.set((int) rows[i], (int) cols[j], values.get(i, j));
            }
        }
        return values;
    }

    @Test
    void diagonalsTrianglesAndShapes() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            DdMatrix x = c.spread(a);
            int order = Math.min(c.m, c.n);
            assertSameEntries(matrix(order, 1, (k, _) -> at(a, k, k)), x.diagonal());
            assertSameEntries(matrix(c.m, c.n, (i, j) -> j <= i ? at(a, i, j) : 0), x.lowerTriangle());
            assertSameEntries(matrix(c.m, c.n, (i, j) -> j >= i ? at(a, i, j) : 0), x.upperTriangle());
            assertSameEntries(
                    matrix(c.m, c.n, (i, j) -> j - i <= 2 && j - i >= -3 ? at(a, i, j) : 0),
                    x.lowerTriangle(2).upperTriangle(-3));
            assertEquals(
                    0,
                    x.upperTriangle(Long.MAX_VALUE).normF()
                            + x.lowerTriangle(-c.m).normF());
            assertClose(x.asVector(), byColumns(a));
            assertClose(x.asMatrix(c.n, c.m), byColumns(a));
            x.setDiagonal(c.spread(matrix(1, order, (_, k) -> (double) k)));
            assertSameEntries(matrix(c.m, c.n, (i, j) -> i == j ? (double) i : at(a, i, j)), x);
        });
    }

    @Test
    void selectionsOfManyRoundsKeepTheirOrder() {
        Sweep.on(3, 1, 64, grid -> {
            int n = 150_000;
            DdMatrix x = DdMatrix.of(grid, n, 4, (i, j) -> (double) (4 * i + j));
            long[] reversed = LongStream.range(0, n).map(i -> n - 1 - i).toArray();
            DdMatrix expected = DdMatrix.of(grid, n, 4, (i, j) -> (double) (4 * (n - 1 - i) + j));
            assertTrue(x.selectRows(reversed).isIdentical(expected, 0));
            DdMatrix flat = x.copy();
            flat.reshape(4L * n, 1);
            assertTrue(flat.isIdentical(DdMatrix.of(grid, 4L * n, 1, (i, _) -> (double) i), 0));
            x.setRows(reversed, x);
            assertTrue(x.isIdentical(expected, 0));
        });
    }

    @Test
    void longAndShortColumnsAreReshapedFromAnyLayout() {
        int m = 16_411;
        int n = 9;
        Sweep.on(2, 1, 64, grid -> {
            DdMatrix wide = DdMatrix.of(grid, n, m, (i, j) -> (double) (i + j * n));
            for (var layout : Sweep.layouts(grid, m, n)) {
                DdMatrix tall = DdMatrix.of(grid, layout, (i, j) -> (double) (i + j * m));
                assertTrue(tall.asMatrix(n, m).isIdentical(wide, 0));
                assertTrue(wide.asMatrix(m, n).isIdentical(tall, 0));
                assertTrue(tall.asVector().isIdentical(wide.asVector(), 0));
            }
        });
    }

    @Test
    void longColumnsAreFetchedAndOverwrittenInRounds() {
        Sweep.on(2, 2, 64, grid -> {
            int n = 900;
            DdMatrix x = DdMatrix.of(grid, n, n, (i, j) -> (double) (n * i + j));
            long[] reversed = LongStream.range(0, n).map(i -> n - 1 - i).toArray();
            DdMatrix mirrored = DdMatrix.of(grid, n, n, (i, j) -> (double) (n * i + n - 1 - j));
            assertTrue(x.selectCols(reversed).isIdentical(mirrored, 0));
            mirrored.setCols(reversed, mirrored);
            assertTrue(mirrored.isIdentical(x, 0));
            mirrored.set(reversed, reversed, x.asRowBlock());
            assertTrue(mirrored.isIdentical(x.map(entry -> n * n - 1 - entry), 0));
        });
    }

    @Test
    void rowsOfSeveralBandsComeInAndGoOutUnchanged() {
        SimpleMatrix a = Sweep.random(263, 601, 1);
        Sweep.on(1, 2, 300, grid -> {
            DdMatrix expected = DdMatrix.of(grid, 263, 601, (i, j) -> a.get((int) i, (int) j));
            assertTrue(DdMatrix.of(grid, a).isIdentical(expected, 0));
            assertTrue(DdMatrix.fromRank(grid, 1, a).isIdentical(expected, 0));
            assertTrue(DdMatrix.of(grid, expected.toArray2()).isIdentical(expected, 0));
            assertTrue(expected.mapRows(row -> row).mapCols(column -> column).isIdentical(expected, 0));
            assertTrue(expected.toEjml().isIdentical(a, 0));
        });
    }

    @Test
    void namesFollowTheirColumns() {
        Sweep.someGrids(grid -> {
            DdMatrix x = DdMatrix.of(grid, 5, 3, (_, j) -> (double) j);
            DdMatrix plain = x.copy();
            x.setColnames(List.of("a", "b", "c"));
            assertEquals(List.of("b", "c"), x.cols(1, DdMatrix.END).colnames());
            assertEquals(List.of("b", "c"), x.filterCols(x.colSums()).naOmit().colnames());
            assertEquals(List.of("c", "a", "c"), x.selectCols(2, 0, 2).colnames());
            assertClose(x.selectCols(List.of("c", "a")).getRow(4), 2, 0);
            assertEquals(5, x.getColumn("b").elementSum());
            assertEquals(List.of("", "", "", "a", "b", "c"), plain.cbind(x).colnames());
            assertEquals(x.colnames(), plain.rbind(x).colnames());
            assertEquals(x.colnames(), plain.minus(x.colMeans()).abs().head(2).colnames());
            assertEquals(List.of(), x.transpose().colnames());
            assertThrows(TesseraException.class, () -> x.getColumn("d"));
            x.reshape(3, 5);
            assertEquals(List.of(), x.colnames());
        });
    }

    @Test
    void badIndicesAreThrownOnAllRanksAndChangeNothing() {
        SimpleMatrix a = random(5, 4, 1);
        Sweep.someGrids(grid -> {
            DdMatrix x = DdMatrix.of(grid, a);
            DdMatrix row = DdMatrix.ones(grid, 1, 4);
            for (Executable bad : List.<Executable>of(
                    () -> x.get(5, 0),
                    () -> x.get(20),
                    () -> x.set(0, -1, 1),
                    () -> x.rows(3, 2),
                    () -> x.cols(0, 5),
                    () -> x.getRow(5),
                    () -> x.selectRows(0, -1),
                    () -> x.dropCols(4),
                    () -> x.selectRows(DdMatrix.of(grid, new double[] {0, 1, 2, 3, 1.5})),
                    () -> x.selectCols(DdMatrix.of(grid, new double[] {0, NAN})),
                    () -> x.filterRows(row),
                    () -> x.select(row),
                    () -> x.setRows(new long[] {0, 5}, row.rbind(row)),
                    () -> x.setRows(new long[] {0, 1}, row),
                    () -> x.setColumn(0, row),
                    () -> x.setRow(0, 3, 1, 2),
                    () -> x.insertIntoThis(4, 1, row),
                    () -> x.setWhere(x.isFinite(), row),
                    () -> x.setDiagonal(x),
                    () -> x.rbind(row.transpose()),
                    () -> x.combine(-1, 0, row),
                    () -> x.asMatrix(3, 7),
                    () -> x.reshape(-1, 2),
                    () -> x.dot(row),
                    () -> x.cov(row),
                    x::toArray)) {
                assertThrows(ShapeException.class, bad);
            }
            assertSameEntries(a, x);
        });
    }

    @Test
    void smallMatricesPrintWholeAndLargeOnesTheirCorners() {
        Sweep.someGrids(grid -> {
            DdMatrix small = DdMatrix.of(grid, new double[][] {
                {1, -2.5, 1 / 3.0}, {NAN, -INF, 1.5e-9}, {1234567, 1234567.5, 120.0000001}
            });
            small.setColnames(List.of("a", "", "two\nlines"));
            assertEquals(small + "\n" + """
                                a        [,1]  two lines
                    [0,]        1        -2.5   0.333333
                    [1,]      NaN        -Inf     1.5E-9
                    [2,]  1234567  1.23457E+6        120""", small.format());
            List<String> lines = DdMatrix.of(grid, 300, 50, (i, j) -> (double) (100 * i + j))
                    .format()
                    .lines()
                    .toList();
            assertEquals(13, lines.size());
            assertEquals("   ...    ...    ...    ...    ...  ...    ...    ...    ...    ...", lines.get(7));
            assertEquals("[299,]  29900  29901  29902  29903  ...  29946  29947  29948  29949", lines.getLast());
            assertEquals(2, DdMatrix.zeros(grid, 0, 3).format().lines().count());
        });
    }

    @Test
    void oneRankAloneMayNameTheMatrix() {
        Sweep.on(2, 2, 1, grid -> {
            DdMatrix x = DdMatrix.ones(grid, 3, 2);
            Traffic before = grid.world().traffic();
            if (grid.world().rank() == 3) {
                assertEquals("3 x 2 DdMatrix on a 2 x 2 grid with blocks of 1", x.toString());
            }
            assertEquals(before, grid.world().traffic());
            assertEquals(1, x.get(2, 1));
        });
    }
}
