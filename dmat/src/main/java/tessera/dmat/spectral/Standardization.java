package tessera.dmat.spectral;

import tessera.dmat.entry.Norms;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.product.Summa;
import tessera.dmat.reduce.Moments;
import tessera.dmat.reduce.SampleSet;
import tessera.dmat.tall.TallRows;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * The centring, and perhaps scaling, of some data's columns, which can be applied to other rows too. Tall data is
 * standardized a block at a time, and so never copied. All methods are collective.
 */
public final class Standardization {
    private final Grid grid;
    private final Axis columns;
    private final Moments moments;
    private final boolean scaled;

    /** For data in the {@link #layout}. */
    public Standardization(Grid grid, View data, boolean scaled) {
        this.grid = grid;
        this.columns = data.colAxis();
        this.moments = Moments.aboutMeans(SampleSet.ofColumns(data));
        this.scaled = scaled;
    }

    /** Tall data is distributed by whole rows, and any other stays as it is. */
    public static Layout layout(Grid grid, View data) {
        return grid.isTall(data.rows(), data.cols()) ? TallRows.layout(grid, data) : data.layout();
    }

    /** Each column's mean, on every rank. */
    public double[] means() {
        Tile zeros = Tile.zeros(1, columns.localLength());
        moments.centre(zeros);
        return Replicated.gather(columns, zeros.update(x -> 0 - x).toArray());
    }

    /** Each column's standard deviation, on every rank. */
    public double[] standardDeviations() {
        return Replicated.gather(columns, moments.standardDeviations());
    }

    /** A matrix with the singular values and right singular vectors of the standardized X: that itself, or its R. */
    public View condense(View x) {
        View condensed = isTall(x)
                ? TallRows.of(grid, x).triangle(this::apply).copy(grid.layout(x.cols(), x.cols()))
                : standardized(x);
        return Norms.requireNoOverflow(condensed);
    }

    /** The standardized X times B. */
    public View multiply(View x, View b) {
        if (!isTall(x)) {
            return Summa.product(standardized(x), b, grid.layout(x.rows(), b.cols()));
        }
        TallRows tall = TallRows.of(grid, x);
        Tile small = b.gather();
        View product = View.zeros(new Layout(tall.rows().rowAxis(), b.colAxis().whole()));
        tall.blocks().forEachBlock((first, block) -> {
            apply(block);
            Kernels.multiply(1, block, small, 0, product.local().rows(first, first + block.rows()));
        });
        return product;
    }

    private boolean isTall(View x) {
        return columns.isWhole() && grid.isTall(x.rows(), x.cols());
    }

    /** A copy, whose columns are where their moments are. */
    private View standardized(View x) {
        View copy = x.copy(new Layout(Axis.balanced(columns.team().across(), x.rows()), columns));
        apply(copy.local());
        return copy;
    }

    private void apply(Tile rows) {
        if (scaled) {
            moments.standardize(rows);
        } else {
            moments.centre(rows);
        }
    }
}
