package tessera.glm;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.ModelFrame.Predictors;
import tessera.glm.design.UnseenLevels;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.limit.RowProjection;
import tessera.table.Table;

/**
 * A model's predictions for this rank's rows of a table, in their order. A prediction is NaN where a predictor is
 * missing, and where the fitted data cannot determine it. {@link #counts} says how often, and why.
 */
public final class Predictions {
    /** Whether to predict the mean or the linear predictor. */
    public enum Scale {
        RESPONSE,
        LINK
    }

    /** Whether a level that the fit has not seen leaves its row empty, or is an error. */
    public enum Unseen {
        EMPTY,
        ERROR
    }

    /** The columns of a {@link #table}. */
    public static final String PREDICTION = "prediction";

    public static final String STD_ERROR = "std_error";

    /** A row breaks a dependency among the fitted columns if it misses it by more than this share. */
    private static final double TOLERANCE = 1e-8;

    private final Model model;
    private final Design design;
    private final double[] values;
    /** The derivative of each value by the linear predictor, or NaN where there is no standard error. */
    private final double[] slopes;

    private final BitSet empty = new BitSet();
    private final PredictionCounts counts;

    Predictions(Model model, Table table, Scale scale, Unseen unseen) {
        this.model = model;
        Predictors rows = ModelFrame.predictors(table, model.encoding);
        if (unseen == Unseen.ERROR) {
            rows.unseen().forEach(levels -> levels.refuse(table));
        }
        design = rows.design();
        values = design.collect(block -> block.multiply(model.coefficients));
        slopes = new double[values.length];
        double[] shifts = model.limit.directions().isEmpty()
                ? new double[values.length]
                : design.collect(model.limit.shifts(design));
        LinkFunction link = LinkFunction.of(model.family);
        LinkFunction inverse = scale == Scale.LINK ? LinkFunction.IDENTITY : link;
        var mean = new Mean();
        for (int row = 0; row < values.length; row++) {
            if (shifts[row] == 0) {
                values[row] =
                        inverse.invert(values[row] + rows.offset()[row], mean).value();
                slopes[row] = mean.slope();
            } else {
                values[row] = scale == Scale.LINK ? shifts[row] : meanAtInfinity(link, shifts[row]);
                slopes[row] = Double.NaN;
            }
        }

        var causes = new ArrayList<EmptyRows>();
        leaveEmpty(causes, Cause.MISSING_PREDICTOR, "", design.rows().incomplete(), table::place);
        for (UnseenLevels levels : rows.unseen()) {
            IntFunction<String> example = row -> "'" + levels.value().apply(row) + "' in " + table.place(row);
            leaveEmpty(causes, Cause.UNSEEN_LEVEL, levels.variable(), levels.rows(), example);
        }
        leaveEmpty(causes, Cause.ALIASED, "", aliasedRows(), table::place);
        leaveEmpty(causes, Cause.NO_LIMIT, "", remaining(row -> Double.isNaN(shifts[row])), table::place);
        leaveEmpty(causes, Cause.OUT_OF_RANGE, "", remaining(row -> Double.isNaN(values[row])), table::place);
        int atLimit = remaining(row -> shifts[row] != 0).cardinality();
        int withoutErrors = model.covariance.exists() ? 0 : values.length - empty.cardinality() - atLimit;
        counts = new PredictionCounts(causes, atLimit, withoutErrors).summedOver(design.world());
    }

    /** 0 or 1, or NaN if the mean has no finite limit on that side. */
    private static double meanAtInfinity(LinkFunction link, double eta) {
        return link.apply(0) == eta ? 0 : link.apply(1) == eta ? 1 : Double.NaN;
    }

    private BitSet aliasedRows() {
        var aliased = new BitSet();
        if (!model.nullVectors.isEmpty()) {
            var misses = new RowProjection(model.nullVectors, design.cols());
            design.sweep(block -> {
                for (int row = 0; row < block.rows(); row++) {
                    aliased.set(block.first() + row, misses.of(block, row).squaredLength() > TOLERANCE * TOLERANCE);
                }
            });
        }
        return aliased;
    }

    /** The rows that are not empty yet, and pass a test. */
    private BitSet remaining(IntPredicate test) {
        var rows = new BitSet();
        for (int row = 0; row < values.length; row++) {
            if (test.test(row) && !empty.get(row)) {
                rows.set(row);
            }
        }
        return rows;
    }

    /** Empties some rows, and counts those that no earlier cause has taken. */
    private void leaveEmpty(
            List<EmptyRows> causes, Cause cause, String variable, BitSet rows, IntFunction<String> example) {
        var fresh = (BitSet) rows.clone();
        fresh.andNot(empty);
        empty.or(fresh);
        fresh.stream().forEach(row -> values[row] = Double.NaN);
        if (!fresh.isEmpty()) {
            causes.add(new EmptyRows(cause, variable, fresh.cardinality(), example.apply(fresh.nextSetBit(0))));
        }
    }

    public double[] values() {
        return values.clone();
    }

    /**
     * The standard error of each prediction; on the response scale, by the delta method as in R. A limit has none. Throws a
     * {@link tessera.comm.TesseraException} if the model lacks {@linkplain Model#withCovariance its covariance}. Collective.
     */
    public double[] standardErrors() {
        double[] errors = design.collect(model.covariance.variances(design));
        for (int row = 0; row < errors.length; row++) {
            errors[row] = empty.get(row) ? Double.NaN : Math.sqrt(errors[row]) * Math.abs(slopes[row]);
        }
        return errors;
    }

    /** The values, and on request their standard errors, with a row for each row that was predicted. Collective. */
    public Table table(boolean withStandardErrors) {
        Table.Builder table = Table.builder(design.world()).numbers(PREDICTION, values);
        return (withStandardErrors ? table.numbers(STD_ERROR, standardErrors()) : table).build();
    }

    /** How many rows, on all ranks, are empty or at a limit. */
    public PredictionCounts counts() {
        return counts;
    }

    /** How many complete rows, on all ranks, have no prediction. */
    public long undetermined() {
        return counts.empty().stream().mapToLong(EmptyRows::count).sum() - counts.count(Cause.MISSING_PREDICTOR);
    }
}
