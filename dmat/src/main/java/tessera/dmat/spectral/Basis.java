package tessera.dmat.spectral;

import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.SpectralKernels;
import tessera.dmat.local.Tile;
import tessera.dmat.view.Mover;
import tessera.dmat.view.PanelRange;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;
import tessera.grid.Axis;
import tessera.grid.Grid;
import tessera.grid.Layout;

/**
 * The orthogonal matrix that divide and conquer builds up, or a block on its diagonal. Whole rows are distributed
 * cyclically over all ranks. Every step combines columns, with coefficients that each rank can make for itself, so no
 * entries ever move and all ranks share every product evenly, whatever deflates.
 */
final class Basis {
    /** Writes the coefficients of a new column, or any multiple of them. */
    interface Coefficients {
        void write(int column, double[] into);
    }

    private static final int LARGEST_BLOCK = 16;
    private static final int WIDEST_PANEL = 256;

    private final View vectors;
    private final View spare;
    private final Mover move;

    /** A panel of coefficients this wide is at most half of a rank's share of the whole basis. */
    private final int panelWidth;

    private Basis(View vectors, View spare, Mover move, int panelWidth) {
        this.vectors = vectors;
        this.spare = spare;
        this.move = move;
        this.panelWidth = panelWidth;
    }

    /** Collective. */
    static Basis identity(Grid grid, int order) {
        int share = order / grid.world().size();
        // For one small block, waiting for other ranks in each merge would take longer than their share of the work.
        boolean small = order <= Math.min(grid.blockSize(), OneBlockSpectra.LARGEST);
        int block = small ? Math.max(1, order) : Math.clamp(share / 16, 1, LARGEST_BLOCK);
        Axis rows = Axis.blockCyclic(grid.everyone(), order, block);
        var layout = new Layout(rows, rows.whole());
        int panelWidth = Math.clamp(share / 2, 4, WIDEST_PANEL);
        return new Basis(View.zeros(layout).fillDiagonal(1), View.zeros(layout), new Mover(), panelWidth);
    }

    /** Another identity of this order, which shares this one's working memory. Collective. */
    Basis twin() {
        return new Basis(View.zeros(vectors.layout()).fillDiagonal(1), spare, move, panelWidth);
    }

    View vectors() {
        return vectors;
    }

    /** The diagonal block from {@code from} (inclusive) to {@code to} (exclusive). */
    Basis block(int from, int to) {
        return new Basis(vectors.part(from, to, from, to), spare.part(from, to, from, to), move, panelWidth);
    }

    /** On every rank, α times the row before {@code split} plus β times the row at it, if there is one. Collective. */
    double[] rowsBeside(int split, double alpha, double beta) {
        double[] sum = new double[(int) vectors.cols()];
        Tile pair = Tile.column(sum).t();
        copyRow(split - 1, 0, pair.cols(0, split), alpha);
        if (split < sum.length) {
            copyRow(split, split, pair.cols(split, sum.length), beta);
        }
        Replicated.reduce(vectors.rowAxis(), Slice.of(sum), Op.SUM);
        return sum;
    }

    private void copyRow(int row, int firstColumn, Tile into, double factor) {
        if (vectors.rowAxis().isLocal(row)) {
            Tile entries = vectors.local().row(vectors.rowAxis().local(row));
            into.copyFrom(entries.cols(firstColumn, firstColumn + into.cols())).scale(factor);
        }
    }

    /** (xᵢ, xⱼ) ← (c xᵢ + s xⱼ, c xⱼ − s xᵢ) for two columns. */
    void rotate(int i, int j, double c, double s) {
        SpectralKernels.rotate(vectors.local().col(i), vectors.local().col(j), c, s);
    }

    /** Makes column j what column {@code sources[j]} was. */
    void permute(int[] sources) {
        vectors.local().cols(0, sources.length).copyFrom(gathered(sources));
    }

    /**
     * Replaces the first columns with combinations, of unit length, of the plan's kept columns, and puts the deflated
     * ones after them. The zero blocks above and below the split cost no arithmetic.
     */
    void combine(Merge.Plan plan, Coefficients coefficients) {
        Tile old = gathered(plan.sources());
        Tile fresh = vectors.local().cols(0, old.cols());
        int kept = plan.places().length;
        fresh.cols(kept, old.cols()).copyFrom(old.cols(kept, old.cols()));
        if (fresh.isEmpty()) {
            return;
        }
        int split = vectors.rowAxis().local(plan.split());
        Tile upper = old.part(0, split, 0, plan.upperEnd());
        Tile lower = old.part(split, old.rows(), plan.lowerStart(), kept);
        for (PanelRange step : PanelRange.over(kept, panelWidth)) {
            Tile panel = panel(step, plan.places(), coefficients);
            Tile target = fresh.cols((int) step.from(), (int) step.to());
            Kernels.multiply(1, upper, panel.rows(0, plan.upperEnd()), 0, target.rows(0, split));
            Kernels.multiply(1, lower, panel.rows(plan.lowerStart(), kept), 0, target.rows(split, old.rows()));
        }
    }

    /** The normalized coefficients of some new columns, with coefficient i in row {@code places[i]}. */
    private Tile panel(PanelRange step, int[] places, Coefficients coefficients) {
        move.recycle();
        Tile panel = move.scratch(places.length, step.width());
        Tile column = move.scratch(places.length, 1);
        double[] entries = column.array();
        for (int j = 0; j < step.width(); j++) {
            coefficients.write((int) step.from() + j, entries);
            double scale = 1 / Kernels.norm(column);
            int top = panel.index(0, j);
            for (int i = 0; i < places.length; i++) {
                panel.array()[top + places[i]] = scale * entries[i];
            }
        }
        return panel;
    }

    private Tile gathered(int[] sources) {
        for (int j = 0; j < sources.length; j++) {
            spare.local().col(j).copyFrom(vectors.local().col(sources[j]));
        }
        return spare.local().cols(0, sources.length);
    }
}
