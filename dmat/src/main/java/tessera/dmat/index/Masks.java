package tessera.dmat.index;

import java.util.Arrays;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.dmat.entry.Truth;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.Team;

/**
 * Reads and writes the entries that a mask marks, in R's order: column by column. The mask is first strung out as one
 * column with a stretch on each rank. What each rank keeps of its stretch is then a stretch of the result. All methods
 * are collective.
 */
public final class Masks {
    private Masks() {}

    /** How many entries are true. */
    public static long count(View mask) {
        return mask.world().allreduce((long) mask.local().fold(0, (n, x) -> n + Truth.of(Truth.isTrue(x))), Op.SUM);
    }

    /** A column with the places of the true entries. */
    public static View which(View mask) {
        View marks = strungOut(mask);
        long first = marks.rowAxis().global(0);
        return stacked(
                marks,
                trueRows(marks.local()).mapToDouble(i -> (double) (first + i)).toArray());
    }

    /** A column with the entries where the mask is true, and a NaN for each NaN in it. */
    public static View select(View a, View mask) {
        View values = strungOut(a);
        Tile marks = strungOut(mask).local();
        double[] kept = IntStream.range(0, marks.rows())
                .filter(i -> marks.get(i, 0) != 0)
                .mapToDouble(i -> Double.isNaN(marks.get(i, 0))
                        ? Double.NaN
                        : values.local().get(i, 0))
                .toArray();
        return stacked(values, kept);
    }

    /** Overwrites the entries where the mask is true with those of a column, which has just as many. */
    public static void assign(View a, View mask, View column) {
        View entries = strungOut(a);
        int[] marked = trueRows(strungOut(mask).local()).toArray();
        Tile values = column.in(stretches(a, marked.length)).local();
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
        return new View(column(a.rowAxis()), Tile.column(complete));
    }

    private static IntStream trueRows(Tile marks) {
        return IntStream.range(0, marks.rows()).filter(i -> Truth.isTrue(marks.get(i, 0)));
    }

    private static View strungOut(View a) {
        return Reshaping.byColumns(a, View.zeros(column(Axis.balanced(everyone(a), a.rows() * a.cols()))));
    }

    private static View stacked(View like, double[] mine) {
        return new View(stretches(like, mine.length), Tile.column(mine));
    }

    private static Layout stretches(View like, long mine) {
        return column(Axis.contiguous(everyone(like), like.world().allgather(mine)));
    }

    private static Layout column(Axis rows) {
        return new Layout(rows, Axis.balanced(rows.team().alone(), 1));
    }

    private static Team everyone(View a) {
        return a.rowAxis().team().alone().across();
    }
}
