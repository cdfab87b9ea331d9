package tessera.glm.fit;

import java.util.Arrays;
import java.util.Optional;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.local.Tile;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.design.ResponseStatistics;
import tessera.glm.design.WeightedCrossproduct;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;

/**
 * A design, a response and a family, and what they give at any coefficients. Each evaluation is one pass: a block of X
 * stays in cache while it yields its predictor, its weights, its score and its crossproduct. The ranks then add up
 * O(p²) numbers. Methods are collective, and each overwrites the vectors that the last one left.
 */
final class Likelihood {
    final Design design;
    final Response response;
    final Family family;
    final Distribution distribution;
    final LinkFunction link;
    /** The number of rows with any weight. */
    final long rows;

    final double totalWeight;
    final double meanResponse;
    /** Whether some response lies on a limit of the means that the link reaches, as 0 does for an identity Poisson. */
    final boolean hasBoundaryRows;

    /** For each local row: η, the working weight, and the score (the derivative of the log-likelihood by η). */
    final double[] eta;

    final double[] weights;
    final double[] scores;

    private final int signAtZero;
    private final int signAtOne;

    /** Finding a block's means first, and only then using them, lets the processor overlap their exponentials. */
    private final Mean[] means;

    Likelihood(Design design, Response response, Family family) {
        this.design = design;
        this.response = response;
        this.family = family;
        distribution = Distribution.of(family);
        link = LinkFunction.of(family);
        eta = new double[design.localRows()];
        weights = new double[eta.length];
        scores = new double[eta.length];
        signAtZero = infiniteSign(link.apply(0));
        signAtOne = infiniteSign(link.apply(1));
        ResponseStatistics statistics = response.statistics();
        rows = statistics.rows();
        totalWeight = statistics.weight();
        meanResponse = statistics.mean();
        hasBoundaryRows =
                (statistics.weightAtZero() > 0 && isBoundary(0)) || (statistics.weightAtOne() > 0 && isBoundary(1));
        means = new Mean[design.blockHeight()];
        Arrays.setAll(means, _ -> new Mean());
    }

    private static int infiniteSign(double eta) {
        return Double.isInfinite(eta) ? (int) Math.signum(eta) : 0;
    }

    /** Whether y is a limit of the allowed means that η reaches at a finite value, as 0 is for an identity Poisson. */
    boolean isBoundary(double y) {
        return (y == 0 || y == 1)
                && Double.isFinite(link.apply(y))
                && !distribution.allows(link.invert(link.apply(y), new Mean()));
    }

    Communicator world() {
        return design.world();
    }

    /** −1 or 1 if a row is fitted perfectly only as η goes to that infinity; otherwise 0. */
    int separatingSign(int row) {
        double y = response.y()[row];
        return response.weight()[row] == 0 ? 0 : y == 0 ? signAtZero : y == 1 ? signAtOne : 0;
    }

    Evaluation at(double[] coefficients, boolean withCrossproduct) {
        double p = design.denseCols();
        return world().measure(
                        withCrossproduct ? "glm score and crossprod" : "glm score",
                        (double) rows * p * (withCrossproduct ? p + 4 : 4),
                        () -> pass(coefficients, withCrossproduct));
    }

    private Evaluation pass(double[] coefficients, boolean withCrossproduct) {
        int p = design.cols();
        var sums = new double[p + 4];
        var crossproduct = withCrossproduct ? new WeightedCrossproduct(design) : null;
        design.sweep(block -> {
            block.multiply(coefficients, eta);
            findMeans(block.first(), block.end());
            weigh(block.first(), block.end(), sums);
            block.addTransposedProduct(scores, sums);
            if (crossproduct != null) {
                crossproduct.add(block, weights);
            }
        });
        world().allreduce(sums, Op.SUM);
        return new Evaluation(
                coefficients,
                Arrays.copyOf(sums, p),
                Math.max(sums[p], 0),
                sums[p + 1],
                Math.sqrt(sums[p + 2]),
                sums[p + 3],
                Optional.ofNullable(crossproduct).map(WeightedCrossproduct::sum));
    }

