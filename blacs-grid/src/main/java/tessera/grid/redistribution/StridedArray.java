package tessera.grid.redistribution;

/**
 * A matrix in an array of doubles or floats, with entry (i, j) at {@code offset + i * down + j * across}, and the loops
 * that copy it to another of the same type.
 */
public record StridedArray(Object array, int offset, int down, int across) {
    /** The rows that a transposing copy takes at a time, so that their cache lines serve the next columns too. */
    private static final int BAND = 128;

    /** Shorter runs of neighbouring entries are faster to copy one by one. */
    static final int WORTHWHILE_RUN = 8;

    /** Copies the first rows and columns. The two are the same entries or do not overlap. */
    public void copyTo(StridedArray target, int rows, int cols) {
        if (rows == 0 || cols == 0) {
            return;
        }
        if (cols > 1 && (rows == 1 || (across == 1 && down != 1))) {
            t().copyTo(target.t(), cols, rows);
        } else if (down == 1 && target.down == 1 && across == rows && target.across == rows) {
            System.arraycopy(array, offset, target.array, target.offset, rows * cols);
        } else if (down == 1 && target.down != 1 && target.across == 1 && array instanceof double[]) {
            for (int top = 0, bottom; top < rows; top = bottom) {
                bottom = top + Math.min(BAND, rows - top);
                transposeBand(target, top, bottom, cols);
            }
        } else {
            for (int j = 0; j < cols; j++) {
                copyColumn(target, index(0, j), target.index(0, j), rows);
            }
        }
    }

    /** Copies the first columns of row {@code rows[k]} to the target's row {@code targetRows[k]}. */
    public void copyRows(int[] rows, StridedArray target, int[] targetRows, int cols) {
        if (across == 1 && target.across == 1 && cols >= WORTHWHILE_RUN) {
            for (int k = 0; k < rows.length; k++) {
                System.arraycopy(array, index(rows[k], 0), target.array, target.index(targetRows[k], 0), cols);
            }
            return;
        }
        int band = across == 1 || target.across == 1 ? BAND : rows.length;
        for (int top = 0, bottom; top < rows.length; top = bottom) {
            bottom = top + Math.min(band, rows.length - top);
            copyListed(rows, target, targetRows, cols, top, bottom);
        }
    }

    private StridedArray t() {
        return new StridedArray(array, offset, across, down);
    }

    private int index(int i, int j) {
        return offset + i * down + j * across;
    }

    /** A method of its own is compiled within the first large copy, and the interpreter's copy is far slower. */
    private void copyColumn(StridedArray target, int from, int to, int rows) {
        if (down == 1 && target.down == 1) {
            System.arraycopy(array, from, target.array, to, rows);
        } else if (array instanceof double[] doubles) {
            double[] into = (double[]) target.array;
            for (int i = 0; i < rows; i++) {
                into[to + i * target.down] = doubles[from + i * down];
            }
        } else {
            for (int i = 0; i < rows; i++) {
                ((float[]) target.array)[to + i * target.down] = ((float[]) array)[from + i * down];
            }
        }
    }

    private void transposeBand(StridedArray target, int top, int bottom, int cols) {
        int j = 0;
        for (; j + 4 <= cols; j += 4) {
            transposeFour(index(top, j), (double[]) target.array, target.index(top, j), target.down, bottom - top);
        }
        for (; j < cols; j++) {
            copyColumn(target, index(top, j), target.index(top, j), bottom - top);
        }
    }

    /** Four columns at once share the index arithmetic, and fill half a cache line of the target. */
    private void transposeFour(int first, double[] into, int to, int step, int rows) {
        double[] source = (double[]) array;
        int second = first + across;
        int third = second + across;
        int fourth = third + across;
        for (int i = 0; i < rows; i++, to += step) {
            double a = source[first + i];
            double b = source[second + i];
            double c = source[third + i];
            // With the bounds of the last and the first checked, the compiler checks none between them.
            into[to + 3] = source[fourth + i];
            into[to] = a;
            into[to + 1] = b;
            into[to + 2] = c;
        }
    }

    private void copyListed(int[] rows, StridedArray target, int[] targetRows, int cols, int top, int bottom) {
        int step = target.down;
        for (int j = 0, from = offset, to = target.offset; j < cols; j++, from += across, to += target.across) {
            if (array instanceof double[] doubles && target.array instanceof double[] into) {
                for (int k = top; k < bottom; k++) {
                    into[to + targetRows[k] * step] = doubles[from + rows[k] * down];
                }
            } else {
                for (int k = top; k < bottom; k++) {
                    ((float[]) target.array)[to + targetRows[k] * step] = ((float[]) array)[from + rows[k] * down];
                }
            }
        }
    }
}
