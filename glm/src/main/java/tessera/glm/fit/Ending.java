package tessera.glm.fit;

/** How the search for the maximum ended. */
public enum Ending {
    /** At a finite maximum. */
    SETTLED,
    /** The likelihood rises for ever along some direction. */
    SEPARATED,
    /** Against the limit of the valid means, such as a probability of 1 under the log link. */
    AT_WALL,
    /** Out of iterations, or with no step that helps. */
    UNSETTLED
}
