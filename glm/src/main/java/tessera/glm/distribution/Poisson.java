package tessera.glm.distribution;

/** Counts whose variance is their mean. */
record Poisson() implements Distribution {
    @Override
    public boolean allowsResponse(double y) {
        return y >= 0;
    }

    @Override
    public String responseRule() {
        return "A Poisson response cannot be negative";
    }

    @Override
    public boolean allows(Mean mean) {
        return mean.value > 0 && Double.isFinite(mean.value);
    }

    @Override
    public double variance(Mean mean) {
        return mean.value;
    }

    @Override
    public double varianceSlope(Mean mean) {
        return 1;
    }

    @Override
    public double startingMean(double y, double weight) {
        return y + 0.1;
    }

    @Override
    public boolean isConcaveUnder(LinkFunction link) {
        return link == LinkFunction.LOG || link == LinkFunction.IDENTITY || link == LinkFunction.SQRT;
    }

    @Override
    public double deviance(double y, Mean mean) {
        return 2 * (SaddlePoint.halfDeviance(y, mean.value) + mean.clampingGain(y, 0));
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        return weight * (Distribution.saturatedPoisson(y) - deviance(y, mean) / 2);
    }
}
