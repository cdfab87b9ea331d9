package tessera.glm.absorb;

import java.util.Arrays;
import java.util.Optional;
import tessera.comm.Op;
import tessera.comm.text.Phase;

/**
 * Solves Dᵀ W D · effects = Dᵀ u. The leading factor is eliminated exactly, by means within its levels. That leaves the
 * {@link SchurComplement} S for the other factors, which is solved by conjugate gradients: an iteration takes one
 * allreduce of the shared effects. The preconditioner is the diagonal of S until that proves slow, and from then on an
 * {@link ApproximateCholesky} factor. S is singular, and any solution will do. Collective.
 */
final class EffectSolver {
    /** A new factorization is likely to pay for itself if so many iterations leave more than this share of the squared error. */
    private static final int PATIENCE = 30;

    private static final double STALLED = 1e-3;

    private static final int MOST_ITERATIONS = 10_000;

    /** The rounding errors of a column, relative to its length, stay below this. */
    static final double FINEST = 1e-12;

    /** @param size the weighted length of D · effects */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Solution(double[] effects, double size) {}

    private final Panel panel;
    private final SchurComplement schur;

    /** A number for each row of one leading level. */
    private final double[] scratch;

    private double[] weights = {};
    private Optional<ApproximateCholesky> factor = Optional.empty();
    private boolean isFactorCurrent;
    private boolean hasFailed;

    EffectSolver(Panel panel) {
        this.panel = panel;
        schur = new SchurComplement(panel);
        scratch = new double[panel.longestLevel()];
    }

    /** Whether some solve ran out of iterations. */
    boolean hasFailed() {
        return hasFailed;
    }

    /** Takes positive weights, which must not change before the next call. */
    void reweight(double[] positive) {
        weights = positive;
        isFactorCurrent = false;
        schur.weigh(positive);
    }

    /** The weighted length of a column before and after the factors were taken from it. */
    record Lengths(double before, double after) {}

    /**
     * Takes from a column what the factors explain, and adds that to some effects.
     *
     * @param precision the error that may be left, as a share of what remains of the column
     */
    Lengths absorb(double[] column, double[] effects, double precision) {
        double first = Double.NaN;
        double before;
        double after;
        do {
            double[] found = panel.zeroEffects();
            var sums = new double[panel.shared + 2];
            for (int level = 0; level < panel.leadingLevels(); level++) {
                sums[panel.shared + 1] += weigh(level, column);
                sums[panel.shared] += eliminate(level, scratch, 0, found, sums);
            }
            panel.world.allreduce(sums, Op.SUM);
            before = Math.sqrt(sums[panel.shared + 1]);
            first = Double.isNaN(first) ? before : first;
            solveShared(sums, found, Math.max(precision, FINEST) * before, 0);
            double squares = 0;
            for (int level = 0; level < panel.leadingLevels(); level++) {
                squares += subtract(level, substitute(level, found), column);
            }
            after = Math.sqrt(panel.world.allreduce(squares, Op.SUM));
            add(effects, 1, found);
        } while (after < before / 10 && after > FINEST / 100 * first);
        return new Lengths(first, after);
    }

    /** Puts a leading level's rows of a column, times their weights, in {@link #scratch}. Returns their weighted squares. */
    private double weigh(int level, double[] column) {
        double squares = 0;
        for (int from = panel.starts[level], end = panel.starts[level + 1], i = from; i < end; i++) {
            scratch[i - from] = weights[i] * column[i];
            squares += scratch[i - from] * column[i];
        }
        return squares;
    }

    /** Takes its effects from a leading level's rows of a column, and returns their weighted squares. */
    private double subtract(int level, double effect, double[] column) {
        double squares = 0;
        for (int from = panel.starts[level], end = panel.starts[level + 1], i = from; i < end; i++) {
            column[i] -= effect + scratch[i - from];
            squares += weights[i] * column[i] * column[i];
        }
        return squares;
    }

