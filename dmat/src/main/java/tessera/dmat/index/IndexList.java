package tessera.dmat.index;

import java.util.Arrays;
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
        return new IndexList(
                length, axis -> Arrays.stream(axis.globals()).map(index).toArray());
    }

    /** A list that every rank holds. */
    public static IndexList of(long[] indices) {
        return of(indices.length, k -> indices[(int) k]);
    }

    /** The indices below {@code length} in order, without some that every rank holds. */
    public static IndexList allBut(long[] indices, long length) {
        long[] dropped = Arrays.stream(indices).sorted().distinct().toArray();
        return of(length - dropped.length, k -> k + droppedBefore(k, dropped));
    }

    /** Before the d-th dropped index come {@code dropped[d] - d} kept ones. */
    private static int droppedBefore(long kept, long[] dropped) {
        int low = 0;
        int high = dropped.length;
        while (low < high) {
            int d = (low + high) >>> 1;
            if (dropped[d] - d <= kept) {
                low = d + 1;
            } else {
                high = d;
            }
        }
        return low;
    }

    /** The entries of a distributed column. */
    public static IndexList of(View column) {
        return new IndexList(column.rows(), axis -> {
            View beside = column.in(new Layout(axis, column.colAxis().whole()));
            return Arrays.stream(beside.local().toArray())
                    .mapToLong(index -> (long) index)
                    .toArray();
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
