package tessera.glm.fit;

import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.glm.design.Design;
import tessera.glm.design.Response;
import tessera.glm.design.ResponseStatistics;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.family.Family;

/** The deviances of smaller models, to compare a fit with. NaN if such a model has no maximum to find. Collective. */
public final class Deviances {
    private Deviances() {}

    /** With the offset, and the intercept if the design has one. */
    public static double ofNullModel(Design design, Response response, Family family) {
        ResponseStatistics statistics = response.statistics();
        if (design.hasIntercept() && statistics.hasOffset()) {
            return ofFirstColumns(1, design, response, family);
        }
        Distribution distribution = Distribution.of(family);
        LinkFunction link = LinkFunction.of(family);
        Mean mean = new Mean().set(statistics.mean());
        if (design.hasIntercept() && statistics.binary() && statistics.least() < statistics.greatest()) {
            return statistics.weightAtZero() * distribution.deviance(0, mean)
                    + statistics.weightAtOne() * distribution.deviance(1, mean);
        }
        double[] y = response.y();
        double[] weight = response.weight();
        double deviance = 0;
        for (int row = 0; row < y.length; row++) {
            if (weight[row] > 0) {
                if (!design.hasIntercept()) {
                    link.invert(response.offset()[row], mean);
                }
                deviance += weight[row] * distribution.deviance(y[row], mean);
            }
        }
        return design.world().allreduce(deviance, Op.SUM);
    }

    public static double ofFirstColumns(int count, Design design, Response response, Family family) {
        return of(design.select(IntStream.range(0, count).toArray()), response, family);
    }

    /** With one coefficient held at a value, and the other given columns free. */
    public static double holding(
            int column, double value, int[] columns, Design design, Response response, Family family) {
        var held = new double[design.cols()];
        held[column] = value;
        double[] offset = design.uncentred().multiply(held);
        for (int row = 0; row < offset.length; row++) {
            offset[row] += response.offset()[row];
        }
        return of(
                design.select(IntStream.of(columns).filter(j -> j != column).toArray()),
                new Response(response.world(), response.y(), response.weight(), offset),
                family);
    }

    private static double of(Design design, Response response, Family family) {
        try {
            Estimate estimate = Estimate.of(design, response, family);
            return estimate.termination() == Termination.NOT_CONVERGED ? Double.NaN : estimate.deviance();
        } catch (NoStartException e) {
            return Double.NaN;
        }
    }
}
