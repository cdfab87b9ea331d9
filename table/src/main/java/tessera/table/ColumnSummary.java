package tessera.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.table.text.DistinctStrings;

/**
 * What a column holds over all ranks. Replicated.
 *
 * @param range the least and the greatest value as text; empty for a text column and for one with no values
 * @param levelCount the number of a factor's levels, used or not, or of other text's distinct values; 0 for other types
 * @param firstLevels the first of those: in a factor's own order, and otherwise in code point order
 * @param categories the levels of a factor
 */
public record ColumnSummary(
        String name,
        ColumnType type,
        long missing,
        List<String> range,
        long levelCount,
        List<String> firstLevels,
        Optional<Categories> categories) {

    /** Summarises every column, with up to {@code shownLevels} levels of each. Collective. */
    public static List<ColumnSummary> of(Table table, int shownLevels) {
        Communicator world = table.communicator();
        List<Column> columns = table.emptyColumns();
        var missing = new long[columns.size()];
        var mine = new ArrayList<Column>();
        for (String name : table.names()) {
            int j = mine.size();
            mine.add(table.pieces(name).stream()
                    .map(piece -> {
                        missing[j] += IntStream.range(0, piece.size())
                                .filter(piece::isMissing)
                                .count();
                        return ends(piece);
                    })
                    .reduce(ColumnSummary::ends)
                    .orElseThrow());
        }
        world.allreduce(Slice.of(missing), Op.SUM);
        List<Column> ends = ends(world, mine);

        var summaries = new ArrayList<ColumnSummary>();
        for (int j = 0; j < columns.size(); j++) {
            Column column = columns.get(j);
            Optional<Categories> categories = column.categories();
            List<String> range = List.of();
            long levelCount = 0;
            List<String> levels = List.of();
            if (categories.isPresent()) {
                levelCount = categories.get().levels().size();
                levels = categories.get().levels().stream().limit(shownLevels).toList();
            } else if (column instanceof TextColumn) {
                Pieces<List<String>> values =
                        table.pieces(table.names().get(j)).map(piece -> ((TextColumn) piece).dictionary());
                levels = DistinctStrings.first(world, values.stream().flatMap(List::stream), shownLevels);
                levelCount = levels.size() < shownLevels ? levels.size() : DistinctStrings.count(world, values::stream);
            } else if (missing[j] < table.rowCount()) {
                range = List.of(
                        Objects.requireNonNull(ends.get(j).text(0)),
                        Objects.requireNonNull(ends.get(j).text(1)));
            }
            summaries.add(new ColumnSummary(
                    table.names().get(j), column.type(), missing[j], range, levelCount, levels, categories));
        }
        return summaries;
    }

    /** The type in a word or two: {@code factor}, {@code ordered factor}, or else the name of the {@link #type}. */
    public String typeName() {
        return categories
                .map(levels -> levels.isOrdered() ? "ordered factor" : "factor")
                .orElse(type.toString());
    }

    /** For each column, the two rows with its least and greatest value on any rank. Text has none. */
    private static List<Column> ends(Communicator world, List<Column> columns) {
        Packing packing = Packing.PLAIN;
        byte[] mine = packing.pack(columns);
        return packing.unpack(world.combine(mine, (a, b) -> {
            List<Column> left = packing.unpack(a);
            List<Column> right = packing.unpack(b);
            return packing.pack(IntStream.range(0, left.size())
                    .mapToObj(j -> ends(left.get(j), right.get(j)))
                    .toList());
        }));
    }

    private static Column ends(Column a, Column b) {
        return ends(Column.concat(List.of(a, b)));
    }

    private static Column ends(Column column) {
        if (column instanceof TextColumn) {
            return TextColumn.of();
        }
        int rows = column.size();
        return rows == 0
                ? column
                : column.take(
                        new int[] {ExtremeRow.LEAST.among(column, 0, rows), ExtremeRow.GREATEST.among(column, 0, rows)
                        });
    }
}
