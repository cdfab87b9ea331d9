package tessera.dmat.index;

import java.util.Arrays;
import tessera.comm.Op;
import tessera.dmat.entry.Logical;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * Reads and writes the entries that a mask marks, in R's order: column by column. The mask is first flattened to one
 * column with a contiguous range on each rank, so that what a rank selects is a contiguous range of the result. All
 * methods are collective.
 */
public final class Masks {
    private Masks() {}

    /** How many entries are true. */
    public static long count(View mask) {
        return mask.world().allreduce((long) mask.local().fold(0, (n, x) -> n + isTrue(x)), Op.SUM);
    }

    /** A column with the column-major index of each true entry. */
    public static View which(View mask) {
        View marks = Reshaping.flatten(mask);
        long first = marks.rowAxis().global(0);
        int[] marked = trueRows(marks.local());
        double[] places = new double[marked.length];
        Arrays.setAll(places, k -> (double) (first + marked[k]));
        return stacked(marks, places, places.length);
    }

    /** A matrix of two columns, with the row and the column of each true entry. */
    public static View positions(View mask) {
        View marks = Reshaping.flatten(mask);
        int[] marked = trueRows(marks.local());
        Axis rows = Reshaping.stackedLayout(mask, marked.length).rows();
        View result = View.zeros(Layouts.wholeRows(rows, 2));
        long first = marks.rowAxis().global(0);
        long height = mask.rows();
        double[] entries = result.local().array();
        for (int k = 0; k < marked.length; k++) {
            long col = (first + marked[k]) / height;
            entries[k] = (double) (first + marked[k] - col * height);
            entries[marked.length + k] = (double) col;
        }
        return result;
    }

    /** A column with the entries where the mask is true, and a NaN for each NaN in it. */
    public static View select(View a, View mask) {
        double[] values = Reshaping.flatten(a).local().array();
        Tile marks = Reshaping.flatten(mask).local();
        int kept = 0;
        for (int i = 0; i < marks.rows(); i++) {
            double mark = marks.get(i, 0);
            values[kept] = Double.isNaN(mark) ? mark : values[i];
            kept += Double.isNaN(mark) ? 1 : isTrue(mark);
        }
        return stacked(a, values, kept);
    }

    /** Overwrites the entries where the mask is true with those of a column, which has just as many. */
    public static void assign(View a, View mask, View column) {
        View entries = Reshaping.flatten(a);
        int[] marked = trueRows(Reshaping.flatten(mask).local());
        Tile values = column.in(Reshaping.stackedLayout(a, marked.length)).local();
        for (int k = 0; k < marked.length; k++) {
            entries.local().set(marked[k], 0, values.get(k, 0));
        }
        Reshaping.byColumns(entries, a);
    }

    /** A column with a 1 for each row that has no NaN, and otherwise 0. Ranks that share rows have copies. */
    public static View completeRows(View a) {
        double[] complete = new double[a.local().rows()];
        Arrays.fill(complete, 1);
        for (int j = 0; j < a.local().cols(); j++) {
            for (int i = 0; i < complete.length; i++) {
                complete[i] = Double.isNaN(a.local().get(i, j)) ? 0 : complete[i];
            }
        }
        a.across().allreduce(complete, Op.MIN);
        return new View(Layouts.wholeRows(a.rowAxis(), 1), Tile.column(complete));
    }

    /** Each row is written down and only a true one kept, since the processor cannot predict a mask. */
    private static int[] trueRows(Tile marks) {
        double[] entries = marks.array();
        int[] rows = new int[marks.rows()];
        int count = 0;
        for (int i = 0; i < rows.length; i++) {
            rows[count] = i;
            count += isTrue(entries[i]);
        }
        return Arrays.copyOf(rows, count);
    }

    /** {@link Logical#isTrue} as 1 or 0, without a branch. */
    private static int isTrue(double x) {
        return (int) Math.signum(Math.abs(x));
    }

    private static View stacked(View like, double[] mine, int count) {
        return new View(Reshaping.stackedLayout(like, count), Tile.on(mine, count, 1));
    }
}
