package tessera.table.text;

import java.util.BitSet;
import java.util.function.IntToLongFunction;

/**
 * A stable order of the items 0 to n − 1, with its ties. All items start in one tie, and each key sorts those that the keys before it
 * left tied. The sort is by radix, on only those bits in which the keys differ.
 */
public final class RadixOrder {
    private static final int MOST_BY_INSERTION = 40;

    /** The counts of a digit, and the cache lines that they point at, stay in a core's own cache. */
    private static final int MOST_DIGIT_BITS = 11;

    private final int[] items;
    private final BitSet tieStarts = new BitSet();
    private final long[] keys;
    private int[] spareItems = {};
    private long[] spareKeys = {};

    public RadixOrder(int count) {
        items = new int[count];
        for (int k = 0; k < count; k++) {
            items[k] = k;
        }
        keys = new long[count];
        tieStarts.set(0);
        tieStarts.set(count);
    }

    /** The items in order. */
    public int[] items() {
        return items;
    }

    /** Where each tie starts among the {@link #items}, and then where the last ends. An item on its own counts as a tie. */
    public int[] starts() {
        var starts = new int[tieStarts.cardinality()];
        for (int tie = 1; tie < starts.length; tie++) {
            starts[tie] = endOfTie(starts[tie - 1]);
        }
        return starts;
    }

    /** For each item, the number of ties before its own. */
    public int[] ranks() {
        var ranks = new int[items.length];
        for (int k = 0, rank = -1; k < items.length; k++) {
            rank += tieStarts.get(k) ? 1 : 0;
            ranks[items[k]] = rank;
        }
        return ranks;
    }

    int endOfTie(int from) {
        return tieStarts.nextSetBit(from + 1);
    }

    /** Sorts each tie by a signed key. */
    public void refine(IntToLongFunction key) {
        for (int from = 0, to; from < items.length; from = to) {
            to = endOfTie(from);
            refine(from, to, key);
        }
    }

    void refine(int from, int to, IntToLongFunction key) {
        if (to - from < 2) {
            return;
        }
        boolean sorted = true;
        for (int k = from; k < to; k++) {
            keys[k] = key.applyAsLong(items[k]);
            sorted &= k == from || keys[k - 1] <= keys[k];
        }
        if (!sorted && to - from <= MOST_BY_INSERTION) {
            sortByInsertion(from, to);
        } else if (!sorted) {
            sortByDigits(from, to);
        }
        for (int k = from + 1; k < to; k++) {
            if (keys[k] != keys[k - 1]) {
                tieStarts.set(k);
            }
        }
    }

    private void sortByInsertion(int from, int to) {
        for (int next = from + 1; next < to; next++) {
            long key = keys[next];
            int item = items[next];
            int at = next;
            for (; at > from && keys[at - 1] > key; at--) {
                keys[at] = keys[at - 1];
                items[at] = items[at - 1];
            }
            keys[at] = key;
            items[at] = item;
        }
    }

    private void sortByDigits(int from, int to) {
        int count = to - from;
        if (spareItems.length < count) {
            spareItems = new int[count];
            spareKeys = new long[count];
        }
        long differing = 0;
        for (int k = from; k < to; k++) {
            differing |= keys[k] ^ keys[from];
        }
        int bits = Math.min(MOST_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count));
        for (int shift; differing != 0; differing &= ~(((1L << bits) - 1) << shift)) {
            shift = Long.numberOfTrailingZeros(differing);
            System.arraycopy(keys, from, spareKeys, 0, count);
            System.arraycopy(items, from, spareItems, 0, count);
            sortByDigit(from, count, shift, (1 << bits) - 1);
        }
    }

    /** A counting sort from the spare arrays. With the sign bit flipped, negative keys come first. */
    private void sortByDigit(int from, int count, int shift, int mask) {
        var next = new int[mask + 2];
        next[0] = from;
        for (int k = 0; k < count; k++) {
            next[((int) ((spareKeys[k] ^ Long.MIN_VALUE) >>> shift) & mask) + 1]++;
        }
        for (int digit = 1; digit <= mask; digit++) {
            next[digit] += next[digit - 1];
        }
        for (int k = 0; k < count; k++) {
            int at = next[(int) ((spareKeys[k] ^ Long.MIN_VALUE) >>> shift) & mask]++;
            keys[at] = spareKeys[k];
            items[at] = spareItems[k];
        }
    }
}
