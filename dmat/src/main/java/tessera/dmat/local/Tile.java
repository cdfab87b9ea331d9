package tessera.dmat.local;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import tessera.comm.Slice;
import tessera.dmat.loop.EntryLoops;
import tessera.dmat.loop.Strided;
import tessera.grid.redistribution.StridedArray;

/**
 * A rectangular window on a column-major array in this rank's memory. Taking a part of a tile, or its transpose, copies
 * nothing, and writing through one window shows in the others.
 *
 * <p>The tiles of a matrix hold doubles. Factors in single precision are tiles of floats, which can be cut, sent, copied,
 * filled, added and divided. Other methods, such as {@link #get}, are for doubles alone, and so never test the type.
 */
public final class Tile {
    private static final double[] NO_DOUBLES = {};

    /** The whole array, and the same again if it holds doubles. */
    private final Slice storage;

    private final double[] data;
    private final int offset;
    private final int stride;
    private final boolean transposed;

    // The shape as stored, before any transposition.
    private final int height;
    private final int width;

    private Tile(Slice storage, int offset, int height, int width, int stride, boolean transposed) {
        this.storage = storage;
        this.data = storage.array() instanceof double[] doubles ? doubles : NO_DOUBLES;
        this.offset = offset;
        this.height = height;
        this.width = width;
        this.stride = width <= 1 || height == 0 ? height : stride;
        this.transposed = transposed;
    }

    /**
     * The array length that a tile of this shape needs. netlib's bounds checks reject a valid window at the bottom
     * right of an array unless a spare column follows it.
     */
    public static long capacity(long rows, long cols) {
        return rows * (cols > 1 ? cols + 1 : cols);
    }

    public static Tile zeros(int rows, int cols) {
        return zeros(Slice.Type.DOUBLE, rows, cols);
    }

    /** A tile of doubles or of floats. */
    public static Tile zeros(Slice.Type type, int rows, int cols) {
        return on(type.allocate(Math.toIntExact(capacity(rows, cols))), rows, cols);
    }

    public static Tile identity(int order) {
        Tile tile = zeros(order, order);
        for (int i = 0; i < order; i++) {
            tile.set(i, i, 1);
        }
        return tile;
    }

    /** A tile on the start of {@code data}, whose length is at least the {@link #capacity} of that shape. */
    public static Tile on(double[] data, int rows, int cols) {
        return on(Slice.of(data), rows, cols);
    }

    private static Tile on(Slice storage, int rows, int cols) {
        Objects.checkFromIndexSize(0, capacity(rows, cols), storage.length());
        return new Tile(storage, 0, rows, cols, rows, false);
    }

    /** Columns that start {@code stride} apart in any array. With no spare column, it is for copying and not for BLAS. */
    public static Tile over(double[] data, int offset, int rows, int cols, int stride) {
        return new Tile(Slice.of(data), offset, rows, cols, stride, false);
    }

    /** A contiguous tile with arbitrary contents: on this one's array if that is long enough and of the type. */
    public Tile reuse(Slice.Type type, int rows, int cols) {
        return type == type() && capacity(rows, cols) <= storage.length()
                ? on(storage, rows, cols)
                : zeros(type, rows, cols);
    }

    /** {@code values} as one column, without a copy. */
    public static Tile column(double[] values) {
        return on(values, values.length, 1);
    }

    public int rows() {
        return transposed ? width : height;
    }

    public int cols() {
        return transposed ? height : width;
    }

    public boolean isEmpty() {
        return height == 0 || width == 0;
    }

    /** Whether the rows, not the columns, lie along the array. */
    public boolean isTransposed() {
        return transposed;
    }

    /** The array behind the tile, for loops that need speed; {@link #index} finds an entry in it. */
    public double[] array() {
        return data;
    }

    /** The array behind a tile of floats. */
    public float[] floats() {
        return (float[]) storage.array();
    }

    /** The whole array, of either type. */
    public Slice storage() {
        return storage;
    }

    public Slice.Type type() {
        return storage.type();
    }

    public boolean holdsFloats() {
        return type() == Slice.Type.FLOAT;
    }

    /** Where entry (0, 0) is in the array. */
    public int offset() {
        return offset;
    }

    /** BLAS's leading dimension: the distance in the array between columns, or between rows if it is transposed. */
    public int stride() {
        return stride;
    }

    public int index(int i, int j) {
        return transposed ? offset + j + i * stride : offset + i + j * stride;
    }

    public double get(int i, int j) {
        return data[index(i, j)];
    }

    public void set(int i, int j, double value) {
        data[index(i, j)] = value;
    }

    /** The transpose. */
    public Tile t() {
        return new Tile(storage, offset, height, width, stride, !transposed);
    }

    /** Rows {@code from} (inclusive) to {@code to} (exclusive). */
    public Tile rows(int from, int to) {
        return part(from, to, 0, cols());
    }

    /** Columns {@code from} (inclusive) to {@code to} (exclusive). */
    public Tile cols(int from, int to) {
        return part(0, rows(), from, to);
    }

    public Tile row(int i) {
        return rows(i, i + 1);
    }

    public Tile col(int j) {
        return cols(j, j + 1);
    }

    /** The diagonal, as a column. */
    public Tile diagonal() {
        return new Tile(storage, offset, 1, Math.min(height, width), stride + 1, true);
    }

