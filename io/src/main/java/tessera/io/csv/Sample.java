package tessera.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.file.FileFailure;

/**
 * A file's first rows, split in the dialect that fits them best. Blank and skipped lines are left out.
 *
 * @param failure what ended the sample early, if anything did
 */
record Sample(Dialect dialect, List<Row> rows, @Nullable TesseraException failure) {
    private static final int MOST_ROWS = 200;
    private static final int FEWEST_ROWS = 12;
    private static final int ENOUGH_BYTES = 1 << 16;

    /** In order of preference, since a comma is the likeliest to stand in a field. */
    private static final String SEPARATORS = "\t;|,";

    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("(?i)\"?sep=([\\t !#-*,/:-@\\[-`{-~])\"?[,;\\t ]*(\\r\\n?|\\n|$)");

    /** How files that are no CSV begin, byte for byte, and what to say about them. */
    private static final Map<String, String> OTHER_KINDS = Map.of(
            "\u00ff\u00fe", "is UTF-16 text. Pass --encoding UTF-16.",
            "\u00fe\u00ff", "is UTF-16 text. Pass --encoding UTF-16.",
            "PK\3\4", "is a zip archive or an Excel workbook. Unpack it, or save the sheet as CSV.",
            "\u00d0\u00cf\21\u00e0", "is an Excel workbook. Save the sheet as CSV.",
            "PAR1\25", "is a Parquet file. Pass --input-format parquet.",
            "ARROW1\0", "is an Arrow file. Pass --input-format arrow.",
            "BZh91AY", "is compressed with bzip2. Unpack it, or use gzip.",
            "\u00fd7zXZ", "is compressed with xz. Unpack it, or use gzip.",
            "(\u00b5/\u00fd", "is compressed with zstd. Unpack it, or use gzip.");

    private static final Pattern STATISTICS_FILE = Pattern.compile("X\n\0\0\0|RD[XA][23]\n|\\$FL[23]@|<stata_dta>");

    static Sample of(Span file, ReadOptions options) {
        var bytes = new byte[ENOUGH_BYTES];
        var head = new String(bytes, 0, file.read(file.start(), bytes, 0, bytes.length), ISO_8859_1);
        refuseOtherKinds(file.name(), head);
        int start = head.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        Matcher declaration = SEPARATOR_LINE.matcher(head).region(start, head.length());
        boolean declared = declaration.lookingAt();
        var source = new Source(
                file.from(file.start() + (declared ? declaration.end() : start)),
                declared ? 2 : 1,
                options,
                head.contains("\\\""));
        Sample sample = options.separator()
                .or(() -> declared ? Optional.of(declaration.group(1).charAt(0)) : Optional.empty())
                .map(source::split)
                .orElseGet(() -> bestFit(source));
        if (sample.failure != null && sample.rows.size() < 2) {
            throw sample.failure;
        }
        return sample;
    }

    private static void refuseOtherKinds(String name, String head) {
        OTHER_KINDS.forEach((start, advice) -> {
            if (head.startsWith(start)) {
                throw new TesseraException(FileFailure.subject(name) + " " + advice);
            }
        });
        if (STATISTICS_FILE.matcher(head).lookingAt()) {
            throw new TesseraException(FileFailure.subject(name)
                    + " is in the own format of R, SPSS or Stata. Have that program write CSV or Parquet.");
        }
        if (head.lines().limit(1).anyMatch(line -> line.indexOf(0) >= 0)) {
            throw new TesseraException(
                    FileFailure.subject(name)
                            + " is not UTF-8 text: its first line holds zero bytes. If it is UTF-16, pass --encoding UTF-16LE.");
        }
    }

    private static Sample bestFit(Source source) {
        List<Sample> candidates = SEPARATORS
                .chars()
                .mapToObj(separator -> source.split((char) separator))
                .toList();
        Sample semicolons = candidates.get(SEPARATORS.indexOf(';'));
        if (semicolons.isOneColumnOfDecimalCommas()) {
            return semicolons;
        }
        boolean headerIsFirst = source.options.headerLine().isPresent();
        return candidates.stream()
                .filter(candidate -> candidate.splitsRows(headerIsFirst))
                .max(Comparator.comparingLong(Sample::regularRows).thenComparingLong(candidate -> -candidate.words()))
                .or(() -> Optional.of(source.split(' ')).filter(Sample::hasColumnsOfNumbers))
                .or(() -> candidates.stream()
                        .filter(candidate -> candidate.failure != null)
                        .findFirst())
                .orElse(candidates.getLast());
    }

