package tessera.glm.fit;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import tessera.comm.Op;
import tessera.glm.design.Design;
import tessera.glm.design.ResponseBlock;
import tessera.glm.design.RowValues;
import tessera.glm.information.Aliasing;
import tessera.glm.information.Aliasing.Dependency;
import tessera.glm.information.Step;

/**
 * A proof that no finite maximum exists: a direction d such that X d moves some rows towards a perfect fit, none away
 * from it, and leaves all the others exactly where they are (Albert and Anderson, 1984). Large coefficients or tiny
 * fitted probabilities are never taken as evidence.
 *
 * @param direction d, in uncentred columns
 * @param rows this rank's rows that it moves
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record Separation(double[] direction, BitSet rows) {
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
        return likelihood.anyRow(
                point.coefficients(),
                step.change(),
                (fitted, i, move) -> likelihood.separatingSign(fitted.y[i], fitted.prior[i]) != 0
                        && move * (fitted.weights[i] / fitted.scores[i]) > NEGLIGIBLE_SHARE);
    }

    /**
     * Looks for d among the directions that only the almost perfectly fitted rows determine. Those of them that a
     * candidate makes worse are held in place too, and the search is repeated. Collective.
     */
    static Optional<Separation> prove(Likelihood likelihood, Evaluation point, Step step) {
        Design design = likelihood.design;
        double reach = step.size() / NEGLIGIBLE_SHARE;
        BitSet free = likelihood.rowsWhere(
                point.coefficients(),
                step.change(),
                (fitted, i, _) -> likelihood.separatingSign(fitted.y[i], fitted.prior[i]) != 0
                        && Math.abs(fitted.scores[i]) <= reach * Math.sqrt(fitted.weights[i]));
        for (int round = 0; round < MOST_ROUNDS; round++) {
            RowValues held = likelihood.response.without(free).weight();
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
            dependency.vector().addTo(direction, lead[dependency.column()]);
        }
        return direction;
    }

    /** Finds the free rows that a direction improves, and marks those that it makes worse. */
    private static Separation test(Likelihood likelihood, double[] direction, BitSet free, BitSet worsened) {
        Design design = likelihood.design.uncentred();
        ResponseBlock response = likelihood.response.block(design.blockHeight());
        // What the held rows move is rounding error, and shows how large that is.
        double[] noise = {0};
        design.sweep(x -> {
            double[] moves = x.multiply(direction);
            response.load(x.first(), x.rows());
            for (int i = 0; i < moves.length; i++) {
                if (response.weight[i] > 0) {
                    noise[0] = Math.max(noise[0], Math.abs(moves[i]) * (free.get(x.first() + i) ? 1e-12 : 100));
                }
            }
        });
        likelihood.world().allreduce(noise, Op.MAX);
        var improved = new BitSet();
        design.sweep(x -> {
            double[] moves = x.multiply(direction);
            response.load(x.first(), x.rows());
            for (int i = 0; i < moves.length; i++) {
                double gain = moves[i] * likelihood.separatingSign(response.y[i], response.weight[i]);
                if (free.get(x.first() + i) && Math.abs(gain) > noise[0]) {
                    (gain > 0 ? improved : worsened).set(x.first() + i);
                }
            }
        });
        return new Separation(direction, improved);
    }
}
