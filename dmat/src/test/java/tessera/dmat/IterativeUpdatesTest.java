package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static tessera.dmat.Cases.at;
import static tessera.dmat.Cases.matrix;
import static tessera.dmat.DdMatrix.END;
import static tessera.dmat.Residuals.assertSameEntries;
import static tessera.dmat.Sweep.distribute;
import static tessera.dmat.Sweep.random;

import java.util.List;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import tessera.comm.TesseraException;

/** The operations that iterative code is made of. */
class IterativeUpdatesTest {
    @Test
    void axpyDotAndOuterOperationsAgreeWithEjml() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            SimpleMatrix b = c.random(2);
            DdMatrix x = c.spread(a);
            assertEquals(a.elementMult(b).elementSum(), x.dot(c.spread(b)), 1e-13);
            x.plusInPlace(2.5, c.spread(b));
            x.scaleInPlace(3);
            x.plusInPlace(1, x);
            assertSameEntries(a.plus(2.5, b).scale(6), x);

            SimpleMatrix col = random(c.m, 1, 3);
            SimpleMatrix row = random(1, c.n, 4);
            SimpleMatrix table = matrix(c.m, c.n, (i, j) -> at(col, i, 0) - at(row, 0, j));
            assertSameEntries(table, c.spread(col).minus(c.spread(row)));
            assertSameEntries(table, c.spread(row).map(c.spread(col), (r, k) -> k - r));
        });
    }

    @Test
    void aSubmatrixTakesAnOverlappingOperandAsItWas() {
        SimpleMatrix a = random(17, 13, 1);
        SimpleMatrix b = random(5, 4, 2);
        Sweep.grids(grid -> {
            for (int kind = 0; kind < 5; kind++) {
                DdMatrix x = distribute(grid, a, kind);
                SimpleMatrix expected = a.copy();
                // Shifts by whole cycles of blocks leave each partner on its own rank.
                for (int[] shift : new int[][] {{1, 0}, {0, 1}, {6, 6}}) {
                    int down = shift[0];
                    int right = shift[1];
                    x.submatrix(down, END, right, END).plusInPlace(-1, x.submatrix(0, 17 - down, 0, 13 - right));
                    SimpleMatrix earlier = expected.extractMatrix(0, 17 - down, 0, 13 - right);
                    expected.insertIntoThis(
                            down,
                            right,
                            expected.extractMatrix(down, 17, right, 13).minus(earlier));
                }
                x.submatrix(0, END, 0, END).mapInPlace(x.submatrix(2, 3, 0, END), (p, q) -> p - 2 * q);
                SimpleMatrix before = expected;
                expected = matrix(17, 13, (i, j) -> at(before, i, j) - 2 * at(before, 2, j));
                assertSameEntries(expected, x);

                SubmatrixView part = x.submatrix(3, 8, 9, 13);
                part.setTo(distribute(grid, b, kind + 1));
                part.scaleInPlace(2);
                part.mapInPlace(Math::abs);
                part.addProduct(
                        -1, DdMatrix.ones(grid, 5, 1), Transpose.NO, DdMatrix.ones(grid, 4, 1), Transpose.YES, 1);
                expected.insertIntoThis(3, 9, matrix(5, 4, (i, j) -> Math.abs(2 * at(b, i, j)) - 1));
                assertSameEntries(expected, x);
            }
        });
    }

    @Test
    void misfitsAreRefused() {
        Sweep.on(2, 1, 1, grid -> {
            DdMatrix a = DdMatrix.hilbert(grid, 4);
            SubmatrixView corner = a.submatrix(0, 2, 0, 2);
            assertThrows(ShapeException.class, () -> a.submatrix(0, 5, 0, 2));
            assertThrows(ShapeException.class, () -> corner.plusInPlace(1, a));
            assertThrows(ShapeException.class, () -> a.dot(a.asMatrix(2, 8)));
            assertThrows(ShapeException.class, () -> a.dist(a.cols(0, 3)));
            a.luInPlace();
            assertThrows(TesseraException.class, () -> corner.scaleInPlace(2));
        });
    }

    @Test
    void distancesHaveTheSameBitsOnAnyLayout() {
        Cases.forEach(c -> {
            SimpleMatrix a = c.random(1);
            SimpleMatrix b = random(5, c.n, 2);
            assertSameEntries(distances(a, b), c.spread(a).dist(c.spread(b)));
            assertSameEntries(distances(a, a), c.spread(a).dist());
        });
        for (SimpleMatrix a : List.of(random(300, 70, 3), random(3, 1101, 4))) {
            SimpleMatrix expected = distances(a, a);
            Sweep.on(
                    2,
                    2,
                    64,
                    grid -> assertSameEntries(expected, DdMatrix.of(grid, a).dist()));
        }
    }

    private static SimpleMatrix distances(SimpleMatrix a, SimpleMatrix b) {
        return matrix(a.getNumRows(), b.getNumRows(), (i, j) -> {
            double sum = 0;
            for (int k = 0; k < a.getNumCols(); k++) {
                sum = Math.fma(at(a, i, k) - at(b, j, k), at(a, i, k) - at(b, j, k), sum);
            }
            return Math.sqrt(sum);
        });
    }

    @Test
    void distancesKeepTheirDigitsAtAnyPlaceAndScale() {
        Sweep.on(3, 1, 1, grid -> {
            for (double unit : new double[] {1, 0x1p-1060, 0x1p960}) {
                double far = 1e15 * unit;
                double[][] rows = {{far, -far}, {far + 3 * unit, 4 * unit - far}, {0, 0}, {Double.NaN, 0}};
                DdMatrix d = DdMatrix.of(grid, rows).dist();
                assertEquals(5 * unit, d.get(0, 1));
                assertEquals(1, d.get(0, 2) / Math.hypot(far, far), 4e-16);
                assertEquals(Double.NaN, d.get(3, 0));
                assertEquals(0, d.trace());
            }
            assertEquals(
                    1e-100,
                    DdMatrix.of(grid, new double[] {1e-100, 0, 1e150}).dist().get(0, 1),
                    1e-115);
        });
    }
}
