package tessera.dmat.index;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Layout;

/** A list of valid indices, in any order and with repeats, of which a rank need only ever see its own part. */
public final class IndexList {
    private final long length;
    private final Function<Axis, long[]> part;

    private IndexList(long length, Function<Axis, long[]> part) {
        this.length = length;
        this.part = part;
    }

    /** The list whose k-th index is {@code index(k)}. */
    public static IndexList of(long length, LongUnaryOperator index) {
        return new IndexList(length, axis -> {
            long[] indices = axis.globals();
            for (int k = 0; k < indices.length; k++) {
                indices[k] = index.applyAsLong(indices[k]);
            }
            return indices;
        });
    }

    /** A list that every rank holds. */
    public static IndexList of(long[] indices) {
        return of(indices.length, k -> indices[(int) k]);
    }

    /** The indices below {@code length} in order, without some that every rank holds. */
    public static IndexList allBut(long[] indices, long length) {
        long[] dropped = inOrder(indices, length);
        return new IndexList(length - dropped.length, axis -> {
            long[] kept = axis.globals();
            for (int k = 0, passed = 0; k < kept.length; k++) {
                while (passed < dropped.length && dropped[passed] <= kept[k] + passed) {
                    passed++;
                }
                kept[k] += passed;
            }
            return kept;
        });
    }

    /** Without repeats. A bit for each index below the length is faster than a sort, if it takes no more room than the list. */
    private static long[] inOrder(long[] indices, long length) {
        if (length > Math.min(Integer.MAX_VALUE, (long) Long.SIZE * indices.length)) {
            return Arrays.stream(indices).sorted().distinct().toArray();
        }
        var listed = new BitSet((int) length);
        for (long index : indices) {
            listed.set((int) index);
        }
        return listed.stream().asLongStream().toArray();
    }

    /** The entries of a distributed column. */
    public static IndexList of(View column) {
        return new IndexList(column.rows(), axis -> {
            View beside = column.in(new Layout(axis, column.colAxis().whole()));
            long[] indices = new long[axis.localLength()];
            for (int k = 0; k < indices.length; k++) {
                indices[k] = (long) beside.local().get(k, 0);
            }
            return indices;
        });
    }

    public long length() {
        return length;
    }

    /** This rank's indices, if the list is distributed along an axis. Collective. */
    public long[] partOn(Axis axis) {
        return part.apply(axis);
    }
}
