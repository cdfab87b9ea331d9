package tessera.dmat.view;

import java.util.ArrayList;
import java.util.List;
import tessera.comm.Communicator;
import tessera.comm.Slice;
import tessera.dmat.EntryFunction;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.loop.EntryLoops;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.redistribution.LocalArray;
import tessera.grid.redistribution.Redistribution;

/**
 * A distributed matrix, or a rectangle of one: a layout, and this rank's entries in it. Indices are global. Parts and
 * transposes share their entries with the whole and cost nothing; only methods marked collective communicate.
 */
public record View(Layout layout, Tile local) {
    /** A new matrix. Collective: if it is too large, all ranks throw. */
    public static View zeros(Layout layout) {
        return zeros(layout, Slice.Type.DOUBLE);
    }

    /** A new matrix of doubles or floats. Its copies and panels are of the same type. Collective. */
    public static View zeros(Layout layout, Slice.Type type) {
        return new View(layout, Allocation.zeros(layout, type));
    }

    /** A tile that every rank of {@code like}'s grid holds. */
    public static View replicated(Tile tile, View like) {
        var alone = like.rowAxis().team().alone();
        return new View(new Layout(Axis.balanced(alone, tile.rows()), Axis.balanced(alone, tile.cols())), tile);
    }

    public Axis rowAxis() {
        return layout.rows();
    }

    public Axis colAxis() {
        return layout.cols();
    }

    public long rows() {
        return rowAxis().length();
    }

    public long cols() {
        return colAxis().length();
    }

    public boolean isEmpty() {
        return rows() == 0 || cols() == 0;
    }

    /** The one rank that holds all the entries, as of a small matrix; −1 if there is none. */
    public int soleOwner() {
        boolean together = rowAxis().hasOneOwner()
                && colAxis().hasOneOwner()
                && layout.copies().size() == 1;
        return together ? layout.owner(0, 0) : -1;
    }

    /** Whether one rank holds all of this and of another view, and so can work on them without messages. */
    public boolean hasSoleOwnerOf(View other) {
        int owner = soleOwner();
        return owner >= 0 && owner == other.soleOwner();
    }

    public Communicator world() {
        return rowAxis().team().world();
    }

    /** The ranks that share this rank's columns, and between them hold all rows. */
    public Communicator down() {
        return rowAxis().team().comm();
    }

    /** The ranks that share this rank's rows, and between them hold all columns. */
    public Communicator across() {
        return colAxis().team().comm();
    }

    /** The transpose. */
    public View t() {
        return new View(layout.t(), local.t());
    }

    /** Rows {@code from} (inclusive) to {@code to} (exclusive). */
    public View rows(long from, long to) {
        Axis axis = rowAxis();
        return new View(new Layout(axis.slice(from, to), colAxis()), local.rows(axis.local(from), axis.local(to)));
    }

    /** Columns {@code from} (inclusive) to {@code to} (exclusive). */
    public View cols(long from, long to) {
        Axis axis = colAxis();
        return new View(new Layout(rowAxis(), axis.slice(from, to)), local.cols(axis.local(from), axis.local(to)));
    }

    public View rowsFrom(long from) {
        return rows(from, rows());
    }

    public View colsFrom(long from) {
        return cols(from, cols());
    }

    public View part(long rowFrom, long rowTo, long colFrom, long colTo) {
        return rows(rowFrom, rowTo).cols(colFrom, colTo);
    }

    /** One entry, on every rank. Collective. */
    public double get(long i, long j) {
        int owner = layout.owner(i, j);
        double value = owner == world().rank()
                ? local.get(rowAxis().local(i), colAxis().local(j))
                : 0;
        return world().broadcast(value, owner);
    }

    /** Sets one entry, on the ranks that hold it. */
    public void set(long i, long j, double value) {
        if (rowAxis().isLocal(i) && colAxis().isLocal(j)) {
            local.set(rowAxis().local(i), colAxis().local(j), value);
        }
    }

    public View fill(EntryFunction entries) {
        EntryLoops.fill(entries, rowAxis().globals(), colAxis().globals(), Strides.forEntries(local));
        return this;
    }

    /** Neighbouring entries of the diagonal, as a column, and the local column of the matrix that has the first. */
    public record DiagonalRun(int firstCol, Tile entries) {}

