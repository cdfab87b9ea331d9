package tessera.glm.distribution;

/** Positive measurements whose variance grows as the cube of their mean. */
record InverseGaussian() implements Distribution {
    @Override
    public boolean allowsResponse(double y) {
        return y > 0;
    }

    @Override
    public String responseRule() {
        return "An inverse Gaussian response has to be positive";
    }

    @Override
    public boolean allows(Mean mean) {
        return mean.value > 0 && Double.isFinite(mean.value);
    }

    @Override
    public double variance(Mean mean) {
        return mean.value * mean.value * mean.value;
    }

    @Override
    public double varianceSlope(Mean mean) {
        return 3 * mean.value * mean.value;
    }

    @Override
    public boolean isConcaveUnder(LinkFunction link) {
        return link == LinkFunction.INVERSE_SQUARE || link == LinkFunction.INVERSE;
    }

    @Override
    public double deviance(double y, Mean mean) {
        double excess = (y - mean.value) / mean.value;
        return excess * excess / y;
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        return -weight * (1 + Math.log(Math.TAU * totals.deviance() / totals.weight()) + 3 * Math.log(y)) / 2;
    }
}
