package tessera.glm.fit;

import java.util.Optional;
import tessera.glm.design.RowSample;

/**
 * A large fit takes its early steps, which need no precision, on a sample of the rows, and borrows the sample's
 * information. A sample that gives any trouble is ignored. Collective.
 */
final class PilotFit {
    /** A sample has one row in this many. */
    private static final int RATE = 16;

    private static final int ROWS_PER_COLUMN = 50;
    private static final int FEWEST_ROWS = 4000;

    private PilotFit() {}

    /** Where the search of all the rows begins. Empty unless they are many. */
    static Optional<StartingValues> start(Likelihood full) {
        if (full.family.isLinear() || full.rows / RATE < Math.max(FEWEST_ROWS, ROWS_PER_COLUMN * full.design.cols())) {
            return Optional.empty();
        }
        RowSample rows = RowSample.of(full.design.rows(), RATE);
        return StartingValues.ifWellConditioned(
                        new Likelihood(full.design.view(rows), full.response.take(rows), full.family))
                .map(start -> start.irls().roughly().run())
                .filter(pilot -> pilot.termination() == Termination.CONVERGED)
                .flatMap(pilot -> scaleUp(pilot, full));
    }

    /** Empty if the pilot fits the other rows far worse than its own, as when it missed an outlier. */
    private static Optional<StartingValues> scaleUp(Optimum pilot, Likelihood full) {
        double ratio = full.totalWeight / pilot.likelihood().totalWeight;
        Evaluation point = StartingValues.evaluate(full, pilot.coefficients());
        return point.isValid() && point.deviance() <= 2 * ratio * pilot.point().deviance()
                ? Optional.of(new StartingValues(
                        Aliasing.none(full.design.cols()),
                        full,
                        point,
                        pilot.information().times(ratio)))
                : Optional.empty();
    }
}
