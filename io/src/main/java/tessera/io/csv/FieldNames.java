package tessera.io.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import tessera.io.Tables;
import tessera.io.csv.SampleRow.Cell;

/** Names each field of a row: from the header, or as row names, or as no column at all. */
final class FieldNames {
    /** In place of a name: a field that has none, and must stay empty. */
    static final String SPACER = "";

    /** In place of a name: a field that has none and only counts the rows. No name starts with a space. */
    static final String ROW_NUMBERS = " #";

    private FieldNames() {}

    static boolean isColumn(String name) {
        return !name.equals(SPACER) && !name.equals(ROW_NUMBERS);
    }

    static List<String> withoutHeader(CsvSample data) {
        int extent = data.rows().stream().mapToInt(SampleRow::extent).max().orElseThrow();
        return IntStream.range(0, Math.min(extent, data.row(0).width()))
                .mapToObj(FieldNames::unnamed)
                .toList();
    }

    /** @param corner the name of a first column that has none */
    static List<String> of(SampleRow header, CsvSample data, String corner) {
        var names = new ArrayList<>(header.texts());
        names.set(0, names.getFirst().replaceFirst("^# (?=\\S+$)", ""));
        if (lacksRowNamesField(header, data)) {
            names.addFirst("");
        }
        int named = header.extent() + names.size() - header.width();
        for (int j = 0; j < names.size(); j++) {
            if (!names.get(j).isEmpty()) {
                names.set(j, CellText.unguard(names.get(j)));
            } else if (data.column(j).filter(cell -> !cell.text().isEmpty()).count()
                    > (j < named ? 0 : data.size() / 2)) {
                names.set(j, j > 0 ? unnamed(j) : corner);
            }
        }
        return unique(names);
    }

    /** What a first column without a name is. In files that were joined, it starts afresh below each copy of the header. */
    static String corner(CsvSample table) {
        var parts = new ArrayList<List<String>>();
        for (SampleRow row : table.rows()) {
            if (row.text().equals(table.row(0).text())) {
                parts.add(new ArrayList<>());
            } else {
                parts.getLast().add(row.text(0));
            }
        }
        if (parts.stream().allMatch(FieldNames::areRowNumbers)) {
            return ROW_NUMBERS;
        }
        return parts.stream().allMatch(FieldNames::areDistinct) ? Tables.ROW_NAMES : unnamed(0);
    }

    static boolean areRowNumbers(List<String> texts) {
        return countFrom(0, texts) || countFrom(1, texts);
    }

    static boolean countFrom(int first, List<String> texts) {
        return IntStream.range(0, texts.size()).allMatch(i -> texts.get(i).equals(Integer.toString(first + i)));
    }

    static boolean areDistinct(List<String> texts) {
        return new HashSet<>(texts).size() == texts.size();
    }

    /** R's write.table puts no field above the row names. */
    private static boolean lacksRowNamesField(SampleRow header, CsvSample data) {
        boolean areQuoted = header.cell(0).isQuoted() && data.column(0).allMatch(Cell::isQuoted);
        return data.size() > 1
                && data.rows().stream().allMatch(row -> row.width() == header.width() + 1)
                && data.rows().stream().anyMatch(row -> row.extent() == row.width())
                && (areRowNumbers(data.texts(0)) || (areQuoted && areDistinct(data.texts(0))));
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
            if (isColumn(name) && repeats.putIfAbsent(name, 0) != null) {
                do {
                    result = name + "." + repeats.merge(name, 1, Integer::sum);
                } while (!taken.add(result));
            }
            unique.add(result);
        }
        return unique;
    }
}
