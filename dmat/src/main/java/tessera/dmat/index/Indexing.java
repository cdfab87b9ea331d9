package tessera.dmat.index;

import java.util.Arrays;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
import tessera.dmat.view.Strides;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/** Reads and writes a matrix through lists of indices. All methods are collective. */
public final class Indexing {
    /** Some of this rank's indices on an axis, and for each the index of another matrix that supplies it. */
    public static final class Targets {
        private final int[] locals;
        private final long[] sources;

        /** Index {@code indices[k]} from k. Of repeats the last counts, as in R. */
        public Targets(Axis axis, long[] indices) {
            int[] supplier = new int[axis.localLength()];
            Arrays.fill(supplier, -1);
            int count = 0;
            for (int k = 0; k < indices.length; k++) {
                if (axis.isWhole() || axis.isLocal(indices[k])) {
                    int local = axis.isWhole() ? (int) indices[k] : axis.local(indices[k]);
                    count += supplier[local] < 0 ? 1 : 0;
                    supplier[local] = k;
                }
            }
            locals = new int[count];
            sources = new long[count];
            for (int local = 0, next = 0; next < count; local++) {
                locals[next] = local;
                sources[next] = supplier[local];
                next += supplier[local] < 0 ? 0 : 1;
            }
        }
    }

    private Indexing() {}

    /** A new matrix of the listed rows. */
    public static View rows(Grid grid, View a, IndexList rows) {
        return rows(a, rows, View.zeros(Layouts.alignedWith(grid, a, rows.length(), a.cols())));
    }

    /** A new matrix of the listed columns. */
    public static View cols(Grid grid, View a, IndexList cols) {
        View result = View.zeros(Layouts.alignedWith(grid, a, a.rows(), cols.length()));
        rows(a.t(), cols, result.t());
        return result;
    }

    /**
     * Fills {@code target} with the listed rows of {@code source}. Rows travel between ranks that have the same
     * columns, so if the two distribute their columns differently, the smaller is redistributed.
     */
    private static View rows(View source, IndexList rows, View target) {
        if (source.colAxis().matches(target.colAxis()) || source.rows() < target.rows()) {
            rowsOf(withColumnsOf(target, source)).fetch(rows.partOn(target.rowAxis()), target.local());
            return target;
        }
        return target.copyFrom(rows(source, rows, zerosWithColumnsOf(source, target.rows())));
    }

    /**
     * The crossings of some rows and columns. Ranks that share rows of A must ask for the same rows, and those that share
     * columns for the same columns.
     */
    public static Tile crossings(View a, long[] rows, long[] cols) {
        Tile columns = Tile.zeros(a.local().rows(), cols.length);
        rowsOf(a.t()).fetch(cols, columns.t());
        return new IndexedGather(a.rowAxis(), columns).fetch(rows, Tile.zeros(rows.length, cols.length));
    }

    /** Overwrites some rows with those of another matrix. For columns, pass the transposes. */
    public static void put(View values, Targets rows, View target) {
        rowsOf(withColumnsOf(target, values)).fetch(rows.sources, rows.locals, target.local());
    }

    /** Overwrites the crossings of some rows and columns with another matrix's entries. */
    public static void put(View values, Targets rows, Targets cols, View target) {
        boolean sameTeams = values.rowAxis().team().equals(target.rowAxis().team());
        View source = sameTeams
                ? values
                : values.copy(new Layout(
                        Axis.balanced(target.rowAxis().team(), values.rows()),
                        Axis.balanced(target.colAxis().team(), values.cols())));
        Tile mine = crossings(source, rows.sources, cols.sources);
        int[] all = IndexedGather.firstIndices(mine.rows());
        for (int j = 0; j < mine.cols(); j++) {
            Strides.forCopying(mine.col(j))
                    .copyRows(all, Strides.forCopying(target.local().col(cols.locals[j])), rows.locals, 1);
        }
    }

    /** Overwrites some rows with one value. Not collective. */
    public static void put(double value, Targets rows, View target) {
        put(value, rows.locals, target.local());
    }

    /** Overwrites the crossings with one value. Not collective. */
    public static void put(double value, Targets rows, Targets cols, View target) {
        for (int j : cols.locals) {
            put(value, rows.locals, target.local().col(j));
        }
    }

    private static void put(double value, int[] rows, Tile target) {
        double[] entries = target.array();
        if (target.isTransposed()) {
            for (int i : rows) {
                Arrays.fill(entries, target.index(i, 0), target.index(i, target.cols()), value);
            }
            return;
        }
        for (int j = 0; j < target.cols(); j++) {
            int top = target.index(0, j);
            for (int i : rows) {
                entries[top + i] = value;
            }
        }
    }

    private static IndexedGather rowsOf(View a) {
        return new IndexedGather(a.rowAxis(), a.local());
    }

    /** A, or a copy of it, with its columns distributed as another matrix's are. */
    private static View withColumnsOf(View like, View a) {
        return a.colAxis().matches(like.colAxis())
                ? a
                : zerosWithColumnsOf(like, a.rows()).copyFrom(a);
    }

    /** Stored in the same direction, so that no copy has to transpose. */
    private static View zerosWithColumnsOf(View like, long rows) {
        var layout = new Layout(Axis.balanced(like.rowAxis().team(), rows), like.colAxis());
        return like.local().isTransposed() ? View.zeros(layout.t()).t() : View.zeros(layout);
    }
}
