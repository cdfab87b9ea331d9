package tessera.glm.distribution;

import org.apache.commons.numbers.gamma.LogGamma;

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
    public double deviance(double y, Mean mean) {
        return 2
                * (SaddlePoint.yLogRatio(y, mean.value)
                        - SaddlePoint.yLogRatio(y + theta, mean.value + theta)
                        + mean.clampingGain(y, 0));
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        double mu = mean.value;
        double ways = LogGamma.value(y + theta) - LogGamma.value(theta) - LogGamma.value(y + 1);
        return weight
                * (ways
                        - theta * Math.log1p(mu / theta)
                        + SaddlePoint.yLog(y, mu / (mu + theta))
                        - mean.clampingGain(y, 0));
    }
}
