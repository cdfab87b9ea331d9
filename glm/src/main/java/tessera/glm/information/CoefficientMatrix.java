package tessera.glm.information;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.comm.memory.Heap;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.RowValues;
import tessera.grid.Grid;
import tessera.table.Pieces;
import tessera.table.Spool;

/**
 * A matrix with a row for each coefficient, such as the L of a covariance L Lᵀ. Either every rank holds all of it, or each
 * holds a part, and its methods are then collective. Immutable. It uses no BLAS for what all ranks must agree on.
 */
public final class CoefficientMatrix {
    /** The fewest columns that are gathered at a time. */
    private static final int NARROWEST_PANEL = 32;

    private final int rows;
    private final int cols;
    /** This rank's entries, and the row and column of the whole that each of theirs is. Rows that no rank holds are 0. */
    private final Tile local;

    private final int[] rowAt;
    private final int[] colAt;
    /** The ranks that hold the parts, unless it is replicated. */
    private final @Nullable Communicator holders;

    private CoefficientMatrix(
            int rows, int cols, Tile local, int[] rowAt, int[] colAt, @Nullable Communicator holders) {
        this.rows = rows;
        this.cols = cols;
        this.local = local;
        this.rowAt = rowAt;
        this.colAt = colAt;
        this.holders = holders;
    }

    /** Takes over a tile that is the same on every rank. */
    public static CoefficientMatrix replicated(Tile tile) {
        return new CoefficientMatrix(
                tile.rows(), tile.cols(), tile, range(0, tile.rows()), range(0, tile.cols()), null);
    }

    static CoefficientMatrix distributed(View view) {
        int[] rowAt = Arrays.stream(view.rowAxis().globals())
                .mapToInt(Math::toIntExact)
                .toArray();
        int[] colAt = Arrays.stream(view.colAxis().globals())
                .mapToInt(Math::toIntExact)
                .toArray();
        Tile local = view.local().isTransposed() ? view.local().copy() : view.local();
        return new CoefficientMatrix((int) view.rows(), (int) view.cols(), local, rowAt, colAt, view.world());
    }

    public int rows() {
        return rows;
    }

    /** The ranks among which it is divided. Empty if each holds all of it. */
    public Optional<Communicator> holders() {
        return Optional.ofNullable(holders);
    }

    /** How many entries this rank holds. */
    public long localEntries() {
        return (long) local.rows() * local.cols();
    }

    /** M v. */
    double[] times(double[] v) {
        var mine = new double[rowAt.length];
        for (int j = 0; j < colAt.length; j++) {
            addMultiple(mine, v[colAt[j]], local.array(), local.index(0, j));
        }
        return sum(scatter(mine, rowAt, rows), Op.SUM);
    }

