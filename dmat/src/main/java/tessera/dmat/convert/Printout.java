package tessera.dmat.convert;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import tessera.comm.text.TextTable;
import tessera.comm.text.TextTable.Alignment;
import tessera.dmat.index.Indexing;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/** Matrices and numbers as text for people. */
public final class Printout {
    private static final MathContext DIGITS = new MathContext(6);
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final String GAP = "...";

    private Printout() {}

    /**
     * Up to 20 rows and 10 columns in full, and of more only the first and last few, which are all that moves.
     * Collective.
     */
    public static String of(View a, List<String> colnames, DoubleFunction<String> format) {
        long[] rows = shown(a.rows(), 20, 5);
        long[] cols = shown(a.cols(), 10, 4);
        // The long side is cut first, so that no long row or column is copied.
        Tile corners =
                a.rows() > a.cols() ? Indexing.crossings(a.t(), cols, rows).t() : Indexing.crossings(a, rows, cols);

        List<List<String>> lines = new ArrayList<>();
        lines.add(line("", cols, j -> label(colnames, cols[j])));
        for (int i = 0; i < rows.length; i++) {
            if (followsGap(rows, i)) {
                lines.add(line(GAP, cols, _ -> GAP));
            }
            Tile row = corners.row(i);
            lines.add(line("[" + rows[i] + ",]", cols, j -> format.apply(row.get(0, j))));
        }
        return table(lines);
    }

    public static String label(List<String> colnames, long col) {
        String name = colnames.isEmpty() ? "" : colnames.get((int) col);
        return name.isEmpty() ? "[," + col + "]" : name;
    }

    /** A whole number in full, and any other to six digits. */
    public static String number(double x) {
        if (!Double.isFinite(x)) {
            return Double.toString(x).replace("Infinity", "Inf");
        }
        if (x == Math.rint(x) && Math.abs(x) < 1e15) {
            return Long.toString((long) x);
        }
        BigDecimal rounded = new BigDecimal(x).round(DIGITS).stripTrailingZeros();
        return Math.abs(x) >= 1 && Math.abs(x) < 1e6 ? rounded.toPlainString() : rounded.toString();
    }

    /** Cells set flush right in columns, with a space for each control character, and no line feed at the end. */
    public static String table(List<List<String>> lines) {
        List<List<String>> flat = lines.stream()
                .map(line -> line.stream()
                        .map(cell -> CONTROL.matcher(cell).replaceAll(" "))
                        .toList())
                .toList();
        return TextTable.align(flat, _ -> Alignment.RIGHT).stripTrailing();
    }

    private static List<String> line(String label, long[] cols, IntFunction<String> cell) {
        List<String> cells = new ArrayList<>(List.of(label));
        for (int j = 0; j < cols.length; j++) {
            if (followsGap(cols, j)) {
                cells.add(GAP);
            }
            cells.add(cell.apply(j));
        }
        return cells;
    }

    private static boolean followsGap(long[] indices, int k) {
        return k > 0 && indices[k] != indices[k - 1] + 1;
    }

    private static long[] shown(long length, int most, int atEachEnd) {
        return length <= most
                ? LongStream.range(0, length).toArray()
                : LongStream.concat(LongStream.range(0, atEachEnd), LongStream.range(length - atEachEnd, length))
                        .toArray();
    }
}
