package tessera.bench.sweep;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tessera.bench.harness.Program;
import tessera.bench.sweep.Trial.Call;
import tessera.comm.Communicator;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;
import tessera.io.Matrices;
import tessera.io.Tables;
import tessera.table.Table;

/**
 * Reading and writing tables in each format: CSV beside data.table, and the others beside Python's usual library for them. Only
 * Tessera waits until a file is on the disk.
 */
final class FileOperations {
    static final LibrarySection CSV = new LibrarySection(
            Csv.class,
            Stream.concat(TableInputs.SALES.stream(), TableInputs.NUMBERS.stream())
                    .toList(),
            "data.table",
            TableOperations.DATA_TABLE,
            Program.of("Rscript", Program.peer("tables.R")));

    static final LibrarySection COLUMNAR = python(Columnar.class, TableInputs.SALES, "pyarrow", "pyarrow");

    static final LibrarySection ARRAYS =
            python(NumberArrays.class, TableInputs.NUMBERS, "NumPy, SciPy or h5py", "scipy, h5py");

    /** A longer table takes seconds in gzip, so only {@link TableCommands} times that, and once. */
    private static final int MOST_GZIPPED_ROWS = 100_000;

    private FileOperations() {}

    private static LibrarySection python(Class<?> trial, List<Input> inputs, String peer, String modules) {
        return new LibrarySection(
                trial,
                inputs,
                peer,
                Program.python("-c", "import " + modules),
                Program.python("-B", Program.peer("files.py")));
    }

    public static final class Csv {
        private Csv() {}

        public static void main(String[] args) {
            Trial.run(
                    args,
                    (world, folder) -> Files.exists(folder.resolve("data.csv.gz"))
                            ? calls(world, folder, "csv", "csv.gz")
                            : Stream.concat(calls(world, folder, "csv").stream(), conversions(world, folder).stream())
                                    .toList(),
                    FileOperations::checksum);
        }
    }

    public static final class Columnar {
        private Columnar() {}

        public static void main(String[] args) {
            Trial.run(args, (world, folder) -> calls(world, folder, "parquet", "arrow"), FileOperations::checksum);
        }
    }

    public static final class NumberArrays {
        private NumberArrays() {}

        public static void main(String[] args) {
            Trial.run(args, (world, folder) -> calls(world, folder, "npy", "mtx", "h5"), FileOperations::checksum);
        }
    }

    /** A write gives the means to read its file back, for the checksum. */
    private static List<Call> calls(Communicator world, Path folder, String... extensions) {
        Table table = Tables.read(world, folder.resolve("data." + extensions[0]));
        var calls = new ArrayList<Call>();
        for (String extension : extensions) {
            if (extension.endsWith(".gz") && table.rowCount() > MOST_GZIPPED_ROWS) {
                continue;
            }
            Path in = folder.resolve("data." + extension);
            Path out = folder.resolve("ours." + extension);
            calls.add(new Call("Tables.read " + extension, "read('" + extension + "')", () -> Tables.read(world, in)));
            calls.add(new Call("Tables.write " + extension, "write('" + extension + "')", () -> {
                Tables.write(table, out);
                return (Supplier<Table>) () -> Tables.read(world, out);
            }));
        }
        return calls;
    }

    private static List<Call> conversions(Communicator world, Path folder) {
        Grid grid = Grid.of(world);
        Table table = Tables.read(world, folder.resolve("data.npy"));
        DdMatrix matrix = Matrices.fromTable(grid, table);
        return List.of(
                new Call("Matrices.fromTable", "as.matrix(d)", () -> Matrices.fromTable(grid, table)),
                new Call("Matrices.toTable", "as.data.table(m)", () -> Matrices.toTable(matrix)));
    }

    private static double checksum(Object result) {
        return switch (result) {
            case Supplier<?> file -> checksum(file.get());
            case DdMatrix matrix -> checksum(Matrices.toTable(matrix));
            default -> TableInputs.checksum((Table) result);
        };
    }
}
