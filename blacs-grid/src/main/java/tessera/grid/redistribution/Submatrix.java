package tessera.grid.redistribution;

/**
 * The entries of an array of doubles or floats at the crossings of some rows and columns: entry (i, j) is at the sum of the
 * i-th place of the rows and the j-th of the columns.
 */
final class Submatrix {
    /** Shorter runs of neighbouring entries are faster to copy one by one. */
    private static final int WORTHWHILE_RUN = 8;

    /** Rows copied at a time when they are scattered, so that their cache lines serve the next column too. */
    private static final int BAND = 64;

    /** What a rank has in common with most others, on a large grid. It costs next to nothing to share out or copy. */
    static final Submatrix NOTHING = new Submatrix(new double[0], new Runs(1), new Runs(1));

    private final Object data;
    private final Runs rows;
    private final Runs cols;

    Submatrix(Object data, Runs rows, Runs cols) {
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

    /** Copies the entries into a buffer, column by column from {@code start} on, and returns where they end. */
    int pack(Object buffer, int start) {
        if (size() > 0) {
            copyTo(packedIn(buffer, start));
        }
        return start + size();
    }

    /** The reverse of {@link #pack}. */
    int unpack(Object buffer, int start) {
        if (size() > 0) {
            packedIn(buffer, start).copyTo(this);
        }
        return start + size();
    }

    private Submatrix packedIn(Object buffer, int start) {
        return new Submatrix(buffer, new Runs(1).add(0, rows.size()), new Runs(rows.size()).add(start, cols.size()));
    }

    void copyTo(Submatrix target) {
        if (size() == 0) {
            return;
        }
        if (rows.size() < WORTHWHILE_RUN && cols.size() > rows.size()) {
            new Submatrix(data, cols, rows).copyTo(new Submatrix(target.data, target.cols, target.rows));
        } else if (hasLongRuns() && target.hasLongRuns()) {
            copyRuns(target);
        } else {
            copyScattered(target);
        }
    }

    private boolean hasLongRuns() {
        return rows.step == 1 && (long) rows.runs() * WORTHWHILE_RUN <= rows.size();
    }

    private void copyRuns(Submatrix target) {
        int[] from = cols.toArray();
        int[] to = target.cols.toArray();
        for (int j = 0; j < from.length; j++) {
            copyRuns(from[j], target, to[j]);
        }
    }

    private void copyRuns(int from, Submatrix target, int to) {
        Runs theirs = target.rows;
        for (int i = 0, run = 0, targetRun = 0; i < rows.size(); ) {
            int end = Math.min(rows.end(run), theirs.end(targetRun));
            System.arraycopy(data, from + rows.place(run, i), target.data, to + theirs.place(targetRun, i), end - i);
            run += end == rows.end(run) ? 1 : 0;
            targetRun += end == theirs.end(targetRun) ? 1 : 0;
            i = end;
        }
    }

    private void copyScattered(Submatrix target) {
        int[] fromRows = rows.toArray();
        int[] toRows = target.rows.toArray();
        int[] fromCols = cols.toArray();
        int[] toCols = target.cols.toArray();
        for (int top = 0; top < fromRows.length; top += BAND) {
            int bottom = Math.min(fromRows.length, top + BAND);
            for (int j = 0; j < fromCols.length; j++) {
                copyColumn(fromRows, fromCols[j], target.data, toRows, toCols[j], top, bottom);
            }
        }
    }

    private void copyColumn(int[] fromRows, int from, Object target, int[] toRows, int to, int top, int bottom) {
        if (data instanceof double[] doubles) {
            double[] into = (double[]) target;
            for (int i = top; i < bottom; i++) {
                into[toRows[i] + to] = doubles[fromRows[i] + from];
            }
        } else {
            float[] floats = (float[]) data;
            float[] into = (float[]) target;
            for (int i = top; i < bottom; i++) {
                into[toRows[i] + to] = floats[fromRows[i] + from];
            }
        }
    }
}
