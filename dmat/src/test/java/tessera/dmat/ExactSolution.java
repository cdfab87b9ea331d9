package tessera.dmat;

import java.math.BigDecimal;
import java.math.MathContext;
import org.ejml.simple.SimpleMatrix;

/** Solves systems of any shape with 250 digits, so that the result is the exact solution, rounded. */
final class ExactSolution {
    private static final MathContext DIGITS = new MathContext(250);

    /** Below this, an entry of the result is the rounding error of a 0. */
    private static final double ZERO = 1e-150;

    private ExactSolution() {}

    static SimpleMatrix of(SimpleMatrix a, SimpleMatrix b) {
        BigDecimal[][] left = exact(a);
        BigDecimal[][] transposed = exact(a.transpose());
        BigDecimal[][] x;
        if (a.getNumRows() == a.getNumCols()) {
            x = solve(left, exact(b));
        } else if (a.getNumRows() > a.getNumCols()) {
            x = solve(times(transposed, left), times(transposed, exact(b)));
        } else {
            x = times(transposed, solve(times(left, transposed), exact(b)));
        }
        return Cases.matrix(x.length, b.getNumCols(), (i, j) -> {
            double entry = x[(int) i][(int) j].doubleValue();
            return Math.abs(entry) < ZERO ? 0 : entry;
        });
    }

    /** The largest relative error of an entry, which is infinite if a 0 is not found exactly. */
    static double error(SimpleMatrix exact, SimpleMatrix found) {
        double largest = 0;
        for (int k = 0; k < exact.getNumElements(); k++) {
            if (found.get(k) != exact.get(k)) {
                largest = Math.max(largest, Math.abs((found.get(k) - exact.get(k)) / exact.get(k)));
            }
        }
        return largest;
    }

    private static BigDecimal[][] exact(SimpleMatrix a) {
        var entries = new BigDecimal[a.getNumRows()][a.getNumCols()];
        for (int k = 0; k < a.getNumElements(); k++) {
            entries[k / a.getNumCols()][k % a.getNumCols()] = new BigDecimal(a.get(k));
        }
        return entries;
    }

    private static BigDecimal[][] times(BigDecimal[][] a, BigDecimal[][] b) {
        var product = new BigDecimal[a.length][b[0].length];
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < b[0].length; j++) {
                product[i][j] = BigDecimal.ZERO;
                for (int k = 0; k < b.length; k++) {
                    product[i][j] = product[i][j].add(a[i][k].multiply(b[k][j]));
                }
            }
        }
        return product;
    }

    /** Gauss-Jordan elimination with partial pivoting, in place. */
    private static BigDecimal[][] solve(BigDecimal[][] a, BigDecimal[][] b) {
        for (int j = 0; j < a.length; j++) {
            int best = j;
            for (int i = j; i < a.length; i++) {
                best = a[i][j].abs().compareTo(a[best][j].abs()) > 0 ? i : best;
            }
            BigDecimal reciprocal = BigDecimal.ONE.divide(a[best][j], DIGITS);
            var multipliers = new BigDecimal[a.length];
            for (int i = 0; i < a.length; i++) {
                multipliers[i] = a[i == best ? j : i][j];
            }
            eliminate(a, j, best, reciprocal, multipliers, j);
            eliminate(b, j, best, reciprocal, multipliers, 0);
        }
        return b;
    }

    private static void eliminate(
            BigDecimal[][] rows, int j, int best, BigDecimal reciprocal, BigDecimal[] multipliers, int from) {
        BigDecimal[] pivotRow = rows[best];
        rows[best] = rows[j];
        rows[j] = pivotRow;
        for (int k = from; k < pivotRow.length; k++) {
            pivotRow[k] = pivotRow[k].multiply(reciprocal, DIGITS);
            for (int i = 0; i < rows.length; i++) {
                if (i != j) {
                    rows[i][k] = rows[i][k].subtract(multipliers[i].multiply(pivotRow[k]), DIGITS);
                }
            }
        }
    }
}
