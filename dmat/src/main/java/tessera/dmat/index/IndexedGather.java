package tessera.dmat.index;

import java.util.function.IntToLongFunction;
import java.util.function.LongToIntFunction;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.grid.Axis;

/**
 * Fetches items of a matrix, rows or single entries, from their owners. Each rank asks for what it wants, in any order
 * and with repeats, in rounds of a few MB: so no rank sees all the requests, or more of the matrix than it asks for.
 */
final class IndexedGather {
    /** Takes entry j of the item that this rank asked for k-th. */
    @FunctionalInterface
    interface Receiver {
        void accept(int k, int j, double value);
    }

    /** About how many entries a rank asks for in one round. */
    private static final int ROUND = 1 << 17;

    private final Communicator comm;
    private final Tile items;
    private final LongToIntFunction owner;
    private final LongToIntFunction localItem;
    private double[] outgoing = {};
    private double[] incoming = {};

    /** This rank's items are the rows of a tile. The functions say who has the item with a key, and in which row. */
    private IndexedGather(Communicator comm, Tile items, LongToIntFunction owner, LongToIntFunction localItem) {
        this.comm = comm;
        this.items = items;
        this.owner = owner;
        this.localItem = localItem;
    }

    /** Items are the parts of rows that lie in this rank's columns, and keys are global rows. */
    static IndexedGather ofRows(View a) {
        return new IndexedGather(a.down(), a.local(), a.rowAxis()::owner, a.rowAxis()::local);
    }

    /** Items are entries, and the key of entry (i, j) is i + j times the number of rows. */
    static IndexedGather ofEntries(View a) {
        Axis rows = a.rowAxis();
        long height = a.rows();
        return new IndexedGather(
                a.world(),
                Tile.column(a.local().array()),
                key -> a.layout().owner(key % height, key / height),
                key -> a.local().index(rows.local(key % height), a.colAxis().local(key / height)));
    }

    /** Passes the receiver the items with {@code key(0)} to {@code key(count - 1)}. Collective. */
    void fetch(int count, IntToLongFunction key, Receiver receiver) {
        int perRound = Math.max(1, ROUND / Math.max(1, items.cols()));
        int most = comm.allreduce(count, Op.MAX);
        for (long first = 0; first < most; first += perRound) {
            round((int) Math.min(count, first), (int) Math.min(count, first + perRound), key, receiver);
        }
    }

    private void round(int from, int to, IntToLongFunction key, Receiver receiver) {
        long[] keys = new long[to - from];
        int[] owners = new int[keys.length];
        int[] asked = new int[comm.size()];
        for (int k = 0; k < keys.length; k++) {
            keys[k] = key.applyAsLong(from + k);
            owners[k] = owner.applyAsInt(keys[k]);
            asked[owners[k]]++;
        }
        int[] order = new int[keys.length];
        long[] requests = new long[keys.length];
        int[] next = starts(asked);
        for (int k = 0; k < keys.length; k++) {
            int slot = next[owners[k]]++;
            order[slot] = from + k;
            requests[slot] = keys[k];
        }

        int[] toServe = new int[comm.size()];
        comm.alltoall(Slice.of(asked), Slice.of(toServe));
        long[] received = new long[starts(toServe)[comm.size()]];
        comm.alltoall(Slice.of(requests), asked, Slice.of(received), toServe);

        Slice packed = pack(received, starts(toServe));
        int entries = keys.length * items.cols();
        incoming = incoming.length < entries ? new double[entries] : incoming;
        comm.alltoall(packed, inEntries(toServe), Slice.of(incoming, 0, entries), inEntries(asked));
        unpack(order, starts(asked), receiver);
    }

    /** Each peer's items, column by column. */
    private Slice pack(long[] keys, int[] starts) {
        int[] rows = new int[keys.length];
        for (int k = 0; k < keys.length; k++) {
            rows[k] = localItem.applyAsInt(keys[k]);
        }
        int entries = Math.multiplyExact(keys.length, items.cols());
        outgoing = outgoing.length < entries ? new double[entries] : outgoing;
        int at = 0;
        for (int peer = 0; peer < comm.size(); peer++) {
            for (int j = 0; j < items.cols(); j++) {
                for (int k = starts[peer]; k < starts[peer + 1]; k++) {
                    outgoing[at++] = items.get(rows[k], j);
                }
            }
        }
        return Slice.of(outgoing, 0, entries);
    }

    private void unpack(int[] order, int[] starts, Receiver receiver) {
        int at = 0;
        for (int peer = 0; peer < comm.size(); peer++) {
            for (int j = 0; j < items.cols(); j++) {
                for (int k = starts[peer]; k < starts[peer + 1]; k++) {
                    receiver.accept(order[k], j, incoming[at++]);
                }
            }
        }
    }

    private int[] inEntries(int[] counts) {
        int[] entries = new int[counts.length];
        for (int peer = 0; peer < counts.length; peer++) {
            entries[peer] = counts[peer] * items.cols();
        }
        return entries;
    }

    private static int[] starts(int[] counts) {
        int[] starts = new int[counts.length + 1];
        for (int peer = 0; peer < counts.length; peer++) {
            starts[peer + 1] = starts[peer] + counts[peer];
        }
        return starts;
    }
}
