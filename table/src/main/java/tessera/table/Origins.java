package tessera.table;

import java.util.Arrays;
import java.util.List;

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

    private Origins(List<String> sources, String unit, int[] runStarts, long[] runOrigins) {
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
            return new Origins(sources, unit, Arrays.copyOf(runStarts, runs), Arrays.copyOf(runOrigins, runs));
        }
    }

    /** Rows that came from no file, of which the first has the given global index. */
    static Origins dataRows(long firstRow) {
        return new Builder(List.of(), "data row").add(0, firstRow + 1).build();
    }

    /** The origin of a local row. */
    public long of(int row) {
        int found = Arrays.binarySearch(runStarts, row);
        int run = found >= 0 ? found : -found - 2;
        return runOrigins[run] + (row - runStarts[run]);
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
    public Origins withRows(long[] origins) {
        var builder = new Builder(sources, unit);
        for (int row = 0; row < origins.length; row++) {
            builder.add(row, origins[row]);
        }
        return builder.build();
    }
}
