package tessera.table;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;

/**
 * What a column holds over all ranks. Replicated.
 *
 * @param range the least and the greatest value as text; empty for a text column and for one with no values
 * @param levelCount the number of distinct values of a text column, and 0 for other types
 * @param firstLevels the first of those values in code point order
 */
public record ColumnSummary(
        String name, ColumnType type, long missing, List<String> range, long levelCount, List<String> firstLevels) {

    /** Summarises a column, with up to {@code shownLevels} of its levels. Collective. */
    public static ColumnSummary of(Table table, String name, int shownLevels) {
        Communicator world = table.communicator();
        Column column = table.column(name);
        long missing = world.allreduce(
                IntStream.range(0, column.size()).filter(column::isMissing).count(), Op.SUM);
        List<String> range = List.of();
        long levelCount = 0;
        List<String> levels = List.of();
        if (missing < table.rowCount()) {
            switch (column) {
                case NumberColumn numbers -> range = range(world, numbers);
                case IntegerColumn integers -> range = range(world, integers);
                case TextColumn text -> {
                    levelCount = Levels.count(world, text.dictionary());
                    levels = Levels.first(world, text.dictionary(), shownLevels);
                }
            }
        }
        return new ColumnSummary(table.resolve(name), column.type(), missing, range, levelCount, levels);
    }

    private static List<String> range(Communicator world, NumberColumn column) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        for (double value : column.values()) {
            if (!Double.isNaN(value)) {
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
        }
        return ends(NumberColumn.of(
                column.type(), new double[] {world.allreduce(least, Op.MIN), world.allreduce(greatest, Op.MAX)}));
    }

    private static List<String> range(Communicator world, IntegerColumn column) {
        var values = IntStream.range(0, column.size())
                .filter(row -> !column.isMissing(row))
                .mapToLong(row -> column.values()[row])
                .summaryStatistics();
        long[] ends = {world.allreduce(values.getMin(), Op.MIN), world.allreduce(values.getMax(), Op.MAX)};
        return ends(IntegerColumn.of(ends, new BitSet(), column.width()));
    }

    private static List<String> ends(Column pair) {
        return List.of(Objects.requireNonNull(pair.text(0)), Objects.requireNonNull(pair.text(1)));
    }
}
