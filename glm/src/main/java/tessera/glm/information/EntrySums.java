package tessera.glm.information;

import java.util.Arrays;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.dmat.view.View;

/** Adds to entries anywhere in a distributed matrix. A rank sums its terms for each entry, and sends the sums to their owners. */
final class EntrySums {
    private static final int FEWEST_HELD = 1 << 14;
    private static final long MIXER = 0x9e37_79b9_7f4a_7c15L;

    private final View target;
    private final double mostHeld;

    /** An open hash table, at most half full. The key of entry (i, j) is 1 + i + j times the number of rows. */
    private long[] keys = new long[16];

    private double[] sums = new double[16];
    private int count;

    EntrySums(View target) {
        this.target = target;
        mostHeld = Math.max(FEWEST_HELD, target.layout().largestPart() / 16);
    }

    void add(int i, int j, double value) {
        add(1 + i + j * target.rows(), value);
    }

    private void add(long key, double value) {
        int slot = (int) ((key * MIXER) >>> Long.numberOfLeadingZeros(keys.length - 1L));
        while (keys[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & (keys.length - 1);
        }
        count += keys[slot] == 0 ? 1 : 0;
        keys[slot] = key;
        sums[slot] += value;
        if (2 * count > keys.length) {
            grow();
        }
    }

    private void grow() {
        long[] oldKeys = keys;
        double[] oldSums = sums;
        keys = new long[2 * oldKeys.length];
        sums = new double[keys.length];
        count = 0;
        for (int slot = 0; slot < oldKeys.length; slot++) {
            if (oldKeys[slot] != 0) {
                add(oldKeys[slot], oldSums[slot]);
            }
        }
    }

    /** Sends the sums if any rank holds many. Collective. */
    void sendIfFull() {
        if (target.world().any(count > mostHeld)) {
            send();
        }
    }

    /** Collective. */
    void send() {
        Communicator world = target.world();
        int[] slots =
                IntStream.range(0, keys.length).filter(slot -> keys[slot] != 0).toArray();
        var sent = new int[world.size()];
        IntStream.of(slots).forEach(slot -> sent[owner(keys[slot])]++);
        int[] ends = sent.clone();
        Arrays.parallelPrefix(ends, Integer::sum);
        var outKeys = new long[count];
        var outSums = new double[count];
        for (int slot : slots) {
            int at = --ends[owner(keys[slot])];
            outKeys[at] = keys[slot];
            outSums[at] = sums[slot];
        }
        var received = new int[world.size()];
        world.alltoall(Slice.of(sent), Slice.of(received));
        var inKeys = new long[IntStream.of(received).sum()];
        var inSums = new double[inKeys.length];
        world.alltoall(Slice.of(outKeys), sent, Slice.of(inKeys), received);
        world.alltoall(Slice.of(outSums), sent, Slice.of(inSums), received);
        for (int k = 0; k < inKeys.length; k++) {
            int i = target.rowAxis().local((inKeys[k] - 1) % target.rows());
            int j = target.colAxis().local((inKeys[k] - 1) / target.rows());
            target.local().set(i, j, target.local().get(i, j) + inSums[k]);
        }
        Arrays.fill(keys, 0);
        Arrays.fill(sums, 0);
        count = 0;
    }

    private int owner(long key) {
        return target.layout().owner((key - 1) % target.rows(), (key - 1) / target.rows());
    }
}
