package tessera.dmat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tessera.dmat.index.Diagonals;
import tessera.dmat.index.IndexList;
import tessera.dmat.index.Reshaping;
import tessera.dmat.view.View;
import tessera.grid.Grid;

/** A {@link DdMatrix}'s operations that rearrange entries, join matrices, and show them. */
abstract class Structure extends Assignments {
    Structure(Grid grid, View view) {
        super(grid, view);
    }

    /** The transpose. Nothing moves if this matrix is tall or wide. Products can do without it: see {@code crossprod}. */
    public DdMatrix transpose() {
        boolean oneDimensional = view().rowAxis().isWhole() || view().colAxis().isWhole();
        boolean lopsided = grid.isTall(Math.max(getNumRows(), getNumCols()), Math.min(getNumRows(), getNumCols()));
        return wrap(
                view().t().copy(oneDimensional && lopsided ? layout().t() : grid.layout(getNumCols(), getNumRows())));
    }

    /** This matrix with the columns of others after its own. If only some have column names, the rest are empty. */
    public DdMatrix cbind(DdMatrix... others) {
        for (DdMatrix other : others) {
            require(getNumRows() == other.getNumRows(), "cbind", other, "matrices with the same number of rows");
        }
        return concatColumns(others);
    }

    /** This matrix with the rows of others below its own, and the first column names that any of them has. */
    public DdMatrix rbind(DdMatrix... others) {
        for (DdMatrix other : others) {
            require(getNumCols() == other.getNumCols(), "rbind", other, "matrices with the same number of columns");
        }
        return concatRows(others);
    }

    /** {@link #cbind}, but as in EJML shorter matrices are padded with zeros. */
    public DdMatrix concatColumns(DdMatrix... others) {
        List<DdMatrix> parts = followedBy("concatColumns", others);
        DdMatrix result = wrap(zeros(
                parts.stream().mapToLong(DdMatrix::getNumRows).max().orElseThrow(),
                parts.stream().mapToLong(DdMatrix::getNumCols).sum()));
        boolean named = parts.stream().anyMatch(part -> !part.colnames().isEmpty());
        List<String> names = new ArrayList<>();
        long next = 0;
        for (DdMatrix part : parts) {
            result.insertIntoThis(0, next, part);
            next += part.getNumCols();
            names.addAll(
                    named && part.colnames().isEmpty()
                            ? Collections.nCopies((int) part.getNumCols(), "")
                            : part.colnames());
        }
        result.setColnames(names);
        return result;
    }

    /** {@link #rbind}, but as in EJML narrower matrices are padded with zeros. */
    public DdMatrix concatRows(DdMatrix... others) {
        List<DdMatrix> parts = followedBy("concatRows", others);
        DdMatrix result = wrap(zeros(
                parts.stream().mapToLong(DdMatrix::getNumRows).sum(),
                parts.stream().mapToLong(DdMatrix::getNumCols).max().orElseThrow()));
        long next = 0;
        for (DdMatrix part : parts) {
            result.insertIntoThis(next, 0, part);
            next += part.getNumRows();
            if (result.colnames().isEmpty() && part.getNumCols() == result.getNumCols()) {
                result.setColnames(part.colnames());
            }
        }
        return result;
    }

    /** A copy with another matrix written at (row, col), each perhaps {@link DdMatrix#END}, and grown with zeros to fit. */
    public DdMatrix combine(long row, long col, DdMatrix other) {
        long top = resolve(row, getNumRows());
        long left = resolve(col, getNumCols());
        DdMatrix result = wrap(zeros(
                Math.max(getNumRows(), top + other.getNumRows()), Math.max(getNumCols(), left + other.getNumCols())));
        result.insertIntoThis(0, 0, wrap(view()));
        result.insertIntoThis(top, left, other);
        return result;
    }

    /** The Kronecker product. While it is built it takes twice its own memory. */
    public DdMatrix kron(DdMatrix b) {
        requireSameRanks("kron", b);
        long height = b.getNumRows();
        long width = b.getNumCols();
        long rows = getNumRows() * height;
        long cols = getNumCols() * width;
        DdMatrix result =
                wrap(view()).pickRows(IndexList.of(rows, i -> i / height)).pickCols(IndexList.of(cols, j -> j / width));
        result.mapInPlace(
                b.pickRows(IndexList.of(rows, i -> i % height)).pickCols(IndexList.of(cols, j -> j % width)),
                (x, y) -> x * y);
        return result;
    }

    /** All entries as one column, column by column, as in R. */
    public DdMatrix asVector() {
        return asMatrix(getNumElements(), 1);
    }

    /** The same entries in another shape, keeping their order column by column, as R's {@code matrix} does. */
    public DdMatrix asMatrix(long rows, long cols) {
        if (rows < 0 || cols < 0 || Math.multiplyHigh(rows, cols) != 0 || rows * cols != getNumElements()) {
            throw new ShapeException(
                    "The entries of a " + shape() + " matrix do not make one of " + rows + " x " + cols + ".");
        }
        return wrap(Reshaping.byColumns(view(), zeros(rows, cols)));
    }

    /**
     * As in EJML and R: of a vector, the square matrix with it on the diagonal, and of any other matrix, its {@link
     * #diagonal}. {@link DdMatrix#diag(DdMatrix)} makes the square without storing its zeros.
     */
    public DdMatrix diag() {
        return isVector() ? new DiagonalMatrix(wrap(view())).toDense() : diagonal();
    }

    /** The diagonal of a matrix of any shape, as a column. */
    public DdMatrix diagonal() {
        return wrap(Diagonals.read(view(), zeros(Math.min(getNumRows(), getNumCols()), 1)));
    }

    public double trace() {
        return diagonal().elementSum();
    }

    /** A copy with zeros above the diagonal. */
    public DdMatrix lowerTriangle() {
        return lowerTriangle(0);
    }

    /** A copy with zeros above the diagonal that lies {@code offset} places to the right of the main one. */
    public DdMatrix lowerTriangle(long offset) {
        return named(Diagonals.keepBand(view().copy(), Long.MIN_VALUE, offset));
    }

    /** A copy with zeros below the diagonal. */
    public DdMatrix upperTriangle() {
        return upperTriangle(0);
    }

    /** A copy with zeros below the diagonal that lies {@code offset} places to the right of the main one. */
    public DdMatrix upperTriangle(long offset) {
        return named(Diagonals.keepBand(view().copy(), offset, Long.MAX_VALUE));
    }

    /** The matrix as text, on every rank; of a large one, only the corners. */
    public String format() {
        return Printout.of(this, Printout::number);
    }

    /** Prints {@link #format} once. Every rank must call it. */
    public void print() {
        grid.world().println(format());
    }

    /** The same with a pattern for the entries, such as {@code "%.3f"}. */
    public void print(String pattern) {
        grid.world().println(Printout.of(this, x -> String.format(Locale.ROOT, pattern, x)));
    }

    private List<DdMatrix> followedBy(String operation, DdMatrix[] others) {
        for (DdMatrix other : others) {
            requireSameRanks(operation, other);
        }
        return Stream.concat(Stream.of(named(view())), Arrays.stream(others)).toList();
    }
}
