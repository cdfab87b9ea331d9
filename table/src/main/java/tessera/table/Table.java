package tessera.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.memory.Heap;
import tessera.table.text.ColumnNames;
import tessera.table.text.Excerpt;

/**
 * Rows of named, typed columns, dealt out over the ranks. Each rank holds one contiguous run of rows, of any length, and
 * the runs follow one another in rank order. Names, types and row counts are replicated. A table never changes, and its
 * methods communicate only where they say so.
 *
 * <p>A table that is larger than the heap lies in a scratch file, and is worked on in {@link #pieces}. A method that needs a whole
 * column in memory, such as {@link #numbers}, then loads it, or throws an error that says how much memory would do.
 *
 * {@snippet :
 * var table = Table.builder(world).numbers("dose", 1, 2, 4).text("site", "east", "west", null).deal();
 * }
 */
public final class Table {
    private final Communicator world;
    private final List<String> names;

    /** They have no rows if the table is in pieces. */
    private final List<Column> columns;

    private final @Nullable PiecedColumns pieced;
    private final Map<String, Integer> indexByName;
    private final long[] rowCounts;
    private final Origins origins;

    private Table(
            Communicator world,
            List<String> names,
            Map<String, Integer> indexByName,
            List<Column> columns,
            @Nullable PiecedColumns pieced,
            long[] rowCounts,
            Origins origins) {
        this.pieced = pieced;
        this.world = world;
        this.names = names;
        this.indexByName = indexByName;
        this.columns = columns;
        this.rowCounts = rowCounts;
        this.origins = origins;
    }

    public static Builder builder(Communicator world) {
        return new Builder(world);
    }

    public Communicator communicator() {
        return world;
    }

    public List<String> names() {
        return names;
    }

    /** This rank's part of each column, in the order of {@link #names}. */
    public List<Column> columns() {
        if (pieced == null) {
            return columns;
        }
        new Heap(world).require(String.format(Locale.ROOT, "Holding all %,d rows at once", rowCount()), bytes());
        return names.stream().map(this::column).toList();
    }

    /** Each column with no rows, which gives its type and its levels without loading it. */
    public List<Column> emptyColumns() {
        return columns.stream().map(column -> column.slice(0, 0)).toList();
    }

    public ColumnType type(String name) {
        return columns.get(indexOf(name)).type();
    }

    /** This rank's rows as tables that are each in memory and on this rank alone. A table in memory is one piece. */
    public Pieces<Table> pieces() {
        if (pieced == null) {
            return Pieces.of(alone(columns, localRowCount(), origins), localRowCount());
        }
        PiecedColumns parts = pieced;
        return parts.layout.byIndex(k -> {
            Pieces.Range range = parts.layout.range(k);
            return alone(
                    parts.columns.stream().map(column -> column.get(k)).toList(),
                    range.size(),
                    origins.slice(range.from(), range.to()));
        });
    }

    /** One column of the {@link #pieces}. */
    public Pieces<Column> pieces(String name) {
        return pieced == null ? Pieces.of(column(name), localRowCount()) : pieced.columns.get(indexOf(name));
    }

    /** The rows of each of the {@link #pieces}. */
    public Pieces<Pieces.Range> ranges() {
        return pieced == null ? Pieces.whole(localRowCount()) : pieced.layout;
    }

    /** The same table, in pieces unless all ranks have room beside it for some arrays of a double for each row. Collective. */
    public Table leavingRoomFor(int arrays) {
        Pieces<Pieces.Range> layout =
                pieced == null ? Pieces.plan(world, localRowCount(), columns.size(), arrays) : pieced.layout;
        if (pieced != null || layout.isWhole()) {
            return this;
        }
        return new Table(
                world,
                names,
                indexByName,
                emptyColumns(),
                new PiecedColumns(layout, names.stream().map(this::pieces).toList()),
                rowCounts,
                origins);
    }

    /**
     * The same table, all in memory. Collective.
     *
     * @param work what needs it, as the subject of a sentence
     * @param copies how much more memory the work takes in all, in multiples of the table's own, and {@code bytesPerRow} beside that
     * @throws TesseraException with the memory that would do, if a table in pieces and the work do not fit together
     */
    public Table inMemory(String work, double copies, int bytesPerRow) {
        if (pieced == null) {
            return this;
        }
        world.agree(
                () -> new Heap(world).require(work, (1 + copies) * bytes() + (double) bytesPerRow * localRowCount()));
        return new Table(
                world,
                names,
                indexByName,
                world.agree(this::columns),
                null,
                rowCounts,
                origins.slice(0, localRowCount()));
    }

