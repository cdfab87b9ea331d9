package tessera.dmat;

/**
 * The factorization A = L Q of an m x n matrix, with k = min(m, n): the {@link Qr} of Aᵀ, transposed. All methods are
 * collective.
 */
public final class Lq {
    private final Qr transposed;

    Lq(Qr transposed) {
        this.transposed = transposed;
    }

    /** The m x k lower triangular L, with no negative entry on its diagonal. */
    public DdMatrix l() {
        return transposed.r().transpose();
    }

    /** The k x n Q, with orthonormal rows. */
    public DdMatrix q() {
        return transposed.q().transpose();
    }

    @Override
    public String toString() {
        return "LQ factors, as the transposed " + transposed;
    }
}
