package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import tessera.grid.Grid;

/** Matrices of awkward shapes over the {@link Sweep}, in layouts that change from one to the next. */
final class Cases {
    static final double NAN = Double.NaN;
    static final double INF = Double.POSITIVE_INFINITY;

    private static final int[][] SHAPES = {{0, 4}, {4, 0}, {1, 1}, {1, 13}, {17, 1}, {13, 17}, {41, 4}};

    /** One shape on one grid. */
    static final class Case {
        final Grid grid;
        final int m;
        final int n;
        private int kind;

        private Case(Grid grid, int m, int n, int kind) {
            this.grid = grid;
            this.m = m;
            this.n = n;
            this.kind = kind;
        }

        SimpleMatrix random(long seed) {
            return Sweep.random(m, n, seed);
        }

        /** The matrix in the next kind of layout. */
        DdMatrix spread(SimpleMatrix a) {
            return Sweep.distribute(grid, a, kind++);
        }
    }

    private Cases() {}

    static void forEach(Consumer<Case> check) {
        Sweep.grids(grid -> {
            for (int k = 0; k < SHAPES.length; k++) {
                int kind = k + grid.blockSize() + 2 * grid.rows();
                try {
                    check.accept(new Case(grid, SHAPES[k][0], SHAPES[k][1], kind));
                } catch (AssertionError e) {
                    throw new AssertionError(SHAPES[k][0] + " x " + SHAPES[k][1] + ": " + e.getMessage(), e);
                }
            }
        });
    }

    static SimpleMatrix matrix(int rows, int cols, EntryFunction entries) {
        var a = new SimpleMatrix(rows, cols);
        for (int k = 0; k < rows * cols; k++) {
            a.set(k, entries.at(k / cols, k % cols));
        }
        return a;
    }

    static double at(SimpleMatrix a, long i, long j) {
        return a.get((int) i, (int) j);
    }

    static double[] column(SimpleMatrix a, long j) {
        return IntStream.range(0, a.getNumRows()).mapToDouble(i -> at(a, i, j)).toArray();
    }

    static double[] byColumns(SimpleMatrix a) {
        return IntStream.range(0, a.getNumElements())
                .mapToDouble(k -> a.get(k % a.getNumRows(), k / a.getNumRows()))
                .toArray();
    }

    /** The entries, column by column, each within a few roundings of its own size or of 1. */
    static void assertClose(DdMatrix actual, double... expected) {
        assertClose(byColumns(actual.toEjml()), expected);
    }

    static void assertClose(double[] actual, double... expected) {
        assertEquals(expected.length, actual.length);
        for (int k = 0; k < expected.length; k++) {
            double tolerance = Double.isFinite(expected[k]) ? 4e-15 * Math.max(1, Math.abs(expected[k])) : 0;
            assertEquals(expected[k], actual[k], tolerance, "entry " + k);
        }
    }
}
