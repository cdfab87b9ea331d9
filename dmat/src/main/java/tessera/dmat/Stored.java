package tessera.dmat;

import java.util.List;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.dmat.entry.Norms;
import tessera.dmat.local.Backend;
import tessera.dmat.view.View;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * What a {@link DdMatrix} is: a grid, and entries of which each has one owner. Its many operations are written family
 * by family in a chain of classes that starts here and that users see as one.
 */
abstract class Stored {
    final Grid grid;

    /** Null once an in-place factorization has taken the entries. */
    private @Nullable View view;

    private List<String> colnames = List.of();

    Stored(Grid grid, View view) {
        if (view.layout().copies().size() > 1 || !view.world().equals(grid.world())) {
            throw new TesseraException("A matrix's layout must be on its grid's ranks and give each entry one owner.");
        }
        this.grid = grid;
        this.view = view;
        Backend.get().useThreads(grid.world().resources().threads());
    }

    final View view() {
        if (view == null) {
            throw new TesseraException("This matrix was used up by an in-place factorization. To keep a matrix, call"
                    + " cholesky(), lu() or qr(), which work on a copy.");
        }
        return view;
    }

    /** Takes other entries, of any shape. */
    final void become(View entries) {
        if (entries.cols() != getNumCols()) {
            colnames = List.of();
        }
        view = entries;
    }

    /** Gives up the entries, so that any later use throws whether or not the layout let them be overwritten. */
    final void useUp() {
        view = null;
    }

    public Grid grid() {
        return grid;
    }

    public Layout layout() {
        return view().layout();
    }

    public long getNumRows() {
        return view().rows();
    }

    public long getNumCols() {
        return view().cols();
    }

    public long getNumElements() {
        return getNumRows() * getNumCols();
    }

    /** Whether this is one row or one column. */
    public boolean isVector() {
        return getNumRows() == 1 || getNumCols() == 1;
    }

    public boolean isInBounds(long row, long col) {
        return row >= 0 && row < getNumRows() && col >= 0 && col < getNumCols();
    }

    /** The entries that this rank holds, to read or write. Not collective. */
    public LocalPart local() {
        return new LocalPart(view());
    }

    /** A name for each column, or the empty list if they have none. Not collective. */
    public List<String> colnames() {
        return colnames;
    }

    /** Names the columns, or with the empty list takes their names away. Every rank passes all the names. */
    public void setColnames(List<String> names) {
        if (!names.isEmpty() && names.size() != getNumCols()) {
            throw new ShapeException("A " + shape() + " matrix cannot have " + names.size() + " column names.");
        }
        colnames = List.copyOf(names);
    }

    public DdMatrix copy() {
        return named(view().copy());
    }

    /** Zeros of this shape and layout. */
    public DdMatrix createLike() {
        return wrap(View.zeros(layout()));
    }

    /** The shape and the grid; never communicates. */
    @Override
    public String toString() {
        return (view == null ? "used-up" : shape()) + " DdMatrix on a " + grid;
    }

    final DdMatrix wrap(View entries) {
        return new DdMatrix(grid, entries);
    }

    /** A matrix whose columns stand for this one's, and so keep their names. */
    final DdMatrix named(View entries) {
        DdMatrix result = wrap(entries);
        result.setColnames(colnames);
        return result;
    }

    /** These entries under the column names of another matrix. */
    final DdMatrix namedAs(Stored other) {
        return other.named(view());
    }

    /** A distributed copy of a matrix that every rank holds, lined up with this one where the shapes allow. */
    final DdMatrix operand(SimpleMatrix local) {
        boolean alike = local.getNumRows() == getNumRows() && local.getNumCols() == getNumCols();
        View entries = alike ? View.zeros(layout()) : zeros(local.getNumRows(), local.getNumCols());
        return wrap(entries.fill((i, j) -> local.get((int) i, (int) j)));
    }

    /** A new matrix in the layout that suits its shape; one that is as tall or as wide as this one lines up with it. */
    final View zeros(long rows, long cols) {
        Layout usual = grid.layout(rows, cols);
        if (rows == getNumRows() && usual.cols().isWhole() && view().colAxis().isWhole()) {
            return View.zeros(new Layout(view().rowAxis(), usual.cols()));
        }
        if (cols == getNumCols() && usual.rows().isWhole() && view().rowAxis().isWhole()) {
            return View.zeros(new Layout(usual.rows(), view().colAxis()));
        }
        return View.zeros(usual);
    }

    final String shape() {
        return getNumRows() + " x " + getNumCols();
    }

    final void requireIndex(long row, long col) {
        if (!isInBounds(row, col)) {
            throw new ShapeException(
                    "A " + shape() + " matrix has no entry (" + row + ", " + col + "); indices count from 0.");
        }
    }

    /** Throws unless {@code fits}, saying what the operation {@code needs} of this matrix and the other. */
    final void require(boolean fits, String operation, Stored other, String needs) {
        requireSameRanks(operation, other);
        if (!fits) {
            throw new ShapeException(
                    operation + " needs " + needs + ", but they are " + shape() + " and " + other.shape() + ".");
        }
    }

    /** A row or a column of the given length that an operation on this matrix was passed, seen as a column. */
    final View column(String operation, Stored vector, long length) {
        requireSameRanks(operation, vector);
        if (vector.getNumElements() != length || !(vector.isVector() || length == 0)) {
            throw new ShapeException(operation + " on a " + shape() + " matrix needs a row or a column of " + length
                    + " entries, not a " + vector.shape() + " matrix.");
        }
        if (vector.getNumCols() == 1) {
            return vector.view();
        }
        return vector.getNumRows() == 1 ? vector.view().t() : View.zeros(grid.layout(0, 1));
    }

    /** The same for a vector of any length. */
    final View column(String operation, Stored vector) {
        if (!vector.isVector() && vector.getNumElements() > 0) {
            throw new ShapeException(operation + " needs a row or a column, not a " + vector.shape() + " matrix.");
        }
        return column(operation, vector, vector.getNumElements());
    }

    final void requireSameShape(String operation, Stored other) {
        require(
                getNumRows() == other.getNumRows() && getNumCols() == other.getNumCols(),
                operation,
                other,
                "matrices of one shape");
    }

    final void requireSameRanks(String operation, Stored other) {
        if (!other.grid.world().equals(grid.world())) {
            throw new TesseraException(operation + " needs both matrices on the same communicator.");
        }
    }

    final void requireSquare(String operation) {
        if (getNumRows() != getNumCols()) {
            throw new ShapeException(operation + " needs a square matrix, but this one is " + shape() + ".");
        }
    }

    final void requireFinite(String operation) {
        if (!Norms.isFinite(view())) {
            throw new TesseraException(operation + " needs finite numbers, but the " + shape()
                    + " matrix has a NaN or an infinite entry.");
        }
    }
}
