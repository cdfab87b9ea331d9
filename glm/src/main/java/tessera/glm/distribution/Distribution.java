package tessera.glm.distribution;

import tessera.glm.family.Family;

/** What a family says about one row with response y and mean μ, whatever the link. */
public sealed interface Distribution permits Gaussian, Binomial, Poisson, NegativeBinomial, Gamma, InverseGaussian {
    /** What a likelihood needs from the whole fit, since R's AIC takes the dispersion from the deviance. */
    record Totals(double deviance, double weight, long rows) {}

    static Distribution of(Family family) {
        return switch (family.name()) {
            case "gaussian" -> new Gaussian();
            case "binomial", "quasibinomial" -> new Binomial();
            case "poisson", "quasipoisson" -> new Poisson();
            case "negative.binomial" -> new NegativeBinomial(family.theta());
            case "Gamma" -> new Gamma();
            case "inverse.gaussian" -> new InverseGaussian();
            default -> throw new IllegalArgumentException("No distribution belongs to " + family + ".");
        };
    }

    /** The logarithm of the Poisson probability of a count at a mean equal to it. NaN unless it is a whole number. */
    static double saturatedPoisson(double y) {
        boolean whole = Math.abs(y - Math.rint(y)) <= 1e-7 * Math.max(1, y);
        return whole ? SaddlePoint.logProbabilityAtMean(y) : Double.NaN;
    }

    /** The responses that it allows are an interval. */
    boolean allowsResponse(double y);

    /** What {@link #allowsResponse} asks, as a sentence without its full stop. */
    String responseRule();

    boolean allows(Mean mean);

    /** A mean near y that the distribution allows. */
    default double startingMean(double y, double weight) {
        return y;
    }

    /** y − μ. */
    default double residual(double y, Mean mean) {
        return y - mean.value;
    }

    /** V(μ). */
    double variance(Mean mean);

    /** dV/dμ. */
    double varianceSlope(Mean mean);

    /** A row's observed information divided by its expected information. It can be negative. */
    default double observedOverExpected(double y, LinkFunction link, double eta, Mean mean) {
        return 1 - residual(y, mean) * (link.curvature(eta, mean) / mean.slope - varianceSlope(mean) / variance(mean));
    }

    /** Whether the log-likelihood of every response is concave in η, so that a fit has only one peak. */
    boolean isConcaveUnder(LinkFunction link);

    /** The row's deviance at weight 1. */
    double deviance(double y, Mean mean);

    /**
     * The row's log-likelihood as R's {@code aic} counts it.
     *
     * @param trials for a binomial response, the number of trials, which {@code weight} includes
     */
    double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals);
}