    /** About how much memory this rank's rows take when they are all there. */
    double bytes() {
        return pieced == null
                ? columns.stream()
                        .mapToDouble(column -> Heap.ofArray(PiecedColumns.bytes(column)))
                        .sum()
                : pieced.columns.stream().mapToDouble(PiecedColumns::bytes).sum();
    }

    /** The number of rows on all ranks together. */
    public long rowCount() {
        return rowsBefore(rowCounts, rowCounts.length);
    }

    /** The number of rows on each rank. */
    public long[] rowCounts() {
        return rowCounts.clone();
    }

    public int localRowCount() {
        return (int) rowCounts[world.rank()];
    }

    /** The global index, from 0, of this rank's first row. */
    public long firstRow() {
        return rowsBefore(rowCounts, world.rank());
    }

    /** Whether {@link #column} would find the name. */
    public boolean has(String name) {
        return indexByName.containsKey(name) || ColumnNames.find(names, name).isPresent();
    }

    /** The table's own spelling of a name that {@link #column} finds. */
    public String resolve(String name) {
        return names.get(indexOf(name));
    }

    /**
     * This rank's part of a column. A name in another letter case matches when only one does.
     *
     * @throws TesseraException suggesting the nearest name, if there is no such column
     */
    public Column column(String name) {
        int index = indexOf(name);
        return pieced == null ? columns.get(index) : pieced.load(new Heap(world), index, names.get(index), type(name));
    }

    /**
     * This rank's values of any column but text, with NaN where missing. A factor whose levels are numbers gives those. A
     * {@link NumberColumn} is not copied.
     */
    public double[] numbers(String name) {
        return doubles(numeric(name));
    }

    /** The same values in {@link #pieces}, so that no more than one need be in memory. */
    public Pieces<double[]> numberPieces(String name) {
        Pieces<Column> column = pieces(name);
        return column.map(piece -> doubles(numeric(name, piece))).withNumbers(column.numbers());
    }

    private static double[] doubles(Column column) {
        return (column instanceof IntegerColumn integers ? integers.toNumbers() : (NumberColumn) column).values();
    }

    /** The column that {@link #numbers} reads. */
    Column numeric(String name) {
        return numeric(name, column(name));
    }

    private Column numeric(String name, Column column) {
        return column instanceof TextColumn text
                ? text.levelValues()
                        .orElseThrow(
                                () -> new TesseraException("Column '" + resolve(name) + "' holds text, not numbers."))
                : column;
    }

    /** This rank's values of any column, as text. */
    public TextColumn text(String name) {
        return TextColumn.from(column(name));
    }

    /** A column's {@link #text}, coded by levels agreed over all rows. Collective. */
    public Factor factor(String name) {
        Table whole =
                pieced == null ? this : select(name).inMemory("Coding '" + Excerpt.of(name) + "' as a factor", 1, 24);
        return Factor.of(world, resolve(name), whole.text(name));
    }

    /** The named columns, in the given order. Collective. */
    public Table select(String... columnNames) {
        return Verbs.select(this, List.of(columnNames));
    }

    /** The rows that pass a test. They stay on their ranks. Collective. */
    public Table filter(Predicate<Row> keep) {
        return Verbs.filter(this, keep);
    }

    /** The first six rows, as in R. Collective. */
    public Table head() {
        return head(6);
    }

    /** The first rows, or all if there are fewer. They stay on their ranks. Collective. */
    public Table head(long rows) {
        return Verbs.head(this, rows);
    }

    /** With a column of numbers computed from each row. It replaces one of the same name. Collective. */
    public Table derive(String name, ToDoubleFunction<Row> value) {
        return Verbs.derive(this, name, value);
    }

    /** The same for text, with null where it is missing. */
    public Table deriveText(String name, Function<Row, @Nullable String> value) {
        return Verbs.deriveText(this, name, value);
    }

    /** With a column of which each rank gives its own rows. It replaces one of the same name. Collective. */
    public Table with(String name, Column column) {
        return with(name, Pieces.of(column, column.size()));
    }

    /** The same for a column that may be larger than memory. */
    public Table with(String name, Pieces<Column> column) {
        // Only the new column has to be checked, and a wide table has thousands of others.
        Table added = builder(world).rows(localRowCount()).add(name, column).build();
        if (pieced != null || added.pieced != null) {
            return Verbs.withInPieces(this, name, column);
        }
        var indices = new HashMap<>(indexByName);
        var allNames = new ArrayList<>(names);
        var all = new ArrayList<>(columns);
        Integer replaced = indices.putIfAbsent(name, names.size());
        if (replaced == null) {
            allNames.add(name);
            all.add(added.column(name));
        } else {
            all.set(replaced, added.column(name));
        }
        return new Table(world, List.copyOf(allNames), indices, List.copyOf(all), null, rowCounts, origins);
    }

