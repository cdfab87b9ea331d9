package tessera.dmat;

import static tessera.dmat.solve.IterativeRefinement.ROUNDOFF;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.Solution.Method;
import tessera.dmat.entry.Norms;
import tessera.dmat.local.Tile;
import tessera.dmat.solve.Equations;
import tessera.dmat.solve.IterativeRefinement;
import tessera.dmat.solve.IterativeRefinement.Errors;
import tessera.dmat.solve.OriginalMatrix;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;

/**
 * Decides which columns of a solution to refine, since refining one costs about as much as solving for twenty.
 *
 * <p>The <em>spread</em> of a column is its largest entry over its smallest, with the units of A's columns taken out. Its
 * smallest entry has a relative error of at most about ε times the spread times the condition number. Both factors grow
 * with the size of a random system, so refinement is called for when they are well beyond what the size explains. That test
 * costs one pass over X. All methods are collective.
 */
final class SelectiveRefinement {
    /** The widest spread among k random columns of length n is about k n. It passes this multiple of that once in 50. */
    private static final int CHANCE = 128;

    /** With more columns, refining the few that pass by chance takes no noticeable share of the time. */
    private static final int MOST_COLUMNS = 1024;

    /** At any size, this condition number calls for refinement, and so does this bound on the relative error. */
    private static final double ILL_CONDITIONED = 1e8;

    private static final double LARGEST_ERROR = 1e-4;

    /** Columns are refined in blocks that take about so many multiplications a step. */
    private static final long BLOCK_WORK = 1 << 20;

    private static final int NARROWEST_BLOCK = 4;
    private static final int WIDEST_BLOCK = 4096;

    /** Refinement holds fewer copies of a block than this. */
    private static final int COPIES = 32;

    /** With at most this many right-hand sides, all of an ill-conditioned system are refined. */
    private static final int FEW_COLUMNS = 32;

    /** The entries of a rectangle from which the time of refinement is noticed. */
    private static final long LARGE = 1 << 24;

    /** The condition number is estimated for so many of the most suspect columns. */
    private static final int EXAMINED = 8;

    private final Method method;
    private final Equations equations;
    private final DdMatrix b;
    private final DdMatrix x;

    /** The condition number or, for least squares, its square. */
    private final double amplification;

    private final double wideSpread;
    private final int blockWidth;

    /** The widest spread among the columns that have not been refined; 0 if all have. */
    private double unrefinedSpread;

    private Errors errors = Errors.NONE;
    private @Nullable View a;
    private long[] examined = {};

    /** Refinement that is put off until bounds are asked for, since only it can give tight ones. */
    private Runnable forBounds = () -> {};

    /** Refines X, a solution in working precision, in place and where it is called for. */
    SelectiveRefinement(Method method, Equations equations, OriginalMatrix original, DdMatrix b, DdMatrix x) {
        this.method = method;
        this.equations = equations;
        this.b = b;
        this.x = x.namedAs(b);
        long m = b.getNumRows();
        long n = x.getNumRows();
        long k = x.getNumCols();
        amplification = m > n ? equations.condition() * equations.condition() : equations.condition();
        wideSpread = (double) CHANCE * Math.max(m, n) * Math.min(k, MOST_COLUMNS);
        blockWidth = Math.clamp(BLOCK_WORK / Math.max(1, m * n), NARROWEST_BLOCK, WIDEST_BLOCK);
        if (n == 0 || k == 0) {
            return;
        }

        // The error of least squares also grows with the residual, which is no longer than B.
        double[] floors = m > n ? Replicated.localPart(x.view().colAxis(), Norms.ofColumns(b.view())) : null;
        double[] spreads = spreads(x.view(), equations.scalesOf(x.view()), floors);
        double[] extremes = {
            Arrays.stream(spreads).max().orElse(0),
            -Arrays.stream(spreads).min().orElse(Double.POSITIVE_INFINITY)
        };
        x.view().across().allreduce(extremes, Op.MAX);
        unrefinedSpread = extremes[0];
        // Among many columns, some have a large spread by chance.
        double telling = k <= NARROWEST_BLOCK ? extremes[0] : -extremes[1];
        double ordinary = Math.min(1e3 * Math.pow((double) m * n, 1.25), LARGEST_ERROR / ROUNDOFF);
        boolean graded = unrefinedSpread > wideSpread;
        boolean illConditioned = amplification * telling > ordinary || equations.condition() > ILL_CONDITIONED;
        if (graded || illConditioned) {
            original.get().ifPresent(matrix -> {
                boolean weighted = illConditioned && m > n && equations.hasWeightedRows(matrix);
                long atLeast = !illConditioned ? 0 : weighted || k <= FEW_COLUMNS ? k : Math.min(k, blockWidth);
                Runnable refinement =
                        () -> refine(matrix, Replicated.gather(x.view().colAxis(), spreads), atLeast);
                // For a large rectangle, refinement costs as much as QR, which is stable unless the rows are weighted.
                if (graded || weighted || m == n || m * n <= LARGE) {
                    refinement.run();
                } else {
                    forBounds = refinement;
                }
            });
        }
    }

    DdMatrix x() {
        return x;
    }

