package tessera.grid.redistribution;

import tessera.comm.Slice;
import tessera.grid.Axis;
import tessera.grid.Layout;

/** This rank's part of a matrix, cut into the pieces that it has in common with each rank of another layout. */
final class Intersections {
    private final Slice data;
    private final Layout other;
    private final Runs[] rows;
    private final Runs[] cols;

    Intersections(LocalArray part, Layout other) {
        this.data = part.data();
        this.other = other;
        this.rows = byOwner(part.layout().rows(), other.rows(), 0, part.rowStep());
        this.cols = byOwner(part.layout().cols(), other.cols(), part.offset(), part.colStep());
    }

    /** The entries held here that {@code rank} holds in the other layout. */
    Submatrix sharedWith(int rank) {
        return new Submatrix(
                data,
                rows[other.rows().team().memberOf(rank)],
                cols[other.cols().team().memberOf(rank)]);
    }

    /** The array offsets of this rank's indices on one axis, listed by their owner on the other. */
    private static Runs[] byOwner(Axis mine, Axis theirs, int offset, int step) {
        var offsets = new Runs[theirs.team().size()];
        for (int owner = 0; owner < offsets.length; owner++) {
            offsets[owner] = new Runs(step);
        }
        int count = mine.localLength();
        if (theirs.isWhole() && count > 0) {
            offsets[0].add(offset, count);
            return offsets;
        }
        boolean whole = mine.isWhole();
        for (int local = 0; local < count; ) {
            long index = mine.global(local);
            for (long end = whole ? count : mine.blockEnd(index); index < end; ) {
                int length = (int) (Math.min(end, theirs.blockEnd(index)) - index);
                offsets[theirs.owner(index)].add(offset + local * step, length);
                index += length;
                local += length;
            }
        }
        return offsets;
    }
}
