/** BLAS and LAPACK on one rank's tiles. Only this package sees netlib, and nothing in it communicates. */
@NullMarked
package tessera.dmat.kernel;

import org.jspecify.annotations.NullMarked;
