import tessera.comm.Spmd;
import tessera.dmat.DdMatrix;
import tessera.grid.Grid;

/** Finds the three factors behind twenty noisy variables: {@code ./tessera run examples/PrincipalComponents.java [ROWS]}. */
class PrincipalComponents {
    void main(String[] args) {
        Spmd.run(args, (world, arguments) -> {
            long n = arguments.length > 0 ? Long.parseLong(arguments[0]) : 10_000;
            var grid = Grid.of(world);
            var mixing = DdMatrix.normal(grid, 3, 20, 1);

            var pca = observe(mixing, n, 2).pca(false, 3);
            double[] shares = pca.varianceShares();
            for (int j = 0; j < 4; j++) {
                world.println("PC%d holds %.2f%% of the variance".formatted(j + 1, 100 * shares[j]));
            }

            // Three scores are enough to rebuild a row that the analysis has not seen, up to its noise.
            var fresh = observe(mixing, 1000, 4);
            var center = DdMatrix.of(grid, 1, 20, (i, j) -> pca.center()[(int) j]);
            var rebuilt = pca.project(fresh).tcrossprod(pca.loadings()).plus(center);
            world.println("new rows are rebuilt to within %.3f"
                    .formatted(rebuilt.minus(fresh).normF() / Math.sqrt(1000 * 20)));
        });
    }

    /** Rows of mixed factors, with noise of 0.1, around a mean of a million. */
    DdMatrix observe(DdMatrix mixing, long rows, long seed) {
        var noise = DdMatrix.normal(mixing.grid(), rows, 20, seed + 1).scale(0.1);
        return DdMatrix.normal(mixing.grid(), rows, 3, seed)
                .mult(mixing)
                .plus(noise)
                .plus(1e6);
    }
}
