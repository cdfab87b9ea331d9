package tessera.glm.family;

/** Positive measurements with a constant coefficient of variation. */
record Gamma() implements Distribution {
    @Override
    public String name() {
        return "Gamma";
    }

    @Override
    public boolean isCanonical(Link link) {
        return link == Link.INVERSE;
    }

    @Override
    public boolean allowsResponse(double y) {
        return y > 0;
    }

    @Override
    public String responseRule() {
        return "A Gamma response has to be positive";
    }

    @Override
    public boolean allows(Mean mean) {
        return mean.value > 0 && Double.isFinite(mean.value);
    }

    @Override
    public double variance(Mean mean) {
        return mean.value * mean.value;
    }

    @Override
    public double varianceSlope(Mean mean) {
        return 2 * mean.value;
    }

    @Override
    public double deviance(double y, Mean mean) {
        return 2 * (y - mean.value - Logs.yLogRatio(y, mean.value) * mean.value / y) / mean.value;
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        double shape = totals.weight() / totals.deviance();
        return weight * (Logs.peak(shape) + Math.log(shape) - shape * deviance(y, mean) / 2 - Math.log(y));
    }
}