    /** X with its error bound and condition number. A, B and X must not have changed. */
    Solution withBounds() {
        forBounds.run();
        // Rounding errors add up like a random walk; this factor is the one of Demmel et al. (2006).
        double roundoff = ROUNDOFF * Math.max(10, Math.sqrt((double) Math.max(b.getNumRows(), x.getNumRows())));
        double unrefined = amplification * unrefinedSpread;
        if (a == null) {
            return new Solution(x, method, 0, roundoff * unrefined, unrefined);
        }
        double condition = equations.componentwiseCondition(
                a, columns(b, examined, a.rowAxis()), columns(x, examined, a.colAxis()));
        double refinedError = Math.max(errors.after(), roundoff * Math.max(1, condition * ROUNDOFF));
        double unrefinedError = roundoff * (unrefinedSpread > wideSpread ? amplification * wideSpread : unrefined);
        return new Solution(x, method, errors.steps(), Math.max(refinedError, unrefinedError), condition);
    }

    /**
     * Refines the columns that have a wide spread and, most suspect first, at least so many. A column of B that has a
     * wide spread itself, as one of I has, can explain small entries of X that are accurate, as in the inverse of a band
     * matrix. Such columns come last, and a whole block of them that needed no refinement speaks for the rest. If
     * the system is ill conditioned and a block had entries with hardly a right digit, all columns are refined.
     */
    private void refine(View matrix, double[] spreads, long suspects) {
        long atLeast = suspects;
        a = matrix;
        double[] ones = new double[b.view().local().rows()];
        Arrays.fill(ones, 1);
        double[] ofSides = Replicated.gather(b.view().colAxis(), spreads(b.view(), ones, null));
        List<Integer> order = IntStream.range(0, spreads.length)
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(j -> spreads[j] <= wideSpread)
                        .thenComparing(j -> spreads[j] > wideSpread && ofSides[j] > wideSpread)
                        .thenComparingDouble(j -> -spreads[j]))
                .toList();
        long wide = Arrays.stream(spreads).filter(spread -> spread > wideSpread).count();
        int wanted = (int) Math.max(wide, atLeast);
        examined = order.stream()
                .limit(Math.min(EXAMINED, Math.min(wanted, blockWidth)))
                .mapToLong(j -> j)
                .toArray();
        double tolerated = Math.min(LARGEST_ERROR, ROUNDOFF * amplification * wideSpread);
        long unexplained = order.stream()
                .filter(j -> spreads[j] > wideSpread && ofSides[j] <= wideSpread)
                .count();
        long affordable = Math.min(FEW_COLUMNS, Math.min(matrix.rows(), matrix.cols()) / COPIES);
        int done = 0;
        boolean explained = false;
        while (done < (explained ? atLeast : wanted)) {
            // Columns that are refined in any case share their passes over A and its factors.
            int width = (int) Math.max(blockWidth, Math.min(affordable, Math.max(atLeast, unexplained) - done));
            long[] block = order.subList(done, Math.min(wanted, done + width)).stream()
                    .mapToLong(j -> j)
                    .toArray();
            View solution = columns(x, block, matrix.colAxis());
            Errors found = IterativeRefinement.refine(equations, matrix, columns(b, block, matrix.rowAxis()), solution);
            x.setCols(block, x.wrap(solution.copy(x.grid.layout(solution.rows(), block.length))));
            errors = errors.max(found);
            done += block.length;
            if (suspects > 0 && found.before() > LARGEST_ERROR && Double.isFinite(found.after())) {
                wanted = spreads.length;
                atLeast = wanted;
            }
            explained = ofSides[(int) block[0]] > wideSpread && found.before() <= tolerated;
        }
        unrefinedSpread =
                order.stream().skip(done).mapToDouble(j -> spreads[j]).max().orElse(0);
    }

    /** Some whole columns of a matrix, with their rows dealt along an axis. */
    private static View columns(DdMatrix matrix, long[] indices, Axis rows) {
        View selected = matrix.selectCols(indices).view();
        return selected.in(new Layout(rows, selected.colAxis().whole()));
    }

    /** The spread of each of this rank's columns, whose largest entries count as no less than the floors, if any. */
    private static double[] spreads(View matrix, double[] scales, double @Nullable [] floors) {
        Tile local = matrix.local();
        double[] extremes = new double[2 * local.cols()];
        for (int j = 0; j < local.cols(); j++) {
            findExtremes(local, j, scales, extremes);
        }
        Replicated.reduce(matrix.rowAxis(), Slice.of(extremes), Op.MAX);
        double[] spreads = new double[local.cols()];
        Arrays.setAll(spreads, j -> {
            double largest = Math.max(extremes[2 * j], floors == null ? 0 : floors[j]);
            return largest == 0 ? 1 : largest / -extremes[2 * j + 1];
        });
        return spreads;
    }

    /** Stores the largest scaled magnitude in column j, and then the negative of the smallest. */
    private static void findExtremes(Tile local, int j, double[] scales, double[] extremes) {
        double largest = 0;
        double smallest = Double.POSITIVE_INFINITY;
        for (int i = 0; i < scales.length; i++) {
            double size = Math.abs(local.get(i, j)) * scales[i];
            largest = Math.max(largest, size);
            smallest = Math.min(smallest, size);
        }
        extremes[2 * j] = largest;
        extremes[2 * j + 1] = -smallest;
    }
}
