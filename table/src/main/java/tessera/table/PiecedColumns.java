package tessera.table;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tessera.comm.memory.Heap;
import tessera.table.text.Excerpt;

/** A rank's part of a table that is not all in memory. Its columns are divided alike. */
final class PiecedColumns {
    final Pieces<Pieces.Range> layout;
    final List<Pieces<Column>> columns;

    /** Columns that were put together, for as long as somebody holds them. */
    private final Map<Integer, WeakReference<Column>> loaded = new ConcurrentHashMap<>();

    /** Divides the columns as the layout is, if they are not yet. */
    PiecedColumns(Pieces<?> layout, List<Pieces<Column>> columns) {
        this.layout = layout.ranges();
        this.columns = columns.stream().map(this::divided).toList();
    }

    private Pieces<Column> divided(Pieces<Column> column) {
        if (column.isDividedLike(layout)) {
            return column;
        }
        Optional<Pieces.Numbers> numbers =
                column.isWhole() && column.get(0) instanceof NumberColumn plain && Spool.isPlain(plain)
                        ? Optional.of(
                                (first, count, into, at) -> System.arraycopy(plain.values(), first, into, at, count))
                        : column.numbers();
        if (numbers.isEmpty()) {
            return layout.map(range -> slice(column, range));
        }
        ColumnType type = column.get(0).type();
        return layout.read(numbers.get())
                .<Column>map(values -> NumberColumn.of(type, values))
                .withNumbers(numbers);
    }

    static Column slice(Pieces<Column> column, Pieces.Range range) {
        return Column.concat(column.parts(
                range, (piece, part) -> part.size() == piece.size() ? piece : piece.slice(part.from(), part.to())));
    }

    /** All of a column, or an error on this rank if there is no room for it. */
    Column load(Heap heap, int index, String name, ColumnType type) {
        WeakReference<Column> known = loaded.get(index);
        Column whole = known == null ? null : known.get();
        if (whole == null) {
            Pieces<Column> column = columns.get(index);
            Optional<Pieces.Numbers> numbers = column.numbers();
            heap.require(
                    "Holding all of column '" + Excerpt.of(name) + "' at once",
                    (numbers.isPresent() ? 1 : 2) * bytes(column));
            whole = numbers.isPresent()
                    ? NumberColumn.of(
                            type,
                            Pieces.whole(layout.rows()).read(numbers.get()).get(0))
                    : slice(column, new Pieces.Range(0, layout.rows()));
            loaded.put(index, new WeakReference<>(whole));
        }
        return whole;
    }

    /** About how much memory a column takes when it is whole. Text that recurs counts once in each piece. */
    static double bytes(Pieces<Column> column) {
        return Heap.ofArray(
                column.numbers().isPresent()
                        ? (double) Double.BYTES * column.rows()
                        : column.stream().mapToDouble(PiecedColumns::bytes).sum());
    }

    static double bytes(Column piece) {
        return switch (piece) {
            case NumberColumn numbers ->
                (numbers.zones().ids() == null ? 8.0 : 12.0) * piece.size() + 4.0 * numbers.extraNanos().length;
            case IntegerColumn _ -> 8.0 * piece.size();
            case TextColumn text -> text.coding().bytes();
        };
    }
}
