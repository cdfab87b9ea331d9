package tessera.glm.design;

import java.util.Arrays;
import java.util.BitSet;
import tessera.comm.Communicator;
import tessera.table.Pieces;
import tessera.table.Spool;
import tessera.table.Table;

/**
 * Keeps what a model frame computes for each row, so that the fit can read any range of it. That is in memory for a whole table
 * and otherwise in a scratch file. A column that already lies in order on disk is read from there. Its methods are collective.
 */
final class RowStore {
    private final Communicator world;
    private final Spool spool;

    RowStore(Table table) {
        world = table.communicator();
        spool = new Spool(table.ranges());
    }

    /** The same values, in a form that {@link RowValues#of(Pieces)} takes. */
    Pieces<double[]> keep(Pieces<double[]> values) {
        return values.isWhole() ? values : world.agree(() -> spool.keepNumbers(values));
    }

    /** The same with 0 in some rows. */
    Pieces<double[]> keep(Pieces<double[]> values, BitSet zeros) {
        Pieces<double[]> kept = keep(values);
        return zeros.isEmpty() ? kept : kept.read(RowValues.of(kept).zeroIn(zeros));
    }

    RowCodes codes(Pieces<int[]> codes) {
        if (codes.isWhole()) {
            return RowCodes.of(codes.get(0));
        }
        RowValues kept = RowValues.of(keep(asNumbers(codes)));
        return (first, count, into, at) -> {
            double[] values = kept.toArray(first, count);
            for (int i = 0; i < count; i++) {
                into[at + i] = (int) values[i];
            }
        };
    }

    static Pieces<double[]> asNumbers(Pieces<int[]> codes) {
        return codes.map(piece -> Arrays.stream(piece).asDoubleStream().toArray());
    }
}
