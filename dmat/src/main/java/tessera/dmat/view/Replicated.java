package tessera.dmat.view;

import java.util.Arrays;
import tessera.comm.Op;
import tessera.comm.Slice;
import tessera.dmat.local.Tile;
import tessera.grid.Axis;

/** One value for each column of a matrix without copies, as an array on every rank. All methods are collective. */
public final class Replicated {
    private Replicated() {}

    public static double[] diagonal(View a) {
        View square = a.part(0, Math.min(a.rows(), a.cols()), 0, Math.min(a.rows(), a.cols()));
        // Adding -0.0 changes no number, not even the sign of a zero.
        Tile mine = Tile.zeros(square.local().cols(), 1).fill(-0.0);
        for (View.DiagonalRun run : square.diagonalRuns()) {
            mine.rows(run.firstCol(), run.firstCol() + run.entries().rows()).copyFrom(run.entries());
        }
        reduce(square.rowAxis(), mine.slice(), Op.SUM);
        return gather(square.colAxis(), mine.array());
    }

    /** The whole of a vector, from this rank's part of it on an axis. */
    public static double[] gather(Axis axis, double[] mine) {
        if (axis.hasOneOwner()) {
            double[] whole = Arrays.copyOf(mine, Math.toIntExact(axis.length()));
            axis.team().comm().broadcast(Slice.of(whole), axis.owner(0));
            return whole;
        }
        return new View(Layouts.wholeRows(axis, 1), Tile.column(mine)).gather().array();
    }

    /** An allreduce of what the ranks made of their parts of an axis. One that has all of it need not wait for the rest. */
    public static void reduce(Axis axis, Slice shares, Op op) {
        if (axis.isWhole() || !axis.hasOneOwner()) {
            axis.team().comm().allreduce(shares, op);
        } else {
            axis.team().comm().broadcast(shares, axis.owner(0));
        }
    }

    /** Whether a test holds for every rank's part of a matrix. */
    public static boolean all(View a, boolean mine) {
        int owner = a.soleOwner();
        return owner < 0 ? a.world().all(mine) : a.world().broadcast(mine ? 1 : 0, owner) == 1;
    }

    /** The total for each row of A, from this rank's shares of those of its rows, which it overwrites. */
    public static double[] sumOfRowShares(View a, double[] shares) {
        reduce(a.colAxis(), Slice.of(shares), Op.SUM);
        return gather(a.rowAxis(), shares);
    }

    /** This rank's part, on an axis, of a whole vector. Not collective. */
    public static double[] localPart(Axis axis, double[] whole) {
        double[] mine = new double[axis.localLength()];
        Arrays.setAll(mine, local -> whole[(int) axis.global(local)]);
        return mine;
    }
}
