package tessera.glm;

import java.util.Locale;

/** Whether a fit can be trusted. */
public enum Status {
    CONVERGED,
    /** Some coefficients have no finite estimate. The others are given at their limits. */
    SEPARATED,
    /** The estimates are where the search stopped, and have no standard errors. */
    NOT_CONVERGED;

    /** As in JSON output: {@code not_converged}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