    /** Adds the offset to η, and inverts the link. */
    private void findMeans(int from, int to) {
        double[] offset = response.offset();
        for (int row = from; row < to; row++) {
            eta[row] += offset[row];
            link.invert(eta[row], means[row - from]);
        }
    }

    /**
     * Finds the weights and scores from the means, and adds the four totals of an {@link Evaluation} to the end of the
     * sums.
     */
    private void weigh(int from, int to, double[] sums) {
        double[] y = response.y();
        double[] prior = response.weight();
        // A link through exp rounds the mean as a change of ε in η would, even at η = 0.
        double leastSize = signAtZero < 0 ? 1 : 0;
        double deviance = 0;
        double pearson = 0;
        double size = 0;
        double inverseSquaredResiduals = 0;
        for (int row = from; row < to; row++) {
            if (prior[row] > 0) {
                Mean mean = means[row - from].withSlopeFor(y[row]);
                double residual = distribution.residual(y[row], mean);
                double precision = prior[row] / distribution.variance(mean);
                double squared = precision * residual * residual;
                scores[row] = precision * mean.slope() * residual;
                weights[row] = precision * mean.slope() * mean.slope();
                deviance += distribution.allows(mean) ? prior[row] * distribution.deviance(y[row], mean) : Double.NaN;
                pearson += squared;
                size += weights[row] * (eta[row] * eta[row] + leastSize);
                inverseSquaredResiduals += y[row] * (1 - y[row]) == 0 && signAtZero != 0 ? 1 / squared : 0;
            }
        }
        int p = design.cols();
        sums[p] += deviance;
        sums[p + 1] += pearson;
        sums[p + 2] += size;
        sums[p + 3] += inverseSquaredResiduals;
    }

    /**
     * Whether a change still shrinks some gaussian mean by a good share of itself. Responses of both signs can draw a
     * mean towards a 0 that the link never reaches, by steps that are tiny in standard errors.
     */
    boolean drivesMeanToZero(double[] change) {
        var mean = new Mean();
        if (signAtZero == 0 || !distribution.allows(mean.set(0))) {
            return false;
        }
        double[] moves = design.multiply(change);
        boolean vanishing = false;
        for (int row = 0; row < moves.length; row++) {
            link.invert(eta[row], mean);
            vanishing |= response.weight()[row] > 0 && moves[row] * (mean.slope() / mean.value()) < -0.1;
        }
        return world().any(vanishing);
    }

    /** Minus the second derivative of the log-likelihood, at the coefficients last evaluated. */
    Tile observedCrossproduct() {
        var observed = new double[eta.length];
        var mean = new Mean();
        for (int row = 0; row < eta.length; row++) {
            if (weights[row] > 0) {
                link.invert(eta[row], mean).withSlopeFor(response.y()[row]);
                observed[row] =
                        weights[row] * distribution.observedOverExpected(response.y()[row], link, eta[row], mean);
            }
        }
        return WeightedCrossproduct.of(design, observed);
    }

    /** Xᵀ u on every rank. */
    double[] transposedProduct(double[] u) {
        var product = new double[design.cols()];
        design.sweep(block -> block.addTransposedProduct(u, product));
        world().allreduce(product, Op.SUM);
        return product;
    }

    /** Whether the link has a valid η for this mean. */
    boolean reaches(double mu) {
        double predictor = link.apply(mu);
        return Double.isFinite(predictor) && distribution.allows(link.invert(predictor, new Mean()));
    }

    /** A valid mean for a model with no predictors: the average response, or a value near it. */
    double constantMean() {
        double nudged = distribution.startingMean(meanResponse, totalWeight);
        return reaches(meanResponse) ? meanResponse : reaches(nudged) ? nudged : 0.5;
    }
}
