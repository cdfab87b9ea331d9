package tessera.glm;

/** Where standard errors come from. */
public enum Covariance {
    /** The family's variance function, times the dispersion. */
    MODEL,
    /** The sandwich of Huber and White, which holds even if the variance function is wrong. */
    HC0,
    /** {@link #HC0} times n / (n − rank). */
    HC1
}
