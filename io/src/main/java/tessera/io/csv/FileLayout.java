package tessera.io.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tessera.io.CsvLayout;
import tessera.io.Tables;

/**
 * All that the parser needs to know about a file. {@link LayoutGuess} finds it.
 *
 * @param headerLine the line of the column names, or 0
 * @param dataOffset the number of bytes before the first data row
 * @param dataLine the line of that row
 * @param decimalMark as in {@link DecimalMark#mark}
 * @param hasMarks whether the sample has a number that depends on the decimal mark
 * @param kinds for each field, what the sample holds: {@link #NUMBERS}, {@link #NOTHING} or {@link #OTHER}
 * @param usualLabels the words such as "Total" that stand in ordinary rows
 * @param header the header's line, a character for each byte; empty if a row like it would be data
 * @param skipsHeaders whether such a row is left out, as it is among numbers, or refused
 * @param trustsQuotes whether {@link StrayQuotes} are ruled out
 * @param quotesMissing whether the file writes a missing value as {@code "NA"}, in quotes
 * @param names for each field, as in {@link FieldNames}
 */
record FileLayout(
        Dialect dialect,
        long headerLine,
        long dataOffset,
        long dataLine,
        char decimalMark,
        boolean hasMarks,
        String kinds,
        List<String> usualLabels,
        String header,
        boolean skipsHeaders,
        boolean trustsQuotes,
        boolean quotesMissing,
        List<String> names) {
    static final char NUMBERS = 'n';
    static final char NOTHING = '-';
    static final char OTHER = 'w';

    boolean isColumn(int field) {
        return FieldNames.isColumn(names.get(field));
    }

    List<String> columns() {
        return names.stream().filter(FieldNames::isColumn).toList();
    }

    /** The number of fields that a row must have: spacers at the end may be left off. */
    int requiredFields() {
        int count = names.size();
        while (count > 0 && names.get(count - 1).equals(FieldNames.SPACER)) {
            count--;
        }
        return count;
    }

    /** Whether the current record is a row of the table. Files that were joined end to end repeat their header. */
    boolean isRow(RecordCursor records) {
        return !records.isBlank() && !(skipsHeaders && records.spells(header));
    }

    /** Whether the field will need more than the fast path for numbers. */
    boolean isWordy(int field) {
        return field >= kinds.length() || kinds.charAt(field) == OTHER;
    }

    /** As users see it, with the decimal mark that all rows have borne out. */
    CsvLayout summary(DecimalMark decimal) {
        return new CsvLayout(
                dialect.separator(),
                decimal.isKnown() ? Optional.of(decimal.mark()) : Optional.empty(),
                dialect.quotes(),
                dialect.backslashEscapes(),
                headerLine,
                dataLine,
                names.contains(FieldNames.ROW_NUMBERS) || names.contains(Tables.ROW_NAMES));
    }

    /** As a message to other ranks. */
    List<String> encode() {
        var strings = new ArrayList<String>();
        List.of(
                        dialect.separator(),
                        dialect.quotes(),
                        dialect.backslashEscapes(),
                        headerLine,
                        dataOffset,
                        dataLine,
                        decimalMark,
                        hasMarks,
                        kinds,
                        String.join("\n", usualLabels),
                        header,
                        skipsHeaders,
                        trustsQuotes,
                        quotesMissing)
                .forEach(value -> strings.add(value.toString()));
        strings.addAll(names);
        return strings;
    }

    static FileLayout decode(List<String> strings) {
        var next = strings.listIterator();
        return new FileLayout(
                new Dialect(
                        next.next().charAt(0), Boolean.parseBoolean(next.next()), Boolean.parseBoolean(next.next())),
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                next.next().charAt(0),
                Boolean.parseBoolean(next.next()),
                next.next(),
                next.next().lines().toList(),
                next.next(),
                Boolean.parseBoolean(next.next()),
                Boolean.parseBoolean(next.next()),
                Boolean.parseBoolean(next.next()),
                strings.subList(next.nextIndex(), strings.size()));
    }
}
