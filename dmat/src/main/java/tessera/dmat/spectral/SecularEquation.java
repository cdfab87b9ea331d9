package tessera.dmat.spectral;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import tessera.comm.Communicator;
import tessera.comm.Slice;

/**
 * The eigenvalues and eigenvectors of diag(p) + z zᵀ, from the roots of 1 + Σ zᵢ² / (pᵢ − λ). One root lies above each
 * pole pᵢ. It is kept as an offset from the nearest pole, from which any rank can work out every pᵢ − λ to full precision,
 * and so any vector, in O(n) memory. LAPACK's solvers return only the n differences for each root.
 *
 * <p>The arithmetic is plain Java, which gives the same bits on every machine.
 */
final class SecularEquation {
    /** How the poles come from the diagonal entries d. */
    enum Poles {
        /** pᵢ = dᵢ, for eigenvalues. */
        PLAIN,
        /** pᵢ = dᵢ², for singular values. */
        SQUARED
    }

    private static final double EPSILON = 0x1p-53;

    /** Below this order it is faster for each rank to find all the roots than to share them out. */
    private static final int WORTH_SHARING = 48;

    /** Interpolation takes about four steps. After this many, bisection takes every other, which ensures an end. */
    private static final int PATIENCE = 12;

    private final double[] d;
    private final boolean squared;

    /** Root j less its nearest pole: positive if that is pole j, and negative if it is pole j + 1. */
    private final double[] offsets;

    /** The z for which the computed roots are exact. It makes the vectors orthogonal (Gu and Eisenstat, 1994). */
    private final double[] exactZ;

    /** Solves a deflated problem: d is strictly ascending, and no entry of z is negligible. Collective. */
    SecularEquation(Communicator world, Poles poles, double[] d, double[] z) {
        this.d = d;
        squared = poles == Poles.SQUARED;
        double[] weights = Arrays.stream(z).map(x -> x * x).toArray();
        double[] distances = new double[d.length];
        Communicator team = d.length < WORTH_SHARING ? world.alone() : world;
        offsets = sharedOut(team, j -> findOffset(j, weights, distances));
        exactZ = sharedOut(team, i -> Math.copySign(Math.sqrt(exactWeight(i)), z[i]));
    }

    /** Root j, or for squared poles its square root. */
    double value(int j) {
        double pole = d[origin(j)];
        return squared ? Math.sqrt(pole * pole + offsets[j]) : pole + offsets[j];
    }

    /** Writes a multiple of eigenvector j. With squared poles it is a right singular vector of z stacked on diag(d). */
    void vector(int j, double[] into) {
        int origin = origin(j);
        double offset = offsets[j];
        for (int i = 0; i < d.length; i++) {
            into[i] = exactZ[i] / (gap(i, origin) - offset);
        }
    }

    /** Writes a multiple of the left singular vector that goes with {@link #vector}, given d₀ = 0. */
    void leftVector(int j, double[] into) {
        vector(j, into);
        for (int i = 1; i < d.length; i++) {
            into[i] *= d[i];
        }
        into[0] = -1;
    }

    private int origin(int j) {
        return offsets[j] > 0 ? j : j + 1;
    }

    /** pᵢ − pⱼ, to full precision. */
    private double gap(int i, int j) {
        return squared ? (d[i] - d[j]) * (d[i] + d[j]) : d[i] - d[j];
    }

    /** Löwner's formula: zᵢ² = Π (λⱼ − pᵢ) / Π (pⱼ − pᵢ), the second product without j = i. */
    private double exactWeight(int i) {
        double product = 1;
        for (int j = 0; j < d.length; j++) {
            product *= (offsets[j] - gap(i, origin(j))) / (j == i ? 1 : gap(j, i));
        }
        return product;
    }

    /** One value for each index, on all ranks of a team that has divided the indices between them. */
    private double[] sharedOut(Communicator team, IntToDoubleFunction value) {
        int[] counts = new int[team.size()];
        Arrays.setAll(counts, rank -> (d.length + rank) / team.size());
        int first = Arrays.stream(counts, 0, team.rank()).sum();
        double[] all = new double[d.length];
        for (int i = first; i < first + counts[team.rank()]; i++) {
            all[i] = value.applyAsDouble(i);
        }
        team.allgather(Slice.of(all, first, counts[team.rank()]), Slice.of(all), counts);
        return all;
    }

