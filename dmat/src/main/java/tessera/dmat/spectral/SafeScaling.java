package tessera.dmat.spectral;

import java.util.Arrays;
import tessera.dmat.entry.Norms;
import tessera.dmat.local.Tile;
import tessera.dmat.view.View;

/** The power of two that keeps the reduction of a matrix clear of overflow and underflow. For most matrices it is 1. */
record SafeScaling(double factor) {
    private static final int SAFE_EXPONENT = 400;

    /** Collective. */
    static SafeScaling of(View a) {
        int exponent = Math.getExponent(Norms.max(a));
        return new SafeScaling(Math.scalb(1.0, Math.clamp(exponent, -SAFE_EXPONENT, SAFE_EXPONENT) - exponent));
    }

    /** Scales in place. */
    View apply(View a) {
        apply(a.local());
        return a;
    }

    Tile apply(Tile a) {
        return factor == 1 ? a : a.scale(factor);
    }

    /** The values of the matrix as it was, from those of the scaled one. */
    double[] undo(double[] values) {
        double[] restored = Arrays.stream(values).map(x -> x / factor).toArray();
        if (Arrays.stream(restored).anyMatch(Double::isInfinite)) {
            throw Norms.overflow();
        }
        return restored;
    }
}
