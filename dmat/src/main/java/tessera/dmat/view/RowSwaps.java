package tessera.dmat.view;

import java.util.Arrays;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;
import tessera.grid.Axis;

/** A sequence of row interchanges, as pivoting makes them: step i swaps row i with a row at or below it. */
public final class RowSwaps {
    private final long[] partners;

    public RowSwaps(long[] partners) {
        this.partners = partners;
    }

    /** The steps from {@code first} on, as they act on the rows from {@code first} on. */
    public RowSwaps from(int first) {
        long[] later = new long[partners.length - first];
        Arrays.setAll(later, i -> partners[first + i] - first);
        return new RowSwaps(later);
    }

    /** The determinant of the permutation: 1 or -1. */
    public int sign() {
        int sign = 1;
        for (int i = 0; i < partners.length; i++) {
            sign = partners[i] == i ? sign : -sign;
        }
        return sign;
    }

    /** A ← P A, in one exchange. Collective down the grid columns. */
    public void apply(View a, Mover move) {
        permute(a, false, move);
    }

    /** A ← Pᵀ A, in one exchange. Collective down the grid columns. */
    public void undo(View a, Mover move) {
        permute(a, true, move);
    }

    /** What the swaps come to in the end: row {@code from[k]} goes to {@code to[k]}. */
    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    private record Moves(long[] from, long[] to) {
        Moves reversed() {
            return new Moves(/* from= */ to, /* to= */ from);
        }
    }

    /** The rows leave in order, so that memory is read in one direction. */
    private Moves moves() {
        long[] touched = touchedRows();
        long[] destinations = touched.clone();
        for (int i = partners.length - 1; i >= 0; i--) {
            int partner = partners[i] < partners.length ? (int) partners[i] : Arrays.binarySearch(touched, partners[i]);
            long destination = destinations[i];
            destinations[i] = destinations[partner];
            destinations[partner] = destination;
        }
        return new Moves(touched, destinations);
    }

    /** In order: the row of each step, and then the partners below those. */
    private long[] touchedRows() {
        long[] rows = new long[2 * partners.length];
        int end = partners.length;
        for (int i = 0; i < partners.length; i++) {
            rows[i] = i;
            if (partners[i] >= partners.length) {
                rows[end++] = partners[i];
            }
        }
        Arrays.sort(rows, partners.length, end);
        int distinct = partners.length;
        for (int k = distinct; k < end; k++) {
            if (rows[k] > rows[distinct - 1]) {
                rows[distinct++] = rows[k];
            }
        }
        return Arrays.copyOf(rows, distinct);
    }

    private void permute(View a, boolean backwards, Mover move) {
        Tile local = a.local();
        if (local.cols() == 0) {
            return;
        }
        if (local.cols() == 1 && a.rowAxis().hasOneOwner() && !local.holdsFloats()) {
            for (int step = 0; step < partners.length && !local.isEmpty(); step++) {
                int i = backwards ? partners.length - 1 - step : step;
                double entry = local.get(i, 0);
                local.set(i, 0, local.get((int) partners[i], 0));
                local.set((int) partners[i], 0, entry);
            }
            return;
        }
        Moves moves = backwards ? moves().reversed() : moves();
        Axis axis = a.rowAxis();
        int me = axis.team().member();
        int[][] leaving = localRowsByPeer(axis, moves.from, moves.to);
        int[][] arriving = localRowsByPeer(axis, moves.to, moves.from);
        if (local.isTransposed()) {
            moveWholeRows(a, leaving, arriving, move);
            return;
        }
        var out = new Slice[leaving.length];
        var in = new Tile[leaving.length];
        for (int peer = 0; peer < in.length; peer++) {
            Tile packed = move.scratch(local.type(), peer == me ? 0 : leaving[peer].length, local.cols());
            for (int j = 0; j < local.cols() && !packed.isEmpty(); j++) {
                gather(local, leaving[peer], j, packed, j);
            }
            out[peer] = packed.slice();
            in[peer] = move.scratch(local.type(), peer == me ? 0 : arriving[peer].length, local.cols());
        }
        a.down().alltoall(out, Arrays.stream(in).map(Tile::slice).toArray(Slice[]::new));

        Tile staying = Tile.zeros(local.type(), leaving[me].length, 1);
        for (int j = 0; j < local.cols(); j++) {
            gather(local, leaving[me], j, staying, 0);
            scatter(local, arriving[me], j, staying, 0);
            for (int peer = 0; peer < in.length; peer++) {
                if (!in[peer].isEmpty()) {
                    scatter(local, arriving[peer], j, in[peer], j);
                }
            }
        }
    }

    /** For rows that lie along the array, and so are best copied whole. */
    private static void moveWholeRows(View a, int[][] leaving, int[][] arriving, Mover move) {
        Tile stored = a.local().t();
        var out = new Slice[leaving.length];
        var in = new Tile[leaving.length];
        for (int peer = 0; peer < in.length; peer++) {
            Tile packed = move.scratch(stored.type(), stored.rows(), leaving[peer].length);
            for (int k = 0; k < packed.cols(); k++) {
                packed.col(k).copyFrom(stored.col(leaving[peer][k]));
            }
            out[peer] = packed.slice();
            in[peer] = move.scratch(stored.type(), stored.rows(), arriving[peer].length);
        }
        a.down().alltoall(out, Arrays.stream(in).map(Tile::slice).toArray(Slice[]::new));
        for (int peer = 0; peer < in.length; peer++) {
            for (int k = 0; k < in[peer].cols(); k++) {
                stored.col(arriving[peer][k]).copyFrom(in[peer].col(k));
            }
        }
    }

    /** Copies some rows of column j into a column of another tile. */
    private static void gather(Tile a, int[] rows, int j, Tile packed, int col) {
        int top = a.index(0, j);
        int start = packed.index(0, col);
        if (a.holdsFloats()) {
            float[] data = a.floats();
            float[] values = packed.floats();
            for (int k = 0; k < rows.length; k++) {
                values[start + k] = data[top + rows[k]];
            }
        } else {
            double[] data = a.array();
            double[] values = packed.array();
            for (int k = 0; k < rows.length; k++) {
                values[start + k] = data[top + rows[k]];
            }
        }
    }

    private static void scatter(Tile a, int[] rows, int j, Tile packed, int col) {
        int top = a.index(0, j);
        int start = packed.index(0, col);
        if (a.holdsFloats()) {
            float[] data = a.floats();
            float[] values = packed.floats();
            for (int k = 0; k < rows.length; k++) {
                data[top + rows[k]] = values[start + k];
            }
        } else {
            double[] data = a.array();
            double[] values = packed.array();
            for (int k = 0; k < rows.length; k++) {
                data[top + rows[k]] = values[start + k];
            }
        }
    }

    /** Where this rank has its ends of the moves, listed by the rank that has the other end. */
    private static int[][] localRowsByPeer(Axis axis, long[] ends, long[] otherEnds) {
        int[] counts = new int[axis.team().size()];
        int[] peers = new int[ends.length];
        for (int k = 0; k < ends.length; k++) {
            peers[k] = ends[k] != otherEnds[k] && axis.isLocal(ends[k]) ? axis.owner(otherEnds[k]) : -1;
            if (peers[k] >= 0) {
                counts[peers[k]]++;
            }
        }
        int[][] rows = new int[counts.length][];
        Arrays.setAll(rows, peer -> new int[counts[peer]]);
        for (int k = ends.length - 1; k >= 0; k--) {
            if (peers[k] >= 0) {
                rows[peers[k]][--counts[peers[k]]] = axis.local(ends[k]);
            }
        }
        return rows;
    }
}
