package tessera.dmat.kernel;

import tessera.dmat.local.Tile;

/**
 * The Householder reflector I − τ v vᵀ, with v = (1, x / (α − β)), that takes a vector (α, x) to (β, 0). Every rank that
 * makes it from the same two numbers gets the same bits.
 */
public record Reflector(double alpha, double beta, double tau) {
    /**
     * A vector this short may hold subnormal numbers, with too few digits for an orthogonal reflector. Callers multiply
     * the whole vector by {@link #RESCUE} first, and divide β by it afterwards.
     */
    private static final double TINY = 0x1p-960;

    public static final double RESCUE = 0x1p600;

    public static Reflector of(double alpha, double tailNorm) {
        if (tailNorm == 0) {
            return new Reflector(alpha, alpha, 0);
        }
        double beta = -Math.copySign(StrictMath.hypot(alpha, tailNorm), alpha);
        return new Reflector(alpha, beta, (beta - alpha) / beta);
    }

    /** Reflects a vector on one rank: {@code head}, a single entry, becomes β and {@code tail} the rest of v. Returns τ. */
    public static double reflect(Tile head, Tile tail) {
        Reflector reflector = of(head.get(0, 0), Kernels.norm(tail));
        if (reflector.needsRescue()) {
            double tau = reflect(head.scale(RESCUE), tail.scale(RESCUE));
            head.scale(1 / RESCUE);
            return tau;
        }
        reflector.normalize(tail);
        head.set(0, 0, reflector.beta);
        return reflector.tau;
    }

    /**
     * Completes the T of a product of reflectors I − V T Vᵀ from those of its two parts, T₁ of order {@code first} and
     * T₂, which stand on the diagonal of {@code t} with V₁ᵀ V₂ between them.
     */
    public static void join(Tile t, int first) {
        int n = t.cols();
        Tile corner = t.part(0, first, first, n);
        Kernels.multiplyTriangular(-1, Triangle.UPPER, t.part(0, first, 0, first), corner);
        Kernels.multiplyTriangular(1, Triangle.LOWER, t.part(first, n, first, n).t(), corner.t());
    }

    public boolean needsRescue() {
        return tau != 0 && Math.abs(beta) < TINY;
    }

    /** Turns a part of x into that part of v. */
    public void normalize(Tile tail) {
        if (tau != 0) {
            tail.scale(1 / (alpha - beta));
        }
    }
}
