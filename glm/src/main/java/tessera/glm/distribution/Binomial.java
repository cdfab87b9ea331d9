package tessera.glm.distribution;

/** The share of successes in a number of trials, which is the row's weight. */
record Binomial() implements Distribution {
    @Override
    public boolean allowsResponse(double y) {
        return y >= 0 && y <= 1;
    }

    @Override
    public String responseRule() {
        return "A binomial response has to lie between 0 and 1 (for counts use cbind(successes, failures), and for two other values factor(y))";
    }

    @Override
    public boolean allows(Mean mean) {
        return mean.value > 0 && mean.complement > 0;
    }

    @Override
    public double variance(Mean mean) {
        return mean.value * mean.complement;
    }

    @Override
    public double varianceSlope(Mean mean) {
        return mean.complement - mean.value;
    }

    @Override
    public double startingMean(double y, double weight) {
        return (weight * y + 0.5) / (weight + 1);
    }

    @Override
    public double residual(double y, Mean mean) {
        return y * mean.complement - (1 - y) * mean.value;
    }

    @Override
    public boolean isConcaveUnder(LinkFunction link) {
        return link != LinkFunction.CAUCHIT && link != LinkFunction.INVERSE && link != LinkFunction.INVERSE_SQUARE;
    }

    @Override
    public double deviance(double y, Mean mean) {
        if (y * (1 - y) == 0) {
            // A probability near 1 has lost the digits of its logarithm, which a large weight would bring to light.
            double miss = y * mean.complement + (1 - y) * mean.value;
            double logProbability =
                    miss < 1e-4 ? Math.log1p(-miss) : Math.log(y * mean.value + (1 - y) * mean.complement);
            return 2 * (mean.clampingGain(y, 1 - y) - logProbability);
        }
        return 2
                * (SaddlePoint.yLogRatio(y, mean.value)
                        + SaddlePoint.yLogRatio(1 - y, mean.complement)
                        + mean.clampingGain(y, 1 - y));
    }

    @Override
    public double logLikelihood(double y, double trials, double weight, Mean mean, Totals totals) {
        if (trials == 0) {
            return 0;
        }
        double successes = Math.rint(trials * y);
        double failures = Math.rint(trials) - successes;
        // Two Poisson counts, given their total (Loader, 2000). Unlike factorials, these terms do not cancel.
        double total = successes + failures;
        double saturated = SaddlePoint.logProbabilityAtMean(successes)
                + SaddlePoint.logProbabilityAtMean(failures)
                - SaddlePoint.logProbabilityAtMean(total);
        double halfDeviance = SaddlePoint.halfDeviance(successes, total * mean.value)
                + SaddlePoint.halfDeviance(failures, total * mean.complement);
        return weight / trials * (saturated - halfDeviance - mean.clampingGain(successes, failures));
    }
}
