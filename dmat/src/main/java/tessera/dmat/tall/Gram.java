package tessera.dmat.tall;

import tessera.comm.Communicator;
import tessera.comm.Op;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;

/** Accumulates Xᵀ W X from blocks of rows, at n p² operations and one allreduce of p² entries. */
public final class Gram {
    private final Tile lower;
    private double[] roots = {};

    public Gram(int cols) {
        lower = Tile.zeros(cols, cols);
    }

    /** Xᵀ diag(weights) X on every rank, given the weights of this rank's rows. Collective. */
    public static Tile weighted(RowBlocks x, double[] weights) {
        var gram = new Gram(x.cols());
        x.forEachBlock((first, block) -> gram.add(block, weights, first));
        return gram.sum(x.world());
    }

    /** Adds rows of weight 1. */
    public Gram add(Tile block) {
        Kernels.multiplySymmetric(1, block.t(), 1, lower);
        return this;
    }

    /** Adds rows, of which row i has weight {@code weights[first + i]}, of any sign. Overwrites the block. */
    public Gram add(Tile block, double[] weights, int first) {
        roots = roots.length < block.rows() ? new double[block.rows()] : roots;
        double total = 0;
        for (int i = 0; i < block.rows(); i++) {
            roots[i] = Math.sqrt(weights[first + i]);
            total += roots[i];
        }
        if (!Double.isNaN(total)) {
            return add(block.scaleRows(roots, 0));
        }
        Kernels.multiply(1, block.t(), block.copy().scaleRows(weights, first), 1, lower);
        return this;
    }

    /** The symmetric total over all ranks, with the same bits on each. Collective, and ends the accumulation. */
    public Tile sum(Communicator world) {
        world.allreduce(lower.slice(), Op.SUM);
        return lower.mirrorLower();
    }
}
