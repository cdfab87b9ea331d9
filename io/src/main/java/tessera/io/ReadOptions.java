package tessera.io;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tessera.comm.TesseraException;
import tessera.table.text.ColumnNames;

/**
 * How to read a table. Immutable: start from {@link #DEFAULTS}, which works out all that a file makes plain, and give
 * every rank the same options.
 */
public final class ReadOptions {
    public static final ReadOptions DEFAULTS = new ReadOptions();

    /** The order of day, month and year in a date such as 01/02/03. */
    public enum DateOrder {
        DMY,
        MDY,
        YMD
    }

    private Optional<Function<List<String>, ? extends Collection<String>>> columns = Optional.empty();
    private List<String> text = List.of();
    private List<String> categories = List.of();
    private List<String> numbers = List.of();
    private boolean rowNames;
    private Optional<String> format = Optional.empty();
    private Charset encoding = StandardCharsets.UTF_8;
    private Optional<Character> separator = Optional.empty();
    private Optional<Character> decimal = Optional.empty();
    private Optional<DateOrder> dateOrder = Optional.empty();
    private OptionalInt headerLine = OptionalInt.empty();
    private LineSet skipLines = LineSet.NONE;
    private List<String> missing = List.of();
    private boolean keepOddRows;
    private Optional<Boolean> quoting = Optional.empty();
    private boolean backslashEscapes;
    private boolean mixedFormats;
    private Consumer<CsvLayout> layoutListener = _ -> {};

    private ReadOptions() {}

    /** Reads only the named columns. They come in the file's order. */
    public ReadOptions withColumns(Collection<String> names) {
        List<String> wanted = List.copyOf(names);
        return with(copy -> {
            copy.columns = Optional.of(_ -> wanted);
            copy.rowNames = true;
        });
    }

    /** Reads only the columns that a function picks from the file's names. It runs once on every rank. */
    public ReadOptions withColumns(Function<List<String>, ? extends Collection<String>> pick) {
        return with(copy -> copy.columns = Optional.of(pick));
    }

    /** Also reads these columns as text, whatever they hold. CSV values stay as they were written, and so does NA. */
    public ReadOptions withText(Collection<String> names) {
        return with(copy -> copy.text = concat(text, names));
    }

    /** Like {@link #withText}, but a bare NA in CSV is missing, as it is in any other column. */
    public ReadOptions withCategories(Collection<String> names) {
        return with(copy -> copy.categories = concat(categories, names));
    }

    /** Also reads these CSV columns as numbers, without the unit that their values share: 30.1% is 30.1, and $12 is 12. */
    public ReadOptions withNumbers(Collection<String> names) {
        return with(copy -> copy.numbers = concat(numbers, names));
    }

    /** Keeps the row names that R or pandas wrote, as the column {@value Tables#ROW_NAMES}. */
    public ReadOptions withRowNames() {
        return with(copy -> copy.rowNames = true);
    }

    /** Reads the format that has this extension, whatever the files are called. */
    public ReadOptions withFormat(String extension) {
        return with(copy -> copy.format = Optional.of(extension));
    }

    /** The encoding of CSV text, if it is not UTF-8. */
    public ReadOptions withEncoding(Charset charset) {
        return with(copy -> copy.encoding = charset);
    }

    /** What stands between CSV fields. A space means any run of spaces and tabs. */
    public ReadOptions withSeparator(char character) {
        if (character > '~' || Character.isLetterOrDigit(character) || "\"\r\n.+-".indexOf(character) >= 0) {
            throw new TesseraException("'" + character + "' cannot separate fields. Use one such as , ; | or a tab.");
        }
        return with(copy -> copy.separator = Optional.of(character));
    }

    /** The decimal mark in CSV: a point or a comma. The other one may then group thousands. */
    public ReadOptions withDecimal(char mark) {
        if (mark != '.' && mark != ',') {
            throw new TesseraException("The decimal mark is a point or a comma, not '" + mark + "'.");
        }
        return with(copy -> copy.decimal = Optional.of(mark));
    }

    public ReadOptions withDateOrder(DateOrder order) {
        return with(copy -> copy.dateOrder = Optional.of(order));
    }

    /** The line, from 1, that holds the CSV column names; or 0 if there is none, which names them V1, V2 and so on. */
    public ReadOptions withHeaderLine(int line) {
        if (line < 0) {
            throw new TesseraException("The header's line counts from 1, so it cannot be " + line + ".");
        }
        return with(copy -> copy.headerLine = OptionalInt.of(line));
    }

    /** Leaves out the CSV rows that start on these lines of each file, given as in {@code "2,100-102,900-"}. */
    public ReadOptions withSkipLines(String lines) {
        return with(copy -> copy.skipLines = LineSet.parse(lines));
    }

    /** More spellings of a missing value, such as -999, in any format. */
    public ReadOptions withMissing(Collection<String> spellings) {
        return with(copy -> copy.missing = List.copyOf(spellings));
    }