    /** Brings together the rows that agree in the key columns. Collective; each row moves at most once. */
    public Groups partitionBy(String... keys) {
        return Groups.of(this, List.of(keys));
    }

    /** A copy of all rows for every rank, as a table on that rank alone. Collective. */
    public Table collect() {
        return Verbs.collect(this);
    }

    /** The same table with all its rows on one rank, which must have room for them. Collective. */
    public Table gatherOn(int root) {
        if (root < 0 || root >= world.size()) {
            throw new TesseraException("There is no rank " + root + " among " + world.size() + ", counted from 0.");
        }
        return Verbs.gather(inMemory("Gathering the rows", world.size(), 0), rank -> rank == root, world);
    }

    public Origins origins() {
        return origins;
    }

    /** Where a local row came from, such as "line 17 of sales.csv" or "data row 16". */
    public String place(int row) {
        return origins.describe(origins.of(row));
    }

    /** The size and the first rows as text, with as many columns as fit a line: all of up to 20 rows, and else 10. Collective. */
    public String format() {
        return TablePreview.of(this, TablePreview.usualRows(this));
    }

    /** Prints {@link #format} once. Every rank must call it. */
    public void print() {
        world.println(format());
    }

    /** The same with up to this many rows. */
    public void print(int rows) {
        world.println(TablePreview.of(this, rows));
    }

    @Override
    public String toString() {
        return "Table of " + rowCount() + " rows: " + String.join(", ", headings(names, columns));
    }

    /** Some of this rank's rows, as a table on this rank alone. The table must be in memory. */
    Table slice(int from, int to) {
        return alone(new SlicedColumns(columns, from, to), to - from, origins.slice(from, to));
    }

    /** Other rows of these columns and files, in the form that {@link Verbs#withOrigins} gives. Collective on {@code onto}. */
    Table withRows(Communicator onto, List<Column> withOrigins) {
        long[] ofRows = ((IntegerColumn) withOrigins.getLast()).values();
        long[] counts = onto.size() == 1 ? new long[] {ofRows.length} : onto.allgather((long) ofRows.length);
        List<Column> parts = List.copyOf(withOrigins.subList(0, names.size()));
        return new Table(onto, names, indexByName, parts, null, counts, origins.withRows(ofRows));
    }

    private Table alone(List<Column> parts, int rows, Origins ofRows) {
        return new Table(world.isolated(), names, indexByName, parts, null, new long[] {rows}, ofRows);
    }

    private static long rowsBefore(long[] rowCounts, int rank) {
        long rows = 0;
        for (int r = 0; r < rank; r++) {
            rows += rowCounts[r];
        }
        return rows;
    }

    private int indexOf(String name) {
        Integer exact = indexByName.get(name);
        return exact != null ? exact : ColumnNames.indexOf(names, name);
    }

    private static List<String> headings(List<String> names, List<Column> columns) {
        return IntStream.range(0, names.size())
                .mapToObj(j -> names.get(j) + " (" + columns.get(j).type() + ")")
                .toList();
    }

    /** Collects columns. Every rank gives the same names and types in the same order. Arrays are not copied. */
    public static final class Builder {
        /** Added to a rank's count of rows, it tells the others that the table is in pieces. */
        private static final long IN_PIECES = 1L << 32;

        private final Communicator world;
        private final List<String> names = new ArrayList<>();
        private final List<Column> columns = new ArrayList<>();

        /** The columns that are not whole, by their index. In {@link #columns} they have no rows. */
        private final SortedMap<Integer, Pieces<Column>> pieced = new TreeMap<>();

        private @Nullable Origins origins;
        private int rows = -1;

        private Builder(Communicator world) {
            this.world = world;
        }

        public Builder add(String name, Column column) {
            names.add(name);
            columns.add(column);
            return this;
        }

        /** Adds a column that may be larger than memory, as from {@link Table#pieces(String)}. Its pieces have one type. */
        public Builder add(String name, Pieces<Column> column) {
            if (column.isWhole()) {
                return add(name, column.get(0));
            }
            pieced.put(names.size(), column);
            return add(name, column.get(0).slice(0, 0));
        }

        /** Adds numbers, with NaN where missing. */
        public Builder numbers(String name, double... values) {
            return add(name, NumberColumn.of(values));
        }

        /** Adds text, with null where missing. */
        public Builder text(String name, @Nullable String... values) {
            return add(name, TextColumn.of(values));
        }

