package tessera.comm.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Named rows of cells under headings. {@code toString} lines them up. */
public final class TextTable {
    public enum Alignment {
        LEFT,
        RIGHT,
        /** On the left, and one space from the column before rather than two. */
        SUFFIX
    }

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final List<List<String>> columns = new ArrayList<>();
    private final List<Alignment> alignments = new ArrayList<>();

    public TextTable(List<String> rowNames) {
        words("", rowNames);
    }

    /** Adds a column that is aligned on the right. */
    public TextTable numbers(String heading, List<String> cells) {
        return add(heading, cells, Alignment.RIGHT);
    }

    /** Adds a column that is aligned on the left, close to the one before it. */
    public TextTable words(String heading, List<String> cells) {
        return add(heading, cells, Alignment.SUFFIX);
    }

    private TextTable add(String heading, List<String> cells, Alignment alignment) {
        var column = new ArrayList<>(List.of(heading));
        column.addAll(cells);
        columns.add(column);
        alignments.add(alignment);
        return this;
    }

    /** The headings, and then each row with its name first. */
    public List<List<String>> rows() {
        var rows = new ArrayList<List<String>>();
        for (int i = 0; i < columns.getFirst().size(); i++) {
            int row = i;
            rows.add(columns.stream().map(column -> column.get(row)).toList());
        }
        return rows;
    }

    /** Text from the data, made unable to break a line or steer a terminal. */
    public static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("\uFFFD");
    }

    @Override
    public String toString() {
        return align(rows(), alignments::get);
    }

    /** Rows of equally many cells as lines, each with its line feed. */
    public static String align(List<List<String>> rows, IntFunction<Alignment> alignmentOfColumn) {
        int[] widths = new int[rows.getFirst().size()];
        rows.forEach(row -> Arrays.setAll(widths, j -> Math.max(widths[j], width(row.get(j)))));
        var text = new StringBuilder();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int j = 0; j < widths.length; j++) {
                Alignment alignment = alignmentOfColumn.apply(j);
                String cell = printable(row.get(j));
                String padding = " ".repeat(widths[j] - width(cell));
                line.append(j == 0 ? "" : alignment == Alignment.SUFFIX ? " " : "  ")
                        .append(alignment == Alignment.RIGHT ? padding + cell : cell + padding);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
