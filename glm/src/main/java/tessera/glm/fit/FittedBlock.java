package tessera.glm.fit;

import tessera.glm.design.DesignBlock;
import tessera.glm.design.ResponseBlock;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;

/** A block of rows at some coefficients: their response, linear predictor, mean, working weight and score. Each fit overwrites it. */
final class FittedBlock {
    final ResponseBlock response;
    final double[] y;
    final double[] prior;
    final double[] eta;
    /** Finding a block's means first, and only then using them, lets the processor overlap their exponentials. */
    final Mean[] means;

    final double[] weights;
    /** The derivative of each row's log-likelihood by η. */
    final double[] scores;

    /** The squares of the Pearson residuals. */
    final double[] pearson;

    private final Distribution distribution;
    private final LinkFunction link;

    FittedBlock(Likelihood likelihood) {
        distribution = likelihood.distribution;
        link = likelihood.link;
        response = likelihood.response.block(likelihood.design.blockHeight());
        y = response.y;
        prior = response.weight;
        eta = new double[y.length];
        weights = new double[y.length];
        scores = new double[y.length];
        pearson = new double[y.length];
        means = new Mean[y.length];
        for (int i = 0; i < means.length; i++) {
            means[i] = new Mean();
        }
    }

    /** The index of its first row among the rank's rows. */
    int first() {
        return response.first();
    }

    int rows() {
        return response.rows();
    }

    FittedBlock fit(DesignBlock x, double[] coefficients) {
        response.load(x.first(), x.rows());
        x.multiply(coefficients, eta);
        findMeans();
        weigh();
        return this;
    }

    private void findMeans() {
        for (int i = 0, rows = rows(); i < rows; i++) {
            eta[i] += response.offset[i];
            link.invert(eta[i], means[i]);
        }
    }

    private void weigh() {
        for (int i = 0, rows = rows(); i < rows; i++) {
            Mean mean = means[i].withSlopeFor(y[i]);
            double precision = prior[i] / distribution.variance(mean);
            double residual = distribution.residual(y[i], mean);
            scores[i] = prior[i] > 0 ? precision * mean.slope() * residual : 0;
            weights[i] = prior[i] > 0 ? precision * mean.slope() * mean.slope() : 0;
            pearson[i] = precision * residual * residual;
        }
    }
}
