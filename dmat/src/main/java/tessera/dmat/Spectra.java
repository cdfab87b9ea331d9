package tessera.dmat;

import org.ejml.simple.SimpleMatrix;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.Symmetry;
import tessera.dmat.spectral.Eigenpairs;
import tessera.dmat.spectral.RandomizedSvd;
import tessera.dmat.spectral.SingularTriplets;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s eigenvalues and singular values, and what follows from them. All but {@link #norm2} need finite
 * entries. Costs are for m ≥ n; a wide matrix costs what its transpose does. {@link Svd} explains tolerances.
 */
abstract class Spectra extends LocalOperands {
    private static final int OVERSAMPLING = 10;
    private static final int POWER_ITERATIONS = 7;

    Spectra(Grid grid, View view) {
        super(grid, view);
    }

    /**
     * The eigenvalues and eigenvectors of a symmetric matrix, at no more than 14n³/3 operations and about four copies of it.
     *
     * @throws TesseraException if the matrix is not symmetric up to rounding
     */
    public SymmetricEigen eigenSymmetric() {
        requireSymmetric("eigenSymmetric");
        return new SymmetricEigen(grid, Eigenpairs.of(grid, view()));
    }

    /** The eigenvalues of a symmetric matrix alone, descending, at 4n³/3 operations and one copy. */
    public double[] eigenvaluesSymmetric() {
        requireSymmetric("eigenvaluesSymmetric");
        return Eigenpairs.valuesOf(grid, view());
    }

    /**
     * The thin singular value decomposition. A square matrix takes no more than 28n³/3 operations and about five copies of
     * it; a tall one takes 6mn² operations and two copies.
     */
    public Svd svd() {
        requireFinite("svd");
        return new Svd(grid, SingularTriplets.of(grid, view()));
    }

    /**
     * The singular values alone, descending. A square matrix takes 8n³/3 operations and one copy; a tall one takes 2mn²
     * operations and no copy.
     */
    public double[] singularValues() {
        return singularValues("singularValues");
    }

    /** {@link #randomizedSvd(int, int, int, long)} with 10 extra columns and 7 iterations. */
    public Svd randomizedSvd(int count, long seed) {
        return randomizedSvd(count, OVERSAMPLING, POWER_ITERATIONS, seed);
    }

    /**
     * An approximation to the first {@code count} singular values and vectors, from l = {@code count + oversampling} random
     * columns and q {@code iterations}, at 4(q + 1)mnl operations and no copy. Value j is too small by a share of about
     * (σₗ₊₁ / σⱼ)^(4q + 2), and exact if the rank is at most l. The seed fixes the result on any layout.
     */
    public Svd randomizedSvd(int count, int oversampling, int iterations, long seed) {
        requireCount("randomizedSvd", count, "singular values");
        if (oversampling < 0 || iterations < 0) {
            throw new TesseraException("randomizedSvd needs 0 or more extra columns and iterations, not " + oversampling
                    + " and " + iterations + ".");
        }
        requireFinite("randomizedSvd");
        int samples = (int) Math.min((long) count + oversampling, shorterSide());
        return new Svd(grid, RandomizedSvd.of(grid, view(), count, samples, iterations, seed));
    }

    /** The largest singular value. Like the other norms it is NaN if an entry is, and otherwise infinite if an entry is. */
    public double norm2() {
        double largest = Norms.max(view());
        return largest > 0 && Double.isFinite(largest) ? SingularTriplets.valuesOf(grid, view())[0] : largest;
    }

    /**
     * The largest singular value over the least; infinite if that is 0. From about 10¹⁵ up the figure is mostly rounding
     * error, and says only that the matrix is singular to working precision.
     */
    public double conditionP2() {
        double[] values = singularValues("conditionP2");
        if (values.length == 0) {
            return 1;
        }
        return values[0] == 0 ? Double.POSITIVE_INFINITY : values[0] / values[values.length - 1];
    }

    public int rank() {
        return rank(defaultTolerance());
    }

    /** The number of singular values above the tolerance, at the cost of {@link #singularValues}. */
    public int rank(double tolerance) {
        Svd.requireTolerance(tolerance);
        return Svd.countAbove(singularValues("rank"), tolerance);
    }

    public DdMatrix pseudoInverse() {
        return pseudoInverse(defaultTolerance());
    }

    /** The Moore-Penrose inverse, at the cost of {@link #svd} and a product. */
    public DdMatrix pseudoInverse(double tolerance) {
        Svd.requireTolerance(tolerance);
        requireFinite("pseudoInverse");
        return new Svd(grid, SingularTriplets.of(grid, view())).pseudoInverse(tolerance);
    }

    public DdMatrix solveMinimumNorm(SimpleMatrix b) {
        return solveMinimumNorm(operand(b));
    }

    public DdMatrix solveMinimumNorm(DdMatrix b) {
        return solveMinimumNorm(b, defaultTolerance());
    }

    /**
     * Of the X that make ‖A X − B‖ least, the one of least norm, for an A of any shape and rank. It costs an {@link #svd};
     * a tall system takes 2mn² operations and no copy.
     */
    public DdMatrix solveMinimumNorm(DdMatrix b, double tolerance) {
        Svd.requireTolerance(tolerance);
        requireSystem("solveMinimumNorm", b);
        requireFinite("solveMinimumNorm");
        long n = getNumCols();
        if (!TallRows.suitsSystem(grid, view(), b.view())) {
            return new Svd(grid, SingularTriplets.of(grid, view())).solve(b, tolerance);
        }
        View r = Norms.requireNoOverflow(TallRows.of(grid, view()).triangleBeside(b.view()))
                .rows(0, n);
        DdMatrix rotated = b.named(r.colsFrom(n).copy(grid.layout(n, b.getNumCols())));
        return new Svd(grid, SingularTriplets.of(grid, r.cols(0, n).copy(grid.layout(n, n)))).solve(rotated, tolerance);
    }

    /** All principal components of the centred columns, unscaled. */
    public Pca pca() {
        return pca(false);
    }

    /** All principal components of the centred columns, which are first given unit variance if {@code scale}. */
    public Pca pca(boolean scale) {
        return pca(scale, (int) shorterSide());
    }

    /**
     * The same with loadings and scores for only the first components. Tall data takes 2mn² operations and no copy, and any
     * other a copy and its {@link #svd}; the scores take a product.
     */
    public Pca pca(boolean scale, int components) {
        if (getNumRows() < 2 || getNumCols() < 1) {
            throw new ShapeException("pca needs at least two rows and one column, but the matrix is " + shape() + ".");
        }
        requireCount("pca", components, "components");
        requireFinite("pca");
        return new Pca(named(view()), scale, components);
    }

    private double[] singularValues(String operation) {
        requireFinite(operation);
        return SingularTriplets.valuesOf(grid, view());
    }

    private double defaultTolerance() {
        return Svd.defaultTolerance(getNumRows(), getNumCols());
    }

    private long shorterSide() {
        return Math.min(getNumRows(), getNumCols());
    }

    private void requireCount(String operation, int count, String things) {
        if (count < 1 || count > shorterSide()) {
            throw new ShapeException(operation + " cannot find " + count + " " + things + " of a " + shape()
                    + " matrix: ask for at least 1, and no more than its shorter side.");
        }
    }

    private void requireSymmetric(String operation) {
        requireSquare(operation);
        requireFinite(operation);
        if (!Symmetry.holds(view(), Symmetry.TOLERANCE)) {
            throw new TesseraException(operation + " needs a symmetric matrix, but this one differs from its transpose."
                    + " Use svd(), or average the two if they differ by rounding alone.");
        }
    }
}
