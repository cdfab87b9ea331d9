package tessera.glm.limit;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tessera.comm.Communicator;
import tessera.glm.information.SparseVector;

/**
 * The sums, with weights of 0 or more, of the vectors that are added to it. It keeps only the extreme rays while they are
 * few. In many dimensions nearly every vector is one, and it then keeps all that are distinct.
 */
final class Cone {
    /** A vector this near to the cone, beside its largest entry, is in it. */
    private static final double TOLERANCE = 1e-11;

    /** Far stricter, so that what was left out as redundant is still found in the cone. */
    private static final double REDUNDANT = 1e-14;

    private static final int MOST_BASES = 16;

    private final int dimension;
    private final List<SparseVector> rays = new ArrayList<>();
    private final Set<SparseVector> known = new HashSet<>();
    /** Bases that reached earlier vectors, the last used first. Most later vectors lie within one of them. */
    private final List<NonnegativeFit> bases = new ArrayList<>();

    private long entries;
    private long entriesWhenPruned;

    Cone(int dimension) {
        this.dimension = dimension;
    }

    /** With exactly these rays, which another cone gave. */
    static Cone of(int dimension, List<SparseVector> rays) {
        var cone = new Cone(dimension);
        rays.forEach(cone::keep);
        return cone;
    }

    List<SparseVector> rays() {
        return List.copyOf(rays);
    }

    /** Whether it has passed {@link Limit#MOST_ENTRIES}, and so has ignored what was added since. */
    boolean hasOverflowed() {
        return entries > Limit.MOST_ENTRIES;
    }

    void add(SparseVector vector) {
        SparseVector ray = normalized(vector);
        if (hasOverflowed() || (isSmall() ? isRedundant(ray) : known.contains(ray))) {
            return;
        }
        keep(ray);
        if (entries > 2 * entriesWhenPruned) {
            prune();
        }
    }

    /** 1 if the vector is in the cone, −1 if its opposite is, and otherwise 0. Any thread may ask. */
    int side(SparseVector vector) {
        SparseVector ray = normalized(vector);
        SparseVector opposite = ray.dividedBy(-1);
        int exact = Boolean.compare(known.contains(ray), known.contains(opposite));
        return exact != 0 ? exact : Boolean.compare(reaches(ray, TOLERANCE), reaches(opposite, TOLERANCE));
    }

    /** The cone of all ranks' vectors, the same on each. Collective. */
    Cone joined(Communicator world) {
        double[] all = world.combine(packed(), (left, right) -> {
            Cone both = of(dimension, unpack(left));
            unpack(right).forEach(both::add);
            return both.packed();
        });
        return of(dimension, unpack(all));
    }

    /** Whether a search of all its rays is cheap enough to make for every row. */
    private boolean isSmall() {
        return entries <= 4000 + 16L * dimension;
    }

    private boolean reaches(SparseVector ray, double tolerance) {
        return NonnegativeFit.reaching(rays, ray.toDense(dimension), tolerance).isPresent();
    }

    private boolean isRedundant(SparseVector ray) {
        for (int k = 0; k < bases.size(); k++) {
            if (bases.get(k).covers(ray)) {
                bases.addFirst(bases.remove(k));
                return true;
            }
        }
        if (known.contains(ray)) {
            return true;
        }
        Optional<NonnegativeFit> found = NonnegativeFit.reaching(rays, ray.toDense(dimension), REDUNDANT);
        found.filter(NonnegativeFit::isBasis).ifPresent(bases::addFirst);
        if (bases.size() > MOST_BASES) {
            bases.removeLast();
        }
        return found.isPresent();
    }

    private void keep(SparseVector ray) {
        rays.add(ray);
        known.add(ray);
        entries += ray.count();
    }

    /** Drops the rays that later ones have made redundant. */
    private void prune() {
        for (int left = isSmall() ? rays.size() : 0; left > 0; left--) {
            SparseVector ray = rays.removeFirst();
            known.remove(ray);
            entries -= ray.count();
            if (!reaches(ray, REDUNDANT)) {
                keep(ray);
            }
        }
        entriesWhenPruned = entries;
    }

    private static SparseVector normalized(SparseVector vector) {
        double largest = 0;
        for (double value : vector.values()) {
            largest = Math.max(largest, Math.abs(value));
        }
        return vector.dividedBy(largest);
    }

    /** After pruning, each ray as its count and then its pairs of index and value. */
    private double[] packed() {
        prune();
        var out = DoubleBuffer.allocate(rays.size() + 2 * (int) entries);
        for (SparseVector ray : rays) {
            out.put(ray.count());
            for (int k = 0; k < ray.count(); k++) {
                out.put(ray.indices()[k]).put(ray.values()[k]);
            }
        }
        return out.array();
    }

    private static List<SparseVector> unpack(double[] packed) {
        var rays = new ArrayList<SparseVector>();
        for (var in = DoubleBuffer.wrap(packed); in.hasRemaining(); ) {
            int count = (int) in.get();
            var ray = new SparseVector(new int[count], new double[count]);
            for (int k = 0; k < count; k++) {
                ray.indices()[k] = (int) in.get();
                ray.values()[k] = in.get();
            }
            rays.add(ray);
        }
        return rays;
    }
}
