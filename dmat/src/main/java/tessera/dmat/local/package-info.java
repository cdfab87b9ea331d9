/**
 * One rank's arithmetic: tiles of an array, and BLAS and LAPACK on them. Only this package sees netlib, and nothing
 * in it communicates.
 */
@NullMarked
package tessera.dmat.local;

import org.jspecify.annotations.NullMarked;
