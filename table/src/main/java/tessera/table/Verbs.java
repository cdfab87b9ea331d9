package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Slice;

/** The operations that make one {@link Table} of another. */
final class Verbs {
    private Verbs() {}

    static Table select(Table table, List<String> names) {
        Table.Builder result = sameRows(table);
        names.forEach(name -> result.add(table.resolve(name), table.column(name)));
        return result.build();
    }

    static Table filter(Table table, Predicate<Row> keep) {
        var row = new Row(table);
        int[] kept = table.communicator()
                .agree(() -> IntStream.range(0, table.localRowCount())
                        .filter(i -> keep.test(row.at(i)))
                        .toArray());
        return moveRows(table, table.communicator(), column -> column.take(kept));
    }

    static Table derive(Table table, String name, ToDoubleFunction<Row> value) {
        var row = new Row(table);
        return with(
                table,
                name,
                table.communicator()
                        .agree(() -> NumberColumn.of(IntStream.range(0, table.localRowCount())
                                .mapToDouble(i -> value.applyAsDouble(row.at(i)))
                                .toArray())));
    }

    static Table deriveText(Table table, String name, Function<Row, @Nullable String> value) {
        var row = new Row(table);
        @Nullable String[] values = new String[table.localRowCount()];
        table.communicator().agree(() -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = value.apply(row.at(i));
            }
        });
        return with(table, name, TextColumn.of(values));
    }

    static Table with(Table table, String name, Column column) {
        Table.Builder result = sameRows(table);
        for (int j = 0; j < table.names().size(); j++) {
            String old = table.names().get(j);
            result.add(old, old.equals(name) ? column : table.columns().get(j));
        }
        return (table.names().contains(name) ? result : result.add(name, column)).build();
    }

    static Table collect(Table table) {
        Communicator world = table.communicator();
        return moveRows(table, world.isolated(), column -> gather(world, column));
    }

    /** Selects or moves rows by doing the same to every column, and to the rows' origins. The result is on {@code world}. */
    static Table moveRows(Table table, Communicator world, UnaryOperator<Column> movement) {
        var moved = new ArrayList<Column>();
        for (Column column : withOrigins(table)) {
            moved.add(movement.apply(column));
        }
        return withRows(table, world, moved);
    }

    private static Column gather(Communicator world, Column mine) {
        var packing = new Packing(List.of(mine));
        byte[] packed = world.agree(() -> packing.pack(List.of(mine)));
        return Column.concat(IntStream.range(0, world.size())
                .mapToObj(rank ->
                        packing.unpack(world.broadcastBytes(packed, rank)).getFirst())
                .toList());
    }

    /** This rank's even share of the root's column. The other ranks pass one of the same kind. */
    static Column scatter(Communicator world, Column whole, int root) {
        var packing = new Packing(List.of(whole));
        var outgoing = new Slice[world.size()];
        var lengths = new int[world.size()];
        world.agree(() -> {
            for (int rank = 0; rank < outgoing.length; rank++) {
                Column share = whole.slice((int) ((long) whole.size() * rank / world.size()), (int)
                        (whole.size() * (rank + 1L) / world.size()));
                byte[] packed = world.rank() == root ? packing.pack(List.of(share)) : new byte[0];
                outgoing[rank] = Slice.of(packed);
                lengths[rank] = packed.length;
            }
        });
        world.broadcast(Slice.of(lengths), root);
        var mine = new byte[lengths[world.rank()]];
        var incoming = new Slice[world.size()];
        Arrays.setAll(incoming, rank -> Slice.of(rank == root ? mine : new byte[0]));
        world.alltoall(outgoing, incoming);
        return packing.unpack(mine).getFirst();
    }

    /** This rank's columns, and then its rows' origins as one more. */
    static List<Column> withOrigins(Table table) {
        var columns = new ArrayList<>(table.columns());
        columns.add(table.origins().toColumn(table.localRowCount()));
        return columns;
    }

    /** A table with the names and source files of this one, and rows in the form that {@link #withOrigins} gives. */
    static Table withRows(Table table, Communicator world, List<Column> withOrigins) {
        long[] origins = ((IntegerColumn) withOrigins.getLast()).values();
        Table.Builder result = Table.builder(world)
                .rows(origins.length)
                .origins(table.origins().withRows(origins));
        for (int j = 0; j < table.names().size(); j++) {
            result.add(table.names().get(j), withOrigins.get(j));
        }
        return result.build();
    }

    private static Table.Builder sameRows(Table table) {
        return Table.builder(table.communicator()).rows(table.localRowCount()).origins(table.origins());
    }
}
