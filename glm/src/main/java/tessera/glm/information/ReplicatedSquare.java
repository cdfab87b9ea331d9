package tessera.glm.information;

import java.util.Arrays;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.kernel.Triangle;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.IndependentColumns;
import tessera.dmat.tall.Tsqr;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;

/** A small matrix, whole on every rank. What depends on BLAS is taken from rank 0, whose kernels may be its own. */
record ReplicatedSquare(Communicator world, Tile tile) implements Square {
    /** By TSQR. */
    static Square triangle(Design design, BlockFunction weights) {
        var tsqr = new Tsqr(design.cols());
        design.sweep(block -> tsqr.add(Square.weighted(block, weights)));
        return new ReplicatedSquare(design.world(), tsqr.finish(design.world()));
    }

    @Override
    public double[] diagonal() {
        var diagonal = new double[tile.rows()];
        for (int j = 0; j < diagonal.length; j++) {
            diagonal[j] = tile.get(j, j);
        }
        return diagonal;
    }

    /** Only rank 0 factors, since only its factor is ever used. */
    @Override
    public Square cholesky() {
        for (int j = 0; j < tile.cols(); j++) {
            Arrays.fill(tile.array(), tile.index(j + 1, j), tile.index(tile.rows(), j), 0);
        }
        if (world.rank() == 0 && Kernels.cholesky(tile.t()) < tile.cols()) {
            tile.fill(Double.NaN);
        }
        return this;
    }

    @Override
    public Square inverse() {
        Tile inverse = Tile.identity(tile.rows());
        if (world.rank() == 0) {
            Square.forEachInversePanel(
                    tile.rows(),
                    (from, to) -> Kernels.solveTriangular(
                            Triangle.UPPER, tile.part(0, to, 0, to), inverse.part(0, to, from, to)));
        }
        return fromRoot(inverse);
    }

    @Override
    public Square times(double factor) {
        return new ReplicatedSquare(world, tile.copy().scale(factor));
    }

    @Override
    public Square sandwich(Square r) {
        return fromRoot(Kernels.product(
                tile, Kernels.product(((ReplicatedSquare) r).tile, tile).t()));
    }

    @Override
    public Independence independence(double[] lengths) {
        int p = tile.cols();
        int[] kept = world.decideOnRoot(
                () -> IndependentColumns.after(Tile.zeros(0, p), tile, lengths).kept());
        int[] aliased = Square.others(kept, p);
        Tile coefficients = Tile.zeros(kept.length, aliased.length);
        if (world.rank() == 0 && aliased.length > 0) {
            Tile augmented = Tile.zeros(p + aliased.length, p + aliased.length);
            augmented.part(0, p, 0, p).copyFrom(tile);
            for (int a = 0; a < aliased.length; a++) {
                augmented.part(0, p, p + a, p + a + 1).copyFrom(tile.col(aliased[a]));
            }
            coefficients.copyFrom(IndependentColumns.after(Tile.zeros(0, p), augmented, lengths)
                    .coefficients());
        }
        return new Independence(
                kept,
                fromRoot(coefficients).entries(),
                IntStream.range(0, aliased.length).toArray());
    }

    @Override
    public CoefficientMatrix entries() {
        return CoefficientMatrix.replicated(tile);
    }

    private ReplicatedSquare fromRoot(Tile result) {
        world.broadcast(result.slice(), 0);
        return new ReplicatedSquare(world, result);
    }
}
