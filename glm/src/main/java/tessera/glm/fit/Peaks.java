package tessera.glm.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import tessera.comm.Op;

/** The distinct places where the searches of one likelihood have ended. Replicated, and its methods are collective. */
final class Peaks {
    /** Two ends within this many standard errors of each other are one. */
    private static final double SAME = 0.5;

    /** Values that agree to this share are a tie, which the earlier end wins whatever the rounding errors were. */
    private static final double TIE = 1e-8;

    /** Where the condition number is this many times that of the best end, the sign of the curvature is rounding error. */
    private static final double PLATEAU = 1e4;

    private record End(Optimum optimum, double value) {}

    private final ToDoubleFunction<Optimum> valuation;
    private final List<End> ends = new ArrayList<>();
    private End best;

    /** @param valuation −2 times the log-likelihood, but for a constant */
    Peaks(Optimum first, ToDoubleFunction<Optimum> valuation) {
        this.valuation = valuation;
        best = new End(first, valuation.applyAsDouble(first));
        ends.add(best);
    }

    /** The end with the greatest likelihood. If that is no peak, then neither is any peak the maximum. */
    Optimum best() {
        return best.optimum;
    }

    double bestValue() {
        return best.value;
    }

    List<Optimum> all() {
        return ends.stream()
                .sorted(Comparator.comparingDouble(End::value))
                .map(End::optimum)
                .toList();
    }

    /** Whether a search that has come this far is about to end at a known peak. */
    boolean contains(Optimum optimum) {
        double value = valuation.applyAsDouble(optimum);
        return ends.stream().anyMatch(known -> isPeak(known.optimum) && isAt(known, optimum, value));
    }

    void add(Optimum optimum) {
        var end = new End(optimum, valuation.applyAsDouble(optimum));
        double tie = tie(best.optimum);
        boolean isBest = optimum.termination() == Termination.SEPARATED
                || end.value < best.value - tie
                || (isPeak(optimum) && !isPeak(best.optimum) && end.value <= best.value + tie);
        if (isBest || (isStrictPeak(optimum) && !contains(optimum))) {
            ends.removeIf(known -> isAt(known, optimum, end.value));
            ends.add(end);
            best = isBest ? end : best;
        }
    }

    /** The best end, with the other peaks. */
    Optimum highest() {
        if (!isPeak(best.optimum)) {
            return best.optimum;
        }
        return best.optimum.above(ends.stream()
                .filter(end -> !end.equals(best) && isStrictPeak(end.optimum))
                .map(end -> new LowerPeak(
                        end.optimum.likelihood().design.uncentre(end.optimum.coefficients()),
                        Math.max(0, end.value - best.value)))
                .sorted(Comparator.comparingDouble(LowerPeak::rise))
                .toList());
    }

    private static boolean isPeak(Optimum optimum) {
        return optimum.termination() == Termination.CONVERGED || optimum.termination() == Termination.ON_BOUNDARY;
    }

    /** Steps also vanish on a plateau, where some means have run off and no longer change the likelihood. */
    private boolean isStrictPeak(Optimum optimum) {
        return optimum.termination() == Termination.ON_BOUNDARY
                || (isPeak(optimum)
                        && optimum.information().condition()
                                < PLATEAU * best.optimum.information().condition()
                        && optimum.likelihood()
                                .observedInformation(optimum.point().coefficients())
                                .isPresent());
    }

    private static double tie(Optimum optimum) {
        Evaluation point = optimum.point();
        double error = new Iterate(point, optimum.information(), true).roundingError();
        return TIE * (point.deviance() + Math.abs(point.penalty()))
                + Math.min(error * (2 * Math.sqrt(point.deviance()) + error), 1e-3 * point.deviance());
    }

    private static boolean isAt(End known, Optimum other, double value) {
        Optimum peak = known.optimum;
        double reach = SAME * SAME * peak.point().deviance() / (double) peak.likelihood().rows + tie(peak);
        return Math.abs(value - known.value) <= reach && squaredDistance(peak, other.coefficients()) <= reach;
    }

    /** In the metric of the peak's information. */
    private static double squaredDistance(Optimum peak, double[] coefficients) {
        var change = new double[coefficients.length];
        Arrays.setAll(change, j -> coefficients[j] - peak.coefficients()[j]);
        double[] sum = {0};
        peak.likelihood().sweep(peak.point().coefficients(), (x, fitted) -> {
            double[] moves = x.multiply(change);
            for (int i = 0; i < moves.length; i++) {
                sum[0] += fitted.weights[i] * moves[i] * moves[i];
            }
        });
        return peak.likelihood().world().allreduce(sum[0], Op.SUM);
    }
}
