package tessera.dmat.index;

import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Layouts;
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

        private Targets(int[] locals, long[] sources) {
            this.locals = locals;
            this.sources = sources;
        }

        /** Every index, from the same one. */
        public static Targets all(Axis axis) {
            return new Targets(IntStream.range(0, axis.localLength()).toArray(), axis.globals());
        }

        /** Index {@code indices[k]} from k. Of repeats the last counts, as in R. */
        public static Targets of(Axis axis, long[] indices) {
            int[] last = new int[axis.localLength()];
            Arrays.fill(last, -1);
            for (int k = 0; k < indices.length; k++) {
                if (axis.isLocal(indices[k])) {
                    last[axis.local(indices[k])] = k;
                }
            }
            int[] locals =
                    IntStream.range(0, last.length).filter(i -> last[i] >= 0).toArray();
            return new Targets(
                    locals, Arrays.stream(locals).mapToLong(i -> last[i]).toArray());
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
        if (source.colAxis().matches(target.colAxis())) {
            return fetchRows(source, rows, target);
        }
        if (source.rows() < target.rows()) {
            return fetchRows(source.in(withColumnsOf(target, source.rows())), rows, target);
        }
        return target.copyFrom(fetchRows(source, rows, View.zeros(withColumnsOf(source, target.rows()))));
    }

    /** Fills each entry (i, j) of {@code target} with the source's entry at the column-major index {@code place(i, j)}. */
    public static View entries(View source, LongBinaryOperator place, View target) {
        long[] rows = target.rowAxis().globals();
        long[] cols = target.colAxis().globals();
        Tile local = target.local();
        IndexedGather.ofEntries(source)
                .fetch(
                        rows.length * cols.length,
                        k -> place.applyAsLong(rows[k % rows.length], cols[k / rows.length]),
                        (k, _, value) -> local.set(k % rows.length, k / rows.length, value));
        return target;
    }

    /** Overwrites the crossings of some rows and columns with another matrix's entries. */
    public static void put(View values, Targets rows, Targets cols, View target) {
        int height = rows.locals.length;
        Tile local = target.local();
        IndexedGather.ofEntries(values)
                .fetch(
                        height * cols.locals.length,
                        k -> rows.sources[k % height] + cols.sources[k / height] * values.rows(),
                        (k, _, value) -> local.set(rows.locals[k % height], cols.locals[k / height], value));
    }

    /** Overwrites the crossings with one value. Not collective. */
    public static void put(double value, Targets rows, Targets cols, View target) {
        for (int j : cols.locals) {
            for (int i : rows.locals) {
                target.local().set(i, j, value);
            }
        }
    }

    private static View fetchRows(View source, IndexList rows, View target) {
        long[] wanted = rows.partOn(target.rowAxis());
        Tile local = target.local();
        if (source.rowAxis().isWhole() && source.local().isTransposed()) {
            for (int k = 0; k < wanted.length; k++) {
                local.row(k).copyFrom(source.local().row((int) wanted[k]));
            }
        } else {
            IndexedGather.ofRows(source).fetch(wanted.length, k -> wanted[k], local::set);
        }
        return target;
    }

    private static Layout withColumnsOf(View like, long rows) {
        return new Layout(Axis.balanced(like.rowAxis().team(), rows), like.colAxis());
    }
}
