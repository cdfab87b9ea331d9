package tessera.glm.fit;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.Tsqr;
import tessera.glm.design.Design;
import tessera.glm.design.WeightedCrossproduct;

/**
 * The information matrix Xᵀ W X = Rᵀ R, held as R⁻¹. Rank 0 factors it and broadcasts the result, and steps are taken
 * without BLAS, so every rank reaches the same decisions whatever its kernels are.
 */
final class Information {
    /** Cholesky loses the square of the condition number. Up to this, standard errors keep nine digits. */
    private static final double CHOLESKY_CONDITION = 3e3;

    /** Past this ratio of a column's centre to its spread, it may be aliased with the intercept. */
    private static final double FARTHEST_CENTRE = 1e10;

    /** R⁻¹, upper triangular. */
    private final Tile root;
    /** The weighted length of each column. */
    private final double[] lengths;

    private final double condition;

    /**
     * A change of the coefficients.
     *
     * @param size its length in standard errors, at a dispersion of 1; the deviance should fall by its square
     */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Step(double[] change, double size) {
        double[] from(double[] coefficients, double fraction) {
            return Tile.column(coefficients.clone())
                    .add(fraction, Tile.column(change))
                    .array();
        }
    }

    private Information(Tile root, double[] lengths) {
        this.root = root;
        this.lengths = lengths;
        double sum = 0;
        for (int j = 0; j < lengths.length; j++) {
            for (int i = 0; i <= j; i++) {
                double entry = root.get(i, j) * lengths[i];
                sum += entry * entry;
            }
        }
        condition = Math.sqrt(sum);
    }

    /** By Cholesky if that is accurate, and otherwise by TSQR. Empty if it is singular. Collective. */
    static Optional<Information> of(Design design, Tile crossproduct, double[] weights) {
        return ifWellConditioned(design, crossproduct).or(() -> {
            Tile r = triangle(design, weights);
            return invert(design.world(), design.cols(), () -> r, j -> Kernels.norm(r.part(0, j + 1, j, j + 1)));
        });
    }

    /** By Cholesky, unless the columns are so nearly dependent that TSQR must judge them. Collective. */
    static Optional<Information> ifWellConditioned(Design design, Tile crossproduct) {
        return ifPositiveDefinite(design.world(), crossproduct).filter(information -> {
            for (int j = 1; j < design.cols(); j++) {
                double spread = 1 / (information.rowLength(j) * information.lengths[0]);
                if (Math.abs(design.centre(j)) > FARTHEST_CENTRE * spread) {
                    return false;
                }
            }
            return information.isWellConditioned();
        });
    }

    /** By Cholesky at any accuracy, which is enough to choose a direction. Collective. */
    static Optional<Information> ifPositiveDefinite(Communicator world, Tile crossproduct) {
        return invert(world, crossproduct.rows(), () -> cholesky(crossproduct), j -> Math.sqrt(crossproduct.get(j, j)));
    }

    /** The R of √W X by the cheaper way that is accurate. It may be singular. Collective; rank 0's is the one to use. */
    static Tile factor(Design design, double[] weights) {
        Tile crossproduct = WeightedCrossproduct.of(design, weights);
        return ifWellConditioned(design, crossproduct).isPresent() ? cholesky(crossproduct) : triangle(design, weights);
    }

    /** R, or NaN throughout if the matrix is not positive definite. */
    private static Tile cholesky(Tile crossproduct) {
        Tile r = Tile.zeros(crossproduct.rows(), crossproduct.cols());
        for (int j = 0; j < r.cols(); j++) {
            System.arraycopy(crossproduct.array(), crossproduct.index(0, j), r.array(), r.index(0, j), j + 1);
        }
        return Kernels.cholesky(r.t()) == r.cols() ? r : r.fill(Double.NaN);
    }

    /** The R of √W X, by TSQR. Collective. */
    static Tile triangle(Design design, double[] weights) {
        var roots = new double[weights.length];
        for (int row = 0; row < roots.length; row++) {
            roots[row] = Math.sqrt(weights[row]);
        }
        var tsqr = new Tsqr(design.cols());
        design.forEachBlock((first, block) -> tsqr.add(block.scaleRows(roots, first)));
        return tsqr.finish(design.world());
    }

    private static Optional<Information> invert(
            Communicator world, int p, Supplier<Tile> upperTriangle, IntToDoubleFunction length) {
        Tile root = Tile.identity(p);
        var lengths = new double[p];
        if (world.rank() == 0) {
            Kernels.solveTriangular(Triangle.UPPER, upperTriangle.get(), root);
            Arrays.setAll(lengths, length);
        }
        world.broadcast(root.slice(), 0);
        world.broadcast(lengths, 0);
        return Optional.of(new Information(root, lengths)).filter(found -> Double.isFinite(found.condition()));
    }

    /** The information of data with {@code factor} times the weight. */
    Information times(double factor) {
        double scale = Math.sqrt(factor);
        return new Information(
                root.copy().scale(1 / scale),
                Tile.column(lengths.clone()).scale(scale).array());
    }

    /** Solves Xᵀ W X · change = score. */
    Step step(double[] score) {
        var change = new double[score.length];
        double squares = 0;
        for (int j = 0; j < score.length; j++) {
            double along = 0;
            for (int i = 0; i <= j; i++) {
                along += root.get(i, j) * score[i];
            }
            for (int i = 0; i <= j; i++) {
                change[i] += root.get(i, j) * along;
            }
            squares += along * along;
        }
        return new Step(change, Math.sqrt(squares));
    }

    /** L, such that L Lᵀ is the inverse. Nobody may change it. */
    Tile root() {
        return root;
    }

    double length(int column) {
        return lengths[column];
    }

    /** The root of the sum of the variance inflation factors: the condition number once the columns have length 1. */
    double condition() {
        return condition;
    }

    boolean isWellConditioned() {
        return condition() <= CHOLESKY_CONDITION;
    }

    private double rowLength(int i) {
        double sum = 0;
        for (int j = i; j < lengths.length; j++) {
            sum += root.get(i, j) * root.get(i, j);
        }
        return Math.sqrt(sum);
    }
}
