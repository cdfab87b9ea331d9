package tessera.dmat.solve;

import java.util.Optional;
import java.util.SplittableRandom;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/**
 * The matrix that was factored, which refinement needs for its residuals. A small one is copied. A copy of a large one
 * would raise the memory of a factorization by half, so that is borrowed for as long as its owner leaves it unchanged.
 */
@FunctionalInterface
public interface OriginalMatrix {
    /** The most entries that are copied: 2 MiB over all ranks. */
    long SMALL = 512 * 512;

    /** The matrix, unless it has been overwritten. Collective. */
    Optional<View> get();

    /** A matrix that cannot change while it is needed. */
    static OriginalMatrix unchanging(View a) {
        return () -> Optional.of(a);
    }

    /** A matrix that is about to be overwritten. Collective. */
    static OriginalMatrix copyIfSmall(View a) {
        return a.rows() * a.cols() <= SMALL ? unchanging(a.copy()) : Optional::empty;
    }

    /** A matrix that its owner may change at any time. Collective. */
    static OriginalMatrix borrowed(View a) {
        if (a.rows() * a.cols() <= SMALL) {
            return copyIfSmall(a);
        }
        long checksum = checksum(a.local());
        return () -> a.world().all(checksum(a.local()) == checksum) ? Optional.of(a) : Optional.empty();
    }

    private static long checksum(Tile a) {
        Tile stored = a.isTransposed() ? a.t() : a;
        long[] keys = new SplittableRandom(0)
                .longs(Math.min(stored.rows(), 1024))
                .map(key -> key | 1)
                .toArray();
        long sum = 0;
        for (int j = 0; j < stored.cols(); j++) {
            for (int top = 0; top < stored.rows(); top += keys.length) {
                int length = Math.min(keys.length, stored.rows() - top);
                sum = 0x9E3779B97F4A7C15L * sum + checksum(stored.array(), stored.index(top, j), length, keys);
            }
        }
        return sum;
    }

    /** Folding the upper half into the lower keeps two changes of sign from cancelling. */
    private static long checksum(double[] entries, int start, int length, long[] keys) {
        long sum = 0;
        for (int i = 0; i < length; i++) {
            long bits = Double.doubleToRawLongBits(entries[start + i]);
            sum += (bits ^ (bits >>> 32)) * keys[i];
        }
        return sum;
    }
}
