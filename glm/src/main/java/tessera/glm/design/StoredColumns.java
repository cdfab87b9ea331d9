package tessera.glm.design;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Products with dense columns that are the table's own arrays, read where they lie. A product with a vector is bound by
 * memory, so copying the columns together for BLAS would double its cost. They are taken four at a time, which gives the
 * processor independent sums and several streams to prefetch.
 */
final class StoredColumns {
    private static final int GROUP = 4;

    private final double[][] columns;
    private final int[] places;
    private final double[] centres;
    private final boolean intercept;

    private StoredColumns(double[][] columns, int[] places, double[] centres, boolean intercept) {
        this.columns = columns;
        this.places = places;
        this.centres = centres;
        this.intercept = intercept;
    }

    /** Empty unless every dense column but the intercept is stored. */
    static Optional<StoredColumns> of(List<DenseColumn> dense, int[] places, double[] centres, boolean intercept) {
        int first = intercept ? 1 : 0;
        var columns = new double[dense.size() - first][];
        for (int k = 0; k < columns.length; k++) {
            double[] stored = dense.get(first + k).stored();
            if (stored == null) {
                return Optional.empty();
            }
            columns[k] = stored;
        }
        int[] own = Arrays.copyOfRange(places, first, places.length);
        return Optional.of(new StoredColumns(columns, own, Response.take(centres, own), intercept));
    }

    /** Writes some rows of X v. */
    void multiply(double[] v, int from, int to, double[] product) {
        Arrays.fill(product, from, to, intercept ? v[0] : 0);
        int k = 0;
        for (; k + GROUP <= columns.length; k += GROUP) {
            addGroup(k, v, from, to, product);
        }
        for (; k < columns.length; k++) {
            double[] x = columns[k];
            double centre = centres[k];
            double coefficient = v[places[k]];
            for (int row = from; row < to; row++) {
                product[row] += coefficient * (x[row] - centre);
            }
        }
    }

    private void addGroup(int k, double[] v, int from, int to, double[] product) {
        double[] x0 = columns[k], x1 = columns[k + 1], x2 = columns[k + 2], x3 = columns[k + 3];
        double c0 = centres[k], c1 = centres[k + 1], c2 = centres[k + 2], c3 = centres[k + 3];
        double v0 = v[places[k]], v1 = v[places[k + 1]], v2 = v[places[k + 2]], v3 = v[places[k + 3]];
        for (int row = from; row < to; row++) {
            product[row] += (v0 * (x0[row] - c0) + v1 * (x1[row] - c1)) + (v2 * (x2[row] - c2) + v3 * (x3[row] - c3));
        }
    }

    /** Adds some rows' share of Xᵀ u to {@code sum}. */
    void addTransposedProduct(double[] u, int from, int to, double[] sum) {
        if (intercept) {
            double total = 0;
            for (int row = from; row < to; row++) {
                total += u[row];
            }
            sum[0] += total;
        }
        int k = 0;
        for (; k + GROUP <= columns.length; k += GROUP) {
            addGroupTransposed(k, u, from, to, sum);
        }
        for (; k < columns.length; k++) {
            double[] x = columns[k];
            double centre = centres[k];
            double total = 0;
            for (int row = from; row < to; row++) {
                total += u[row] * (x[row] - centre);
            }
            sum[places[k]] += total;
        }
    }

    private void addGroupTransposed(int k, double[] u, int from, int to, double[] sum) {
        double[] x0 = columns[k], x1 = columns[k + 1], x2 = columns[k + 2], x3 = columns[k + 3];
        double c0 = centres[k], c1 = centres[k + 1], c2 = centres[k + 2], c3 = centres[k + 3];
        double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        for (int row = from; row < to; row++) {
            s0 += u[row] * (x0[row] - c0);
            s1 += u[row] * (x1[row] - c1);
            s2 += u[row] * (x2[row] - c2);
            s3 += u[row] * (x3[row] - c3);
        }
        sum[places[k]] += s0;
        sum[places[k + 1]] += s1;
        sum[places[k + 2]] += s2;
        sum[places[k + 3]] += s3;
    }
}
