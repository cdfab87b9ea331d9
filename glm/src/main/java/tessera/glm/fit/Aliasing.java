package tessera.glm.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tessera.comm.Communicator;
import tessera.dmat.kernel.Kernels;
import tessera.dmat.local.Tile;
import tessera.dmat.tall.IndependentColumns;
import tessera.glm.design.Design;

/** Which columns of a design are combinations of earlier ones, and of which. Replicated. */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
record Aliasing(int[] kept, List<Dependency> dependencies) {
    /** A column's share in a dependency is rounding error below this. */
    private static final double LEAST_SHARE = 1e-7;

    /**
     * Uncentred coefficients v for which X v = 0.
     *
     * @param column the aliased column, at which v is 1
     * @param involved the columns that have a share in it
     * @param size Σ |vⱼ| times the root mean square of column j: what cancels in a typical row
     */
    record Dependency(int column, double[] vector, int[] involved, double size) {}

    static Aliasing none(int cols) {
        return new Aliasing(IntStream.range(0, cols).toArray(), List.of());
    }

    /** Judges the rows that have weight, by TSQR of the uncentred columns, in which a zero is exact. Collective. */
    static Aliasing of(Design design, double[] weights, double totalWeight) {
        Communicator world = design.world();
        int p = design.cols();
        Tile r = Information.triangle(design.uncentred(), weights);
        int[] kept = world.decideOnRoot(() -> IndependentColumns.of(r, p).kept());
        int[] aliased = IntStream.range(0, p)
                .filter(j -> Arrays.binarySearch(kept, j) < 0)
                .toArray();
        if (aliased.length == 0) {
            return none(p);
        }

        Tile coefficients = world.rank() == 0 ? regress(r, aliased) : Tile.zeros(kept.length, aliased.length);
        world.broadcast(coefficients.slice(), 0);
        var sizes = new double[p];
        Arrays.setAll(sizes, j -> totalWeight == 0 ? 0 : Kernels.norm(r.col(j)) / Math.sqrt(totalWeight));
        world.broadcast(sizes, 0);
        var dependencies = new ArrayList<Dependency>();
        for (int a = 0; a < aliased.length; a++) {
            var vector = new double[p];
            vector[aliased[a]] = 1;
            for (int k = 0; k < kept.length && kept[k] < aliased[a]; k++) {
                vector[kept[k]] = -coefficients.get(k, a);
            }
            dependencies.add(dependency(aliased[a], vector, sizes));
        }
        return new Aliasing(kept, dependencies);
    }

    /** The coefficients of the aliased columns on the kept ones. */
    private static Tile regress(Tile r, int[] aliased) {
        int p = r.cols();
        Tile augmented = Tile.zeros(p + aliased.length, p + aliased.length);
        augmented.part(0, p, 0, p).copyFrom(r);
        for (int a = 0; a < aliased.length; a++) {
            augmented.part(0, p, p + a, p + a + 1).copyFrom(r.col(aliased[a]));
        }
        return IndependentColumns.of(augmented, p).coefficients();
    }

    private static Dependency dependency(int column, double[] vector, double[] sizes) {
        double size = IntStream.range(0, vector.length)
                .mapToDouble(j -> Math.abs(vector[j]) * sizes[j])
                .sum();
        int[] involved = IntStream.range(0, vector.length)
                .filter(j -> j == column || Math.abs(vector[j]) * sizes[j] > LEAST_SHARE * size)
                .toArray();
        return new Dependency(column, vector, involved, size);
    }

    /** Values of the kept columns, with 0 for the others. */
    double[] spread(double[] values) {
        var all = new double[kept.length + dependencies.size()];
        for (int k = 0; k < kept.length; k++) {
            all[kept[k]] = values[k];
        }
        return all;
    }
}
