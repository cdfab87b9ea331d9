package tessera.dmat.index;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.View;
import tessera.grid.Layout;

/** The diagonal of a matrix, and the triangles on either side of one. Only the entries concerned move. */
public final class Diagonals {
    private Diagonals() {}

    /** Fills a new column with the diagonal. Collective. */
    public static View read(View a, View column) {
        if (a.rowAxis().isWhole() || a.colAxis().isWhole()) {
            return column.copyFrom(new View(byColumns(a.rowAxis().isWhole() ? a : a.t(), column), mine(a)));
        }
        double[] entries = exchange(a.world(), mine(a).toArray(), ownersIn(column, a), diagonalOwners(a, column));
        System.arraycopy(entries, 0, column.local().array(), 0, entries.length);
        return column;
    }

    /** The entries of the diagonal that this rank holds, as a column. Not collective. */
    public static Tile mine(View a) {
        double[] entries = new double[Math.min(a.local().rows(), a.local().cols())];
        int count = 0;
        for (View.DiagonalRun run : a.diagonalRuns()) {
            Tile.column(entries).rows(count, count + run.entries().rows()).copyFrom(run.entries());
            count += run.entries().rows();
        }
        return Tile.column(entries).rows(0, count);
    }

    /** Replaces each x on the diagonal with f(x, y), where y is its partner in a column. Collective. */
    public static View update(View a, View column, DoubleBinaryOperator f) {
        Tile partners = a.rowAxis().isWhole()
                ? column.copy(byColumns(a, column)).local()
                : Tile.column(
                        exchange(a.world(), column.local().toArray(), diagonalOwners(a, column), ownersIn(column, a)));
        int done = 0;
        for (View.DiagonalRun run : a.diagonalRuns()) {
            run.entries().update(partners.rows(done, done + run.entries().rows()), f);
            done += run.entries().rows();
        }
        return a;
    }

    /** The layout of the diagonal of a matrix whose ranks have whole columns. */
    private static Layout byColumns(View a, View column) {
        return Layouts.wholeRows(a.colAxis().slice(0, column.rows()), 1);
    }

    /** For each of this rank's entries of the diagonal, the rank that has its partner in a column. */
    private static int[] ownersIn(View column, View a) {
        IntStream.Builder owners = IntStream.builder();
        for (View.DiagonalRun run : a.diagonalRuns()) {
            long first = a.colAxis().global(run.firstCol());
            for (int k = 0; k < run.entries().rows(); k++) {
                owners.add(column.layout().owner(first + k, 0));
            }
        }
        return owners.build().toArray();
    }

    /** For each of this rank's entries of a column, the rank that has its partner on the diagonal. */
    private static int[] diagonalOwners(View a, View column) {
        long[] indices = column.rowAxis().globals();
        int[] owners = new int[column.local().isEmpty() ? 0 : indices.length];
        Arrays.setAll(owners, k -> a.layout().owner(indices[k], indices[k]));
        return owners;
    }

    /** Sends value k to rank {@code to[k]}, and returns those that arrive, the k-th from rank {@code from[k]}. */
    private static double[] exchange(Communicator world, double[] values, int[] to, int[] from) {
        int[] sent = new int[world.size()];
        int[] received = new int[world.size()];
        int[] outgoingSlots = slotsByRank(to, sent);
        int[] incomingSlots = slotsByRank(from, received);
        double[] outgoing = new double[to.length];
        for (int k = 0; k < to.length; k++) {
            outgoing[outgoingSlots[k]] = values[k];
        }
        double[] incoming = new double[from.length];
        world.alltoall(Slice.of(outgoing), sent, Slice.of(incoming), received);
        double[] arrived = new double[from.length];
        Arrays.setAll(arrived, k -> incoming[incomingSlots[k]]);
        return arrived;
    }

    /** Counts the items of each rank, and returns each item's place when they are grouped by rank, in order. */
    private static int[] slotsByRank(int[] ranks, int[] counts) {
        int[] slots = new int[ranks.length];
        for (int k = 0; k < ranks.length; k++) {
            slots[k] = counts[ranks[k]]++;
        }
        int[] starts = new int[counts.length];
        Arrays.setAll(starts, rank -> rank == 0 ? 0 : starts[rank - 1] + counts[rank - 1]);
        Arrays.setAll(slots, k -> starts[ranks[k]] + slots[k]);
        return slots;
    }

    /** Zeroes each entry (i, j) of a new matrix but those with j − i from {@code lowest} to {@code highest}. Not collective. */
    public static View keepBand(View a, long lowest, long highest) {
        long low = Math.clamp(lowest, -a.rows(), a.cols());
        long high = Math.clamp(highest, -a.rows(), a.cols());
        for (int j = 0; j < a.local().cols(); j++) {
            long col = a.colAxis().global(j);
            int top = a.local().index(0, j);
            int start = a.rowAxis().local(Math.clamp(col - high, 0, a.rows()));
            int end = a.rowAxis().local(Math.clamp(col - low + 1, 0, a.rows()));
            Arrays.fill(a.local().array(), top, top + start, 0);
            Arrays.fill(a.local().array(), top + end, top + a.local().rows(), 0);
        }
        return a;
    }
}
