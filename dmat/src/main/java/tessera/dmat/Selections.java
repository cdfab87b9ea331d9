package tessera.dmat;

import java.util.Arrays;
import java.util.List;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Pairwise;
import tessera.dmat.index.IndexList;
import tessera.dmat.index.Masks;
import tessera.dmat.index.Picking;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/**
 * A {@link DdMatrix}'s rows, columns and entries, copied out by lists and masks. A list may be in any order and have
 * repeats. What is taken goes straight from its owner to its place in a balanced result.
 */
abstract class Selections extends Ranges {
    Selections(Grid grid, View view) {
        super(grid, view);
    }

    public DdMatrix selectRows(long... indices) {
        requireRows(indices);
        return pickRows(IndexList.of(indices));
    }

    /** The rows listed in a distributed vector, of which no rank need hold more than its share. */
    public DdMatrix selectRows(DdMatrix indices) {
        return pickRows(indexList("selectRows", indices, getNumRows()));
    }

    public DdMatrix selectCols(long... indices) {
        requireColumns(indices);
        return pickCols(IndexList.of(indices));
    }

    public DdMatrix selectCols(DdMatrix indices) {
        return pickCols(indexList("selectCols", indices, getNumCols()));
    }

    /** The columns with these names; of several with one name, the first. */
    public DdMatrix selectCols(List<String> names) {
        return selectCols(names.stream().mapToLong(this::indexOf).toArray());
    }

    public DdMatrix getColumn(String name) {
        return getColumn(indexOf(name));
    }

    /** The crossings of the listed rows and columns. */
    public DdMatrix extractMatrix(long[] rows, long[] cols) {
        boolean rowsFirst = (double) rows.length * getNumCols() <= (double) cols.length * getNumRows();
        return rowsFirst ? selectRows(rows).selectCols(cols) : selectCols(cols).selectRows(rows);
    }

    /** All rows but the listed ones. */
    public DdMatrix dropRows(long... indices) {
        requireRows(indices);
        return pickRows(IndexList.allBut(indices, getNumRows()));
    }

    public DdMatrix dropCols(long... indices) {
        requireColumns(indices);
        return pickCols(IndexList.allBut(indices, getNumCols()));
    }

    /** The rows where a vector is true, in order. As in R's {@code subset}, a NaN in it drops the row. */
    public DdMatrix filterRows(DdMatrix mask) {
        return pickRows(IndexList.of(Masks.which(column("filterRows", mask, getNumRows()))));
    }

    public DdMatrix filterCols(DdMatrix mask) {
        return pickCols(IndexList.of(Masks.which(column("filterCols", mask, getNumCols()))));
    }

    /** A column that is 1 for each row without NaN, and 0 for the others. */
    public DdMatrix completeCases() {
        return wrap(zeros(getNumRows(), 1).copyFrom(Masks.completeRows(view())));
    }

    /** The rows without NaN. */
    public DdMatrix naOmit() {
        return filterRows(completeCases());
    }

    /** R's {@code a[mask]}: a column of the entries where the mask is true, column by column, and NaN where it is NaN. */
    public DdMatrix select(DdMatrix mask) {
        requireSameShape("select", mask);
        View kept = Masks.select(view(), mask.view());
        return wrap(kept.copy(grid.layout(kept.rows(), 1)));
    }

    /** The row and the column of each true entry of this mask, column by column, as a matrix of two columns. */
    public DdMatrix which() {
        View places = Masks.which(view());
        long height = getNumRows();
        View result = View.zeros(grid.layout(places.rows(), 2)).fill((_, j) -> (double) j);
        return wrap(Pairwise.update(
                result, places, (j, place) -> (double) (j == 0 ? (long) place % height : (long) place / height)));
    }

    final DdMatrix pickRows(IndexList rows) {
        return named(Picking.rows(view(), rows, zeros(rows.length(), getNumCols())));
    }

    final DdMatrix pickCols(IndexList cols) {
        View entries = zeros(getNumRows(), cols.length());
        Picking.rows(view().t(), cols, entries.t());
        DdMatrix result = wrap(entries);
        if (!colnames().isEmpty()) {
            result.setColnames(Arrays.stream(cols.partOn(entries.colAxis().whole()))
                    .mapToObj(j -> colnames().get((int) j))
                    .toList());
        }
        return result;
    }

    final void requireRows(long[] indices) {
        Arrays.stream(indices).forEach(this::requireRow);
    }

    final void requireColumns(long[] indices) {
        Arrays.stream(indices).forEach(this::requireColumn);
    }

    private long indexOf(String name) {
        int index = colnames().indexOf(name);
        if (index < 0) {
            throw new TesseraException("The " + shape() + " matrix has no column named '" + name + "'"
                    + (colnames().isEmpty() ? ": its columns have no names." : "."));
        }
        return index;
    }

    private IndexList indexList(String operation, DdMatrix indices, long length) {
        View column = column(operation, indices);
        grid.world().agree(() -> {
            for (double index : column.local().toArray()) {
                if (!(index >= 0 && index < length && index == Math.rint(index))) {
                    throw new ShapeException(operation + " on a " + shape() + " matrix needs whole numbers from 0 to "
                            + (length - 1) + ", not " + index + ".");
                }
            }
        });
        return IndexList.of(column);
    }
}
