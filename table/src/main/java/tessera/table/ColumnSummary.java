package tessera.table;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;

/**
 * What a column holds over all ranks. Replicated.
 *
 * @param range the least and the greatest value as text; empty for a text column and for one with no values
 * @param levelCount the number of distinct values of a text column, and 0 for other types
 * @param firstLevels the first of those values in code point order
 */
public record ColumnSummary(
        String name, ColumnType type, long missing, List<String> range, long levelCount, List<String> firstLevels) {

    /** Summarises every column, with up to {@code shownLevels} levels of each. Collective. */
    public static List<ColumnSummary> of(Table table, int shownLevels) {
        Communicator world = table.communicator();
        List<Column> columns = table.columns();
        long[] missing = columns.stream()
                .mapToLong(column -> IntStream.range(0, column.size())
                        .filter(column::isMissing)
                        .count())
                .toArray();
        List<DoubleSummaryStatistics> local = columns.stream()
                .map(column -> column instanceof NumberColumn numbers
                        ? DoubleStream.of(numbers.values())
                                .filter(value -> !Double.isNaN(value))
                                .summaryStatistics()
                        : new DoubleSummaryStatistics())
                .toList();
        double[] least =
                local.stream().mapToDouble(DoubleSummaryStatistics::getMin).toArray();
        double[] greatest =
                local.stream().mapToDouble(DoubleSummaryStatistics::getMax).toArray();
        world.allreduce(Slice.of(missing), Op.SUM);
        world.allreduce(least, Op.MIN);
        world.allreduce(greatest, Op.MAX);

        var summaries = new ArrayList<ColumnSummary>();
        for (int j = 0; j < columns.size(); j++) {
            Column column = columns.get(j);
            List<String> range = List.of();
            long levelCount = 0;
            List<String> levels = List.of();
            if (missing[j] < table.rowCount()) {
                switch (column) {
                    case NumberColumn _ ->
                        range = ends(NumberColumn.of(column.type(), new double[] {least[j], greatest[j]}));
                    case IntegerColumn integers -> range = range(world, integers);
                    case TextColumn text -> {
                        levels = Levels.first(world, text.dictionary(), shownLevels);
                        levelCount =
                                levels.size() < shownLevels ? levels.size() : Levels.count(world, text.dictionary());
                    }
                }
            }
            summaries.add(
                    new ColumnSummary(table.names().get(j), column.type(), missing[j], range, levelCount, levels));
        }
        return summaries;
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