    private double findOffset(int j, double[] weights, double[] distances) {
        if (d.length == 1) {
            return weights[0];
        }
        var fromBelow = new Search(j, 1, weights, distances);
        if (j == d.length - 1) {
            // The roots exceed the poles by ‖z‖² in all; twice that leaves room for rounding.
            return fromBelow.evaluate(2 * Arrays.stream(weights).sum()).root(gap(j - 1, j));
        }
        double interval = gap(j + 1, j);
        return fromBelow.evaluate(interval / 2).value >= 0
                ? fromBelow.root(interval)
                : -new Search(j + 1, -1, weights, distances)
                        .evaluate(interval / 2)
                        .root(interval);
    }

    /**
     * The search for a root at a distance x > 0 from one pole, its origin. A search downwards is seen in a mirror, so the
     * function always rises from −∞ at x = 0.
     */
    private final class Search {
        private final int origin;
        private final int direction;
        private final double[] weights;
        private final double[] distances;

        private double x;
        private double value;
        private double roundingError;

        /** The derivatives of the terms of the poles behind the origin and ahead of it. */
        private double slopeBehind;

        private double slopeAhead;

        Search(int origin, int direction, double[] weights, double[] distances) {
            this.origin = origin;
            this.direction = direction;
            this.weights = weights;
            this.distances = distances;
            for (int i = 0; i < d.length; i++) {
                distances[i] = direction * gap(i, origin);
            }
        }

        /** Moves to a new x. Each side is summed towards the origin, so that the small terms come first. */
        Search evaluate(double at) {
            double lower = 0;
            double lowerSlope = 0;
            for (int i = 0; i < origin; i++) {
                double inverse = 1 / (distances[i] - at);
                lower += weights[i] * inverse;
                lowerSlope += weights[i] * inverse * inverse;
            }
            double upper = 0;
            double upperSlope = 0;
            for (int i = d.length - 1; i > origin; i--) {
                double inverse = 1 / (distances[i] - at);
                upper += weights[i] * inverse;
                upperSlope += weights[i] * inverse * inverse;
            }
            double own = weights[origin] / at;
            x = at;
            value = direction + lower + upper - own;
            roundingError = 4 * EPSILON * (1 + Math.abs(lower) + Math.abs(upper) + own);
            slopeBehind = direction > 0 ? lowerSlope : upperSlope;
            slopeAhead = direction > 0 ? upperSlope : lowerSlope;
            return this;
        }

        /** The root, which is at or below the present x. The next pole is at {@code neighbour}: behind if none is ahead. */
        double root(double neighbour) {
            double low = 0;
            double high = x;
            boolean middleWay = false;
            for (int step = 0; Math.abs(value) > roundingError && high - low > 4 * EPSILON * high; step++) {
                double next = interpolate(neighbour, middleWay);
                boolean trusted = low < next && next < high && (step < PATIENCE || step % 2 == 0);
                double before = value;
                evaluate(trusted ? next : low == 0 ? high / 16 : Math.sqrt(low * high));
                if (value < 0) {
                    low = x;
                } else {
                    high = x;
                }
                middleWay ^= neighbour > 0 && value / before > 0.1;
            }
            return x;
        }

        /**
         * The root of c − s / x + t / (neighbour − x), fitted to the value and the slope. Either s is the origin's own
         * weight, or by the "middle way" it also stands for the poles behind; where one is slow the other is fast (Li,
         * LAPACK Working Note 89).
         */
        private double interpolate(double neighbour, boolean middleWay) {
            double distance = neighbour - x;
            double s = weights[origin] + (middleWay ? x * x * slopeBehind : 0);
            double t = distance * distance * (slopeAhead + (middleWay ? 0 : slopeBehind));
            double c = value + s / x - t / distance;
            double b = c * neighbour + s + t;
            double radical = Math.copySign(Math.sqrt(Math.abs(b * b - 4 * c * s * neighbour)), neighbour);
            return b * neighbour > 0 ? 2 * s * neighbour / (b + radical) : (b - radical) / (2 * c);
        }
    }
}