        public Builder logical(String name, boolean... values) {
            return add(name, NumberColumn.logical(values));
        }

        /** States the number of rows given, which a table without columns has no other way to know. */
        public Builder rows(int count) {
            rows = count;
            return this;
        }

        /** Says where the rows came from. Without it they are called "data row 1" and so on. */
        public Builder origins(Origins origins) {
            this.origins = origins;
            return this;
        }

        /** Makes the table of which each rank has given its own rows. A factor gets the levels of all ranks. Collective. */
        public Table build() {
            // A table on one rank, such as each of thousands of groups makes, has nobody to agree with.
            long[] counts = world.size() == 1 ? new long[] {checkedRows()} : agreedRowCounts();
            boolean inPieces = !pieced.isEmpty() || LongStream.of(counts).anyMatch(count -> count >= IN_PIECES);
            Arrays.setAll(counts, rank -> counts[rank] % IN_PIECES);
            boolean hasText = columns.stream().anyMatch(TextColumn.class::isInstance);
            List<Column> agreed =
                    world.size() > 1 && hasText ? SharedLevels.agree(world, columns) : List.copyOf(columns);
            Origins known = origins != null ? origins : Origins.dataRows(rowsBefore(counts, world.rank()));
            return inPieces
                    ? new Table(
                            world,
                            List.copyOf(names),
                            indexByName(),
                            agreed.stream().map(column -> column.slice(0, 0)).toList(),
                            divided(agreed, (int) counts[world.rank()]),
                            counts,
                            known)
                    : new Table(world, List.copyOf(names), indexByName(), agreed, null, counts, known);
        }

        /** All columns in the smallest pieces that any of them has, with the levels that the ranks agreed on. */
        private PiecedColumns divided(List<Column> agreed, int count) {
            Pieces<?> layout = pieced.values().stream()
                    .<Pieces<?>>map(column -> column)
                    .max(Comparator.comparingInt(Pieces::count))
                    .orElseGet(() -> Pieces.ofSizes(IntStream.of(count)));
            return new PiecedColumns(
                    layout,
                    IntStream.range(0, names.size())
                            .mapToObj(j -> {
                                Pieces<Column> column = pieced.getOrDefault(j, Pieces.of(agreed.get(j), count));
                                Optional<Categories> levels = agreed.get(j).categories();
                                return levels.equals(columns.get(j).categories())
                                        ? column
                                        : column.map(TextColumn.class::cast)
                                                .<Column>map(text -> levels.map(text::withCategories)
                                                        .orElseGet(text::withoutCategories));
                            })
                            .toList());
        }

        /** Makes the table of which each rank has given all the rows, and keeps an even share on each. Collective. */
        public Table deal() {
            long all = world.agree(this::checkedRows);
            int from = (int) (all * world.rank() / world.size());
            int to = (int) (all * (world.rank() + 1) / world.size());
            var part = new Builder(world).rows(to - from);
            for (int j = 0; j < names.size(); j++) {
                part.add(
                        names.get(j),
                        pieced.containsKey(j)
                                ? PiecedColumns.slice(pieced.get(j), new Pieces.Range(from, to))
                                : columns.get(j).slice(from, to));
            }
            return (origins == null ? part : part.origins(origins.slice(from, to))).build();
        }

        private long[] agreedRowCounts() {
            List<String> mine = headings(names, columns);
            List<String> first = world.broadcastStrings(mine, 0);
            int count = world.agree(() -> {
                if (!mine.equals(first)) {
                    throw new TesseraException("Every rank must give a table the same columns, but rank 0 gave " + first
                            + " and rank " + world.rank() + " gave " + mine + ".");
                }
                return checkedRows();
            });
            return world.allgather(count + (pieced.isEmpty() ? 0 : IN_PIECES));
        }

        private Map<String, Integer> indexByName() {
            Map<String, Integer> indices = HashMap.newHashMap(names.size());
            for (String name : names) {
                if (indices.put(name, indices.size()) != null) {
                    throw new TesseraException("A table cannot have two columns named '" + name + "'.");
                }
            }
            return indices;
        }

        private int size(int column) {
            Pieces<Column> parts = pieced.isEmpty() ? null : pieced.get(column);
            return parts == null ? columns.get(column).size() : parts.rows();
        }

        private int checkedRows() {
            int count = rows >= 0 ? rows : columns.isEmpty() ? 0 : size(0);
            for (int j = 0; j < names.size(); j++) {
                if (size(j) != count) {
                    throw new TesseraException("Column '" + names.get(j) + "' has "
                            + size(j) + " rows on rank " + world.rank() + ", where the table has " + count
                            + ".");
                }
            }
            return count;
        }
    }
}
