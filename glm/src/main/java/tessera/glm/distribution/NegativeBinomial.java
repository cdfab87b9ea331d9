package tessera.glm.distribution;

/** Counts with variance μ + μ² / θ. Until θ has been estimated it is NaN. */
record NegativeBinomial(double theta) implements Distribution {
    @Override
    public boolean allowsResponse(double y) {
        return y >= 0;
    }

    @Override
    public String responseRule() {
        return "A negative binomial response cannot be negative";
    }

    @Override
    public boolean allows(Mean mean) {
        return mean.value > 0 && Double.isFinite(mean.value);
    }

    @Override
    public double variance(Mean mean) {
        return mean.value * (1 + mean.value / theta);
    }

    @Override
    public double varianceSlope(Mean mean) {
        return 1 + 2 * mean.value / theta;
    }

    @Override
    public double startingMean(double y, double weight) {
        return y == 0 ? 1.0 / 6 : y;
    }

    @Override
    public boolean isConcaveUnder(LinkFunction link) {
        return link == LinkFunction.LOG;
    }

    /** That of y successes and θ failures, as two terms that are never negative, so that neither cancels the other. */
    @Override
    public double deviance(double y, Mean mean) {
        double mu = mean.value;
        if (y == 0) {
            return 2 * theta * Math.log1p(mu / theta);
        }
        double excess = (y - mu) / (mu + theta);
        double ratio = (y + theta) / (mu + theta);
        return 2
                * (y * SaddlePoint.logShortfall(-theta * excess / y, mu * ratio / y)
                        + theta * SaddlePoint.logShortfall(excess, ratio)
                        + mean.clampingGain(y, 0));
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        return weight * (SaddlePoint.logProbabilityAtMean(y) + saturatedBelowPoisson(y, theta) - deviance(y, mean) / 2);
    }

    /** The log-likelihood of a count that equals its mean, less that of such a Poisson count. It rises to 0 with θ. */
    static double saturatedBelowPoisson(double y, double theta) {
        return SaddlePoint.logProbabilityAtMean(theta)
                - SaddlePoint.logProbabilityAtMean(y + theta)
                - Math.log1p(y / theta);
    }
}
