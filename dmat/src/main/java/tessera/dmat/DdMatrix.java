package tessera.dmat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;
import tessera.comm.TesseraException;
import tessera.dmat.cluster.Distances;
import tessera.dmat.cluster.Lloyd;
import tessera.dmat.convert.Assembly;
import tessera.dmat.convert.Printout;
import tessera.dmat.convert.RowBands;
import tessera.dmat.entry.Elementwise;
import tessera.dmat.entry.ExpLog;
import tessera.dmat.entry.Logical;
import tessera.dmat.entry.Norms;
import tessera.dmat.entry.RandomMatrices;
import tessera.dmat.entry.ScalarFunctions;
import tessera.dmat.entry.Symmetry;
import tessera.dmat.factor.BlockedCholesky;
import tessera.dmat.factor.BlockedLu;
import tessera.dmat.factor.BlockedQr;
import tessera.dmat.factor.CholeskyInverse;
import tessera.dmat.index.Concatenation;
import tessera.dmat.index.Diagonals;
import tessera.dmat.index.IndexList;
import tessera.dmat.index.Indexing;
import tessera.dmat.index.Indexing.Targets;
import tessera.dmat.index.Kronecker;
import tessera.dmat.index.Masks;
import tessera.dmat.index.Reshaping;
import tessera.dmat.index.RowMapping;
import tessera.dmat.kernel.Backend;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.product.Crossproduct;
import tessera.dmat.product.Summa;
import tessera.dmat.product.TriangularSolve;
import tessera.dmat.reduce.Extremum;
import tessera.dmat.reduce.Moments;
import tessera.dmat.reduce.Quantiles;
import tessera.dmat.reduce.SampleCovariance;
import tessera.dmat.reduce.SampleSet;
import tessera.dmat.reduce.Sums;
import tessera.dmat.solve.MatrixExponential;
import tessera.dmat.solve.OriginalMatrix;
import tessera.dmat.spectral.DominantEigenpairs;
import tessera.dmat.spectral.Eigenpairs;
import tessera.dmat.spectral.MinimumNorm;
import tessera.dmat.spectral.RandomizedSvd;
import tessera.dmat.spectral.SingularTriplets;
import tessera.dmat.spectral.SymmetricFunction;
import tessera.dmat.spectral.SymmetricFunction.Domain;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * A dense matrix of doubles, distributed over the ranks of a {@link Grid}.
 *
 * <p>Except for the shape, the layout, the column names, {@link #local} and {@link #toString}, every method is
 * <em>collective</em>: all ranks call it, in the same order and with the same arguments. A scalar result is the same on
 * all of them, and so is an exception, which the program may catch. Indices are global, and count from 0. Operations
 * return new matrices unless they say otherwise, and take operands in any layouts. Their names are those of EJML's
 * {@code SimpleMatrix} where it has one, and otherwise R's.
 */
@SuppressWarnings("AmbiguousMethodReference") // diag(v) is R's name, and v.diag() is EJML's.
public final class DdMatrix {
    /** In a range, the end of the rows or of the columns. */
    public static final long END = Long.MAX_VALUE;

    private static final String FITTING_SHAPES = "matrices of one shape, or a matrix and a row or column that fits it";

    private static final int OVERSAMPLING = 10;
    private static final int POWER_ITERATIONS = 7;

    final Grid grid;

    /** Null once an in-place factorization has taken the entries. */
    private @Nullable View view;

    private List<String> colnames = List.of();

    DdMatrix(Grid grid, View view) {
        if (view.layout().copies().size() > 1 || !view.world().equals(grid.world())) {
            throw new TesseraException("A matrix's layout must be on its grid's ranks and give each entry one owner.");
        }
        this.grid = grid;
        this.view = view;
        var _ = Backend.get(); // All ranks refuse an unusable BLAS alike, also those that will never call it.
    }

    // --- Creating matrices -------------------------------------------------------------------------------------------

    public static DdMatrix zeros(Grid grid, long rows, long cols) {
        if (rows < 0 || cols < 0) {
            throw new ShapeException("A matrix cannot be " + rows + " x " + cols + ".");
        }
        return new DdMatrix(grid, View.zeros(grid.layout(rows, cols)));
    }

    /** Zeros in a layout of the caller's choice, to be filled through {@link #local}. */
    public static DdMatrix zeros(Grid grid, Layout layout) {
        return new DdMatrix(grid, View.zeros(layout));
    }

    public static DdMatrix filled(Grid grid, long rows, long cols, double value) {
        DdMatrix a = zeros(grid, rows, cols);
        a.fill(value);
        return a;
    }

    public static DdMatrix ones(Grid grid, long rows, long cols) {
        return filled(grid, rows, cols, 1);
    }

    public static DdMatrix identity(Grid grid, long order) {
        DdMatrix a = zeros(grid, order, order);
        a.setDiagonal(1);
        return a;
    }

    /** The square matrix with these values on its diagonal, and its zeros stored. */
    public static DdMatrix diag(Grid grid, double... values) {
        return diag(of(grid, values)).toDense();
    }

    /** Entry (i, j) is 1 / (i + j + 1). */
    public static DdMatrix hilbert(Grid grid, long order) {
        View a = zeros(grid, order, order).view();
        double[] reciprocals = new double[Math.toIntExact(2 * order)];
        Arrays.setAll(reciprocals, k -> 1.0 / (k + 1));
        // Each column is the one before it, moved up by one place.
        Tile columns = Tile.over(reciprocals, 0, (int) order, (int) order, 1);
        return new DdMatrix(grid, a.copyFrom(View.replicated(columns, a)));
    }

    /**
     * The matrix whose eigenvalues are the roots of c₀ + c₁x + … + cₙ₋₁xⁿ⁻¹ + xⁿ: ones just below the diagonal, and −c
     * in the last column.
     */
    public static DdMatrix companion(Grid grid, double... c) {
        View a = zeros(grid, c.length, c.length).view();
        if (c.length > 0) {
            a.rowsFrom(1).fillDiagonal(1);
            a.colsFrom(c.length - 1).fill((i, _) -> -c[(int) i]);
        }
        return new DdMatrix(grid, a);
    }

    /** The matrix with the given entries. Each rank computes only its own. */
    public static DdMatrix of(Grid grid, long rows, long cols, EntryFunction entries) {
        DdMatrix a = zeros(grid, rows, cols);
        a.view().fill(entries);
        return a;
    }

    /** The same in a layout of the caller's choice. */
    public static DdMatrix of(Grid grid, Layout layout, EntryFunction entries) {
        return new DdMatrix(grid, View.zeros(layout).fill(entries));
    }

    /** A distributed copy of a matrix that every rank holds. */
    public static DdMatrix of(Grid grid, SimpleMatrix local) {
        return new DdMatrix(
                grid, Assembly.fill(View.zeros(grid.layout(local.getNumRows(), local.getNumCols())), local));
    }

    /** A distributed copy of rows that every rank holds. */
    public static DdMatrix of(Grid grid, double[][] rows) {
        View a = View.zeros(grid.layout(rows.length, Assembly.widthOf(rows)));
        return new DdMatrix(grid, RowBands.fill(a, rows));
    }

    /** A distributed column with values that every rank holds. */
    public static DdMatrix of(Grid grid, double[] values) {
        View a = View.zeros(grid.layout(values.length, 1));
        return new DdMatrix(grid, a.copyFrom(View.replicated(Tile.column(values), a)));
    }

    /** The ranks' own rows, in any amounts, stacked in rank order. They are copied, and stay on their ranks. */
    public static DdMatrix fromLocalRows(Grid grid, double[][] rows) {
        int cols = grid.world().agree(() -> Assembly.widthOf(rows));
        return new DdMatrix(grid, Assembly.stack(grid, rows.length, cols, mine -> RowBands.fill(mine, rows)));
    }

    public static DdMatrix fromLocalRows(Grid grid, SimpleMatrix rows) {
        return new DdMatrix(
                grid, Assembly.stack(grid, rows.getNumRows(), rows.getNumCols(), mine -> Assembly.fill(mine, rows)));
    }

    /** The same from a function, for which i counts this rank's rows from 0. It is called column by column. */
    public static DdMatrix fromLocalRows(Grid grid, int localRows, int cols, EntryFunction localEntries) {
        return new DdMatrix(grid, Assembly.stack(grid, localRows, cols, mine -> mine.fill(localEntries)));
    }

    /** A distributed copy of the matrix that rank {@code root} holds. The other ranks' argument is ignored. */
    public static DdMatrix fromRank(Grid grid, int root, @Nullable SimpleMatrix whole) {
        return new DdMatrix(grid, Assembly.scatter(grid, root, whole));
    }

    /** Standard normal draws. The seed fixes the matrix on any layout. */
    public static DdMatrix normal(Grid grid, long rows, long cols, long seed) {
        DdMatrix a = zeros(grid, rows, cols);
        RandomMatrices.normal(a.view(), seed);
        return a;
    }

    public static DdMatrix normal(Grid grid, long rows, long cols, double mean, double sd, long seed) {
        requireParameter(Double.isFinite(mean), "normal", "a finite mean", mean);
        requireParameter(sd >= 0 && Double.isFinite(sd), "normal", "a finite standard deviation of 0 or more", sd);
        DdMatrix a = normal(grid, rows, cols, seed);
        a.mapInPlace(z -> mean + sd * z);
        return a;
    }

    /** Uniform draws strictly between 0 and 1. The seed fixes the matrix on any layout. */
    public static DdMatrix uniform(Grid grid, long rows, long cols, long seed) {
        DdMatrix a = zeros(grid, rows, cols);
        RandomMatrices.uniform(a.view(), seed, "uniform");
        return a;
    }

    public static DdMatrix uniform(Grid grid, long rows, long cols, double min, double max, long seed) {
        requireParameter(Double.isFinite(min), "uniform", "a finite minimum", min);
        requireParameter(max >= min && Double.isFinite(max), "uniform", "a finite maximum of " + min + " or more", max);
        DdMatrix a = uniform(grid, rows, cols, seed);
        a.mapInPlace(u -> Math.clamp((1 - u) * min + u * max, min + 0.0, max + 0.0));
        return a;
    }

    /** Exponential draws with the mean 1 / rate. The seed fixes the matrix on any layout. */
    public static DdMatrix exponential(Grid grid, long rows, long cols, double rate, long seed) {
        requireParameter(rate > 0, "exponential", "a rate above 0", rate);
        return new DdMatrix(
                grid, RandomMatrices.exponential(zeros(grid, rows, cols).view(), rate, seed));
    }

    /** Draws that exceed x with the probability exp(−(x / scale)^shape). The seed fixes the matrix on any layout. */
    public static DdMatrix weibull(Grid grid, long rows, long cols, double shape, double scale, long seed) {
        requireParameter(shape > 0, "weibull", "a shape above 0", shape);
        requireParameter(scale > 0, "weibull", "a scale above 0", scale);
        return new DdMatrix(grid, RandomMatrices.weibull(zeros(grid, rows, cols).view(), shape, scale, seed));
    }

    /** For each probability, the successes in so many trials; NaN for NaN. The seed fixes the matrix on any layout. */
    public static DdMatrix binomial(int trials, DdMatrix probabilities, long seed) {
        double least = probabilities.aggregate(Statistic.MIN, Missing.SKIP);
        double most = probabilities.aggregate(Statistic.MAX, Missing.SKIP);
        requireParameter(trials >= 0, "binomial", "0 or more trials", trials);
        requireParameter(least >= 0 && most <= 1, "binomial", "probabilities from 0 to 1", least < 0 ? least : most);
        return probabilities.named(RandomMatrices.binomial(trials, probabilities.view(), seed));
    }

    /** The diagonal matrix with a vector on its diagonal. It takes only the vector's memory. */
    public static DiagonalMatrix diag(DdMatrix vector) {
        return new DiagonalMatrix(vector);
    }

    private static void requireParameter(boolean valid, String operation, String needs, Number given) {
        if (!valid) {
            throw new TesseraException(operation + " needs " + needs + ", not " + given + ".");
        }
    }

    // --- Shape, layout and column names ------------------------------------------------------------------------------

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

    // --- Changing the layout, and gathering --------------------------------------------------------------------------
    // Each entry moves at most once.

    /** A copy in another layout on the same ranks. */
    public DdMatrix redistribute(Layout target) {
        if (target.rows().length() != getNumRows() || target.cols().length() != getNumCols()) {
            throw new ShapeException("A " + shape() + " matrix does not fit a layout of "
                    + target.rows().length() + " x " + target.cols().length() + ".");
        }
        return named(view().copy(target));
    }

    /** A copy in the layout that suits this shape, however unevenly the entries lie now. */
    public DdMatrix balance() {
        return redistribute(grid.layout(getNumRows(), getNumCols()));
    }

    /** A copy in square blocks distributed over another grid of the same ranks, to which the copy then belongs. */
    public DdMatrix regrid(Grid target) {
        var result =
                new DdMatrix(target, view().copy(target.blockCyclic(getNumRows(), getNumCols(), target.blockSize())));
        result.setColnames(colnames());
        return result;
    }

    /** A copy in square blocks distributed over the grid. Blocks of 1 make the cyclic layout. */
    public DdMatrix reblock(int block) {
        return reblock(block, block);
    }

    public DdMatrix reblock(int blockRows, int blockCols) {
        return redistribute(new Layout(
                Axis.blockCyclic(grid.columnTeam(), getNumRows(), blockRows),
                Axis.blockCyclic(grid.rowTeam(), getNumCols(), blockCols)));
    }

    /** A copy with one block on each rank of the grid. */
    public DdMatrix asBlock() {
        return redistribute(new Layout(
                Axis.balanced(grid.columnTeam(), getNumRows()), Axis.balanced(grid.rowTeam(), getNumCols())));
    }

    /** A copy with one contiguous range of whole rows on each rank, in rank order. */
    public DdMatrix asRowBlock() {
        return byRows(Axis.balanced(grid.everyone(), getNumRows()));
    }

    /** A copy with one contiguous range of whole columns on each rank, in rank order. */
    public DdMatrix asColBlock() {
        return byCols(Axis.balanced(grid.everyone(), getNumCols()));
    }

    /** A copy with whole rows distributed cyclically over all ranks, so many at a time. */
    public DdMatrix asRowCyclic(int block) {
        return byRows(Axis.blockCyclic(grid.everyone(), getNumRows(), block));
    }

    /** A copy with whole columns distributed cyclically over all ranks, so many at a time. */
    public DdMatrix asColCyclic(int block) {
        return byCols(Axis.blockCyclic(grid.everyone(), getNumCols(), block));
    }

    /** The whole matrix on every rank, which must have room for it. */
    public SimpleMatrix toEjml() {
        return Assembly.gather(view());
    }

    /** The whole matrix on one rank, and nothing on the others. */
    public Optional<SimpleMatrix> toEjml(int root) {
        return Assembly.gather(grid, root, view());
    }

    /** All rows, on every rank. */
    public double[][] toArray2() {
        return Assembly.gatherRows(view());
    }

    /** The entries of a row or a column, on every rank. */
    public double[] toArray() {
        return column("toArray", this).gather().array();
    }

    private DdMatrix byRows(Axis rows) {
        return redistribute(new Layout(rows, view().colAxis().whole()));
    }

    private DdMatrix byCols(Axis cols) {
        return redistribute(new Layout(view().rowAxis().whole(), cols));
    }

    // --- Entries and rectangles --------------------------------------------------------------------------------------
    // A range includes its start but not its end, which may be END. Only the entries taken move.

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

    /** A tall or wide part that is evenly spread stays on its ranks; {@link #balance} gives it the default layout. */
    public DdMatrix extractMatrix(long rowFrom, long rowTo, long colFrom, long colTo) {
        View part = part(rowFrom, rowTo, colFrom, colTo);
        DdMatrix result = wrap(part.copy(Layouts.ofPart(grid, view(), part)));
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
    private View part(long rowFrom, long rowTo, long colFrom, long colTo) {
        long top = resolve(rowFrom, getNumRows());
        long bottom = resolve(rowTo, getNumRows());
        long left = resolve(colFrom, getNumCols());
        long right = resolve(colTo, getNumCols());
        requireRange("rows", top, bottom, getNumRows());
        requireRange("columns", left, right, getNumCols());
        return view().part(top, bottom, left, right);
    }

    private void requireIndex(long index) {
        requireBelow("entry", index, getNumElements());
    }

    private void requireRow(long row) {
        requireBelow("row", row, getNumRows());
    }

    private void requireColumn(long col) {
        requireBelow("column", col, getNumCols());
    }

    /** EJML's own END counts too, unless the matrix is so long that it is an index. */
    private static long resolve(long index, long length) {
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

    // --- Selecting by lists and masks --------------------------------------------------------------------------------
    // A list may be in any order and have repeats. What is selected goes straight from its owner to its place in a
    // balanced result.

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
        View places = Masks.positions(view());
        return wrap(places.copy(grid.layout(places.rows(), 2)));
    }

    private DdMatrix pickRows(IndexList rows) {
        return named(Indexing.rows(grid, view(), rows));
    }

    private DdMatrix pickCols(IndexList cols) {
        View entries = Indexing.cols(grid, view(), cols);
        DdMatrix result = wrap(entries);
        if (!colnames().isEmpty()) {
            result.setColnames(Arrays.stream(cols.partOn(entries.colAxis().whole()))
                    .mapToObj(j -> colnames().get((int) j))
                    .toList());
        }
        return result;
    }

    private void requireRows(long[] indices) {
        requireBelow("row", indices, getNumRows());
    }

    private void requireColumns(long[] indices) {
        requireBelow("column", indices, getNumCols());
    }

    private void requireBelow(String what, long[] indices, long length) {
        for (long index : indices) {
            requireBelow(what, index, length);
        }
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

    // --- Overwriting entries in place --------------------------------------------------------------------------------
    // Where a list repeats an index, the last value counts. If one of these throws, the matrix is unchanged.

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
        View result = zeros(grid, rows, cols).view();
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

    /** A rectangle through which to change this matrix in place. Not collective. */
    public SubmatrixView submatrix(long rowFrom, long rowTo, long colFrom, long colTo) {
        return new SubmatrixView(this, () -> wrap(part(rowFrom, rowTo, colFrom, colTo)));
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
        Indexing.put(source, rowTargets(rows), view());
    }

    public void setRows(long[] rows, double value) {
        Indexing.put(value, rowTargets(rows), view());
    }

    public void setCols(long[] cols, DdMatrix values) {
        View source = source("setCols", values, getNumRows(), cols.length);
        Indexing.put(source.t(), colTargets(cols), view().t());
    }

    public void setCols(long[] cols, double value) {
        Indexing.put(value, colTargets(cols), view().t());
    }

    /** Overwrites the crossings of the listed rows and columns. */
    public void set(long[] rows, long[] cols, DdMatrix values) {
        Indexing.put(source("set", values, rows.length, cols.length), rowTargets(rows), colTargets(cols), view());
    }

    public void set(long[] rows, long[] cols, double value) {
        Indexing.put(value, rowTargets(rows), colTargets(cols), view());
    }

    /** Sets the entries where a mask is true. A mask that is a column marks whole rows, and a row whole columns. */
    public void setWhere(DdMatrix mask, double value) {
        require(
                Elementwise.fits(view(), mask.view()),
                "setWhere",
                mask,
                "a mask of the matrix's shape, or one row or column");
        Elementwise.update(view(), mask.view(), (x, test) -> Logical.isTrue(test) ? value : x);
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
        return new Targets(view().rowAxis(), rows);
    }

    private Targets colTargets(long[] cols) {
        requireColumns(cols);
        return new Targets(view().colAxis(), cols);
    }

    // --- Rearranging, joining and printing ---------------------------------------------------------------------------

    /** The transpose. Nothing moves if this matrix is tall or wide. Products can do without it: see {@code crossprod}. */
    public DdMatrix transpose() {
        return wrap(view().t().copy(Layouts.ofTranspose(grid, view())));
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
        DdMatrix result = wrap(Concatenation.sideBySide(
                grid, parts.stream().map(DdMatrix::view).toList()));
        if (parts.stream().anyMatch(part -> !part.colnames.isEmpty())) {
            result.setColnames(
                    parts.stream().flatMap(DdMatrix::colnamesOrBlanks).toList());
        }
        return result;
    }

    /** {@link #rbind}, but as in EJML narrower matrices are padded with zeros. */
    public DdMatrix concatRows(DdMatrix... others) {
        List<DdMatrix> parts = followedBy("concatRows", others);
        return namedByFirstThatFits(
                Concatenation.stacked(grid, parts.stream().map(DdMatrix::view).toList()), parts);
    }

    /** A copy with another matrix written at (row, col), each perhaps {@link #END}, and grown with zeros to fit. */
    public DdMatrix combine(long row, long col, DdMatrix other) {
        long top = resolve(row, getNumRows());
        long left = resolve(col, getNumCols());
        DdMatrix result = wrap(zeros(
                Math.max(getNumRows(), top + other.getNumRows()), Math.max(getNumCols(), left + other.getNumCols())));
        result.insertIntoThis(0, 0, this);
        result.insertIntoThis(top, left, other);
        return result;
    }

    /** The Kronecker product. While it is built it takes twice its own memory. */
    public DdMatrix kron(DdMatrix b) {
        requireSameRanks("kron", b);
        return wrap(Kronecker.product(grid, view(), b.view()));
    }

    /** All entries as one column, column by column, as in R. Many whole columns stay on their ranks. */
    public DdMatrix asVector() {
        return wrap(Reshaping.toColumn(grid, view()));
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
     * #diagonal}. {@link #diag(DdMatrix)} makes the square without storing its zeros.
     */
    public DdMatrix diag() {
        return isVector() ? diag(this).toDense() : diagonal();
    }

    /** The diagonal of a matrix of any shape, as a column. */
    public DdMatrix diagonal() {
        return wrap(Diagonals.read(view(), zeros(Math.min(getNumRows(), getNumCols()), 1)));
    }

    public double trace() {
        return Sums.totals(new SampleSet(Diagonals.mine(view()), grid.world(), (double) shorterSide(), false))[0];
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
        return format(Printout::number);
    }

    /** Prints {@link #format} once. Every rank must call it. */
    public void print() {
        grid.world().println(format());
    }

    /** The same with a pattern for the entries, such as {@code "%.3f"}. */
    public void print(String pattern) {
        grid.world().println(format(x -> String.format(Locale.ROOT, pattern, x)));
    }

    private String format(DoubleFunction<String> entry) {
        return this + "\n" + Printout.of(view(), colnames, entry);
    }

    private Stream<String> colnamesOrBlanks() {
        return (colnames.isEmpty() ? Collections.nCopies((int) getNumCols(), "") : colnames).stream();
    }

    private List<DdMatrix> followedBy(String operation, DdMatrix[] others) {
        for (DdMatrix other : others) {
            requireSameRanks(operation, other);
        }
        return Stream.concat(Stream.of(this), Arrays.stream(others)).toList();
    }

    // --- Arithmetic entry by entry -----------------------------------------------------------------------------------
    // Of two operands, one may be a single row or column, which is then repeated to the other's shape. A column with a
    // row gives a table of all pairs. Data moves only if the layouts differ.

    /** f of each entry. */
    public DdMatrix map(DoubleUnaryOperator f) {
        return named(Elementwise.map(view(), f, View.zeros(layout())));
    }

    /** f of each entry and its partner in {@code other}. */
    public DdMatrix map(DdMatrix other, DoubleBinaryOperator f) {
        return zip("map", other, f);
    }

    /** f of each entry's row, column and value. */
    public DdMatrix elementOp(EntryOperator f) {
        return named(Elementwise.mapWithIndices(view(), f, View.zeros(layout())));
    }

    /** Overwrites each entry x with f(x). */
    public void mapInPlace(DoubleUnaryOperator f) {
        Elementwise.map(view(), f, view());
    }

    /** Overwrites each entry x with f(x, y), where y is its partner in a matrix of this shape, a row or a column. */
    public void mapInPlace(DdMatrix other, DoubleBinaryOperator f) {
        update("mapInPlace", other, f);
    }

    /** Adds βB to this matrix, as BLAS's axpy does. B has this shape, or is a row or a column. */
    public void plusInPlace(double beta, DdMatrix other) {
        update("plusInPlace", other, (x, y) -> x + beta * y);
    }

    public void scaleInPlace(double factor) {
        mapInPlace(x -> x * factor);
    }

    /** f of each entry and the value for its row. {@code values} is a row or a column. */
    public DdMatrix sweepRows(DdMatrix values, DoubleBinaryOperator f) {
        View column = column("sweepRows", values, getNumRows());
        return named(Elementwise.zip(view(), column, f, View.zeros(layout())));
    }

    /** f of each entry and the value for its column. {@code values} is a row or a column. */
    public DdMatrix sweepCols(DdMatrix values, DoubleBinaryOperator f) {
        View row = column("sweepCols", values, getNumCols()).t();
        return named(Elementwise.zip(view(), row, f, View.zeros(layout())));
    }

    public DdMatrix plus(DdMatrix other) {
        return zip("plus", other, Double::sum);
    }

    public DdMatrix plus(double value) {
        return map(x -> x + value);
    }

    /** A + βB. */
    public DdMatrix plus(double beta, DdMatrix other) {
        return zip("plus", other, (x, y) -> x + beta * y);
    }

    /** A + D. */
    public DdMatrix plus(DiagonalMatrix d) {
        requireSquare("plus with a diagonal matrix");
        d.requireOrder(getNumRows(), "plus", this);
        return named(Diagonals.update(view().copy(), d.diag().view(), Double::sum));
    }

    public DdMatrix minus(DdMatrix other) {
        return zip("minus", other, (x, y) -> x - y);
    }

    public DdMatrix minus(double value) {
        return map(x -> x - value);
    }

    public DdMatrix elementMult(DdMatrix other) {
        return zip("elementMult", other, (x, y) -> x * y);
    }

    public DdMatrix scale(double factor) {
        return map(x -> x * factor);
    }

    public DdMatrix elementDiv(DdMatrix other) {
        return zip("elementDiv", other, (x, y) -> x / y);
    }

    public DdMatrix divide(double divisor) {
        return map(x -> x / divisor);
    }

    public DdMatrix elementPower(DdMatrix exponents) {
        return zip("elementPower", exponents, ScalarFunctions::power);
    }

    public DdMatrix elementPower(double exponent) {
        return map(ScalarFunctions.raisingTo(exponent));
    }

    /** R's {@code %%}: the remainder has the sign of the divisor. */
    public DdMatrix mod(DdMatrix divisors) {
        return zip("mod", divisors, ScalarFunctions::mod);
    }

    public DdMatrix mod(double divisor) {
        return map(x -> ScalarFunctions.mod(x, divisor));
    }

    /** R's {@code %/%}: the quotient, rounded down. */
    public DdMatrix floorDiv(DdMatrix divisors) {
        return zip("floorDiv", divisors, ScalarFunctions::floorDiv);
    }

    public DdMatrix floorDiv(double divisor) {
        return map(x -> ScalarFunctions.floorDiv(x, divisor));
    }

    /** The smaller of each pair. */
    public DdMatrix pmin(DdMatrix other) {
        return zip("pmin", other, Math::min);
    }

    public DdMatrix pmin(double value) {
        return map(x -> Math.min(x, value));
    }

    /** The larger of each pair. */
    public DdMatrix pmax(DdMatrix other) {
        return zip("pmax", other, Math::max);
    }

    public DdMatrix pmax(double value) {
        return map(x -> Math.max(x, value));
    }

    private DdMatrix zip(String operation, DdMatrix other, DoubleBinaryOperator f) {
        List<DdMatrix> operands = List.of(this, other);
        return namedByFirstThatFits(Elementwise.zip(view(), other.view(), f, resultOf(operation, operands)), operands);
    }

    /** Zeros of the shape to which all operands can be repeated, laid out like the first that has it. */
    private View resultOf(String operation, List<DdMatrix> operands) {
        long rows = 1;
        long cols = 1;
        for (DdMatrix operand : operands) {
            requireSameRanks(operation, operand);
            if ((rows != 1 && operand.getNumRows() != 1 && operand.getNumRows() != rows)
                    || (cols != 1 && operand.getNumCols() != 1 && operand.getNumCols() != cols)) {
                throw new ShapeException(operation + " needs " + FITTING_SHAPES + ", but they are "
                        + String.join(
                                " and ", operands.stream().map(DdMatrix::shape).toList()) + ".");
            }
            rows = rows == 1 ? operand.getNumRows() : rows;
            cols = cols == 1 ? operand.getNumCols() : cols;
        }
        for (DdMatrix operand : operands) {
            if (operand.getNumRows() == rows && operand.getNumCols() == cols) {
                return View.zeros(operand.layout());
            }
        }
        return zeros(rows, cols);
    }

    void update(String operation, DdMatrix other, DoubleBinaryOperator f) {
        require(Elementwise.fits(view(), other.view()), operation, other, FITTING_SHAPES);
        Elementwise.update(view(), other.view(), f);
    }

    // --- Functions of each entry -------------------------------------------------------------------------------------
    // Nothing moves. For any other function, use map.

    public DdMatrix negative() {
        return map(x -> -x);
    }

    public DdMatrix abs() {
        return map(Math::abs);
    }

    public DdMatrix sign() {
        return map(Math::signum);
    }

    public DdMatrix sqrt() {
        return map(Math::sqrt);
    }

    public DdMatrix elementExp() {
        return map(ExpLog::exp);
    }

    public DdMatrix expm1() {
        return map(Math::expm1);
    }

    /** The natural logarithm. */
    public DdMatrix elementLog() {
        return map(ExpLog::log);
    }

    public DdMatrix log2() {
        return map(ScalarFunctions::log2);
    }

    public DdMatrix log10() {
        return map(Math::log10);
    }

    public DdMatrix log1p() {
        return map(Math::log1p);
    }

    public DdMatrix sin() {
        return map(Math::sin);
    }

    public DdMatrix cos() {
        return map(Math::cos);
    }

    public DdMatrix tan() {
        return map(Math::tan);
    }

    public DdMatrix asin() {
        return map(Math::asin);
    }

    public DdMatrix acos() {
        return map(Math::acos);
    }

    public DdMatrix atan() {
        return map(Math::atan);
    }

    public DdMatrix sinh() {
        return map(Math::sinh);
    }

    public DdMatrix cosh() {
        return map(Math::cosh);
    }

    public DdMatrix tanh() {
        return map(ExpLog::tanh);
    }

    public DdMatrix floor() {
        return map(Math::floor);
    }

    public DdMatrix ceiling() {
        return map(Math::ceil);
    }

    /** Rounded towards zero. */
    public DdMatrix trunc() {
        return map(x -> Math.signum(x) * Math.floor(Math.abs(x)));
    }

    /** The nearest whole numbers; a half goes to the even one. */
    public DdMatrix round() {
        return map(Math::rint);
    }

    /** Rounded to so many decimals, or with a negative number to tens, hundreds and so on. */
    public DdMatrix round(int digits) {
        return map(ScalarFunctions.rounding(digits));
    }

    // --- Comparisons and logic ---------------------------------------------------------------------------------------
    // In a mask, 0 is false, any other number is true, and NaN is unknown, like R's NA. A comparison with NaN gives
    // NaN.

    public DdMatrix lessThan(DdMatrix other) {
        return zip("lessThan", other, (x, y) -> Logical.ofComparison(x < y, x, y));
    }

    public DdMatrix lessThan(double y) {
        return map(x -> Logical.ofComparison(x < y, x, y));
    }

    public DdMatrix atMost(DdMatrix other) {
        return zip("atMost", other, (x, y) -> Logical.ofComparison(x <= y, x, y));
    }

    public DdMatrix atMost(double y) {
        return map(x -> Logical.ofComparison(x <= y, x, y));
    }

    public DdMatrix greaterThan(DdMatrix other) {
        return zip("greaterThan", other, (x, y) -> Logical.ofComparison(x > y, x, y));
    }

    public DdMatrix greaterThan(double y) {
        return map(x -> Logical.ofComparison(x > y, x, y));
    }

    public DdMatrix atLeast(DdMatrix other) {
        return zip("atLeast", other, (x, y) -> Logical.ofComparison(x >= y, x, y));
    }

    public DdMatrix atLeast(double y) {
        return map(x -> Logical.ofComparison(x >= y, x, y));
    }

    public DdMatrix equalTo(DdMatrix other) {
        return zip("equalTo", other, (x, y) -> Logical.ofComparison(x == y, x, y));
    }

    public DdMatrix equalTo(double y) {
        return map(x -> Logical.ofComparison(x == y, x, y));
    }

    public DdMatrix notEqualTo(DdMatrix other) {
        return zip("notEqualTo", other, (x, y) -> Logical.ofComparison(x != y, x, y));
    }

    public DdMatrix notEqualTo(double y) {
        return map(x -> Logical.ofComparison(x != y, x, y));
    }

    public DdMatrix and(DdMatrix other) {
        return zip("and", other, Logical::and);
    }

    public DdMatrix or(DdMatrix other) {
        return zip("or", other, Logical::or);
    }

    public DdMatrix xor(DdMatrix other) {
        return zip("xor", other, Logical::xor);
    }

    public DdMatrix not() {
        return map(Logical::not);
    }

    public DdMatrix isNaN() {
        return map(x -> Logical.of(Double.isNaN(x)));
    }

    public DdMatrix isFinite() {
        return map(x -> Logical.of(Double.isFinite(x)));
    }

    public DdMatrix isInfinite() {
        return map(x -> Logical.of(Double.isInfinite(x)));
    }

    /** The entry of {@code yes} where this mask is true, that of {@code no} where it is false, and NaN where it is NaN. */
    public DdMatrix ifElse(DdMatrix yes, DdMatrix no) {
        List<DdMatrix> operands = List.of(this, yes, no);
        View result = resultOf("ifElse", operands);
        return namedByFirstThatFits(Elementwise.choose(view(), yes.view(), no.view(), result), operands);
    }

    public DdMatrix ifElse(DdMatrix yes, double no) {
        return zip("ifElse", yes, (test, y) -> Logical.choose(test, y, no));
    }

    public DdMatrix ifElse(double yes, DdMatrix no) {
        return zip("ifElse", no, (test, n) -> Logical.choose(test, yes, n));
    }

    public DdMatrix ifElse(double yes, double no) {
        return map(test -> Logical.choose(test, yes, no));
    }

    public boolean anyNaN() {
        return grid.world().any(Norms.hasNaN(view().local()));
    }

    /** Whether an entry is NaN or infinite. */
    public boolean hasUncountable() {
        return !Norms.isFinite(view());
    }

    /** Whether the shapes are equal, and each pair of entries is equal, both NaN, or at most {@code tolerance} apart. */
    public boolean isIdentical(DdMatrix other, double tolerance) {
        requireSameRanks("isIdentical", other);
        return getNumRows() == other.getNumRows()
                && getNumCols() == other.getNumCols()
                && Elementwise.noneDiffer(
                        view(),
                        other.view(),
                        (x, y) -> Double.compare(x, y) == 0 || Math.abs(x - y) <= tolerance ? 0 : 1);
    }

    /** Whether this matrix is square and, but for rounding, its own transpose: the test of {@code eigenSymmetric}. */
    public boolean isSymmetric() {
        return getNumRows() == getNumCols()
                && (Symmetry.passesProbe(view())
                        || Symmetry.holdsWithNonFinite(
                                view(), a -> Symmetry.fault(a).isEmpty()));
    }

    /**
     * The same with a relative tolerance of the caller's choice; 0 asks for equality. As in R, a NaN or an infinity
     * passes if its mirror image is the same.
     */
    public boolean isSymmetric(double tolerance) {
        return getNumRows() == getNumCols() && Symmetry.holdsWithNonFinite(view(), a -> Symmetry.holds(a, tolerance));
    }

    /** (A + Aᵀ)/2, which is exactly symmetric. */
    public DdMatrix symmetrize() {
        requireSquare("symmetrize");
        return named(Symmetry.average(view()));
    }

    // --- Statistics of all entries, and norms ------------------------------------------------------------------------

    /** A statistic of all entries, with a choice of what NaN does. */
    public double aggregate(Statistic statistic, Missing missing) {
        return statistic.of(missing.in(SampleSet.ofAll(view())))[0];
    }

    public double elementSum() {
        return aggregate(Statistic.SUM, Missing.SPREAD);
    }

    public double prod() {
        return aggregate(Statistic.PRODUCT, Missing.SPREAD);
    }

    public double mean() {
        return aggregate(Statistic.MEAN, Missing.SPREAD);
    }

    /** Of all entries as one sample. For that of the columns, see {@code cov}. */
    public double variance() {
        return aggregate(Statistic.VARIANCE, Missing.SPREAD);
    }

    public double sd() {
        return aggregate(Statistic.SD, Missing.SPREAD);
    }

    public double elementMin() {
        return aggregate(Statistic.MIN, Missing.SPREAD);
    }

    public double elementMax() {
        return aggregate(Statistic.MAX, Missing.SPREAD);
    }

    public double median() {
        return aggregate(Statistic.MEDIAN, Missing.SPREAD);
    }

    /** Exact quantiles of all entries, as by R's default. The entries stay on their ranks, which each copy their own. */
    public double[] quantile(double... probabilities) {
        return quantile(Missing.SPREAD, probabilities);
    }

    public double[] quantile(Missing missing, double... probabilities) {
        return quantiles(missing.in(SampleSet.ofAll(view())), probabilities).toArray();
    }

    /** The first smallest entry, column by column, passing over NaN as R does; empty if there is nothing else. */
    public Optional<Position> whichMin() {
        return position(Extremum.SMALLEST);
    }

    /** The same for the largest. */
    public Optional<Position> whichMax() {
        return position(Extremum.LARGEST);
    }

    /**
     * Whether some entry of this mask is true.
     *
     * @throws TesseraException if the answer hangs on a NaN, as R's {@code if} fails on NA
     */
    public boolean any() {
        return decide("any", Statistic.ANY);
    }

    /**
     * Whether every entry of this mask is true.
     *
     * @throws TesseraException if the answer hangs on a NaN
     */
    public boolean all() {
        return decide("all", Statistic.ALL);
    }

    /** The sum of the products of the entries of two matrices of one shape, or of two rows or columns of one length. */
    public double dot(DdMatrix other) {
        if (isVector() || getNumElements() == 0) {
            return Sums.dot(column("dot", this), column("dot", other, getNumElements()));
        }
        requireSameShape("dot", other);
        return Sums.dot(view(), other.view());
    }

    /** The Frobenius norm, free of overflow and underflow. */
    public double normF() {
        return Norms.frobenius(view());
    }

    /** The largest sum of magnitudes in a column. */
    public double norm1() {
        return Norms.one(view());
    }

    /** The largest sum of magnitudes in a row. */
    public double normInf() {
        return Norms.one(view().t());
    }

    /** The largest magnitude of an entry: the max norm. */
    public double elementMaxAbs() {
        return Norms.max(view());
    }

    public double elementMinAbs() {
        return Extremum.leastMagnitudes(SampleSet.ofAll(view()))[0];
    }

    private static Tile quantiles(SampleSet samples, double[] probabilities) {
        for (double p : probabilities) {
            if (!(p >= 0 && p <= 1)) {
                throw new TesseraException("A quantile's probability is from 0 to 1, not " + p + ".");
            }
        }
        return Quantiles.of(samples, probabilities);
    }

    private Optional<Position> position(Extremum extreme) {
        return extreme.placeIn(view()).stream()
                .mapToObj(place -> new Position(place % getNumRows(), place / getNumRows()))
                .findFirst();
    }

    private boolean decide(String operation, Statistic statistic) {
        double truth = aggregate(statistic, Missing.SPREAD);
        if (Double.isNaN(truth)) {
            throw new TesseraException(operation + " is neither true nor false: the answer hangs on a NaN in the "
                    + shape() + " mask. To pass over NaN, use aggregate(Statistic." + statistic + ", Missing.SKIP).");
        }
        return truth != 0;
    }

    // --- Statistics of each column or row ----------------------------------------------------------------------------
    // The built-in ones move only a few numbers for each column or row. Names that base R lacks are those of its
    // package matrixStats.

    /** A row with a statistic of each column, with a choice of what NaN does. */
    public DdMatrix colAggregate(Statistic statistic, Missing missing) {
        return perColumn(Tile.column(statistic.of(missing.in(SampleSet.ofColumns(view()))))
                .t());
    }

    /** A column with a statistic of each row. */
    public DdMatrix rowAggregate(Statistic statistic, Missing missing) {
        return perRow(Tile.column(statistic.of(missing.in(SampleSet.ofColumns(view().t())))));
    }

    public DdMatrix colSums() {
        return colAggregate(Statistic.SUM, Missing.SPREAD);
    }

    public DdMatrix rowSums() {
        return rowAggregate(Statistic.SUM, Missing.SPREAD);
    }

    public DdMatrix colProds() {
        return colAggregate(Statistic.PRODUCT, Missing.SPREAD);
    }

    public DdMatrix rowProds() {
        return rowAggregate(Statistic.PRODUCT, Missing.SPREAD);
    }

    public DdMatrix colMeans() {
        return colAggregate(Statistic.MEAN, Missing.SPREAD);
    }

    public DdMatrix rowMeans() {
        return rowAggregate(Statistic.MEAN, Missing.SPREAD);
    }

    public DdMatrix colVars() {
        return colAggregate(Statistic.VARIANCE, Missing.SPREAD);
    }

    public DdMatrix rowVars() {
        return rowAggregate(Statistic.VARIANCE, Missing.SPREAD);
    }

    public DdMatrix colSds() {
        return colAggregate(Statistic.SD, Missing.SPREAD);
    }

    public DdMatrix rowSds() {
        return rowAggregate(Statistic.SD, Missing.SPREAD);
    }

    public DdMatrix colMins() {
        return colAggregate(Statistic.MIN, Missing.SPREAD);
    }

    public DdMatrix rowMins() {
        return rowAggregate(Statistic.MIN, Missing.SPREAD);
    }

    public DdMatrix colMaxs() {
        return colAggregate(Statistic.MAX, Missing.SPREAD);
    }

    public DdMatrix rowMaxs() {
        return rowAggregate(Statistic.MAX, Missing.SPREAD);
    }

    public DdMatrix colMedians() {
        return colAggregate(Statistic.MEDIAN, Missing.SPREAD);
    }

    public DdMatrix rowMedians() {
        return rowAggregate(Statistic.MEDIAN, Missing.SPREAD);
    }

    public DdMatrix colAnys() {
        return colAggregate(Statistic.ANY, Missing.SPREAD);
    }

    public DdMatrix rowAnys() {
        return rowAggregate(Statistic.ANY, Missing.SPREAD);
    }

    public DdMatrix colAlls() {
        return colAggregate(Statistic.ALL, Missing.SPREAD);
    }

    public DdMatrix rowAlls() {
        return rowAggregate(Statistic.ALL, Missing.SPREAD);
    }

    /** Each column's exact quantiles, with a row for each probability. */
    public DdMatrix colQuantiles(double... probabilities) {
        return colQuantiles(Missing.SPREAD, probabilities);
    }

    public DdMatrix colQuantiles(Missing missing, double... probabilities) {
        return perColumn(quantiles(missing.in(SampleSet.ofColumns(view())), probabilities));
    }

    /** Each row's exact quantiles, with a column for each probability. */
    public DdMatrix rowQuantiles(double... probabilities) {
        return rowQuantiles(Missing.SPREAD, probabilities);
    }

    public DdMatrix rowQuantiles(Missing missing, double... probabilities) {
        return perRow(quantiles(missing.in(SampleSet.ofColumns(view().t())), probabilities)
                .t());
    }

    /** The row of each column's first smallest entry, passing over NaN; NaN if the column has nothing else. */
    public DdMatrix colWhichMin() {
        return perColumn(Tile.column(Extremum.SMALLEST.rowsIn(view())).t());
    }

    public DdMatrix colWhichMax() {
        return perColumn(Tile.column(Extremum.LARGEST.rowsIn(view())).t());
    }

    /** The column of each row's first smallest entry, by the same rules. */
    public DdMatrix rowWhichMin() {
        return perRow(Tile.column(Extremum.SMALLEST.rowsIn(view().t())));
    }

    public DdMatrix rowWhichMax() {
        return perRow(Tile.column(Extremum.LARGEST.rowsIn(view().t())));
    }

    /**
     * A column with f of each row. f runs once for a row, on one rank, and must not communicate. Rows that are split
     * between ranks are first distributed whole, in one copy of the matrix.
     */
    public DdMatrix applyRows(ToDoubleFunction<double[]> f) {
        return wrap(RowMapping.map(view(), row -> new double[] {f.applyAsDouble(row)}, 1));
    }

    /** A row with f of each column. A rank must have room for a whole column. */
    public DdMatrix applyCols(ToDoubleFunction<double[]> f) {
        return named(ofColumns(column -> new double[] {f.applyAsDouble(column)}, 1));
    }

    /** The matrix whose rows are f of each row, all of one length. Unlike R's {@code apply}, it is not transposed. */
    public DdMatrix mapRows(UnaryOperator<double[]> f) {
        View rows = RowMapping.map(view(), f, 0);
        return wrap(rows.in(grid.layout(rows.rows(), rows.cols())));
    }

    /** The matrix whose columns are f of each column, all of one length. */
    public DdMatrix mapCols(UnaryOperator<double[]> f) {
        return named(ofColumns(f, 0));
    }

    private View ofColumns(UnaryOperator<double[]> f, int heightIfEmpty) {
        View columns = RowMapping.map(view().t(), f, heightIfEmpty).t();
        return columns.in(Layouts.alignedWith(grid, view(), columns.rows(), columns.cols()));
    }

    /** A result with a column for each of this matrix's, from a tile with one for each of this rank's. */
    private DdMatrix perColumn(Tile mine) {
        var columns = new View(Layouts.wholeRows(view().colAxis(), mine.rows()).t(), mine);
        return named(zeros(mine.rows(), getNumCols()).copyFrom(columns));
    }

    private DdMatrix perRow(Tile mine) {
        var rows = new View(Layouts.wholeRows(view().rowAxis(), mine.cols()), mine);
        Layout layout = Layouts.alignedWith(grid, view(), getNumRows(), mine.cols());
        return wrap(mine.isTransposed() ? rows.copy(layout) : rows.in(layout));
    }

    // --- Covariance and standardizing --------------------------------------------------------------------------------
    // Rows are observations, and columns are variables. Large means and extreme scales cost no digits.

    /**
     * The covariances of the columns, with the divisor n − 1: exactly symmetric, at about the cost of {@code
     * crossprod}.
     */
    public DdMatrix cov() {
        return named(SampleCovariance.among(grid, view()).intoCovariances());
    }

    /** The covariance of each of these columns (down) with each of the other's (across). */
    public DdMatrix cov(DdMatrix other) {
        return other.named(with("cov", other).intoCovariances());
    }

    /** Pearson's correlations of the columns. Those with a constant column are NaN. */
    public DdMatrix cor() {
        return named(SampleCovariance.among(grid, view()).intoCorrelations());
    }

    public DdMatrix cor(DdMatrix other) {
        return other.named(with("cor", other).intoCorrelations());
    }

    /** Each column less its mean and over its standard deviation. */
    public DdMatrix scale() {
        return scale(true, true);
    }

    /**
     * R's {@code scale}. If {@code center}, each column loses its mean. If {@code scale}, it is then divided by
     * √(Σx² / (n − 1)). Both pass over NaN, which stays where it is.
     */
    public DdMatrix scale(boolean center, boolean scale) {
        return named(Moments.scaled(view(), center, scale));
    }

    /** Each column's quartiles, mean and count of NaN, on every rank. */
    public MatrixSummary summary() {
        return MatrixSummary.of(this);
    }

    private SampleCovariance with(String operation, DdMatrix other) {
        require(getNumRows() == other.getNumRows(), operation, other, "matrices with the same number of rows");
        return SampleCovariance.between(grid, view(), other.view());
    }

    // --- Distances and clusters --------------------------------------------------------------------------------------
    // Rows are points.

    /** The Euclidean distances between the rows: exactly symmetric, with zeros on the diagonal. */
    public DdMatrix dist() {
        return wrap(dist(this).view().fillDiagonal(0));
    }

    /**
     * The Euclidean distance from each of these m rows (down) to each of the other's k (across), at 3mnk operations. It
     * keeps its digits for near points and far from the origin, and has the same bits on any layout.
     */
    public DdMatrix dist(DdMatrix other) {
        require(getNumCols() == other.getNumCols(), "dist", other, "matrices with the same number of columns");
        return wrap(Distances.between(view(), other.view(), zeros(getNumRows(), other.getNumRows())));
    }

    /** {@link #kmeans(int, long, int)} with at most 1000 rounds. */
    public KMeans kmeans(int clusters, long seed) {
        return kmeans(clusters, seed, KMeans.DEFAULT_ROUNDS);
    }

    /**
     * k-means by Lloyd's algorithm from k-means++ starts, until no label changes or {@code maxRounds} have passed; the
     * result says which. The seed fixes the labels and centres on any layout. A round takes at most 2mnk operations, in
     * single precision, and sums the centres over the ranks. Each rank holds the centres and its rows in single precision.
     *
     * @throws TesseraException if an entry is not finite, or there are fewer distinct rows than clusters
     */
    public KMeans kmeans(int clusters, long seed, int maxRounds) {
        return new KMeans(this, Lloyd.fromSeed(points(clusters, maxRounds), clusters, seed, maxRounds));
    }

    /** The same from starting centres of the caller's choice, one in each row. */
    public KMeans kmeans(DdMatrix starts, int maxRounds) {
        require(
                getNumCols() == starts.getNumCols(),
                "kmeans",
                starts,
                "data and centres with the same number of columns");
        starts.requireFinite("kmeans");
        return new KMeans(this, Lloyd.fromStarts(points(starts.getNumRows(), maxRounds), starts.view(), maxRounds));
    }

    /** The rows for k-means, each whole on one rank. */
    private View points(long clusters, int maxRounds) {
        if (clusters < 1 || clusters > getNumRows() || getNumCols() < 1) {
            throw new ShapeException("kmeans cannot find " + clusters + " clusters in a " + shape()
                    + " matrix: it needs a column, and at least 1 cluster but no more than there are rows.");
        }
        requireParameter(maxRounds > 0, "kmeans", "at least 1 round", maxRounds);
        requireFinite("kmeans");
        return TallRows.of(grid, view()).rows();
    }

    // --- Products ----------------------------------------------------------------------------------------------------
    // Each costs 2mnk operations, or half that if the result is symmetric, and moves panels of the two smallest of its
    // three matrices. No operand is copied or transposed whole.

    /** A B. */
    public DdMatrix mult(DdMatrix b) {
        require(getNumCols() == b.getNumRows(), "mult", b, "as many columns in the first matrix as rows in the second");
        return b.named(product(view(), b.view()));
    }

    /** A D, which scales the columns. */
    public DdMatrix mult(DiagonalMatrix d) {
        d.requireOrder(getNumCols(), "mult", this);
        return wrap(d.timesRows(view().t(), View.zeros(layout()).t()).t());
    }

    /** Aᵀ A, exactly symmetric. */
    public DdMatrix crossprod() {
        return named(Crossproduct.of(grid, view(), null));
    }

    /** Aᵀ B. */
    public DdMatrix crossprod(DdMatrix b) {
        require(getNumRows() == b.getNumRows(), "crossprod", b, "matrices with the same number of rows");
        return b.named(product(view().t(), b.view()));
    }

    /** Aᵀ W A, exactly symmetric, for weights of any sign. */
    public DdMatrix crossprod(DiagonalMatrix w) {
        w.requireOrder(getNumRows(), "crossprod", this);
        return named(Crossproduct.of(grid, view(), w.diag().view()));
    }

    /** A Aᵀ, exactly symmetric. */
    public DdMatrix tcrossprod() {
        return wrap(Crossproduct.of(grid, view().t(), null));
    }

    /** A Bᵀ. */
    public DdMatrix tcrossprod(DdMatrix b) {
        require(getNumCols() == b.getNumCols(), "tcrossprod", b, "matrices with the same number of columns");
        return wrap(product(view(), b.view().t()));
    }

    /**
     * Adds α op(A) op(B) to this matrix in place, where each op transposes or not. Neither operand may be this matrix.
     */
    public void addProduct(double alpha, DdMatrix a, Transpose opA, DdMatrix b, Transpose opB) {
        addProduct(alpha, a, opA, b, opB, 1);
    }

    /** Overwrites this matrix C with α op(A) op(B) + β C. As in BLAS, β = 0 also clears a NaN or an infinity. */
    public void addProduct(double alpha, DdMatrix a, Transpose opA, DdMatrix b, Transpose opB, double beta) {
        View left = opA.of(a.view());
        View right = opB.of(b.view());
        a.require(left.cols() == right.rows(), "addProduct", b, "factors whose inner sizes agree once transposed");
        requireSameRanks("addProduct", a);
        if (left.rows() != getNumRows() || right.cols() != getNumCols()) {
            throw new ShapeException("addProduct cannot add a " + left.rows() + " x " + right.cols() + " product to a "
                    + shape() + " matrix.");
        }
        if (equals(a) || equals(b)) {
            throw new TesseraException("addProduct cannot overwrite one of its own factors; pass a copy.");
        }
        Kernels.rescale(beta, view().local());
        Summa.addProfiled(alpha, left, right, view());
    }

    private View product(View a, View b) {
        return Summa.addProfiled(1, a, b, zeros(a.rows(), b.cols()));
    }

    // --- Factorizations and linear systems ---------------------------------------------------------------------------
    // They all need finite entries.

    /**
     * A = L Lᵀ, at n³/3 operations and one copy of A.
     *
     * @throws NotPositiveDefiniteException if A is not symmetric, or not positive definite to working precision
     */
    public Cholesky cholesky() {
        Cholesky.requireSymmetric(this);
        return new Cholesky(
                wrap(view().copyLower(BlockedCholesky.layoutFor(grid, view()))), OriginalMatrix.borrowed(view()));
    }

    /** {@link #cholesky} in this matrix's own memory where its layout allows. It uses this matrix up. */
    public Cholesky choleskyInPlace() {
        Cholesky.requireSymmetric(this);
        OriginalMatrix original = OriginalMatrix.copyIfSmall(view());
        return new Cholesky(
                wrap(given(BlockedCholesky.layoutFor(grid, view())).view().keep(Triangle.LOWER)), original);
    }

    /** P A = L U with partial pivoting, at 2n³/3 operations and one copy of A, which may be singular or rectangular. */
    public Lu lu() {
        return Lu.of(this, getNumRows() == getNumCols() ? OriginalMatrix.borrowed(view()) : Optional::empty);
    }

    /** {@link #lu} in this matrix's own memory where its layout allows. It uses this matrix up. */
    public Lu luInPlace() {
        requireFinite("lu");
        return Lu.overwriting(given(BlockedLu.layoutFor(grid, view())));
    }

    /** A = Q R by Householder reflections, at 2mn² − 2n³/3 operations and one copy of A, which may have any shape. */
    public Qr qr() {
        requireFinite("qr");
        return new Qr(wrap(view().copy(BlockedQr.layoutFor(grid, view()))), OriginalMatrix.borrowed(view()));
    }

    /** {@link #qr} in this matrix's own memory where its layout allows. It uses this matrix up. */
    public Qr qrInPlace() {
        requireFinite("qr");
        OriginalMatrix original = OriginalMatrix.copyIfSmall(view());
        return new Qr(given(BlockedQr.layoutFor(grid, view())), original);
    }

    /** A = L Q, at the cost of {@link #qr} of the transpose. */
    public Lq lq() {
        return new Lq(transpose().qrInPlace());
    }

    /**
     * The X with A X = B. With more rows than columns it is the least squares solution, and with fewer it is the
     * solution of least norm. Where entries of X would lose digits, it is refined with residuals in doubled precision.
     * A large square matrix is factored in single precision where that ends in as good a solution, and a positive definite
     * one by Cholesky.
     *
     * @throws SingularMatrixException if A does not have full rank to working precision
     */
    public DdMatrix solve(DdMatrix b) {
        return refinedSolution(b).x();
    }

    /**
     * {@link #solve}, with the method that it took, an error bound and a condition number. Where the solution of a
     * rectangular system was refined, the last costs three more refinements and a copy of A.
     */
    public Solution solveWithBounds(DdMatrix b) {
        return refinedSolution(b).withBounds();
    }

    /** Factors a square matrix once, to solve many systems with it. */
    public Solver solver() {
        requireSquare("solver");
        return Solver.of(this, OriginalMatrix.borrowed(view()));
    }

    /**
     * Least squares for a matrix of any shape and rank. As in R's {@code lm.fit}, each column that is a combination of
     * earlier ones is left out.
     */
    public LinearFit lmFit(DdMatrix b) {
        requireSystem("lmFit", b);
        return LeastSquares.droppingColumns(wrap(view()), b);
    }

    public LinearFit lmFit(SimpleMatrix b) {
        return lmFit(operand(b));
    }

    /**
     * The X with L X = B, where L is the lower triangle of this matrix. It costs n² operations for each column.
     *
     * @throws TesseraException if this matrix is upper triangular, so that only its diagonal would count
     */
    public DdMatrix forwardsolve(DdMatrix b) {
        return forwardsolve(b, Transpose.NO);
    }

    /** The X with op(L) X = B. */
    public DdMatrix forwardsolve(DdMatrix b, Transpose op) {
        return forwardsolve(b, op, Side.LEFT);
    }

    /** The X with op(L) X = B, or on the right with X op(L) = B. */
    public DdMatrix forwardsolve(DdMatrix b, Transpose op, Side side) {
        return substitute("forwardsolve", Triangle.LOWER, op, side, b);
    }

    /**
     * The X with U X = B, where U is the upper triangle of this matrix. It costs n² operations for each column.
     *
     * @throws TesseraException if this matrix is lower triangular, so that only its diagonal would count
     */
    public DdMatrix backsolve(DdMatrix b) {
        return backsolve(b, Transpose.NO);
    }

    /** The X with op(U) X = B. */
    public DdMatrix backsolve(DdMatrix b, Transpose op) {
        return backsolve(b, op, Side.LEFT);
    }

    /** The X with op(U) X = B, or on the right with X op(U) = B. */
    public DdMatrix backsolve(DdMatrix b, Transpose op, Side side) {
        return substitute("backsolve", Triangle.UPPER, op, side, b);
    }

    /**
     * The inverse, at 2n³ operations, or n³ if A is positive definite. It is exactly symmetric if A is. To solve a system,
     * {@link #solve} is faster and more accurate.
     *
     * @throws SingularMatrixException if A is singular to working precision
     */
    public DdMatrix invert() {
        requireSquare("invert");
        return new SquareSystem(this).invert();
    }

    /**
     * (Rᵀ R)⁻¹, exactly symmetric, at 2n³/3 operations, where R is the upper triangle of this matrix.
     *
     * @throws TesseraException if this matrix is lower triangular, so that only its diagonal would count
     */
    public DdMatrix chol2inv() {
        requireTriangle("chol2inv", Triangle.UPPER, "Pass its transpose, or call cholesky().invert().");
        return solution(CholeskyInverse.of(grid, view()));
    }

    /** The matrix exponential, at about 15n³ operations and 2n³ more for each doubling of the norm beyond 4. */
    public DdMatrix expm() {
        requireSquare("expm");
        requireFinite("expm");
        return wrap(MatrixExponential.of(
                grid, view(), a -> Solver.ofUnchanging(wrap(a)).inverse()));
    }

    /** The determinant, which is 0 if A is singular. It soon overflows or underflows; {@link Lu} has its logarithm. */
    public double determinant() {
        requireSquare("determinant");
        return Lu.of(this, OriginalMatrix.unchanging(view())).determinant();
    }

    /** An estimate of 1 / (‖A‖₁ ‖A⁻¹‖₁), at the cost of {@link #lu}. */
    public double rcond() {
        requireSquare("rcond");
        return lu().rcond();
    }

    void requireSystem(String operation, DdMatrix b) {
        require(
                getNumRows() == b.getNumRows(),
                operation,
                b,
                "a matrix and a right-hand side with the same number of rows");
        b.requireFinite(operation);
    }

    private SelectiveRefinement refinedSolution(DdMatrix b) {
        requireSystem("solve", b);
        if (getNumRows() == getNumCols()) {
            return new SquareSystem(this).solve(b);
        }
        return getNumRows() > getNumCols()
                ? LeastSquares.overdetermined(this, b)
                : LeastSquares.underdetermined(this, b);
    }

    /** A computed solution, unless it has overflowed. */
    DdMatrix solution(View x) {
        if (!Norms.isFinite(x)) {
            throw new SingularMatrixException("The solution of the " + shape()
                    + " system is not finite: it overflows, or" + " the matrix has a NaN or an infinite entry.");
        }
        return wrap(x);
    }

    private DdMatrix substitute(String operation, Triangle part, Transpose op, Side side, DdMatrix b) {
        String other = part.isLower() ? "backsolve" : "forwardsolve";
        requireTriangle(operation, part, "Use " + other + ", with Transpose.YES to solve with its transpose.");
        boolean left = side == Side.LEFT;
        if (left) {
            requireSystem(operation, b);
        } else {
            require(getNumCols() == b.getNumCols(), operation, b, "the same number of columns to solve from the right");
            b.requireFinite(operation);
        }
        // X T = B is Tᵀ Xᵀ = Bᵀ.
        boolean transposed = left == (op == Transpose.YES);
        View x = b.view().copy();
        TriangularSolve.solve(transposed ? part.t() : part, transposed ? view().t() : view(), left ? x : x.t());
        return left ? solution(x).namedAs(b) : solution(x);
    }

    /** Throws unless that part of this matrix has an inverse, and can be what the caller meant. */
    private void requireTriangle(String operation, Triangle part, String wayOut) {
        requireSquare(operation);
        View upper = part.isLower() ? view().t() : view();
        if (upper.isLowerTriangular() && !upper.t().isLowerTriangular()) {
            throw new TesseraException(operation + " reads the " + (part.isLower() ? "lower" : "upper")
                    + " triangle, but this matrix is " + (part.isLower() ? "upper" : "lower")
                    + " triangular, so only its diagonal would count. " + wayOut);
        }
        double[] diagonal = Replicated.diagonal(view());
        for (int i = 0; i < diagonal.length; i++) {
            if (diagonal[i] == 0 || !Double.isFinite(diagonal[i])) {
                throw new SingularMatrixException("The triangular matrix has no inverse: its diagonal entry " + i
                        + " (from 0) is " + diagonal[i] + ".");
            }
        }
    }

    private DdMatrix given(Layout needed) {
        DdMatrix given = wrap(view().in(needed));
        useUp();
        return given;
    }

    // --- Eigenvalues and singular values -----------------------------------------------------------------------------
    // All but norm2 need finite entries. Costs are for m ≥ n; a wide matrix costs what its transpose does. Svd explains
    // the tolerances.

    /**
     * The eigenvalues and eigenvectors of a symmetric matrix, at no more than 14n³/3 operations and about four copies
     * of it.
     *
     * @throws TesseraException if the matrix is not symmetric up to rounding
     */
    public SymmetricEigen eigenSymmetric() {
        requireSymmetric("eigenSymmetric");
        return new SymmetricEigen(grid, Eigenpairs.of(grid, view()));
    }

    /**
     * The eigenpairs at positions {@code from} (inclusive) to {@code to} (exclusive) of the descending order. For k of
     * them, up to half of all, it takes about 4n³/3 + 4n²k operations.
     */
    public SymmetricEigen eigenSymmetric(int from, int to) {
        requireSymmetric("eigenSymmetric");
        requirePositions(from, to);
        return new SymmetricEigen(grid, Eigenpairs.of(grid, view(), from, to));
    }

    /**
     * The solutions of A x = λ B x for this symmetric A and a positive definite B, with Xᵀ B X = I. It takes 7n³/3
     * operations more than the standard problem, and n² more for each vector.
     *
     * @throws NotPositiveDefiniteException if B is not symmetric and positive definite
     */
    public SymmetricEigen eigenSymmetric(DdMatrix b) {
        return eigenSymmetric(b, 0, (int) shorterSide());
    }

    /** The same for positions {@code from} (inclusive) to {@code to} (exclusive) of the descending order. */
    public SymmetricEigen eigenSymmetric(DdMatrix b, int from, int to) {
        requireSymmetric("eigenSymmetric");
        requireSameShape("eigenSymmetric", b);
        requirePositions(from, to);
        b.requireFinite("eigenSymmetric");
        View l;
        try {
            l = b.cholesky().lower().view();
        } catch (NotPositiveDefiniteException e) {
            throw new NotPositiveDefiniteException(
                    "eigenSymmetric(b) needs the Cholesky factor of b, the B of A x = λ B x. " + e.getMessage());
        }
        return new SymmetricEigen(grid, Eigenpairs.generalized(grid, view(), l, from, to));
    }

    /**
     * The eigenvalues of largest modulus of any square matrix, and their vectors. A large matrix is only multiplied, by
     * {@code count} vectors at a time, and not copied; the number of products depends on how far the values stand out.
     *
     * @throws TesseraException if the values cannot be told from the rest, or are too sensitive to rounding
     */
    public LargestEigen eigenLargest(int count) {
        requireSquare("eigenLargest");
        requireCount("eigenLargest", count, "eigenvalues");
        requireFinite("eigenLargest");
        return new LargestEigen(grid, DominantEigenpairs.of(grid, view(), count));
    }

    /**
     * The positive semidefinite S with S S = A, for a symmetric A. It costs what {@link #functionSymmetric} does.
     *
     * @throws NotPositiveDefiniteException if an eigenvalue is negative by more than rounding
     */
    public DdMatrix sqrtSymmetric() {
        return functionSymmetric("sqrtSymmetric", Domain.NOT_NEGATIVE, Math::sqrt);
    }

    /**
     * The inverse of {@link #sqrtSymmetric}, which whitens data that has this covariance.
     *
     * @throws NotPositiveDefiniteException unless every eigenvalue is positive by more than rounding
     */
    public DdMatrix inverseSqrtSymmetric() {
        return functionSymmetric("inverseSqrtSymmetric", Domain.POSITIVE, x -> 1 / Math.sqrt(x));
    }

    /**
     * The symmetric matrix whose {@link #expm} is this symmetric one.
     *
     * @throws NotPositiveDefiniteException unless every eigenvalue is positive by more than rounding
     */
    public DdMatrix logSymmetric() {
        return functionSymmetric("logSymmetric", Domain.POSITIVE, Math::log);
    }

    /**
     * V diag(f(λ)) Vᵀ for a symmetric matrix, at the cost of {@link #eigenSymmetric()} and n³ operations. The result is
     * exactly symmetric. Only rank 0 calls f.
     *
     * @throws TesseraException if f is not finite at an eigenvalue
     */
    public DdMatrix functionSymmetric(DoubleUnaryOperator f) {
        return functionSymmetric("functionSymmetric", Domain.REAL, f);
    }

    /** The eigenvalues of a symmetric matrix alone, descending, at 4n³/3 operations and one copy. */
    public double[] eigenvaluesSymmetric() {
        requireSymmetric("eigenvaluesSymmetric");
        return Eigenpairs.valuesOf(grid, view());
    }

    /**
     * The thin singular value decomposition. A square matrix takes no more than 28n³/3 operations and about five copies
     * of it; a tall one takes 6mn² operations and two copies.
     */
    public Svd svd() {
        requireFinite("svd");
        return new Svd(grid, SingularTriplets.of(grid, view()));
    }

    /**
     * The first singular values and vectors, as accurate as those of {@link #svd()} on any spectrum. A few cost little
     * more than {@link #singularValues}, and one copy.
     */
    public Svd svd(int count) {
        requireCount("svd", count, "singular values");
        requireFinite("svd");
        return new Svd(grid, SingularTriplets.of(grid, view(), count).truncated());
    }

    /**
     * The singular values alone, descending. A square matrix takes 8n³/3 operations and one copy; a tall one takes 2mn²
     * operations and no copy.
     */
    public double[] singularValues() {
        return singularValues("singularValues");
    }

    /**
     * The first singular values and vectors, approximately: {@link #randomizedSvd(int, int, int, long)} with 10 extra
     * columns, and rounds of 7 iterations until the residuals put each vector within about 0.01 radians of the true
     * ones. If the spectrum is too flat for that to pay, the result is that of {@link #svd(int)}.
     */
    public Svd randomizedSvd(int count, long seed) {
        return new Svd(grid, sample(count, OVERSAMPLING, seed).converged(POWER_ITERATIONS));
    }

    /**
     * An approximation to the first {@code count} singular values and vectors, from l = {@code count + oversampling}
     * random columns and q {@code iterations}, at 4(q + 1)mnl operations and no copy. Value j is too small by a share
     * of about (σₗ₊₁ / σⱼ)^(4q + 2), and exact if the rank is at most l. The seed fixes the result on any layout.
     * It does just the work asked for, so read {@link Svd#residuals}: on a flat spectrum the vectors are far off.
     */
    public Svd randomizedSvd(int count, int oversampling, int iterations, long seed) {
        if (oversampling < 0 || iterations < 0) {
            throw new TesseraException("randomizedSvd needs 0 or more extra columns and iterations, not " + oversampling
                    + " and " + iterations + ".");
        }
        return new Svd(grid, sample(count, oversampling, seed).after(iterations));
    }

    /** The largest singular value. Like the other norms it is NaN if an entry is, and otherwise infinite if an entry is. */
    public double norm2() {
        double largest = Norms.max(view());
        return largest > 0 && Double.isFinite(largest) ? SingularTriplets.valuesOf(grid, view())[0] : largest;
    }

    /**
     * The largest singular value over the least; infinite if that is 0. From about 10¹⁵ up the figure is mostly
     * rounding error, and says only that the matrix is singular to working precision.
     */
    public double conditionP2() {
        double[] values = singularValues("conditionP2");
        if (values.length == 0) {
            return 1;
        }
        return values[0] == 0 ? Double.POSITIVE_INFINITY : values[0] / values[values.length - 1];
    }

    public int rank() {
        return rank(defaultTolerance());
    }

    /** The number of singular values above the tolerance, at the cost of {@link #singularValues}. */
    public int rank(double tolerance) {
        Svd.requireTolerance(tolerance);
        return MinimumNorm.rank(singularValues("rank"), tolerance);
    }

    public DdMatrix pseudoInverse() {
        return pseudoInverse(defaultTolerance());
    }

    /** The Moore-Penrose inverse, at the cost of {@link #svd()} and a product. */
    public DdMatrix pseudoInverse(double tolerance) {
        Svd.requireTolerance(tolerance);
        requireFinite("pseudoInverse");
        return new Svd(grid, SingularTriplets.of(grid, view())).pseudoInverse(tolerance);
    }

    public DdMatrix solveMinimumNorm(SimpleMatrix b) {
        return solveMinimumNorm(operand(b));
    }

    public DdMatrix solveMinimumNorm(DdMatrix b) {
        return solveMinimumNorm(b, defaultTolerance());
    }

    /**
     * Of the X that make ‖A X − B‖ least, the one of least norm, for an A of any shape and rank. It costs an {@link
     * #svd()}; a tall system takes 2mn² operations and no copy.
     */
    public DdMatrix solveMinimumNorm(DdMatrix b, double tolerance) {
        Svd.requireTolerance(tolerance);
        requireSystem("solveMinimumNorm", b);
        requireFinite("solveMinimumNorm");
        return solution(MinimumNorm.solve(grid, view(), b.view(), tolerance)).namedAs(b);
    }

    /** All principal components of the centred columns, unscaled. */
    public Pca pca() {
        return pca(false);
    }

    /** All principal components of the centred columns, which are first given unit variance if {@code scale}. */
    public Pca pca(boolean scale) {
        return pca(scale, (int) shorterSide());
    }

    /**
     * The same with loadings and scores for only the first components. Tall data takes 2mn² operations and no copy, and
     * any other a copy and its {@link #svd(int)}; the scores take a product.
     */
    public Pca pca(boolean scale, int components) {
        if (getNumRows() < 2 || getNumCols() < 1) {
            throw new ShapeException("pca needs at least two rows and one column, but the matrix is " + shape() + ".");
        }
        requireCount("pca", components, "components");
        requireFinite("pca");
        return new Pca(named(view()), scale, components);
    }

    private DdMatrix functionSymmetric(String operation, Domain domain, DoubleUnaryOperator f) {
        requireSymmetric(operation);
        return wrap(SymmetricFunction.of(grid, view(), operation, domain, f));
    }

    private RandomizedSvd sample(int count, int oversampling, long seed) {
        requireCount("randomizedSvd", count, "singular values");
        requireFinite("randomizedSvd");
        return new RandomizedSvd(grid, view(), count, (int) Math.min((long) count + oversampling, shorterSide()), seed);
    }

    private void requirePositions(int from, int to) {
        if (from < 0 || from > to || to > getNumRows()) {
            throw new ShapeException("eigenSymmetric cannot find the eigenvalues from position " + from + " to " + to
                    + " of a " + shape() + " matrix. Positions count from 0, and the end is excluded.");
        }
    }

    private double[] singularValues(String operation) {
        requireFinite(operation);
        return SingularTriplets.valuesOf(grid, view());
    }

    private double defaultTolerance() {
        return Svd.defaultTolerance(getNumRows(), getNumCols());
    }

    private long shorterSide() {
        return Math.min(getNumRows(), getNumCols());
    }

    private void requireCount(String operation, int count, String things) {
        if (count < 1 || count > shorterSide()) {
            throw new ShapeException(operation + " cannot find " + count + " " + things + " of a " + shape()
                    + " matrix: ask for at least 1, and no more than its shorter side.");
        }
    }

    private void requireSymmetric(String operation) {
        requireSquare(operation);
        requireFinite(operation);
        Symmetry.fault(view()).ifPresent(fault -> {
            throw new TesseraException(
                    operation + " needs a symmetric matrix, but " + fault
                            + ". Call symmetrize() if that is rounding error."
                            + " For the eigenvalues of any square matrix, such as to judge its stability, use eigenLargest(k).");
        });
    }

    // --- With an EJML matrix as the other operand --------------------------------------------------------------------
    // Every rank passes the same matrix and takes its own part of it, which costs no message.

    public DdMatrix mult(SimpleMatrix b) {
        return mult(operand(b));
    }

    public DdMatrix crossprod(SimpleMatrix b) {
        return crossprod(operand(b));
    }

    public DdMatrix tcrossprod(SimpleMatrix b) {
        return tcrossprod(operand(b));
    }

    public DdMatrix kron(SimpleMatrix b) {
        return kron(operand(b));
    }

    public DdMatrix solve(SimpleMatrix b) {
        return solve(operand(b));
    }

    public DdMatrix forwardsolve(SimpleMatrix b) {
        return forwardsolve(operand(b));
    }

    public DdMatrix forwardsolve(SimpleMatrix b, Transpose op) {
        return forwardsolve(operand(b), op);
    }

    public DdMatrix forwardsolve(SimpleMatrix b, Transpose op, Side side) {
        return forwardsolve(operand(b), op, side);
    }

    public DdMatrix backsolve(SimpleMatrix b, Transpose op, Side side) {
        return backsolve(operand(b), op, side);
    }

    public DdMatrix backsolve(SimpleMatrix b) {
        return backsolve(operand(b));
    }

    public DdMatrix backsolve(SimpleMatrix b, Transpose op) {
        return backsolve(operand(b), op);
    }

    public DdMatrix plus(SimpleMatrix b) {
        return plus(operand(b));
    }

    public DdMatrix plus(double beta, SimpleMatrix b) {
        return plus(beta, operand(b));
    }

    public DdMatrix minus(SimpleMatrix b) {
        return minus(operand(b));
    }

    public DdMatrix elementMult(SimpleMatrix b) {
        return elementMult(operand(b));
    }

    public DdMatrix elementDiv(SimpleMatrix b) {
        return elementDiv(operand(b));
    }

    public DdMatrix elementPower(SimpleMatrix b) {
        return elementPower(operand(b));
    }

    public DdMatrix mod(SimpleMatrix b) {
        return mod(operand(b));
    }

    public DdMatrix floorDiv(SimpleMatrix b) {
        return floorDiv(operand(b));
    }

    public DdMatrix pmin(SimpleMatrix b) {
        return pmin(operand(b));
    }

    public DdMatrix pmax(SimpleMatrix b) {
        return pmax(operand(b));
    }

    public DdMatrix lessThan(SimpleMatrix b) {
        return lessThan(operand(b));
    }

    public DdMatrix atMost(SimpleMatrix b) {
        return atMost(operand(b));
    }

    public DdMatrix greaterThan(SimpleMatrix b) {
        return greaterThan(operand(b));
    }

    public DdMatrix atLeast(SimpleMatrix b) {
        return atLeast(operand(b));
    }

    public DdMatrix equalTo(SimpleMatrix b) {
        return equalTo(operand(b));
    }

    public DdMatrix notEqualTo(SimpleMatrix b) {
        return notEqualTo(operand(b));
    }

    public DdMatrix and(SimpleMatrix b) {
        return and(operand(b));
    }

    public DdMatrix or(SimpleMatrix b) {
        return or(operand(b));
    }

    public DdMatrix xor(SimpleMatrix b) {
        return xor(operand(b));
    }

    public DdMatrix cov(SimpleMatrix b) {
        return cov(operand(b));
    }

    public DdMatrix cor(SimpleMatrix b) {
        return cor(operand(b));
    }

    public DdMatrix map(SimpleMatrix b, DoubleBinaryOperator f) {
        return map(operand(b), f);
    }

    public DdMatrix sweepRows(SimpleMatrix b, DoubleBinaryOperator f) {
        return sweepRows(operand(b), f);
    }

    public DdMatrix sweepCols(SimpleMatrix b, DoubleBinaryOperator f) {
        return sweepCols(operand(b), f);
    }

    public void mapInPlace(SimpleMatrix b, DoubleBinaryOperator f) {
        mapInPlace(operand(b), f);
    }

    public void plusInPlace(double beta, SimpleMatrix b) {
        plusInPlace(beta, operand(b));
    }

    public DdMatrix dist(SimpleMatrix b) {
        return dist(operand(b));
    }

    public DdMatrix ifElse(SimpleMatrix yes, SimpleMatrix no) {
        return ifElse(operand(yes), operand(no));
    }

    public double dot(SimpleMatrix b) {
        return dot(operand(b));
    }

    public boolean isIdentical(SimpleMatrix b, double tolerance) {
        return isIdentical(operand(b), tolerance);
    }

    public SymmetricEigen eigenSymmetric(SimpleMatrix b) {
        return eigenSymmetric(operand(b));
    }

    public SymmetricEigen eigenSymmetric(SimpleMatrix b, int from, int to) {
        return eigenSymmetric(operand(b), from, to);
    }

    public DdMatrix cbind(SimpleMatrix b) {
        return cbind(operand(b));
    }

    public DdMatrix rbind(SimpleMatrix b) {
        return rbind(operand(b));
    }

    public DdMatrix concatColumns(SimpleMatrix b) {
        return concatColumns(operand(b));
    }

    public DdMatrix concatRows(SimpleMatrix b) {
        return concatRows(operand(b));
    }

    public DdMatrix combine(long row, long col, SimpleMatrix b) {
        return combine(row, col, operand(b));
    }

    public DdMatrix select(SimpleMatrix mask) {
        return select(operand(mask));
    }

    public DdMatrix filterRows(SimpleMatrix mask) {
        return filterRows(operand(mask));
    }

    public DdMatrix filterCols(SimpleMatrix mask) {
        return filterCols(operand(mask));
    }

    public void setTo(SimpleMatrix values) {
        setTo(operand(values));
    }

    public void insertIntoThis(long row, long col, SimpleMatrix values) {
        insertIntoThis(row, col, operand(values));
    }

    public void setRow(long row, SimpleMatrix values) {
        setRow(row, operand(values));
    }

    public void setColumn(long col, SimpleMatrix values) {
        setColumn(col, operand(values));
    }

    public void setRows(long[] rows, SimpleMatrix values) {
        setRows(rows, operand(values));
    }

    public void setCols(long[] cols, SimpleMatrix values) {
        setCols(cols, operand(values));
    }

    public void set(long[] rows, long[] cols, SimpleMatrix values) {
        set(rows, cols, operand(values));
    }

    public void setDiagonal(SimpleMatrix values) {
        setDiagonal(operand(values));
    }

    public void setWhere(SimpleMatrix mask, double value) {
        setWhere(operand(mask), value);
    }

    // --- Making results, and checking arguments ----------------------------------------------------------------------

    View view() {
        if (view == null) {
            throw new TesseraException("This matrix was used up by an in-place factorization. To keep a matrix, call"
                    + " cholesky(), lu() or qr(), which work on a copy.");
        }
        return view;
    }

    /** Takes other entries, of any shape. */
    private void become(View entries) {
        if (entries.cols() != getNumCols()) {
            colnames = List.of();
        }
        view = entries;
    }

    /** Gives up the entries, so that any later use throws whether or not the layout let them be overwritten. */
    private void useUp() {
        view = null;
    }

    DdMatrix wrap(View entries) {
        return new DdMatrix(grid, entries);
    }

    /** A matrix whose columns stand for this one's, and so keep their names. */
    DdMatrix named(View entries) {
        DdMatrix result = wrap(entries);
        result.setColnames(colnames);
        return result;
    }

    /** A result with the column names of the first operand that has one for each of its columns. */
    private DdMatrix namedByFirstThatFits(View entries, List<DdMatrix> operands) {
        for (DdMatrix operand : operands) {
            if (operand.colnames.size() == entries.cols()) {
                return operand.named(entries);
            }
        }
        return wrap(entries);
    }

    /** These entries under the column names of another matrix. */
    DdMatrix namedAs(DdMatrix other) {
        return other.named(view());
    }

    /** A distributed copy of a matrix that every rank holds, lined up with this one where the shapes allow. */
    DdMatrix operand(SimpleMatrix local) {
        boolean alike = local.getNumRows() == getNumRows() && local.getNumCols() == getNumCols();
        View entries = alike ? View.zeros(layout()) : zeros(local.getNumRows(), local.getNumCols());
        return wrap(Assembly.fill(entries, local));
    }

    /** A new matrix in the layout that suits its shape; one that is as tall or as wide as this one lines up with it. */
    View zeros(long rows, long cols) {
        return View.zeros(Layouts.alignedWith(grid, view(), rows, cols));
    }

    String shape() {
        return getNumRows() + " x " + getNumCols();
    }

    private void requireIndex(long row, long col) {
        if (!isInBounds(row, col)) {
            throw new ShapeException(
                    "A " + shape() + " matrix has no entry (" + row + ", " + col + "); indices count from 0.");
        }
    }

    /** Throws unless {@code fits}, saying what the operation {@code needs} of this matrix and the other. */
    void require(boolean fits, String operation, DdMatrix other, String needs) {
        requireSameRanks(operation, other);
        if (!fits) {
            throw new ShapeException(
                    operation + " needs " + needs + ", but they are " + shape() + " and " + other.shape() + ".");
        }
    }

    /** A row or a column of the given length that an operation on this matrix was passed, seen as a column. */
    View column(String operation, DdMatrix vector, long length) {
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
    View column(String operation, DdMatrix vector) {
        if (!vector.isVector() && vector.getNumElements() > 0) {
            throw new ShapeException(operation + " needs a row or a column, not a " + vector.shape() + " matrix.");
        }
        return column(operation, vector, vector.getNumElements());
    }

    void requireSameShape(String operation, DdMatrix other) {
        require(
                getNumRows() == other.getNumRows() && getNumCols() == other.getNumCols(),
                operation,
                other,
                "matrices of one shape");
    }

    void requireSameRanks(String operation, DdMatrix other) {
        if (!other.grid.world().equals(grid.world())) {
            throw new TesseraException(operation + " needs both matrices on the same communicator.");
        }
    }

    void requireSquare(String operation) {
        if (getNumRows() != getNumCols()) {
            throw new ShapeException(operation + " needs a square matrix, but this one is " + shape() + ".");
        }
    }

    void requireFinite(String operation) {
        if (!Norms.isFinite(view())) {
            throw new TesseraException(operation + " needs finite numbers, but the " + shape()
                    + " matrix has a NaN or an infinite entry.");
        }
    }
}
