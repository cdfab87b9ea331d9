package tessera.glm.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Named rows of cells under headings. {@code toString} lines them up. */
public final class TextTable {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final List<List<String>> columns = new ArrayList<>();
    private final List<Boolean> alignsLeft = new ArrayList<>();

    public TextTable(List<String> rowNames) {
        words("", rowNames);
    }

    /** Adds a column that is aligned on the right. */
    public TextTable numbers(String heading, List<String> cells) {
        return add(heading, cells, false);
    }

    /** Adds a column that is aligned on the left. */
    public TextTable words(String heading, List<String> cells) {
        return add(heading, cells, true);
    }

    private TextTable add(String heading, List<String> cells, boolean left) {
        var column = new ArrayList<>(List.of(heading));
        column.addAll(cells);
        columns.add(column);
        alignsLeft.add(left);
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
        int[] widths = columns.stream()
                .mapToInt(column ->
                        column.stream().mapToInt(TextTable::width).max().orElse(0))
                .toArray();
        var text = new StringBuilder();
        for (List<String> row : rows()) {
            var line = new StringBuilder();
            for (int j = 0; j < widths.length; j++) {
                String cell = printable(row.get(j));
                String padding = " ".repeat(widths[j] - width(cell));
                line.append(j == 0 ? "" : alignsLeft.get(j) ? " " : "  ")
                        .append(alignsLeft.get(j) ? cell + padding : padding + cell);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
