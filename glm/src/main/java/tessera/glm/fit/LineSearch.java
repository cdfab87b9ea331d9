package tessera.glm.fit;

import java.util.Optional;
import tessera.glm.information.Step;

/**
 * A step, halved until the means are valid and the objective falls by a fifth of the predicted fall (Armijo's rule).
 *
 * @param found empty if no part of the step does
 * @param leftValidMeans whether the whole step took some mean out of its range
 */
record LineSearch(Optional<Evaluation> found, boolean wasShortened, boolean leftValidMeans) {
    private static final int MOST_HALVINGS = 60;

    /** How far one step is expected to lower a penalty at most, for each coefficient. */
    private static final double PENALTY_RANGE = 100;

    /**
     * Collective.
     *
     * @param roundingError as in {@link Iterate#roundingError}
     * @param withInformation whether to ask for the information at the end of the whole step
     */
    static LineSearch along(
            Objective objective, Evaluation from, Step step, double roundingError, boolean withInformation) {
        double allowance = 1e-10 * (from.deviance() + Math.abs(from.penalty()))
                + roundingError * (2 * Math.sqrt(from.deviance()) + roundingError);
        double greatestFall =
                from.deviance() + allowance + (objective.isPenalized() ? PENALTY_RANGE * step.change().length : 0);
        boolean leftValidMeans = false;
        double fraction = 1;
        for (int halvings = 0; halvings < MOST_HALVINGS; halvings++, fraction /= 2) {
            Evaluation trial = objective.at(step.from(from.coefficients(), fraction), withInformation && halvings == 0);
            leftValidMeans |= halvings == 0 && !trial.isValid();
            if (trial.isValid() && trial.value() <= from.value() - leastFall(step, fraction) + allowance) {
                return new LineSearch(Optional.of(trial), halvings > 0, leftValidMeans);
            }
            // Where weights have vanished, a step can be 1e100 times too long. No pass is needed to see that.
            while (leastFall(step, fraction / 2) > greatestFall) {
                fraction /= 2;
            }
        }
        return new LineSearch(Optional.empty(), true, leftValidMeans);
    }

    private static double leastFall(Step step, double fraction) {
        return fraction * step.size() * step.size() / 5;
    }
}
