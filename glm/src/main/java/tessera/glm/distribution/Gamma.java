package tessera.glm.distribution;

/** Positive measurements with a constant coefficient of variation. */
record Gamma() implements Distribution {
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
    public boolean isConcaveUnder(LinkFunction link) {
        return link == LinkFunction.INVERSE || link == LinkFunction.LOG;
    }

    @Override
    public double deviance(double y, Mean mean) {
        return 2 * (y - mean.value - SaddlePoint.yLogRatio(y, mean.value) * mean.value / y) / mean.value;
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        double shape = totals.weight() / totals.deviance();
        return weight
                * (SaddlePoint.logProbabilityAtMean(shape)
                        + Math.log(shape)
                        - shape * deviance(y, mean) / 2
                        - Math.log(y));
    }
}
