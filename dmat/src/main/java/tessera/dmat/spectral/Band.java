package tessera.dmat.spectral;

import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import tessera.comm.Communicator;
import tessera.dmat.view.Margins;
import tessera.dmat.view.View;

/** The two diagonals of a symmetric tridiagonal or an upper bidiagonal matrix, with the same bits on every rank. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Band(double[] diagonal, double[] offDiagonal) {
    /** The diagonal of a matrix and the one below it. Collective. */
    static Band lower(View a) {
        return new Band(Margins.diagonal(a), Margins.diagonal(a.rowsFrom(Math.min(1, a.rows()))));
    }

    int order() {
        return diagonal.length;
    }

    /** What a kernel makes of the two diagonals, computed once so that all ranks get the same bits. Collective. */
    double[] values(Communicator world, BinaryOperator<double[]> kernel) {
        Supplier<double[]> onRoot = () -> world.rank() == 0 ? kernel.apply(diagonal, offDiagonal) : new double[order()];
        double[] values = world.measure("condensed values", 0, () -> world.agree(onRoot));
        world.broadcast(values, 0);
        return values;
    }
}
