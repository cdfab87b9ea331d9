package tessera.glm.fit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tessera.glm.fit.Information.Step;

/**
 * Iteratively reweighted least squares, written as Fisher scoring: each step solves Xᵀ W X · change = score. In this form
 * an inexact or reused Xᵀ W X slows the steps but cannot move the point at which they settle. Collective.
 */
final class Irls {
    private static final int MOST_ITERATIONS = 100;
    private static final int MOST_HALVINGS = 60;
    /** How often steps may hit a wall before the search is left to {@link SafePath}. */
    private static final int MOST_BUMPS = 3;

    /** If the weights worsen the condition number by this much, some have vanished, and steps are mere noise. */
    private static final double COLLAPSE = 1e7;

    /** Steps that shrink by less than this are slow. */
    private static final double SLOW = 0.25;

    /** From this many dense columns, and entries, a pass costs several times more with the crossproduct than without. */
    private static final int COSTLY_COLUMNS = 40;

    private static final long COSTLY_ENTRIES = 1_000_000;

    private final Likelihood likelihood;
    private final boolean reusesInformation;
    private double precision;

    private Point here;
    private Information information;
    /** Whether the information has the weights of {@link #here}. */
    private boolean current;

    private final Secants secants = new Secants();

    private int iterations;
    private int bumps;
    /** Whether steps use the observed information, as they do once Fisher's have been seen to fail. */
    private boolean newton;

    private @Nullable Separation separation;

    /**
     * @param start a valid point, and the likelihood's last
     * @param guess the information to use unless the point has its own crossproduct
     */
    Irls(Likelihood likelihood, Point start, Information guess) {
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
        double suspicious = 1e-3 * Math.sqrt(here.deviance() / (double) likelihood.rows);
        double worstCondition = COLLAPSE * information.condition();
        for (; iterations < MOST_ITERATIONS && bumps < MOST_BUMPS; iterations++) {
            if (information.condition() > worstCondition) {
                break;
            }
            Step scoring = secants.step(information, here.score());
            Step step = newton ? newtonStep().orElse(scoring) : scoring;
            double shrinkage = step.size() / previous;
            boolean slow = shrinkage > SLOW;
            boolean settled = step.size() <= tolerance() && scoring.size() <= 1e4 * tolerance();

            // Separated data also give small steps, but each is nearly as long as the last.
            if (current && (settled || (slow && step.size() < suspicious))) {
                suspicious = step.size() / 10;
                if (Separation.isPossible(likelihood, here, scoring)) {
                    separation = Separation.prove(likelihood, here, scoring).orElse(null);
                    if (separation != null) {
                        return end(Ending.SEPARATED, here.coefficients());
                    }
                } else if (settled && !likelihood.isFading(step.change())) {
                    return end(Ending.SETTLED, step.from(here.coefficients(), 1));
                } else if (settled && step.size() <= 100 * roundingError()) {
                    break;
                }
            }

            boolean nextIsLast = settled || 2 * step.size() * shrinkage <= tolerance();
            newton |= slow && current && !likelihood.family.isCanonical();
            if (!advance(step, !likelihood.family.isLinear() && (!reusesInformation || slow || nextIsLast))) {
                break;
            }
            previous = step.size();
        }
        // Under a link with heavy tails, the weights of separated rows vanish before the steps look suspicious.
        separation = Separation.prove(likelihood, here, information.step(here.score()))
                .orElse(null);
        return end(separation == null ? Ending.UNSETTLED : Ending.SEPARATED, here.coefficients());
    }

    private Optional<Step> newtonStep() {
        return Information.ifPositiveDefinite(likelihood.world(), likelihood.observedCrossproduct())
                .map(observed -> observed.step(here.score()));
    }

    /** Takes the step, halved until the means are valid and the deviance falls by a fair share of what it promised. */
    private boolean advance(Step step, boolean withCrossproduct) {
        double slack = 1e-10 * here.deviance() + roundingError() * (2 * Math.sqrt(here.deviance()) + roundingError());
        double fraction = 1;
        for (int halvings = 0; halvings < MOST_HALVINGS; halvings++, fraction /= 2) {
            double[] coefficients = step.from(here.coefficients(), fraction);
            Point trial = likelihood.at(coefficients, withCrossproduct && halvings == 0);
            double promised = fraction * step.size() * step.size();
            if (trial.isValid() && trial.deviance() <= here.deviance() - promised / 5 + slack) {
                moveTo(halvings == 0 ? trial : likelihood.at(coefficients, true));
                newton |= halvings > 0 && !likelihood.family.isCanonical();
                return true;
            }
            bumps += halvings == 0 && !trial.isValid() && likelihood.hasWalls ? 1 : 0;
        }
        here = likelihood.at(here.coefficients(), false);
        return false;
    }

    private void moveTo(Point point) {
        Optional<Information> fresh = point.crossproduct()
                .flatMap(crossproduct -> Information.of(likelihood.design, crossproduct, likelihood.weights));
        information = fresh.orElse(information);
        current = fresh.isPresent() || likelihood.family.isLinear();
        if (point.crossproduct().isPresent() || current) {
            secants.clear();
        } else {
            secants.add(here, point);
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

    private Optimum end(Ending ending, double[] coefficients) {
        return new Optimum(
                ending, iterations + 1, likelihood, coefficients, here, information, Optional.ofNullable(separation));
    }
}