    private static void addMultiple(double[] sums, double factor, double[] entries, int start) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += factor * entries[start + i];
        }
    }

    /** Mᵀ v. */
    public double[] transposedTimes(double[] v) {
        double[] mine = gather(v, rowAt);
        return forEachColumn(start -> {
            double sum = 0;
            double[] entries = local.array();
            for (int i = 0; i < mine.length; i++) {
                sum += entries[start + i] * mine[i];
            }
            return sum;
        });
    }

    /** |M|ᵀ v. */
    public double[] absoluteTransposedTimes(double[] v) {
        return with(local.copy().update(Math::abs)).transposedTimes(v);
    }

    /** The length of each row, without overflow. */
    public double[] rowLengths() {
        var scales = new double[rowAt.length];
        for (int j = 0; j < colAt.length; j++) {
            raiseToLargest(scales, local.array(), local.index(0, j));
        }
        double[] largest = sum(scatter(scales, rowAt, rows), Op.MAX);
        for (int i = 0; i < scales.length; i++) {
            scales[i] = Math.scalb(1.0, -Math.getExponent(largest[rowAt[i]]));
        }
        var squares = new double[rowAt.length];
        for (int j = 0; j < colAt.length; j++) {
            addSquares(squares, scales, local.array(), local.index(0, j));
        }
        double[] lengths = sum(scatter(squares, rowAt, rows), Op.SUM);
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = Math.scalb(Math.sqrt(lengths[i]), Math.getExponent(largest[i]));
        }
        return lengths;
    }

    private static void raiseToLargest(double[] largest, double[] entries, int start) {
        for (int i = 0; i < largest.length; i++) {
            largest[i] = Math.max(largest[i], Math.abs(entries[start + i]));
        }
    }

    private static void addSquares(double[] squares, double[] scales, double[] entries, int start) {
        for (int i = 0; i < squares.length; i++) {
            double scaled = entries[start + i] * scales[i];
            squares[i] += scaled * scaled;
        }
    }

    double[] columnLengths() {
        return new CoefficientMatrix(cols, rows, local.t().copy(), colAt, rowAt, holders).rowLengths();
    }

    double[] diagonal() {
        var diagonal = new double[cols];
        for (int j = 0; j < colAt.length; j++) {
            int i = Arrays.binarySearch(rowAt, colAt[j]);
            diagonal[colAt[j]] = i < 0 ? 0 : local.get(i, j);
        }
        return sum(diagonal, Op.SUM);
    }

    public CoefficientMatrix times(double factor) {
        return with(local.copy().scale(factor));
    }

    /** With each column turned as by {@link Design#uncentre}. */
    public CoefficientMatrix uncentred(Design design) {
        var centres = new double[rows];
        Arrays.setAll(centres, design::centre);
        double[] shifts = transposedTimes(centres);
        Tile shifted = local.copy();
        if (rowAt.length > 0 && rowAt[0] == 0) {
            shifted.row(0).add(-1, Tile.column(gather(shifts, colAt)).t());
        }
        return with(shifted);
    }

    /** With row i moved to the ascending {@code places[i]} of so many rows, of which the others are 0. */
    public CoefficientMatrix spread(int[] places, int count) {
        if (count == rows) {
            return this;
        }
        int[] moved = IntStream.of(rowAt).map(i -> places[i]).toArray();
        return new CoefficientMatrix(count, cols, local, moved, colAt, holders);
    }

    /** With a function applied to each column, whose results have so many rows. The ranks share them by whole columns. */
    public CoefficientMatrix mapColumns(int count, UnaryOperator<double[]> function) {
        int ranks = holders == null ? 1 : holders.size();
        int rank = holders == null ? 0 : holders.rank();
        int[] mine = IntStream.range(0, cols).filter(j -> j % ranks == rank).toArray();
        Tile mapped = Tile.zeros(count, mine.length);
        for (int from = 0, k = 0; from < cols; from += NARROWEST_PANEL) {
            Tile panel = columns(range(from, Math.min(cols, from + NARROWEST_PANEL)));
            for (; k < mine.length && mine[k] < from + panel.cols(); k++) {
                mapped.col(k)
                        .copyFrom(Tile.column(
                                function.apply(panel.col(mine[k] - from).toArray())));
            }
        }
        return new CoefficientMatrix(count, cols, mapped, range(0, count), mine, holders);
    }

    /** A copy of some rows on every rank. */
    public Tile rows(int[] wanted) {
        if (holders != null) {
            Communicator world = holders;
            world.agree(() -> new Heap(world)
                    .require("The covariance of so wide a term", 2.0 * Double.BYTES * wanted.length * cols));
        }
        Tile some = Tile.zeros(wanted.length, cols);
        for (int k = 0; k < wanted.length; k++) {
            int i = Arrays.binarySearch(rowAt, wanted[k]);
            for (int j = 0; i >= 0 && j < colAt.length; j++) {
                some.set(k, colAt[j], local.get(i, j));
            }
        }
        sum(some.array(), Op.SUM);
        return some;
    }

    /** A copy of some columns on every rank. */
    Tile columns(int[] wanted) {
        Tile columns = Tile.zeros(rows, wanted.length);
        for (int k = 0; k < wanted.length; k++) {
            int j = Arrays.binarySearch(colAt, wanted[k]);
            for (int i = 0; j >= 0 && i < rowAt.length; i++) {
                columns.set(rowAt[i], k, local.get(i, j));
            }
        }
        sum(columns.array(), Op.SUM);
        return columns;
    }

    /** Each rank's own rows times this matrix, which passes by in panels if it is distributed. */
    Tile premultipliedBy(Tile mine) {
        Tile product = Tile.zeros(mine.rows(), cols);
        int width = holders == null ? cols : Math.max(NARROWEST_PANEL, cols / holders.size());
        for (int from = 0; from < cols; from += width) {
            int to = Math.min(cols, from + width);
            Kernels.multiply(1, mine, columns(range(from, to)), 0, product.cols(from, to));
        }
        return product;
    }

    /** A block-cyclic copy. Collective. */
    View toView(Grid grid) {
        View copy = View.zeros(grid.layout(rows, cols));
        for (int from = 0; from < cols; from += NARROWEST_PANEL) {
            int to = Math.min(cols, from + NARROWEST_PANEL);
            View part = copy.cols(from, to);
            part.copyFrom(View.replicated(columns(range(from, to)), part));
        }
        return copy;
    }

    /** A copy on every rank. */
    public Tile toTile() {
        return columns(range(0, cols));
    }

    /** A copy on the ranks that want one. The others hold only a narrow panel at a time. */
    public Optional<Tile> toTileIf(boolean wanted) {
        Optional<Tile> whole = wanted ? Optional.of(Tile.zeros(rows, cols)) : Optional.empty();
        for (int from = 0; from < cols; from += NARROWEST_PANEL) {
            int to = Math.min(cols, from + NARROWEST_PANEL);
            Tile panel = columns(range(from, to));
            if (whole.isPresent()) {
                whole.get().cols(from, to).copyFrom(panel);
            }
        }
        return whole;
    }

    /** The same matrix, whole on every rank. */
    public CoefficientMatrix gathered() {
        return holders == null ? this : replicated(toTile());
    }

    /** M Mᵀ on every rank. */
    public Tile timesOwnTranspose() {
        Tile whole = toTile();
        Tile product = Tile.zeros(rows, rows);
        if (holders == null) {
            for (int k = 0; k < cols; k++) {
                for (int j = 0; j < rows; j++) {
                    product.col(j).add(whole.get(j, k), whole.col(k));
                }
            }
            return product;
        }
        Kernels.multiplySymmetric(
                1,
                whole.cols((int) ((long) cols * holders.rank() / holders.size()), (int)
                        (cols * (holders.rank() + 1L) / holders.size())),
                0,
                product);
        sum(product.array(), Op.SUM);
        return product.mirrorLower();
    }

    /**
     * ‖xᵀ M‖² for each row x of a design, as leverages and the errors of predictions need. A distributed matrix passes by
     * the rows in P panels, and leaves a number for each row in memory.
     */
    public BlockFunction squaredLengths(Design design) {
        if (holders == null) {
            return new QuadraticForms(design, toTile());
        }
        Pieces<Pieces.Range> layout = design.layoutFor(1);
        Spool.Doubles sums = new Spool(layout).doubles();
        int width = Math.max(NARROWEST_PANEL, Math.ceilDiv(cols, 2 * holders.size()));
        for (int from = 0; from < cols; from += width) {
            Tile panel = columns(range(from, Math.min(cols, from + width)));
            var forms = new QuadraticForms(design, panel);
            RowValues earlier = from == 0 ? RowValues.constant(0) : sums::fill;
            design.world()
                    .agree(() -> design.sweep(block -> sums.write(
                            block.first(),
                            block.rows(),
                            Tile.column(forms.of(block))
                                    .add(Tile.column(earlier.toArray(block.first(), block.rows())))
                                    .array())));
        }
        return BlockFunction.of(cols == 0 ? RowValues.constant(0) : sums::fill);
    }

    private CoefficientMatrix with(Tile entries) {
        return new CoefficientMatrix(rows, cols, entries, rowAt, colAt, holders);
    }

    /** Sums a function of each column's local part, which starts at the index that it is given. */
    private double[] forEachColumn(IntToDoubleFunction part) {
        var values = new double[cols];
        for (int j = 0; j < colAt.length; j++) {
            values[colAt[j]] = part.applyAsDouble(local.index(0, j));
        }
        return sum(values, Op.SUM);
    }

    private double[] sum(double[] parts, Op op) {
        if (holders != null) {
            holders.allreduce(parts, op);
        }
        return parts;
    }

    private static double[] scatter(double[] values, int[] places, int length) {
        var all = new double[length];
        for (int k = 0; k < places.length; k++) {
            all[places[k]] = values[k];
        }
        return all;
    }

    private static double[] gather(double[] all, int[] places) {
        var values = new double[places.length];
        for (int k = 0; k < places.length; k++) {
            values[k] = all[places[k]];
        }
        return values;
    }

    static int[] range(int from, int to) {
        var indices = new int[to - from];
        for (int k = 0; k < indices.length; k++) {
            indices[k] = from + k;
        }
        return indices;
    }
}
