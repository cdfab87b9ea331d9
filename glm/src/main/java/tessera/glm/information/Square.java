package tessera.glm.information;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import tessera.dmat.local.Tile;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.DesignBlock;

/**
 * A matrix with a row and a column for each column of a design, in the form that the design's width calls for. It is a
 * crossproduct, of which one triangle may be left out, or an upper triangle R. All methods are collective, and give every rank the same bits.
 */
sealed interface Square permits ReplicatedSquare, DistributedSquare {
    /**
     * The columns of a design that are no combinations of earlier ones, and the coefficients of the others on them.
     *
     * @param solved a row for each kept column
     * @param places for each other column, where its coefficients are in {@code solved}
     */
    @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
    record Independence(int[] kept, CoefficientMatrix solved, int[] places) {
        /** Those of a range of the other columns, on every rank. */
        Tile coefficients(int from, int to) {
            return solved.columns(Arrays.copyOfRange(places, from, to));
        }
    }

    /** The R of √W X, by Householder reflections. It may be singular. */
    static Square triangle(Design design, BlockFunction weights) {
        return design.grid().isPresent()
                ? DistributedSquare.triangle(design.grid().get(), design.expanded(), weights)
                : ReplicatedSquare.triangle(design.expanded(), weights);
    }

    /** The block's rows times the square roots of their weights. Overwrites the block. */
    static Tile weighted(DesignBlock block, BlockFunction weights) {
        double[] roots = Arrays.copyOf(weights.of(block), block.rows());
        return block.dense().scaleRows(Tile.column(roots).update(Math::sqrt).array(), 0);
    }

    /** The columns from 0 to {@code count} that are not among the ascending {@code kept}. */
    static int[] others(int[] kept, int count) {
        return IntStream.range(0, count)
                .filter(j -> Arrays.binarySearch(kept, j) < 0)
                .toArray();
    }

    /** A panel of an inverse triangle's columns needs only the triangle above its end, which saves most of the arithmetic. */
    static void forEachInversePanel(int order, BiConsumer<Integer, Integer> solve) {
        int width = Math.max(32, Math.ceilDiv(order, 8));
        for (int from = 0; from < order; from += width) {
            solve.accept(from, Math.min(order, from + width));
        }
    }

    double[] diagonal();

    /** The R of a crossproduct Rᵀ R, which it may overwrite. It holds NaN if that is not positive definite. */
    Square cholesky();

    /** The inverse of a triangle. */
    Square inverse();

    Square times(double factor);

    /** L Lᵀ Rᵀ, where this is L. */
    Square sandwich(Square r);

    /** Judges the columns of a triangle, whose lengths are given, by the rule of {@code IndependentColumns}. */
    Independence independence(double[] lengths);

    CoefficientMatrix entries();
}
