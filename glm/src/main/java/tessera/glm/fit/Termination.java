package tessera.glm.fit;

/** How the search for the maximum ended. */
public enum Termination {
    /** At a finite maximum. */
    CONVERGED,
    /** The likelihood rises for ever along some direction. */
    SEPARATED,
    /** On the boundary of the valid means, such as a probability of 1 under the log link. */
    ON_BOUNDARY,
    /** Out of iterations, or with no step that helps. */
    NOT_CONVERGED
}