    /** The parts of the diagonal that this rank holds. */
    public List<DiagonalRun> diagonalRuns() {
        List<DiagonalRun> runs = new ArrayList<>();
        for (int j = 0, length; j < local.cols() && colAxis().global(j) < rows(); j += length) {
            long index = colAxis().global(j);
            length = (int) (Math.min(colAxis().blockEnd(index), rowAxis().blockEnd(index)) - index);
            if (rowAxis().isLocal(index)) {
                int i = rowAxis().local(index);
                runs.add(new DiagonalRun(
                        j, local.part(i, i + length, j, j + length).diagonal()));
            }
        }
        return runs;
    }

    public View fillDiagonal(double value) {
        for (DiagonalRun run : diagonalRuns()) {
            run.entries().fill(value);
        }
        return this;
    }

    /** Zeroes what lies outside a triangle, and writes the ones of a unit triangle. */
    public View keep(Triangle triangle) {
        for (int j = 0; j < local.cols(); j++) {
            long index = colAxis().global(j);
            int from = triangle.isLower() ? 0 : rowAxis().local(Math.min(rows(), index + 1));
            int to = triangle.isLower() ? rowAxis().local(Math.min(rows(), index)) : local.rows();
            local.part(from, to, j, j + 1).fill(0);
        }
        return triangle.isUnit() ? fillDiagonal(1) : this;
    }

    /** Whether all is 0 above the diagonal. The search ends at the first column where it is not. Collective. */
    public boolean isLowerTriangular() {
        boolean zero = true;
        for (int j = 0; j < local.cols() && zero; j++) {
            int above = rowAxis().local(Math.min(rows(), colAxis().global(j)));
            zero = Kernels.absoluteSum(local.part(0, above, j, j + 1)) == 0;
        }
        return Replicated.all(this, zero);
    }

    /** Overwrites this view with one of the same shape in any layout. Collective. */
    public View copyFrom(View source) {
        return copyFrom(source, new Redistribution());
    }

    View copyFrom(View source, Redistribution redistribution) {
        if (layout.matches(source.layout)) {
            local.copyFrom(source.local);
        } else if (hasSoleOwnerOf(source) && world().equals(source.world())) {
            if (!local.isEmpty()) {
                local.copyFrom(source.local);
            }
        } else if (source.local.isTransposed()) {
            redistribution.copy(source.t().asLocalArray(), t().asLocalArray());
        } else {
            redistribution.copy(source.asLocalArray(), asLocalArray());
        }
        return this;
    }

    /** A copy in the same layout. Collective. */
    public View copy() {
        return copy(layout);
    }

    /** A copy in another layout. Collective. */
    public View copy(Layout target) {
        View copy = zeros(target, local.type());
        return layout.matches(target)
                ? copy.copyFrom(this)
                : world().measure("redistribute", 0, () -> copy.copyFrom(this));
    }

    /** A copy of what is on and below the diagonal, with zeros above it. Collective. */
    public View copyLower(Layout target) {
        if (!layout.matches(target)) {
            return copy(target).keep(Triangle.LOWER);
        }
        View copy = zeros(target);
        for (int j = 0; j < local.cols(); j++) {
            int top = rowAxis().local(Math.min(rows(), colAxis().global(j)));
            copy.local.part(top, local.rows(), j, j + 1).copyFrom(local.part(top, local.rows(), j, j + 1));
        }
        return copy;
    }

    /** The same entries in another layout, for reading: a copy only if the layouts differ. Collective. */
    public View in(Layout target) {
        return layout.matches(target) ? this : copy(target);
    }

    /** A copy of all entries on every rank. Collective. */
    public Tile gather() {
        return copy(new Layout(rowAxis().whole(), colAxis().whole())).local;
    }

    /**
     * This rank's entries in another layout, column by column, in an array with no spare room at its end. If the view is
     * transposed, the senders transpose, and so share that work. Collective.
     */
    public double[] toArray(Layout target) {
        double[] entries = Allocation.doubles(target);
        int height = target.rows().localLength();
        new Redistribution().copy(asLocalArray(), new LocalArray(target, Slice.of(entries), 0, 1, height));
        return entries;
    }

    private LocalArray asLocalArray() {
        int first = local.index(0, 0);
        return new LocalArray(layout, local.storage(), first, local.index(1, 0) - first, local.index(0, 1) - first);
    }
}
