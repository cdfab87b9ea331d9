package tessera.io;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.comm.text.Phase;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Pieces;
import tessera.table.Table;
import tessera.table.TextColumn;

/**
 * Reads and writes tables, in the format that a file's extension names. Every method but {@link #files} is collective,
 * and throws a {@link TesseraException} on all ranks if a file is at fault. All ranks must see the same files.
 */
public final class Tables {
    /** The column that holds the row names of R or the index of pandas. It is read only when asked for. */
    public static final String ROW_NAMES = "row.names";

    /** As a path: standard input or output. */
    public static final String STANDARD_STREAM = "-";

    private static final String DEFAULT_EXTENSION = "csv";
    private static final List<TableFormat> FORMATS =
            ServiceLoader.load(TableFormat.class, Tables.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Tables() {}

    public static Table read(Communicator world, Path path) {
        return read(world, path, ReadOptions.DEFAULTS);
    }

    /**
     * Reads a file, a folder, a glob or standard input as one table. Each rank reads only its share. A file with no known
     * extension is taken for CSV. The read fails if a file changes meanwhile. Rows that do not fit in memory go to a
     * private copy in the scratch folder, which is freed when the table becomes unreachable.
     */
    public static Table read(Communicator world, Path path, ReadOptions options) {
        return world.measure(
                "read table", 0, () -> InputFiles.read(world, path, inputs -> read(world, inputs, options)));
    }

    static Table read(Communicator world, InputFiles inputs, ReadOptions options) {
        TableFormat format = formatToRead(inputs.files(), options);
        var partitions = new Partitions(inputs);
        var wanted = new ArrayList<String>();
        Table read = format.read(world, inputs.files(), options.withColumns(names -> {
            List<String> all = Stream.concat(names.stream(), partitions.keys().stream())
                    .distinct()
                    .toList();
            wanted.addAll(options.select(all.stream()
                    .filter(name -> options.rowNames() || !name.equals(ROW_NAMES))
                    .toList()));
            options.checkText(all);
            return names.stream().filter(Set.copyOf(wanted)::contains).toList();
        }));

        var missing = new MissingCodes(options.missing());
        Set<String> text = options.text(wanted);
        int converted = (int) text.stream()
                .filter(name -> read.has(name) && read.type(name) != ColumnType.TEXT)
                .count();
        Table stored = read.leavingRoomFor(wanted.size() - read.names().size() + 3 * converted);
        Table.Builder table = Table.builder(world).rows(stored.localRowCount()).origins(stored.origins());
        for (int j = 0; j < wanted.size(); j++) {
            String name = wanted.get(j);
            Pieces<Column> column = j >= stored.names().size()
                    ? partitions.column(name, stored, text.contains(name))
                    : text.contains(name) ? stored.pieces(name).map(TextColumn::from) : stored.pieces(name);
            table.add(name, missing.applyTo(column));
        }
        return table.build();
    }

    /** The files that {@link #read} would take for a file, a folder or a glob. Throws if there are none. */
    public static List<Path> files(Path path) {
        return InputFiles.list(path);
    }

    public static void write(Table table, Path path) {
        write(table, path, WriteOptions.DEFAULTS);
    }

    /** Writes a file, which appears whole or not at all, or standard output. Each rank writes its own rows. */
    public static void write(Table table, Path path, WriteOptions options) {
        String extension = extensionToWrite(path, options);
        writeTo(table.communicator(), path, output -> write(table, output, extension, options));
    }

    /** Writes all rows as CSV, in order, to rank 0's stream, and leaves it open. */
    public static void write(Table table, OutputStream out) {
        write(table, out, WriteOptions.DEFAULTS);
    }

    /** Writes all rows, in order, to rank 0's stream, and leaves it open. */
    public static void write(Table table, OutputStream out, WriteOptions options) {
        var output = new OrderedStream(table.communicator(), out, "the output");
        write(table, output, options.format().orElse(DEFAULT_EXTENSION), options);
    }

    /** Refuses a path that {@link #write} would refuse, so that a long run can fail at its start. */
    public static void checkWritable(Communicator world, Path path, WriteOptions options) {
        formatToWrite(extensionToWrite(path, options), options);
        if (!path.toString().equals(STANDARD_STREAM)) {
            OutputFile.check(world, path);
        }
    }

    private static void write(Table table, Output output, String extension, WriteOptions options) {
        try (var _ = Phase.of(
                "",
                Phase.Counted.VALUES,
                (long) table.localRowCount() * table.names().size())) {
            formatToWrite(extension, options)
                    .write(table, output, options.withFormat(extension.toLowerCase(Locale.ROOT)));
        }
    }

    /** Runs a writer on a file, which appears whole or not at all, or on standard output. */
    static void writeTo(Communicator world, Path path, Consumer<Output> writer) {
        world.measure("write", 0, () -> {
            if (path.toString().equals(STANDARD_STREAM)) {
                writer.accept(new OrderedStream(world, System.out, "standard output"));
            } else {
                OutputFile.write(world, path, writer);
            }
            return path;
        });
    }

    static TableFormat formatToRead(List<Input> files, ReadOptions options) {
        TableFormat format = options.format().map(Tables::named).orElseGet(() -> sharedFormat(files));
        if (!format.extensions().contains(DEFAULT_EXTENSION)) {
            options.unheededOutsideCsv().ifPresent(option -> {
                throw new TesseraException("The option for " + option + " says how to read CSV, but "
                        + files.getFirst().name() + " is read as "
                        + format.extensions().getFirst() + ". Leave the option out.");
            });
        }
        return format;
    }

    /** Refuses a format that is only read, or that lacks the compression asked for. */
    static TableFormat formatToWrite(String extension, WriteOptions options) {
        TableFormat format = named(extension);
        if (!format.isWritable(extension.toLowerCase(Locale.ROOT))) {
            throw new TesseraException("'" + extension
                    + "' files are read, but not written. Write npy or h5 for a matrix, or parquet for a table.");
        }
        if (!options.compression().map(format.compressions()::contains).orElse(true)) {
            throw new TesseraException("'" + options.compression().orElseThrow() + "' is no compression of " + extension
                    + " files. These are: " + String.join(", ", format.compressions()) + ".");
        }
        return format;
    }

    static String extensionToWrite(Path path, WriteOptions options) {
        if (InputFiles.namesMember(path)) {
            throw new TesseraException("Cannot write " + path + ": an HDF5 file is written whole, with the one data set"
                    + " /data. Give the name of a file alone.");
        }
        String name = String.valueOf(path.getFileName());
        int dot = name.lastIndexOf('.');
        return options.format()
                .or(() -> knownExtension(path))
                .orElse(dot > 0 ? name.substring(dot + 1) : DEFAULT_EXTENSION);
    }

    private static TableFormat sharedFormat(List<Input> files) {
        List<TableFormat> formats = files.stream()
                .map(file -> named(knownExtension(file.path()).orElse(DEFAULT_EXTENSION)))
                .toList();
        for (int i = 1; i < files.size(); i++) {
            if (!formats.get(i).equals(formats.getFirst())) {
                throw new TesseraException(
                        files.getFirst().name() + " and " + files.get(i).name()
                                + " are in different formats. Pick the files of one table with a pattern such as 'folder/*.csv'.");
            }
        }
        return formats.getFirst();
    }

    private static Optional<String> knownExtension(Path path) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        return extensions()
                .filter(extension -> name.endsWith("." + extension))
                .max(Comparator.comparingInt(String::length));
    }

    private static TableFormat named(String extension) {
        return FORMATS.stream()
                .filter(format -> format.extensions().contains(extension.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(
                        () -> new TesseraException("'" + extension + "' is no format that Tessera knows. It knows: "
                                + String.join(", ", extensions().toList()) + "."));
    }

    private static Stream<String> extensions() {
        return FORMATS.stream().flatMap(format -> format.extensions().stream());
    }
}
