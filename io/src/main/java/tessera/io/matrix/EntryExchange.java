package tessera.io.matrix;

import java.util.Arrays;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.dmat.DdMatrix;
import tessera.dmat.local.Tile;
import tessera.grid.Layout;

/** Sends single entries of a matrix to the ranks that own them, where those for the same place add up. */
final class EntryExchange {
    /** A row, a column and the bits of a value. */
    private static final int WORDS = 3;

    private final DdMatrix matrix;
    private final Layout layout;
    private final long[][] outgoing;
    private final int[] lengths;
    private long[] incoming = {};

    EntryExchange(DdMatrix matrix) {
        this.matrix = matrix;
        layout = matrix.layout();
        outgoing = new long[matrix.grid().world().size()][16 * WORDS];
        lengths = new int[outgoing.length];
    }

    void add(long row, long col, double value) {
        int owner = layout.owner(row, col);
        int at = lengths[owner];
        if (at == outgoing[owner].length) {
            outgoing[owner] = Arrays.copyOf(outgoing[owner], 2 * at);
        }
        outgoing[owner][at] = row;
        outgoing[owner][at + 1] = col;
        outgoing[owner][at + 2] = Double.doubleToRawLongBits(value);
        lengths[owner] = at + WORDS;
    }

    /**
     * Puts all that the ranks have added into the matrix, in rank order. Collective.
     *
     * @param sum whether a value adds to an earlier one, or replaces it
     */
    void deliver(boolean sum) {
        Communicator world = matrix.grid().world();
        var expected = new int[lengths.length];
        world.alltoall(Slice.of(lengths), Slice.of(expected));
        int total = Arrays.stream(expected).reduce(0, Math::addExact);
        incoming = incoming.length >= total ? incoming : new long[total];
        var sends = new Slice[lengths.length];
        var receives = new Slice[lengths.length];
        for (int rank = 0, at = 0; rank < lengths.length; at += expected[rank++]) {
            sends[rank] = Slice.of(outgoing[rank], 0, lengths[rank]);
            receives[rank] = Slice.of(incoming, at, expected[rank]);
        }
        world.alltoall(sends, receives);
        Arrays.fill(lengths, 0);

        Tile local = matrix.local().tile();
        for (int at = 0; at < total; at += WORDS) {
            int i = layout.rows().local(incoming[at]);
            int j = layout.cols().local(incoming[at + 1]);
            double value = Double.longBitsToDouble(incoming[at + 2]);
            // Adding to the initial zero would lose the sign of -0.
            local.set(i, j, sum && local.get(i, j) != 0 ? local.get(i, j) + value : value);
        }
    }
}
