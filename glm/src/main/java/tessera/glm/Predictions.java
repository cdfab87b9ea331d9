package tessera.glm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.IntFunction;
import tessera.comm.memory.Heap;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.ModelFrame.Predictors;
import tessera.glm.design.RowValues;
import tessera.glm.design.UnseenLevels;
import tessera.glm.distribution.LinkFunction;
import tessera.glm.distribution.Mean;
import tessera.glm.limit.RowProjection;
import tessera.table.Column;
import tessera.table.NumberColumn;
import tessera.table.Pieces;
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
    private final Pieces<double[]> values;
    /** The derivative of each value by the linear predictor, or NaN where there is no standard error. */
    private final Pieces<double[]> slopes;

    private final BitSet empty = new BitSet();
    private final PredictionCounts counts;

    Predictions(Model model, Table table, Scale scale, Unseen unseen) {
        this.model = model;
        Predictors rows = ModelFrame.predictors(table, model.encoding);
        if (unseen == Unseen.ERROR) {
            rows.unseen().forEach(levels -> levels.refuse(table));
        }
        design = rows.design();
        Pieces<Pieces.Range> layout = rows.offset().ranges();
        Pieces<double[]> eta = design.collect(block -> block.multiply(model.coefficients), layout);
        Pieces<double[]> shifts = model.limit.directions().isEmpty()
                ? layout.read(RowValues.constant(0))
                : design.collect(model.limit.shifts(design), layout);
        LinkFunction link = LinkFunction.of(model.family);
        Pieces<Means> means =
                layout.byIndex(k -> Means.of(eta.get(k), rows.offset().get(k), shifts.get(k), link, scale));
        slopes = means.map(Means::slopes);

        var causes = new ArrayList<EmptyRows>();
        leaveEmpty(causes, Cause.MISSING_PREDICTOR, "", design.rows().incomplete(), table::place);
        for (UnseenLevels levels : rows.unseen()) {
            IntFunction<String> example = row -> "'" + levels.value().apply(row) + "' in " + table.place(row);
            leaveEmpty(causes, Cause.UNSEEN_LEVEL, levels.variable(), levels.rows(), example);
        }
        leaveEmpty(causes, Cause.ALIASED, "", aliasedRows(), table::place);
        leaveEmpty(causes, Cause.NO_LIMIT, "", remaining(shifts, Double::isNaN), table::place);
        leaveEmpty(causes, Cause.OUT_OF_RANGE, "", remaining(means.map(Means::values), Double::isNaN), table::place);
        values = means.map(Means::values).zip(layout, this::emptied);
        int atLimit = remaining(shifts, shift -> shift != 0).cardinality();
        int withoutErrors = model.covariance.exists() ? 0 : layout.rows() - empty.cardinality() - atLimit;
        counts = new PredictionCounts(causes, atLimit, withoutErrors).summedOver(design.world());
    }

    /** The predictions of one piece, and their slopes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Means(double[] values, double[] slopes) {
        /** Overwrites the linear predictors. */
        static Means of(double[] eta, double[] offset, double[] shifts, LinkFunction link, Scale scale) {
            LinkFunction inverse = scale == Scale.LINK ? LinkFunction.IDENTITY : link;
            var slopes = new double[eta.length];
            var mean = new Mean();
            for (int row = 0; row < eta.length; row++) {
                if (shifts[row] == 0) {
                    eta[row] = inverse.invert(eta[row] + offset[row], mean).value();
                    slopes[row] = mean.slope();
                } else {
                    eta[row] = scale == Scale.LINK ? shifts[row] : meanAtInfinity(link, shifts[row]);
                    slopes[row] = Double.NaN;
                }
            }
            return new Means(eta, slopes);
        }
    }

    /** Overwrites the empty rows of a piece. */
    private double[] emptied(double[] piece, Pieces.Range range) {
        empty.get(range.from(), range.to()).stream().forEach(row -> piece[row] = Double.NaN);
        return piece;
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
    private BitSet remaining(Pieces<double[]> column, DoublePredicate test) {
        var rows = new BitSet();
        column.forEach((piece, first) -> {
            for (int row = 0; row < piece.length; row++) {
                if (test.test(piece[row]) && !empty.get(first + row)) {
                    rows.set(first + row);
                }
            }
        });
        return rows;
    }

    /** Empties some rows, and counts those that no earlier cause has taken. */
    private void leaveEmpty(
            List<EmptyRows> causes, Cause cause, String variable, BitSet rows, IntFunction<String> example) {
        var fresh = (BitSet) rows.clone();
        fresh.andNot(empty);
        empty.or(fresh);

        if (!fresh.isEmpty()) {
            causes.add(new EmptyRows(cause, variable, fresh.cardinality(), example.apply(fresh.nextSetBit(0))));
        }
    }

    /** They must fit in memory, as those of a {@link #table} need not. */
    public double[] values() {
        return whole(values);
    }

    private double[] whole(Pieces<double[]> column) {
        new Heap(design.world())
                .require("Holding all predictions at once", Heap.ofArray((double) Double.BYTES * column.rows()));
        var all = new double[column.rows()];
        column.forEach((piece, first) -> System.arraycopy(piece, 0, all, first, piece.length));
        return all;
    }

    /**
     * The standard error of each prediction; on the response scale, by the delta method as in R. A limit has none. Throws a
     * {@link tessera.comm.TesseraException} if the model lacks {@linkplain Model#withCovariance its covariance}. Collective.
     */
    public double[] standardErrors() {
        return whole(errors());
    }

    private Pieces<double[]> errors() {
        return design.collect(model.covariance.variances(design), values)
                .zip(slopes, (errors, slope) -> {
                    Arrays.setAll(errors, row -> Math.sqrt(errors[row]) * Math.abs(slope[row]));
                    return errors;
                })
                .zip(values.ranges(), this::emptied);
    }

    /** The values, and on request their standard errors, with a row for each row that was predicted. Collective. */
    public Table table(boolean withStandardErrors) {
        Table.Builder table = Table.builder(design.world()).add(PREDICTION, values.<Column>map(NumberColumn::of));
        return (withStandardErrors ? table.add(STD_ERROR, errors().<Column>map(NumberColumn::of)) : table).build();
    }

    /** How many rows, on all ranks, are empty or at a limit. */
    public PredictionCounts counts() {
        return counts;
    }
}
