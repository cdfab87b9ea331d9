package tessera.dmat;

import org.ejml.simple.SimpleMatrix;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s entries and rectangles, copied out. A range includes its start but not its end, which may be
 * {@link DdMatrix#END}. Only the entries taken move.
 */
abstract class Ranges extends Statistics {
    Ranges(Grid grid, View view) {
        super(grid, view);
    }

    /** The entry at a global row and column, both from 0, on every rank. */
    public double get(long row, long col) {
        requireIndex(row, col);
        return view().get(row, col);
    }

    /** The entry at an index that counts row by row, as in EJML. */
    public double get(long index) {
        requireIndex(index);
        return view().get(index / getNumCols(), index % getNumCols());
    }

    public DdMatrix extractMatrix(long rowFrom, long rowTo, long colFrom, long colTo) {
        View part = part(rowFrom, rowTo, colFrom, colTo);
        DdMatrix result = wrap(zeros(part.rows(), part.cols()).copyFrom(part));
        if (!colnames().isEmpty()) {
            int first = (int) resolve(colFrom, getNumCols());
            result.setColnames(colnames().subList(first, first + (int) part.cols()));
        }
        return result;
    }

    public DdMatrix rows(long from, long to) {
        return extractMatrix(from, to, 0, getNumCols());
    }

    public DdMatrix cols(long from, long to) {
        return extractMatrix(0, getNumRows(), from, to);
    }

    public DdMatrix getRow(long row) {
        requireRow(row);
        return rows(row, row + 1);
    }

    public DdMatrix getColumn(long col) {
        requireColumn(col);
        return cols(col, col + 1);
    }

    /** {@link #getRow} or {@link #getColumn}. */
    public DdMatrix extractVector(boolean row, long index) {
        return row ? getRow(index) : getColumn(index);
    }

    /** The last {@code count} rows. */
    public DdMatrix rowsUpper(long count) {
        return rows(getNumRows() - count, getNumRows());
    }

    /** The last {@code count} columns. */
    public DdMatrix colsUpper(long count) {
        return cols(getNumCols() - count, getNumCols());
    }

    /** The first six rows, or all if there are fewer. */
    public DdMatrix head() {
        return head(6);
    }

    /** At most the first {@code count} rows; with a negative count, all but the last so many. */
    public DdMatrix head(long count) {
        return rows(0, kept(count));
    }

    public DdMatrix tail() {
        return tail(6);
    }

    /** At most the last {@code count} rows; with a negative count, all but the first so many. */
    public DdMatrix tail(long count) {
        return rowsUpper(kept(count));
    }

    /** A rectangle that shares this matrix's entries. */
    final View part(long rowFrom, long rowTo, long colFrom, long colTo) {
        long top = resolve(rowFrom, getNumRows());
        long bottom = resolve(rowTo, getNumRows());
        long left = resolve(colFrom, getNumCols());
        long right = resolve(colTo, getNumCols());
        requireRange("rows", top, bottom, getNumRows());
        requireRange("columns", left, right, getNumCols());
        return view().part(top, bottom, left, right);
    }

    final void requireIndex(long index) {
        requireBelow("entry", index, getNumElements());
    }

    final void requireRow(long row) {
        requireBelow("row", row, getNumRows());
    }

    final void requireColumn(long col) {
        requireBelow("column", col, getNumCols());
    }

    /** EJML's own END counts too, unless the matrix is so long that it is an index. */
    static long resolve(long index, long length) {
        return index == Long.MAX_VALUE || (index == SimpleMatrix.END && index > length) ? length : index;
    }

    private long kept(long count) {
        return Math.clamp(count < 0 ? getNumRows() + count : count, 0, getNumRows());
    }

    private void requireBelow(String what, long index, long length) {
        if (index < 0 || index >= length) {
            throw new ShapeException(
                    "A " + shape() + " matrix has no " + what + " " + index + "; indices count from 0.");
        }
    }

    private void requireRange(String what, long from, long to, long length) {
        if (from < 0 || from > to || to > length) {
            throw new ShapeException("A " + shape() + " matrix has no " + what + " from " + from + " up to " + to
                    + "; indices count from 0, and a range excludes its end.");
        }
    }
}
