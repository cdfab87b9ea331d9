package tessera.dmat.view;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tessera.comm.Op;
import tessera.comm.Request;
import tessera.dmat.local.Tile;
import tessera.grid.Axis;
import tessera.grid.Layout;
import tessera.grid.Redistribution;
import tessera.grid.Team;

/**
 * Moves thin panels between ranks, into memory that it reuses: what it returns is valid until {@link #recycle}. An
 * algorithm recycles once a step, and so allocates only in its first. All movements are collective.
 */
public final class Mover {
    private final Redistribution redistribution = new Redistribution();
    private final List<double[]> buffers = new ArrayList<>();
    private int inUse;

    /** Takes back the memory of everything returned so far. */
    public void recycle() {
        inUse = 0;
    }

    /** A contiguous tile with arbitrary contents. */
    public Tile scratch(int rows, int cols) {
        int capacity = Math.toIntExact(Tile.capacity(rows, cols));
        if (inUse == buffers.size()) {
            buffers.add(new double[capacity]);
        } else if (buffers.get(inUse).length < capacity) {
            buffers.set(inUse, new double[capacity]);
        }
        return Tile.on(buffers.get(inUse++), rows, cols);
    }

    /** A contiguous panel with arbitrary contents. */
    public View scratch(Axis rows, Axis cols) {
        return new View(new Layout(rows, cols), scratch(rows.localLength(), cols.localLength()));
    }

    /** Gives every rank all columns of the rows that it holds. The result may be {@code panel} itself. */
    public View spreadAcross(View panel) {
        return fetch(panel, panel.rowAxis(), panel.colAxis().whole());
    }

    /** Gives every rank all rows of the columns that it holds. The result may be {@code panel} itself. */
    public View spreadDown(View panel) {
        return spreadAcross(panel.t()).t();
    }

    /** The panel, dealt out along other axes. The result may be {@code panel} itself. */
    public View fetch(View panel, Axis rows, Axis cols) {
        return panel.layout().matches(new Layout(rows, cols)) ? panel : copy(panel, rows, cols);
    }

    /** Like {@link #fetch}, but always a copy, which the caller may overwrite. */
    public View copy(View panel, Axis rows, Axis cols) {
        if (panel.local().isTransposed()) {
            return copy(panel.t(), cols, rows).t();
        }
        View target = scratch(rows, cols);
        if (isBroadcastAcross(panel, target)) {
            panel.across()
                    .broadcast(
                            filledOnOwner(target, panel).slice(),
                            panel.colAxis().owner(0));
        } else if (isBroadcastAcross(panel.t(), target.t())) {
            panel.down()
                    .broadcast(
                            filledOnOwner(target.t(), panel.t()).slice(),
                            panel.rowAxis().owner(0));
        } else {
            store(panel, target);
        }
        return target;
    }

    /** Overwrites {@code target} with {@code panel}, whatever their layouts. */
    public void store(View panel, View target) {
        target.copyFrom(panel, redistribution);
    }

    /** Starts {@link #spreadAcross} of a copy of a panel whose columns have one owner; the supplier waits for it. */
    public Supplier<View> startSpreadAcross(View panel) {
        View target = scratch(panel.rowAxis(), panel.colAxis().whole());
        Request request = panel.across()
                .startBroadcast(
                        filledOnOwner(target, panel).slice(), panel.colAxis().owner(0));
        return () -> {
            request.await();
            return target;
        };
    }

    /**
     * Adds to {@code target} the sum of all copies of {@code partial}, a {@link #scratch} panel with whole columns, and
     * leaves {@code partial} overwritten.
     */
    public void addSum(View partial, View target) {
        Team copies = partial.layout().copies();
        Axis shares = Axis.balanced(copies, partial.cols());
        Tile tile = partial.local();
        int[] counts = new int[copies.size()];
        int first = 0;
        for (int member = 0; member < counts.length; member++) {
            int cols = (int) shares.countBelow(member, shares.length());
            counts[member] = cols * tile.rows();
            first += member < copies.member() ? cols : 0;
        }
        copies.comm().reduceScatter(tile.slice(), counts, Op.SUM);
        var sum = new View(new Layout(partial.rowAxis(), shares), tile.cols(first, first + shares.localLength()));
        target.local().add(fetch(sum, target.rowAxis(), target.colAxis()).local());
    }

    private static boolean isBroadcastAcross(View panel, View target) {
        return target.colAxis().isWhole()
                && panel.colAxis().hasOneOwner()
                && panel.rowAxis().matches(target.rowAxis());
    }

    private static Tile filledOnOwner(View target, View panel) {
        return panel.colAxis().isLocal(0) ? target.local().copyFrom(panel.local()) : target.local();
    }
}