    /** Takes CSV rows that look like units, totals or notes as data, instead of refusing the file. */
    public ReadOptions withKeepOddRows() {
        return with(copy -> copy.keepOddRows = true);
    }

    /** Says that quotes in CSV always enclose a value, even one that looks like several rows, or that they never do. */
    public ReadOptions withQuoting(boolean enclose) {
        return with(copy -> copy.quoting = Optional.of(enclose));
    }

    /** Tells a listener, on every rank, how the first CSV file was read. */
    public ReadOptions withLayoutListener(Consumer<CsvLayout> listener) {
        return with(copy -> copy.layoutListener = listener);
    }

    /** Says that inside a quoted CSV field a backslash escapes a quote, as Spark writes it. */
    public ReadOptions withBackslashEscapes() {
        return with(copy -> copy.backslashEscapes = true);
    }

    /** Says that these options serve files of several formats, so that those for CSV are no error with another. */
    public ReadOptions withMixedFormats() {
        return with(copy -> copy.mixedFormats = true);
    }

    /** The subject of an option that was given and that only CSV can heed. */
    Optional<String> unheededOutsideCsv() {
        var given = new TreeMap<>(Map.of(
                "backslash escapes", backslashEscapes,
                "a date order", dateOrder.isPresent(),
                "a decimal mark", decimal.isPresent(),
                "an encoding", !encoding.equals(DEFAULTS.encoding),
                "a header line", headerLine.isPresent(),
                "numbers with units", !numbers.isEmpty(),
                "quoting", quoting.isPresent(),
                "a separator", separator.isPresent(),
                "lines to skip", !skipLines.isEmpty()));
        return given.entrySet().stream()
                .filter(option -> option.getValue() && !mixedFormats)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Of a file's column names, those to read, in the file's order. An unknown wanted name is an error. */
    public List<String> select(List<String> names) {
        Set<String> wanted = resolve(names, columns.isPresent() ? columns.get().apply(names) : names);
        return names.stream().filter(wanted::contains).toList();
    }

    /** Of a file's column names, those to read as text. */
    public Set<String> text(List<String> names) {
        return present(names, concat(text, categories));
    }

    /** Of a file's column names, those in which NA is a value. */
    public Set<String> verbatim(List<String> names) {
        return present(names, text);
    }

    /** Of a file's column names, those to read as numbers without their unit. */
    public Set<String> numbers(List<String> names) {
        return present(names, numbers);
    }

    /** Refuses a name that was given a type and is none of these. */
    void checkText(List<String> names) {
        resolve(names, concat(concat(text, categories), numbers));
    }

    private static Set<String> present(List<String> names, List<String> wanted) {
        return resolve(
                names,
                wanted.stream()
                        .filter(name -> ColumnNames.find(names, name).isPresent())
                        .toList());
    }

    private static List<String> concat(List<String> first, Collection<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Set<String> resolve(List<String> names, Collection<String> wanted) {
        Set<String> exact = Set.copyOf(names);
        return wanted.stream()
                .map(name -> exact.contains(name) ? name : names.get(ColumnNames.indexOf(names, name)))
                .collect(Collectors.toSet());
    }

    /** Whether every column is read, each as the type that the file gives it. */
    boolean readsAllColumns() {
        return columns.isEmpty() && text.isEmpty() && categories.isEmpty();
    }

    boolean rowNames() {
        return rowNames;
    }

    Optional<String> format() {
        return format;
    }

    public Charset encoding() {
        return encoding;
    }

    public Optional<Character> separator() {
        return separator;
    }

    public Optional<Character> decimal() {
        return decimal;
    }

    public Optional<DateOrder> dateOrder() {
        return dateOrder;
    }

    public OptionalInt headerLine() {
        return headerLine;
    }

    public LineSet skipLines() {
        return skipLines;
    }

    public List<String> missing() {
        return missing;
    }

    public boolean keepOddRows() {
        return keepOddRows;
    }

    public Optional<Boolean> quoting() {
        return quoting;
    }

    public void reportLayout(CsvLayout layout) {
        layoutListener.accept(layout);
    }

    public boolean backslashEscapes() {
        return backslashEscapes;
    }

    private ReadOptions with(Consumer<ReadOptions> change) {
        var copy = new ReadOptions();
        copy.columns = columns;
        copy.text = text;
        copy.categories = categories;
        copy.numbers = numbers;
        copy.quoting = quoting;
        copy.layoutListener = layoutListener;
        copy.rowNames = rowNames;
        copy.format = format;
        copy.encoding = encoding;
        copy.separator = separator;
        copy.decimal = decimal;
        copy.dateOrder = dateOrder;
        copy.headerLine = headerLine;
        copy.skipLines = skipLines;
        copy.missing = missing;
        copy.keepOddRows = keepOddRows;
        copy.backslashEscapes = backslashEscapes;
        copy.mixedFormats = mixedFormats;
        change.accept(copy);
        return copy;
    }
}
