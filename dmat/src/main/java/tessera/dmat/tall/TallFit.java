package tessera.dmat.tall;

import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;

/**
 * A least squares solution for a tall matrix, with the same bits on every rank but for R.
 *
 * @param kept the columns that are not combinations of earlier ones, in order
 * @param coefficients a row for each of those, and a column for each right-hand side
 * @param r on rank 0, their R factor in its upper triangle
 * @param norms their norms
 * @param condition a norm of diag(norms) R⁻¹
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record TallFit(int[] kept, Tile coefficients, Tile r, double[] norms, double condition) {
    /**
     * Solves with the R of (A B), which every rank holds, and of whose columns the first {@code cols} are A's. Rank 0
     * decides for all, since their BLAS kernels may round differently. Collective.
     */
    public static TallFit of(Communicator world, Tile triangle, int cols) {
        var columns = IndependentColumns.of(triangle, cols);
        int[] kept = world.decideOnRoot(columns::kept);
        double[] x = world.decideOnRoot(() -> columns.coefficients().array());
        return withRootsFactor(
                world, kept, Tile.on(x, kept.length, triangle.cols() - cols), columns.factor(), columns.condition());
    }

    /** Completes a solution that every rank holds with what rank 0's R tells. Collective. */
    static TallFit withRootsFactor(Communicator world, int[] kept, Tile coefficients, Tile r, double condition) {
        double[] norms = world.decideOnRoot(() -> IntStream.range(0, kept.length)
                .mapToDouble(j -> Kernels.norm(r.part(0, j + 1, j, j + 1)))
                .toArray());
        return new TallFit(kept, coefficients, r, norms, world.decideOnRoot(() -> condition));
    }
}
