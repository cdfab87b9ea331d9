package tessera.io.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import tessera.comm.TesseraException;
import tessera.io.ReadOptions;
import tessera.io.Tables;

/**
 * A file's column names, and the rows of its sample below them.
 *
 * @param names one for each field of a row; {@link Layout#SPACER} or {@link Layout#ROW_NUMBERS} where it is no column
 * @param start the position after the header
 * @param line the line at that position
 * @param text the header as {@link Row#text}; empty if there is none, or if a row like it would be data
 * @param isAboveNumbers whether some name is a word above numbers, so that no row of data can be like the header
 */
record Header(List<String> names, List<Row> data, long start, long line, String text, boolean isAboveNumbers) {
    /** Of a sample that has rows. */
    static Header of(Sample sample, String file, ReadOptions options) {
        OptionalInt stated = options.headerLine();
        List<Row> all = sample.rows();
        List<Row> rows = all.subList(stated.orElse(0) > 0 ? 0 : Preamble.length(all, file), all.size());
        Row first = rows.getFirst();
        List<Row> below = rows.subList(1, rows.size());
        List<Row> others =
                below.stream().filter(row -> !row.text().equals(first.text())).toList();
        boolean aboveNumbers = !options.keepOddRows()
                && IntStream.range(0, first.width())
                        .anyMatch(j -> OddRows.isWord(first.cell(j), options)
                                && Profile.of(others, j, options.missing()).isNumeric());
        if (aboveNumbers) {
            below = others;
        }
        if (stated.orElse(0) > 0 && first.line() != stated.getAsInt()) {
            throw new TesseraException(
                    "Line " + stated.getAsInt() + " of " + file + " holds no column names. Check --header-line.");
        }
        if (stated.isPresent() ? stated.getAsInt() == 0 : new FirstRow(first, below, options.missing()).isData(file)) {
            int width = rows.stream().mapToInt(Row::extent).max().orElseThrow();
            List<String> names = IntStream.range(0, Math.min(width, first.width()))
                    .mapToObj(Header::unnamed)
                    .toList();
            return new Header(names, rows, first.position(), first.line(), "", false);
        }
        if (!first.isUtf8()) {
            throw CellText.notUtf8("Line " + first.line() + " of " + file);
        }
        boolean stands = aboveNumbers || (!options.keepOddRows() && first.filled() > 1 && !first.hasNumber());
        return new Header(
                unique(names(first, below, corner(first, rows, options))),
                below,
                first.nextPosition(),
                first.nextLine(),
                stands ? first.text() : "",
                aboveNumbers);
    }

    private static List<String> names(Row header, List<Row> data, String corner) {
        var cells = new ArrayList<>(header.cells());
        cells.set(0, cells.getFirst().replaceFirst("^# (?=\\S+$)", ""));
        if (lacksRowNamesField(header, data)) {
            cells.addFirst("");
        }
        int named = header.extent() + cells.size() - header.width();
        var names = new ArrayList<String>();
        for (int j = 0; j < cells.size(); j++) {
            int column = j;
            long filled =
                    data.stream().filter(row -> !row.cell(column).isEmpty()).count();
            if (!cells.get(j).isEmpty()) {
                names.add(CellText.unguard(cells.get(j)));
            } else if (filled == 0 || (j >= named && 2 * filled <= data.size())) {
                names.add(Layout.SPACER);
            } else {
                names.add(j > 0 ? unnamed(j) : corner);
            }
        }
        return names;
    }

    /** What a first column without a name is. In files that were joined, it starts afresh below each header. */
    private static String corner(Row header, List<Row> rows, ReadOptions options) {
        var parts = new ArrayList<List<Row>>();
        for (Row row : rows) {
            if (row.text().equals(header.text())) {
                parts.add(new ArrayList<>());
            } else {
                parts.getLast().add(row);
            }
        }
        if (options.isFromProgram() || parts.stream().allMatch(part -> part.isEmpty() || countsRows(part))) {
            return Layout.ROW_NUMBERS;
        }
        return parts.stream().allMatch(Header::areDistinct) ? Tables.ROW_NAMES : unnamed(0);
    }

    /** R's write.table puts no field above the row names. */
    private static boolean lacksRowNamesField(Row header, List<Row> data) {
        return data.size() > 1
                && data.stream().allMatch(row -> row.width() == header.width() + 1)
                && data.stream().anyMatch(row -> row.extent() == row.width())
                && areDistinct(data)
                && (countsRows(data) || (header.startsQuoted() && data.stream().allMatch(Row::startsQuoted)));
    }

    private static boolean areDistinct(List<Row> data) {
        return data.stream().map(row -> row.cell(0)).distinct().count() == data.size();
    }

    static boolean countsRows(List<Row> data) {
        int first = data.getFirst().cell(0).equals("0") ? 0 : 1;
        return IntStream.range(0, data.size()).allMatch(i -> data.get(i).cell(0).equals(Integer.toString(first + i)));
    }

    private static String unnamed(int column) {
        return "V" + (column + 1);
    }

    /** A repeated name x becomes x.1, then x.2, as in R and pandas. */
    private static List<String> unique(List<String> names) {
        var taken = new HashSet<>(names);
        var repeats = new HashMap<String, Integer>();
        var unique = new ArrayList<String>();
        for (String name : names) {
            String result = name;
            if (Layout.isColumn(name) && repeats.putIfAbsent(name, 0) != null) {
                do {
                    result = name + "." + repeats.merge(name, 1, Integer::sum);
                } while (!taken.add(result));
            }
            unique.add(result);
        }
        return unique;
    }
}
