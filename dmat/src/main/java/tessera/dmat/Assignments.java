package tessera.dmat;

import tessera.dmat.entry.Pairwise;
import tessera.dmat.entry.Truth;
import tessera.dmat.index.Diagonals;
import tessera.dmat.index.Masks;
import tessera.dmat.index.Picking;
import tessera.dmat.index.Picking.Targets;
import tessera.dmat.index.Reshaping;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * The operations that overwrite entries of a {@link DdMatrix} in place. Where a list repeats an index, the last value
 * counts. If one of them throws, the matrix is unchanged.
 */
abstract class Assignments extends Selections {
    Assignments(Grid grid, View view) {
        super(grid, view);
    }

    /** Sets one entry, on its owner. Nothing is sent. */
    public void set(long row, long col, double value) {
        requireIndex(row, col);
        view().set(row, col, value);
    }

    /** The same at an index that counts row by row, as in EJML. */
    public void set(long index, double value) {
        requireIndex(index);
        view().set(index / getNumCols(), index % getNumCols(), value);
    }

    public void fill(double value) {
        view().local().fill(value);
    }

    /** Sets a rectangle to one value. */
    public void fill(long rowFrom, long rowTo, long colFrom, long colTo, double value) {
        part(rowFrom, rowTo, colFrom, colTo).local().fill(value);
    }

    public void zero() {
        fill(0);
    }

    /** Takes another matrix's entries, and if it has another shape, that too. */
    public void setTo(DdMatrix other) {
        requireSameRanks("setTo", other);
        if (getNumRows() == other.getNumRows() && getNumCols() == other.getNumCols()) {
            view().copyFrom(other.view());
        } else {
            become(other.view().copy());
        }
    }

    /**
     * Gives this matrix another shape, as EJML does: the entries keep their order row by row, and the last are cut off
     * if there is no room for them. A larger shape is all zeros.
     */
    public void reshape(long rows, long cols) {
        View result = DdMatrix.zeros(grid, rows, cols).view();
        if (rows * cols <= getNumElements()) {
            Reshaping.byColumns(view().t(), result.t());
        }
        become(result);
    }

    /** Overwrites the rectangle whose top left corner is at (row, col). */
    public void insertIntoThis(long row, long col, DdMatrix values) {
        requireSameRanks("insertIntoThis", values);
        part(row, row + values.getNumRows(), col, col + values.getNumCols()).copyFrom(values.view());
    }

    /** Overwrites a row with a vector, which may be a row or a column. */
    public void setRow(long row, DdMatrix values) {
        requireRow(row);
        view().rows(row, row + 1).t().copyFrom(column("setRow", values, getNumCols()));
    }

    public void setColumn(long col, DdMatrix values) {
        requireColumn(col);
        view().cols(col, col + 1).copyFrom(column("setColumn", values, getNumRows()));
    }

    /** Overwrites part of a row, from column {@code start} on. */
    public void setRow(long row, long start, double... values) {
        requireRow(row);
        part(row, row + 1, start, start + values.length).fill((_, j) -> values[(int) j]);
    }

    /** Overwrites part of a column, from row {@code start} on. */
    public void setColumn(long col, long start, double... values) {
        requireColumn(col);
        part(start, start + values.length, col, col + 1).fill((i, _) -> values[(int) i]);
    }

    /** Overwrites the listed rows with those of {@code values}. */
    public void setRows(long[] rows, DdMatrix values) {
        View source = source("setRows", values, rows.length, getNumCols());
        Picking.put(source, rowTargets(rows), Targets.all(view().colAxis()), view());
    }

    public void setRows(long[] rows, double value) {
        Picking.put(value, rowTargets(rows), Targets.all(view().colAxis()), view());
    }

    public void setCols(long[] cols, DdMatrix values) {
        View source = source("setCols", values, getNumRows(), cols.length);
        Picking.put(source, Targets.all(view().rowAxis()), colTargets(cols), view());
    }

    public void setCols(long[] cols, double value) {
        Picking.put(value, Targets.all(view().rowAxis()), colTargets(cols), view());
    }

    /** Overwrites the crossings of the listed rows and columns. */
    public void set(long[] rows, long[] cols, DdMatrix values) {
        Picking.put(source("set", values, rows.length, cols.length), rowTargets(rows), colTargets(cols), view());
    }

    public void set(long[] rows, long[] cols, double value) {
        Picking.put(value, rowTargets(rows), colTargets(cols), view());
    }

    /** Sets the entries where a mask is true. A mask that is a column marks whole rows, and a row whole columns. */
    public void setWhere(DdMatrix mask, double value) {
        require(
                Pairwise.fits(view(), mask.view()),
                "setWhere",
                mask,
                "a mask of the matrix's shape, or one row or column");
        Pairwise.update(view(), mask.view(), (x, test) -> Truth.isTrue(test) ? value : x);
    }

    /** R's {@code a[mask] <- values}: a vector has a value for each true entry of the mask, column by column. */
    public void setWhere(DdMatrix mask, DdMatrix values) {
        requireSameShape("setWhere", mask);
        Masks.assign(view(), mask.view(), column("setWhere", values, Masks.count(mask.view())));
    }

    public void setDiagonal(double value) {
        view().fillDiagonal(value);
    }

    /** Overwrites the diagonal with a vector, which may be a row or a column. */
    public void setDiagonal(DdMatrix values) {
        Diagonals.update(view(), column("setDiagonal", values, Math.min(getNumRows(), getNumCols())), (_, y) -> y);
    }

    /** The values to write, copied if they are the entries about to be overwritten. */
    private View source(String operation, DdMatrix values, long rows, long cols) {
        requireSameRanks(operation, values);
        if (values.getNumRows() != rows || values.getNumCols() != cols) {
            throw new ShapeException(operation + " needs " + rows + " x " + cols + " values for these indices, not "
                    + values.shape() + ".");
        }
        return equals(values) ? view().copy() : values.view();
    }

    private Targets rowTargets(long[] rows) {
        requireRows(rows);
        return Targets.of(view().rowAxis(), rows);
    }

    private Targets colTargets(long[] cols) {
        requireColumns(cols);
        return Targets.of(view().colAxis(), cols);
    }
}
