package tessera.table;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a rank's rows came from, for error messages. A row's origin is one {@code long}, which means the same on every
 * rank and grows in input order, so it can travel with the row. Rows from consecutive lines cost no memory.
 */
public final class Origins {
    private static final int NUMBER_BITS = 40;

    private final List<String> sources;
    private final String unit;
    private final int[] runStarts;
    private final long[] runOrigins;

    /** If present, the origins of each piece take the place of the runs, of which there may be as many as rows. */
    private final @Nullable Pieces<Origins> pieces;

    private Origins(
            List<String> sources, String unit, int[] runStarts, long[] runOrigins, @Nullable Pieces<Origins> pieces) {
        this.pieces = pieces;
        this.sources = sources;
        this.unit = unit;
        this.runStarts = runStarts;
        this.runOrigins = runOrigins;
    }

    /** Collects the origins of a rank's rows, in row order. */
    public static final class Builder {
        private final List<String> sources;
        private final String unit;
        private int[] runStarts = new int[4];
        private long[] runOrigins = new long[4];
        private int runs;

        /**
         * @param sources the names of all the table's files, the same on every rank
         * @param unit what is counted in a file: "line" or "row"
         */
        public Builder(List<String> sources, String unit) {
            this.sources = List.copyOf(sources);
            this.unit = unit;
        }

        /** Says that a local row is line {@code number}, from 1, of a source, and that later rows follow on from it. */
        public Builder add(int row, int source, long number) {
            return add(row, (long) source << NUMBER_BITS | number);
        }

        private Builder add(int row, long origin) {
            if (runs > 0 && runStarts[runs - 1] == row) {
                runs--;
            }
            if (runs == 0 || runOrigins[runs - 1] + (row - runStarts[runs - 1]) != origin) {
                if (runs == runStarts.length) {
                    runStarts = Arrays.copyOf(runStarts, 2 * runs);
                    runOrigins = Arrays.copyOf(runOrigins, 2 * runs);
                }
                runStarts[runs] = row;
                runOrigins[runs++] = origin;
            }
            return this;
        }

        public Origins build() {
            return new Origins(sources, unit, Arrays.copyOf(runStarts, runs), Arrays.copyOf(runOrigins, runs), null);
        }
    }

    /** Rows that came from no file, of which the first has the given global index. */
    static Origins dataRows(long firstRow) {
        return new Builder(List.of(), "data row").add(0, firstRow + 1).build();
    }

    /** The origin of a local row. */
    public long of(int row) {
        if (pieces != null) {
            return pieces.at(row, Origins::of);
        }
        int run = runOf(row);
        return runOrigins[run] + (row - runStarts[run]);
    }

    private int runOf(int row) {
        int found = Arrays.binarySearch(runStarts, row);
        return found >= 0 ? found : -found - 2;
    }

    /** The origins of the first rows, as a column that can travel with them. */
    IntegerColumn toColumn(int rows) {
        if (pieces != null) {
            return slice(0, rows).toColumn(rows);
        }
        var origins = new long[rows];
        for (int run = 0; run < runStarts.length; run++) {
            int end = run + 1 < runStarts.length ? Math.min(rows, runStarts[run + 1]) : rows;
            long shift = runOrigins[run] - runStarts[run];
            for (int row = runStarts[run]; row < end; row++) {
                origins[row] = shift + row;
            }
        }
        return IntegerColumn.of(origins);
    }

    /** The origins of the rows from {@code from} up to {@code to}. */
    public Origins slice(int from, int to) {
        var builder = new Builder(sources, unit);
        if (pieces != null) {
            int at = 0;
            for (Map.Entry<Origins, Pieces.Range> part : pieces.parts(new Pieces.Range(from, to), Map::entry)) {
                part.getKey().copy(part.getValue().from(), part.getValue().to(), builder, at);
                at += part.getValue().size();
            }
        } else {
            copy(from, to, builder, 0);
        }
        return builder.build();
    }

    private void copy(int from, int to, Builder into, int at) {
        if (from < to) {
            into.add(at, of(from));
            for (int run = runOf(from) + 1; run < runStarts.length && runStarts[run] < to; run++) {
                into.add(at + runStarts[run] - from, runOrigins[run]);
            }
        }
    }

    /** The runs of one piece, in a form that a {@link Spool} can keep for {@link #withRuns}. */
    public Column toRuns() {
        return IntegerColumn.of(LongStream.concat(IntStream.of(runStarts).asLongStream(), LongStream.of(runOrigins))
                .toArray());
    }

    /** The origins of other rows of the same files, from what {@link #toRuns} gave for each piece. */
    public Origins withRuns(Pieces<Column> runs) {
        return withPieces(runs.map(column -> {
            long[] values = ((IntegerColumn) column).values();
            int count = values.length / 2;
            int[] starts =
                    Arrays.stream(values, 0, count).mapToInt(Math::toIntExact).toArray();
            return new Origins(sources, unit, starts, Arrays.copyOfRange(values, count, values.length), null);
        }));
    }

    Origins withPieces(Pieces<Origins> parts) {
        return parts.isWhole() ? parts.get(0) : new Origins(sources, unit, new int[0], new long[0], parts);
    }

    /** The index, among the table's files, of the one that a local row came from. */
    public int source(int row) {
        return (int) (of(row) >>> NUMBER_BITS);
    }

    /** An origin from any rank in words, such as "line 17 of sales.csv" or "data row 16". */
    public String describe(long origin) {
        String place = unit + " " + (origin & ((1L << NUMBER_BITS) - 1));
        return sources.isEmpty() ? place : place + " of " + sources.get((int) (origin >>> NUMBER_BITS));
    }

    /** The origins of other rows of the same table, such as those that remain after a filter or an exchange. */
    Origins withRows(long[] origins) {
        var builder = new Builder(sources, unit);
        for (int row = 0; row < origins.length; row++) {
            if (row == 0 || origins[row] != origins[row - 1] + 1) {
                builder.add(row, origins[row]);
            }
        }
        return builder.build();
    }
}
