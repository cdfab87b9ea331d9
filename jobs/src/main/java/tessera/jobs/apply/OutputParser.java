package tessera.jobs.apply;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tessera.comm.Communicator;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.Tables;
import tessera.io.arrow.ArrowStreamReader;
import tessera.io.csv.CsvFormat;
import tessera.jobs.process.ScratchFolder;
import tessera.jobs.shell.ByteStrings;
import tessera.table.Column;
import tessera.table.Table;
import tessera.table.TextColumn;

/** Reads what one run has printed: CSV, Arrow streams or an Arrow file. */
final class OutputParser {
    private static final String NAME = "the command's output";
    private static final String ARROW_STREAM = "\u00ff".repeat(4);
    private static final String ARROW_FILE = "ARROW1\0";
    private static final int HEAD_BYTES = 1 << 20;

    /** R and pandas print a pair of quotes for a table without columns. */
    private static final Pattern NOTHING = Pattern.compile("[\\s\"]*");

    /** After any byte order mark and blank lines: the header, and the first row. */
    private static final Pattern FIRST_LINES =
            Pattern.compile("(?:\u00ef\u00bb\u00bf)?(?:[ \t]*\r?\n)*+([^\r\n]*)[\r\n]*([^\r\n]*)");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final Pattern QUOTED_BEFORE_TAB = Pattern.compile("\"[^\"]*\"\t");

    /** The name that we give to a first column that has none, so that the reader keeps it whatever it holds. */
    private static final String ROW_NAMES = "(row names)";

    /** Nothing is guessed, since a guess could differ from run to run. */
    private static final ReadOptions CSV = ReadOptions.DEFAULTS
            .withFormat("csv")
            .withDecimal('.')
            .withKeepOddRows()
            .withQuoting(true);

    private final GroupRange input;
    private final Communicator alone;
    private final ScratchFolder scratch;
    private Path file;

    private OutputParser(Path file, GroupRange input, ScratchFolder scratch) {
        this.file = file;
        this.input = input;
        this.scratch = scratch;
        alone = input.groups().table().communicator().isolated();
    }

    /** All of a run's output, or a {@link TesseraException} if it is no table. The file must stay until the join. */
    static List<CommandOutput> read(Path file, GroupRange input, ScratchFolder scratch) throws IOException {
        var parser = new OutputParser(file, input, scratch);
        try {
            return parser.read();
        } catch (TesseraException e) {
            // Its remedies are options for the data, which do not apply here.
            throw new TesseraException(
                    e.problem().replace(parser.file.toString(), NAME)
                            + " The command must print just a table, in UTF-8; other words go to standard error.",
                    e);
        }
    }

    private List<CommandOutput> read() throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            String head = peek(in, HEAD_BYTES);
            if (head.length() < HEAD_BYTES && NOTHING.matcher(head).matches()) {
                return List.of();
            }
            if (head.startsWith(ARROW_STREAM)) {
                return streams(in);
            }
            if (head.startsWith(ARROW_FILE)) {
                return List.of(typed(Tables.read(
                        alone, file, ReadOptions.DEFAULTS.withFormat("arrow").withRowNames())));
            }
            return List.of(csv(head));
        }
    }

    private CommandOutput typed(Table table) {
        return new CommandOutput(input, table, Optional.empty(), Optional.empty());
    }

    private CommandOutput csv(String head) throws IOException {
        Matcher lines = FIRST_LINES.matcher(head);
        var _ = lines.lookingAt();
        String header = lines.group(1);
        String row = lines.group(2);
        char separator = separator(header, row);
        int blankLines = (int)
                head.substring(0, lines.start(1)).chars().filter(c -> c == '\n').count();
        ReadOptions options = CSV.withSeparator(separator).withHeaderLine(1 + blankLines);

        int emptyName = header.startsWith("\"\"" + separator) ? 2 : header.startsWith("" + separator) ? 0 : -1;
        boolean lacksField = emptyName < 0 && lacksFieldForRowNames(header, row, separator);
        if (emptyName < 0 && !lacksField) {
            return new CommandOutput(
                    input,
                    CsvFormat.readUntyped(alone, file, options),
                    Optional.empty(),
                    Optional.of(new CsvOutput(file, options, header)));
        }
        replace(lines.start(1), Math.max(emptyName, 0), ROW_NAMES + (lacksField ? separator : ""));
        Table table = CsvFormat.readUntyped(alone, file, options.withCategories(List.of(ROW_NAMES)));
        TextColumn rowNames = table.text(ROW_NAMES);
        if (lacksField && !row.startsWith("\"") && !areKeys(rowNames.dictionary())) {
            throw new TesseraException("The rows of " + NAME + " have one field more than its header.");
        }
        return new CommandOutput(
                input,
                table.select(table.names().stream().skip(1).toArray(String[]::new)),
                Optional.of(rowNames),
                Optional.of(new CsvOutput(file, options, header)));
    }

    /** The header decides, since all runs print it. Only above row names can a header of one name hide a separator. */
    private static char separator(String header, String row) {
        if (header.contains(",")) {
            return ',';
        }
        if (header.contains(";")) {
            throw new TesseraException("the command must part its columns with commas or tabs, not semicolons.");
        }
        return header.contains("\t") || QUOTED_BEFORE_TAB.matcher(row).lookingAt() ? '\t' : ',';
    }

    /** R's write.table puts no field above the row names, and quotes both them and the header unless told not to. */
    private boolean lacksFieldForRowNames(String header, String row, char separator) {
        return separators(row, separator) == separators(header, separator) + 1
                && !row.endsWith("" + separator)
                && (row.startsWith("\"")
                        ? header.startsWith("\"")
                        : areKeys(List.of(ByteStrings.text(row.substring(0, row.indexOf(separator))))));
    }

    private static long separators(String line, char separator) {
        return QUOTED.matcher(line)
                .replaceAll("")
                .chars()
                .filter(c -> c == separator)
                .count();
    }

    private boolean areKeys(List<String> names) {
        List<String> comparable = names.stream().map(GroupRange::comparable).toList();
        return input.groups().keys().stream().map(input::values).anyMatch(values -> values.containsAll(comparable));
    }

    /** Goes on with a copy of the file in which some bytes are replaced. */
    private void replace(int start, int length, String text) throws IOException {
        Path copy = scratch.newFile();
        try (InputStream in = Files.newInputStream(file);
                OutputStream out = Files.newOutputStream(copy)) {
            out.write(in.readNBytes(start));
            in.skipNBytes(length);
            out.write(text.getBytes(ISO_8859_1));
            in.transferTo(out);
        }
        Files.delete(file);
        file = copy;
    }

    /** A command may start a new stream for each group. */
    private List<CommandOutput> streams(InputStream in) throws IOException {
        var batches = new ArrayList<CommandOutput>();
        while (!peek(in, 1).isEmpty()) {
            var reader = new ArrowStreamReader(in, NAME);
            for (Optional<List<Column>> batch = next(reader, in); batch.isPresent(); batch = next(reader, in)) {
                Table.Builder table = Table.builder(alone);
                for (int j = 0; j < reader.names().size(); j++) {
                    table.add(reader.names().get(j), batch.get().get(j));
                }
                batches.add(typed(table.build()));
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
