package tessera.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.arrow.ArrowStreamReader;
import tessera.io.csv.CsvFormat;
import tessera.table.Column;
import tessera.table.ColumnType;
import tessera.table.Table;

/**
 * A table that a run of a command printed, on one rank.
 *
 * @param csv the file, if the table was CSV. Its columns are then plain numbers, or else text that is not yet typed.
 */
record Printed(Table table, Optional<Path> csv) {
    private static final String NAME = "the command's output";
    private static final String ARROW_STREAM = "\u00ff".repeat(4);
    private static final String ARROW_FILE = "ARROW1\0";
    private static final int HEAD_BYTES = 1 << 12;

    /** R and pandas print a pair of quotes for a table without columns. */
    private static final Pattern NOTHING = Pattern.compile("[\\s\"]*");

    /** The options that these sentences name apply to the data, not to what the command prints. */
    private static final Pattern ADVICE_FOR_FILES =
            Pattern.compile("(?<=\\.) (Mend the line|Check --|Pass --|Name the file).*");

    /** Nothing is guessed, since a guess could differ from run to run. */
    private static final ReadOptions CSV = ReadOptions.DEFAULTS
            .withFormat("csv")
            .withDecimal('.')
            .withKeepOddRows()
            .withQuoting(true)
            .fromProgram();

    /** All of a run's output, or a {@link TesseraException}. */
    static List<Printed> read(Communicator alone, Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            String head = peek(in, HEAD_BYTES);
            if (head.length() < HEAD_BYTES && NOTHING.matcher(head).matches()) {
                return List.of();
            }
            if (head.startsWith(ARROW_STREAM)) {
                return streams(alone, in);
            }
            if (head.startsWith(ARROW_FILE)) {
                return List.of(new Printed(
                        Tables.read(alone, file, ReadOptions.DEFAULTS.withFormat("arrow")), Optional.empty()));
            }
            return List.of(new Printed(CsvFormat.readUntyped(alone, file, options(head)), Optional.of(file)));
        } catch (TesseraException e) {
            throw new TesseraException(
                    ADVICE_FOR_FILES
                            .matcher(String.valueOf(e.getMessage()).replace(file.toString(), NAME))
                            .replaceFirst(
                                    " The command must print just a table, in UTF-8; other words go to standard error."),
                    e);
        }
    }

    /** The named columns as they were printed. */
    Table asText(List<String> names) throws IOException {
        if (csv.isEmpty() || names.stream().allMatch(name -> table.column(name).type() == ColumnType.TEXT)) {
            return table;
        }
        try (InputStream in = new BufferedInputStream(Files.newInputStream(csv.get()))) {
            return Tables.read(
                    table.communicator(),
                    csv.get(),
                    options(peek(in, HEAD_BYTES)).withColumns(names).withCategories(names));
        }
    }

    /** The header is the first line that is not blank. It alone decides the separator, since all runs print it. */
    private static ReadOptions options(String head) {
        String header = head.lines().filter(line -> !line.isBlank()).findFirst().orElse("");
        boolean commas = header.contains(",");
        if (!commas && header.contains(";")) {
            throw new TesseraException("the command must part its columns with commas or tabs, not semicolons");
        }
        return CSV.withSeparator(!commas && header.contains("\t") ? '\t' : ',')
                .withHeaderLine(
                        1 + (int) head.lines().takeWhile(String::isBlank).count());
    }

    /** A command may start a new stream for each group. */
    private static List<Printed> streams(Communicator alone, InputStream in) throws IOException {
        var batches = new ArrayList<Printed>();
        while (!peek(in, 1).isEmpty()) {
            var reader = new ArrowStreamReader(in, NAME);
            for (Optional<List<Column>> batch = next(reader, in); batch.isPresent(); batch = next(reader, in)) {
                Table.Builder table = Table.builder(alone);
                for (int j = 0; j < reader.names().size(); j++) {
                    table.add(reader.names().get(j), batch.get().get(j));
                }
                batches.add(new Printed(table.build(), Optional.empty()));
            }
        }
        return batches;
    }

    /** The exit status has shown that the stream is whole, so it may lack its end mark, as Arrow allows. */
    private static Optional<List<Column>> next(ArrowStreamReader reader, InputStream in) throws IOException {
        return peek(in, 1).isEmpty() ? Optional.empty() : reader.next();
    }

    private static String peek(InputStream in, int bytes) throws IOException {
        in.mark(bytes);
        var head = new String(in.readNBytes(bytes), ISO_8859_1);
        in.reset();
        return head;
    }
}
