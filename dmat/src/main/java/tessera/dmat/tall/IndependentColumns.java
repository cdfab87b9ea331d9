package tessera.dmat.tall;

import java.util.Arrays;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;

/**
 * The columns of X that are not combinations of earlier ones, found from its R factor.
 *
 * <p>Columns are taken in order. With c the coefficients of column j on the columns kept so far and d its distance from
 * their span, its <em>independence</em> is d / (‖xⱼ‖ + Σ |cₖ| ‖xₖ‖): the distance relative to the terms that cancelled to give
 * it. Exact dependencies score a few times 10⁻¹⁵ at most, even a duration beside start and end in Unix time, while
 * the degree-10 polynomial of NIST's Filip data scores 2.6 · 10⁻¹⁰.
 *
 * <p>The work is local and uses BLAS, so ranks that must agree decide on one of them.
 */
public final class IndependentColumns {
    /** A column whose independence is at most this is aliased. */
    public static final double TOLERANCE = 1e-12;

    private final int[] kept;
    private final Tile reduced;
    private final double condition;

    private IndependentColumns(int[] kept, Tile reduced, double condition) {
        this.condition = condition;
        this.kept = kept;
        this.reduced = reduced;
    }

    /** Judges the first {@code cols} columns of a square upper triangular R; any further ones are right-hand sides. */
    public static IndependentColumns of(Tile r, int cols) {
        double[] norms = new double[cols];
        Arrays.setAll(norms, j -> Kernels.norm(r.col(j)));
        return after(Tile.zeros(0, cols), r, norms);
    }

    /**
     * Judges columns that follow others, which were kept.
     *
     * @param terms cₖ ‖xₖ‖ for each earlier column k (a row), in the regression of each of these columns on them
     * @param r the R factor of the residuals of those regressions
     * @param norms the norms of the columns to judge
     */
    public static IndependentColumns after(Tile terms, Tile r, double[] norms) {
        int cols = norms.length;
        Tile work = r.copy();
        Tile keptTerms = terms.copy();
        int[] kept = new int[cols];
        int rank = 0;
        double condition = 1;
        for (int j = 0; j < cols; j++) {
            Tile c = work.part(0, rank, j, j + 1).copy();
            Kernels.solveTriangular(Triangle.UPPER, work.part(0, rank, 0, rank), c);
            Tile earlier = terms.col(j).copy();
            Kernels.multiply(-1, keptTerms.cols(0, rank), c, 1, earlier);
            double sizes = norms[j] + Kernels.absoluteSum(earlier);
            for (int k = 0; k < rank; k++) {
                sizes += Math.abs(c.get(k, 0)) * norms[kept[k]];
            }
            Tile remainder = work.part(rank, j + 1, j, work.cols());
            double independence = sizes == 0 ? 0 : Kernels.norm(remainder.col(0)) / sizes;
            if (independence > TOLERANCE) {
                rotateUp(remainder);
                work.col(rank).copyFrom(work.col(j));
                keptTerms.col(rank).copyFrom(terms.col(j));
                kept[rank++] = j;
                condition = Math.max(condition, 1 / independence);
            }
        }
        Tile reduced = Tile.zeros(rank, rank + r.cols() - cols);
        reduced.cols(0, rank).copyFrom(work.part(0, rank, 0, rank));
        reduced.cols(rank, reduced.cols()).copyFrom(work.part(0, rank, cols, r.cols()));
        return new IndependentColumns(Arrays.copyOf(kept, rank), reduced, condition);
    }

    /** Rotates the rows that dropped columns left behind, so that the first column is zero below its top. */
    private static void rotateUp(Tile rows) {
        for (int i = 1; i < rows.rows(); i++) {
            if (rows.get(i, 0) != 0) {
                double length = Math.hypot(rows.get(0, 0), rows.get(i, 0));
                double cos = rows.get(0, 0) / length;
                double sin = rows.get(i, 0) / length;
                for (int j = 0; j < rows.cols(); j++) {
                    double top = rows.get(0, j);
                    rows.set(0, j, cos * top + sin * rows.get(i, j));
                    rows.set(i, j, cos * rows.get(i, j) - sin * top);
                }
                rows.set(i, 0, 0);
            }
        }
    }

    /** The columns that are not aliased, in order. */
    public int[] kept() {
        return kept.clone();
    }

    /** The reciprocal of the least independence of a kept column, which is ‖D R⁻¹‖₁ where D holds their norms. */
    public double condition() {
        return condition;
    }

    /** The R factor of the kept columns. */
    public Tile factor() {
        return reduced.cols(0, kept.length);
    }

    /** The least squares coefficients of each right-hand side on the kept columns. */
    public Tile coefficients() {
        Tile x = reduced.cols(kept.length, reduced.cols()).copy();
        Kernels.solveTriangular(Triangle.UPPER, factor(), x);
        return x;
    }
}
