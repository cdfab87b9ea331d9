package tessera.glm;

import java.util.Arrays;
import java.util.List;
import tessera.glm.design.ModelFrame;
import tessera.glm.distribution.Distribution;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.fit.Estimate;
import tessera.table.Table;

/** What a fit says about each of this rank's rows. */
final class FittedRows {
    private static final List<String> DIAGNOSTICS = List.of(
            "fitted",
            "linear_predictor",
            "deviance_residual",
            "pearson_residual",
            "response_residual",
            "working_residual",
            "leverage",
            "cooks_distance");

    private final ModelFrame frame;
    private final Estimate estimate;
    private final LinkFunction link;
    private final double[] eta;
    private final double[] responses;
    private final double[] weights;

    FittedRows(ModelFrame frame, Estimate estimate) {
        this.frame = frame;
        this.estimate = estimate;
        link = LinkFunction.of(estimate.family());
        eta = estimate.linearPredictor();
        responses = frame.response().y().toArray(0, eta.length);
        weights = frame.response().weight().toArray(0, eta.length);
        double[] remaining = estimate.remainingWeights().toArray(0, eta.length);
        for (int row = 0; estimate.isSeparated() && row < eta.length; row++) {
            if (remaining[row] == 0) {
                eta[row] = weights[row] > 0 ? link.apply(responses[row]) : Double.NaN;
            }
        }
        frame.design().rows().incomplete().stream().forEach(row -> eta[row] = Double.NaN);
    }

    /** Infinite in a separated row, and NaN where it is unknown. */
    double[] linearPredictor() {
        return eta;
    }

    double[] fitted() {
        var mean = new Mean();
        var fitted = new double[eta.length];
        Arrays.setAll(
                fitted,
                row -> Double.isInfinite(eta[row])
                        ? responses[row]
                        : link.invert(eta[row], mean).value());
        return fitted;
    }

    /** Collective. */
    Table diagnostics(Summary summary) {
        Distribution distribution = Distribution.of(estimate.family());
        double[] fitted = fitted();
        double[] leverage = estimate.leverage();
        var columns = new double[DIAGNOSTICS.size()][eta.length];
        var mean = new Mean();
        for (int row = 0; row < eta.length; row++) {
            double y = responses[row];
            double weight = weights[row];
            link.invert(eta[row], mean);
            double residual = distribution.residual(y, mean);
            double deviance = weight == 0 ? 0 : Math.max(0, weight * distribution.deviance(y, mean));
            double pearson = weight == 0 ? 0 : residual * Math.sqrt(weight / distribution.variance(mean));
            // A row with leverage 1 is fitted exactly, and has no Cook's distance.
            double h = leverage[row] > 1 - 1e-10 ? 1 : leverage[row];
            double studentized = h == 1 ? Double.NaN : pearson / (1 - h);
            double[] values = {
                fitted[row],
                eta[row],
                deviance == 0 ? 0 : Math.copySign(Math.sqrt(deviance), residual),
                pearson,
                residual,
                residual / mean.slope(),
                h,
                studentized * studentized * h / (summary.dispersion() * summary.rank())
            };
            if (Double.isInfinite(eta[row])) {
                values = new double[] {y, eta[row], 0, 0, 0, Double.NaN, Double.NaN, Double.NaN};
            }
            for (int k = 0; k < values.length; k++) {
                columns[k][row] = Double.isNaN(eta[row]) ? Double.NaN : values[k];
            }
        }
        Table.Builder table = Table.builder(frame.table().communicator());
        for (int k = 0; k < columns.length; k++) {
            table.numbers(DIAGNOSTICS.get(k), columns[k]);
        }
        return table.origins(frame.table().origins()).build();
    }
}
