package tessera.dmat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.ejml.simple.SimpleMatrix;

/** LAPACK's scaled residuals, computed by EJML on gathered matrices. */
public final class Residuals {
    public static final double EPSILON = 0x1p-53;

    private Residuals() {}

    public static void assertSameEntries(SimpleMatrix expected, DdMatrix actual) {
        SimpleMatrix gathered = actual.toEjml();
        assertSameShape(expected, gathered);
        for (int k = 0; k < expected.getNumElements(); k++) {
            assertEquals(expected.get(k), gathered.get(k), 0);
        }
    }

    /** Each entry of C = A B is within max(16, 2√k) ε of that of |A| |B|. */
    public static void assertProduct(SimpleMatrix a, SimpleMatrix b, DdMatrix c) {
        SimpleMatrix gathered = c.toEjml();
        SimpleMatrix expected = times(a, b);
        assertSameShape(expected, gathered);
        SimpleMatrix size = times(abs(a), abs(b));
        for (int k = 0; k < expected.getNumElements(); k++) {
            double bound = Math.max(16, 2 * Math.sqrt(a.getNumCols()));
            assertBelow(bound, Math.abs(gathered.get(k) - expected.get(k)), EPSILON * size.get(k), "product");
        }
    }

    public static void assertFactors(SimpleMatrix a, SimpleMatrix left, SimpleMatrix right) {
        double scale = Math.max(a.getNumRows(), a.getNumCols()) * norm(a) * EPSILON;
        assertBelow(30, norm(a.minus(times(left, right))), scale, "factors");
    }

    public static void assertOrthonormal(SimpleMatrix q) {
        SimpleMatrix defect = times(q.transpose(), q).minus(SimpleMatrix.identity(q.getNumCols()));
        assertBelow(30, norm(defect), q.getNumRows() * EPSILON, "orthogonality");
    }

    public static void assertSolves(SimpleMatrix a, DdMatrix solution, SimpleMatrix b) {
        SimpleMatrix x = solution.toEjml();
        assertBelow(30, norm(b.minus(times(a, x))), a.getNumCols() * norm(a) * norm(x) * EPSILON, "solve");
    }

    public static void assertLeastSquares(SimpleMatrix a, DdMatrix solution, SimpleMatrix b) {
        SimpleMatrix gradient = times(a.transpose(), b.minus(times(a, solution.toEjml())));
        double scale = Math.max(a.getNumRows(), a.getNumCols()) * norm(a) * norm(b) * EPSILON;
        assertBelow(30, norm(gradient), scale, "least squares");
    }

    /** Fails unless error / scale is below the bound; no error at all passes even at a scale of 0. */
    public static void assertBelow(double bound, double error, double scale, String what) {
        assertTrue(error == 0 || error / scale < bound, () -> what + " has a scaled residual of " + error / scale);
    }

    /** The 1-norm. */
    public static double norm(SimpleMatrix a) {
        double largest = 0;
        for (int j = 0; j < a.getNumCols(); j++) {
            double sum = 0;
            for (int i = 0; i < a.getNumRows(); i++) {
                sum += Math.abs(a.get(i, j));
            }
            largest = Math.max(largest, sum);
        }
        return largest;
    }

    /** A B, also if a side is empty, which EJML's kernels do not all allow. */
    public static SimpleMatrix times(SimpleMatrix a, SimpleMatrix b) {
        assertEquals(a.getNumCols(), b.getNumRows());
        boolean empty = a.getNumElements() == 0 || b.getNumElements() == 0;
        return empty ? new SimpleMatrix(a.getNumRows(), b.getNumCols()) : a.mult(b);
    }

    private static SimpleMatrix abs(SimpleMatrix a) {
        return a.elementOp((int _, int _, double x) -> Math.abs(x));
    }

    private static void assertSameShape(SimpleMatrix expected, SimpleMatrix actual) {
        assertEquals(expected.getNumRows(), actual.getNumRows(), "rows");
        assertEquals(expected.getNumCols(), actual.getNumCols(), "columns");
    }
}
