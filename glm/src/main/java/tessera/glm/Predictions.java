package tessera.glm;

import tessera.comm.Op;
import tessera.dmat.local.Tile;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame.Predictors;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.information.CoefficientMatrix;
import tessera.table.Table;

/**
 * A model's predictions for this rank's rows of a table, in their order. A prediction is NaN where a predictor is
 * missing, and where the fitted data cannot determine it.
 */
public final class Predictions {
    /** Whether to predict the mean or the linear predictor. */
    public enum Scale {
        RESPONSE,
        LINK
    }

    /** The columns of a {@link #table}. */
    public static final String PREDICTION = "prediction";

    public static final String STD_ERROR = "std_error";

    /** A row breaks a dependency among the fitted columns if it misses it by more than this share. */
    private static final double TOLERANCE = 1e-8;

    private final Design design;
    private final CoefficientMatrix covarianceRoot;
    private final double[] values;
    /** The derivative of each value by the linear predictor. */
    private final double[] slopes;

    private final long undetermined;

    Predictions(
            Predictors rows,
            double[] coefficients,
            CoefficientMatrix covarianceRoot,
            Tile nullVectors,
            LinkFunction link,
            Scale scale) {
        this.design = rows.design();
        this.covarianceRoot = covarianceRoot;
        values = design.collect(block -> block.multiply(coefficients));
        slopes = new double[values.length];
        double[] misses = nullVectors.isEmpty()
                ? new double[values.length]
                : design.collect(CoefficientMatrix.replicated(nullVectors).squaredLengths(design));
        LinkFunction inverse = scale == Scale.LINK ? LinkFunction.IDENTITY : link;
        var mean = new Mean();
        long count = 0;
        for (int row = 0; row < values.length; row++) {
            boolean complete = !design.rows().incomplete().get(row);
            boolean determined = complete && misses[row] <= TOLERANCE * TOLERANCE;
            inverse.invert(determined ? values[row] + rows.offset()[row] : Double.NaN, mean);
            values[row] = mean.value();
            slopes[row] = Double.isNaN(values[row]) ? Double.NaN : mean.slope();
            count += complete && Double.isNaN(values[row]) ? 1 : 0;
        }
        undetermined = design.world().allreduce(count, Op.SUM);
    }

    public double[] values() {
        return values.clone();
    }

    /** The standard error of each prediction; on the response scale, by the delta method as in R. Collective. */
    public double[] standardErrors() {
        double[] errors = design.collect(covarianceRoot.squaredLengths(design));
        for (int row = 0; row < errors.length; row++) {
            errors[row] = Math.sqrt(errors[row]) * Math.abs(slopes[row]);
        }
        return errors;
    }

    /** The values, and on request their standard errors, with a row for each row that was predicted. Collective. */
    public Table table(boolean withStandardErrors) {
        Table.Builder table = Table.builder(design.world()).numbers(PREDICTION, values);
        return (withStandardErrors ? table.numbers(STD_ERROR, standardErrors()) : table).build();
    }

    /**
     * How many complete rows, on all ranks, have no prediction: they need an aliased coefficient, as an unseen
     * combination of levels does, or their linear predictor is outside the link's range.
     */
    public long undetermined() {
        return undetermined;
    }
}
