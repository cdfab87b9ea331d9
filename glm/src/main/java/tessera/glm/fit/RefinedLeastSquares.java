package tessera.glm.fit;

import tessera.dmat.local.Tile;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.design.ResponseBlock;

/**
 * Iterative refinement of least squares (Björck, 1967): the residuals and Xᵀ W r are summed in twice the working
 * precision from the uncentred columns, so the coefficients become those that exact arithmetic would give on the same
 * doubles.
 *
 * @param coefficients of the uncentred columns
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record RefinedLeastSquares(double[] coefficients, double deviance) {
    private static final int MOST_PASSES = 5;

    /** Above this many entries, a well-conditioned fit is not refined: it has about twelve digits already. */
    private static final long CHEAP_ENTRIES = 10_000_000;

    /** Collective. */
    static RefinedLeastSquares of(Optimum optimum) {
        Likelihood likelihood = optimum.likelihood();
        Design centred = likelihood.design;
        int p = centred.cols();
        double[] coefficients = centred.uncentre(optimum.coefficients());
        double deviance = optimum.point().deviance();
        boolean converged = optimum.information().isWellConditioned() && likelihood.rows * p > CHEAP_ENTRIES;
        for (int pass = 0; pass < MOST_PASSES && !converged; pass++) {
            double[] sums = scoreAndDeviance(centred.uncentred(), likelihood.response, coefficients);
            var score = new double[p];
            for (int j = 0; j < p; j++) {
                score[j] = sums[2 * j] + sums[2 * j + 1] - centred.centre(j) * (sums[0] + sums[1]);
            }
            deviance = sums[2 * p] + sums[2 * p + 1];
            double[] change = centred.uncentre(optimum.information().step(score).change());
            converged = true;
            for (int j = 0; j < p; j++) {
                coefficients[j] += change[j];
                converged &= Math.abs(change[j]) <= 1e-13 * Math.abs(coefficients[j]);
            }
        }
        return new RefinedLeastSquares(coefficients, deviance);
    }

    /** Xᵀ W r and then rᵀ W r, each entry as a pair of doubles. */
    private static double[] scoreAndDeviance(Design design, Response response, double[] coefficients) {
        var sums = new double[2 * design.cols() + 2];
        ResponseBlock rows = response.block(design.blockHeight());
        design.expanded().sweep(x -> {
            rows.load(x.first(), x.rows());
            addBlock(x.dense(), rows, coefficients, sums);
        });
        return design.world().combine(sums, (a, b) -> {
            for (int at = 0; at < a.length; at += 2) {
                add(a, at, b[at], b[at + 1]);
            }
            return a;
        });
    }

    private static void addBlock(Tile x, ResponseBlock response, double[] coefficients, double[] sums) {
        var residuals = new double[2 * x.rows()];
        for (int i = 0; i < x.rows(); i++) {
            residuals[2 * i] = response.y[i];
            add(residuals, 2 * i, -response.offset[i], 0);
        }
        for (int j = 0; j < x.cols(); j++) {
            for (int i = 0; i < x.rows(); i++) {
                addProduct(residuals, 2 * i, x.get(i, j), -coefficients[j], 0);
            }
        }
        var weighted = new double[2 * x.rows()];
        for (int i = 0; i < x.rows(); i++) {
            double residual = residuals[2 * i] + residuals[2 * i + 1];
            double weight = response.weight[i];
            addProduct(weighted, 2 * i, weight, residuals[2 * i], residuals[2 * i + 1]);
            addProduct(sums, 2 * x.cols(), weight * residual, residual, 0);
        }
        for (int j = 0; j < x.cols(); j++) {
            for (int i = 0; i < x.rows(); i++) {
                addProduct(sums, 2 * j, x.get(i, j), weighted[2 * i], weighted[2 * i + 1]);
            }
        }
    }

    /** Adds a (high + low) to the pair at an index. */
    private static void addProduct(double[] pairs, int at, double a, double high, double low) {
        double product = a * high;
        add(pairs, at, product, Math.fma(a, high, -product) + a * low);
    }

    /** Adds high + low to the pair at an index, keeping the rounding error by Knuth's two-sum. */
    private static void add(double[] pairs, int at, double high, double low) {
        double sum = pairs[at] + high;
        double share = sum - pairs[at];
        pairs[at + 1] += (pairs[at] - (sum - share)) + (high - share) + low;
        pairs[at] = sum;
    }
}
