package tessera.glm.information;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tessera.comm.Op;
import tessera.dmat.local.Tile;
import tessera.glm.design.BlockFunction;
import tessera.glm.design.Design;
import tessera.glm.design.RowValues;

/** Which columns of a design are combinations of earlier ones, and of which. Replicated. */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
public record Aliasing(int[] kept, List<Dependency> dependencies) {
    /** A column's share in a dependency is rounding error below this. */
    private static final double LEAST_SHARE = 1e-7;

    /** Below this share, which is how nearly dependent a column must be to be aliased, an entry is not even stored. */
    private static final double LEAST_STORED_SHARE = 1e-12;

    /** The dependencies of this many columns are dense at a time. */
    private static final int PANEL = 32;

    /**
     * Uncentred coefficients v for which X v = 0.
     *
     * @param column the aliased column, at which v is 1
     * @param involved the columns that have a share in it
     * @param size Σ |vⱼ| times the root mean square of column j: what cancels in a typical row
     */
    public record Dependency(int column, SparseVector vector, int[] involved, double size) {}

    public static Aliasing none(int cols) {
        return new Aliasing(CoefficientMatrix.range(0, cols), List.of());
    }

    /** Judges the rows that have weight. Collective. */
    public static Aliasing of(Design design, RowValues weights, double totalWeight) {
        return ofEmptyColumns(design, BlockFunction.of(weights)).orElseGet(() -> byQr(design, weights, totalWeight));
    }

    /**
     * Usually the only aliased columns are those of levels or cells with no rows. If the others are well conditioned, that spares
     * the QR, which would spell out every factor's dummy columns.
     */
    private static Optional<Aliasing> ofEmptyColumns(Design design, BlockFunction weights) {
        int p = design.cols();
        var filled = new double[p];
        design.uncentred().sweep(x -> x.addTransposedProduct(entry -> entry == 0 ? 0 : 1, weights.of(x), filled));
        design.world().allreduce(filled, Op.SUM);
        int[] kept = IntStream.range(0, p).filter(j -> filled[j] > 0).toArray();
        Design rest = design.select(kept);
        if (kept.length == p
                || Information.ifWellConditioned(rest, WeightedCrossproduct.of(rest, weights))
                        .isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Aliasing(
                kept,
                IntStream.of(Square.others(kept, p))
                        .mapToObj(column -> {
                            var unit = new double[p];
                            unit[column] = 1;
                            return new Dependency(column, SparseVector.of(unit), new int[] {column}, 0);
                        })
                        .toList()));
    }

    /** From the uncentred columns, in which a zero is exact. */
    private static Aliasing byQr(Design design, RowValues weights, double totalWeight) {
        Square triangle = Square.triangle(design.uncentred(), BlockFunction.of(weights));
        return of(triangle, triangle.entries().columnLengths(), totalWeight);
    }

    /** Judges what a projection has left of some columns, whose rounding errors are those of the given lengths. Collective. */
    public static Aliasing ofResiduals(Design residuals, RowValues weights, double totalWeight, double[] lengths) {
        return of(Square.triangle(residuals, BlockFunction.of(weights)), lengths, totalWeight);
    }

    private static Aliasing of(Square triangle, double[] lengths, double totalWeight) {
        int p = lengths.length;
        Square.Independence independence = triangle.independence(lengths);
        int[] kept = independence.kept();
        int[] aliased = Square.others(kept, p);
        var sizes = new double[p];
        Arrays.setAll(sizes, j -> totalWeight == 0 ? 0 : lengths[j] / Math.sqrt(totalWeight));
        var dependencies = new ArrayList<Dependency>();
        for (int from = 0; from < aliased.length; from += PANEL) {
            Tile panel = independence.coefficients(from, Math.min(aliased.length, from + PANEL));
            for (int a = 0; a < panel.cols(); a++) {
                int column = aliased[from + a];
                var vector = new double[p];
                vector[column] = 1;
                for (int k = 0; k < kept.length && kept[k] < column; k++) {
                    vector[kept[k]] = -panel.get(k, a);
                }
                dependencies.add(dependency(column, vector, sizes));
            }
        }
        return new Aliasing(kept, dependencies);
    }

    private static Dependency dependency(int column, double[] vector, double[] sizes) {
        double size = IntStream.range(0, vector.length)
                .mapToDouble(j -> Math.abs(vector[j]) * sizes[j])
                .sum();
        int[] involved = IntStream.range(0, vector.length)
                .filter(j -> j == column || Math.abs(vector[j]) * sizes[j] > LEAST_SHARE * size)
                .toArray();
        Arrays.setAll(
                vector, j -> j == column || Math.abs(vector[j]) * sizes[j] > LEAST_STORED_SHARE * size ? vector[j] : 0);
        return new Dependency(column, SparseVector.of(vector), involved, size);
    }

    /** The vector of each dependency, scaled so that about 1 cancels in a typical row. */
    public List<SparseVector> nullVectors() {
        return dependencies.stream()
                .map(dependency -> dependency.vector().dividedBy(dependency.size() > 0 ? dependency.size() : 1))
                .toList();
    }

    /** Values of the kept columns, with 0 for the others. */
    public double[] spread(double[] values) {
        var all = new double[kept.length + dependencies.size()];
        for (int k = 0; k < kept.length; k++) {
            all[kept[k]] = values[k];
        }
        return all;
    }
}
