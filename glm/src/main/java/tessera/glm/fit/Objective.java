package tessera.glm.fit;

/** What a fit minimizes: a deviance, perhaps with a penalty. Its methods are collective, and keep nothing between calls. */
sealed interface Objective permits Likelihood, Firth {
    /** The data, and the likelihood that it is built on. */
    Likelihood likelihood();

    /** Its value and score at some coefficients and, on request, the information there. One pass over the rows, or a few. */
    Evaluation at(double[] coefficients, boolean withInformation);

    /** A penalty keeps the estimates finite, and adds curvature that the information lacks. */
    boolean isPenalized();

    /** The same objective for other rows or weights. */
    Objective on(Likelihood other);

    /** Whether it is proved to have no peak higher than this one. */
    boolean isHighest(Optimum peak);
}
