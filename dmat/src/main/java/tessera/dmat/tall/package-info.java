/**
 * Kernels for matrices with many rows and few columns, read a block of rows at a time; their small results are
 * replicated. Uses views and the local kernels.
 */
@NullMarked
package tessera.dmat.tall;

import org.jspecify.annotations.NullMarked;
