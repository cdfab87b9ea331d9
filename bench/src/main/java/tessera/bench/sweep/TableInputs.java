package tessera.bench.sweep;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.Tables;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.NumberColumn;
import tessera.table.Table;
import tessera.table.TextColumn;

/** The tables of the sweep, each as a file named {@code data} in several formats, and the checksum of a table. */
final class TableInputs {
    /** Sales in no order: numbers, text with few and with many values, quoted text, dates, date-times and missing values. */
    static final List<Input> SALES = List.of(sales(4300, 0), sales(530_000, 0), sales(1300, 3100));

    /** Numbers alone, in {@link #CLUSTERS} clusters that lie far apart. */
    static final List<Input> NUMBERS = List.of(numbers(3100, 12), numbers(510_000, 7), numbers(600, 2300));

    static final int CLUSTERS = 5;

    private static final List<String> REGIONS = List.of("north", "north-east", "east", "south", "islands", "west");
    private static final int FIRST_DAY = 18_000;
    private static final int DAYS = 1500;

    private final SplittableRandom random;
    private final int rows;

    private TableInputs(Communicator world, int allRows) {
        random = new SplittableRandom(world.rank());
        rows = (allRows + world.rank()) / world.size();
    }

    private static Input sales(int rows, int moreColumns) {
        String name = "sales " + rows + " x " + (11 + moreColumns);
        return new Input(name, rows > 100_000 || moreColumns > 0, (world, folder) -> {
            Table table = new TableInputs(world, rows).sales(Table.builder(world), moreColumns);
            write(table, folder, "csv", "csv.gz", "parquet", "arrow");
        });
    }

    private Table sales(Table.Builder table, int moreColumns) {
        table.add("shop", column(ColumnType.NUMBER, () -> 1 + random.nextInt(40)))
                .add("customer", column(ColumnType.NUMBER, () -> 7 * random.nextInt(rows)))
                .add("region", text(this::region))
                .add("user", text(() -> "u" + Integer.toHexString(7919 * random.nextInt(rows))))
                .add("note", text(() -> random.nextInt(5) > 0 ? region() + ", aisle " + random.nextInt(900) : null))
                .add("day", column(ColumnType.DATE, this::day))
                .add("time", column(ColumnType.DATE_TIME, () -> 86_400 * day() + random.nextInt(86_400)))
                .add("paid", column(ColumnType.LOGICAL, () -> random.nextInt(2)))
                .add("items", column(ColumnType.NUMBER, () -> random.nextInt(30)))
                .add("price", column(ColumnType.NUMBER, this::price))
                .add("score", column(ColumnType.NUMBER, random::nextGaussian));
        for (int j = 0; j < moreColumns; j++) {
            table.add(
                    "answer" + j,
                    switch (j % 20) {
                        case 0, 1, 2 -> text(this::region);
                        case 3 -> column(ColumnType.DATE, this::day);
                        default -> column(ColumnType.NUMBER, this::price);
                    });
        }
        return table.build();
    }

    private String region() {
        return REGIONS.get(random.nextInt(REGIONS.size()));
    }

    private double day() {
        return FIRST_DAY + random.nextInt(DAYS);
    }

    private double price() {
        return random.nextInt(30) == 0 ? Double.NaN : random.nextInt(100_000) / 100.0;
    }

    private Column column(ColumnType type, DoubleSupplier value) {
        return NumberColumn.of(type, DoubleStream.generate(value).limit(rows).toArray());
    }

    private Column text(Supplier<@Nullable String> value) {
        return TextColumn.of(Stream.generate(value).limit(rows).toArray(String[]::new));
    }

    private static Input numbers(int rows, int cols) {
        return new Input("numbers " + rows + " x " + cols, (long) rows * cols > 1_000_000, (world, folder) -> {
            Grid grid = Grid.of(world);
            DdMatrix data = DdMatrix.normal(grid, rows, cols, 1)
                    .elementOp((i, j, x) -> i % CLUSTERS == j % CLUSTERS ? x + 40 : x);
            write(Matrices.toTable(data), folder, "csv", "npy", "mtx", "h5");
            Matrices.write(DdMatrix.normal(grid, rows, 1, 2), folder.resolve("sides.npy"));
        });
    }

    private static void write(Table table, Path folder, String... extensions) {
        for (String extension : extensions) {
            Tables.write(table, folder.resolve("data." + extension));
        }
    }

    /**
     * Each column adds the logarithm of a sum of its magnitudes, so that none drowns the others. The terms are weighted by their
     * rows, so that the order counts. Text counts by its length. Collective.
     */
    static double checksum(Table table) {
        double checksum = 0;
        for (Column column : table.columns()) {
            double sum = 0;
            for (int row = 0; row < column.size(); row++) {
                if (!column.isMissing(row)) {
                    sum += (1 + (table.firstRow() + row) % 7)
                            * (column instanceof NumberColumn numbers
                                    ? Math.abs(numbers.values()[row])
                                    : String.valueOf(column.text(row)).length());
                }
            }
            checksum += Math.log1p(table.communicator().allreduce(sum, Op.SUM));
        }
        return checksum;
    }
}
