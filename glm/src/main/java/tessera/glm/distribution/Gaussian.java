package tessera.glm.distribution;

/** Measurements with constant variance. */
record Gaussian() implements Distribution {
    @Override
    public boolean allowsResponse(double y) {
        return Double.isFinite(y);
    }

    @Override
    public String responseRule() {
        return "A gaussian response has to be finite";
    }

    @Override
    public boolean allows(Mean mean) {
        return Double.isFinite(mean.value);
    }

    @Override
    public double variance(Mean mean) {
        return 1;
    }

    @Override
    public double varianceSlope(Mean mean) {
        return 0;
    }

    @Override
    public boolean isConcaveUnder(LinkFunction link) {
        return link == LinkFunction.IDENTITY;
    }

    @Override
    public double deviance(double y, Mean mean) {
        return (y - mean.value) * (y - mean.value);
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        return (Math.log(weight * totals.rows() / (Math.TAU * totals.deviance())) - 1) / 2;
    }
}
