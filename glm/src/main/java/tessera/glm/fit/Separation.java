package tessera.glm.fit;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import tessera.comm.Op;
import tessera.glm.design.Design;
import tessera.glm.fit.Aliasing.Dependency;
import tessera.glm.fit.Information.Step;

/**
 * A proof that no finite maximum exists: a direction d such that X d moves some rows towards a perfect fit, none away
 * from it, and leaves all the others exactly where they are (Albert and Anderson, 1984). Large coefficients or tiny
 * fitted probabilities are never taken as evidence.
 *
 * @param direction d, in uncentred columns
 * @param rows this rank's rows that it moves
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Separation(double[] direction, BitSet rows) {
    /** A step counts as not moving a row if it closes less than this share of the row's working residual. */
    private static final double NEGLIGIBLE_SHARE = 0.1;

    private static final int MOST_ROUNDS = 5;

    /**
     * False if the scoring step shows the maximum to be finite. After the step, the rows' linearized scores sum to 0.
     * If it closes no row's working residual, each score keeps its sign, and by Stiemke's lemma there is no d.
     * Collective.
     */
    static boolean isPossible(Likelihood likelihood, Evaluation point, Step step) {
        // The share that the step closes is at most its size over the row's Pearson residual.
        if (step.size() == 0
                || step.size() * step.size() * point.inverseSquaredResiduals() <= NEGLIGIBLE_SHARE * NEGLIGIBLE_SHARE) {
            return false;
        }
        double[] moves = likelihood.design.multiply(step.change());
        boolean moving = false;
        for (int row = 0; row < moves.length; row++) {
            moving |= likelihood.separatingSign(row) != 0
                    && moves[row] * (likelihood.weights[row] / likelihood.scores[row]) > NEGLIGIBLE_SHARE;
        }
        return likelihood.world().any(moving);
    }

    /**
     * Looks for d among the directions that only the almost perfectly fitted rows determine. Those of them that a
     * candidate makes worse are held in place too, and the search is repeated. Collective.
     */
    static Optional<Separation> prove(Likelihood likelihood, Evaluation point, Step step) {
        Design design = likelihood.design;
        var free = new BitSet();
        for (int row = 0; row < design.localRows(); row++) {
            double reach = step.size() / NEGLIGIBLE_SHARE * Math.sqrt(likelihood.weights[row]);
            free.set(row, likelihood.separatingSign(row) != 0 && Math.abs(likelihood.scores[row]) <= reach);
        }
        for (int round = 0; round < MOST_ROUNDS; round++) {
            double[] held = likelihood.response.without(free).weight();
            List<Dependency> nullSpace =
                    Aliasing.of(design, held, likelihood.totalWeight).dependencies();
            if (nullSpace.isEmpty()) {
                break;
            }
            var worsened = new BitSet();
            for (double[] lead : List.of(point.coefficients(), step.change())) {
                worsened.clear();
                Separation tried = test(likelihood, project(design.uncentre(lead), nullSpace), free, worsened);
                if (!likelihood.world().any(!worsened.isEmpty())
                        && likelihood.world().any(!tried.rows.isEmpty())) {
                    return Optional.of(tried);
                }
            }
            free.andNot(worsened);
        }
        return Optional.empty();
    }

    /** The direction that moves no held row, and agrees with {@code lead} in the columns that they leave open. */
    private static double[] project(double[] lead, List<Dependency> nullSpace) {
        var direction = new double[lead.length];
        for (Dependency dependency : nullSpace) {
            for (int j = 0; j < lead.length; j++) {
                direction[j] += lead[dependency.column()] * dependency.vector()[j];
            }
        }
        return direction;
    }

    /** Finds the free rows that a direction improves, and marks those that it makes worse. */
    private static Separation test(Likelihood likelihood, double[] direction, BitSet free, BitSet worsened) {
        double[] moves = likelihood.design.uncentred().multiply(direction);
        // What the held rows move is rounding error, and shows how large that is.
        double noise = 0;
        for (int row = 0; row < moves.length; row++) {
            if (likelihood.response.weight()[row] > 0) {
                noise = Math.max(noise, Math.abs(moves[row]) * (free.get(row) ? 1e-12 : 100));
            }
        }
        noise = likelihood.world().allreduce(noise, Op.MAX);
        var improved = new BitSet();
        for (int row = free.nextSetBit(0); row >= 0; row = free.nextSetBit(row + 1)) {
            double gain = moves[row] * likelihood.separatingSign(row);
            improved.set(row, gain > noise);
            worsened.set(row, gain < -noise);
        }
        return new Separation(direction, improved);
    }
}
