package tessera.launch.command;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.launch.frame.Heading;
import tessera.launch.frame.UsageException;

/** The options of every command that reads a table: a picocli mixin. */
@Heading("Reading files")
final class ReadingOptions {
    enum Switch {
        ON,
        OFF
    }

    @Option(
            names = "--input-format",
            paramLabel = "EXT",
            description = "Read the format with this extension, whatever the input is called.")
    private @Nullable String format;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "CSV: the encoding, such as windows-1252 or UTF-16. Default: UTF-8.")
    private @Nullable String encoding;

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            description = "CSV: the field separator: a character, tab or space. Default: as the file shows.")
    private @Nullable String separator;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "CSV: the decimal mark; the other one may group thousands.")
    private @Nullable String decimal;

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy|ymd",
            description = "CSV: how to read dates such as 01/02/2024.")
    private ReadOptions.@Nullable DateOrder dateOrder;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            description = "CSV: the line with the column names, or 0 if there is none.")
    private @Nullable Integer headerLine;

    @Option(
            names = "--skip-lines",
            paramLabel = "LINES",
            description = "CSV: lines to leave out, as in 2,100-102 or, to the end, 900-.")
    private List<String> skipLines = new ArrayList<>();

    @Option(names = "--keep-odd-rows", description = "CSV: take rows that look like units, totals or notes as data.")
    private boolean keepOddRows;

    @Option(
            names = "--missing",
            paramLabel = "TEXT",
            description = "One more spelling of a missing value. May be repeated.")
    private List<String> missing = new ArrayList<>();

    @Option(
            names = "--quoting",
            paramLabel = "on|off",
            description = "CSV: whether quotes enclose values. With off they are plain text.")
    private @Nullable Switch quoting;

    @Option(names = "--backslash-escapes", description = "CSV: inside quotes, \\\" stands for a quote.")
    private boolean backslashEscapes;

    @Option(
            names = "--text",
            paramLabel = "COL",
            split = ",",
            description = "Read these columns as text, whatever they hold. NA is then a value.")
    private List<String> text = new ArrayList<>();

    @Option(
            names = "--number",
            paramLabel = "COL",
            split = ",",
            description = "CSV: read these columns as numbers without their unit, so that 30.1%% is 30.1.")
    private List<String> numbers = new ArrayList<>();

    /** What was asked for. Call it in {@code prepare()} too, so that a malformed option counts as wrong usage. */
    ReadOptions options() {
        try {
            ReadOptions options =
                    ReadOptions.DEFAULTS.withText(text).withNumbers(numbers).withMissing(missing);
            options = format == null ? options : options.withFormat(format);
            options = encoding == null ? options : options.withEncoding(charset(encoding));
            options = separator == null ? options : options.withSeparator(character("--separator", separator));
            options = decimal == null ? options : options.withDecimal(character("--decimal", decimal));
            options = dateOrder == null ? options : options.withDateOrder(dateOrder);
            options = headerLine == null ? options : options.withHeaderLine(headerLine);
            options = skipLines.isEmpty() ? options : options.withSkipLines(String.join(",", skipLines));
            options = quoting == null ? options : options.withQuoting(quoting == Switch.ON);
            options = keepOddRows ? options.withKeepOddRows() : options;
            return backslashEscapes ? options.withBackslashEscapes() : options;
        } catch (TesseraException e) {
            throw new UsageException(e);
        }
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException _) {
            throw new UsageException(
                    "There is no encoding '" + name + "'. Usual ones are windows-1252, latin1 and UTF-16.");
        }
    }

    private static char character(String option, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "tab", "\\t" -> '\t';
            case "space" -> ' ';
            case "comma" -> ',';
            case "point" -> '.';
            case "semicolon" -> ';';
            case "bar" -> '|';
            default -> {
                if (value.length() != 1) {
                    throw new UsageException(option + " takes one character or its name, not '" + value + "'.");
                }
                yield value.charAt(0);
            }
        };
    }
}
