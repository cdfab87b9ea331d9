package tessera.glm.fit;

import java.util.Arrays;
import java.util.Optional;
import tessera.comm.Op;
import tessera.glm.design.RowSample;
import tessera.glm.information.Information;
import tessera.glm.information.Step;

/**
 * A large fit takes its early steps, which need no precision, more cheaply: a long one on a sample of its rows, and a wide
 * one with no information matrix at all. A sample says little about the many levels of a factor, so a long fit that consists
 * of those starts from the null model. A pilot that gives any trouble is ignored. Collective.
 */
final class PilotFit {
    /** A sample has one row in this many. */
    private static final int RATE = 16;

    private static final int ROWS_PER_COLUMN = 50;
    private static final int FEWEST_ROWS = 4000;
    private static final int MANY_LEVELS = 100;

    /** Quasi-Newton steps need some thirty passes, in place of about six information matrices. */
    private static final int FEWEST_PASSES_PER_INFORMATION = 6;

    private PilotFit() {}

    /** Where the search of all the rows begins. Empty unless the fit is large. */
    static Optional<StartingValues> start(Likelihood full) {
        if (full.family.isLinear()) {
            return Optional.empty();
        }
        if (full.rows / RATE >= Math.max(FEWEST_ROWS, ROWS_PER_COLUMN * full.design.cols())) {
            boolean isMostlyLevels =
                    full.design.cols() - full.design.denseCols() > Math.max(MANY_LEVELS, full.design.denseCols());
            return isMostlyLevels && full.design.hasIntercept() && full.family.isCanonical()
                    ? StartingValues.constantPoint(full, coefficients -> informed(full, coefficients))
                            .flatMap(start -> startAt(full, start))
                    : fromSample(full);
        }
        boolean isWide = StepRule.reusesInformation(full)
                && StepRule.passesPerInformation(full) >= FEWEST_PASSES_PER_INFORMATION;
        return isWide && full.design.hasIntercept() ? byQuasiNewton(full) : Optional.empty();
    }

    /** Stops within about a standard error of the sample's maximum, and borrows the sample's information. */
    private static Optional<StartingValues> fromSample(Likelihood full) {
        RowSample rows = RowSample.of(full.design.rows(), RATE);
        var sample = new Likelihood(full.design.take(rows), full.response.take(rows), full.family);
        return StartingValues.ifWellConditioned(sample)
                .map(start -> Irls.maximize(sample, start.iterate(), 1 / Math.sqrt((double) sample.rows)))
                .filter(pilot -> pilot.termination() == Termination.CONVERGED)
                .flatMap(pilot -> scaleUp(pilot, full));
    }

    /** Empty if the pilot fits the other rows far worse than its own, as when it missed an outlier. */
    private static Optional<StartingValues> scaleUp(Optimum pilot, Likelihood full) {
        double ratio = full.totalWeight / pilot.likelihood().totalWeight;
        Evaluation point = StartingValues.evaluate(full, pilot.coefficients());
        return point.isValid() && point.deviance() <= 2 * ratio * pilot.point().deviance()
                ? Optional.of(StartingValues.of(full, point, pilot.information().times(ratio)))
                : Optional.empty();
    }

    /** BFGS from the diagonal of the information. If it converges, the one crossproduct at its end is the fit's last. */
    private static Optional<StartingValues> byQuasiNewton(Likelihood full) {
        return StartingValues.constantPoint(full)
                .map(start -> descend(full, start, diagonalInformation(full, start.coefficients())))
                .flatMap(end -> startAt(full, informed(full, end.coefficients())));
    }

    private static Evaluation informed(Likelihood full, double[] coefficients) {
        return full.at(coefficients, crossproduct -> Information.ifWellConditioned(full.design, crossproduct));
    }

    private static Optional<StartingValues> startAt(Likelihood full, Evaluation start) {
        return start.information().map(information -> StartingValues.of(full, start, information));
    }

    /**
     * The diagonal is scaled to the curvature along the last step (Oren and Luenberger, 1974). The first is shortened p-fold,
     * since p correlated columns can have p times the curvature of one.
     */
    private static Evaluation descend(Likelihood full, Evaluation start, double[] diagonal) {
        var secants = new BfgsUpdates();
        Evaluation point = start;
        double scale = 1.0 / diagonal.length;
        int mostSteps = Math.max(40, StepRule.passesPerInformation(full));
        for (int steps = 0; steps < mostSteps; steps++) {
            double factor = scale;
            Step step = secants.step(score -> divide(factor, score, diagonal), point.score());
            double tolerance = Verdict.fullPrecision(full) * Math.sqrt(point.deviance());
            Optional<Evaluation> next = step.size() > tolerance / 4
                    ? LineSearch.along(full, point, step, 0, false).found()
                    : Optional.empty();
            if (next.isEmpty()) {
                break;
            }
            secants.add(point, next.get());
            scale = Math.max(1, secants.lastCurvatureRatio(diagonal));
            point = next.get();
        }
        return point;
    }

    private static double[] diagonalInformation(Likelihood full, double[] coefficients) {
        var diagonal = new double[coefficients.length];
        full.sweep(
                coefficients, (x, fitted) -> x.addTransposedProduct(entry -> entry * entry, fitted.weights, diagonal));
        full.world().allreduce(diagonal, Op.SUM);
        return diagonal;
    }

    private static double[] divide(double factor, double[] score, double[] diagonal) {
        var change = new double[score.length];
        Arrays.setAll(change, j -> diagonal[j] > 0 ? factor * score[j] / diagonal[j] : 0);
        return change;
    }
}
