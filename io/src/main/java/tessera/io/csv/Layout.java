package tessera.io.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.file.FileFailure;

/**
 * What the first rows of a file show. Only the dialect, the names and the decimal mark bind; types come from all rows.
 *
 * @param dataOffset the number of bytes before the first data row
 * @param dataLine the line of that row
 * @param provenMark the decimal mark that some column proves and none contradicts, or {@link PlainNumber#NO_MARK}
 * @param hints for each field: 'n' if it has held numbers, 'w' if other words
 * @param usualLabels the words such as "Total" that stand in ordinary rows
 * @param header the header's line, a character for each byte; empty if a row like it would be data
 * @param skipsHeaders whether such a row is left out, as it is among numbers, or refused
 * @param names for each field, its column's name, {@link #SPACER} or {@link #ROW_NUMBERS}
 */
record Layout(
        Dialect dialect,
        long dataOffset,
        long dataLine,
        char provenMark,
        String hints,
        List<String> usualLabels,
        String header,
        boolean skipsHeaders,
        List<String> names) {
    /** In place of a name: a field that has none, and must stay empty. */
    static final String SPACER = "";

    /** In place of a name: a field that has none and only counts the rows. No name starts with a space. */
    static final String ROW_NUMBERS = " #";

    private static final int FIXED_STRINGS = 9;

    /** Empty if the file has no rows and no header. */
    static Optional<Layout> of(Span file, ReadOptions options) {
        Sample sample = Sample.of(file, options);
        if (sample.rows().isEmpty()) {
            if (options.headerLine().orElse(0) > 0 && file.end() > file.start()) {
                throw new TesseraException(FileFailure.subject(file.name()) + " ends before line "
                        + options.headerLine().getAsInt() + ". Check --header-line.");
            }
            return Optional.empty();
        }
        Header header = Header.of(sample, file.name(), options);
        List<Row> data = header.data();
        // The first and the last row may be units or totals, which say nothing about the columns.
        List<Row> inner = data.size() > 2
                ? data.subList(1, data.size() - 1)
                : data.subList(Math.min(1, data.size()), data.size());
        List<Profile> profiles = profiles(data, header, options);
        List<Profile> innerProfiles = profiles(inner, header, options);
        String hints = innerProfiles.stream()
                .map(profile -> profile.isWordy() ? "w" : "n")
                .collect(Collectors.joining());
        boolean point = profiles.stream().anyMatch(profile -> profile.proves('.'));
        boolean comma = profiles.stream().anyMatch(profile -> profile.proves(','));
        char mark = point == comma ? PlainNumber.NO_MARK : point ? '.' : ',';
        var layout = new Layout(
                sample.dialect(),
                header.start() - file.start(),
                header.line(),
                mark,
                hints,
                OddRows.labels(inner),
                header.text(),
                header.isAboveNumbers(),
                header.names());
        if (!data.isEmpty() && !options.keepOddRows()) {
            OddRows.checkFirst(data.getFirst(), innerProfiles, layout, file.name(), options);
            OddRows.checkLaterHeader(data, file.name(), options);
        }
        return Optional.of(layout);
    }

    private static List<Profile> profiles(List<Row> rows, Header header, ReadOptions options) {
        return IntStream.range(0, header.names().size())
                .mapToObj(j -> Profile.of(rows, j, options.missing()))
                .toList();
    }

    static boolean isColumn(String name) {
        return !name.equals(SPACER) && !name.equals(ROW_NUMBERS);
    }

    List<String> columns() {
        return names.stream().filter(Layout::isColumn).toList();
    }

    /** The number of fields that a row must have: spacers at the end may be left off. */
    int requiredFields() {
        int count = names.size();
        while (count > 0 && names.get(count - 1).equals(SPACER)) {
            count--;
        }
        return count;
    }

    /** Whether the current record is a row of the table. Files that were joined end to end repeat their header. */
    boolean isRow(Records records) {
        return !records.isBlank() && !(skipsHeaders && records.spells(header));
    }

    boolean isWordy(int field) {
        return field >= hints.length() || hints.charAt(field) != 'n';
    }

    /** As a message to other ranks. */
    List<String> encode() {
        var strings = new ArrayList<>(List.of(
                Character.toString(dialect.separator()),
                Boolean.toString(dialect.backslashEscapes()),
                Long.toString(dataOffset),
                Long.toString(dataLine),
                Character.toString(provenMark),
                hints,
                String.join("\n", usualLabels),
                header,
                Boolean.toString(skipsHeaders)));
        strings.addAll(names);
        return strings;
    }

    static Layout decode(List<String> strings) {
        return new Layout(
                new Dialect(strings.get(0).charAt(0), Boolean.parseBoolean(strings.get(1))),
                Long.parseLong(strings.get(2)),
                Long.parseLong(strings.get(3)),
                strings.get(4).charAt(0),
                strings.get(5),
                strings.get(6).lines().toList(),
                strings.get(7),
                Boolean.parseBoolean(strings.get(8)),
                strings.subList(FIXED_STRINGS, strings.size()));
    }
}
