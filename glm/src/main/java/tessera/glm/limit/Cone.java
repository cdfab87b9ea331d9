package tessera.glm.limit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tessera.glm.information.SparseVector;

/** The sums of some rays with weights of 0 or more. Immutable. */
final class Cone {
    /** A vector this near to the cone, beside its largest entry, is in it. */
    private static final double TOLERANCE = 1e-11;

    /** Far stricter, so that what was left out as redundant is still found in the cone. */
    private static final double REDUNDANT = 1e-14;

    private final int dimension;
    private final List<SparseVector> rays;
    private final Set<SparseVector> known;

    /** @param rays each with a largest entry of 1 in magnitude */
    Cone(int dimension, List<SparseVector> rays) {
        this.dimension = dimension;
        this.rays = List.copyOf(rays);
        known = Set.copyOf(rays);
    }

    /** The extreme rays of the cone of these vectors. */
    static List<SparseVector> extremeRays(int dimension, List<SparseVector> vectors) {
        var rays = new ArrayList<>(
                vectors.stream().map(Cone::normalized).distinct().toList());
        for (int left = rays.size(); left > 0; left--) {
            SparseVector ray = rays.removeFirst();
            if (!NonnegativeFit.reaches(rays, ray.toDense(dimension), REDUNDANT)) {
                rays.add(ray);
            }
        }
        return rays;
    }

    List<SparseVector> rays() {
        return rays;
    }

    /** 1 if the vector is in the cone, −1 if its opposite is, and otherwise 0. */
    int side(SparseVector vector) {
        SparseVector ray = normalized(vector);
        SparseVector opposite = ray.dividedBy(-1);
        int exact = Boolean.compare(known.contains(ray), known.contains(opposite));
        return exact != 0 ? exact : Boolean.compare(contains(ray), contains(opposite));
    }

    private boolean contains(SparseVector ray) {
        return NonnegativeFit.reaches(rays, ray.toDense(dimension), TOLERANCE);
    }

    static SparseVector normalized(SparseVector vector) {
        double largest = 0;
        for (double value : vector.values()) {
            largest = Math.max(largest, Math.abs(value));
        }
        return vector.dividedBy(largest);
    }
}
