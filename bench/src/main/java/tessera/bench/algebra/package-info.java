/** Products and factorizations beside ScaLAPACK and the limit that {@code dgemm} sets, and their traffic at scale. */
@NullMarked
package tessera.bench.algebra;

import org.jspecify.annotations.NullMarked;
