package tessera.dmat.spectral;

import java.util.function.BinaryOperator;
import tessera.comm.Communicator;
import tessera.dmat.view.Replicated;
import tessera.dmat.view.View;

/** The two diagonals of a symmetric tridiagonal or an upper bidiagonal matrix, with the same bits on every rank. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Band(double[] diagonal, double[] offDiagonal) {
    /** The diagonal of a matrix and the one below it. Collective. */
    static Band lower(View a) {
        return new Band(Replicated.diagonal(a), Replicated.diagonal(a.rowsFrom(Math.min(1, a.rows()))));
    }

    int order() {
        return diagonal.length;
    }

    /** The n values that a kernel makes of the two diagonals. Collective. */
    double[] values(Communicator world, BinaryOperator<double[]> kernel) {
        return world.measure("values", 0, () -> computeOnce(world, kernel));
    }

    /** Runs a kernel on one rank, so that all get the same bits. Collective. */
    double[] computeOnce(Communicator world, BinaryOperator<double[]> kernel) {
        return world.decideOnRoot(() -> kernel.apply(diagonal, offDiagonal));
    }
}
