package tessera.glm.information;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.dmat.local.Tile;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;

/**
 * The information matrix Xᵀ W X = Rᵀ R, held as R⁻¹. Immutable. Its methods are collective, and give every rank the same
 * bits, so all reach the same decisions whatever their BLAS kernels are.
 */
public final class Information {
    /** Cholesky loses the square of the condition number. Up to this, standard errors keep nine digits. */
    private static final double CHOLESKY_CONDITION = 3e3;

    /** Past this ratio of a column's centre to its spread, it may be aliased with the intercept. */
    private static final double FARTHEST_CENTRE = 1e10;

    /** R drops a column whose independence from the earlier ones is below this. */
    private static final double NEARLY_DEPENDENT = 1e-7;

    private final Square inverse;
    private final CoefficientMatrix root;
    /** The weighted length of each column. */
    private final double[] lengths;
    /** The standard errors at a dispersion of 1. */
    private final double[] errors;

    private final double condition;

    private Information(Square inverse, double[] lengths) {
        this.inverse = inverse;
        this.lengths = lengths;
        root = inverse.entries();
        errors = root.rowLengths();
        double inflation = 0;
        for (int j = 0; j < lengths.length; j++) {
            inflation += (errors[j] * lengths[j]) * (errors[j] * lengths[j]);
        }
        condition = Math.sqrt(inflation);
    }

    /** By Cholesky if that is accurate, and otherwise by QR. Empty if it is singular. */
    public static Optional<Information> of(Design design, WeightedCrossproduct crossproduct, BlockFunction weights) {
        return ifWellConditioned(design, crossproduct).or(() -> byQr(design, weights));
    }

    public static Optional<Information> byQr(Design design, BlockFunction weights) {
        Square triangle = Square.triangle(design, weights);
        return ifRegular(triangle, triangle.entries().columnLengths());
    }

    /** By Cholesky, unless the columns are so nearly dependent that QR must judge them. */
    public static Optional<Information> ifWellConditioned(Design design, WeightedCrossproduct crossproduct) {
        return ifPositiveDefinite(crossproduct).filter(information -> information.suits(design));
    }

    /** By Cholesky at any accuracy, which is enough to choose a direction. */
    public static Optional<Information> ifPositiveDefinite(WeightedCrossproduct crossproduct) {
        return ifPositiveDefinite(crossproduct.sum());
    }

    static Optional<Information> ifPositiveDefinite(Square sum) {
        double[] lengths = lengths(sum);
        return ifRegular(sum.cholesky(), lengths);
    }

    private static double[] lengths(Square crossproduct) {
        double[] lengths = crossproduct.diagonal();
        for (int j = 0; j < lengths.length; j++) {
            lengths[j] = Math.sqrt(lengths[j]);
        }
        return lengths;
    }

    private static Optional<Information> ifRegular(Square triangle, double[] lengths) {
        return Optional.of(new Information(triangle.inverse(), lengths))
                .filter(found -> Double.isFinite(found.condition));
    }

    private boolean suits(Design design) {
        for (int j = 1; j < design.cols(); j++) {
            double spread = 1 / (errors[j] * lengths[0]);
            if (Math.abs(design.centre(j)) > FARTHEST_CENTRE * spread) {
                return false;
            }
        }
        return isWellConditioned();
    }

    /** The information of data with {@code factor} times the weight. */
    public Information times(double factor) {
        double scale = Math.sqrt(factor);
        return new Information(
                inverse.times(1 / scale),
                Tile.column(lengths.clone()).scale(scale).array());
    }

    /** Solves Xᵀ W X · change = score. */
    public Step step(double[] score) {
        double[] along = root.transposedTimes(score);
        double squares = 0;
        for (double entry : along) {
            squares += entry * entry;
        }
        return new Step(root.times(along), Math.sqrt(squares));
    }

    /** L, such that L Lᵀ is the inverse. */
    public CoefficientMatrix root() {
        return root;
    }

    /** The same for the sandwich (Xᵀ W X)⁻¹ Xᵀ V X (Xᵀ W X)⁻¹, given V, which may make the middle singular. */
    public CoefficientMatrix sandwichRoot(Design design, BlockFunction variances) {
        Square meat = WeightedCrossproduct.of(design, variances).sum();
        double[] meatLengths = lengths(meat);
        Square factor = meat.cholesky();
        boolean isAccurate = ifRegular(factor, meatLengths)
                .filter(found -> found.suits(design))
                .isPresent();
        return sandwichRoot(isAccurate ? factor : Square.triangle(design, variances));
    }

    /** The same given the R of a middle Rᵀ R. */
    CoefficientMatrix sandwichRoot(Square middle) {
        return inverse.sandwich(middle).entries();
    }

    /** A bound on the weighted length of each of its design's columns before they were centred. Not collective. */
    public double[] uncentredLengths(Design design) {
        var bounds = new double[lengths.length];
        Arrays.setAll(bounds, j -> lengths[j] + Math.abs(design.centre(j)) * lengths[0]);
        return bounds;
    }

    /** The columns of its design that R would drop for being so nearly combinations of earlier ones. */
    public int[] nearlyDependent(Design design) {
        double[] bounds = uncentredLengths(design);
        // No entry of the root exceeds its row's error, and uncentring at most doubles the sum. That clears most fits
        // at once.
        double mostCancelled = 0;
        for (int j = 0; j < bounds.length; j++) {
            mostCancelled += 2 * errors[j] * bounds[j];
        }
        if (mostCancelled * NEARLY_DEPENDENT < 1) {
            return new int[0];
        }
        double[] cancelled = root.uncentred(design).absoluteTransposedTimes(bounds);
        return IntStream.range(0, design.cols())
                .filter(j -> cancelled[j] * NEARLY_DEPENDENT > 1)
                .toArray();
    }

    public double logDeterminant() {
        double sum = 0;
        for (double entry : root.diagonal()) {
            sum -= 2 * StrictMath.log(Math.abs(entry));
        }
        return sum;
    }

    /** The weighted length of a column. Not collective. */
    public double length(int column) {
        return lengths[column];
    }

    /** The root of the sum of the variance inflation factors: the condition number at unit lengths. Not collective. */
    public double condition() {
        return condition;
    }

    public boolean isWellConditioned() {
        return condition <= CHOLESKY_CONDITION;
    }
}