    public Tile part(int rowFrom, int rowTo, int colFrom, int colTo) {
        int rows = rowTo - Objects.checkFromToIndex(rowFrom, rowTo, rows());
        int cols = colTo - Objects.checkFromToIndex(colFrom, colTo, cols());
        int start = rows == 0 || cols == 0 ? 0 : index(rowFrom, colFrom);
        return transposed
                ? new Tile(storage, start, cols, rows, stride, true)
                : new Tile(storage, start, rows, cols, stride, false);
    }

    /** The entries as a message, in storage order. They must fill one contiguous range of the array. */
    public Slice slice() {
        if (!isEmpty() && stride != height) {
            throw new IllegalStateException("The entries of " + this + " are not contiguous");
        }
        return storage.slice(offset, height * width);
    }

    /** A copy whose columns lie along its own array. */
    public Tile copy() {
        return zeros(type(), rows(), cols()).copyFrom(this);
    }

    /** The entries, column by column, in a new array. */
    public double[] toArray() {
        double[] values = new double[height * width];
        over(values, 0, rows(), cols(), rows()).copyFrom(this);
        return values;
    }

    /**
     * Overwrites this tile with {@code source}, of either type, and returns it. The two are the same window or do not
     * overlap.
     */
    public Tile copyFrom(Tile source) {
        requireSameShape(source);
        if (type() != source.type()) {
            FloatLoops.convert(source.alignedWith(this), alignedWith(this));
        } else {
            source.stridedArray().copyTo(stridedArray(), rows(), cols());
        }
        return this;
    }

    /** The same entries, of either type, as the copying loops take them. */
    private StridedArray stridedArray() {
        return new StridedArray(storage.array(), offset, transposed ? stride : 1, transposed ? 1 : stride);
    }

    /** This tile, transposed if the other is, so that an operation on both runs along the other's array. */
    private Tile alignedWith(Tile other) {
        return other.transposed ? t() : this;
    }

    public Tile fill(double value) {
        for (int j = 0; j < width; j++) {
            int start = offset + j * stride;
            if (holdsFloats()) {
                Arrays.fill(floats(), start, start + height, (float) value);
            } else {
                Arrays.fill(data, start, start + height, value);
            }
        }
        return this;
    }

    /** Unlike scaling by the reciprocal, this rounds once and is safe for a subnormal divisor. */
    public Tile divide(double divisor) {
        return holdsFloats() ? FloatLoops.divide(this, (float) divisor) : update(x -> x / divisor);
    }

    public Tile scale(double factor) {
        for (int j = 0; j < width; j++) {
            int start = offset + j * stride;
            for (int at = start; at < start + height; at++) {
                data[at] *= factor;
            }
        }
        return this;
    }

    /** Multiplies row i by {@code factors[first + i]}. */
    public Tile scaleRows(double[] factors, int first) {
        for (int j = 0; j < width; j++) {
            if (transposed) {
                row(j).scale(factors[first + j]);
            } else {
                multiply(data, offset + j * stride, factors, first, height);
            }
        }
        return this;
    }

    private static void multiply(double[] values, int at, double[] factors, int first, int count) {
        for (int i = 0; i < count; i++) {
            values[at + i] *= factors[first + i];
        }
    }

    /** Replaces each entry x with f(x). */
    public Tile update(DoubleUnaryOperator f) {
        EntryLoops.map(f, stored(), stored());
        return this;
    }

    /** Replaces each entry x with f(x, y), where y is at the same place in {@code other}. */
    public Tile update(Tile other, DoubleBinaryOperator f) {
        requireSameShape(other);
        EntryLoops.zip(
                f,
                stored(),
                transposed == other.transposed ? other.stored() : other.stored().t(),
                stored());
        return this;
    }

    public Tile add(Tile other) {
        return holdsFloats() ? FloatLoops.add(requireSameShape(other), this) : add(1, other);
    }

    /** Adds a multiple of another tile, with the same bits on every machine. */
    public Tile add(double factor, Tile other) {
        requireSameShape(other);
        int down = transposed == other.transposed ? 1 : other.stride;
        int across = transposed == other.transposed ? other.stride : 1;
        for (int j = 0; j < width; j++) {
            int start = offset + j * stride;
            int otherStart = other.offset + j * across;
            for (int i = 0; i < height; i++) {
                data[start + i] += factor * other.data[otherStart + i * down];
            }
        }
        return this;
    }

    /** Combines all entries into {@code initial}, in storage order. */
    public double fold(double initial, DoubleBinaryOperator f) {
        return EntryLoops.fold(f, initial, stored());
    }

    private Strided stored() {
        return new Strided(data, offset, height, width, 1, stride);
    }

    /** Overwrites what is above the diagonal of a square tile with the mirror image of what is below it. */
    public Tile mirrorLower() {
        for (int j = 1; j < cols(); j++) {
            for (int i = 0; i < j; i++) {
                set(i, j, get(j, i));
            }
        }
        return this;
    }

    private Tile requireSameShape(Tile other) {
        if (rows() != other.rows() || cols() != other.cols()) {
            throw new IllegalArgumentException(this + " does not match " + other);
        }
        return other;
    }

    @Override
    public String toString() {
        return "a " + rows() + " x " + cols() + " tile";
    }
}
