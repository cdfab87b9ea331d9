package tessera.grid.redistribution;

import tessera.comm.Slice;

/**
 * The entries of a slice of doubles or floats at the crossings of some rows and columns: entry (i, j) is at the sum of the
 * i-th place of the rows and the j-th of the columns.
 */
final class Submatrix {
    /** Smaller rectangles cost more to set up than to copy. */
    private static final int WORTHWHILE_AREA = 128;

    private final Slice data;
    private final Runs rows;
    private final Runs cols;

    Submatrix(Slice data, Runs rows, Runs cols) {
        this.data = data;
        this.rows = rows;
        this.cols = cols;
    }

    int size() {
        return rows.size() * cols.size();
    }

    /** The k-th of {@code count} shares, cut the same way for any selection of this shape. */
    Submatrix share(int k, int count) {
        if (count == 1 || size() == 0) {
            return this;
        }
        return cols.size() >= Math.min(4 * count, rows.size())
                ? new Submatrix(data, rows, cols.share(k, count))
                : new Submatrix(data, rows.share(k, count), cols);
    }

    /** Whether the entries, column by column, fill a range of the array, and so can be a message as they lie. */
    boolean isContiguous() {
        return size() == 0 || (rows.isSpaced(1) && cols.isSpaced(rows.size()));
    }

    /** The range that contiguous entries fill. */
    Slice slice() {
        return data.slice(size() == 0 ? 0 : rows.place(0, 0) + cols.place(0, 0), size());
    }

    /** Copies the entries into a message, column by column, unless it is their own {@link #slice}. */
    void pack(Slice message) {
        if (size() > 0 && !message.array().equals(data.array())) {
            copyTo(packedIn(message));
        }
    }

    /** The reverse of {@link #pack}. */
    void unpack(Slice message) {
        if (size() > 0 && !message.array().equals(data.array())) {
            packedIn(message).copyTo(this);
        }
    }

    private Submatrix packedIn(Slice message) {
        return new Submatrix(message, new Runs(1).add(0, rows.size()), new Runs(rows.size()).add(0, cols.size()));
    }

    void copyTo(Submatrix target) {
        if (size() == 0) {
            return;
        }
        long rowRuns = rows.runs() + target.rows.runs() - 1L;
        long colRuns = cols.runs() + target.cols.runs() - 1L;
        boolean deep = rowRuns * StridedArray.WORTHWHILE_RUN <= rows.size();
        boolean largeRectangles = (deep || rowRuns == 1) && rowRuns * colRuns - 1 <= size() / WORTHWHILE_AREA;
        boolean longRuns = deep && rows.step == 1 && target.rows.step == 1;
        if (longRuns && (rowRuns > 1 || !largeRectangles)) {
            copyRuns(target);
        } else if (largeRectangles) {
            copyRectangles(target);
        } else if (rows.size() < Math.min(cols.size(), StridedArray.WORTHWHILE_RUN)) {
            new Submatrix(data, cols, rows).copyScattered(new Submatrix(target.data, target.cols, target.rows));
        } else {
            copyScattered(target);
        }
    }

    /** A column at a time, so that both arrays are passed in order. */
    private void copyRuns(Submatrix target) {
        var down = new Runs.Pairing(rows, target.rows);
        int[] from = cols.toArray();
        int[] to = target.cols.toArray();
        for (int j = 0; j < from.length; j++) {
            copyRuns(down, data.offset() + from[j], target.data.array(), target.data.offset() + to[j]);
        }
    }

    private void copyRuns(Runs.Pairing runs, int from, Object target, int to) {
        for (int k = 0; k < runs.count; k++) {
            System.arraycopy(data.array(), from + runs.from[k], target, to + runs.to[k], runs.lengths[k]);
        }
    }

    private void copyRectangles(Submatrix target) {
        var down = new Runs.Pairing(rows, target.rows);
        var across = new Runs.Pairing(cols, target.cols);
        for (int j = 0; j < across.count; j++) {
            for (int i = 0; i < down.count; i++) {
                StridedArray into = target.at(down.to[i] + across.to[j], target.rows.step);
                at(down.from[i] + across.from[j], rows.step).copyTo(into, down.lengths[i], across.lengths[j]);
            }
        }
    }

    private void copyScattered(Submatrix target) {
        int[] from = rows.toArray();
        int[] to = target.rows.toArray();
        var across = new Runs.Pairing(cols, target.cols);
        for (int j = 0; j < across.count; j++) {
            at(across.from[j], 1).copyRows(from, target.at(across.to[j], 1), to, across.lengths[j]);
        }
    }

    private StridedArray at(int place, int down) {
        return new StridedArray(data.array(), data.offset() + place, down, cols.step);
    }
}
