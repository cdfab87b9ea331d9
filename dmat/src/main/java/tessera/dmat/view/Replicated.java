package tessera.dmat.view;

import java.util.Arrays;
import tessera.comm.Op;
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
        square.down().allreduce(mine.array(), Op.SUM);
        return gather(square.colAxis(), mine.array());
    }

    /** The whole of a vector, from this rank's part of it on an axis. */
    public static double[] gather(Axis axis, double[] mine) {
        return new View(Layouts.wholeRows(axis, 1), Tile.column(mine)).gather().array();
    }

    /** The total for each row of A, from this rank's shares of those of its rows, which it overwrites. */
    public static double[] sumOfRowShares(View a, double[] shares) {
        a.across().allreduce(shares, Op.SUM);
        return gather(a.rowAxis(), shares);
    }

    /** This rank's part, on an axis, of a whole vector. Not collective. */
    public static double[] localPart(Axis axis, double[] whole) {
        double[] mine = new double[axis.localLength()];
        Arrays.setAll(mine, local -> whole[(int) axis.global(local)]);
        return mine;
    }
}
