package tessera.glm.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import tessera.dmat.local.Tile;
import tessera.glm.information.Step;

/**
 * What the steps since the last crossproduct have shown of the true curvature. Correcting a reused information with it
 * (BFGS, by Nocedal's two loops) costs no pass over the data, and can save one. Replicated.
 */
final class BfgsUpdates {
    /** A change of the coefficients, the decrease of the score over it, and their inner product. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    private record Secant(double[] move, double[] fall, double curvature) {}

    private final List<Secant> updates = new ArrayList<>();

    void add(Evaluation from, Evaluation to) {
        double[] move = plus(to.coefficients(), -1, from.coefficients());
        double[] fall = plus(from.score(), -1, to.score());
        double curvature = dot(move, fall);
        if (curvature > 0) {
            updates.add(new Secant(move, fall, curvature));
        }
    }

    /** How many times the true curvature along the last move a diagonal information has; 1 if there was no move. */
    double lastCurvatureRatio(double[] diagonal) {
        if (updates.isEmpty()) {
            return 1;
        }
        Secant last = updates.getLast();
        return dot(
                        last.move,
                        Tile.column(last.move.clone()).scaleRows(diagonal, 0).array())
                / last.curvature;
    }

    boolean isEmpty() {
        return updates.isEmpty();
    }

    void clear() {
        updates.clear();
    }

    /** The step of an approximate information, corrected, given the function that solves with that. */
    Step step(UnaryOperator<double[]> solve, double[] score) {
        var shares = new double[updates.size()];
        double[] rest = score;
        for (int k = shares.length - 1; k >= 0; k--) {
            Secant secant = updates.get(k);
            shares[k] = dot(secant.move, rest) / secant.curvature;
            rest = plus(rest, -shares[k], secant.fall);
        }
        double[] change = solve.apply(rest);
        for (int k = 0; k < shares.length; k++) {
            Secant secant = updates.get(k);
            change = plus(change, shares[k] - dot(secant.fall, change) / secant.curvature, secant.move);
        }
        return new Step(change, Math.sqrt(Math.max(0, dot(score, change))));
    }

    /** Without BLAS, so that it is the same on every rank. */
    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int j = 0; j < a.length; j++) {
            sum += a[j] * b[j];
        }
        return sum;
    }

    private static double[] plus(double[] a, double factor, double[] b) {
        return Tile.column(a.clone()).add(factor, Tile.column(b)).array();
    }
}