    /**
     * Stops once the weighted error of D · effects is estimated at below a tolerance, or below a share of the first estimate.
     *
     * @param fitted receives D · effects
     */
    Solution solve(double[] u, double tolerance, double share, double[] fitted) {
        double[] effects = panel.zeroEffects();
        var sums = new double[panel.shared + 1];
        for (int level = 0; level < panel.leadingLevels(); level++) {
            sums[panel.shared] += eliminate(level, u, panel.starts[level], effects, sums);
        }
        panel.world.allreduce(sums, Op.SUM);
        double gain = solveShared(sums, effects, tolerance, share);
        for (int level = 0; level < panel.leadingLevels(); level++) {
            fill(level, substitute(level, effects), fitted);
        }
        return new Solution(effects, Math.sqrt(sums[panel.shared] + Math.max(0, gain)));
    }

    private void fill(int level, double effect, double[] fitted) {
        for (int from = panel.starts[level], end = panel.starts[level + 1], i = from; i < end; i++) {
            fitted[i] = effect + scratch[i - from];
        }
    }

    /**
     * Finds a leading level's effect as if there were no other, adds the rest of u to the right side, and returns the gain.
     *
     * @param start where the level's rows are in u
     */
    private double eliminate(int level, double[] u, int start, double[] effects, double[] right) {
        int from = panel.starts[level];
        int count = panel.starts[level + 1] - from;
        double total = Panel.sum(u, start, start + count);
        double mean = total * schur.inverseTotals[level];
        effects[panel.shared + level] = mean;
        for (int[] codes : panel.codes) {
            for (int k = 0; k < count; k++) {
                right[codes[from + k]] += u[start + k] - weights[from + k] * mean;
            }
        }
        return total * mean;
    }

    /** Finds the shared effects from their right side, and returns the gain. */
    private double solveShared(double[] right, double[] effects, double tolerance, double share) {
        double[] shared = conjugateGradients(Arrays.copyOf(right, panel.shared), tolerance, share);
        System.arraycopy(shared, 0, effects, 0, shared.length);
        return dot(shared, right);
    }

    /** Puts the shared effects of a leading level's rows in {@link #scratch}, and returns its own effect less their mean. */
    private double substitute(int level, double[] effects) {
        int from = panel.starts[level];
        int count = panel.starts[level + 1] - from;
        double total = 0;
        Arrays.fill(scratch, 0, count, 0);
        for (int[] codes : panel.codes) {
            for (int k = 0; k < count; k++) {
                double effect = effects[codes[from + k]];
                scratch[k] += effect;
                total += weights[from + k] * effect;
            }
        }
        effects[panel.shared + level] -= total * schur.inverseTotals[level];
        return effects[panel.shared + level];
    }

    private double[] conjugateGradients(double[] residual, double tolerance, double share) {
        var solution = new double[residual.length];
        double[] direction = precondition(residual);
        double energy = dot(residual, direction);
        double enough = Math.max(tolerance * tolerance, share * share * energy);
        double earlier = energy;
        try (var phase = Phase.steps("solver step", Phase.UNKNOWN)) {
            for (int iteration = 1; energy > enough && !hasFailed; iteration++) {
                phase.next();
                double[] image = schur.times(direction);
                double curvature = dot(direction, image);
                if (!(curvature > 0)) {
                    break; // only rounding errors are left, in a direction that moves no row
                }
                add(solution, energy / curvature, direction);
                add(residual, -energy / curvature, image);
                boolean restarts = iteration % PATIENCE == 0 && !isFactorCurrent && energy > STALLED * earlier;
                earlier = iteration % PATIENCE == 0 ? energy : earlier;
                if (restarts) {
                    factor = ApproximateCholesky.of(panel, weights);
                    isFactorCurrent = true;
                }
                double[] next = precondition(residual);
                double before = energy;
                energy = dot(residual, next);
                direction = add(next, restarts ? 0 : energy / before, direction);
                hasFailed = iteration == MOST_ITERATIONS;
            }
        }
        return solution;
    }

    private double[] precondition(double[] residual) {
        double[] result = residual.clone();
        if (factor.isPresent()) {
            return factor.get().solve(result);
        }
        for (int j = 0; j < result.length; j++) {
            result[j] *= schur.inverseDiagonal[j];
        }
        return result;
    }

    /** Without BLAS, so that it is the same on every rank. */
    static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int j = 0; j < a.length; j++) {
            sum += a[j] * b[j];
        }
        return sum;
    }

    /** Adds a multiple of the second vector to the first, and returns that. */
    static double[] add(double[] sum, double factor, double[] term) {
        for (int j = 0; j < term.length; j++) {
            sum[j] += factor * term[j];
        }
        return sum;
    }
}
