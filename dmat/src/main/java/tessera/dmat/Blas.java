package tessera.dmat;

import java.util.Optional;
import tessera.dmat.kernel.Backend;

/**
 * The library that does this process's arithmetic: the bundled OpenBLAS, unless the system property {@code
 * tessera.blas} gives the path of another. The first call loads it.
 */
public final class Blas {
    private Blas() {}

    /** False if no native library loaded, so that netlib's much slower Java code runs. */
    public static boolean isNative() {
        return Backend.get().isNative();
    }

    /** The library, its version and where it came from; or why no native library runs. */
    public static String description() {
        return Backend.get().description();
    }

    /** The processor for which OpenBLAS chose its kernels; empty for any other library. */
    public static Optional<String> kernel() {
        return Backend.get().kernel();
    }
}
