package tessera.glm.limit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import tessera.glm.information.SparseVector;

/**
 * Decides whether a vector is a sum of rays with weights of 0 or more, by nonnegative least squares (Lawson and Hanson,
 * 1974). The rays in use are kept as Q R, by Gram-Schmidt applied twice. All vectors have a largest entry of 1.
 */
final class NonnegativeFit {
    /** A ray that leaves the span of those in use by less than this differs from it by rounding only. */
    private static final double DEPENDENT = 1e-14;

    private final List<SparseVector> rays;
    private final double[] target;
    private final List<Member> members = new ArrayList<>();

    /** A ray in use, with its weight and its columns of Q and of R. */
    private static final class Member {
        final int ray;
        final double[] q;
        final double[] r;
        double weight;

        Member(int ray, double[] q, double[] r, double weight) {
            this.ray = ray;
            this.q = q;
            this.r = r;
            this.weight = weight;
        }
    }

    private NonnegativeFit(List<SparseVector> rays, double[] target) {
        this.rays = rays;
        this.target = target;
    }

    /** Whether such a sum lies within the tolerance of the target. */
    static boolean reaches(List<SparseVector> rays, double[] target, double tolerance) {
        return new NonnegativeFit(rays, target).reaches(tolerance);
    }

    private boolean reaches(double tolerance) {
        // Rounding can make a ray look useful that is not. It is passed over until another has brought progress.
        var useless = new BitSet();
        double least = Double.POSITIVE_INFINITY;
        while (true) {
            double[] residual = target.clone();
            orthogonalize(residual);
            double distance = Math.sqrt(dot(residual, residual));
            if (distance <= tolerance) {
                return true;
            }
            if (distance < least) {
                least = distance;
                useless.clear();
            }
            members.forEach(member -> useless.set(member.ray));
            int entering = steepest(residual, DEPENDENT * distance, useless);
            if (entering < 0) {
                return false;
            }
            useless.set(entering);
            append(entering, 0);
            settleWeights();
        }
    }

    /** The ray that points furthest along the residual, or −1 if none passes the threshold. */
    private int steepest(double[] residual, double threshold, BitSet excluded) {
        int best = -1;
        double largest = threshold;
        for (int ray = 0; ray < rays.size(); ray++) {
            double slope = rays.get(ray).dot(residual);
            if (slope > largest && !excluded.get(ray)) {
                best = ray;
                largest = slope;
            }
        }
        return best;
    }

    /** Moves the weights towards those of least squares, and drops each ray whose weight reaches 0 on the way. */
    private void settleWeights() {
        while (true) {
            double[] wanted = backSubstitute(orthogonalize(target.clone()));
            int leaving = -1;
            double step = 1;
            for (int k = 0; k < wanted.length; k++) {
                double weight = members.get(k).weight;
                if (wanted[k] < 0 && weight / (weight - wanted[k]) <= step) {
                    step = weight / (weight - wanted[k]);
                    leaving = k;
                }
            }
            for (int k = 0; k < wanted.length; k++) {
                Member member = members.get(k);
                member.weight = Math.max(0, member.weight + step * (wanted[k] - member.weight));
            }
            if (leaving < 0) {
                return;
            }
            List<Member> later = List.copyOf(members.subList(leaving + 1, members.size()));
            members.subList(leaving, members.size()).clear();
            later.forEach(member -> append(member.ray, member.weight));
        }
    }

    /** Overwrites a vector with R⁻¹ times it. */
    private double[] backSubstitute(double[] weights) {
        for (int k = weights.length - 1; k >= 0; k--) {
            double[] r = members.get(k).r;
            weights[k] /= r[k];
            for (int i = 0; i < k; i++) {
                weights[i] -= r[i] * weights[k];
            }
        }
        return weights;
    }

    private void append(int ray, double weight) {
        double[] q = rays.get(ray).toDense(target.length);
        double[] r = Arrays.copyOf(orthogonalize(q), members.size() + 1);
        double length = Math.sqrt(dot(q, q));
        if (length > DEPENDENT) {
            r[members.size()] = length;
            Arrays.setAll(q, i -> q[i] / length);
            members.add(new Member(ray, q, r, weight));
        }
    }

    /** Overwrites v with its part outside the span of Q, and returns Qᵀ v. */
    private double[] orthogonalize(double[] v) {
        var along = new double[members.size()];
        for (int pass = 0; pass < 2; pass++) {
            for (int k = 0; k < along.length; k++) {
                double[] q = members.get(k).q;
                double share = dot(q, v);
                along[k] += share;
                for (int i = 0; i < v.length; i++) {
                    v[i] -= share * q[i];
                }
            }
        }
        return along;
    }

    /** Not by BLAS, so that every rank decides alike. */
    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }
}
