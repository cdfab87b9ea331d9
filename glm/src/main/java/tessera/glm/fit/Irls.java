package tessera.glm.fit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.glm.fit.Information.Step;

/**
 * Iteratively reweighted least squares, written as Fisher scoring: each step solves Xᵀ W X · change = score. In this
 * form an inexact or reused Xᵀ W X slows the steps but cannot move the point at which they settle. Collective.
 */
final class Irls {
    private static final int MOST_ITERATIONS = 100;
    private static final int MOST_HALVINGS = 60;
    /** How often steps may leave the range of valid means before the search is left to {@link InteriorPoint}. */
    private static final int MOST_BOUNDARY_HITS = 3;

    /** If the weights worsen the condition number by this much, some have vanished, and steps are mere noise. */
    private static final double LARGEST_CONDITION_GROWTH = 1e7;

    /** Convergence is slow if a step is longer than this share of the one before. */
    private static final double SLOW = 0.25;

    /** With at least this many dense columns and entries, the crossproduct is most of the cost of a pass. */
    private static final int COSTLY_COLUMNS = 40;

    private static final long COSTLY_ENTRIES = 1_000_000;

    private final Likelihood likelihood;
    private final boolean reusesInformation;
    private double precision;

    private Evaluation here;
    private Information information;
    /** Whether the information was computed at {@link #here}, and is not a reused one. */
    private boolean informationIsCurrent;

    private final BfgsUpdates updates = new BfgsUpdates();

    private int iterations;
    private int boundaryHits;
    /** Whether steps use the observed information, as they do once Fisher's have been seen to fail. */
    private boolean usesNewton;

    private @Nullable Separation separation;

    /**
     * @param start a valid point, at which the likelihood was last evaluated
     * @param guess the information to use unless the point has its own crossproduct
     */
    Irls(Likelihood likelihood, Evaluation start, Information guess) {
        this.likelihood = likelihood;
        this.reusesInformation = reusesInformation(likelihood);
        // In standard errors, the last step is below 1e-9 √n and below 1e-6.
        this.precision = Math.min(1e-9, 1e-6 / Math.sqrt((double) likelihood.rows));
        this.information = guess;
        this.here = start;
        moveTo(start);
    }

    /** Whether a search should start without a crossproduct. Least squares needs only the first. */
    static boolean reusesInformation(Likelihood likelihood) {
        int columns = likelihood.design.denseCols();
        return likelihood.family.isLinear()
                || (columns >= COSTLY_COLUMNS && likelihood.rows * columns >= COSTLY_ENTRIES);
    }

    /** Stops within about a standard error of the maximum. */
    Irls roughly() {
        precision = 1 / Math.sqrt((double) likelihood.rows);
        return this;
    }

    Optimum run() {
        double previous = Double.NaN;
        double separationCheckSize = 1e-3 * Math.sqrt(here.deviance() / (double) likelihood.rows);
        double worstCondition = LARGEST_CONDITION_GROWTH * information.condition();
        for (; iterations < MOST_ITERATIONS && boundaryHits < MOST_BOUNDARY_HITS; iterations++) {
            if (information.condition() > worstCondition) {
                break;
            }
            Step scoring = updates.step(information, here.score());
            Step step = usesNewton ? newtonStep().orElse(scoring) : scoring;
            double shrinkage = step.size() / previous;
            boolean slow = shrinkage > SLOW;
            boolean converged = step.size() <= tolerance() && scoring.size() <= 1e4 * tolerance();

            // Separated data also give small steps, but each is nearly as long as the last.
            if (informationIsCurrent && (converged || (slow && step.size() < separationCheckSize))) {
                separationCheckSize = step.size() / 10;
                if (Separation.isPossible(likelihood, here, scoring)) {
                    separation = Separation.prove(likelihood, here, scoring).orElse(null);
                    if (separation != null) {
                        return end(Termination.SEPARATED, here.coefficients());
                    }
                } else if (converged && !likelihood.drivesMeanToZero(step.change())) {
                    return end(Termination.CONVERGED, step.from(here.coefficients(), 1));
                } else if (converged && step.size() <= 100 * roundingError()) {
                    break;
                }
            }

            boolean nextIsLast = converged || 2 * step.size() * shrinkage <= tolerance();
            usesNewton |= slow && informationIsCurrent && !likelihood.family.isCanonical();
            if (!advance(step, !likelihood.family.isLinear() && (!reusesInformation || slow || nextIsLast))) {
                break;
            }
            previous = step.size();
        }
        // Under a link with heavy tails, the weights of separated rows vanish before the steps are small
        // enough for the check above.
        separation = Separation.prove(likelihood, here, information.step(here.score()))
                .orElse(null);
        return end(separation == null ? Termination.NOT_CONVERGED : Termination.SEPARATED, here.coefficients());
    }

    private Optional<Step> newtonStep() {
        return Information.ifPositiveDefinite(likelihood.world(), likelihood.observedCrossproduct())
                .map(observed -> observed.step(here.score()));
    }

    /**
     * Takes the step, halved until the means are valid and the deviance falls by a fifth of the predicted fall
     * (Armijo's rule).
     */
    private boolean advance(Step step, boolean withCrossproduct) {
        double roundingAllowance =
                1e-10 * here.deviance() + roundingError() * (2 * Math.sqrt(here.deviance()) + roundingError());
        double fraction = 1;
        for (int halvings = 0; halvings < MOST_HALVINGS; halvings++, fraction /= 2) {
            double[] coefficients = step.from(here.coefficients(), fraction);
            Evaluation trial = likelihood.at(coefficients, withCrossproduct && halvings == 0);
            double predictedFall = fraction * step.size() * step.size();
            if (trial.isValid() && trial.deviance() <= here.deviance() - predictedFall / 5 + roundingAllowance) {
                moveTo(halvings == 0 ? trial : likelihood.at(coefficients, true));
                usesNewton |= halvings > 0 && !likelihood.family.isCanonical();
                return true;
            }
            boundaryHits += halvings == 0 && !trial.isValid() && likelihood.hasBoundaryRows ? 1 : 0;
        }
        here = likelihood.at(here.coefficients(), false);
        return false;
    }

    private void moveTo(Evaluation point) {
        Optional<Information> fresh = point.crossproduct()
                .flatMap(crossproduct -> Information.of(likelihood.design, crossproduct, likelihood.weights));
        information = fresh.orElse(information);
        informationIsCurrent = fresh.isPresent() || likelihood.family.isLinear();
        if (point.crossproduct().isPresent() || informationIsCurrent) {
            updates.clear();
        } else {
            updates.add(here, point);
        }
        here = point;
    }

    private double tolerance() {
        return Math.max(precision * Math.sqrt(here.deviance()), roundingError());
    }

    /** A bound on the size of a step that is made of rounding errors alone. */
    private double roundingError() {
        double size = here.predictorSize() + information.condition() * Math.sqrt(here.deviance());
        for (int j = 0; j < here.coefficients().length; j++) {
            size += Math.abs(here.coefficients()[j]) * information.length(j);
        }
        return 16 * Math.ulp(1.0) * size;
    }

    private Optimum end(Termination termination, double[] coefficients) {
        return new Optimum(
                termination,
                iterations + 1,
                likelihood,
                coefficients,
                here,
                information,
                Optional.ofNullable(separation));
    }
}