    /** The most usual number of fields in rows; the larger one in a tie. */
    static int usualWidth(List<Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(Row::width, Collectors.counting())).entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    private List<Row> afterComments() {
        List<Row> rest = rows.stream().dropWhile(Row::startsWithHash).toList();
        return rest.isEmpty() ? rows : rest;
    }

    /** Whether the separator splits the first row, or else most rows below some titles. */
    private boolean splitsRows(boolean headerIsFirst) {
        List<Row> all = afterComments();
        List<Row> table = all.stream().dropWhile(row -> row.width() == 1).toList();
        long split = table.stream().filter(row -> row.width() > 1).count();
        return table.size() == all.size() ? split > 0 : !headerIsFirst && split >= 2 && 4 * split >= 3L * table.size();
    }

    private long regularRows() {
        List<Row> split = rows.stream().filter(row -> row.width() > 1).toList();
        int usual = usualWidth(split);
        // A header may lack the rows' trailing separator, or the name of R's row names.
        return split.stream()
                .filter(row ->
                        row.width() == usual || (row.equals(split.getFirst()) && Math.abs(row.width() - usual) == 1))
                .count();
    }

    private long words() {
        return rows.stream()
                .flatMap(row -> row.cells().stream())
                .filter(cell -> !NumberText.isNumber(cell))
                .count();
    }

    private boolean isOneColumnOfDecimalCommas() {
        List<Row> all = afterComments();
        return all.stream().allMatch(row -> row.width() == 1)
                && all.stream().anyMatch(row -> row.cell(0).contains(","))
                && !all.getFirst().cell(0).contains(",")
                && all.stream()
                        .skip(1)
                        .map(row -> row.cell(0))
                        .allMatch(cell -> CellText.isMissingNumber(cell, List.of())
                                || !Double.isNaN(NumberText.parse(cell, ',')));
    }

    /** Text holds spaces too, so they separate fields only if that yields even rows with numbers in them. */
    private boolean hasColumnsOfNumbers() {
        List<Row> all = afterComments();
        int usual = usualWidth(all);
        long fitting = all.stream()
                .filter(row -> row.width() == usual && row.hasNumber())
                .count();
        return usual > 1 && all.getFirst().width() >= Math.max(2, usual - 1) && 2 * fitting >= all.size();
    }

    /** @param mayUseBackslashes whether a backslash stands before a quote anywhere near the start */
    private record Source(Span span, long firstLine, ReadOptions options, boolean mayUseBackslashes) {
        Sample split(char separator) {
            Sample usual = split(new Dialect(separator, options.backslashEscapes()));
            return !mayUseBackslashes
                    ? usual
                    : Stream.of(usual, split(new Dialect(separator, true)))
                            .max(Comparator.comparingLong(Sample::regularRows)
                                    .thenComparing(sample -> sample.failure == null))
                            .orElseThrow();
        }

        private Sample split(Dialect dialect) {
            var records = new Records(span, dialect, firstLine);
            var rows = new ArrayList<Row>();
            boolean afterBlank = false;
            try {
                while (!isEnough(rows) && records.next()) {
                    if (records.line() < options.headerLine().orElse(0)
                            || options.skipLines().contains(records.line())) {
                        continue;
                    }
                    if (!records.isBlank()) {
                        add(Row.of(records, afterBlank), rows);
                    }
                    afterBlank = records.isBlank();
                }
            } catch (TesseraException e) {
                return new Sample(dialect, rows, e);
            }
            return new Sample(dialect, rows, null);
        }

        /** Of the comments at the start only the last is kept, so that any number of them leaves room for the table. */
        private void add(Row row, List<Row> rows) {
            if (rows.size() == 1
                    && options.headerLine().orElse(0) == 0
                    && rows.getFirst().startsLikeComment()
                    && row.startsLikeComment()) {
                rows.clear();
            }
            rows.add(row);
        }

        private static boolean isEnough(List<Row> rows) {
            return rows.size() == MOST_ROWS
                    || (rows.size() >= FEWEST_ROWS
                            && rows.getLast().position()
                                            - rows.get(FEWEST_ROWS - 1).position()
                                    > ENOUGH_BYTES);
        }
    }
}
