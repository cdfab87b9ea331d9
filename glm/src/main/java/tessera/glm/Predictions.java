package tessera.glm;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.DoublePredicate;
import java.util.function.IntFunction;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.glm.EmptyRows.Cause;
import tessera.glm.design.Design;
import tessera.glm.design.ModelFrame;
import tessera.glm.design.ModelFrame.Predictors;
import tessera.glm.design.UnseenLevels;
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
    private final PredictedColumns columns;
    private final BitSet empty = new BitSet();
    private final PredictionCounts counts;

    Predictions(Model model, Table table, Scale scale, Unseen unseen) {
        this.model = model;
        AbsorbedEffects.Added absorbed = model.absorbed.addTo(ModelFrame.predictors(table, model.encoding));
        Predictors rows = absorbed.rows();
        if (unseen == Unseen.ERROR) {
            rows.unseen().forEach(levels -> levels.refuse(table));
        }
        design = rows.design();
        columns = model.family.isCategorical()
                ? new PredictedLevels(model, rows, scale)
                : new PredictedMeans(model, rows, scale);
        Pieces<double[]> shifts = columns.shifts();
        Pieces<double[]> values = columns.values().firstEntry().getValue();

        var causes = new ArrayList<EmptyRows>();
        leaveEmpty(causes, Cause.MISSING_PREDICTOR, "", design.rows().incomplete(), table::place);
        rows.unseen().forEach(levels -> leaveEmpty(causes, levels, table));
        leaveEmpty(causes, Cause.UNCONNECTED, "", absorbed.unconnected(), table::place);
        leaveEmpty(causes, Cause.ALIASED, "", absorbed.aliased(), table::place);
        leaveEmpty(causes, Cause.ALIASED, "", aliasedRows(), table::place);
        leaveEmpty(causes, Cause.NO_LIMIT, "", remaining(shifts, Double::isNaN), table::place);
        leaveEmpty(causes, Cause.OUT_OF_RANGE, "", remaining(values, Double::isNaN), table::place);
        int atLimit = remaining(shifts, shift -> shift != 0).cardinality();
        int withoutErrors = model.covariance.exists() ? 0 : values.rows() - empty.cardinality() - atLimit;
        counts = new PredictionCounts(causes, atLimit, withoutErrors).summedOver(design.world());
    }

    /** Overwrites the empty rows of a column. */
    private Pieces<double[]> emptied(Pieces<double[]> column) {
        return column.zip(column.ranges(), (piece, range) -> {
            empty.get(range.from(), range.to()).stream().forEach(row -> piece[row] = Double.NaN);
            return piece;
        });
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

    boolean has(int row) {
        return !empty.get(row);
    }

    void leaveEmpty(List<EmptyRows> causes, UnseenLevels levels, Table table) {
        IntFunction<String> example = row -> "'" + levels.value().apply(row) + "' in " + table.place(row);
        leaveEmpty(causes, Cause.UNSEEN_LEVEL, levels.variable(), levels.rows(), example);
    }

    /** Empties some rows, and counts those that no earlier cause has taken. */
    void leaveEmpty(List<EmptyRows> causes, Cause cause, String variable, BitSet rows, IntFunction<String> example) {
        var fresh = (BitSet) rows.clone();
        fresh.andNot(empty);
        empty.or(fresh);

        if (!fresh.isEmpty()) {
            causes.add(new EmptyRows(cause, variable, fresh.cardinality(), example.apply(fresh.nextSetBit(0))));
        }
    }

    /**
     * They must fit in memory, as those of a {@link #table} need not. For a response with {@linkplain Model#levels levels}, each is
     * the place among them of the likeliest, from 0.
     */
    public double[] values() {
        return whole(emptied(columns.values().firstEntry().getValue()));
    }

    double[] whole(Pieces<double[]> column) {
        new Heap(design.world())
                .require("Holding all predictions at once", Heap.ofArray((double) Double.BYTES * column.rows()));
        var all = new double[column.rows()];
        column.forEach((piece, first) -> System.arraycopy(piece, 0, all, first, piece.length));
        return all;
    }

    /**
     * The standard error of each prediction; on the response scale, by the delta method as in R. A limit has none. Throws a
     * {@link TesseraException} if the model lacks {@linkplain Model#withCovariance its covariance}. Collective.
     */
    public double[] standardErrors() {
        if (model.family.isCategorical()) {
            throw new TesseraException(
                    "Each level's probability has a standard error of its own. They are in table(true).");
        }
        return whole(emptied(columns.errors().firstEntry().getValue()));
    }

    /** For each level of the response, if it has levels. Collective. */
    List<Pieces<double[]>> logProbabilities() {
        return columns instanceof PredictedLevels levels ? levels.logProbabilities() : List.of();
    }

    /** The columns of a {@link #table}, with any level as its number. Collective. */
    SequencedMap<String, Pieces<double[]>> numbers(boolean withStandardErrors) {
        var all = new LinkedHashMap<>(columns.values());
        if (withStandardErrors) {
            all.putAll(columns.errors());
        }
        all.replaceAll((_, column) -> emptied(column));
        return all;
    }

    /**
     * The values, and on request their standard errors, with a row for each row that was predicted. For a response with levels, the
     * prediction is the likeliest, and each has a column {@code probability_LEVEL} and one {@code std_error_LEVEL}. Collective.
     */
    public Table table(boolean withStandardErrors) {
        Table.Builder table = Table.builder(design.world());
        numbers(withStandardErrors)
                .forEach((name, column) -> table.add(
                        name,
                        name.equals(PREDICTION) && model.family.isCategorical()
                                ? PredictedLevels.asText(column, model.levels())
                                : column.<Column>map(NumberColumn::of)));
        return table.build();
    }

    /** How many rows, on all ranks, are empty or at a limit. */
    public PredictionCounts counts() {
        return counts;
    }
}
