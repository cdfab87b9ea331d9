package tessera.glm.fit;

/**
 * A local maximum of the likelihood other than the estimate.
 *
 * @param coefficients those of the kept columns, uncentred
 * @param rise by how much the deviance there is greater; with a penalty or an estimated θ, twice the fall in log-likelihood
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record LowerPeak(double[] coefficients, double rise) {}
