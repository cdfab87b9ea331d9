package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;

/** The operations that make one {@link Table} of another. */
final class Verbs {
    private Verbs() {}

    static Table select(Table table, List<String> names) {
        Table.Builder result = sameRows(table);
        names.forEach(name -> result.add(table.resolve(name), table.pieces(name)));
        return result.build();
    }

    /** A table in pieces is not copied. */
    static Table head(Table table, long rows) {
        int mine = localRowsAmongFirst(table, rows);
        Pieces<Pieces.Range> ranges = table.ranges();
        Pieces<Pieces.Range> layout = ranges.isWhole()
                ? Pieces.whole(mine)
                : Pieces.ofSizes(ranges.stream()
                        .takeWhile(range -> range.from() < mine)
                        .mapToInt(range -> Math.min(range.to(), mine) - range.from()));
        Origins origins = table.origins();
        Table.Builder result = Table.builder(table.communicator())
                .rows(mine)
                .origins(origins.withPieces(layout.map(range -> origins.slice(range.from(), range.to()))));
        for (String name : table.names()) {
            Pieces<Column> column = table.pieces(name);
            result.add(name, layout.map(range -> PiecedColumns.slice(column, range)));
        }
        return result.build();
    }

    static int localRowsAmongFirst(Table table, long rows) {
        if (rows < 0) {
            throw new TesseraException("A number of rows cannot be negative, as " + rows + " is.");
        }
        return Math.clamp(rows - table.firstRow(), 0, table.localRowCount());
    }

    /** A table in pieces is not copied: its pieces are filtered whenever they are read. */
    static Table filter(Table given, Predicate<Row> keep) {
        var kept = new BitSet();
        given.communicator()
                .agree(() -> given.pieces().forEach((piece, first) -> {
                    var row = new Row(piece, given.firstRow() + first);
                    for (int i = 0; i < piece.localRowCount(); i++) {
                        if (keep.test(row.at(i))) {
                            kept.set(first + i);
                        }
                    }
                }));
        double share = (double) kept.cardinality() / Math.max(1, given.localRowCount());
        Table table = given.leavingRoomFor(1 + (int) (share * (given.names().size() + 3)));
        Pieces<Pieces.Range> ranges = table.ranges();
        Pieces<BitSet> sets = ranges.map(range -> kept.get(range.from(), range.to()));
        Pieces<Pieces.Range> layout = ranges.isWhole()
                ? Pieces.whole(kept.cardinality())
                : Pieces.ofSizes(sets.stream().mapToInt(BitSet::cardinality));
        Pieces<int[]> rows = layout.byIndex(k -> sets.get(k).stream().toArray());
        Origins origins = table.origins();
        Table.Builder result = Table.builder(table.communicator())
                .rows(layout.rows())
                .origins(origins.withPieces(layout.byIndex(k -> {
                    Pieces.Range range = ranges.range(k);
                    return origins.withRows(origins.slice(range.from(), range.to())
                            .toColumn(range.size())
                            .take(rows.get(k))
                            .values());
                })));
        for (String name : table.names()) {
            Pieces<Column> column = table.pieces(name);
            result.add(name, layout.byIndex(k -> column.get(k).take(rows.get(k))));
        }
        return result.build();
    }

    static Table derive(Table table, String name, ToDoubleFunction<Row> value) {
        return withComputed(table.leavingRoomFor(1), name, (row, rows) -> {
            var values = new double[rows];
            Arrays.setAll(values, i -> value.applyAsDouble(row.at(i)));
            return NumberColumn.of(values);
        });
    }

    static Table deriveText(Table table, String name, Function<Row, @Nullable String> value) {
        return withComputed(
                table.leavingRoomFor(2), name, (row, rows) -> TextColumn.of(rows, i -> value.apply(row.at(i))));
    }

    /** The user's function sees each row once, so its results are kept. */
    private static Table withComputed(Table table, String name, BiFunction<Row, Integer, Column> compute) {
        return table.with(
                name,
                table.communicator()
                        .agree(() -> new Spool(table.ranges())
                                .keep(table.pieces()
                                        .zip(
                                                table.ranges(),
                                                (piece, range) -> compute.apply(
                                                        new Row(piece, table.firstRow() + range.from()),
                                                        range.size())))));
    }

    static Table withInPieces(Table table, String name, Pieces<Column> column) {
        Table.Builder result = sameRows(table);
        for (int j = 0; j < table.names().size(); j++) {
            String old = table.names().get(j);
            result.add(old, old.equals(name) ? column : table.pieces(old));
        }
        return (table.names().contains(name) ? result : result.add(name, column)).build();
    }

    static Table collect(Table table) {
        Communicator world = table.communicator();
        // Beside the copy, one column at a time is held in packed and in unpacked parts.
        double bytes = world.allreduce(table.bytes() + 8.0 * table.localRowCount(), Op.SUM);
        world.agree(() -> new Heap(world)
                .require(
                        String.format(Locale.ROOT, "Collecting %,d rows on every rank", table.rowCount()),
                        bytes + 24.0 * (double) table.rowCount()));
        return gather(table.inMemory("Collecting the rows", world.size(), 0), _ -> true, world.isolated());
    }

    /** All rows on the ranks that pass a test, and none on the others, as a table on {@code onto}. */
    static Table gather(Table table, IntPredicate receives, Communicator onto) {
        int[] all = IntStream.range(0, table.localRowCount()).toArray();
        IntFunction<int[]> rows = rank -> receives.test(rank) ? all : new int[0];
        return table.withRows(onto, RowExchange.move(table.communicator(), withOrigins(table), rows));
    }

    /** This rank's columns, and then its rows' origins as one more. */
    static List<Column> withOrigins(Table table) {
        var columns = new ArrayList<>(table.columns());
        columns.add(table.origins().toColumn(table.localRowCount()));
        return columns;
    }

    private static Table.Builder sameRows(Table table) {
        return Table.builder(table.communicator()).rows(table.localRowCount()).origins(table.origins());
    }
}
